"""The gain of one split, worked from the rows themselves, and the digits to print it with."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from treecore.cart import criteria
from treecore.cart.arrays import Ints
from treecore.cart.rules import UNDECIDED, Rule, branches
from treecore.cart.tree import Node, Tree

IMPURITY_NAMES = {
    "gini": "Gini",
    "entropy": "entropy",
    "gain_ratio": "entropy",
    "squared_error": "variance",
}


@dataclass(frozen=True)
class Group:
    rows: int
    counts: tuple[int, ...]  # empty for regression
    mean: float
    impurity: float


@dataclass(frozen=True)
class Working:
    rule: Rule
    parent: Group  # the rows that can answer the rule
    children: tuple[Group, ...]
    left_out: int  # rows that cannot, which lower the gain in proportion

    @property
    def after(self) -> float:
        return sum(child.rows * child.impurity for child in self.children) / self.parent.rows

    @property
    def gain(self) -> float:
        drop = self.parent.impurity - self.after
        share = self.parent.rows / (self.parent.rows + self.left_out)
        return drop * share if drop > criteria.TIE * self.parent.impurity else 0.0

    @property
    def split_information(self) -> float:
        return float(criteria.split_information(np.array([c.rows for c in self.children])))

    @property
    def gain_ratio(self) -> float:
        return self.gain / (self.split_information or 1.0)

    @property
    def largest(self) -> int:
        return int(np.argmax([child.rows for child in self.children]))


def group_of(tree: Tree, rows: Ints) -> Group:
    y = tree.data.y[rows]
    if not tree.data.classes:
        spread = y - y[:1]
        return Group(len(y), (), y.mean(), spread.var()) if len(y) else Group(0, (), math.nan, 0.0)
    counts = np.bincount(y, minlength=len(tree.data.classes))
    impurity = float(criteria.impurity(tree.criterion, counts, max(len(y), 1)))
    return Group(len(y), tuple(counts.tolist()), math.nan, impurity)


def work_out(node: Node, rule: Rule) -> Working:
    tree, rows = node.tree, node.rows
    taken = branches([rule._replace(surrogates=())], np.zeros_like(rows), tree.data.columns, rows)
    order = np.argsort(taken, kind="stable")
    edges = np.searchsorted(taken[order], np.arange(rule.n_branches))
    left_out, *parts = np.split(rows[order], edges)
    children = tuple(group_of(tree, part) for part in parts)
    return Working(rule, group_of(tree, rows[taken != UNDECIDED]), children, len(left_out))


def impurity_formula(tree: Tree, group: Group, most_classes: int) -> str:
    """The sum that gives the group's impurity, cut short if it has more classes than this."""
    if tree.criterion == "squared_error":
        return f"{amount(group.impurity * group.rows)} ÷ {group.rows:,}"
    shares = [f"{count}/{group.rows}" for count in group.counts if count]
    if tree.criterion == "gini":
        terms, most = ["1", *(f"({share})²" for share in shares)], most_classes + 1
    else:
        terms, most = ["", *(f"{share} log₂({share})" for share in shares)], most_classes
    return " − ".join(terms if len(terms) <= most else [*terms[: most - 1], "…"]).strip()


def decimals_for(scale: float, apart: Iterable[float] = ()) -> int:
    """Three significant digits of `scale`, and more where it takes them to tell `apart` apart."""
    fewest = max(0, 2 - math.floor(math.log10(scale))) if scale > 0 else 3
    values = {round(value, fewest + 6) for value in apart}
    return next(
        decimals
        for decimals in range(fewest, fewest + 7)
        if len({round(value, decimals) for value in values}) == len(values)
    )


def fixed(value: float, decimals: int) -> str:
    if value == 0:
        return "0"
    text = f"{value:,.{decimals}f}" if decimals < 10 and abs(value) < 1e15 else f"{value:.4g}"
    return text.replace("-", "−")


def amount(value: float, spread: float | None = None) -> str:
    """A number to three significant digits, or to as many as show a difference of `spread`."""
    text = fixed(value, decimals_for(min(abs(value), spread or math.inf)))
    return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text


def percent(share: float, decimals: int = 0) -> str:
    """Never 0% or 100% unless it is exactly so."""
    while decimals < 6 and 0 < share < 1 and round(100 * share, decimals) in (0, 100):
        decimals += 1
    return f"{share:.{decimals}%}"


def counted(count: int, one: str, many: str = "") -> str:
    return f"1 {one}" if count == 1 else f"{count:,} {many or one + 's'}"


def prediction_text(node: Node) -> str:
    data = node.tree.data
    if data.classes:
        return data.class_names[int(node.prediction)]
    return amount(node.prediction, math.sqrt(node.tree.root.impurity))
