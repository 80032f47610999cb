"""What the search adds up about the target. Tallies are whole numbers, so every sum is exact."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from treecore.cart.arrays import Floats, Ints, Numbers
from treecore.cart.dataset import Dataset


@dataclass(frozen=True)
class Target:
    """Either `weights[tally, row]`, or labels that each add 1 to the tally of their class.

    The last class has no tally, as it is whatever the others leave. A number is tallied as its
    distance from its node's mean, in standard deviations, so that neither a large offset nor
    another node's scale can drown it.
    """

    weights: Ints
    n_classes: int = 0
    unit: float = 1.0  # what a weight of 1 stands for

    @classmethod
    def of_classes(cls, data: Dataset) -> Self:
        n_classes = len(data.classes)
        return cls(data.y if n_classes > 2 else 1 - data.y[None], n_classes)

    @classmethod
    def of_numbers(
        cls, data: Dataset, rows: Ints, sizes: Ints, means: Floats, variances: Floats, powers: int
    ) -> Self:
        """`rows` lists each node's rows in turn. With `powers=2` the squares are tallied too."""
        spreads = np.sqrt(np.where(variances > 0, variances, 1))
        distance = (data.y[rows] - means.repeat(sizes)) / spreads.repeat(sizes)
        unit = sizes.max() / 2.0**61  # as fine as it can be while a node's sums fit 64 bits
        weights = np.empty((powers, data.n_rows), dtype=np.intp)
        for power, row in enumerate(weights, start=1):
            row[rows] = np.rint(distance**power / unit)
        return cls(weights, unit=unit)

    def running(self, rows: Ints, ends: Ints | None) -> Ints:
        """Cumulative tallies along `rows`: after each of `ends`, or after every row."""
        if self.n_classes <= 2:
            sums = self.weights.take(rows, axis=1)
            sums.cumsum(axis=1, out=sums)
            return sums if ends is None else sums.take(ends, axis=1)
        if ends is None:
            run = np.arange(len(rows))
        else:
            run = np.zeros(len(rows), dtype=np.intp)
            run[ends[:-1] + 1] = 1
            run.cumsum(out=run)
        n_runs = run[-1] + 1
        run += self.weights.take(rows) * n_runs
        sums = np.bincount(run, minlength=self.n_classes * n_runs).reshape(-1, n_runs)[:-1]
        return sums.cumsum(axis=1, out=sums)

    def in_full(self, sums: Ints, rows: Ints) -> Numbers:
        """The tallies of so many rows, as counts of every class or in standard deviations."""
        if not self.n_classes:
            return sums * self.unit
        return np.concatenate([sums, [rows - sums.sum(axis=0)]])[: self.n_classes]
