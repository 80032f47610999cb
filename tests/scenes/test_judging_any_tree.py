"""Every view of Evaluate and Predict, and every action on it, on trees of every awkward kind."""

import json
import re
from html import unescape

import plotly.graph_objects as go
import pytest

from tests.awkward_desks import DESKS
from tests.desks import shown, words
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
