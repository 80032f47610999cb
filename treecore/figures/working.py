"""The arithmetic of a split, as a table with the real counts in it."""

import numpy as np

from treecore.cart.dataset import Dataset
from treecore.cart.tree import Tree
from treecore.cart.wording import answer_text, value_text
from treecore.explain.arithmetic import (
    IMPURITY_NAMES,
    Group,
    Working,
    amount,
    counted,
    fixed,
    impurity_formula,
)
from treecore.explain.sums import Equation, gain_sum, ratio_sum, weighted_sum
from treecore.figures.markup import Html, div, join, span, tag
from treecore.figures.palette import Palette

MOST_TERMS = 3
MOST_CHILDREN = 12
MOST_LEVELS = 40


def working_table(tree: Tree, working: Working, decimals: int, with_gain: bool = True) -> Html:
    """Without the gain it shows only how the rows divide."""
    feature = tree.data.features[working.rule.feature]
    whole = "Rows with a value" if working.left_out else "This node"
    groups = [(whole, working.parent)] + [
        (answer_text(feature, working.rule, branch), child)
        for branch, child in enumerate(working.children[:MOST_CHILDREN])
    ]
    table = groups_table(tree, groups, decimals if with_gain else None)
    more = len(working.children) - MOST_CHILDREN
    return join(
        table,
        div("aside", f"And {more:,} more branches.") if more > 0 else None,
        _gain_lines(tree, working, decimals) if with_gain else None,
    )


def groups_table(tree: Tree, groups: list[tuple[str, Group]], decimals: int | None) -> Html:
    palette = Palette.of(tree.data)
    head = ["", "rows", "classes" if palette.names else "mean"]
    head += [] if decimals is None else [IMPURITY_NAMES[tree.criterion]]
    rows = []
    for place, (name, group) in enumerate(groups):
        cells = [f"{group.rows:,}", _contents(tree, group, palette)]
        if decimals is not None:
            formula = impurity_formula(tree, group, MOST_TERMS)
            result = tag("b", fixed(group.impurity, decimals))
            cells.append(join(span("formula", formula, " = "), result))
        label = tag("th", f"↳ {name}" if place else name, scope="row", title=name)
        rows.append(tag("tr", label, (tag("td", cell) for cell in cells)))
    heading = tag("tr", (tag("th", name, scope="col") for name in head))
    return tag("table", tag("thead", heading), tag("tbody", rows), class_="working")


def level_table(rows: Dataset, feature: int, palette: Palette) -> Html:
    """The node's rows in each level of a category: its histogram."""
    described, lines = rows.features[feature], []
    codes, places, sizes = np.unique(rows.columns[feature], return_inverse=True, return_counts=True)
    for place in np.sort(np.argsort(-sizes, kind="stable")[:MOST_LEVELS]):
        name, y = value_text(described, codes[place]), rows.y[places == place]
        mix = f"mean {amount(y.mean(), palette.high - palette.low)}"
        if rows.classes:
            mix = palette.bar(np.bincount(y, minlength=len(rows.classes)).tolist())
        cells = tag("td", counted(len(y), "row")), tag("td", mix)
        lines.append(tag("tr", tag("th", name, scope="row", title=name), cells))
    more = len(codes) - MOST_LEVELS
    rest = div("aside", f"And {more:,} rarer levels.") if more > 0 else None
    return div("bars", tag("table", tag("tbody", lines), class_="working"), rest, tabindex=0)


def _contents(tree: Tree, group: Group, palette: Palette) -> str:
    if not group.rows:
        return "none"
    if not palette.names:
        return amount(group.mean, tree.root.impurity**0.5)
    if len(palette.names) > 4:
        return palette.bar(group.counts)
    return join(
        span("count", palette.mark(place), f"{count:,}", title=palette.names[place])
        for place, count in enumerate(group.counts)
    )


def _gain_lines(tree: Tree, working: Working, decimals: int) -> Html:
    sums = {
        "Weighted": weighted_sum(working, decimals, MOST_TERMS),
        "Gain": gain_sum(working, decimals),
    }
    if tree.criterion == "gain_ratio":
        sums["Gain ratio"] = ratio_sum(working, decimals)
    lines = (
        div("", span("name", name), f"{line.sum} ", tag("b", line.result), _rounding(line))
        for name, line in sums.items()
    )
    return div("sums", lines)


def _rounding(line: Equation) -> Html | None:
    return span("aside spaced", "(worked without rounding)") if line.sum.endswith("≈") else None
