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
    return np.cumsum(sizes) - sizes


def running_totals(values: Numbers, starts: Ints, sizes: Ints) -> Numbers:
    """Cumulative sums along the last axis that begin again with each group."""
    totals = np.cumsum(values, axis=-1)
    if len(starts) > 1:
        totals -= np.repeat(totals[..., starts] - values[..., starts], sizes, axis=-1)
    return totals
