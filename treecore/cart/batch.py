"""Many nodes searched at once: their rows, sorted by each feature, and tallied by value.

A NumPy call costs about as much for ten rows as for a thousand, so all the open nodes of one
depth lie end to end in the same arrays. Each column is sorted once, and splitting keeps the order.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from treecore.cart.arrays import Flags, Floats, Ints, Numbers, starts_of
from treecore.cart.dataset import Dataset

BLOCK_CELLS = 30_000  # features are searched in blocks that fit the processor's cache


@dataclass(frozen=True)
class Target:
    """What to tally for each row: its class, or for a numeric target some `weights`."""

    labels: Ints | None = None
    n_classes: int = 0
    weights: tuple[Floats, ...] = ()

    def tally(self, rows: Ints, bins: Ints, n_bins: int) -> Numbers:
        if self.labels is None:
            return np.array([np.bincount(bins, w.take(rows), n_bins) for w in self.weights])
        cells = self.labels.take(rows) * n_bins + bins
        return np.bincount(cells, minlength=self.n_classes * n_bins).reshape(-1, n_bins)


@dataclass(frozen=True)
class Runs:
    """A run is the rows of one node that share a value; a group is one node's runs of one feature.

    Runs are in rising order within a group. Missing values are infinite here, so they come last.
    """

    value: Floats  # for each run
    rows: Ints
    sums: Numbers
    width: Ints  # for each group: how many runs it has
    feature: Ints
    node: Ints

    @cached_property
    def first(self) -> Ints:
        return starts_of(self.width)

    @cached_property
    def last(self) -> Ints:
        return self.first + self.width - 1

    @cached_property
    def has_missing(self) -> Flags:
        return np.isinf(self.value[self.last])


@dataclass(frozen=True)
class Batch:
    data: Dataset
    values: Floats  # the columns, with infinity for missing
    order: Ints  # order[f] lists each node's rows in turn, sorted by feature f
    sizes: Ints  # for each node

    @classmethod
    def of(cls, data: Dataset, sizes: Ints) -> Self:
        """A batch whose nodes hold the data's rows in turn, `sizes[i]` of them in node i."""
        values = np.where(np.isnan(data.columns), np.inf, data.columns)
        order = np.empty(values.shape, dtype=np.intp)
        for start, end in zip(starts_of(sizes), np.cumsum(sizes), strict=True):
            np.add(np.argsort(values[:, start:end], axis=1), start, out=order[:, start:end])
        return cls(data, values, order, sizes)

    @property
    def rows(self) -> Ints:
        return np.asarray(self.order[0])

    @cached_property
    def node_of(self) -> Ints:
        """The node of each of `rows`."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    def runs(self, features: Ints, target: Target) -> Iterator[Runs]:
        length, n_nodes = self.order.shape[1], len(self.sizes)
        per_block = max(1, BLOCK_CELLS // length)
        for at in range(0, len(features), per_block):
            block = features[at : at + per_block]
            rows = self.order[block]
            values = self.values.take(rows + block[:, None] * self.values.shape[1]).ravel()
            group_starts = (np.arange(len(block))[:, None] * length + starts_of(self.sizes)).ravel()
            begins = np.empty(len(values), dtype=bool)
            np.not_equal(values[1:], values[:-1], out=begins[1:])
            begins[group_starts] = True
            run_of = np.cumsum(begins) - 1
            n_runs = int(run_of[-1]) + 1
            yield Runs(
                value=values[begins],
                rows=np.bincount(run_of),
                sums=target.tally(rows.ravel(), run_of, n_runs),
                width=np.diff(run_of[group_starts], append=n_runs),
                feature=np.repeat(block, n_nodes),
                node=np.tile(np.arange(n_nodes), len(block)),
            )

    def regrouped(self, lane: Ints, sizes: Ints) -> "Batch":
        """The batch of the rows in lane 0, then those in lane 1, and so on; lane -1 leaves.

        `lane` is given for each of `rows`. Rows keep their order, so they stay sorted.
        """
        n_lanes, length = int(lane.max()) + 1, int(sizes.sum())
        lanes = np.empty(self.data.n_rows, dtype=np.min_scalar_type(n_lanes))
        lanes[self.rows] = np.where(lane < 0, n_lanes, lane)
        order = np.empty((len(self.order), length), dtype=np.intp)
        per_block = max(1, BLOCK_CELLS // self.order.shape[1])
        for at in range(0, len(order), per_block):
            rows = self.order[at : at + per_block]
            moved = np.argsort(lanes.take(rows), axis=1, kind="stable")[:, :length]
            moved += np.arange(len(rows))[:, None] * rows.shape[1]
            order[at : at + per_block] = rows.take(moved)
        return Batch(self.data, self.values, order, sizes)
