"""Right answers, and the marking of what a student enters."""

import math
import re
from dataclasses import dataclass
from typing import Literal, Self

from treecore.explain.arithmetic import amount, percent

# What was typed in each box, or the place of the option chosen. Empty: "show me".
Response = tuple[str, ...]
Mark = Literal["open", "unreadable", "right", "wrong", "shown"]

_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_DECIMAL = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.IGNORECASE)


@dataclass(frozen=True)
class Quantity:
    value: float
    text: str
    tolerance: float = 0.0
    is_share: bool = False  # then a bare 62 may stand for 62%

    @classmethod
    def count(cls, count: int) -> Self:
        return cls(count, f"{count:,}")

    @classmethod
    def share(cls, share: float) -> Self:
        return cls(share, percent(share, 1).replace(".0%", "%"), 0.005, is_share=True)

    @classmethod
    def measure(cls, value: float, text: str = "") -> Self:
        """Two significant digits are enough."""
        second_digit = 10.0 ** (math.floor(math.log10(abs(value))) - 1) if value else 0.0
        return cls(value, text or amount(value), second_digit / 2)

    def accepts(self, typed: str) -> bool:
        values = readings(typed)
        if self.is_share and "%" not in typed and "/" not in typed:
            values += [value / 100 for value in values if value > 1]
        reach = self.tolerance + 1e-12 * abs(self.value)
        return any(abs(value - self.value) <= reach for value in values)


@dataclass(frozen=True)
class Choice:
    options: tuple[str, ...]
    right: tuple[int, ...]  # several only if they tie

    @property
    def text(self) -> str:
        return " or ".join(self.options[place] for place in self.right)


@dataclass(frozen=True)
class Matrix:
    """A confusion matrix to fill in."""

    names: tuple[str, ...]
    cells: tuple[int, ...]  # row by row; rows are the truth

    @property
    def text(self) -> str:
        size = len(self.names)
        rows = (self.cells[start : start + size] for start in range(0, size * size, size))
        return " / ".join(", ".join(map(str, row)) for row in rows)

    def right_cells(self, response: Response) -> list[bool]:
        """A box left empty counts as 0."""
        pairs = zip(self.cells, response, strict=True)
        return [Quantity.count(cell).accepts(typed.strip() or "0") for cell, typed in pairs]


Answer = Quantity | Choice | Matrix


def readings(typed: str) -> list[float]:
    """The numbers that the text can mean: "1,309" is two, and "half" is none."""
    text = "".join(typed.split()).replace("−", "-")
    if text.count("/") == 1:
        above, below = map(_plain_readings, text.split("/"))
        return [top / bottom for top in above for bottom in below if bottom]
    if text.endswith("%"):
        return [value / 100 for value in _plain_readings(text[:-1])]
    return _plain_readings(text)


def _plain_readings(text: str) -> list[float]:
    forms = [text.replace(",", ".")]
    forms += [text.replace(",", "")] if _THOUSANDS.fullmatch(text) else []
    return [float(form) for form in forms if _DECIMAL.fullmatch(form)]


def mark(answer: Answer, response: Response | None) -> Mark:
    if response is None:
        return "open"
    if not response:
        return "shown"
    if isinstance(answer, Choice):
        return "right" if response[0] in map(str, answer.right) else "wrong"
    filled = [typed for typed in response if typed.strip()]
    if not filled or not all(map(readings, filled)):
        return "unreadable"
    if isinstance(answer, Matrix):
        return "right" if all(answer.right_cells(response)) else "wrong"
    return "right" if answer.accepts(response[0]) else "wrong"


def is_settled(result: Mark) -> bool:
    """Whether the solution may be seen."""
    return result not in ("open", "unreadable")
