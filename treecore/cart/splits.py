"""The split search: every candidate of every node in a batch, with its gain."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from treecore.cart import criteria
from treecore.cart.arrays import Floats, Ints, Numbers, running_totals, starts_of
from treecore.cart.batch import Batch, Runs, Target
from treecore.cart.rules import IS_PRESENT, UNDECIDED, Rule, midpoints
from treecore.cart.settings import Criterion, Settings

MOST_LEVELS = 12  # they have 2,047 subsets, and each further level doubles that
FEW_LEVELS = 6  # up to here all subsets are listed, even where ordering would find the best
SUBSET_CELLS = 500_000

RuleMaker = Callable[[Ints], list[Rule]]


@dataclass(frozen=True)
class Cuts:
    """Two-way cuts of the present values, `width[i]` of them for `groups[i]` of some runs."""

    groups: Ints
    width: Ints
    left: Numbers
    left_rows: Ints
    rules: RuleMaker


@dataclass(frozen=True)
class Scan:
    """Scored candidates: `width[i]` of them for the feature `feature[i]` of the node `node[i]`."""

    feature: Ints
    node: Ints
    width: Ints
    gain: Floats
    score: Floats  # what candidates compete on: the gain, or the gain ratio
    smallest: Ints  # rows in the smallest child; none means that it is no split at all
    rules: RuleMaker
    children: Callable[[], tuple[Numbers, Ints]]  # sums[class, child, candidate], and rows


@dataclass(frozen=True)
class Search:
    batch: Batch
    target: Target
    settings: Settings
    min_leaf: Ints  # for each node

    @property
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
        is_plain = self.criterion != "gain_ratio" and self.min_leaf.max() == 1
        return bool(self.target.n_classes <= 2 and is_plain)

    def scans(self) -> Iterator[Scan]:
        named = np.array([feature.kind == "category" for feature in self.batch.data.features])
        for runs in self.batch.runs(np.flatnonzero(~named), self.target):
            yield self._scored(runs, self._thresholds(runs))
        for runs in self.batch.runs(np.flatnonzero(named), self.target):
            if self.settings.categories == "branches":
                yield self._branch_for_each_level(runs)
                continue
            levels = runs.width - runs.has_missing
            in_full = levels <= self.levels_tried_in_full
            if not in_full.all():
                yield self._scored(runs, self._along_order(runs, np.flatnonzero(~in_full)))
            for count in np.unique(levels[in_full & (runs.width > 1)]).tolist():
                groups = np.flatnonzero(levels == count)
                at_once = max(1, SUBSET_CELLS // (len(runs.sums) << count))
                for at in range(0, len(groups), at_once):
                    yield self._scored(runs, _subsets(runs, groups[at : at + at_once], count))

    def winners(self) -> tuple[list[Rule | None], Floats]:
        """Each node's best allowed rule, if any, and its gain. The first column wins a tie."""
        best = np.full(len(self.min_leaf), -np.inf)
        makers: list[RuleMaker] = []
        found = []
        for scan in self.scans():
            allowed = scan.smallest >= np.repeat(self.min_leaf[scan.node], scan.width)
            score = np.where(allowed, scan.score, -np.inf)
            starts = starts_of(scan.width)
            np.maximum.at(best, scan.node, np.maximum.reduceat(score, starts))
            bar = np.maximum(best[scan.node] - criteria.TIE, -1.0)
            near = np.flatnonzero(score >= np.repeat(bar, scan.width))
            group = np.searchsorted(starts, near, side="right") - 1
            maker = np.full(len(near), len(makers))
            makers.append(scan.rules)
            found.append(
                (scan.node[group], scan.feature[group], maker, near, score[near], scan.gain[near])
            )
        rules: list[Rule | None] = [None] * len(best)
        gains = np.zeros(len(best))
        if not found:
            return rules, gains
        node, feature, maker, place, score, gain = map(np.concatenate, zip(*found, strict=True))
        tied = np.flatnonzero(score >= best[node] - criteria.TIE)
        rank = feature[tied] * len(node) + tied
        first = np.full(len(best), np.iinfo(np.intp).max)
        np.minimum.at(first, node[tied], rank)
        won = tied[rank == first[node[tied]]]
        gains[node[won]] = gain[won]
        for number in np.unique(maker[won]):
            mine = won[maker[won] == number]
            for at, rule in zip(node[mine].tolist(), makers[number](place[mine]), strict=True):
                rules[at] = rule
        return rules, gains

    def _thresholds(self, runs: Runs) -> Cuts:
        """A cut after each value: the left child is the running total so far."""
        value, feature, first = runs.value, runs.feature, runs.first
        features, asks_less = self.batch.data.features, self.settings.left_child == "low_mean"

        def rules(places: Ints) -> list[Rule]:
            asked = feature[np.searchsorted(first, places, side="right") - 1].tolist()
            low, high = value[places], value[places + 1]
            strict = [asks_less and features[f].kind == "number" for f in asked]
            cuts = np.where(strict, midpoints(low, high, True), midpoints(low, high, False))
            return list(map(Rule, asked, cuts.tolist(), [UNDECIDED] * len(asked), strict))

        left = running_totals(runs.sums, first, runs.width)
        left_rows = running_totals(runs.rows, first, runs.width)
        return Cuts(np.arange(len(first)), runs.width, left, left_rows, rules)

    def _along_order(self, runs: Runs, groups: Ints) -> Cuts:
        """Order the levels by their mean, or their share of the commonest class, and cut along."""
        width = runs.width[groups]
        first = starts_of(width)
        group = np.repeat(np.arange(len(groups)), width)
        picked = np.arange(len(group)) + (runs.first[groups] - first)[group]
        leading: Numbers | int = 0
        if self.target.n_classes > 2:
            leading = np.add.reduceat(runs.sums[:, picked], first, axis=1).argmax(axis=0)[group]
        means = runs.sums[leading, picked] / runs.rows[picked]
        picked = picked[np.lexsort((np.where(np.isinf(runs.value[picked]), np.inf, means), group))]
        codes, feature = runs.value[picked], runs.feature[groups]
        ends = first + width - runs.has_missing[groups]

        def rules(places: Ints) -> list[Rule]:
            return [
                _subset_rule(feature[g], codes[first[g] : at + 1], codes[at + 1 : ends[g]])
                for at, g in zip(places, group[places], strict=True)
            ]

        left = running_totals(runs.sums[:, picked], first, width)
        return Cuts(groups, width, left, running_totals(runs.rows[picked], first, width), rules)

    def _scored(self, runs: Runs, cuts: Cuts) -> Scan:
        """Score two-way cuts, with the rows that lack the value tried on each side or left out."""
        groups = cuts.groups
        total = np.add.reduceat(runs.sums, runs.first, axis=1)[:, groups]
        node_rows = rows = self.batch.sizes[runs.node[groups]]
        has_missing = runs.has_missing[groups]
        if has_missing.any():
            blank = runs.sums[:, runs.last[groups]] * has_missing
            blank_rows = runs.rows[runs.last[groups]] * has_missing
            if self.settings.missing == "learn":
                cuts = _with_missing_on_each_side(cuts, blank, blank_rows)
            else:
                total, rows = total - blank, rows - blank_rows
        left, left_rows, width = cuts.left, cuts.left_rows, cuts.width
        present = rows / node_rows
        total, rows = np.repeat(total, width, axis=1), np.repeat(rows, width)
        right_rows = rows - left_rows
        with np.errstate(divide="ignore", invalid="ignore"):
            score = gain = criteria.gain_of_cuts(self.criterion, left, left_rows, total, rows)
            if present.min() < 1:
                gain *= np.repeat(present, width)
            if self.criterion == "gain_ratio":
                score = gain / criteria.split_information(np.array([left_rows, right_rows]))
        return Scan(
            runs.feature[groups],
            runs.node[groups],
            width,
            gain,
            score,
            np.minimum(left_rows, right_rows),
            cuts.rules,
            lambda: (np.stack([left, total - left], axis=1), np.array([left_rows, right_rows])),
        )

    def _branch_for_each_level(self, runs: Runs) -> Scan:
        """One candidate for each group. Rows that lack the value get a branch of their own."""
        rows = self.batch.sizes[runs.node]
        group = np.repeat(np.arange(len(rows)), runs.width)
        weight = runs.rows / rows[group]
        if self.criterion == "squared_error":
            gain: Numbers = np.bincount(group, weight * (runs.sums[0] / runs.rows) ** 2)
        else:
            total = np.add.reduceat(runs.sums, runs.first, axis=1)
            after = weight * criteria.impurity(self.criterion, runs.sums, runs.rows)
            gain = criteria.impurity(self.criterion, total, rows) - np.bincount(group, after)
        score = gain
        if self.criterion == "gain_ratio":
            score = gain / np.maximum(np.bincount(group, -weight * np.log2(weight)), criteria.TIE)

        def rule(g: int) -> Rule:
            codes = runs.value[runs.first[g] : runs.last[g] + 1 - runs.has_missing[g]]
            missing = len(codes) if runs.has_missing[g] else UNDECIDED
            groups = tuple((int(code),) for code in codes)
            return Rule(int(runs.feature[g]), missing=missing, groups=groups)

        def children() -> tuple[Numbers, Ints]:
            sums = np.zeros((len(runs.sums), runs.width.max(), len(rows)), runs.sums.dtype)
            sizes = np.zeros(sums.shape[1:], dtype=np.intp)
            child = np.arange(len(group)) - runs.first[group]
            sums[:, child, group], sizes[child, group] = runs.sums, runs.rows
            return sums, sizes

        return Scan(
            runs.feature,
            runs.node,
            np.ones_like(rows),
            gain.astype(float),
            score.astype(float),
            np.minimum.reduceat(runs.rows, runs.first) * (runs.width > 1),
            lambda places: [rule(g) for g in places],
            children,
        )


@cache
def _memberships(levels: int) -> Ints:
    """One row for each way to part the levels in two, the smaller side marked; then all levels."""
    member = np.arange(1, 1 << (levels - 1))[:, None] >> np.arange(levels) & 1
    member = np.where(2 * member.sum(axis=1, keepdims=True) > levels, 1 - member, member)
    member = member[np.argsort(member.sum(axis=1), kind="stable")]
    return np.vstack([member, np.ones(levels, dtype=np.intp)])


def _subsets(runs: Runs, groups: Ints, levels: int) -> Cuts:
    member = _memberships(levels)
    picked = runs.first[groups, None] + np.arange(levels)
    codes, feature, inside = runs.value[picked], runs.feature[groups], member.astype(bool)

    def rules(places: Ints) -> list[Rule]:
        return [
            _subset_rule(feature[g], codes[g][inside[way]], codes[g][~inside[way]])
            for g, way in zip(*np.divmod(places, len(member)), strict=True)
        ]

    left = (runs.sums[:, picked] @ member.T).reshape(len(runs.sums), -1)
    left_rows = (runs.rows[picked] @ member.T).ravel()
    return Cuts(groups, np.full(len(groups), len(member)), left, left_rows, rules)


def _subset_rule(feature: np.intp, left: Floats, right: Floats) -> Rule:
    if not len(right):
        return Rule(int(feature), IS_PRESENT)
    groups = tuple(tuple(sorted(map(int, side.tolist()))) for side in (left, right))
    return Rule(int(feature), groups=groups)


def _with_missing_on_each_side(cuts: Cuts, blank: Numbers, blank_rows: Ints) -> Cuts:
    """Where a group has missing values, each cut stands twice: with them right, then left."""
    group = np.repeat(np.arange(len(cuts.width)), cuts.width)
    source = np.repeat(np.arange(len(group)), 1 + (blank_rows[group] > 0))
    group = group[source]
    go_left = np.diff(source, prepend=-1) == 0
    side = np.where(blank_rows[group] > 0, 1 - go_left, UNDECIDED).astype(np.int8)
    plain_rules = cuts.rules

    def rules(places: Ints) -> list[Rule]:
        pairs = zip(plain_rules(source[places]), side[places].tolist(), strict=True)
        return [rule._replace(missing=missing) for rule, missing in pairs]

    return replace(
        cuts,
        width=cuts.width * (1 + (blank_rows > 0)),
        left=cuts.left[:, source] + blank[:, group] * go_left,
        left_rows=cuts.left_rows[source] + blank_rows[group] * go_left,
        rules=rules,
    )
