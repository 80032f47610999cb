"""Impurity, and how much a cut lowers it.

Both work on tallies. `sums[k]` counts the rows of class k; for a numeric target, `sums[0]` adds up
the rows' distances from their node's mean and `sums[1]` the squares of those distances.
"""

from functools import cache

import numpy as np

from treecore.cart.arrays import Floats, Ints, Numbers
from treecore.cart.settings import Criterion

TIE = 1e-12  # scores closer than this differ only by rounding


def impurity(criterion: Criterion, sums: Numbers, rows: Numbers | int) -> Floats:
    means = sums / rows
    if criterion == "squared_error":
        return np.asarray(np.maximum(means[1] - means[0] ** 2, 0.0))
    if criterion == "gini":
        return np.asarray((means * (1 - means)).sum(axis=0))
    return np.asarray((_n_log_n(rows) - _n_log_n(sums).sum(axis=0)) / rows)


def variance_gain(
    left: Ints, left_rows: Ints, total: Ints, rows: Ints, width: Ints, last_class: bool
) -> Floats:
    """The drop in squared error or in Gini, for `width[i]` cuts of a node with `total[:, i]`.

    Gini is the variance of "is it class k?", added over the classes. So both criteria gain by how
    far the left child's sums lie from its fair share of the node's. `last_class` says that there
    is one more class than there are tallies. The arithmetic is in place, as it is most of the work.
    """
    size = left_rows.astype(float)
    shortfalls = (
        _less(mean.repeat(width), size, sums) for mean, sums in zip(total / rows, left, strict=True)
    )
    together = next(shortfalls)
    squares = together * together
    for shortfall in shortfalls:
        together += shortfall
        squares += np.square(shortfall, out=shortfall)
    if last_class:  # it has too many by as much as the others have too few
        squares += np.square(together, out=together)
    squares /= np.multiply(rows.astype(float).repeat(width) - size, size, out=size)
    return squares


def entropy_gain(left: Ints, left_rows: Ints, total: Ints, rows: Ints, width: Ints) -> Floats:
    """The drop in entropy, in bits, for `width[i]` cuts of a node with `total[:, i]`."""
    bits = _bits_to_part(left_rows, rows, width)
    for in_left, in_node in zip(left, total, strict=True):
        bits -= _bits_to_part(in_left, in_node, width)
    bits -= _bits_to_part(left_rows - left.sum(axis=0), rows - total.sum(axis=0), width)
    return np.asarray(bits / rows.repeat(width))


def split_information(child_rows: Numbers) -> Floats:
    """The entropy of the children's sizes, by which gain ratio divides the gain."""
    return impurity("entropy", child_rows, child_rows.sum(axis=0))


def _less(mean: Floats, size: Floats, sums: Ints) -> Floats:
    mean *= size
    mean -= sums
    return mean


def _bits_to_part(left: Ints, total: Ints, width: Ints) -> Floats:
    """The bits that it takes to say which `left` of `total` rows go left."""
    table = _n_log_n_table(int(total.max()).bit_length())
    bits = table[total].repeat(width)
    bits -= table.take(left, mode="clip")
    bits -= table.take(total.repeat(width) - left, mode="clip")
    return bits


@cache
def _n_log_n_table(n_bits: int) -> Floats:
    """Looking a logarithm up is ten times as fast as working it out."""
    return _n_log_n(np.arange(1 << n_bits))


def _n_log_n(counts: Numbers | int) -> Floats:
    return np.asarray(counts * np.log2(np.maximum(counts, 1)))
