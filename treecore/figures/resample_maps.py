"""Small maps of resampled trees, and the map of their averaged vote."""

import json
from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from treecore.cart.arrays import Floats
from treecore.cart.rules import Rule
from treecore.explain.regions import Axis
from treecore.figures.markup import shorten
from treecore.figures.palette import Palette
from treecore.figures.picture import Figure, Spec, axis
from treecore.figures.plane_map import PlaneMap
from treecore.scoring.resamples import Resamples

MOST_CELLS = 120  # along one axis
TINTS = ("10", "24", "3a", "52")  # from a split vote to a unanimous one


def miniature(plane_map: PlaneMap) -> Figure:
    """With marks and labels that suit a quarter of the page."""
    figure, points = plane_map.figure(), plane_map.points
    size = {"size": 8 if len(points.rows[0]) < 60 else 4}
    traces = [
        changes | {"marker": trace["marker"] | size}
        for changes, trace in zip(figure.data, json.loads(points.backdrop.json), strict=True)
    ]
    layout = dict(figure.layout)
    for name, along in zip(("xaxis", "yaxis"), plane_map.plane.axes, strict=False):
        layout[name] = layout[name] | axis(shorten(along.feature.name, 24))
    return replace(figure, data=traces, layout=layout)


def vote_map(single: PlaneMap, resamples: Resamples) -> tuple[Figure, str]:
    """On the plane and points of one tree's map. Gives the figure and its caption."""
    plane, palette, data = single.plane, single.palette, single.tree.data
    asked = [rule for tree in resamples.trees for rule in tree.grown.rule[tree.is_split]]
    rules = [*asked, *(surrogate.rule for rule in asked for surrogate in rule.surrogates)]
    edges, is_exact = zip(*(_edges(along, rules) for along in plane.axes), strict=True)
    centres = [
        [along.value_at(low / 2 + high / 2) for low, high in pairwise(cuts)]
        for along, cuts in zip(plane.axes, edges, strict=True)
    ]
    grid = np.array([values.ravel() for values in np.meshgrid(*centres)], dtype=float)
    vote = resamples.vote(plane.columns(grid))
    colours, place = np.unique(_tints(vote, palette), return_inverse=True)
    heights = place.reshape(-1, len(centres[0])) + 0.5
    for dimension, along in zip((1, 0), plane.axes, strict=False):
        if along.missing:
            np.moveaxis(heights, dimension, 0)[1] = np.nan  # the gap beside the strip
    rows = data.columns[:, single.points.rows[0]]
    on_plane = plane.columns(rows[[along.index for along in plane.axes]])
    solid = _tints(resamples.vote(rows), palette) == _tints(resamples.vote(on_plane), palette)
    figure = replace(single, solid=[solid]).figure()
    upright = figure.layout["yaxis"]["range"]
    tiles: Spec = {
        "type": "heatmap",
        "x": edges[0],
        "y": edges[1] if len(edges) == 2 else upright,
        "z": heights,
        "zmin": 0,
        "zmax": len(colours),
        "colorscale": [
            [(at + end) / len(colours), _rgba(colour)]
            for at, colour in enumerate(colours.tolist())
            for end in (0, 1)
        ],
        "showscale": False,
        "hoverinfo": "skip",
    }
    steps = [_steps(edges[0], vote)] if len(edges) == 1 and not palette.names else []
    notes = ["The stronger the tint, the surer the vote."] if palette.names else []
    if {rule.feature for rule in asked} - {along.index for along in plane.axes}:
        notes.append("A slice at one typical row's other values: a faded row's own vote differs.")
    if not all(is_exact):
        notes.append("The borders are rounded to a grid.")
    caption = " ".join(notes)
    description = f"A map of the averaged vote of {len(resamples.trees)} trees. {caption}"
    layout: Spec = {name: figure.layout[name] | {"ticks": ""} for name in ("xaxis", "yaxis")}
    traces = [*figure.data, tiles, *steps]
    return replace(figure, data=traces, layout=layout, description=description), caption


def _tints(vote: Floats, palette: Palette) -> NDArray[np.str_]:
    if not palette.names:
        return np.array([palette.colour(mean) + TINTS[2] for mean in vote.tolist()])
    even = 1 / len(palette.names)
    strength = (vote.max(axis=1) - even) / ((1 - even) or 1) * len(TINTS)
    tints = np.array(TINTS)[strength.astype(np.intp).clip(0, len(TINTS) - 1)]
    return np.char.add(np.array(palette.colours)[vote.round(12).argmax(axis=1)], tints)


def _edges(along: Axis, rules: list[Rule]) -> tuple[list[float], bool]:
    """Every place where some tree cuts the axis, or an even grid if those are too many."""
    edges = [along.present[0], *along.edges(rules), along.present[1]]
    is_exact = len(edges) - 1 <= MOST_CELLS
    if not is_exact:
        edges = np.linspace(*along.present, MOST_CELLS + 1).tolist()
    return [*along.missing, *edges] if along.missing else edges, is_exact


def _steps(edges: list[float], means: Floats) -> Spec:
    line = {"type": "scatter", "mode": "lines", "hoverinfo": "skip"}
    return line | {"x": edges, "y": [*means, means[-1]], "line": {"shape": "hv", "width": 3}}


def _rgba(colour: str) -> str:
    red, green, blue, alpha = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{alpha / 255:.2f})"
