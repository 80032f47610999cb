"""The candidates at a node: bars for the best of them, and the gain at every threshold."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from treecore.cart.arrays import Floats, Ints
from treecore.cart.candidates import Candidates
from treecore.cart.dataset import Dataset
from treecore.cart.rules import IS_PRESENT
from treecore.explain.arithmetic import amount, fixed
from treecore.explain.regions import Axis
from treecore.figures.axes import round_numbers, ticks_of
from treecore.figures.markup import Content, Html, div, shorten, span, tag, toggle
from treecore.figures.palette import Palette

MOST_MARKS = 400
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


def histogram(
    rows: Dataset, feature: int, palette: Palette, cut: float | None = None, act: str | None = None
) -> Html:
    """The node's rows along one feature, stacked by class. A click or drag gives `act` an x."""
    along = _axis(rows, feature)
    description = f"A histogram of {along.feature.name} in this node."
    return _chart(along, _bars(rows, along, palette), [], cut, act, description)


def gain_curve(
    candidates: Candidates, feature: int, cut: float | None, palette: Palette, act: str
) -> Html:
    """Each threshold's gain, over the histogram. The scale is the same for every feature."""
    along = _axis(candidates.data, feature)
    indices, thresholds = marked_thresholds(candidates, feature)
    # With missing values a threshold has two gains. The line follows the better one.
    order = np.lexsort((-candidates.score[indices], ~candidates.allowed[indices], thresholds))
    order = order[np.diff(thresholds[order], prepend=-np.inf) > 0]
    score, allowed = candidates.score[indices[order]], candidates.allowed[indices[order]]
    top = 1.08 * candidates.score.max(initial=0.0) or 1.0
    x, y = _across(along, thresholds[order]), 100 - 100 * score / top
    points = np.array([f"{at:.1f},{up:.1f}" for at, up in zip(x, y, strict=True)], dtype=str)
    lines = [tag("polyline", points=" ".join(points[allowed]), class_="curve")]
    if not allowed.all():
        lines.append(tag("polyline", points=" ".join(points), class_="curve barred"))
    if len(points) <= 40:
        lines.append(tag("path", d="".join(f"M{p}h0" for p in points[allowed]), class_="dots"))
    name = "gain ratio" if candidates.settings.criterion == "gain_ratio" else "gain"
    ticks = [
        span("notch up", amount(tick), style=f"bottom:{100 * tick / top:.1f}%")
        for tick in round_numbers(0, top, most=3).tolist()
    ]
    description = (
        f"The {name} at each threshold of {along.feature.name}, over a histogram of the rows. "
        f"Its highest is {amount(score.max(initial=0.0))}."
    )
    marks = [_bars(candidates.data, along, palette), lines]
    return _chart(along, marks, [ticks, span("side", name)], cut, act, description)


def _chart(
    along: Axis, marks: Content, labels: Content, cut: float | None, act: str | None, about: str
) -> Html:
    """Plain SVG, stretched to fit: it changes at every step, and Plotly is too slow for that."""
    line = None
    if cut is not None and np.isfinite(cut):
        line = tag("path", d=f"M{_across(along, np.array(cut)):.2f},0V100", class_="cut")
    ticks, texts = ticks_of(along, most=5)
    below = (
        span("notch", text, style=f"left:{at:.1f}%")
        for at, text in zip(_across(along, ticks), texts, strict=True)
    )
    drawing = tag("svg", marks, line, viewBox="0 0 100 100", preserveAspectRatio="none")
    area = div(
        "area", drawing, labels, below, span("under", shorten(along.feature.name, 40)),
        data_act=act, data_drag=bool(act), data_across=" ".join(map(str, along.present)),
        title=act and "Click or drag to try a threshold",
    )  # fmt: skip
    return div("small-chart", area, role="img", aria_label=about)


def _bars(rows: Dataset, along: Axis, palette: Palette) -> list[Html]:
    present = ~np.isnan(rows.columns[along.index])
    x = _across(along, rows.columns[along.index, present])
    middles, bins = np.unique(x, return_inverse=True)
    # A few values get a bar each, so that no bar straddles a threshold.
    width = max(0.8 * np.diff(middles).min(initial=9.0), 0.7)
    if len(middles) > BINS:
        width, middles = 94 / BINS, (np.arange(BINS) + 0.5) * 100 / BINS
        bins = np.minimum(x * BINS // 100, BINS - 1).astype(np.intp)
    labels = rows.y[present] if rows.classes else np.zeros_like(bins)
    unit = 88 / np.bincount(bins).max(initial=1)
    paths, base = [], np.full(len(middles), 100.0)
    for label in np.unique(labels).tolist():
        height = unit * np.bincount(bins[labels == label], minlength=len(middles))
        bars = zip((middles - width / 2).tolist(), base.tolist(), height.tolist(), strict=True)
        outline = "".join(
            f"M{a:.1f},{b:.1f}v{-h:.1f}h{width:.1f}v{h:.1f}z" for a, b, h in bars if h
        )
        colour = palette.colour(label) if rows.classes else "#858585"
        paths.append(tag("path", d=outline, fill=colour, fill_opacity="0.6"))
        base -= height
    return paths


def _across(along: Axis, values: Floats) -> Floats:
    """From 0 at the left to 100 at the right."""
    low, high = along.present
    return 100 * ((values / 2 - low / 2) / (high / 2 - low / 2))


def _axis(rows: Dataset, feature: int) -> Axis:
    """An axis that spans only the node's own values."""
    described, values = rows.features[feature], rows.columns[feature]
    return Axis.of(feature, replace(described, column=values[~np.isnan(values)]))
