"""Cells as text, held in Arrow arrays so that a whole column is handled at once."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from treecore.tables.limits import check_extent

Texts: TypeAlias = Any  # a pyarrow string array; pyarrow ships no types
Mask: TypeAlias = NDArray[np.bool_]
Indices: TypeAlias = NDArray[np.intp]
Row: TypeAlias = tuple[str, ...]

# Spelt exactly, because "Na" is sodium and "Nan" is a name.
_MISSING = "NA N/A n/a N/a NaN nan NAN NaT NULL null <NA> ? \\N"
_SPREADSHEET_ERRORS = (
    "#N/A #DIV/0! #VALUE! #REF! #NAME? #NUM! #NULL! #SPILL! #CALC! #ERROR! #N/D #N/D! #NV #VALOR! "
    "#NOME? #NÚM! #¡DIV/0! #¡VALOR! #¡REF! #WERT! #BEZUG! #ZAHL! #VALEUR! #ARG! #DZIEL/0! #ADR!"
)
MISSING_MARKS = frozenset(f"{_MISSING} {_SPREADSHEET_ERRORS}".split())
# Among numbers or dates these can only mean "no value". Among words they may be labels.
NO_VALUE_WORDS = frozenset(
    {"-", "--", "---", "–", "—", ".", "..", "...", "…", "*", ":", "??", "na", "n.a.", "n/a", "nd"}
    | {"n.d.", "n/d", "nan", "nil", "none", "null", "missing", "unknown", "not available"}
)
_PADDING = " \t\r\n\v\f\0\x1a\xa0\u2002\u2003\u2007\u2009\u200b\u200e\u200f\u202f\u3000\ufeff"
_CELLS_IN_BATCH = 200_000


@dataclass(frozen=True)
class Cells:
    """One column: trimmed text, null where empty."""

    text: Texts
    # The cells that had spaces around their text.
    padded: Mask | None = None
    # The cells that a workbook stores as numbers, whose decimal point is never in doubt.
    stored: Mask | None = None

    @classmethod
    def trimmed(cls, text: Texts, stored: Mask | None = None) -> "Cells":
        codes = np.frombuffer(content(text), dtype=np.int8)
        if not len(codes) or codes.min() > ord(" "):  # bytes beyond ASCII are negative here
            return cls(text, stored=stored)
        bounds = np.subtract(_bounds(text), _bounds(text)[0], dtype=np.intp)
        if min(codes.take(at, mode="clip").min() for at in (bounds, bounds - 1)) > ord(" "):
            return cls(text, stored=stored)  # whatever spaces there are lie inside the cells
        bare = pc.utf8_trim(text, _PADDING)
        if len(content(bare)) == len(codes):
            return cls(text, stored=stored)
        bare = emptied(bare)
        return cls(bare, mask(pc.less(pc.binary_length(bare), pc.binary_length(text))), stored)

    def select(self, rows: Indices) -> "Cells":
        """Keep the given rows, which are in rising order."""
        unbroken = len(rows) and rows[-1] - rows[0] + 1 == len(rows)
        text = self.text.slice(rows[0], len(rows)) if unbroken else self.text.take(rows)
        padded, stored = (
            None if each is None else each[rows] for each in (self.padded, self.stored)
        )
        return Cells(text, padded, stored)


@dataclass(frozen=True)
class Grid:
    """Every cell of a file or sheet, before anything is known about headers or kinds."""

    columns: list[Cells]
    # The number of cells written in each row, which in a text file may vary.
    widths: Indices
    first_row: int = 1

    def rows(self, indices: Indices) -> list[Row]:
        """The given rows, which are in rising order, with "" for an empty cell."""
        if len(indices) and indices[-1] - indices[0] < 2 * len(indices):  # slices are far cheaper
            start, stop = int(indices[0]), int(indices[-1]) + 1
            columns = (cells.text.slice(start, stop - start).to_pylist() for cells in self.columns)
            block = list(zip(*columns, strict=True))
            rows = [block[at - start] for at in indices]
        else:
            taken = pa.array(indices)
            columns = (cells.text.take(taken).to_pylist() for cells in self.columns)
            rows = list(zip(*columns, strict=True))
        return [tuple([cell or "" for cell in row]) for row in rows]


def gather(rows: Iterable[Sequence[str]], width: int) -> tuple[list[Texts], Indices]:
    """Turn rows into columns, a batch at a time, and give each row's length as well."""
    columns: list[list[Texts]] = []
    widths: list[int] = []
    for batch in batches(rows, width):
        done = len(widths)
        widths.extend(map(len, batch))
        check_extent(len(widths), max(len(columns), *widths[done:]))
        parts = [pa.array(part, pa.string()) for part in zip_longest(*batch)]
        columns += [[pa.nulls(done, pa.string())] for _ in parts[len(columns) :]]
        for column, part in zip_longest(columns, parts, fillvalue=pa.nulls(len(batch), "string")):
            column.append(emptied(part))
    return [pa.concat_arrays(column) for column in columns], np.array(widths, dtype=np.intp)


def batches(rows: Iterable[Any], width: int) -> Iterator[list[Any]]:
    remaining = iter(rows)
    while batch := list(islice(remaining, _CELLS_IN_BATCH // max(width, 10))):
        yield batch


def content(text: Texts) -> memoryview:
    """The bytes of all the cells, end to end, without a copy."""
    data = text.buffers()[2]
    if data is None or not len(text):
        return memoryview(b"")
    bounds = _bounds(text)
    return memoryview(data)[bounds[0] : bounds[-1]]


def holds(text: Texts, characters: bytes) -> bool:
    """Whether any cell has one of these ASCII characters."""
    cells = bytes(content(text))
    return any(character in cells for character in characters)


def _bounds(text: Texts) -> NDArray[np.int32]:
    """Where each cell starts among the column's bytes, and where the last one ends."""
    return np.frombuffer(text.buffers()[1], np.int32, len(text) + 1, offset=4 * text.offset)


def blanked(text: Texts, where: Mask) -> Texts:
    """The same cells with some made null. Only the record of which are null is copied."""
    if not where.any():
        return text
    valid = np.packbits(mask(text.is_valid()) & ~where, bitorder="little")
    buffers = [pa.py_buffer(valid), pa.py_buffer(_bounds(text)), text.buffers()[2]]
    return pa.Array.from_buffers(text.type, len(text), buffers)


def emptied(text: Texts) -> Texts:
    """The same cells, with null for the empty ones."""
    return blanked(text, np.diff(_bounds(text)) == 0) if len(text) else text


def first_bytes(text: Texts) -> NDArray[np.uint8]:
    """The byte that starts each cell. It means nothing for a null one."""
    codes, bounds = np.frombuffer(content(text), np.uint8), _bounds(text)
    if not len(codes):
        return np.zeros(len(text), np.uint8)
    return np.asarray(codes.take(bounds[:-1] - bounds[0], mode="clip"))


def mask(flags: Any) -> Mask:
    flags = flags.fill_null(False) if flags.null_count else flags
    return np.asarray(flags.to_numpy(zero_copy_only=False), dtype=np.bool_)


def matches(text: Texts, pattern: str) -> Mask:
    return mask(pc.match_substring_regex(text, pattern))
