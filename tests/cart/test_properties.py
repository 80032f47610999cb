"""What holds for every tree, tried on seeded synthetic tables."""

from dataclasses import replace

import numpy as np
import pytest

from tests.cart import naive
from tests.cart.tables import dataset, outline, random_data, random_frame
from treecore import Settings, grow, pruning_path
from treecore.cart import batch
from treecore.cart.grow import grow_each

SETTINGS = [
    Settings(),
    Settings(min_leaf=0.02, max_leaves=9),
    Settings.sklearn(ccp_alpha=0.005),
    Settings.rpart(min_split=6),
    Settings.id3(criterion=None),
]
pytestmark = pytest.mark.parametrize(("seed", "classes"), list(enumerate([0, 2, 3] * 3)))


@pytest.mark.parametrize("settings", SETTINGS)
def test_children_partition_their_parent(seed, classes, settings):
    data = random_data(seed, classes, rows=120, missing=0.4)
    tree = grow(data, settings)
    assert tree.n_leaves > 2
    for node in tree.walk():
        y = data.y[node.rows]
        assert node.n_rows == len(y) >= settings.rows_in_leaf(data.n_rows)
        assert node.impurity == pytest.approx(naive.impurity(tree.criterion, y.tolist()))
        assert node.prediction == pytest.approx(np.bincount(y).argmax() if classes else y.mean())
        if node.children:
            assert sorted(row for child in node.children for row in child.rows) == list(node.rows)
    assert (tree.leaf_of(data.columns) == tree.home).all()


@pytest.mark.parametrize("settings", SETTINGS)
def test_the_order_of_the_rows_does_not_matter(seed, classes, settings):
    data = random_data(seed, classes, rows=120, levels=15)
    shuffled = data.take(np.random.default_rng(seed).permutation(data.n_rows))
    assert outline(grow(shuffled, settings)) == outline(grow(data, settings))


@pytest.mark.parametrize("settings", SETTINGS)
def test_trees_grown_side_by_side_equal_trees_grown_alone(seed, classes, settings):
    data, random = random_data(seed, classes, rows=120, levels=9), np.random.default_rng(seed)
    samples = [random.choice(120, size) for size in (40, 1, 120, 75)]
    for rows, tree in zip(samples, grow_each(data, samples, settings), strict=True):
        alone = grow(data.take(rows), settings)
        assert outline(tree) == outline(alone)
        assert [step.stop for step in tree.steps] == [step.stop for step in alone.steps]
        assert (tree.leaf_of(data.columns) == alone.leaf_of(data.columns)).all()


@pytest.mark.parametrize("settings", SETTINGS)
def test_the_size_of_the_blocks_does_not_matter(seed, classes, settings, monkeypatch):
    data = random_data(seed, classes)
    expected = outline(grow(data, settings))
    monkeypatch.setattr(batch, "BLOCK_CELLS", 70)
    assert outline(grow(data, settings)) == expected


@pytest.mark.parametrize("order", ["best", "depth", "breadth"])
@pytest.mark.parametrize("categories", ["subsets", "branches"])
def test_a_leaf_limit_equals_splitting_one_node_at_a_time(seed, classes, order, categories):
    data, settings = random_data(seed, classes), Settings(order=order, categories=categories)
    full = grow(data, settings)
    for limit in (1, 2, 5, 8, 13, 1000):
        tree = grow(data, replace(settings, max_leaves=limit))
        expected = naive.splits_within_limit(full, order, limit)
        assert [step.node.path for step in tree.steps if step.rule] == expected
        assert outline(tree.after_steps(len(tree.steps))) == outline(tree)
        assert tree.n_leaves <= limit


def test_a_depth_limit_equals_cutting_the_full_tree(seed, classes):
    data = random_data(seed, classes)
    for depth in range(4):
        assert outline(grow(data, Settings(max_depth=depth))) == outline(grow(data).to_depth(depth))


@pytest.mark.parametrize("risk", ["error", "impurity"])
@pytest.mark.parametrize("categories", ["subsets", "branches"])
def test_the_path_holds_the_smallest_best_subtree_at_every_cost(seed, classes, risk, categories):
    data = random_data(seed, classes)
    tree = grow(data, Settings(max_leaves=16, risk=risk, categories=categories))
    risks, path = tree.grown.risk(tree.settings) / data.n_rows, pruning_path(tree)
    every = naive.prunings(tree.root, risks)
    for index, end in enumerate([*path.alpha[1:], 99]):
        start, subtree = path.alpha[index], path.subtree(index)
        assert subtree.n_leaves == path.leaves[index]
        for alpha in (start, (start + end) / 2, end - 1e-7) if end > start else ():
            least = min(total + alpha * leaves for leaves, total in every)
            smallest = min(n for n, total in every if total + alpha * n < least + 1e-11)
            assert subtree.n_leaves == smallest
            assert risks[subtree.leaf_ids].sum() + alpha * smallest == pytest.approx(least)


@pytest.mark.parametrize("max_leaves", [None, 12])
def test_pruned_trees_nest_and_equal_growing_at_their_cost(seed, classes, max_leaves):
    data, settings = random_data(seed, classes, rows=40), Settings(max_leaves=max_leaves)
    path = pruning_path(grow(data, settings))
    assert path.leaves[-1] == 1
    for index in range(1, len(path)):
        subtree = path.subtree(index)
        assert set(outline(subtree)) < set(outline(path.subtree(index - 1)))
        assert outline(grow(data, replace(settings, cp=path.cp[index]))) == outline(subtree)


def test_predictions_are_the_leaves_of_the_training_rows(seed, classes):
    frame = random_frame(seed, classes)
    tree = grow(dataset(frame, None if classes else "regression")).to_depth(2)
    predicted = tree.predict(frame[frame.columns[::-1]])
    for leaf in tree.leaves:
        answers = frame["y"].iloc[leaf.rows]
        assert len(set(predicted[leaf.rows])) == 1
        if classes:
            assert predicted[leaf.rows[0]] == answers.mode()[0]
            shares = tree.predict_proba(frame).iloc[leaf.rows[0]]
            assert dict(shares[shares > 0]) == dict(answers.value_counts(normalize=True))
        else:
            assert predicted[leaf.rows[0]] == pytest.approx(answers.mean())
