"""Array types, and helpers for arrays that hold many groups end to end."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]
Numbers = NDArray[Any]


def starts_of(sizes: Ints) -> Ints:
    """Where each group begins, given the size of each."""
    starts: Ints = sizes.cumsum() - sizes
    return starts


def restarted(totals: Ints, starts: Ints, sizes: Ints) -> Ints:
    """Make each row of cumulative sums begin again with each group, in place."""
    if len(starts) > 1:
        for row in np.atleast_2d(totals):
            row[starts[1] :] -= row[starts[1:] - 1].repeat(sizes[1:])
    return totals


def first_best(scores: Numbers, sizes: Ints, tolerance: float) -> tuple[Numbers, Ints]:
    """Each group's highest score, and the first place that comes within `tolerance` of it."""
    starts = starts_of(sizes)
    best = np.maximum.reduceat(scores, starts)
    near = np.flatnonzero(scores >= (best - tolerance).repeat(sizes))
    return best, near[near.searchsorted(starts)]
