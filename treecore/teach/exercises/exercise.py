"""What an exercise is made of. Everything needed to solve one is in its exhibits."""

from dataclasses import dataclass

from treecore.teach.answers import Answer


@dataclass(frozen=True)
class Listing:
    """A table whose first column names the rows."""

    caption: str
    head: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Sketch:
    """A small tree in which nothing is shortened."""

    answer: str  # on the edge that leads here
    title: str
    detail: str = ""
    children: tuple["Sketch", ...] = ()


@dataclass(frozen=True)
class Exercise:
    setting: str
    exhibits: tuple[Listing | Sketch, ...]
    ask: str
    answer: Answer
    solution: tuple[str, ...]
    reminder: str  # of the method
