"""A seeded walk over the controls of every scene, on every sample and on awkward tables.

Set WALK_STEPS and WALK_SEED for a longer or a different walk.
"""

import json
import os
import random
from contextlib import suppress
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

from tests.desks import mixed_frame, sample, shown, uploaded
from treecore import InputError, Settings
from treecore.scenes.baselines import BaselineScene, BaselineView
from treecore.scenes.case import CaseScene, CaseView
from treecore.scenes.curves import CurveScene, CurveView
from treecore.scenes.data import DataScene, DataView
from treecore.scenes.depth import DepthScene
from treecore.scenes.exercises import ExerciseScene, ExerciseView
from treecore.scenes.importance import ImportanceScene, ImportanceView
from treecore.scenes.matrices import MatrixScene, MatrixView
from treecore.scenes.prune import PruneScene, PruneView
from treecore.scenes.resamples import ResampleScene, ResampleView
from treecore.scenes.rules import RuleScene, RuleView
from treecore.scenes.sizing import SizingView
from treecore.scenes.tuning import TuningScene
from treecore.scenes.turn import TurnScene, TurnView
from treecore.scenes.validation import ValidationScene
from treecore.tables.samples import SAMPLES
from treecore.ui.stage import keep, scene_at
from treecore.work.desk import Desk
from treecore.work.keeping import to_link
from treecore.work.presets import PRESETS

STEPS, SEED = int(os.environ.get("WALK_STEPS", 3)), os.environ.get("WALK_SEED", "0")
SCENES = [
    (TurnScene, TurnView()),
    (TurnScene, TurnView()),
    (PruneScene, PruneView()),
    (ValidationScene, SizingView()),
    (DepthScene, SizingView()),
    (TuningScene, SizingView()),
    (MatrixScene, MatrixView()),
    (BaselineScene, BaselineView()),
    (CurveScene, CurveView()),
    (ImportanceScene, ImportanceView()),
    (ResampleScene, ResampleView()),
    (CaseScene, CaseView()),
    (RuleScene, RuleView()),
    (ExerciseScene, ExerciseView()),
    (DataScene, DataView()),
]
SETTINGS = [
    *PRESETS.values(),
    Settings(max_depth=0),
    Settings(max_leaves=5, order="breadth", min_leaf=0.1),
    Settings.id3(criterion="gain_ratio", max_depth=2),
    Settings.rpart(min_split=2, cp=0, max_depth=4),
]
TYPED = ["", "0", "1", "2", "3", "-5", "0.5", "25", "1e9"]
NEED_STREAMLIT = {"table", "grow"}


def awkward_tables():
    frame = mixed_frame(0, rows=60)
    days = pd.date_range("2024-01-01", periods=60)
    return {
        "two rows": "x,y / 1,a / 2,b",
        "one row": "x,y / 1,a",
        "one feature": frame[["a", "y"]],
        "one category": frame[["c", "y"]],
        "all categories": frame[["c", "d", "y"]],
        "all missing": frame.assign(a=np.nan, b=np.nan)[["a", "b", "y"]],
        "constant": frame.assign(a=1.0, b=2.0)[["a", "b", "y"]],
        "one class": frame.assign(y="same"),
        "a class of one row": frame.assign(y=["rare", *frame.y[1:]]),
        "30 classes": mixed_frame(1, rows=120, classes=30),
        "a number": mixed_frame(2, rows=60, classes=0),
        "one number from one": mixed_frame(2, rows=60, classes=0)[["a", "y"]],
        "dated": frame.assign(b=days),
        "extremes": frame.assign(a=frame.a * 1e300, b=1e9 + frame.b * 1e-6),
        "a tiny target": frame.assign(y=frame.a * 1e-30),
    }


TABLES = awkward_tables()


class Controls(HTMLParser):
    """Every action that a picture offers, with what a student might enter."""

    def __init__(self, picture, chance):
        super().__init__()
        self.figures, self.chance, self.actions = picture["figures"], chance, []
        self.feed(picture["html"])

    def handle_starttag(self, name, pairs):
        attributes, chance = dict(pairs), self.chance
        if name == "option" and self.listing:
            self.actions.append(self.listing | {"value": int(attributes["value"])})
        if "data-submit" in attributes:
            self.form = []
            self.actions.append(json.loads(attributes["data-submit"]) | {"values": self.form})
        elif "name" in attributes and attributes.get("type") != "radio" and name == "input":
            self.form.append(chance.choice(TYPED))
        if name == "select":
            self.listing = None
        if "data-act" not in attributes or "disabled" in attributes:
            return
        action = json.loads(attributes["data-act"])
        if name == "select":
            self.listing = action
            return
        if attributes.get("type") == "range":
            action["value"] = chance.randint(0, int(attributes["max"]))
        elif name == "input":
            typed = chance.choice(TYPED)
            action["value"] = typed if attributes["type"] == "text" else json.loads(typed or "0")
        elif "data-across" in attributes:
            action["x"] = self.between(*map(float, attributes["data-across"].split()))
        elif "data-figure" in attributes:
            layout = self.figures[attributes["data-figure"]]["layout"]
            action |= {a: self.between(*layout[f"{a}axis"].get("range", (0, 9))) for a in "xy"}
        self.actions.append(action)

    def between(self, low, high):
        share = self.chance.random()
        return low * share + high * (1 - share)


def check_figures(scene):
    """The app skips plotly.py's validation for speed, so it happens here."""
    backdrops = {b.key: json.loads(b.json) for b in scene.picture().backdrops}
    for figure in shown(scene)["figures"].values():
        under = dict(enumerate(backdrops.get(figure["backdrop"], [])))
        go.Figure([under.get(at, {}) | t for at, t in enumerate(figure["data"])], figure["layout"])


def check_nothing_is_stale(desk):
    workspace, study = desk.workspace, desk.study
    assert all(study.grown.find(path) for path in workspace.pruning.toggled)
    assert all(not study.grown.find(own.path).is_leaf for own in workspace.own)
    assert workspace.pruning.subtree < len(study.path)
    later = Desk(Desk.first().workspace, desk.shelf, desk.report)
    later.open_link(to_link(workspace))
    assert later.workspace == workspace


@pytest.mark.parametrize("name", [*SAMPLES, "xor", "sine", *TABLES])
def test_no_control_fails_or_leaves_stale_state(name):
    chance = random.Random(name + SEED)
    desk = uploaded(TABLES[name]) if name in TABLES else sample(name)
    for kind, view in chance.sample(SCENES, len(SCENES)):
        if chance.random() < 0.3:
            settings = chance.choice(SETTINGS)
            if desk.study.train.n_rows > 1000:
                settings = replace(settings, max_depth=4)
            desk.change(desk.workspace.with_settings(settings))
        for _ in range(STEPS * (3 if kind is TurnScene else 1)):
            scene = scene_at(desk, kind.__name__, kind, view)
            if scene.n_frames > 1 and chance.random() < 0.2:
                scene = scene.at_frame(chance.randrange(scene.n_frames))
            offered = {}
            for action in Controls(shown(scene), chance).actions:
                offered.setdefault(action["act"], []).append(action)
            if acts := sorted(set(offered) - NEED_STREAMLIT):
                with suppress(InputError):
                    keep(
                        desk,
                        kind.__name__,
                        scene.act(**chance.choice(offered[chance.choice(acts)])),
                    )
        scene = scene_at(desk, kind.__name__, kind, view)
        scene.picture()
        if chance.random() < 0.25:
            check_figures(scene)
        check_nothing_is_stale(desk)
