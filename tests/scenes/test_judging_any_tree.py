"""Every view of Evaluate and Predict, and every action on it, on trees of every awkward kind."""

import json
import re
from html import unescape

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

from tests.desks import mixed_frame, sample, shown, uploaded, words
from treecore import Settings
from treecore.scenes.baselines import BaselineScene, BaselineView
from treecore.scenes.case import CaseScene, CaseView
from treecore.scenes.curves import CurveScene, CurveView
from treecore.scenes.importance import ImportanceScene, ImportanceView
from treecore.scenes.matrices import MatrixScene, MatrixView
from treecore.scenes.panels import TreeView
from treecore.scenes.pictures import PictureScene
from treecore.scenes.resamples import ResampleScene, ResampleView
from treecore.scenes.rules import RuleScene, RuleView
from treecore.work.exports import EXPORTS
from treecore.work.workspace import OwnSplit


def by_hand():
    desk = sample("penguins")
    own = OwnSplit((), "bill_length_mm", 50.0, by_student=True)
    desk.change(desk.workspace.with_own((own,), by_hand=True))
    return desk


def dated():
    frame = mixed_frame(2, classes=2)
    frame.insert(0, "day", pd.date_range("2020-01-01", periods=len(frame)))
    frame.loc[100:, "y"] = "k0"
    return uploaded(frame, features=("day", "c"))


DESKS = {
    "regression with surrogates": lambda: uploaded(mixed_frame(0, classes=0), Settings.rpart()),
    "thirty classes": lambda: uploaded(mixed_frame(0, classes=30), Settings(max_depth=5)),
    "one class": lambda: uploaded(mixed_frame(0, classes=1)),
    "one value": lambda: uploaded(mixed_frame(0).assign(y=2.5)),
    "no test rows, many children": lambda: sample("tennis", Settings.id3()),
    "a single leaf": lambda: sample("iris", Settings(max_depth=0)),
    "one number": lambda: sample("hitters", features=("Years",)),
    "one category": lambda: uploaded(mixed_frame(0), features=("c",)),
    "no gain": lambda: uploaded(
        "a,b,y / 0,0,p / 0,1,q / 1,0,q / 1,1,p", Settings.sklearn(max_depth=1)
    ),
    "an empty feature": lambda: uploaded(mixed_frame(0).assign(a=np.nan), features=("a", "c")),
    "dates, and a test set of one class": dated,
    "by hand": by_hand,
}
VIEWS = [
    (MatrixScene, MatrixView()),
    (MatrixScene, MatrixView(as_shares=True, shows_more=True, shows_arithmetic=True)),
    (BaselineScene, BaselineView()),
    (CurveScene, CurveView(shown=("roc", "gains", "lift", "profit"))),
    (ImportanceScene, ImportanceView()),
    (ResampleScene, ResampleView()),
    (ResampleScene, ResampleView(shows_vote=True)),
    (CaseScene, CaseView()),
    (CaseScene, CaseView(step=0)),
    (RuleScene, RuleView(shows_missing=True)),
    (PictureScene, TreeView()),
]


def actions(scene):
    """The last of each kind that the picture offers, as the browser would send it."""
    found = {}
    for element, text in re.findall(r'<(\w+)[^>]* data-act="([^"]+)"', shown(scene)["html"]):
        action = json.loads(unescape(text))
        sent = {"select": {"value": 0}, "div": {"x": 0.3, "y": 0.6}}.get(element, {})
        if element == "input":
            sent = {"value": {"threshold": 101, "row": "1"}.get(action["act"], "")}
        found[action["act"]] = action | sent
    return found.values()


@pytest.mark.parametrize("name", DESKS)
def test_every_view_and_action_gives_a_sound_picture(name):
    study = DESKS[name]().study
    for kind, view in VIEWS:
        scene = kind(study, view)
        for figure in shown(scene)["figures"].values():
            go.Figure(figure["data"], figure["layout"])  # raises at anything Plotly does not know
        for after in (scene, *(scene.act(**action) for action in actions(scene))):
            assert not re.search(r"\b(nan|inf|None)\b(?! of| is)", words(after))
    assert all(export.of(study).text for export in EXPORTS.values())
