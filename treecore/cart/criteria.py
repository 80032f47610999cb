"""Impurity, and how much a cut lowers it.

Both work on tallies. `sums[k]` counts the rows of class k; for a numeric target, `sums[0]` adds up
the rows' distances from their node's mean and `sums[1]` the squares of those distances.
"""

import numpy as np

from treecore.cart.arrays import Floats, Numbers
from treecore.cart.settings import Criterion

TIE = 1e-12  # scores closer than this differ only by rounding


def impurity(criterion: Criterion, sums: Numbers, rows: Numbers | int) -> Floats:
    means = sums / rows
    if criterion == "squared_error":
        return np.asarray(np.maximum(means[1] - means[0] ** 2, 0.0))
    if criterion == "gini":
        return np.asarray((means * (1 - means)).sum(axis=0))
    return np.asarray((_n_log_n(rows) - _n_log_n(sums).sum(axis=0)) / rows)


def gain_of_cuts(
    criterion: Criterion, left: Numbers, left_rows: Numbers, total: Numbers, rows: Numbers
) -> Floats:
    """The node's impurity less its two children's, weighted by size, for many cuts at once."""
    right_rows = rows - left_rows
    if criterion in ("entropy", "gain_ratio"):
        bits = _n_log_n(rows) - _n_log_n(left_rows) - _n_log_n(right_rows)
        for in_left, in_node in zip(left, total, strict=True):
            bits += _n_log_n(in_left) + _n_log_n(in_node - in_left) - _n_log_n(in_node)
        return np.asarray(bits / rows)
    # Gini is the variance of "is it class k?", added over the classes. So both criteria gain by
    # how far the left child's sums lie from its fair share of the node's.
    share = left_rows / rows
    mirrored = criterion == "gini" and len(left) == 2  # one class's surplus is the other's lack
    terms = len(left) if criterion == "gini" and not mirrored else 1
    squares = np.square(left[0] - share * total[0])
    for k in range(1, terms):
        squares += np.square(left[k] - share * total[k])
    return np.asarray(squares / (left_rows * right_rows * (0.5 if mirrored else 1.0)))


def split_information(child_rows: Numbers) -> Floats:
    """The entropy of the children's sizes, by which gain ratio divides the gain."""
    return impurity("entropy", child_rows, child_rows.sum(axis=0))


def _n_log_n(counts: Numbers | int) -> Floats:
    return np.asarray(counts * np.log2(np.maximum(counts, 1)))
