"""Worked sums in plain text, for solutions."""

from treecore.cart.dataset import MAX_CLASSES
from treecore.cart.tree import Tree
from treecore.explain.arithmetic import Group, Working, fixed, impurity_formula


def equation(sum_: str, from_printed: float, result: float, decimals: int) -> str:
    """A student who checks the rounded figures must not find an equals sign that is false."""
    sign = "=" if round(from_printed, decimals) == round(result, decimals) else "≈"
    return f"{sum_} {sign} {fixed(result, decimals)}"


def impurity_sum(tree: Tree, group: Group, decimals: int) -> str:
    return f"{impurity_formula(tree, group, MAX_CLASSES)} = {fixed(group.impurity, decimals)}"


def weighted_sum(working: Working, decimals: int) -> str:
    rows, children = working.parent.rows, working.children
    terms = " + ".join(f"{c.rows}/{rows} × {fixed(c.impurity, decimals)}" for c in children)
    from_printed = sum(c.rows / rows * round(c.impurity, decimals) for c in children)
    return equation(terms, from_printed, working.after, decimals)


def gain_sum(working: Working, decimals: int) -> str:
    parent = working.parent
    difference = f"{fixed(parent.impurity, decimals)} − {fixed(working.after, decimals)}"
    from_printed = round(parent.impurity, decimals) - round(working.after, decimals)
    if working.left_out:
        rows = parent.rows + working.left_out
        difference = f"({difference}) × {parent.rows}/{rows} with a value"
        from_printed *= parent.rows / rows
    return equation(difference, from_printed, working.gain, decimals)
