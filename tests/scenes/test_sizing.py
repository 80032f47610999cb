"""The Prune page's cross-validated views."""

import re
from dataclasses import replace

import numpy as np
import plotly.graph_objects as go
import pytest

from tests.awkward_desks import DESKS
from tests.desks import mixed_frame, sample, shown, uploaded, words
from treecore import Settings, grow
from treecore.scenes.depth import DepthScene
from treecore.scenes.sizing import SizingView
from treecore.scenes.tuning import TuningScene
from treecore.scenes.validation import ValidationScene
from treecore.work import sizing
from treecore.work.workspace import OwnSplit, Pruning

KINDS = (ValidationScene, DepthScene, TuningScene)


def opened(kind, desk):
    return kind(desk.study, SizingView())


def errors(scene):
    return [outcome.error for outcome in scene.study.outcomes(scene.study.tree)]


@pytest.mark.parametrize("name", ["titanic", "hitters"])
@pytest.mark.parametrize("settings", [None, Settings.rpart(), Settings.sklearn(max_leaves=4)])
def test_each_choice_gives_the_tree_that_its_figures_describe(name, settings):
    desk = sample(name, settings)
    scene = opened(ValidationScene, desk).act("grow_fully")
    assert "Grow it out fully" in words(opened(ValidationScene, desk))
    assert "Grow it out fully" not in words(scene)
    for place in (scene.result.minimum, scene.result.one_se):
        after = scene.act("subtree", place=place)
        assert after.place == place
        assert errors(after)[0] == pytest.approx(scene.result.train_error[place])
    scene = opened(DepthScene, desk)
    curve = scene.curve
    assert errors(scene.act("stop"))[1] == pytest.approx(curve.test_error[curve.best_depth])
    pruned = curve.pruned_test_error[curve.pruned.minimum]
    assert errors(scene.act("prune"))[1] == pytest.approx(pruned)
    scene = opened(TuningScene, desk)
    after = scene.act("cell", row=3, column=3)
    direct = grow(desk.study.train, replace(desk.workspace.settings, max_depth=4, cp=0.01))
    assert [n.path for n in after.study.tree.leaves] == [n.path for n in direct.leaves]
    assert after.chosen == (3, 3) and after.grid is scene.grid


def test_the_weakest_links_arithmetic_by_hand():
    # 350 survived; the split on sex misplaces 90 women and 112 men.
    scene = opened(ValidationScene, sample("titanic", features=("sex",)))
    assert "(350 − 202) ÷ (2 − 1) = 148" in words(scene)
    assert "cp = 148 ÷ 350 (errors at the root) = 0.423" in words(scene)
    assert scene.act("cut").study.tree.n_leaves == 1


@pytest.mark.parametrize("name", ["hitters", "titanic"])
def test_the_printed_arithmetic_adds_up_all_along_the_path(name):
    scene = opened(ValidationScene, sample(name, Settings.sklearn(max_depth=4)))
    while scene.study.tree.n_leaves > 1:
        sums = re.search(r"\((\S+) − (\S+)\) ÷ \((\S+) − 1\) = (\S+)", words(scene)).groups()
        as_leaf, as_branch, leaves, ratio = (float(part.replace(",", "")) for part in sums)
        assert (as_leaf - as_branch) / (leaves - 1) == pytest.approx(ratio, rel=1e-3)
        scene = scene.act("cut")
        cost = scene.study.path.alpha[scene.place] * scene.study.train.n_rows
        assert ratio == pytest.approx(cost, rel=2e-3, abs=1e-9)


def test_cuts_by_hand_are_said_to_be_outside_the_figures_unless_they_match_a_subtree():
    desk = sample("titanic")
    desk.change(desk.workspace.with_pruning(Pruning().toggling((0,))))
    scene = opened(ValidationScene, desk)
    assert "do not cover the tree that you cut by hand" in words(scene)
    assert scene.act("cut").study.tree.n_leaves < scene.study.tree.n_leaves
    assert not scene.act("subtree", place=1).workspace.pruning.toggled
    desk.change(desk.workspace.with_pruning(Pruning(0, ((0,), (1,)))))
    assert "do not cover" not in words(opened(ValidationScene, desk))


@pytest.mark.parametrize("by_hand", [False, True])
def test_own_splits_are_replaced_by_the_tree_promised_and_undo_brings_them_back(by_hand):
    desk = sample("titanic")
    desk.change(desk.workspace.with_own((OwnSplit((), "age", 30.5, by_student=True),), by_hand))
    assert all("do not cover your own splits" in words(opened(kind, desk)) for kind in KINDS)
    scene = opened(ValidationScene, desk)
    after = scene.act("subtree", place=scene.result.one_se)
    assert after.study.tree.root.feature.name == "sex"
    assert after.study.tree.n_leaves == scene.result.path.leaves[scene.result.one_se]
    assert after.act("cut").act("undo").act("undo").workspace == desk.workspace


def test_changing_the_test_targets_changes_no_recommendation():
    frame = mixed_frame(0, classes=0)
    first = uploaded(frame)
    frame.loc[first.study.test.source_rows, "y"] *= -5

    def advice(desk):
        path, depth, grid = (opened(kind, desk) for kind in KINDS)
        picks = (depth.stopped.settings, depth.pruned.pruning, grid.grid.best)
        return words(path), picks, depth.curve.test_error.tolist()

    *before, test_before = advice(first)
    *after, test_after = advice(uploaded(frame))
    assert before == after and test_before != test_after


def test_folds_and_seed_change_the_estimate():
    scene = opened(ValidationScene, sample("hitters"))
    assert "into 5 parts" in words(scene.act("folds", value=5))
    assert not np.allclose(scene.act("seed", value=1).result.error, scene.result.error)


@pytest.mark.parametrize("kind", KINDS)
def test_a_long_job_waits_to_be_asked_and_reports_progress(kind, monkeypatch):
    monkeypatch.setattr(sizing, "QUICK_CELLS", 100)
    desk, tasks = uploaded(mixed_frame(0)), []
    desk.report = lambda task, done: tasks.append(task)
    scene = opened(kind, desk)
    assert "Start cross-validation" in words(scene) and "Cross-validating" not in tasks
    scene = scene.act("start")
    assert "Start cross-validation" not in words(scene) and "Cross-validating" in tasks
    assert "Start cross-validation" in words(scene.act("seed", value=1))


def test_one_row_gets_a_sentence():
    assert "at least two training rows" in words(opened(DepthScene, uploaded("x,y / 1,a")))


@pytest.mark.parametrize("name", DESKS)
def test_awkward_trees_give_sound_pictures(name):
    path, depth, grid = (opened(kind, DESKS[name]()) for kind in KINDS)
    for figure in [*shown(path)["figures"].values(), *shown(depth)["figures"].values()]:
        go.Figure(figure["data"], figure["layout"])  # raises at anything Plotly does not know
    scenes = [path, path.act("table"), path.act("size", x=1, y=0), depth.act("stop")]
    scenes += [depth.act("prune"), grid.act("grid", value=1).act("cell", row=1, column=0)]
    for scene in scenes:
        assert not re.search(r"\b(nan|inf|None)\b", words(scene))
