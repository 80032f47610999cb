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
    spec = axis(shorten(along.feature.name, 40) if title else "", range=along.extent, type="linear")
    # Plotly's own ticks follow a zoom, but would run on into a strip and give "missing" a number.
    if along.feature.kind == "number" and not along.missing:
        return spec
    ticks, texts = ticks_of(along, MOST_LABELS if along.feature.levels else 7)
    labels = list(map(plain, texts))
    if along.missing:
        ticks, labels = np.append(ticks, sum(along.missing) / 2), [*labels, "<i>missing</i>"]
    return spec | {"tickvals": ticks, "ticktext": labels, "showgrid": False}


def ticks_of(along: Axis, most: int) -> tuple[Floats, list[str]]:
    feature, (low, high) = along.feature, along.present
    if feature.levels:
        ticks = np.arange(0.0, len(feature.levels), math.ceil(len(feature.levels) / most))
        return ticks, [shorten(value_text(feature, tick), 14) for tick in ticks]
    if feature.kind == "date":
        unit = DAY if high - low > 8 * DAY else 1
        ticks = np.linspace(low, high, 2 * (most // 2) + 1)[1::2] // unit * unit
        return ticks, [value_text(feature, tick) for tick in ticks]
    # The first tick keeps clear of the label "missing".
    ticks = round_numbers(low + (high / 12 - low / 12) * bool(along.missing), high, most)
    return ticks, [number_text(tick, 14) for tick in ticks]


def round_numbers(low: float, high: float, most: int) -> Floats:
    least_step = high / most - low / most
    unit = 10.0 ** math.floor(math.log10(least_step))
    step = next((unit * times for times in (1, 2, 5) if unit * times >= least_step), 10 * unit)
    return np.arange(math.ceil(low / step), math.floor(high / step) + 1, dtype=float) * step
