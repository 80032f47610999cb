"""A feature along a chart's axis."""

import math

import numpy as np

from treecore.cart.arrays import Floats, Ints
from treecore.cart.wording import DAY, number_text, value_text
from treecore.explain.regions import Axis
from treecore.figures.markup import shorten
from treecore.figures.picture import Spec, axis, plain

MOST_LABELS = 12


def positions(along: Axis, values: Floats, rows: Ints) -> Floats:
    """Where to draw values. Rows are spread across a band or strip, each always to one place."""
    spread = scatter(rows, along.index)
    placed = values + 0.7 * spread if along.feature.levels else values
    if along.missing:
        low, high = along.missing
        placed = np.where(np.isnan(values), low + (high - low) * (0.5 + 0.7 * spread), placed)
    return placed


def scatter(rows: Ints, salt: int) -> Floats:
    """From -0.5 to 0.5, with no pattern, and the same for the same row."""
    return np.random.default_rng(salt).random(1009)[rows % 1009] - 0.5


def axis_spec(along: Axis, title: bool = True) -> Spec:
    feature, (low, high) = along.feature, along.present
    spec = axis(shorten(feature.name, 40) if title else "", range=along.extent, type="linear")
    if feature.kind == "number" and not along.missing:
        return spec
    if feature.levels:
        ticks = np.arange(0.0, len(feature.levels), math.ceil(len(feature.levels) / MOST_LABELS))
        labels = [plain(shorten(value_text(feature, tick), 14)) for tick in ticks]
    elif feature.kind == "date":
        ticks = np.linspace(low, high, 9)[1::2]
        unit = DAY if high - low > 8 * DAY else 1
        ticks = ticks // unit * unit
        labels = [value_text(feature, tick) for tick in ticks]
    else:
        # Plotly's own ticks would run on into the strip, and give missing values a number.
        ticks = _round_numbers(low + (high - low) / 40, high)
        labels = [number_text(tick, 12) for tick in ticks]
    if along.missing:
        ticks, labels = np.append(ticks, sum(along.missing) / 2), [*labels, "<i>missing</i>"]
    return spec | {"tickvals": ticks, "ticktext": labels, "showgrid": False}


def _round_numbers(low: float, high: float) -> Floats:
    unit = 10.0 ** math.floor(math.log10((high - low) / 7))
    step = next(unit * times for times in (1, 2, 5, 10) if (high - low) / (unit * times) <= 7)
    return np.arange(math.ceil(low / step), math.floor(high / step) + 1, dtype=float) * step
