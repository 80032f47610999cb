"""The split search: every candidate of every node in a batch, with its gain."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from treecore.cart import criteria
from treecore.cart.arrays import Floats, Ints, Numbers, first_best
from treecore.cart.batch import Batch, Runs
from treecore.cart.cuts import (
    Cuts,
    RuleMaker,
    along_order,
    subsets,
    thresholds,
    with_missing_on_each_side,
)
from treecore.cart.leaders import Leaders
from treecore.cart.rules import IS_PRESENT, UNDECIDED, Rule
from treecore.cart.settings import Criterion, Settings
from treecore.cart.tallies import Target

MOST_LEVELS = 12  # they have 2,047 subsets, and each further level doubles that
FEW_LEVELS = 6  # up to here all subsets are listed, even where ordering would find the best
SUBSET_CELLS = 200_000


@dataclass(frozen=True)
class Scan:
    """Scored candidates: `width[i]` of them for the feature `feature[i]` of the node `node[i]`.

    For a numeric target, gains are shares of the node's impurity.
    """

    feature: Ints
    node: Ints
    width: Ints
    gain: Floats
    score: Floats  # what candidates compete on: the gain, or the gain ratio
    smallest: Ints  # rows in the smallest child; none means that it is no split at all
    rules: RuleMaker
    children: Callable[[Ints], tuple[Ints, Ints]]  # sums[tally, child, candidate], and rows


@dataclass(frozen=True)
class Search:
    batch: Batch
    target: Target
    settings: Settings

    @classmethod
    def of(
        cls, batch: Batch, settings: Settings, value: Numbers, impurity: Floats, powers: int = 1
    ) -> Self:
        """The search of nodes that have these means and impurities."""
        if batch.data.classes:
            return cls(batch, Target.of_classes(batch.data, batch.sizes), settings)
        target = Target.of_numbers(batch.data, batch.rows, batch.sizes, value, impurity, powers)
        return cls(batch, target, settings)

    @cached_property
    def criterion(self) -> Criterion:
        return self.settings.criterion_for(self.batch.data.task)

    @property
    def levels_tried_in_full(self) -> int:
        """Above this many levels, only cuts along the levels' order are tried."""
        if self.target.n_classes > 2:
            return MOST_LEVELS
        if self.settings.categories == "ordered":
            return 0
        return FEW_LEVELS if self.ordering_finds_best else MOST_LEVELS

    @property
    def ordering_finds_best(self) -> bool:
        is_plain = self.criterion != "gain_ratio" and self.settings.min_leaf == 1
        return self.target.n_classes <= 2 and is_plain

    def winners(self, min_leaf: Ints) -> tuple[Numbers, Floats]:
        """Each node's best allowed rule, or None, and its gain. The first column wins a tie."""
        leaders, is_uniform = Leaders(self.batch), min_leaf.min() == min_leaf.max()
        for scan in self.scans():
            least = min_leaf[0] if is_uniform else min_leaf[scan.node].repeat(scan.width)
            np.putmask(scan.score, scan.smallest < least, -np.inf)
            best, places = first_best(scan.score, scan.width, criteria.TIE)
            leaders.add(scan.feature, scan.node, best, scan.gain[places], places, scan.rules)
        best = leaders.score.max(axis=0)
        node = np.flatnonzero(best > -np.inf)
        feature = (leaders.score >= best - criteria.TIE).argmax(axis=0)[node]
        rules, gain = np.full(len(best), None), np.zeros(len(best))
        rules[node], gain[node] = leaders.chosen(feature, node)
        return rules, gain

    def scans(self) -> Iterator[Scan]:
        strict = self.settings.asks_less_than(self.batch.data)
        for runs in self.batch.runs(self.target, categories=False):
            yield self._scored(runs, thresholds(runs, strict))
        for runs in self.batch.runs(self.target, categories=True):
            if self.settings.categories == "branches":
                yield self._branch_for_each_level(runs)
            else:
                yield from (self._scored(runs, cuts) for cuts in self._cuts_of_levels(runs))

    def _cuts_of_levels(self, runs: Runs) -> Iterator[Cuts]:
        levels = runs.width - runs.has_missing
        in_full = levels <= self.levels_tried_in_full
        if not in_full.all():
            yield along_order(runs, np.flatnonzero(~in_full), self.target)
        for count in np.unique(levels[in_full & (runs.width > 1)]).tolist():
            groups = np.flatnonzero(levels == count)
            at_once = max(1, SUBSET_CELLS // (len(runs.left) << count))
            for at in range(0, len(groups), at_once):
                yield subsets(runs, groups[at : at + at_once], count)

    def _scored(self, runs: Runs, cuts: Cuts) -> Scan:
        """Score two-way cuts, with the rows that lack the value tried on each side or left out."""
        groups = cuts.groups
        total = runs.left.take(runs.last[groups], axis=1)
        feature, node = runs.feature[groups], runs.node[groups]
        rows = self.batch.sizes[node]
        scale: Floats | float = self.target.unit**2  # from weights back to distances
        if runs.may_be_missing and runs.has_missing[groups].any():
            blank, blank_rows = (array[..., groups] for array in runs.blank)
            if self.settings.missing == "learn":
                cuts = with_missing_on_each_side(cuts, blank, blank_rows)
            else:
                scale *= 1 - blank_rows / rows  # the rows that are left out gain nothing
                total, rows = total - blank, rows - blank_rows
        left, left_rows, width = cuts.left, cuts.left_rows, cuts.width
        tallies = zip(self.target.tallies(left), self.target.tallies(total), strict=True)
        right_rows = rows.repeat(width)
        right_rows -= left_rows
        with np.errstate(divide="ignore", invalid="ignore"):
            if self.criterion in ("entropy", "gain_ratio"):
                gain = criteria.entropy_gain(tallies, left_rows, rows, width)
            else:
                is_gini = self.criterion == "gini"
                gain = criteria.variance_gain(tallies, left_rows, right_rows, rows, width, is_gini)
            if isinstance(scale, np.ndarray):
                gain *= scale.repeat(width)
            elif scale != 1:
                gain *= scale
            score = gain
            if self.criterion == "gain_ratio":
                score = gain / criteria.split_information(np.array([left_rows, right_rows]))
        smallest = np.minimum(left_rows, right_rows, out=right_rows)

        def children(places: Ints) -> tuple[Ints, Ints]:
            group = width.cumsum().searchsorted(places, side="right")
            sums, sizes = left[:, places], left_rows[places]
            return np.stack([sums, total[:, group] - sums], 1), np.array(
                [sizes, rows[group] - sizes]
            )

        return Scan(feature, node, width, gain, score, smallest, cuts.rules, children)

    def _branch_for_each_level(self, runs: Runs) -> Scan:
        """One candidate for each group. Rows that lack the value get a branch of their own."""
        (sums, sizes), rows = runs.each, self.batch.sizes[runs.node]
        each = self.target.in_full(sums, sizes)
        total = self.target.in_full(runs.left[:, runs.last], rows)
        group = np.arange(len(rows)).repeat(runs.width)
        weight = sizes / rows[group]
        if self.criterion == "squared_error":
            drops = (each[0] / sizes - (total[0] / rows)[group]) ** 2
        else:
            before = criteria.impurity(self.criterion, total, rows)
            drops = before[group] - criteria.impurity(self.criterion, each, sizes)
        score = gain = np.add.reduceat(weight * drops, runs.first)
        if self.criterion == "gain_ratio":
            information = np.add.reduceat(-weight * np.log2(weight), runs.first)
            score = gain / np.maximum(information, criteria.TIE)

        def rule(g: int) -> Rule:
            codes = runs.value(np.arange(runs.first[g], runs.last[g] + 1 - runs.has_missing[g]))
            missing = len(codes) if runs.has_missing[g] else UNDECIDED
            if len(codes) == 1:
                return Rule(int(runs.feature[g]), IS_PRESENT, missing)
            groups = tuple(zip(codes.astype(int).tolist(), strict=True))
            return Rule(int(runs.feature[g]), missing=missing, groups=groups)

        def children(places: Ints) -> tuple[Ints, Ints]:
            child = np.arange(runs.width[places].max(initial=0))[:, None]
            exists = child < runs.width[places]
            run = (runs.first[places] + child) * exists
            return sums[:, run] * exists, sizes[run] * exists

        smallest = np.minimum.reduceat(sizes, runs.first) * (runs.width > 1)
        return Scan(
            runs.feature, runs.node, np.ones_like(rows), gain, score, smallest,
            lambda places: [rule(g) for g in places], children,
        )  # fmt: skip
