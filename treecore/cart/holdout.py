"""Hold some rows back, to test the tree on cases that it has not seen."""

from typing import NamedTuple

import numpy as np

from treecore.cart.arrays import Floats, Ints
from treecore.cart.dataset import Dataset
from treecore.errors import InputError

FEWEST_ROWS = 20


class Holdout(NamedTuple):
    train: Dataset
    test: Dataset  # may have no rows
    note: str


def train_test_split(data: Dataset, test_share: float = 0.3, seed: int = 0) -> Holdout:
    """Seeded, and stratified for classes. Dated rows are split by date instead."""
    if not 0 <= test_share < 1 or seed < 0:
        raise InputError("The test share must be from 0 to below 1, and the seed 0 or more.")
    rows = np.arange(data.n_rows)
    wanted = min(round(test_share * data.n_rows), data.n_rows - 1)
    train, test = rows, rows[:0]
    if wanted and data.n_rows >= FEWEST_ROWS:
        if data.times is None:
            test = _stratified(data, wanted, seed)
            train = np.setdiff1d(rows, test, assume_unique=True)
        else:
            start = np.sort(data.times)[-wanted]
            train, test = before(data.times, start, data.gap), rows[data.times >= start]
    if not len(train) or not len(test):
        note = f"All {data.n_rows:,} rows train the tree, and none test it."
        if test_share:
            note = f"Too few rows to hold any back: all {data.n_rows:,} train the tree."
        return Holdout(data, data.take(rows[:0]), note)
    note = f"{len(train):,} rows train the tree; {len(test):,}, drawn at random, test it."
    if data.times is not None:
        note = f"The earliest {len(train):,} rows train the tree; the latest {len(test):,} test it."
        if between := data.n_rows - len(train) - len(test):
            note += f" Rows left out as a gap between them: {between:,}."
    return Holdout(data.take(train), data.take(test), note)


def before(times: Floats, start: float, gap: int) -> Ints:
    """The rows dated before `start`, less those on the last `gap` of their dates."""
    dates = np.unique(times[times < start])
    return np.flatnonzero(times <= (dates[-1 - gap] if len(dates) > gap else -np.inf))


def _stratified(data: Dataset, wanted: int, seed: int) -> Ints:
    shuffled = np.random.default_rng(seed).permutation(data.n_rows)
    if not data.classes:
        return np.sort(shuffled[:wanted])
    counts = np.bincount(data.y)
    fair = counts * wanted / data.n_rows
    room = np.maximum(counts - 1, 0)  # every class keeps a row to train on
    quota = np.minimum(fair.astype(np.intp), room)
    by_claim = np.argsort(quota - fair, kind="stable")
    quota[by_claim[(quota < room)[by_claim]][: wanted - quota.sum()]] += 1
    labels = data.y[shuffled]
    return np.sort(np.concatenate([shuffled[labels == k][:n] for k, n in enumerate(quota)]))
