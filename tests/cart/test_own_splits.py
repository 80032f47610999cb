"""Splits chosen by a student."""

import random

import numpy as np
import pandas as pd
import pytest

from tests.cart.tables import dataset, outline, question, random_data
from treecore import InputError, Settings, grow, pruning_path
from treecore.cart.nodes import Stop
from treecore.cart.rules import IS_PRESENT, Rule
from treecore.cart.wording import answer_text

EXAM = dataset(pd.DataFrame({"x": range(1, 7), "c": list("uvwuvw"), "y": list("ffpfpp")}))
XOR = dataset(pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "y": list("nyyn")}))


def test_an_own_split_has_its_true_gain_and_the_algorithm_goes_on_below():
    tree = grow(EXAM, own={(): Rule(0, 3.5)})
    assert (question(tree.root), tree.root.gain) == ("x ≤ 3.5", pytest.approx(1 / 18))
    assert {leaf.stop for leaf in tree.leaves} == {Stop.PURE}


def test_other_nodes_wait_until_the_student_finishes():
    assert grow(EXAM, finish=False).root.stop == Stop.WAITING
    tree = grow(EXAM, own={(): Rule(0, 3.5)}, finish=False)
    assert [leaf.stop for leaf in tree.leaves] == [Stop.WAITING, Stop.WAITING]


@pytest.mark.parametrize(
    "limit",
    [
        {"max_depth": 0},
        {"max_leaves": 1},
        {"min_split": 50},
        {"min_gain": 1},
        {"min_impurity": 1},
        {"cp": 1},
        {"ccp_alpha": 1},
    ],
)
def test_own_splits_and_the_way_to_them_stand_whatever_the_limits(limit):
    tree = grow(EXAM, Settings(**limit), own={(1,): Rule(0, 5.5)})
    assert [question(node) for node in tree.walk()] == [
        question(grow(EXAM).root),
        None,
        "x ≤ 5.5",
        None,
        None,
    ]
    assert pruning_path(tree).leaves[[0, -1]].tolist() == [3, 1]


def test_own_splits_use_up_the_leaf_limit_first():
    data = random_data(0, 2)
    for order in ("best", "depth", "breadth"):
        tree = grow(
            data, Settings(max_leaves=5, order=order), own={(1, 1): Rule(5, groups=((0,), (1,)))}
        )
        assert (tree.n_leaves, tree.find((1, 1)).feature.name) == (5, "flag")


def test_good_splits_below_a_worthless_own_split_are_pruned_on_their_own_merits():
    # Each lower split saves 1 of the root's 2 errors; averaged with the root, they would not pay.
    assert grow(XOR, Settings(cp=0.4), own={(): Rule(0, 0.5)}).n_leaves == 4
    assert grow(XOR, Settings(cp=0.5), own={(): Rule(0, 0.5)}).n_leaves == 2


def test_the_way_to_an_own_split_may_gain_nothing():
    tree = grow(XOR, own={(0,): Rule(1, 0.5)}, finish=False)
    assert [question(node) for node in tree.walk()] == ["a ≤ 0.5", "b ≤ 0.5", None, None, None]


@pytest.mark.parametrize("path", [(2,), (-1,), (0,) * 9])
def test_a_node_that_the_tree_lacks_is_refused(path):
    with pytest.raises(InputError, match="node that this tree lacks"):
        grow(EXAM, own={path: Rule(0, 1.5)})


@pytest.mark.parametrize("settings", [Settings(), Settings.rpart(min_split=6), Settings.id3()])
def test_choosing_every_winner_by_hand_gives_the_same_tree(settings):
    data = random_data(1, 2)
    tree = grow(data, settings)
    own = {node.path: node.rule for node in tree.walk() if not node.is_leaf}
    assert outline(grow(data, settings, own=own, finish=False)) == outline(tree)


@pytest.mark.parametrize(
    "rule",
    [
        Rule(2, 1.5),
        Rule(-1, 1.5),
        Rule(0),
        Rule(0, 6),
        Rule(0, -np.inf),
        Rule(0, "3"),
        Rule(0, IS_PRESENT),
        Rule(0, 2.5, missing=2),
        Rule(0, groups=((0,), (1,))),
        Rule(1, 0.5),
        Rule(1, groups=((0, 1, 2),)),
        Rule(1, groups=((0, 1), ())),
        Rule(1, groups=((0, 1), (1, 2))),
        Rule(1, groups=((0,), (3,))),
        Rule(1, groups=((0,), (1, 2)), missing=10**12),
    ],
)
def test_a_rule_that_makes_no_sense_is_refused(rule):
    with pytest.raises(InputError):
        grow(EXAM, own={(): rule})


def test_any_rule_gives_a_sound_tree_or_is_refused():
    pick, grown = random.Random(0).choice, 0
    tables = [random_data(seed, classes, missing=0.3) for seed, classes in enumerate([0, 2, 3])]
    thresholds = [np.nan, np.inf, 0, 0.5, 1.5, 99, 1.578e9, 1e300, 10**400]
    groups = [()] * 6 + [((0,), (1,)), ((0,), (1,), (2, 3)), ((1, 0),), ((0,), (-1,)), ((), ())]
    for _ in range(1500):
        data, flags = pick(tables), [False, True]
        parts = (range(-1, 7), thresholds, range(-2, 4), flags, groups, flags)
        own = {pick([(), (), (0,), (1, 0)]): Rule(*map(pick, parts))}
        try:
            tree = grow(data, pick([Settings(), Settings.rpart()]), own=own, finish=False)
        except InputError:
            continue
        grown += 1
        assert (tree.leaf_of(data.columns) == tree.home).all()
        for node in list(tree.walk())[1:]:
            assert node.n_rows
            assert answer_text(node.parent.feature, node.parent.rule, node.branch)
    assert grown > 50
