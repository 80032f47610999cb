"""Which features matter: by the impurity that they remove, and by the harm of shuffling them."""

from dataclasses import dataclass

import numpy as np

from treecore.cart.arrays import Floats
from treecore.cart.dataset import Dataset
from treecore.cart.grow import Progress
from treecore.cart.tree import Tree
from treecore.errors import InputError
from treecore.scoring.folds import seeded
from treecore.scoring.metrics import as_error, losses

MOST_ROWS_SHUFFLED = 10_000


@dataclass(frozen=True, eq=False)
class Importance:
    """A value for each feature, in the order of the columns."""

    features: tuple[str, ...]
    values: Floats
    spread: Floats | None  # the standard deviation over the shuffles
    unused: tuple[str, ...]  # no question asks about them, not even a stand-in
    stand_ins: tuple[str, ...]  # asked about only by surrogates, when another value is missing
    n_rows: int  # that it was measured on

    @property
    def ranked(self) -> list[int]:
        """The features' places, the most important first."""
        return sorted(range(len(self.features)), key=lambda place: -self.values[place])


def impurity_importance(tree: Tree) -> Importance:
    """Each feature's share of the impurity that the splits remove; all 0 if they remove none."""
    grown, splits = tree.grown, np.flatnonzero(tree.is_split)
    total = grown.impurity * grown.size
    drop = total - np.bincount(grown.parent[1:], total[1:], len(grown))
    drop = np.where(drop > 1e-12 * total, drop, 0.0)
    asked = np.array([rule.feature for rule in grown.rule[splits]], dtype=np.intp)
    values = np.bincount(asked, drop[splits], len(tree.data.features))
    return _importance(tree, values / (values.sum() or 1.0), None, tree.data.n_rows)


def permutation_importance(
    tree: Tree,
    data: Dataset,
    repeats: int = 5,
    seed: int = 0,
    *,
    progress: Progress | None = None,
) -> Importance | None:
    """How far the error rate or RMSE rises when one column is shuffled; None without rows.

    A table of more than MOST_ROWS_SHUFFLED rows is sampled.
    """
    if repeats < 1:
        raise InputError("Each feature must be shuffled at least once. Raise the repeats.")
    if not data.n_rows:
        return None
    random = seeded(seed)
    if data.n_rows > MOST_ROWS_SHUFFLED:
        data = data.take(random.choice(data.n_rows, MOST_ROWS_SHUFFLED, replace=False))

    def errors(columns: Floats) -> Floats:
        predicted = tree.grown.prediction[tree.leaf_of(columns)].reshape(-1, data.n_rows)
        return as_error(data, losses(data, data.y, predicted).mean(axis=1))

    intact, copies = errors(data.columns), np.tile(data.columns, repeats)
    orders = np.concatenate([random.permutation(data.n_rows) for _ in range(repeats)])
    rises = np.zeros((len(data.features), repeats))
    used = sorted(set.union(*_features_asked(tree)))
    for done, feature in enumerate(used):
        if progress:
            progress(done / len(used))
        copies[feature] = data.columns[feature, orders]
        rises[feature] = errors(copies) - intact
        copies[feature] = np.tile(data.columns[feature], repeats)
    return _importance(tree, rises.mean(axis=1), rises.std(axis=1), data.n_rows)


def _features_asked(tree: Tree) -> tuple[set[int], set[int]]:
    """The features in the tree's questions, and those in their surrogates."""
    rules = tree.grown.rule[tree.is_split]
    return {r.feature for r in rules}, {s.rule.feature for r in rules for s in r.surrogates}


def _importance(tree: Tree, values: Floats, spread: Floats | None, n_rows: int) -> Importance:
    names = tuple(feature.name for feature in tree.data.features)
    asked, standing_in = _features_asked(tree)
    others = [place for place in range(len(names)) if place not in asked]
    unused = tuple(names[place] for place in others if place not in standing_in)
    stand_ins = tuple(names[place] for place in others if place in standing_in)
    return Importance(names, values, spread, unused, stand_ins, n_rows)
