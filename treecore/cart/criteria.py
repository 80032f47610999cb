"""Impurity, and how much a cut lowers it.

Both work on tallies. `sums[k]` counts the rows of class k; for a numeric target, `sums[0]` adds up
the rows' distances from their node's mean and `sums[1]` the squares of those distances.
"""

from collections.abc import Iterable
from functools import cache
from itertools import starmap

import numpy as np

from treecore.cart.arrays import Floats, Ints, Numbers
from treecore.cart.settings import Criterion

TIE = 1e-12  # scores closer than this differ only by rounding

# For each class but the last, or for the distances: the sums in each left child and in each node.
Tallies = Iterable[tuple[Ints, Ints]]


def impurity(criterion: Criterion, sums: Numbers, rows: Numbers | int) -> Floats:
    means = sums / rows
    if criterion == "squared_error":
        return np.asarray(np.maximum(means[1] - means[0] ** 2, 0.0))
    if criterion == "gini":
        return np.asarray((means * (1 - means)).sum(axis=0))
    return np.asarray((_n_log_n(rows) - _n_log_n(sums).sum(axis=0)) / rows)


def variance_gain(
    tallies: Tallies, left_rows: Ints, right_rows: Ints, rows: Ints, width: Ints, has_classes: bool
) -> Floats:
    """The drop in squared error or in Gini, for `width[i]` cuts of a node of `rows[i]` rows.

    Gini is the variance of "is it class k?", added over the classes. So both criteria gain by how
    far the left child's sums lie from its fair share of the node's. The arithmetic is done in
    place, as it is most of the work of growth.
    """
    size = left_rows.astype(float)

    def shortfall(in_left: Ints, in_node: Ints) -> Floats:
        fair_share: Floats = (in_node / rows).repeat(width)
        fair_share *= size
        return np.subtract(fair_share, in_left, out=fair_share)

    shortfalls = starmap(shortfall, tallies)
    together = next(shortfalls)
    squares = together * together
    for another in shortfalls:
        together += another
        squares += np.square(another, out=another)
    if has_classes:  # the last has too many by as much as the others have too few
        squares += np.square(together, out=together)
    squares /= np.multiply(size, right_rows, out=size)
    return squares


def entropy_gain(tallies: Tallies, left_rows: Ints, rows: Ints, width: Ints) -> Floats:
    """The drop in entropy, in bits, for `width[i]` cuts of a node of `rows[i]` rows."""
    bits = _bits_to_part(left_rows, rows, width)
    last_in_left, last_in_node = left_rows.copy(), rows.copy()
    for in_left, in_node in tallies:
        bits -= _bits_to_part(in_left, in_node, width)
        last_in_left -= in_left
        last_in_node -= in_node
    bits -= _bits_to_part(last_in_left, last_in_node, width)
    bits /= rows.astype(float).repeat(width)
    return bits


def split_information(child_rows: Numbers) -> Floats:
    """The entropy of the children's sizes, by which gain ratio divides the gain."""
    return impurity("entropy", child_rows, child_rows.sum(axis=0))


def _bits_to_part(left: Ints, total: Ints, width: Ints) -> Floats:
    """The bits that it takes to say which `left` of `total` rows go left."""
    # Cuts that leave a side with no rows may fall outside the table. Their gains are never read.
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
