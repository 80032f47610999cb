"""Folds for cross-validation, and the one tree that is grown for each."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from treecore.cart.arrays import Floats, Ints
from treecore.cart.dataset import Dataset
from treecore.cart.grow import Progress, grow_each
from treecore.cart.holdout import before
from treecore.cart.settings import Settings
from treecore.cart.tree import Tree
from treecore.errors import InputError
from treecore.scoring.metrics import as_error, loss_unit, node_losses


class Fold(NamedTuple):
    train: Ints
    test: Ints


def make_folds(data: Dataset, folds: int | Sequence[Fold] = 10, seed: int = 0) -> list[Fold]:
    """Seeded and stratified for classes, or forward in time. Few rows give fewer folds."""
    if isinstance(folds, Sequence) and folds:
        return list(folds)
    if not isinstance(folds, int | np.integer) or folds < 2:
        raise InputError(f"Cross-validation needs a whole number of folds from 2 up, not {folds}.")
    if data.n_rows < 2:
        raise InputError("Cross-validation needs at least two training rows. Add more rows.")
    count = min(int(folds), data.n_rows)
    if data.times is not None:
        return _forward(data.times, count, data.gap)
    order = seeded(seed).permutation(data.n_rows)
    if data.classes:
        order = order[np.argsort(data.y[order], kind="stable")]
    fold_of = np.argsort(order) % count  # dealt out like cards, one class after another
    return [Fold(np.flatnonzero(fold_of != k), np.flatnonzero(fold_of == k)) for k in range(count)]


def seeded(seed: int) -> np.random.Generator:
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise InputError(f"The seed must be a whole number from 0 up, not {seed}.")
    return np.random.default_rng(seed)


def _forward(times: Floats, count: int, gap: int) -> list[Fold]:
    """Cut time into one more period than there are folds. Each is tested on the ones before."""
    starts = np.unique(np.sort(times)[np.arange(1, count + 1) * len(times) // (count + 1)])
    folds = [
        Fold(before(times, start, gap), np.flatnonzero((start <= times) & (times < end)))
        for start, end in pairwise([*starts, np.inf])
    ]
    if usable := [fold for fold in folds if len(fold.train)]:
        return usable
    raise InputError(
        "There are too few dates to train on earlier rows and test on later ones. "
        "Add more rows, or shorten the gap."
    )


class Trial(NamedTuple):
    """A fold's tree, and what each of its nodes would lose on the held-out rows as a leaf."""

    tree: Tree
    sums: Floats
    squares: Floats


@dataclass(frozen=True, eq=False)
class Trials:
    data: Dataset
    each: list[Trial]
    n_tested: int
    unit: float  # in which the losses are measured

    @classmethod
    def run(
        cls, data: Dataset, settings: Settings, folds: list[Fold], progress: Progress | None
    ) -> "Trials":
        trees = grow_each(data, [fold.train for fold in folds], settings, progress)
        unit = loss_unit(data)
        each = [
            Trial(tree, *node_losses(tree, data.take(fold.test), unit=unit))
            for tree, fold in zip(trees, folds, strict=True)
        ]
        return cls(data, each, sum(len(fold.test) for fold in folds), unit)

    def pooled(self, totals: Sequence[Sequence[Floats]]) -> tuple[Floats, Floats]:
        """The error and its standard error, from each fold's totals of losses and of squares.

        All held-out rows are pooled, as in rpart. For RMSE the standard error is how far one
        standard error of the mean square raises its root, so both scales choose the same tree.
        """
        mean, mean_square = np.sum(totals, axis=0) / self.n_tested
        spread = np.sqrt(np.maximum(mean_square - mean**2, 0.0) / self.n_tested)
        error = as_error(self.data, mean * self.unit)
        return error, as_error(self.data, (mean + spread) * self.unit) - error


def part_of(progress: Progress | None, start: float, end: float) -> Progress | None:
    """The progress of a job that fills this part of a longer one."""
    if progress is None:
        return None
    return lambda share: progress(start + share * (end - start))
