"""The candidates at a node: bars for the best of them, and the gain at every threshold."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from treecore.cart.arrays import Floats, Ints
from treecore.cart.candidates import Candidates
from treecore.cart.dataset import Dataset
from treecore.cart.rules import IS_PRESENT
from treecore.explain.arithmetic import fixed
from treecore.explain.narration import question
from treecore.explain.regions import Axis
from treecore.figures.axes import axis_spec
from treecore.figures.markup import Html, div, span, toggle
from treecore.figures.palette import ACCENT, Palette
from treecore.figures.picture import Figure, Spec, axis, plain, upright_line

MOST_MARKS = 160
BINS = 28


def gain_bar(
    label: str, act: str, is_on: bool, score: float | None, top: float, decimals: int
) -> Html:
    """A row to click. With no score it shows the label alone."""
    parts = [span("name", label)]
    if score is not None:
        fill = span("fill", style=f"width:{100 * score / (top or 1):.1f}%")
        parts = [fill, *parts, span("number", fixed(score, decimals))]
    return toggle(parts, act, is_on, class_="gain-bar", title=label)


def bar_list(bars: Iterable[Html], label: str) -> Html:
    return div("bars", bars, role="group", aria_label=label)


def marked_thresholds(candidates: Candidates, feature: int) -> tuple[Ints, Floats]:
    """The candidates to draw, and their thresholds.

    Where there are too many, each stretch is stood for by its best, so that no peak is lost.
    """
    whole = candidates.spans[feature]
    indices = np.arange(whole.start, whole.stop)
    if len(indices) > MOST_MARKS:
        score = np.where(candidates.allowed, candidates.score, -1)
        indices = np.array([p[score[p].argmax()] for p in np.array_split(indices, MOST_MARKS)])
    thresholds = np.array([rule.threshold for rule in candidates.rules(indices)])
    return indices[thresholds != IS_PRESENT], thresholds[thresholds != IS_PRESENT]


def histogram(rows: Dataset, feature: int, palette: Palette, cut: float | None = None) -> Figure:
    """The node's rows along one feature, stacked by class."""
    along = _axis(rows, feature)
    values, (low, high) = rows.columns[feature], along.present
    present = ~np.isnan(values)
    distinct = np.unique(values[present])
    if len(distinct) <= BINS:
        # A bar at each value, so that no bar straddles a threshold.
        middles, bins = distinct, np.searchsorted(distinct, values[present])
        width = max(0.8 * np.diff(distinct).min(initial=(high - low) / 12), (high - low) / 150)
    else:
        width = (high - low) / BINS
        middles = low + width * (np.arange(BINS) + 0.5)
        bins = np.minimum((values[present] - low) // width, BINS - 1).astype(np.intp)
    labels = rows.y[present] if rows.classes else np.zeros_like(bins)
    # One path a class: bar traces would take most of a step's time to draw.
    shapes, base = [], np.zeros(len(middles))
    for label in np.unique(labels).tolist():
        top = base + np.bincount(bins[labels == label], minlength=len(middles))
        bars = zip(
            (middles - 0.47 * width).tolist(),
            (middles + 0.47 * width).tolist(),
            base,
            top,
            strict=True,
        )
        path = "".join(f"M{x0!r},{y0}H{x1!r}V{y1}H{x0!r}Z" for x0, x1, y0, y1 in bars if y1 > y0)
        colour = palette.colour(label) if rows.classes else "#858585"
        style = {"fillcolor": colour + "80", "line": {"width": 0}, "layer": "below"}
        shapes.append({"type": "path", "path": path, "yref": "y2", **style})
        base = top
    tallest = base.max(initial=1.0) * 1.15
    if cut is not None and np.isfinite(cut):
        shapes.append(upright_line(cut, color=ACCENT, width=2.5))
    layout = {
        "xaxis": axis_spec(along) | {"fixedrange": True, "showgrid": False},
        "yaxis": {"visible": False, "fixedrange": True, "range": [0, 1]},
        "yaxis2": {"visible": False, "fixedrange": True, "range": [0, tallest], "overlaying": "y"},
        "shapes": shapes,
        "hovermode": "x",
    }
    description = f"A histogram of {along.feature.name} in this node."
    return Figure([{"type": "scatter", "x": [], "y": [], "yaxis": "y2"}], layout, description)


def gain_curve(
    candidates: Candidates, feature: int, cut: float | None, palette: Palette, decimals: int
) -> Figure:
    """Each threshold's gain, over the histogram. The scale is the same for every feature."""
    under = histogram(candidates.data, feature, palette, cut)
    indices, thresholds = marked_thresholds(candidates, feature)
    rules = candidates.rules(indices)
    score, allowed = candidates.score[indices], candidates.allowed[indices]
    name = "gain ratio" if candidates.settings.criterion == "gain_ratio" else "gain"
    texts = [
        f"{plain(question(candidates.data, rule))}<br>{name} {fixed(value, decimals)}"
        + ("" if is_allowed else "<br>not allowed: too small a leaf")
        for rule, value, is_allowed in zip(rules, score.tolist(), allowed.tolist(), strict=True)
    ]
    # With missing values a threshold has two gains. The line follows the better one.
    better = np.lexsort((-score, thresholds))
    better = better[np.diff(thresholds[better], prepend=-np.inf) > 0]
    curve: Spec = {
        "type": "scatter",
        "mode": "lines+markers" if len(better) <= 40 else "lines",
        "x": thresholds[better],
        "text": [texts[at] for at in better],
        "hovertemplate": "%{text}<extra></extra>",
    }
    traces = [curve | {"y": np.where(allowed, score, np.nan)[better], "line": {"width": 2}}]
    if not allowed.all():
        barred = {"line": {"width": 1, "dash": "dot"}, "marker": {"symbol": "x-open"}}
        traces.append(curve | barred | {"y": np.where(allowed, np.nan, score)[better]})
    top = 1.1 * candidates.score.max(initial=0.0) or 1.0
    upright = axis(name, range=[-0.04 * top, top], fixedrange=True, nticks=4, showgrid=False)
    under.layout["yaxis2"]["range"][0] = -0.04 * under.layout["yaxis2"]["range"][1]
    return Figure(
        traces + under.data,
        under.layout | {"yaxis": upright},
        f"The {name} at each threshold, at most {fixed(score.max(initial=0), decimals)}. "
        + under.description,
    )


def _axis(rows: Dataset, feature: int) -> Axis:
    """An axis that spans only the node's own values."""
    described, values = rows.features[feature], rows.columns[feature]
    return Axis.of(feature, replace(described, column=values[~np.isnan(values)]))
