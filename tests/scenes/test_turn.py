from dataclasses import replace

import pytest

from tests.desks import sample, words
from treecore import Settings
from treecore.scenes.turn import TurnScene, TurnView
from treecore.work.workspace import Source


def opened(desk):
    return TurnScene(desk.study, TurnView())


def split(scene, feature, x):
    scene = scene.act("turn").act("try_feature", feature=feature).act("place_along", x=x)
    return scene.act("commit").act("keep", mine=True)


def test_the_gain_is_hidden_until_the_student_commits():
    scene = opened(sample("two_colours", test_share=0.0)).act("turn").act("place", x=5.0, y=0.0)
    assert "Your split: x ≤ 5.4" in words(scene)
    assert "Gini" not in words(scene)
    # 11 blue and 9 red on the left, 3 red on the right: 0.499 − 20/23 × 0.495
    verdict = words(scene.act("commit"))
    assert "Your gain is 0.069" in verdict
    assert "The best, “y ≤ 5.4”, has 0.127" in verdict
    better = sum(gain > 0.0687 for gain in scene.study.grown.steps[0].candidates.gain)
    assert f"ranks {better + 1} of" in verdict


def test_a_student_beats_greedy_on_xor_and_is_told_why():
    desk = sample("xor")
    desk.open(Source("shape", "xor", noise=0.0))
    scene = split(split(split(opened(desk), 0, 0.0), 1, 0.0), 1, 0.0)
    assert scene.study.outcomes(scene.study.tree)[0].accuracy == 1
    assert "You beat the greedy tree" in words(scene)
    assert "set up better splits below it" in words(scene)


def test_the_algorithm_finishes_below_the_students_split():
    scene = split(opened(sample("titanic")), 5, 50.0)
    assert scene.study.grown.n_leaves == 2
    finished = scene.act("finish").study.grown
    assert (finished.root.feature.name, finished.depth) == ("fare", 3)
    assert scene.act("undo").study.grown.root.feature.name == "sex"


def test_a_turn_deep_in_the_tree_outlasts_a_change_of_settings():
    scene = opened(sample("titanic")).at_frame(2).act("select", node=1)
    scene = scene.act("turn").act("try_feature", feature=6).act("commit").act("keep", mine=True)
    changed = scene.act("finish").workspace.with_settings(Settings.rpart(max_depth=1))
    assert "embarked" in [
        n.feature.name for n in scene.study.of(changed).grown.walk() if not n.is_leaf
    ]


@pytest.mark.parametrize("name", ["tennis", "hitters"])
def test_categories_and_numbers_both_make_a_tree_like_any_other(name):
    scene = opened(sample(name)).act("turn").act("commit").act("keep", mine=True)
    study = scene.study
    assert study.path.leaves.tolist() == [2, 1]
    assert len(study.tree.predict(study.frame)) == len(study.frame)
    assert replace(study.workspace, step=0).with_problem(seed=1).own == ()


def test_a_side_with_no_rows_cannot_be_committed():
    scene = opened(sample("tennis")).act("turn").act("level", code=0)
    assert "Each side needs at least one row" in words(scene)
    assert not scene.act("commit").proposal.is_committed
