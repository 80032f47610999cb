"""The ways to cut a feature in two, each with the tallies of its left child."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from treecore.cart.arrays import Flags, Floats, Ints, Numbers, restarted, starts_of
from treecore.cart.batch import Runs
from treecore.cart.rules import IS_PRESENT, UNDECIDED, Rule, midpoints
from treecore.cart.tallies import Target

# Only a few of the millions of cuts are ever wanted as rules, so those are made on request.
RuleMaker = Callable[[Ints], list[Rule]]


@dataclass(frozen=True)
class Cuts:
    """Cuts of the present values, `width[i]` of them for `groups[i]` of some runs.

    Those that leave a side with no rows are dropped when they are scored.
    """

    groups: Ints
    width: Ints
    left: Ints
    left_rows: Ints
    rules: RuleMaker


def thresholds(runs: Runs, strict: Flags) -> Cuts:
    """A cut after each value. `strict` marks the features that ask "<" in place of "≤"."""
    value, feature, first = runs.value, runs.feature, runs.first

    def rules(places: Ints) -> list[Rule]:
        asked = feature[first.searchsorted(places, side="right") - 1]
        cuts = midpoints(value(places), value(places + 1), strict[asked]).tolist()
        unlearned = [UNDECIDED] * len(cuts)
        return list(map(Rule, asked.tolist(), cuts, unlearned, strict[asked].tolist()))

    return Cuts(np.arange(len(first)), runs.width, runs.left, runs.left_rows, rules)


def along_order(runs: Runs, groups: Ints, target: Target) -> Cuts:
    """Order the levels by their mean, or their share of one class, and cut along that order."""
    width = runs.width[groups]
    first = starts_of(width)
    group = np.arange(len(groups)).repeat(width)
    picked = np.arange(len(group)) + (runs.first[groups] - first)[group]
    codes, (sums, rows) = runs.value(picked), (each.take(picked, -1) for each in runs.each)
    in_full = target.in_full(sums, rows)
    leading: Numbers | int = 0
    if target.n_classes > 2:
        leading = np.add.reduceat(in_full, first, axis=1).argmax(axis=0)[group]
    # Rounded, so that levels with equal means stay in the order of their names.
    means = np.round(in_full[leading, np.arange(len(group))] / rows, 10)
    order = np.lexsort((np.where(np.isinf(codes), np.inf, means), group))
    codes, feature = codes[order], runs.feature[groups]
    ends = first + width - runs.has_missing[groups]

    def rules(places: Ints) -> list[Rule]:
        return [
            subset_rule(feature[g], codes[first[g] : at + 1], codes[at + 1 : ends[g]])
            for at, g in zip(places, group[places], strict=True)
        ]

    left, left_rows = (restarted(a.take(order, -1).cumsum(-1), first, width) for a in (sums, rows))
    return Cuts(groups, width, left, left_rows, rules)


def subsets(runs: Runs, groups: Ints, levels: int) -> Cuts:
    """Every way to part the levels, for groups that all have this many."""
    ways = _ways_to_part(levels)
    picked = runs.first[groups, None] + np.arange(levels)
    codes, feature = runs.value(picked), runs.feature[groups]

    def rules(places: Ints) -> list[Rule]:
        group, way = np.divmod(places, len(ways))
        pairs = zip(group, (ways[way, None] >> np.arange(levels) & 1) > 0, strict=True)
        return [subset_rule(feature[g], codes[g][left], codes[g][~left]) for g, left in pairs]

    each = np.vstack(runs.each)[:, picked]  # the tallies, then the rows
    totals = np.zeros((len(each), len(groups), 1 << levels), dtype=np.intp)
    for level in range(levels):  # each level doubles the subsets: those without it, and with it
        known = 1 << level
        np.add(totals[..., :known], each[..., level, None], out=totals[..., known : 2 * known])
    left = totals.take(ways, axis=-1).reshape(len(each), -1)
    return Cuts(groups, np.full(len(groups), len(ways)), left[:-1], left[-1], rules)


def with_missing_on_each_side(cuts: Cuts, blank: Ints, blank_rows: Ints) -> Cuts:
    """Each cut twice: with the rows that lack the value on the right, then on the left."""
    has_blank, plain_rules = (blank_rows > 0).repeat(cuts.width), cuts.rules

    def rules(places: Ints) -> list[Rule]:
        sides = np.where(has_blank[places // 2], 1 - places % 2, UNDECIDED).tolist()
        pairs = zip(plain_rules(places // 2), sides, strict=True)
        return [rule._replace(missing=side) for rule, side in pairs]

    left = np.stack([cuts.left, cuts.left + blank.repeat(cuts.width, axis=1)], axis=-1)
    # Where nothing is missing the second cut would repeat the first, so it is given no rows.
    with_blank = (cuts.left_rows + blank_rows.repeat(cuts.width)) * has_blank
    return replace(
        cuts,
        width=2 * cuts.width,
        left=left.reshape(len(left), -1),
        left_rows=np.stack([cuts.left_rows, with_blank], axis=-1).ravel(),
        rules=rules,
    )


def subset_rule(feature: np.intp, left: Floats, right: Floats) -> Rule:
    if not len(right):
        return Rule(int(feature), IS_PRESENT)
    groups = tuple(tuple(sorted(side.astype(int).tolist())) for side in (left, right))
    return Rule(int(feature), groups=groups)


@cache
def _ways_to_part(levels: int) -> Ints:
    """The smaller side of each way to part the levels in two, as bits; then all the levels."""
    every = (1 << levels) - 1
    sides = (min(side, every - side, key=int.bit_count) for side in range(1, 1 << (levels - 1)))
    return np.array([*sorted(sides, key=int.bit_count), every])
