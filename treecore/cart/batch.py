"""Many nodes searched at once: their rows, sorted by each feature, and tallied by value.

A NumPy call costs about as much for ten rows as for a thousand, so all the open nodes of one
depth lie end to end in the same arrays. Each column is sorted once, and splitting keeps the order.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from treecore.cart.arrays import Flags, Floats, Ints, restarted, starts_of
from treecore.cart.dataset import Dataset
from treecore.cart.tallies import Target

BLOCK_CELLS = 30_000  # features are searched in blocks that fit the processor's cache


@dataclass(frozen=True)
class Runs:
    """A run is the rows of one node that share a value; a group is one node's runs of one feature.

    Runs are in rising order within a group. Missing values are infinite here, so they come last.
    """

    value: Callable[[Ints], Floats]  # of the given runs
    left: Ints  # for each run: the group's tallies, up to and including it
    left_rows: Ints
    width: Ints  # for each group: how many runs it has
    first: Ints
    feature: Ints
    node: Ints
    may_be_missing: bool

    @cached_property
    def last(self) -> Ints:
        return self.first + self.width - 1

    @cached_property
    def has_missing(self) -> Flags:
        if not self.may_be_missing:
            return np.zeros(len(self.width), dtype=bool)
        return np.isinf(self.value(self.last))

    @cached_property
    def blank(self) -> tuple[Ints, Ints]:
        """For each group, the tallies and the number of the rows that lack the value."""
        sums, rows = self._alone(self.last, self.width == 1)
        return sums * self.has_missing, rows * self.has_missing

    @cached_property
    def each(self) -> tuple[Ints, Ints]:
        """For each run, the tallies and the number of its own rows."""
        runs = np.arange(len(self.left_rows))
        return self._alone(runs, runs == self.first.repeat(self.width))

    def _alone(self, runs: Ints, is_first: Flags) -> tuple[Ints, Ints]:
        sums, rows = (
            totals.take(runs, axis=-1) - totals.take(runs - 1, axis=-1) * ~is_first
            for totals in (self.left, self.left_rows)
        )
        return sums, rows


@dataclass(frozen=True)
class Batch:
    data: Dataset
    order: Ints  # order[f] lists each node's rows in turn, sorted by feature f
    sizes: Ints  # for each node
    repeats: Flags  # for each feature: whether any two rows share a value
    gaps: Flags  # and whether any row lacks one

    @classmethod
    def of(cls, data: Dataset, sizes: Ints) -> Self:
        """A batch whose nodes hold the data's rows in turn, `sizes[i]` of them in node i."""
        order = np.empty(data.columns.shape, dtype=np.intp)
        repeats, gaps = np.empty((2, len(order)), dtype=bool)
        for block in _blocks(len(order), data.n_rows):
            values = _missing_last(data.columns[block])
            for start, end in zip(starts_of(sizes), sizes.cumsum(), strict=True):
                np.add(values[:, start:end].argsort(), start, out=order[block, start:end])
            values = _gathered(values, np.arange(len(values)), order[block])
            repeats[block] = (values[:, 1:] == values[:, :-1]).any(axis=1)
            gaps[block] = np.isinf(values).any(axis=1)
        return cls(data, order, sizes, repeats, gaps)

    @property
    def rows(self) -> Ints:
        return np.asarray(self.order[0])

    @cached_property
    def node_of(self) -> Ints:
        """The node of each of `rows`."""
        return np.arange(len(self.sizes)).repeat(self.sizes)

    def runs(self, target: Target, categories: bool) -> Iterator[Runs]:
        """Block by block, the runs of the features that are categories, or of the others."""
        features = np.flatnonzero(self.data.is_category == categories)
        blocks = [features[block] for block in _blocks(len(features), len(self.rows))]
        groups = {count: self._groups(count) for count in set(map(len, blocks))}
        for block in blocks:
            yield self._runs(block, target, *groups[len(block)])

    def _groups(self, n_features: int) -> tuple[Ints, Ints, Ints]:
        """In a block: each group's node and first cell, and each cell's rank in its group."""
        node = np.arange(n_features * len(self.sizes)) % len(self.sizes)
        sizes = self.sizes[node]
        starts = starts_of(sizes)
        return node, starts, restarted(np.arange(1, sizes.sum() + 1), starts, sizes)

    def _runs(self, features: Ints, target: Target, node: Ints, starts: Ints, rank: Ints) -> Runs:
        columns, length = self.data.columns, len(self.rows)
        rows = self.order[features] if len(features) > 1 else self.order[None, features[0]]
        ends = None  # the last cell of each run, unless every cell is a run
        first, width = starts, self.sizes[node]
        if self.repeats[features].any():
            values = _missing_last(_gathered(columns, features, rows)).ravel()
            is_end = np.empty(len(values), dtype=bool)
            np.not_equal(values[:-1], values[1:], out=is_end[:-1])
            is_end[starts - 1] = True
            ends = np.flatnonzero(is_end)
            first = ends.searchsorted(starts)
            width = np.append(first[1:], len(ends)) - first

        def value(runs: Ints) -> Floats:
            which, place = np.divmod(runs if ends is None else ends[runs], length)
            return _missing_last(columns[features[which], self.order[features[which], place]])

        return Runs(
            value=value,
            left=restarted(target.running(rows.ravel(), ends), first, width),
            left_rows=rank if ends is None else rank.take(ends),
            width=width,
            first=first,
            feature=features.repeat(len(self.sizes)),
            node=node,
            may_be_missing=bool(self.gaps[features].any()),
        )

    def regrouped(self, lane: Ints, sizes: Ints) -> Self:
        """The batch of the rows in lane 0, then those in lane 1, and so on; lane -1 leaves.

        `lane` is given for each of `rows`. Rows keep their order, so they stay sorted.
        """
        n_lanes = int(lane.max()) + 1
        lane_of = np.empty(self.data.n_rows, dtype=np.min_scalar_type(n_lanes))
        lane_of[self.rows] = lane.astype(lane_of.dtype)  # -1 wraps round, and so sorts last
        order = np.empty((len(self.order), sizes.sum()), dtype=np.intp)
        for block in _blocks(len(order), len(self.rows)):
            rows = self.order[block]
            lanes = lane_of.take(rows)
            if n_lanes > 2:
                moved = lanes.argsort(kind="stable")[:, : order.shape[1]]
                order[block] = np.take_along_axis(rows, moved, axis=1)
            else:  # sieving twice is several times as fast as sorting
                sieved = [rows.compress(lanes.ravel() == k).reshape(len(rows), -1) for k in (0, 1)]
                np.concatenate(sieved, axis=1, out=order[block])
        return replace(self, order=order, sizes=sizes)


def _blocks(n_features: int, n_rows: int) -> list[slice]:
    step = max(1, BLOCK_CELLS // n_rows)
    return [slice(at, at + step) for at in range(0, n_features, step)]


def _gathered(columns: Floats, features: Ints, rows: Ints) -> Floats:
    """`columns[features[:, None], rows]`, at a fraction of the cost."""
    if len(features) == 1:
        return np.asarray(columns[features[0]].take(rows))
    return np.asarray(columns.take(rows + features[:, None] * columns.shape[1]))


def _missing_last(values: Floats) -> Floats:
    return np.asarray(np.fmin(values, np.inf))
