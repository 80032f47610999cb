import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn import metrics

from tests.scoring.cases import PRESETS, awkward_trees, fitted
from treecore import Dataset, Settings, grow, pruning_path
from treecore.scoring.curves import Payoffs, curves
from treecore.scoring.metrics import (
    Scores,
    class_scores,
    deepest_nodes,
    outcome,
    path_errors,
    wilson_interval,
)


@pytest.mark.parametrize("key", ["titanic", "penguins"])
def test_class_figures_match_scikit_learn(key):
    tree, test = fitted(key, Settings(max_depth=3))
    result = outcome(tree, test)
    assert (result.confusion == metrics.confusion_matrix(test.y, result.predicted)).all()
    assert result.accuracy == pytest.approx(metrics.accuracy_score(test.y, result.predicted))
    assert result.error == pytest.approx(1 - result.accuracy)
    assert len(result.rows_in(0, 1)) == result.confusion[0, 1]
    scores = class_scores(result.confusion, test.class_names)
    ours = [[s.precision.value, s.recall.value, s.f1.value] for s in scores]
    theirs = metrics.precision_recall_fscore_support(test.y, result.predicted, average=None)[:3]
    assert np.allclose(np.transpose(ours), theirs)
    assert result.rmse is result.mae is result.r2 is None


def test_regression_figures_match_scikit_learn():
    tree, test = fitted("hitters", Settings(max_depth=3))
    result = outcome(tree, test)
    pair = test.y, result.predicted
    assert result.error == result.rmse == pytest.approx(metrics.root_mean_squared_error(*pair))
    assert result.mae == pytest.approx(metrics.mean_absolute_error(*pair))
    assert result.r2 == pytest.approx(metrics.r2_score(*pair))
    assert np.allclose(result.predicted + result.residuals, test.y)
    assert result.accuracy is result.accuracy_interval is None


def test_the_confusion_matrix_of_the_loan_lesson():
    data = Dataset.from_frame(pd.DataFrame({"x": 0, "y": ["no"] * 8 + ["yes"] * 22}), "y")
    scores = Scores(data, np.repeat([0, 1], [5, 25]))
    assert scores.confusion.tolist() == [[5, 3], [0, 22]]
    assert scores.error == pytest.approx(0.1)


@pytest.mark.parametrize("key", ["titanic", "hitters"])
def test_no_rows_give_no_figures(key):
    tree, test = fitted(key, Settings(max_depth=2))
    none = test.take(np.arange(0))
    result = outcome(tree, none)
    assert {result.accuracy, result.error, result.rmse, result.mae, result.r2} == {None}
    assert result.accuracy_interval is path_errors(pruning_path(tree), none) is None


def test_undefined_figures_say_why():
    never_called, _, absent = class_scores(np.array([[0, 2, 0], [0, 3, 0], [0, 0, 0]]), "abc")
    assert never_called.precision.value is None
    assert "predicted to be “a”" in never_called.precision.why_undefined
    assert (never_called.recall.value, never_called.recall.why_undefined) == (0, "")
    assert absent.recall.value is absent.f1.value is None
    flat = Dataset.from_frame(pd.DataFrame({"x": [1, 2, 3], "y": 0.1}), "y")
    assert outcome(grow(flat), flat).r2 is None


@pytest.mark.parametrize(("hits", "rows"), [(0, 7), (7, 7), (1, 1), (27, 30), (310, 393)])
def test_wilson_interval_matches_scipy(hits, rows):
    expected = binomtest(hits, rows).proportion_ci(method="wilson")
    assert wilson_interval(hits, rows) == pytest.approx(tuple(expected))


@pytest.mark.parametrize("preset", PRESETS)
def test_one_descent_serves_every_view_and_subtree(preset):
    for tree, new in awkward_trees(0, PRESETS[preset]):
        rows = tree.data.take(np.arange(0, tree.data.n_rows, 2))
        rows.columns[:] = tree.data.encode(new)[:, : rows.n_rows]
        deepest, path = deepest_nodes(tree, rows), pruning_path(tree)
        assert (outcome(tree, rows, deepest).leaf == tree.leaf_of(rows.columns)).all()
        assert (outcome(tree, tree.data).leaf == tree.leaf_of(tree.data.columns)).all()
        each = [outcome(path.subtree(i), rows, deepest).error for i in range(len(path))]
        assert path_errors(path, rows) == pytest.approx(each)


@pytest.mark.parametrize(("key", "positive"), [("titanic", 1), ("titanic", 0), ("penguins", 1)])
def test_curves_match_scikit_learn(key, positive):
    tree, test = fitted(key, Settings(min_leaf=12))
    result = outcome(tree, test)
    truth = test.y == positive
    score = np.array([n.counts[positive] / n.n_rows for n in map(tree.node, result.leaf)])
    ours = curves(tree, result, positive)
    theirs = metrics.roc_curve(truth, score, drop_intermediate=False)
    assert np.allclose([ours.false_positive_rate, ours.true_positive_rate, ours.threshold], theirs)
    assert ours.auc == pytest.approx(metrics.roc_auc_score(truth, score))
    for threshold in (0, 0.25, 0.5, 1, *np.unique(score)):
        called, at = score >= threshold, ours.point_at(threshold)
        matrix = metrics.confusion_matrix(truth, called, labels=[True, False])
        assert (ours.matrix_at(threshold) == matrix).all()
        assert ours.profit(Payoffs(5, -2, -1, 0.5))[at] == (matrix * [[5, -1], [-2, 0.5]]).sum()
        assert ours.share_called[at] == pytest.approx(called.mean())
        if called.any():
            assert ours.lift[at] == pytest.approx(truth[called].mean() / truth.mean())


def test_curves_that_cannot_be_drawn_say_why():
    tree, test = fitted("titanic", Settings(max_depth=2))
    for rows, words in ((test.y == 0, "None of"), (test.y == 1, "All of"), (test.y < 0, "no rows")):
        drawn = curves(tree, outcome(tree, test.take(np.flatnonzero(rows))), 1)
        assert drawn.auc is None
        assert words in drawn.why_undefined
        assert drawn.matrix_at(0.5).sum() == rows.sum()
