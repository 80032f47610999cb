"""One tree applied to some rows, and the figures that say how well it did.

A figure that is undefined, such as the accuracy on no rows, is None and never 0.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import NormalDist

import numpy as np

from treecore.cart.arrays import Floats, Ints, Numbers
from treecore.cart.dataset import Dataset
from treecore.cart.prune import PruningPath
from treecore.cart.tree import Tree


@dataclass(frozen=True, eq=False)
class Scores:
    """Predictions beside the truth. Figures that belong to the other task are None."""

    data: Dataset
    predicted: Numbers  # for each row: a place in `data.classes`, or a number

    @cached_property
    def confusion(self) -> Ints:
        """Rows are the truth and columns the prediction. It is empty for regression."""
        count = len(self.data.classes)
        if not count:
            return np.empty((0, 0), dtype=np.intp)
        cells = np.bincount(self.data.y * count + self.predicted, minlength=count * count)
        return cells.reshape(count, count)

    def rows_in(self, truth: int, predicted: int) -> Ints:
        """The positions in `data` of the rows in one cell of the confusion matrix."""
        return np.flatnonzero((self.data.y == truth) & (self.predicted == predicted))

    @property
    def n_correct(self) -> int:
        return int(self.confusion.trace())

    @property
    def accuracy(self) -> float | None:
        return self.n_correct / self.data.n_rows if self.data.classes and self.data.n_rows else None

    @property
    def accuracy_interval(self) -> tuple[float, float] | None:
        """The 95% Wilson interval."""
        return wilson_interval(self.n_correct, self.data.n_rows) if self.data.classes else None

    @cached_property
    def error(self) -> float | None:
        """The error rate, or the RMSE."""
        if not self.data.n_rows:
            return None
        return float(as_error(self.data, losses(self.data, self.data.y, self.predicted).mean()))

    @cached_property
    def residuals(self) -> Floats:
        """The truth less the prediction. It is empty for classes."""
        return np.empty(0) if self.data.classes else self.data.y - self.predicted

    @property
    def rmse(self) -> float | None:
        return None if self.data.classes else self.error

    @property
    def mae(self) -> float | None:
        return float(np.abs(self.residuals).mean()) if len(self.residuals) else None

    @property
    def r2(self) -> float | None:
        """Undefined where the true values are all the same."""
        if self.rmse is None or not np.ptp(self.data.y):
            return None
        return 1 - (self.rmse / float(self.data.y.std())) ** 2


@dataclass(frozen=True, eq=False)
class Outcome(Scores):
    """A tree's scores, and the id of the leaf that each row fell in."""

    leaf: Ints


def deepest_nodes(tree: Tree, data: Dataset) -> Ints:
    """Each row's deepest grown node, which serves every view of the same grown tree."""
    if data is tree.data:
        return tree.home
    return replace(tree, is_split=tree.grown.n_children > 0).leaf_of(data.columns)


def outcome(tree: Tree, data: Dataset, deepest: Ints | None = None) -> Outcome:
    leaf = tree.holder[deepest_nodes(tree, data) if deepest is None else deepest]
    return Outcome(data, tree.grown.prediction[leaf], leaf)


def losses(data: Dataset, truth: Numbers, predicted: Numbers) -> Floats:
    """For each row: 1 if its class is wrong, or its squared error."""
    return np.asarray(truth != predicted if data.classes else (truth - predicted) ** 2, dtype=float)


def as_error(data: Dataset, mean_loss: Floats | float) -> Floats:
    """A mean loss as it is shown: the error rate, or the RMSE."""
    loss = np.maximum(mean_loss, 0.0)
    return np.asarray(loss if data.classes else np.sqrt(loss))


def node_losses(
    tree: Tree, data: Dataset, deepest: Ints | None = None, unit: float = 1.0
) -> tuple[Floats, Floats]:
    """For each grown node, were it a leaf: the sum of its rows' losses, and of their squares."""
    grown, truth = tree.grown, data.y
    at = deepest_nodes(tree, data) if deepest is None else deepest
    if data.classes:
        count = len(data.classes)
        counts = np.bincount(at * count + truth, minlength=len(grown) * count).reshape(-1, count)
        counts = grown.added_up(counts)
        wrong = counts.sum(axis=1) - counts[np.arange(len(grown)), grown.prediction]
        return wrong / unit, wrong / unit**2
    sums, squares = np.zeros((2, len(grown)))
    while len(at):
        loss = losses(data, truth, grown.prediction[at]) / unit
        np.add.at(sums, at, loss)
        np.add.at(squares, at, loss**2)
        truth, at = truth[at > 0], grown.parent[at[at > 0]]
    return sums, squares


def loss_unit(data: Dataset) -> float:
    """A typical loss. Measured in it, the squares of squared errors cannot overflow."""
    return 1.0 if data.classes else float(data.y.var()) or 1.0


def path_errors(path: PruningPath, data: Dataset, deepest: Ints | None = None) -> Floats | None:
    """The error rate or RMSE of every subtree on these rows; None if there are no rows."""
    if not data.n_rows:
        return None
    unit = loss_unit(path.tree.data)
    sums, _ = node_losses(path.tree, data, deepest, unit)
    return as_error(data, path.over_leaves(sums) / data.n_rows * unit)


def wilson_interval(hits: int, rows: int, confidence: float = 0.95) -> tuple[float, float] | None:
    """The plausible range of a share. Unlike ± two standard errors, it is sound near 0 and 1."""
    if not rows:
        return None
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    centre = (hits + z**2 / 2) / (rows + z**2)
    reach = z * math.sqrt(hits * (rows - hits) / rows + z**2 / 4) / (rows + z**2)
    return centre - reach if hits else 0.0, centre + reach if hits < rows else 1.0


@dataclass(frozen=True)
class Ratio:
    numerator: int
    denominator: int
    why_undefined: str = ""  # a sentence, where the denominator is 0

    @property
    def value(self) -> float | None:
        return self.numerator / self.denominator if self.denominator else None


@dataclass(frozen=True)
class ClassScores:
    name: str
    precision: Ratio  # TP / (TP + FP)
    recall: Ratio  # TP / (TP + FN)
    f1: Ratio  # 2 TP / (2 TP + FP + FN)


def class_scores(confusion: Ints, names: tuple[str, ...]) -> tuple[ClassScores, ...]:
    """Precision, recall and F1 for each class of a confusion matrix whose rows are the truth."""
    tallies = (confusion.diagonal(), confusion.sum(axis=0), confusion.sum(axis=1))
    return tuple(
        ClassScores(
            name,
            _ratio(hits, called, f"No row was predicted to be “{name}”, so it has no precision."),
            _ratio(hits, actual, f"None of these rows is really “{name}”, so it has no recall."),
            _ratio(
                2 * hits,
                called + actual,
                f"No row is “{name}” or was predicted to be, so it has no F1.",
            ),
        )
        for name, hits, called, actual in zip(names, *(t.tolist() for t in tallies), strict=True)
    )


def _ratio(numerator: int, denominator: int, why_undefined: str) -> Ratio:
    return Ratio(numerator, denominator, "" if denominator else why_undefined)
