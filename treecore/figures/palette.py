"""One colour and one shape for each class, everywhere; and a scale for numeric targets."""

import colorsys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from treecore.cart.dataset import Dataset
from treecore.explain.arithmetic import amount
from treecore.figures.markup import Html, div, shorten, span

# After Okabe and Ito's colour-blind-safe set, adjusted to show on both white and near-black.
COLOURS = ("#2a83d0", "#dd5c14", "#0a9e75", "#c86ba6", "#b98a00", "#3aa0b8", "#8a6fd6", "#858585")
NAMED_COLOURS = {"blue": COLOURS[0], "red": COLOURS[1], "green": COLOURS[2], "pink": COLOURS[3]}
SHAPES = (
    ("circle", "●"),
    ("triangle-up", "▲"),
    ("square", "■"),
    ("diamond", "◆"),
    ("cross", "✚"),
    ("triangle-down", "▼"),
    ("star", "★"),
)
SCALE = ("#2a83d0", "#7a6fd0", "#c0609f", "#e2663c", "#e0a010")
SHADES = 32
TRAIN, TEST, VALIDATION = "#858585", "#8a6fd6", "#0a9e75"  # lines, kept apart by dashes too
ACCENT = "#7c5ce0"


@dataclass(frozen=True, eq=False)
class Palette:
    names: tuple[str, ...]
    low: float = 0.0
    high: float = 1.0

    @classmethod
    def of(cls, data: Dataset) -> "Palette":
        return cls(data.class_names, float(data.y.min()), float(data.y.max()))

    @cached_property
    def colours(self) -> list[str]:
        # A class called "red" must not be drawn in blue.
        named = [NAMED_COLOURS.get(name.lower(), "") for name in self.names]
        if all(named) and len(set(named)) == len(named):
            return named
        return [COLOURS[k] if k < len(COLOURS) else _further_colour(k) for k in range(len(named))]

    def colour(self, prediction: float) -> str:
        """Of a class's place, or of a number."""
        if self.names:
            return self.colours[int(prediction)]
        share = (prediction - self.low) / ((self.high - self.low) or 1.0)
        return _SHADES[round(min(max(share, 0), 1) * (SHADES - 1))]

    def symbol(self, place: int) -> str:
        return SHAPES[place % len(SHAPES)][0]

    def glyph(self, place: int) -> str:
        return SHAPES[place % len(SHAPES)][1]

    def mark(self, place: int) -> Html:
        return span(
            "mark", self.glyph(place), style=f"color:{self.colours[place]}", aria_hidden="true"
        )

    def label(self, place: int, length: int = 22) -> Html:
        name = self.names[place]
        short = shorten(name, length)
        if sum(shorten(other, length) == short for other in self.names) > 1:
            short = shorten(name, length - length // 3) + name[-(length // 3) :]
        return span("label", self.mark(place), short, title=name)

    def bar(self, counts: Sequence[int]) -> Html:
        parts = (
            span("", style=f"flex:{count};background:{colour}", title=f"{name}: {count:,}")
            for name, colour, count in zip(self.names, self.colours, counts, strict=True)
            if count
        )
        return span("class-bar", parts)

    def legend(self, target: str) -> Html:
        if self.names:
            return div("legend", map(self.label, range(len(self.names))), tabindex=0)
        ramp = span("ramp", style=f"background:linear-gradient(90deg,{','.join(SCALE)})")
        low, high = (amount(end, self.high - self.low) for end in (self.low, self.high))
        return div("legend", span("label", f"{shorten(target, 20)}: {low}", ramp, high))


def _hex(channels: Sequence[float]) -> str:
    return "#" + "".join(f"{round(channel):02x}" for channel in channels)


def _further_colour(place: int) -> str:
    lightness = (0.42, 0.55)[place % 2]
    return _hex([255 * c for c in colorsys.hls_to_rgb(place * 0.382 % 1, lightness, 0.55)])


_STOPS = np.array([list(bytes.fromhex(colour[1:])) for colour in SCALE])
_SHADES = [
    _hex([float(np.interp(at, range(len(SCALE)), channel)) for channel in _STOPS.T])
    for at in np.linspace(0, len(SCALE) - 1, SHADES)
]
