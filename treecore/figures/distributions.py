"""A column's values, with each bar divided by class or tinted by the target's mean."""

import math

import numpy as np

from treecore.explain.arithmetic import amount, counted
from treecore.figures.markup import Html, shorten, tag
from treecore.figures.matrices import MOST_CLASSES_NAMED
from treecore.figures.palette import Palette
from treecore.figures.picture import Figure, Spec, axis, plain
from treecore.work.survey import Distribution

PATTERNS = ("", "/", ".", "\\", "x", "-")  # so that classes differ in more than colour


def spark(spread: Distribution, palette: Palette) -> Html:
    """The chart in miniature, less the missing values."""
    counts = spread.counts[:-1]
    tops = counts.cumsum(axis=1) * 100 / max(counts.sum(axis=1).max(initial=0), 1)
    outlines: dict[str, str] = {}
    for bar, place in np.argwhere(counts).tolist():
        colour = palette.colour(place if palette.names else spread.means[bar])
        top, foot = 100 - tops[bar, place], 100 - (tops[bar, place - 1] if place else 0)
        outlines[colour] = f"{outlines.get(colour, '')}M{bar} {foot:.0f}V{top:.0f}h.86V{foot:.0f}z"
    return tag(
        "svg", (tag("path", d=outline, fill=colour) for colour, outline in outlines.items()),
        class_="spark", viewBox=f"0 0 {max(len(counts), 6)} 100", preserveAspectRatio="none",
        aria_hidden="true",
    )  # fmt: skip


def distribution_figure(spread: Distribution, palette: Palette, name: str) -> Figure:
    count = len(spread.labels) - (not spread.counts[-1].any())
    places = np.arange(count, dtype=float)
    places[len(spread.labels) - 1 :] += len(spread.edges) / 8  # missing is not on the scale
    bars: Spec = {"type": "bar", "x": places, "width": 0.88, "textposition": "none"}
    bars["hovertemplate"] = "%{text}<extra></extra>"
    stories = [_story(spread, palette, bar) for bar in range(count)]
    bars["text"] = ["<br>".join(map(plain, story)) for story in stories]
    if palette.names:
        traces = [
            bars
            | {"y": spread.counts[:count, k], "name": plain(shorten(label, 14))}
            | {"marker": {"color": palette.colours[k], "pattern": _pattern(k)}}
            for k, label in enumerate(palette.names)
        ]
    else:
        colours = [palette.colour(mean) for mean in spread.means[:count]]
        traces = [bars | {"y": spread.counts[:count, 0], "marker": {"color": colours}}]
    tallest = int(spread.counts.sum(axis=1).max())
    layout = {
        "barmode": "stack",
        "margin": {"r": 22},
        "xaxis": _ticks(spread, places.tolist()) | {"fixedrange": True, "showgrid": False},
        "yaxis": axis("rows", fixedrange=True, nticks=5, dtick=1 if tallest < 6 else None),
        "showlegend": 0 < len(palette.names) <= MOST_CLASSES_NAMED,
        "legend": {"orientation": "h", "y": 1, "yanchor": "bottom", "traceorder": "normal"}
        | {"itemclick": False, "itemdoubleclick": False},
    }
    said = " ".join(f"{story[0]}: {', '.join(story[1:])}." for story in stories)
    return Figure(traces, layout, f"Rows by {name}. {said}")


def _pattern(place: int) -> Spec:
    look = {"fillmode": "overlay", "fgcolor": "#fff", "fgopacity": 0.55, "size": 7}
    return look | {"shape": PATTERNS[place % len(PATTERNS)], "solidity": 0.15}


def _story(spread: Distribution, palette: Palette, bar: int) -> list[str]:
    counts = spread.counts[bar]
    lines = [shorten(spread.labels[bar], 60), counted(int(counts.sum()), "row")]
    if not palette.names:
        mean = amount(spread.means[bar], (palette.high - palette.low) / 10)
        return [*lines, f"mean target {mean}"] if counts.any() else lines
    commonest = np.argsort(-counts, kind="stable")[:MOST_CLASSES_NAMED]
    return lines + [
        f"{counts[k]:,} {shorten(palette.names[k], 30)}" for k in commonest if counts[k]
    ]


def _ticks(spread: Distribution, places: list[float]) -> Spec:
    ticks = list(zip(places, spread.labels, strict=False))
    if spread.edges:
        every = math.ceil(len(spread.edges) / (5 if max(map(len, spread.edges)) < 6 else 3))
        missing = ticks[len(spread.edges) - 1 :]
        shown = spread.edges[: -1 - every // 2 if missing else None]
        ticks = [(at - 0.5, edge) for at, edge in enumerate(shown)][::every] + missing
    return {
        "tickvals": [at for at, _ in ticks],
        "ticktext": [plain(shorten(text, 20 if spread.edges else 13)) for _, text in ticks],
        "ticklabeloverflow": "allow",
        "ticks": "outside" if spread.edges else "",
    }
