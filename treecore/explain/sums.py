"""The sums that lead from a split's counts to its gain, as they are printed."""

from typing import NamedTuple

from treecore.cart.dataset import MAX_CLASSES
from treecore.cart.tree import Tree
from treecore.explain.arithmetic import Group, Working, fixed, impurity_formula


class Equation(NamedTuple):
    sum: str  # up to and including its sign
    result: str

    def __str__(self) -> str:
        return f"{self.sum} {self.result}"


def impurity_sum(tree: Tree, group: Group, decimals: int) -> Equation:
    formula = impurity_formula(tree, group, MAX_CLASSES)
    return Equation(f"{formula} =", fixed(group.impurity, decimals))


def weighted_sum(working: Working, decimals: int, most_terms: int | None = None) -> Equation:
    rows, children = working.parent.rows, working.children
    terms = [f"{c.rows}/{rows} × {fixed(c.impurity, decimals)}" for c in children]
    if most_terms and len(terms) > most_terms:
        terms = [*terms[: most_terms - 1], "…"]
    from_printed = sum(c.rows / rows * round(c.impurity, decimals) for c in children)
    return _equation(" + ".join(terms), from_printed, working.after, decimals)


def gain_sum(working: Working, decimals: int) -> Equation:
    parent = working.parent
    difference = f"{fixed(parent.impurity, decimals)} − {fixed(working.after, decimals)}"
    from_printed = round(parent.impurity, decimals) - round(working.after, decimals)
    if working.left_out:
        rows = parent.rows + working.left_out
        difference = f"({difference}) × {parent.rows}/{rows} with a value"
        from_printed *= parent.rows / rows
    return _equation(difference, from_printed, working.gain, decimals)


def ratio_sum(working: Working, decimals: int) -> Equation:
    gain, sizes = round(working.gain, decimals), round(working.split_information, decimals)
    ratio = f"{fixed(gain, decimals)} ÷ {fixed(sizes, decimals)} (entropy of the branch sizes)"
    return _equation(ratio, gain / (sizes or 1), working.gain_ratio, decimals)


def _equation(sum_: str, from_printed: float, result: float, decimals: int) -> Equation:
    """A student who checks the rounded figures must not find an equals sign that is false."""
    sign = "=" if round(from_printed, decimals) == round(result, decimals) else "≈"
    return Equation(f"{sum_} {sign}", fixed(result, decimals))
