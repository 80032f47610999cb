"""The scikit-learn preset against scikit-learn itself."""

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from tests.cart.tables import dataset, sample
from treecore import Settings, grow, pruning_path

NAMES = {
    "max_leaves": "max_leaf_nodes",
    "min_leaf": "min_samples_leaf",
    "min_split": "min_samples_split",
}
TARGETS = [(0, "squared_error"), (2, "gini"), (2, "entropy"), (4, "gini"), (4, "entropy")]


def table(seed, classes, missing, rows=400):
    """Synthetic, with values that float32 holds exactly."""
    random = np.random.default_rng(seed)
    x = (random.normal(size=(rows, 4)) * [1024, 1024, 8, 2]).round() / [1024, 1024, 8, 2]
    y = x[:, 0] + x[:, 1] * x[:, 2] + random.normal(size=rows)
    frame = pd.DataFrame(x).add_prefix("x").mask(random.random(x.shape) < missing)
    return frame.assign(y=pd.qcut(y, classes, False) if classes else y)


def both(frame, **limits):
    data = dataset(frame)
    model = DecisionTreeClassifier if data.classes else DecisionTreeRegressor
    model = model(random_state=0, **{NAMES.get(name, name): v for name, v in limits.items()})
    return grow(data, Settings.sklearn(**limits)), model.fit(frame.iloc[:, :-1], data.y)


def ties_that_decided(tree, model):
    """Compare node by node, leaving out the branches below a tie that went the other way."""
    theirs, ties = model.tree_, 0
    pairs = [(tree.root, 0)]
    while pairs:
        node, other = pairs.pop()
        assert node.n_rows == theirs.n_node_samples[other]
        assert node.impurity == pytest.approx(theirs.impurity[other], rel=1e-9, abs=1e-9)
        children = [theirs.children_left[other], theirs.children_right[other]]
        assert node.is_leaf == (children[0] < 0)
        if node.is_leaf:
            continue
        sizes = theirs.n_node_samples[children]
        after = sizes @ theirs.impurity[children] / node.n_rows
        assert node.gain == pytest.approx(node.impurity - after, rel=1e-9, abs=1e-9)
        missing = node.fallback if node.rule.missing < 0 else node.rule.missing
        ours = (node.rule.feature, pytest.approx(node.rule.threshold), missing == 0)
        if ours == (
            theirs.feature[other],
            theirs.threshold[other],
            theirs.missing_go_to_left[other],
        ):
            pairs += zip(node.children, children, strict=True)
        else:
            assert next(step for step in tree.steps if step.node == node).ties
            ties += 1
    return ties


@pytest.mark.parametrize(("classes", "criterion"), TARGETS)
@pytest.mark.parametrize("missing", [0, 0.2])
@pytest.mark.parametrize("seed", range(2))
def test_full_trees_differ_only_at_ties(classes, criterion, missing, seed):
    tree, model = both(table(seed, classes, missing, 200), criterion=criterion)
    assert ties_that_decided(tree, model) < tree.n_leaves / 2


@pytest.mark.parametrize(("classes", "criterion"), TARGETS)
@pytest.mark.parametrize("missing", [0, 0.2])
@pytest.mark.parametrize(
    "limits",
    [
        {"max_depth": 2},
        {"max_leaves": 6, "min_leaf": 15},
        {"min_leaf": 0.09},
        {"min_split": 120, "min_leaf": 10},
        {"ccp_alpha": 0.015, "min_leaf": 25},
    ],
)
def test_limits_give_the_same_trees_predictions_and_paths(classes, criterion, missing, limits):
    frame = table(0, classes, missing)
    tree, model = both(frame, criterion=criterion, **limits)
    assert ties_that_decided(tree, model) == 0
    new = table(99, classes, 0.2).iloc[:, :-1]
    assert tree.predict(new) == pytest.approx(model.predict(new))
    if classes:
        assert tree.predict_proba(new).to_numpy() == pytest.approx(model.predict_proba(new))
    theirs = model.cost_complexity_pruning_path(frame.iloc[:, :-1], frame["y"])
    path = pruning_path(
        grow(tree.data, Settings.sklearn(criterion=criterion, **limits | {"ccp_alpha": 0}))
    )
    assert path.alpha == pytest.approx(theirs.ccp_alphas)
    assert path.over_leaves(path.tree.grown.risk(tree.settings)) / 400 == pytest.approx(
        theirs.impurities
    )


@pytest.mark.parametrize("name", ["iris", "breast_cancer", "titanic", "hitters"])
def test_the_samples_differ_only_at_ties(name):
    frame = sample(name)
    target = frame.pop(frame.columns[-1])
    frame = frame.select_dtypes("number").assign(y=target).dropna(subset="y")
    tree, model = both(frame, max_depth=3)
    assert ties_that_decided(tree, model) < tree.n_leaves / 2
