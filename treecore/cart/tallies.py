"""What the search adds up about the target. Tallies are whole numbers, so every sum is exact."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from treecore.cart.arrays import Floats, Ints, Numbers
from treecore.cart.dataset import Dataset

WORD_BITS = 63  # a 64-bit integer, less its sign


@dataclass(frozen=True)
class Target:
    """Adding up `weights[:, row]` over some of a node's rows gives their tallies."""

    weights: Ints
    n_classes: int = 0
    bits: int = WORD_BITS  # the width of each count
    unit: float = 1.0  # what a weight of 1 stands for

    @classmethod
    def of_classes(cls, data: Dataset, sizes: Ints) -> Self:
        """Count each class but the last, which is whatever the others leave.

        Counts share a word, each in bits of its own, so that one sum serves several classes.
        In decimal, with weights of 1 and 100, a total of 1203 would mean 3 and 12 rows.
        """
        n_classes = len(data.classes)
        bits = int(sizes.max()).bit_length() if n_classes > 2 else WORD_BITS
        counted = np.arange(max(n_classes - 1, 1))
        word, place = np.divmod(counted, WORD_BITS // bits)
        of_class = np.zeros((word[-1] + 1, n_classes), dtype=np.intp)
        of_class[word, counted] = 1 << (place * bits)
        return cls(of_class.take(data.y, axis=1), n_classes, bits)

    @classmethod
    def of_numbers(
        cls, data: Dataset, rows: Ints, sizes: Ints, means: Floats, variances: Floats, powers: int
    ) -> Self:
        """Add up each row's distance from its node's mean and, with `powers=2`, its square.

        Distances are in standard deviations, so that neither a large offset nor another node's
        scale can drown them. `rows` lists each node's rows in turn.
        """
        spreads = np.sqrt(np.where(variances > 0, variances, 1))
        distance = (data.y[rows] - means.repeat(sizes)) / spreads.repeat(sizes)
        unit = sizes.max() / 2.0 ** (WORD_BITS - 2)  # as fine as it can be while sums still fit
        weights = np.empty((powers, data.n_rows), dtype=np.intp)
        for power, row in enumerate(weights, start=1):
            row[rows] = np.rint(distance**power / unit)
        return cls(weights, unit=unit)

    def running(self, rows: Ints, ends: Ints | None) -> Ints:
        """Cumulative sums along `rows`: after each of `ends`, or after every row.

        They may wrap round, which does no harm: only differences within a node are used.
        """
        sums = self.weights.take(rows, axis=1)
        sums.cumsum(axis=1, out=sums)
        return sums if ends is None else sums.take(ends, axis=1)

    def tallies(self, sums: Ints) -> Iterator[Ints]:
        """The count of each class but the last, or else the distances alone."""
        if self.bits == WORD_BITS:
            yield sums[0]
            return
        for k in range(self.n_classes - 1):
            word, place = divmod(k, WORD_BITS // self.bits)
            counts = sums[word] >> (place * self.bits)
            counts &= (1 << self.bits) - 1
            yield counts

    def in_full(self, sums: Ints, rows: Ints) -> Numbers:
        """The sums of so many rows, as counts of every class or in standard deviations."""
        if not self.n_classes:
            return sums * self.unit
        counts = list(self.tallies(sums))
        return np.array([*counts, rows - sum(counts)][: self.n_classes])
