"""The server's time to draw every page for the first time, on tables of many shapes.

Usage: python -m benchmarks.features [SHAPE ...]
"""

import sys
import time
from dataclasses import replace

import numpy as np
import pandas as pd

from tests.desks import sample, uploaded
from treecore import Settings
from treecore.scenes.baselines import BaselineScene, BaselineView
from treecore.scenes.case import CaseScene, CaseView
from treecore.scenes.curves import CurveScene, CurveView
from treecore.scenes.data import DataScene, DataView
from treecore.scenes.exercises import ExerciseScene, ExerciseView
from treecore.scenes.importance import ImportanceScene, ImportanceView
from treecore.scenes.matrices import MatrixScene, MatrixView
from treecore.scenes.prune import PruneScene, PruneView
from treecore.scenes.resamples import ResampleScene, ResampleView
from treecore.scenes.rules import RuleScene, RuleView
from treecore.scenes.turn import TurnScene, TurnView
from treecore.work.workspace import END

DEPTH_6 = Settings(max_depth=6)


def table(rows, columns, classes=2, missing=0.0, levels=0):
    random = np.random.default_rng(0)
    x = random.normal(size=(rows, columns))
    signal = x[:, 0] * x[:, 1] + x[:, 2] + random.normal(size=rows)
    frame = pd.DataFrame(x.round(4)).add_prefix("x").mask(random.random(x.shape) < missing)
    if levels:
        for name in frame.columns[1:6]:
            frame[name] = "level " + pd.qcut(frame[name], levels, labels=False).astype(str)
    ranks = signal.argsort().argsort() * classes // rows
    return frame.assign(y=pd.Series(ranks).map("class {}".format) if classes else signal)


SHAPES = {
    "titanic": lambda: sample("titanic"),
    "100000x20": lambda: uploaded(table(100_000, 20), DEPTH_6),
    "unlimited": lambda: uploaded(table(100_000, 20), Settings()),
    "regression": lambda: uploaded(table(100_000, 20, classes=0), DEPTH_6),
    "30-classes": lambda: uploaded(table(20_000, 20, classes=30), DEPTH_6),
    "300-levels": lambda: uploaded(table(20_000, 20, levels=300), DEPTH_6),
    "40%-missing": lambda: uploaded(table(20_000, 20, missing=0.4), DEPTH_6),
    "500-columns": lambda: uploaded(table(5_000, 500), DEPTH_6),
    "depth-999": lambda: uploaded(
        pd.DataFrame({"x": np.arange(1000) / 10, "y": ["a", "b"] * 500}), Settings(), test_share=0.0
    ),
}


def actions(study):
    grow, prune = TurnScene(study, TurnView()), PruneScene(study, PruneView())
    finished = study.of(replace(study.workspace, step=END))
    return {
        "Data": lambda: DataScene(study, DataView()),
        "growth, start": lambda: grow,
        "first step": lambda: grow.at_frame(1),
        "a late step": lambda: grow.at_frame(grow.n_frames - 3),
        "finished": lambda: TurnScene(finished, TurnView()),
        "your turn": lambda: grow.act("turn"),
        "Prune": lambda: prune,
        "a cut": lambda: prune.act("toggle", node=2),
        "matrices": lambda: MatrixScene(study, MatrixView()),
        "baselines": lambda: BaselineScene(study, BaselineView()),
        "curves": lambda: CurveScene(study, CurveView()),
        "importance": lambda: ImportanceScene(study, ImportanceView()),
        "resamples": lambda: ResampleScene(study, ResampleView()),
        "a case": lambda: CaseScene(study, CaseView()),
        "rules": lambda: RuleScene(study, RuleView()),
        "an exercise": lambda: ExerciseScene(study, ExerciseView()),
    }


def milliseconds(make):
    start = time.process_time()
    make().picture()
    return round(1000 * (time.process_time() - start))


if __name__ == "__main__":
    results = {
        shape: {name: milliseconds(make) for name, make in actions(SHAPES[shape]().study).items()}
        for shape in sys.argv[1:] or SHAPES
    }
    print("Milliseconds of CPU time, in the order in which a student would meet them")
    print(pd.DataFrame(results).to_string())
