"""Cross-validated error as a curve, a table and a heat map; and the weakest link's arithmetic."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from treecore.cart.arrays import Floats, Ints, Numbers
from treecore.cart.criteria import TIE
from treecore.cart.dataset import Dataset
from treecore.cart.tree import Tree
from treecore.explain.arithmetic import amount, counted, decimals_for, fixed, percent
from treecore.figures.errors import error_line
from treecore.figures.markup import Content, Html, div, span, tag, toggle
from treecore.figures.palette import VALIDATION
from treecore.figures.picture import Spec
from treecore.scoring.tuning import Grid
from treecore.scoring.validation import CrossValidation, Link

LOWEST, SIMPLEST = "★", "▼"
_MARKS = {
    LOWEST: {"symbol": "star", "size": 15},
    SIMPLEST: {"symbol": "triangle-down", "size": 13},
    "○": {"symbol": "circle-open", "size": 22, "line": {"width": 2.5}},
}


def error_name(data: Dataset) -> str:
    return "error" if data.classes else "RMSE"


def error_text(data: Dataset, error: float) -> str:
    """All of a table's errors get the same decimals, so that they can be compared."""
    if data.classes:
        return percent(error, 1)
    return fixed(error, decimals_for(float(data.y.std()) / 2))


def validated_line(sizes: Numbers, errors: Floats, std_errors: Floats) -> Spec:
    cap = 3 if len(sizes) <= 40 else 0
    bars = {"array": std_errors, "color": VALIDATION, "thickness": 1.2, "width": cap}
    return error_line("cross-validation", sizes, errors) | {"error_y": bars}


def marker(mark: str, name: str, size: float, error: float) -> Spec:
    """`mark` is the character that stands for it in the text."""
    point = {"type": "scatter", "mode": "markers", "x": [size], "y": [error], "cliponaxis": False}
    return point | {"name": name, "hoverinfo": "skip", "marker": _MARKS[mark]}


def level_line(name: str, ends: list[int], error: float) -> Spec:
    line = {"type": "scatter", "mode": "lines", "x": ends, "y": [error, error], "name": name}
    return line | {"hoverinfo": "skip", "line": {"width": 1, "dash": "dash"}}


def path_table(
    result: CrossValidation, places: Ints, current: int | None, use: Callable[[int], Content]
) -> Html:
    """Smallest tree first, as rpart prints it."""
    tree, frame = result.path.tree, result.to_frame()
    cost, name = "alpha" if tree.settings.risk == "impurity" else "cp", error_name(tree.data)
    heads = ["Leaves", cost, f"Training {name}", f"Cross-validated {name}", "Standard error"]
    as_rpart = ["xerror", "xstd"] if tree.settings.missing == "surrogates" else []
    rows = []
    for at in places[::-1].tolist():
        row = frame.iloc[at]
        marks = LOWEST * (at == result.minimum) + SIMPLEST * (at == result.one_se)
        cells: list[Content] = [amount(row[cost])]
        cells += [error_text(tree.data, row[n]) for n in ("train_error", "error", "std_error")]
        cells += ["–" if np.isnan(row[n]) else fixed(row[n], 3) for n in as_rpart]
        head = tag("th", f"{int(row['leaves']):,} {marks}", scope="row")
        body = (tag("td", cell) for cell in [*cells, use(at)])
        rows.append(tag("tr", head, body, class_="chosen" if at == current else None))
    top = tag("tr", (tag("th", head, scope="col") for head in [*heads, *as_rpart, "Apply"]))
    table = tag("table", tag("thead", top), tag("tbody", rows), class_="listing")
    return div("scroll", table, tabindex=0)


def link_working(tree: Tree, link: Link) -> Html:
    risk, heading = "squared error", "Sum of squared errors"
    if tree.data.classes:
        is_impurity = tree.settings.risk == "impurity"
        risk, heading = (
            ("impurity × rows", "Impurity × rows") if is_impurity else ("errors", "Training errors")
        )
    is_free = link.risk_added <= TIE * link.risk_as_leaf
    scale = link.risk_as_leaf if is_free else link.risk_added
    decimals = 0 if risk == "errors" else decimals_for(scale / 10)
    # Worked from the figures as printed, so that a student who checks it gets the same.
    risks = [round(r, decimals) for r in (link.risk_as_leaf, link.risk_as_branch, link.root_risk)]
    as_leaf, as_branch, root = (fixed(value, decimals) for value in risks)
    link = replace(link, risk_as_leaf=risks[0], risk_as_branch=risks[1], root_risk=risks[2])
    ratio = amount(link.ratio, link.ratio / 10)
    cost = f"cp = {ratio} ÷ {root} ({risk} at the root) = {amount(link.cp)}"
    if tree.settings.risk == "impurity":
        cost = f"alpha = {ratio} ÷ {counted(link.n_rows, 'row')} = {amount(link.alpha)}"
    return div(
        "notes",
        div("", f"{heading}: {as_branch} with its {link.leaves:,} leaves, {as_leaf} as one leaf."),
        div(
            "",
            f"Added for each leaf saved: ({as_leaf} − {as_branch}) ÷ ({link.leaves:,} − 1) = ",
            tag("b", ratio),
        ),
        span("formula", cost),
    )


def cp_text(cp: float) -> str:
    return f"{cp:.2g}"


def heat_map(
    grid: Grid, data: Dataset, on_click: Callable[[int, int], str], chosen: tuple[int, int] | None
) -> Html:
    """The lower the error, the stronger the colour."""
    best = grid.best
    # The colour halves with each standard error, so differences that are only luck look small.
    unit = grid.std_error[best] or np.ptp(grid.error) / 4 or 1.0
    shares = 0.5 ** ((grid.error - grid.error[best]) / unit)

    def cell(row: int, column: int) -> Html:
        error, spread = (error_text(data, e[row, column]) for e in (grid.error, grid.std_error))
        leaves = counted(round(grid.leaves[row, column]), "leaf", "leaves")
        story = (
            f"Depth {grid.depths[row]}, cp {cp_text(grid.cps[column])}: cross-validated "
            f"{error_name(data)} {error} ± {spread}, with about {leaves}"
        )
        text = [f"{LOWEST} {error}" if (row, column) == best else error, tag("small", leaves)]
        look = {"style": f"--share:{shares[row, column]:.2f}", "title": story, "aria_label": story}
        return tag("td", toggle(text, on_click(row, column), (row, column) == chosen, **look))

    columns = range(len(grid.cps))
    head = tag("tr", tag("td"), (tag("th", f"cp {cp_text(cp)}", scope="col") for cp in grid.cps))
    rows = (
        tag("tr", tag("th", f"depth {depth}", scope="row"), (cell(row, at) for at in columns))
        for row, depth in enumerate(grid.depths)
    )
    return div("scroll", tag("table", tag("thead", head), tag("tbody", rows), class_="heat"))
