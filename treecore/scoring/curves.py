"""ROC, lift, gains and profit: what happens as the bar for saying "positive" is lowered."""

from dataclasses import dataclass

import numpy as np

from treecore.cart.arrays import Floats, Ints
from treecore.cart.tree import Tree
from treecore.errors import InputError
from treecore.scoring.metrics import Outcome

SAME_PROBABILITY = 1e-12  # a slider's 0.30000000000000004 still takes in a leaf of 3 in 10


@dataclass(frozen=True)
class Payoffs:
    """What each kind of outcome is worth; a cost is negative."""

    true_positive: float = 1.0
    false_positive: float = -1.0
    false_negative: float = 0.0
    true_negative: float = 0.0


@dataclass(frozen=True, eq=False)
class Curves:
    """At point i, the rows whose probability is at least `threshold[i]` are called positive.

    Point 0 calls none, and its threshold is infinite. Each further point takes in all the rows of
    one probability at once. A curve that is undefined is None, and `why_undefined` says why.
    """

    positive: str
    threshold: Floats
    tp: Ints
    fp: Ints

    @property
    def n_rows(self) -> int:
        return int(self.tp[-1] + self.fp[-1])

    @property
    def fn(self) -> Ints:
        return np.asarray(self.tp[-1] - self.tp)

    @property
    def tn(self) -> Ints:
        return np.asarray(self.fp[-1] - self.fp)

    @property
    def true_positive_rate(self) -> Floats | None:
        """The height of the ROC curve, and of the cumulative gains."""
        return _share_of_last(self.tp)

    @property
    def false_positive_rate(self) -> Floats | None:
        return _share_of_last(self.fp)

    @property
    def share_called(self) -> Floats | None:
        """The share of all rows called positive: the x axis of gains, lift and profit."""
        return _share_of_last(self.tp + self.fp)

    @property
    def auc(self) -> float | None:
        height, across = self.true_positive_rate, self.false_positive_rate
        return None if height is None or across is None else float(np.trapezoid(height, across))

    @property
    def lift(self) -> Floats | None:
        """How many times as rich in positives the called rows are as all rows; NaN at point 0."""
        found, called = self.true_positive_rate, self.share_called
        if found is None or called is None:
            return None
        return np.append(np.nan, found[1:] / called[1:])

    @property
    def why_undefined(self) -> str:
        if len(self.threshold) == 1:
            return "There are no rows to draw the curves from."
        if not self.tp[-1]:
            return f"None of these rows is “{self.positive}”, so there is no ROC, lift or gains."
        if not self.fp[-1]:
            return f"All of these rows are “{self.positive}”, so there is no ROC curve."
        return ""

    def profit(self, payoffs: Payoffs) -> Floats:
        """The total over all the rows, at each point."""
        called = self.tp * payoffs.true_positive + self.fp * payoffs.false_positive
        passed = self.fn * payoffs.false_negative + self.tn * payoffs.true_negative
        return np.asarray(called + passed, dtype=float)

    def point_at(self, threshold: float) -> int:
        """The point that a threshold from 0 to 1 leads to."""
        return int((self.threshold[1:] >= threshold - SAME_PROBABILITY).sum())

    def matrix_at(self, threshold: float) -> Ints:
        """[[TP, FN], [FP, TN]]: rows are the truth, and the positive class comes first."""
        at = self.point_at(threshold)
        return np.array([[self.tp[at], self.fn[at]], [self.fp[at], self.tn[at]]])


def curves(tree: Tree, outcome: Outcome, positive: int) -> Curves:
    """The curves of the class at place `positive` in `data.classes`, against all the others."""
    data = outcome.data
    if not 0 <= positive < len(data.classes):
        raise InputError("These curves need a positive class. Choose one of the target's classes.")
    probability = tree.grown.value[outcome.leaf, positive] / tree.grown.size[outcome.leaf]
    falling, step = np.unique(-probability, return_inverse=True)
    tp, fp = (
        np.cumsum(np.bincount(step[rows] + 1, minlength=len(falling) + 1))
        for rows in (data.y == positive, data.y != positive)
    )
    return Curves(data.class_names[positive], np.append(np.inf, -falling), tp, fp)


def _share_of_last(counts: Ints) -> Floats | None:
    return counts / counts[-1] if counts[-1] else None
