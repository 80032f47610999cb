"""What the stage shows: HTML with places for Plotly figures, and the figures as plain dicts.

Dicts skip plotly.py's validation, which costs more than growing the tree; the tests run it.
"""

import hashlib
import json
from dataclasses import dataclass, field
from html import escape
from typing import Any

import numpy as np

from treecore.figures.markup import Html, div

Spec = dict[str, Any]


@dataclass(frozen=True)
class Backdrop:
    """Traces that many pictures have in common, so that the browser is sent them once."""

    key: str
    json: str

    @classmethod
    def of(cls, traces: list[Spec]) -> "Backdrop":
        text = to_json(traces)
        return cls(hashlib.sha256(text.encode()).hexdigest()[:16], text)


@dataclass(frozen=True)
class Figure:
    data: list[Spec]  # with a backdrop: changes to its traces in turn, then any further traces
    layout: Spec
    description: str  # the text alternative
    backdrop: Backdrop | None = None
    for_export: Spec = field(default_factory=dict)  # added to the layout of a saved image


@dataclass(frozen=True)
class Picture:
    json: str
    backdrops: tuple[Backdrop, ...]


class Canvas:
    """Collects figures while a scene writes its HTML."""

    def __init__(self) -> None:
        self._figures: dict[str, Figure] = {}

    def figure(self, name: str, figure: Figure, **attributes: object) -> Html:
        """The figure's place in the HTML.

        With `data_act`, a click reports the `x` and `y` under the pointer; with `data_drag` too,
        dragging does the same in place of zooming.
        """
        self._figures[name] = figure
        described = {"role": "img", "aria_label": figure.description}
        return div("figure", data_figure=name, **described | attributes)

    def picture(self, html: Html) -> Picture:
        figures = {
            name: {
                "data": figure.data,
                "layout": figure.layout,
                "backdrop": figure.backdrop and figure.backdrop.key,
                "forExport": figure.for_export,
            }
            for name, figure in self._figures.items()
        }
        backdrops = tuple(f.backdrop for f in self._figures.values() if f.backdrop)
        return Picture(to_json({"html": html, "figures": figures}), backdrops)


def plain(text: str) -> str:
    """The one place where text is escaped for Plotly, which reads tags such as <b> and <a>.

    A hover template must still take it through `%{text}`, since templates expand `%{y}`.
    """
    return escape(" ".join(text.split()), quote=False)


def axis(title: str, **more: Any) -> Spec:
    return {"title": {"text": plain(title)}, **more}


def level_line(y: float, **line: Any) -> Spec:
    return {"type": "line", "y0": y, "y1": y, "xref": "paper", "x0": 0, "x1": 1, "line": line}


def to_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), allow_nan=False, default=_listed)


def _listed(value: Any) -> object:
    if isinstance(value, np.ndarray) and value.dtype.kind == "f":
        return np.where(np.isfinite(value), value.astype(object), np.array(None)).tolist()
    return value.tolist()
