"""The simplest predictors, which a tree must beat to be worth its questions."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from treecore.cart.arrays import Floats, Ints, Numbers
from treecore.cart.dataset import Dataset
from treecore.cart.grow import grow
from treecore.cart.rules import midpoints
from treecore.cart.settings import Settings
from treecore.cart.tree import Tree
from treecore.cart.wording import answer_text, number_text, threshold_text
from treecore.scoring.metrics import Scores, losses
from treecore.scoring.validation import SAME_ERROR

MIN_BUCKET = 6  # Weka's default


@dataclass(frozen=True, eq=False)
class Baseline(ABC):
    name: str
    feature: str | None  # the one that it asks about
    rule: tuple[str, ...]  # in words, a sentence for each branch

    @abstractmethod
    def predict(self, columns: Floats) -> Numbers:
        """For each encoded row: a place in `data.classes`, or a number."""

    def score(self, data: Dataset) -> Scores:
        return Scores(data, self.predict(data.columns))


@dataclass(frozen=True, eq=False)
class _Stump(Baseline):
    tree: Tree

    def predict(self, columns: Floats) -> Numbers:
        return self.tree.grown.prediction[self.tree.leaf_of(columns)]


@dataclass(frozen=True, eq=False)
class _Buckets:
    """One feature's values in ranges or levels, and the class that each predicts."""

    column: int
    cuts: Floats | None  # a value equal to a cut joins the higher bucket; None for levels
    classes: Ints  # for each bucket, then for an unseen level
    if_missing: int

    def predict(self, columns: Floats) -> Ints:
        values = columns[self.column]
        if self.cuts is None:
            bucket = np.nan_to_num(values).astype(np.intp)
        else:
            bucket = np.searchsorted(self.cuts, values, side="right")
        return np.where(np.isnan(values), self.if_missing, self.classes[bucket])


@dataclass(frozen=True, eq=False)
class _OneR(Baseline):
    buckets: _Buckets

    def predict(self, columns: Floats) -> Numbers:
        return self.buckets.predict(columns)


def _prediction_text(data: Dataset, prediction: float) -> str:
    """The name of a class, or a mean to four digits, and more if the targets share their first."""
    if data.classes:
        return data.class_names[int(prediction)]
    shared = np.log10(max(abs(prediction) / (np.ptp(data.y) or np.inf), 1))
    return number_text(prediction, min(4 + int(shared), 15))


def zero_r(train: Dataset) -> Baseline:
    """Always the commonest class, or the mean."""
    tree = grow(train, Settings(max_depth=0))
    rule = f"Always predict {_prediction_text(train, tree.root.prediction)}."
    return _Stump("ZeroR" if train.classes else "The mean", None, (rule,), tree)


def one_r(train: Dataset, min_bucket: int = MIN_BUCKET) -> Baseline:
    """Holte's rule on the best single feature, as Weka builds it; for a number, one split."""
    if not train.classes:
        return _single_split(train)
    commonest = int(np.bincount(train.y).argmax())
    tried = (_bucketed(train, f, commonest, min_bucket) for f in range(len(train.features)))
    best = max(tried, key=lambda buckets: (buckets.predict(train.columns) == train.y).sum())
    return _OneR("OneR", train.features[best.column].name, _in_words(train, best), best)


def beats(tree: Scores, rival: Scores) -> bool:
    """Whether it has the lower error, by more than rounding."""
    return (tree.error or 0.0) < (rival.error or 0.0) * (1 - SAME_ERROR)


def could_be_luck(tree: Scores, rival: Scores) -> bool:
    """Whether the lead, taken row by row, is within two standard errors of none."""
    data = tree.data
    lead = losses(data, data.y, rival.predicted) - losses(data, data.y, tree.predicted)
    lead /= np.abs(lead).max() or 1.0
    return data.n_rows < 2 or bool(lead.mean() <= 2 * lead.std(ddof=1) / data.n_rows**0.5)


def verdict(tree: Scores, zero: Scores, one: Scores) -> str:
    """Whether the tree beats both baselines, all scored on the same rows."""
    if tree.error is None or zero.error is None or one.error is None:
        return "There are no rows to compare the tree with the baselines on."
    if not beats(tree, zero):
        if tree.data.classes:
            return "The tree does not beat ZeroR: always saying the commonest class does as well."
        return "The tree does not beat the mean: always predicting it does as well."
    if not beats(tree, one):
        if tree.data.classes:
            return "The tree beats ZeroR but not OneR: a rule on one feature does as well."
        return "The tree beats the mean but not a single split: one question does as well."
    if tree.data.classes:
        return "The tree beats both ZeroR and OneR on these rows."
    return "The tree beats both the mean and a single split on these rows."


def _single_split(train: Dataset) -> Baseline:
    tree = grow(train, Settings(max_depth=1))
    root = tree.root
    if root.is_leaf:
        return _Stump("A single split", None, zero_r(train).rule, tree)
    rule = tuple(
        f"If {root.feature.name} {answer_text(root.feature, root.rule, child.branch)}, "
        f"predict {_prediction_text(train, child.prediction)}."
        for child in root.children
    )
    return _Stump("A single split", root.feature.name, rule, tree)


def _bucketed(train: Dataset, column: int, commonest: int, min_bucket: int) -> _Buckets:
    feature, values, count = train.features[column], train.columns[column], len(train.classes)
    blank = np.isnan(values)
    if_missing = int(np.bincount(train.y[blank]).argmax()) if blank.any() else commonest
    distinct, group = np.unique(values[~blank], return_inverse=True)
    counts = np.bincount(train.y[~blank] * len(distinct) + group, minlength=count * len(distinct))
    counts = counts.reshape(count, len(distinct))
    if feature.levels or not len(distinct):
        classes = np.full(len(feature.levels) + 1, commonest)
        classes[distinct.astype(np.intp)] = counts.argmax(axis=0)
        return _Buckets(column, None if feature.levels else distinct, classes, if_missing)
    starts = _bucket_starts(counts, min_bucket)
    classes = np.add.reduceat(counts, starts, axis=1).argmax(axis=0)
    differs = np.diff(classes, prepend=-1) != 0
    edges = starts[differs][1:]
    cuts = midpoints(distinct[edges - 1], distinct[edges], strict=True)
    return _Buckets(column, cuts, classes[differs], if_missing)


def _bucket_starts(counts: Ints, min_bucket: int) -> Ints:
    """The first group of equal values in each bucket, given `counts[class, group]`.

    A bucket fills until one class has `min_bucket` rows, then takes the following groups for as
    long as they agree with it. Its end is worked out for every possible start at once.
    """
    n_groups = counts.shape[1]
    totals = np.pad(np.cumsum(counts, axis=1), ((0, 0), (1, 0)))
    reached = [np.searchsorted(total, total[:-1] + max(min_bucket, 1)) for total in totals]
    full = np.minimum(np.min(reached, axis=0), n_groups)
    majority = (totals[:, full] - totals[:, :-1]).argmax(axis=0)
    own = np.append(counts.argmax(axis=0), -1)
    changes = np.append(np.flatnonzero(np.diff(own)) + 1, n_groups)
    next_change = changes[np.searchsorted(changes[:-1], full, side="right")]
    end = np.where(own[full] == majority, next_change, full).tolist()
    starts = [0]
    while end[starts[-1]] < n_groups:
        starts.append(end[starts[-1]])
    return np.array(starts)


def _in_words(train: Dataset, buckets: _Buckets) -> tuple[str, ...]:
    feature = train.features[buckets.column]
    name, classes = feature.name, buckets.classes.tolist()
    if buckets.cuts is None:
        levels: dict[int, list[str]] = {}
        for level, predicted in zip(feature.levels, classes[:-1], strict=True):
            levels.setdefault(predicted, []).append(level)
        classes = list(levels)
        conditions = [f"{name} is {' or '.join(group)}" for group in levels.values()]
    elif len(buckets.cuts):
        cuts = [threshold_text(feature, cut, feature.kind == "date") for cut in buckets.cuts]
        between = [f"{low} ≤ {name} < {high}" for low, high in pairwise(cuts)]
        conditions = [f"{name} < {cuts[0]}", *between, f"{name} ≥ {cuts[-1]}"]
    else:
        conditions = [f"{name} has any value"]
    if np.isnan(train.columns[buckets.column]).any():
        conditions.append(f"{name} is missing")
        classes.append(buckets.if_missing)
    return tuple(
        f"If {condition}, predict {train.class_names[predicted]}."
        for condition, predicted in zip(conditions, classes, strict=True)
    )
