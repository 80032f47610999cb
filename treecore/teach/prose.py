"""Lesson text: plain words, `*terms*`, and `{placeholders name=value}` that facts fill in."""

import re
import shlex
from collections.abc import Callable
from typing import NamedTuple

from treecore.errors import InputError

_PIECE = re.compile(r"(\{\{|\}\}|\{[^{}]*\}|\*[^\s*{}](?:[^*{}]*[^\s*{}])?\*)")


class Placeholder(NamedTuple):
    name: str
    arguments: dict[str, str]


class Words(NamedTuple):
    text: str
    is_term: bool = False


Paragraph = tuple[Words, ...]
Fill = Callable[[Placeholder], str]


def paragraphs(text: str, fill: Fill) -> tuple[Paragraph, ...]:
    """What a placeholder gives is never read again, so a table's own text cannot become one."""
    blocks = (" ".join(block.split()) for block in re.split(r"\n\s*\n", text))
    return tuple(
        tuple(_words(piece, at % 2 == 1, fill) for at, piece in enumerate(_PIECE.split(block)))
        for block in blocks
        if block
    )


def plain_text(text: str, fill: Fill) -> str:
    return " ".join("".join(words.text for words in block) for block in paragraphs(text, fill))


def lone_placeholder(text: str) -> Placeholder | None:
    """The placeholder, if the text is one and nothing else."""
    found = re.fullmatch(r"\s*\{([^{}]*)\}\s*", text)
    return _placeholder(found[1]) if found else None


def _words(piece: str, is_special: bool, fill: Fill) -> Words:
    if not is_special:
        if "{" in piece or "}" in piece:
            raise InputError("A brace has no partner. For a brace in the text, write it twice.")
        return Words(piece)
    if piece in ("{{", "}}"):
        return Words(piece[0])
    inside = piece[1:-1]
    return Words(inside, is_term=True) if piece[0] == "*" else Words(fill(_placeholder(inside)))


def _placeholder(inside: str) -> Placeholder:
    try:
        name, *pairs = shlex.split(inside)
        return Placeholder(name, dict(pair.split("=", 1) for pair in pairs))
    except ValueError as error:
        raise InputError(
            f"{{{inside}}} cannot be read. Write it like {{count node=2 class='very good'}}."
        ) from error
