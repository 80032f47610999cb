"""The map: rows as points, and the tree's regions as rectangles."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import eq

import numpy as np

from treecore.cart.arrays import Flags, Floats, Ints
from treecore.cart.dataset import Dataset
from treecore.cart.tree import Tree
from treecore.cart.wording import number_text, value_text
from treecore.explain.regions import Axis, Box, Plane
from treecore.figures.axes import axis_spec, positions, scatter
from treecore.figures.markup import shorten
from treecore.figures.palette import ACCENT, SCALE, Palette
from treecore.figures.picture import Backdrop, Figure, Spec, axis, plain

MOST_POINTS = 1_200


@dataclass(frozen=True, eq=False)
class Points:
    """The rows that are drawn: all of them, or a fixed sample of a large table."""

    rows: tuple[Ints, ...]  # of each dataset: the training rows, then perhaps the test rows
    traces: tuple[tuple[int, Ints], ...]  # each trace's dataset, and its places in `rows`
    backdrop: Backdrop

    @classmethod
    def of(cls, datasets: Sequence[Dataset], axes: Sequence[Axis], palette: Palette) -> "Points":
        share = min(1.0, MOST_POINTS / datasets[0].n_rows)
        chosen, members, traces = [], [], []
        for number, data in enumerate(datasets):
            count = min(round(share * data.n_rows), MOST_POINTS)
            rows = np.sort(np.random.default_rng(0).choice(data.n_rows, count, replace=False))
            chosen.append(rows)
            labels = data.y[rows] if data.classes else np.zeros(len(rows), dtype=np.intp)
            for label in np.unique(labels).tolist():
                places = np.flatnonzero(labels == label)
                members.append((number, places))
                trace = _trace(data, rows[places], axes, palette, is_test=bool(number))
                trace["marker"]["size"] = (
                    11 if len(chosen[0]) < 60 else 8 if len(chosen[0]) < 400 else 6
                )
                traces.append(trace)
        return cls(tuple(chosen), tuple(members), Backdrop.of(traces))


def _trace(
    data: Dataset, rows: Ints, axes: Sequence[Axis], palette: Palette, is_test: bool
) -> Spec:
    ids, y = data.source_rows[rows], data.y[rows]
    places = [positions(along, data.columns[along.index, rows], ids) for along in axes]
    if len(axes) == 1:
        places.append(0.7 * scatter(ids, 1000) if data.classes else y)
    answers = [data.class_names[k] for k in y] if data.classes else list(map(number_text, y))
    lines = [[plain(shorten(f"{data.target}: {answer}", 80)) for answer in answers]]
    for along in axes:
        texts = (value_text(along.feature, v) for v in data.columns[along.index, rows].tolist())
        lines.append([plain(shorten(f"{along.feature.name}: {text}", 80)) for text in texts])
    marker: Spec = {"color": y, "cmin": palette.low, "cmax": palette.high, "symbol": "circle"}
    marker["colorscale"] = [[at / (len(SCALE) - 1), colour] for at, colour in enumerate(SCALE)]
    if data.classes:
        marker = {"color": palette.colour(y[0]), "symbol": palette.symbol(int(y[0]))}
    if is_test:
        marker |= {"symbol": marker["symbol"] + "-open", "line": {"width": 1.6}}
    return {
        "type": "scatter",
        "mode": "markers",
        "name": plain(answers[0] if data.classes else data.target) + (" (test)" if is_test else ""),
        "x": places[0],
        "y": places[1],
        "text": ["<br>".join(parts) for parts in zip(*lines, strict=True)],
        "hovertemplate": "%{text}<extra>" + ("test row" if is_test else "") + "</extra>",
        "marker": marker | {"opacity": 0.9},
        "unselected": {"marker": {"opacity": 0.16}},
    }


@dataclass(frozen=True, eq=False)
class PlaneMap:
    tree: Tree
    plane: Plane
    points: Points
    solid: Sequence[Flags]  # for each dataset's drawn rows: those that do not fade
    outlined: int | None = None
    cut: Sequence[Box] = ()
    rival_cut: Sequence[Box] = ()  # drawn dashed
    case: Floats | None = None  # an encoded row to mark
    caption: str = ""
    colours: Palette | None = None  # if not the tree's own

    @cached_property
    def palette(self) -> Palette:
        return self.colours or Palette.of(self.tree.data)

    @cached_property
    def _height(self) -> tuple[float, float]:
        """The upright range, where only one feature is plotted."""
        margin = (self.palette.high - self.palette.low) / 20 or 1.0
        low, high = self.palette.low - margin, self.palette.high + margin
        return (-0.5, 0.5) if self.palette.names else (low, high)

    def figure(self) -> Figure:
        axes, data = self.plane.axes, self.tree.data
        regions = self.plane.regions(self.tree)
        upright = axis(data.target, range=self._height, visible=not data.classes)
        layout = {
            "xaxis": axis_spec(axes[0]) | {"showgrid": False},
            "yaxis": (axis_spec(axes[1]) if len(axes) == 2 else upright) | {"showgrid": False},
            "shapes": self._shapes(regions),
            # Zoom lasts for as long as this stays the same.
            "uirevision": str([(along.feature.name, along.extent) for along in axes]),
        }
        changes: list[Spec] = []
        for number, places in self.points.traces:
            solid = self.solid[number][places]
            changes.append({} if solid.all() else {"selectedpoints": np.flatnonzero(solid)})
        names = " and ".join(along.feature.name for along in axes)
        count = sum(leaf in regions for leaf in self.tree.leaf_ids.tolist())
        return Figure(
            changes + self._case_marker(),
            layout,
            f"A map of the rows by {names}. Regions shown: {count}. {self.caption}",
            self.points.backdrop,
            for_export={
                "showlegend": True,
                "legend": {"title": {"text": self._key()}},
                "font": {"family": "Arial, sans-serif"},  # the page's own font is not saved
                "title": {"text": plain(shorten(self.caption, 130)), "font": {"size": 13}},
                "margin": {"t": 40},
            },
        )

    def _key(self) -> str:
        """What the colours mean, for a picture that leaves the page's legend behind."""
        if self.palette.names:
            return plain(shorten(self.tree.data.target, 30))
        low, high = (number_text(end, 4) for end in (self.palette.low, self.palette.high))
        return f"blue: {low}<br>yellow: {high}"

    def _shapes(self, regions: dict[int, list[Box]]) -> list[Spec]:
        tinted: dict[str, list[Box]] = defaultdict(list)
        steps = []
        for leaf in self.tree.leaf_ids.tolist():
            prediction = float(self.tree.grown.prediction[leaf])
            if leaf in regions:
                tinted[self.palette.colour(prediction)] += regions[leaf]
                steps += [(box[0], (prediction, prediction)) for box in regions[leaf]]
        border = {"width": 1, "color": "rgba(128,128,128,0.75)"}
        shapes = [
            self._shape(boxes, border) | {"fillcolor": colour + "30", "layer": "below"}
            for colour, boxes in tinted.items()
        ]
        if len(self.plane.axes) == 1 and not self.palette.names:
            shapes.append(self._shape(steps, {"width": 3}))
        outline = [] if self.outlined is None else regions.get(self.outlined, [])
        # Outlining the thin strips of missing values as well would only clutter the map.
        strips = [along.missing for along in self.plane.axes]
        main = [box for box in outline if not any(map(eq, box, strips))]
        lines = (
            (main or outline, {"color": ACCENT, "width": 3}),
            (self.cut, {"width": 3}),
            (self.rival_cut, {"width": 3, "dash": "dash"}),
        )
        return shapes + [self._shape(boxes, line) for boxes, line in lines if boxes]

    def _shape(self, boxes: Iterable[Box], line: Spec) -> Spec:
        """Many boxes as one path, which Plotly draws far faster than a shape for each."""
        outlines = []
        for box in boxes:
            (x0, x1), (y0, y1) = box[0], box[1] if len(box) == 2 else self._height
            is_line = x0 == x1 or y0 == y1
            outlines.append(f"M{x0},{y0}L{x1},{y1}" if is_line else f"M{x0},{y0}H{x1}V{y1}H{x0}Z")
        return {"type": "path", "path": "".join(outlines), "line": line}

    def _case_marker(self) -> list[Spec]:
        if self.case is None:
            return []
        place = []
        for along in self.plane.axes:
            value = self.case[along.index]
            place.append(sum(along.missing) / 2 if along.missing and np.isnan(value) else value)
        leaf = self.tree.leaf_of(self.case[:, None])[0]
        place.append(0 if self.palette.names else self.tree.grown.prediction[leaf])
        marker = {"symbol": "circle-open-dot", "size": 22, "line": {"width": 4}}
        where = {"x": [place[0]], "y": [place[1]], "hoverinfo": "name"}
        return [
            {"type": "scatter", "mode": "markers", "name": "this case", "marker": marker} | where
        ]
