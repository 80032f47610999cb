"""The rpart preset against what R itself gave, as recorded by rpart/record.R."""

import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from tests.cart.tables import ROOT, tree_of
from treecore import Dataset, Settings, grow

CASES, NODES, SPLITS, PREDICTIONS = (
    pd.read_csv(Path(__file__).parent / "rpart" / f"{name}.csv", keep_default_na=False)
    for name in ("cases", "nodes", "splits", "predictions")
)
each_case = pytest.mark.parametrize("case", list(CASES.itertuples()), ids=lambda case: case.case)


def grown(case):
    """The tree, and the held-out rows."""
    frame = pd.read_csv(ROOT / case.table)
    y = frame.pop(case.target)
    if case.ordered:
        frame[case.ordered] = pd.Categorical(frame[case.ordered], ordered=True)
    row, column = np.indices(frame.shape) + 1
    if case.holes:
        frame = frame.mask((row * (2 * column + 1) + row**2 // 7) % 101 % case.holes == 0)
    held = row[:, 0] % (case.test_every or math.inf) == 0
    train = frame.assign(answer=y)[~held & frame.notna().any(axis=1)]
    task = "classification" if y.dtype == "str" else "regression"
    criterion = "entropy" if case.split == "information" else None
    settings = Settings.rpart(criterion=criterion, min_split=case.minsplit, cp=case.cp)
    return grow(Dataset.from_frame(train, "answer", task=task), settings), frame[held]


def as_r_puts_it(data, rule):
    feature = data.features[rule.feature]
    if feature.kind == "number":
        assert rule.strict
        return feature.name, f"{'>=' if rule.flipped else '<'}{rule.threshold:.15g}"
    groups = rule.groups
    if feature.kind == "ordered":
        cut = math.floor(rule.threshold) + 1
        groups = [range(cut), range(cut, len(feature.levels))][:: -1 if rule.flipped else 1]
    return feature.name, "|".join(" ".join(feature.levels[c] for c in side) for side in groups)


def improvement(node):
    if not node.tree.data.classes:
        return node.gain / node.impurity
    return node.gain * node.n_rows * (math.log(2) if node.tree.criterion == "entropy" else 1)


@each_case
def test_the_nodes_are_rparts(case):
    tree, _ = grown(case)
    theirs = NODES[NODES["case"] == case.case]
    assert [node.number for node in tree.walk()] == theirs["node"].tolist()
    for node, other in zip(tree.walk(), theirs.itertuples(), strict=True):
        assert (node.n_rows, tree.grown.error[node.id]) == approx((other.n, other.loss))
        if tree.data.classes:
            assert tree.data.class_names[int(node.prediction)] == other.yval
        else:
            assert node.prediction == approx(float(other.yval))


@each_case
def test_the_splits_and_their_surrogates_are_rparts(case):
    tree, _ = grown(case)
    ours = [
        (node.number, *as_r_puts_it(tree.data, rule), approx(figure))
        for node in tree.walk()
        if not node.is_leaf
        for rule, figure in [(node.rule, improvement(node)), *node.rule.surrogates]
    ]
    theirs = SPLITS[SPLITS["case"] == case.case].drop(columns="case")
    assert ours
    assert ours == list(theirs.itertuples(index=False, name=None))


@pytest.mark.parametrize(
    "case", list(CASES.merge(PREDICTIONS).itertuples()), ids=lambda case: case.case
)
def test_held_out_rows_end_where_rpart_sends_them(case):
    tree, held = grown(case)
    ends = [tree.node(leaf) for leaf in tree.leaf_of(tree.data.encode(held))]
    for leaf, number in zip(ends, map(int, case.nodes.split()), strict=True):
        if leaf.number != number:
            # R leaves a row that it cannot place at a node with two equal children.
            (node,) = (node for node in leaf.lineage if node.number == number)
            assert node.children[0].n_rows == node.children[1].n_rows


def test_a_surrogate_places_the_rows_that_lack_the_value():
    x, twin = [1, 2, 3, 4, 5, 6, 7, None], [9, 8, 7, 4, 3, 2, 8.5, 10]
    tree = tree_of(Settings.rpart(min_split=6), x=x, twin=twin, y=list("aaabbbba"))
    ((rule, agreement),) = tree.root.rule.surrogates
    assert (as_r_puts_it(tree.data, rule), agreement) == (("twin", ">=5.5"), 6 / 7)
    assert [leaf.counts.tolist() for leaf in tree.leaves] == [[4, 0], [0, 4]]


def test_one_limit_sets_the_other_as_in_rpart_control():
    assert Settings.rpart(min_split=10).min_leaf == 3
    assert Settings.rpart(min_leaf=5).min_split == 15
