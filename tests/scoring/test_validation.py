from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.scoring.cases import TARGET, awkward_frame, sample
from treecore import (
    Dataset,
    InputError,
    Settings,
    cross_validate,
    grow,
    pruning_path,
    train_test_split,
)
from treecore.scoring.folds import Fold, make_folds
from treecore.scoring.metrics import outcome
from treecore.scoring.tuning import depth_curve, tune
from treecore.scoring.validation import weakest_link

TASKS = ["classification", "regression"]
SETTINGS = [
    Settings(),
    Settings(min_leaf=0.04),
    Settings(max_leaves=7),
    Settings(max_leaves=6, order="depth"),
    Settings(max_leaves=9, categories="branches"),
    Settings.sklearn(ccp_alpha=0.004),
    Settings.rpart(min_split=8),
]


def table(task, time=False):
    frame = awkward_frame(3, 90, task).assign(day=pd.date_range("2020", periods=90))
    return Dataset.from_frame(frame, TARGET, time="day" if time else False, gap=3)


def pooled_error(data, folds, fit):
    """The error over all held-out rows, with a tree fitted afresh for each fold."""
    predicted = np.concatenate(
        [outcome(fit(data.take(fold.train)), data.take(fold.test)).predicted for fold in folds]
    )
    truth = np.concatenate([data.y[fold.test] for fold in folds])
    return (truth != predicted).mean() if data.classes else np.mean((truth - predicted) ** 2) ** 0.5


def test_folds_are_seeded_stratified_and_test_each_row_once():
    data = sample("penguins")
    folds = make_folds(data, 10, seed=4)
    assert sorted(np.concatenate([fold.test for fold in folds])) == list(range(data.n_rows))
    assert all(sorted([*fold.train, *fold.test]) == list(range(data.n_rows)) for fold in folds)
    assert np.ptp([np.bincount(data.y[fold.test]) for fold in folds], axis=0).max() <= 1
    assert (folds[0].test == make_folds(data, 10, seed=4)[0].test).all()
    assert (folds[0].test != make_folds(data, 10, seed=5)[0].test).any()


def test_dated_folds_run_forward_with_a_gap():
    days = np.random.default_rng(0).permutation(np.repeat(np.arange(60), 2))
    frame = pd.DataFrame({"day": pd.to_datetime(days, unit="D"), "y": days % 2})
    folds = make_folds(Dataset.from_frame(frame, "y", gap=4), 5)
    assert [(days[f.train].max(), days[f.test].min(), len(f.test)) for f in folds] == [
        (start - 5, start, 20) for start in range(10, 60, 10)
    ]
    with pytest.raises(InputError, match="shorten the gap"):
        make_folds(Dataset.from_frame(frame, "y", gap=59), 5)


def test_few_rows_give_fewer_folds_or_a_message():
    data = sample("tennis")
    assert cross_validate(data.take(np.arange(4))).n_folds == 4
    for rows, folds, seed in ((1, 10, 0), (14, 1, 0), (14, 2.5, 0), (14, 3, -1)):
        with pytest.raises(InputError):
            cross_validate(data.take(np.arange(rows)), folds=folds, seed=seed)


@pytest.mark.parametrize("y", ["same", 0.1, [1e140, -1e140, 3e139] * 4])
def test_one_class_and_extreme_targets(y):
    task = "classification" if y == "same" else "regression"
    data = Dataset.from_frame(pd.DataFrame({"x": range(12), "y": y}), "y", task=task)
    for result in (cross_validate(data), tune(data, Settings()), depth_curve(data, Settings())):
        assert np.isfinite(result.to_frame()[["error", "std_error"]]).all(axis=None)


@pytest.mark.parametrize("key", ["titanic", "credit", "iris", "breast_cancer", "hitters"])
def test_the_table_equals_rparts_on_the_same_folds(key):
    data = sample(key, ["Years", "Hits"] if key == "hitters" else None)
    group = np.arange(data.n_rows) % 10
    folds = [Fold(np.flatnonzero(group != k), np.flatnonzero(group == k)) for k in range(10)]
    ours = cross_validate(data, Settings.rpart(), folds).to_frame()[::-1]
    theirs = pd.read_csv(Path(__file__).parent / "rpart" / f"{key}.csv")
    assert (ours.leaves - 1).tolist() == theirs.nsplit.tolist()
    for column, r_column in (("cp", "CP"), ("xerror", "xerror"), ("xstd", "xstd")):
        assert ours[column].tolist() == pytest.approx(theirs[r_column].tolist())


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("settings", SETTINGS)
def test_the_path_equals_refitting(task, settings):
    data = table(task)
    result, folds = cross_validate(data, settings, 3), make_folds(data, 3)
    alpha = result.path.alpha
    for index in np.unique(np.linspace(0, len(alpha) - 1, 6).astype(int)):
        cost = np.sqrt(alpha[index] * alpha[index + 1]) if index + 1 < len(alpha) else 1e9
        refit = replace(settings, cp=0.0 if index else None, ccp_alpha=cost)
        expected = pooled_error(data, folds, lambda rows, s=refit: grow(rows, s))
        assert result.error[index] == pytest.approx(expected)
        assert result.train_error[index] == pytest.approx(
            outcome(result.path.subtree(index), data).error, abs=1e-6
        )


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("settings", SETTINGS)
def test_the_grid_equals_refitting(task, settings):
    data = table(task, time=settings.min_leaf < 1)
    grid, folds = tune(data, settings, (2, 4, 9), (1e-6, 0.03, 0.1), 3), make_folds(data, 3)
    for cell in np.ndindex(3, 3):
        expected = pooled_error(data, folds, lambda rows, c=cell: grow(rows, grid.settings_at(*c)))
        assert grid.error[cell] == pytest.approx(expected)
    assert grid.error[grid.best] == pytest.approx(grid.error.min())


@pytest.mark.parametrize("task", TASKS)
def test_the_depth_curve_equals_refitting(task):
    train, test, _ = train_test_split(table(task))
    curve = depth_curve(train, Settings(max_depth=1, min_leaf=2, cp=0.2), test, 3)
    assert len(curve.depths) > 4
    for row in curve.to_frame().itertuples():
        settings = Settings(max_depth=row.depth, min_leaf=2)
        tree = grow(train, settings)
        error = pooled_error(train, make_folds(train, 3), lambda rows, s=settings: grow(rows, s))
        expected = tree.n_leaves, outcome(tree, train).error, error, outcome(tree, test).error
        assert (row.leaves, row.train_error, row.error, row.test_error) == pytest.approx(expected)
    chosen = curve.pruned.one_se
    after = outcome(curve.pruned.path.subtree(chosen), test).error
    assert curve.pruned_test_error[chosen] == pytest.approx(after)


def test_the_choices_are_the_simplest_that_qualify():
    result = cross_validate(sample("titanic"), Settings.rpart())
    count = len(result.path)
    error = np.array([0.2, 0.2, 0.23, 0.21, *[0.4] * (count - 4)])
    made_up = replace(result, error=error, std_error=np.full(count, 0.01))
    assert (made_up.minimum, made_up.one_se) == (1, 3)
    clean = Dataset.from_frame(pd.DataFrame({"x": [0, 1] * 20, "y": [*"ab"] * 20}), "y")
    assert tune(clean, Settings()).best == (0, 4)


@pytest.mark.parametrize("key", ["titanic", "hitters"])
def test_test_labels_change_no_recommendation(key):
    data = sample(key)
    train, test, _ = train_test_split(data)
    held = np.isin(data.source_rows, test.source_rows)
    y = data.y.copy()
    y[held] = 1 - y[held]
    settings, found = Settings(min_leaf=5), []
    for version in (data, replace(data, y=y)):
        train, test = version.take(np.flatnonzero(~held)), version.take(np.flatnonzero(held))
        curve = depth_curve(train, settings, test)
        choices = curve.best_depth, curve.pruned.minimum, curve.pruned.one_se
        found.append(((*choices, tune(train, settings).best), curve.test_error))
    assert found[0][0] == found[1][0]
    assert (found[0][1] != found[1][1]).all()


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("categories", ["subsets", "branches"])
def test_the_weakest_link_by_brute_force(task, categories):
    tree = grow(table(task), Settings(min_leaf=3, categories=categories))

    def risk(view):
        return view.grown.error[view.leaf_ids].sum()

    while found := weakest_link(tree):
        cuts = {node.id: tree.cut([node.id]) for node in tree.walk() if not node.is_leaf}
        least = min((risk(c) - risk(tree)) / (tree.n_leaves - c.n_leaves) for c in cuts.values())
        path = pruning_path(tree)
        for link in found:
            assert link.leaves_saved == tree.n_leaves - cuts[link.node].n_leaves
            expected = least, path.alpha[1], path.cp[1]
            assert (link.ratio, link.alpha, link.cp) == pytest.approx(expected)
        tree = tree.cut(link.node for link in found)
        assert tree.n_leaves == path.leaves[1]
    assert tree.n_leaves == 1


@pytest.mark.parametrize("job", [cross_validate, depth_curve, tune])
def test_progress_is_reported_and_can_cancel(job):
    data, seen = sample("iris"), []
    job(data, Settings(), progress=seen.append)
    assert seen == sorted(seen)
    assert 0 <= seen[0] < seen[-1] <= 1

    def cancel(share):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        job(data, Settings(), progress=cancel)
