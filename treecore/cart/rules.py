"""The question that a node asks, and the branch down which each row goes."""

from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from treecore.cart.arrays import Flags, Floats, Ints, Numbers

UNDECIDED = -1
IS_PRESENT = np.inf  # every value is below it, so this threshold parts present from missing


class Rule(NamedTuple):
    """A threshold, or one group of level codes for each branch."""

    feature: int
    threshold: float = np.nan
    missing: int = UNDECIDED  # the branch for rows that lack the value, if one was learned
    strict: bool = False  # a value equal to the threshold joins the higher values
    groups: tuple[tuple[int, ...], ...] = ()
    flipped: bool = False  # the higher values take the first branch
    surrogates: tuple["Surrogate", ...] = ()

    @property
    def n_branches(self) -> int:
        return max(2, len(self.groups), self.missing + 1) if self.groups else 2

    def mirrored(self) -> "Rule":
        """The same two children, in the other order."""
        missing = self.missing if self.missing == UNDECIDED else 1 - self.missing
        flipped = not (self.flipped or self.groups)
        return self._replace(missing=missing, groups=self.groups[::-1], flipped=flipped)


class Surrogate(NamedTuple):
    """A stand-in question for rows that cannot answer a node's own."""

    rule: Rule
    agreement: float  # the share of rows that it sends the same way as the node's question


def branches(rules: Sequence[Rule], asked: Ints, columns: Floats, rows: Ints) -> Ints:
    """The branch that `rows[i]` takes at `rules[asked[i]]`, or UNDECIDED."""
    taken = _answers(rules, asked, columns, rows)
    lost = np.flatnonzero(taken == UNDECIDED)
    rank = 0
    while len(lost):
        lost = lost[np.array([len(rule.surrogates) > rank for rule in rules])[asked[lost]]]
        stand_ins = [r.surrogates[rank].rule if len(r.surrogates) > rank else r for r in rules]
        taken[lost] = _answers(stand_ins, asked[lost], columns, rows[lost])
        lost = lost[taken[lost] == UNDECIDED]
        rank += 1
    return taken


def _answers(rules: Sequence[Rule], asked: Ints, columns: Floats, rows: Ints) -> Ints:
    def each(field: str, kind: type) -> Numbers:
        return np.fromiter(map(attrgetter(field), rules), kind, len(rules))

    threshold, groups = each("threshold", float), [rule.groups for rule in rules]
    values = columns.take((each("feature", int) * columns.shape[1]).take(asked) + rows)
    highest_low = np.where(each("strict", bool), np.nextafter(threshold, -np.inf), threshold)
    is_second = (values > highest_low.take(asked)) ^ each("flipped", bool).take(asked)
    taken: Ints = is_second.astype(np.intp)
    blank = np.isnan(values)
    if any(groups):
        # One sorted key for each (rule, level) pair lets a single search serve every rule.
        stride = 1 << 32
        pairs = [
            (number * stride + code, branch)
            for number, rule_groups in enumerate(groups)
            for branch, codes in enumerate(rule_groups)
            for code in codes
        ]
        keys, targets = np.array(sorted(pairs)).T
        named = np.flatnonzero(np.isnan(highest_low)[asked] & ~blank)
        wanted = asked[named] * stride + values[named].astype(np.intp)
        found = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
        taken[named] = np.where(keys[found] == wanted, targets[found], UNDECIDED)
    if blank.any():
        taken[blank] = each("missing", int)[asked[blank]]
    return taken


def midpoints(low: Floats, high: Floats, strict: Flags | bool) -> Floats:
    """Thresholds between neighbouring values. Where `high` is infinite they are IS_PRESENT."""
    middle = low / 2 + high / 2
    # Halfway from 5.1 to 5.2 must be the 5.15 that is printed, not 5.1499999999999995.
    with np.errstate(all="ignore"):
        scale = 10.0 ** (13 - np.floor(np.log10(np.maximum(np.abs(low), np.abs(high)))))
        tidy = np.round(middle * scale) / scale + 0.0
    middle = np.where((low < tidy) & (tidy < high), tidy, middle)
    # Adjacent floats have nothing between them.
    between = (low < middle) & (middle < high) | np.isinf(high)
    return np.where(between, middle, np.where(strict, high, low))
