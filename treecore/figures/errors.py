"""Error against the size of the tree."""

import math

import numpy as np

from treecore.cart.arrays import Floats, Ints, Numbers
from treecore.cart.dataset import Dataset
from treecore.figures.palette import TEST, TRAIN, VALIDATION
from treecore.figures.picture import Spec, axis

_STYLES = {
    "train": (TRAIN, "dot", "circle"),
    "test": (TEST, "solid", "square"),
    "cross-validation": (VALIDATION, "solid", "diamond"),
}


def error_line(name: str, sizes: Numbers, errors: Floats) -> Spec:
    """`name` is "train", "test" or "cross-validation"; each has one look everywhere."""
    colour, dash, symbol = _STYLES[name]
    return {
        "type": "scatter",
        "mode": "lines+markers" if len(sizes) <= 60 else "lines",
        "name": name,
        "x": sizes,
        "y": errors,
        "line": {"color": colour, "dash": dash, "width": 2.2},
        "marker": {"symbol": symbol, "size": 6},
    }


def error_layout(data: Dataset, size_axis: Spec) -> Spec:
    upright = (
        axis("error rate", tickformat=".0%", hoverformat=".1%") if data.classes else axis("RMSE")
    )
    return {
        "xaxis": size_axis | {"fixedrange": True, "showgrid": False},
        "yaxis": upright | {"rangemode": "tozero", "fixedrange": True, "nticks": 6},
        "showlegend": True,
        "legend": {"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom"},
        "hovermode": "x",
    }


def leaves_axis(most: int) -> Spec:
    """Logarithmic for a large tree, whose small subtrees are the ones that matter."""
    if most <= 30:
        return axis("leaves", dtick=math.ceil(most / 12))
    ticks = np.outer(10 ** np.arange(7), [1, 2, 5] if most < 2_000 else [1]).ravel()
    return axis("leaves", type="log", tickvals=ticks[ticks <= most])


def subtrees_drawn(count: int, *kept: int, most: int = 300) -> Ints:
    """Places on a pruning path: all of them, or for a long one mostly its small subtrees."""
    if count <= most:
        return np.arange(count)
    places = count - np.geomspace(1, count, most).round().astype(np.intp)
    return np.unique(np.append(places, kept).astype(np.intp))


def subtree_near(leaves: Ints, x: float) -> int:
    """The subtree that a click on the leaves axis means."""
    return int(np.abs(np.log(leaves) - math.log(max(x, 1))).argmin())
