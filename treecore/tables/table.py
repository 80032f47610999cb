"""A table that has been read, and the options that say how to read one."""

import codecs
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

import pandas as pd

from treecore.errors import InputError

SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "spaces"}
DECIMALS = {".": "point", ",": "comma"}
ENCODINGS = {
    "ascii": "ASCII (no accents)",
    "utf-8": "UTF-8",
    "utf-8-sig": "UTF-8 with a byte-order mark",
    "utf-16": "UTF-16",
    "cp1252": "Windows-1252 (Western European)",
    "cp1250": "Windows-1250 (Central European)",
}
ROW_NAMES = "Row name"
Progress: TypeAlias = Callable[[float], None]


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. None means "work it out".

    `header_row` counts from 1 as a spreadsheet does, and 0 means that there is no header.
    `decimal` and `day_first` settle the columns that could be read either way.
    """

    separator: str | None = None
    decimal: str | None = None
    header_row: int | None = None
    encoding: str | None = None
    sheet: str | None = None
    day_first: bool | None = None

    def __post_init__(self) -> None:
        if self.separator is not None and not _is_separator(self.separator):
            raise InputError(
                f"{self.separator!r} cannot separate cells. "
                "Choose one character, such as a comma, semicolon, tab, bar or space."
            )
        if self.decimal not in (None, *DECIMALS):
            raise InputError(f"{self.decimal!r} is not a decimal mark. Choose a point or a comma.")
        if self.header_row is not None and (
            type(self.header_row) is not int or self.header_row < 0
        ):
            raise InputError(
                f"{self.header_row!r} is not a row number. "
                "Give the row of column names, counting from 1, or 0 if there is none."
            )
        if self.encoding is not None and not _is_text_encoding(self.encoding):
            raise InputError(
                f"{self.encoding!r} is not a known encoding. Try utf-8, utf-16, cp1252 or cp1250."
            )
        if not isinstance(self.sheet, str | None):
            raise InputError(f"{self.sheet!r} is not a sheet's name. Give the name on its tab.")
        if not isinstance(self.day_first, bool | None):
            raise InputError(f"day_first is {self.day_first!r}. Give True, False or None.")


def _is_separator(value: object) -> bool:
    return (
        isinstance(value, str)
        and len(value) == 1
        and (value == "\t" or " " <= value <= "~")
        and not value.isalnum()
        and value not in '"\\'
    )


def _is_text_encoding(name: str) -> bool:
    try:
        "a".encode(name)
        codecs.getincrementaldecoder(name)
    except (LookupError, TypeError, ValueError):
        return False
    return True


@dataclass(frozen=True)
class Spelling:
    """How one column writes its values. None where the column gave no sign of it."""

    decimal: str | None = None
    day_first: bool | None = None


@dataclass(frozen=True, eq=False)
class Table:
    """The rows of a file, with what was assumed, changed or left out in reading them."""

    frame: pd.DataFrame
    notes: tuple[str, ...] = ()
    options: ReadOptions = field(default_factory=ReadOptions)
    sheets: tuple[str, ...] = ()
    spellings: Mapping[str, Spelling] = field(default_factory=dict)
