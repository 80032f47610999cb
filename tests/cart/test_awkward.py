"""Inputs on which tree learners are known to go wrong, and inputs that must be refused."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tests.cart.tables import dataset, question, random_data, sample, tree_of
from treecore import Dataset, InputError, Settings, grow, pruning_path
from treecore.cart.grow import grow_each
from treecore.cart.nodes import Stop


def test_the_first_column_wins_a_tie_and_the_tie_is_shown():
    tree = tree_of(a=[0, 1], b=[0, 1], y=["no", "yes"])
    assert question(tree.root) == "a ≤ 0.5"
    assert [rule.feature for rule in tree.steps[0].ties] == [1]


@pytest.mark.parametrize(
    ("x", "y", "asked"),
    [
        ([0, 0.0000001], "ab", "x ≤ 0.00000005"),
        ([1, 2, None, None], "aabb", "x is present"),
        (["u", "u", None, None], "aabb", "x is present"),
        ([1, 2, np.inf, -np.inf], "aabb", "x is present"),
        (list("aabb"), [0, 0, 1, 1], "x is a"),
        ([5.1, 5.2], "ab", "x ≤ 5.15"),
        ([1, 2], ["<15.75", ">=15.75"], "x ≤ 1.5"),
        ([90, 80, 20, 10], ["pass", "pass", "fail", "fail"], "x ≤ 50"),
        (pd.to_datetime(["2020-01-01", "2020-01-02"]), "ab", "x ≤ 2020-01-01"),
        (pd.Categorical(["low", "high"], ["low", "high"], ordered=True), "ab", "x ≤ low"),
    ],
)
def test_the_question_reads_as_a_person_would_put_it(x, y, asked):
    tree = tree_of(x=x, y=list(y))
    assert (tree.data.task, tree.n_leaves, question(tree.root)) == ("classification", 2, asked)
    assert tree.predict(pd.DataFrame({"x": x})).tolist() == list(y)


@pytest.mark.parametrize("left_child", ["yes", "low_mean"])
@pytest.mark.parametrize(
    "x", [[1, np.nextafter(1, 2)], [0, 5e-324], [-1.7e308, 1.7e308], [1.6e308, 1.7e308]]
)
def test_any_two_different_numbers_can_be_parted(x, left_child):
    tree = tree_of(Settings(left_child=left_child), x=x, y=["a", "b"])
    assert tree.predict(pd.DataFrame({"x": x})).tolist() == ["a", "b"]


@pytest.mark.parametrize("settings", [Settings(), Settings.rpart(cp=0), Settings.id3()])
def test_titanics_leaves_hold_each_passenger_once(settings):
    tree = grow(dataset(sample("titanic")), settings)
    assert sum(leaf.counts for leaf in tree.leaves).tolist() == [809, 500]


def test_tennis_is_too_small_for_the_rpart_preset():
    assert grow(dataset(sample("tennis")), Settings.rpart()).root.stop == Stop.TOO_FEW_ROWS


def test_the_root_is_at_depth_zero():
    tree = tree_of(Settings(max_depth=3), x=range(8), y=np.arange(8) + 0.5)
    assert (tree.depth, tree.n_leaves) == (3, 8)


@pytest.mark.parametrize(("offset", "scale"), [(1e9, 1), (-1e15, 1), (0, 1e-100), (0, 2.0**400)])
@pytest.mark.parametrize("settings", [Settings(), Settings.rpart(), Settings.id3(criterion=None)])
def test_the_targets_offset_and_scale_change_no_split(offset, scale, settings):
    data = random_data(3, 0, rows=200)  # its targets are whole numbers, so the offset is exact
    plain, moved = grow(data, settings), grow(replace(data, y=data.y * scale + offset), settings)
    assert list(map(question, moved.walk())) == list(map(question, plain.walk()))
    assert moved.grown.impurity / scale**2 == pytest.approx(plain.grown.impurity)


def test_small_differences_are_found_beside_huge_ones():
    tree = tree_of(x=range(8), y=[0, 0, 1e-9, 1e-9, 1e12, 1e12, 3e12, 3e12])
    assert [leaf.prediction for leaf in tree.leaves] == [0, 1e-9, 1e12, 3e12]


def test_a_tree_deeper_than_the_recursion_limit():
    frame = pd.DataFrame({"x": np.arange(1200), "y": np.arange(1200) % 2})
    tree = grow(dataset(frame))
    assert (tree.depth, len(tree.steps), len(tree.leaves[-1].path)) == (1199, 2399, 1199)
    assert (tree.predict(frame) == frame["y"]).all()
    assert pruning_path(tree).leaves[[0, -1]].tolist() == [1200, 1]
    assert (tree.leaves[-1].number, tree.leaves[-1].rows.tolist()) == (2399, [1199])


@pytest.mark.parametrize("levels", [255, 256, 257])
def test_hundreds_of_branches_that_split_again(levels):
    names = np.repeat([f"l{n:03}" for n in range(levels)], 2)
    y = np.arange(2 * levels) + 0.5
    tree = tree_of(
        Settings.id3(criterion=None), c=[*names, "z"], x=[0, 1] * levels + [0], y=[*y, 0]
    )
    assert [leaf.prediction for leaf in tree.leaves] == [*y, 0]


def test_progress_rises_from_nothing_to_no_more_than_all():
    data, shares = random_data(0, 2, rows=20_000), []
    grow_each(data, [np.arange(20_000)] * 2, Settings(max_depth=3), shares.append)
    assert shares == pytest.approx(np.arange(6) / 6)


@pytest.mark.parametrize(
    "bad",
    [
        {"criterion": "gain"},
        {"max_depth": -1},
        {"max_depth": 2.5},
        {"max_leaves": 0},
        {"min_leaf": 0},
        {"min_leaf": 2.5},
        {"cp": np.nan},
        {"min_split": None},
        {"order": "random"},
    ],
)
def test_bad_settings_are_named(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        Settings(**bad)


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"target": "z"}, "no column “z”"),
        ({"target": "y", "features": []}, "at least one feature"),
        ({"target": "y", "features": ["y"]}, "is the target"),
        ({"target": "y", "features": ["x", "x"]}, "same name"),
        ({"target": "blank"}, "has no values"),
        ({"target": "y", "task": "regression"}, "does not hold numbers"),
        ({"target": "x", "task": "classification"}, "102 different values"),
        ({"target": "huge"}, "too large"),
        ({"target": "y", "time": "x"}, "does not give every row a date"),
    ],
)
def test_unusable_tables_are_refused_with_the_cause(asked, cause):
    frame = pd.DataFrame({"x": range(102), "blank": np.nan, "y": ["a", "b"] * 51})
    with pytest.raises(InputError, match=cause):
        Dataset.from_frame(frame.assign(huge=frame["x"] * 1e200), **asked)


@pytest.mark.parametrize(
    ("new", "cause"),
    [
        (pd.DataFrame({"z": [1]}), "lack these columns: “x”"),
        (pd.DataFrame({"x": ["tall"]}), "must hold a number"),
        (pd.DataFrame([[1, 2]], columns=["x", "x"]), "same name"),
    ],
)
def test_unusable_new_rows_are_refused_with_the_cause(new, cause):
    with pytest.raises(InputError, match=cause):
        tree_of(x=[1, 2], y=["a", "b"]).predict(new)


def test_unusable_requests_are_refused_with_the_cause():
    data = random_data(0, 0)
    with pytest.raises(InputError, match="does not suit regression"):
        grow(data, Settings.id3())
    with pytest.raises(InputError, match="no rows"):
        grow(data.take(np.arange(0)))
    with pytest.raises(InputError, match="no probabilities"):
        grow(data).predict_proba(pd.DataFrame())


def test_no_new_rows_give_no_predictions():
    assert len(tree_of(x=[1, 2], y=["a", "b"]).predict(pd.DataFrame({"x": []}))) == 0
