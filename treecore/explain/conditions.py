"""What must be true of a row for it to reach a node: one merged condition for each feature."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from treecore.cart.arrays import Flags, Floats, Ints
from treecore.cart.dataset import UNSEEN, Feature
from treecore.cart.rules import IS_PRESENT, UNDECIDED, Rule, branches
from treecore.cart.tree import Node, Tree
from treecore.cart.wording import threshold_text


class Bound(NamedTuple):
    value: float
    inclusive: bool


NO_LOW, NO_HIGH = Bound(-math.inf, False), Bound(math.inf, False)


class Detour(NamedTuple):
    """A question at which surrogates place the rows that cannot answer it."""

    node_number: int
    rule: Rule
    branch: int  # the one that the row must take
    fallback: int

    def allows(self, columns: Floats) -> Flags:
        answered = answers(own_question(self.rule), columns) != UNDECIDED
        taken = answers(self.rule, columns)
        return np.asarray(
            answered | (np.where(taken == UNDECIDED, self.fallback, taken) == self.branch)
        )


@dataclass(frozen=True)
class Condition:
    """The values of one feature that pass every question about it on the way to a node."""

    column: int
    feature: Feature
    low: Bound = NO_LOW
    high: Bound = NO_HIGH
    levels: frozenset[int] = frozenset()  # the codes that pass, with UNSEEN for a new level
    named: frozenset[int] = frozenset()  # those of them that the last question names
    missing: bool = True  # whether a missing value passes
    learned: bool = False  # whether training rows taught a question where missing values go
    detours: tuple[Detour, ...] = ()  # further tests for the values that cannot answer

    @classmethod
    def anything(cls, column: int, feature: Feature) -> Self:
        unseen = [UNSEEN] if feature.kind == "category" else []
        codes = frozenset([*range(len(feature.levels)), *unseen])
        return cls(column, feature, levels=codes, named=codes - {UNSEEN})

    def narrowed(self, node: Node, branch: int) -> Self:
        """This condition, and also the answer that leads down one of the node's branches."""
        rule = node.rule
        takes_strays = bool(rule.surrogates) or branch == node.fallback
        learned = rule.missing != UNDECIDED
        low, high, levels, named = self.low, self.high, self.levels, self.named
        if self.feature.levels:
            mine = codes_down(self.feature, rule, branch)
            strays = levels.difference(*rule.groups) if rule.groups and takes_strays else ()
            levels, named = levels & mine.union(strays), (levels & mine) - {UNSEEN}
        elif branch == rule.flipped:
            high = min(high, Bound(rule.threshold, not rule.strict))
        else:
            low = max(low, Bound(rule.threshold, rule.strict), key=lambda b: (b[0], not b[1]))
        detour = [Detour(node.number, rule, branch, node.fallback)] if rule.surrogates else []
        return replace(
            self,
            low=low,
            high=high,
            levels=levels,
            named=named,
            missing=self.missing and (branch == rule.missing if learned else takes_strays),
            learned=self.learned or learned,
            detours=(*self.detours, *detour),
        )

    def holds(self, columns: Floats) -> Flags:
        values = columns[self.column]
        if self.feature.levels:
            passes = np.isin(values, list(self.levels))
        else:
            passes = values >= self.low.value if self.low.inclusive else values > self.low.value
            passes &= values <= self.high.value if self.high.inclusive else values < self.high.value
        passes[np.isnan(values)] = self.missing
        for detour in self.detours:
            passes &= detour.allows(columns)
        return passes

    @cached_property
    def text(self) -> str:
        """With thresholds as short as the table allows."""
        return self._text(exact=False)

    @cached_property
    def exact_text(self) -> str:
        return self._text(exact=True)

    @property
    def has_alternatives(self) -> bool:
        return self._has_values and ((self.missing and self.learned) or len(self.named) > 1)

    @cached_property
    def note(self) -> str:
        """The values that also pass, though the text does not name them; empty if none do."""
        levels, name = self.feature.levels, self.feature.name
        others = [levels[code] for code in sorted(self.levels - self.named - {UNSEEN})]
        others += ["missing"] * (self.missing and not self.learned)
        if UNSEEN in self.levels or (self.missing and self.feature.kind == "ordered"):
            others.append("a new level")
        if not others:
            return ""
        values = " or ".join(others)
        if self.detours:
            nodes = " and ".join(f"node {detour.node_number}" for detour in self.detours)
            return f"If {name} is {values}, the stand-in questions of {nodes} decide."
        return f"This also holds if {name} is {values}."

    @property
    def _has_values(self) -> bool:
        return bool(self.named) if self.feature.levels else self.low.value < IS_PRESENT

    def _text(self, exact: bool) -> str:
        feature, name = self.feature, self.feature.name
        if not self._has_values:
            return f"{name} is missing"
        low, high = (
            threshold_text(feature, bound.value, exact) if math.isfinite(bound.value) else ""
            for bound in (self.low, self.high)
        )
        below = f"{name} {'≤' if self.high.inclusive else '<'} {high}"
        if len(self.named) < len(feature.levels):
            text = f"{name} is {' or '.join(feature.levels[code] for code in sorted(self.named))}"
        elif low and high:
            text = f"{low} {'≤' if self.low.inclusive else '<'} {below}"
        elif low:
            text = f"{name} {'≥' if self.low.inclusive else '>'} {low}"
        else:
            text = below if high else f"{name} is present"
        return f"{text} or missing" if self.missing and self.learned else text


def own_question(rule: Rule) -> Rule:
    return rule._replace(surrogates=())


def answers(rule: Rule, columns: Floats) -> Ints:
    """The branch that each encoded row takes at one rule, or UNDECIDED."""
    rows = np.arange(columns.shape[1])
    return branches([rule], np.zeros_like(rows), columns, rows)


def codes_down(feature: Feature, rule: Rule, branch: int) -> frozenset[int]:
    """The levels that a rule itself sends down a branch."""
    if rule.groups:
        return frozenset(rule.groups[branch] if branch < len(rule.groups) else ())
    codes = range(UNSEEN if feature.kind == "category" else 0, len(feature.levels))
    return frozenset(code for code in codes if branch_of(rule, code) == branch)


def branch_of(rule: Rule, value: float) -> int:
    """The branch that a threshold gives a value that is present."""
    is_high = value >= rule.threshold if rule.strict else value > rule.threshold
    return int(is_high != rule.flipped)


def conditions_of(node: Node) -> tuple[Condition, ...]:
    """In the order in which their features are first asked about."""
    merged: dict[int, Condition] = {}
    for parent, child in pairwise(node.lineage):
        merged = _extended(merged, parent, child.branch)
    return tuple(merged.values())


def leaf_conditions(tree: Tree) -> Iterator[tuple[Node, tuple[Condition, ...]]]:
    """Each leaf from left to right, with its conditions."""
    stack: list[tuple[Node, dict[int, Condition]]] = [(tree.root, {})]
    while stack:
        node, merged = stack.pop()
        if node.is_leaf:
            yield node, tuple(merged.values())
        children = list(enumerate(node.children))[::-1]
        stack += [(child, _extended(merged, node, branch)) for branch, child in children]


def _extended(merged: dict[int, Condition], node: Node, branch: int) -> dict[int, Condition]:
    column = node.rule.feature
    so_far = merged.get(column) or Condition.anything(column, node.feature)
    return merged | {column: so_far.narrowed(node, branch)}
