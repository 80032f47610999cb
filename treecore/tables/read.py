"""Reads a student's file into a table, and says what had to be assumed."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import IO, TypeAlias, TypeVar

import pandas as pd

from treecore.errors import InputError
from treecore.tables.cells import Cells, Grid, holds
from treecore.tables.delimited import read_delimited, unpacked
from treecore.tables.kinds import Column, Hint, kind_of, read_column
from treecore.tables.labels import name_key
from treecore.tables.layout import find_table
from treecore.tables.limits import MAX_BYTES, check_bytes
from treecore.tables.notes import column_notes, quoted
from treecore.tables.numbers import TAKEN_AS_DECIMAL
from treecore.tables.parallel import each_column
from treecore.tables.table import Progress, ReadOptions, Spelling, Table
from treecore.tables.workbook import is_workbook, read_workbook

__all__ = ["ReadOptions", "Table", "read_like", "read_table"]

Source: TypeAlias = str | os.PathLike[str] | IO[bytes]

_Value = TypeVar("_Value")
_AUTOMATIC = ReadOptions()


def read_table(
    source: Source, options: ReadOptions = _AUTOMATIC, *, progress: Progress | None = None
) -> Table:
    """Read delimited text or a workbook from a path or a binary file object.

    `progress` is called in the caller's thread with the share done so far, from 0 to 1.
    """
    return _read(source, options, None, progress or (lambda share: None))


def read_like(
    source: Source,
    table: Table,
    options: ReadOptions = _AUTOMATIC,
    *,
    progress: Progress | None = None,
) -> Table:
    """Read new rows, giving the columns they share with `table` its names, kinds and labels."""
    return _read(source, options, table, progress or (lambda share: None))


def _read(source: Source, options: ReadOptions, like: Table | None, progress: Progress) -> Table:
    notes: list[str] = []
    progress(0.0)
    try:
        grid, used, sheets = _grid(_bytes(source), options, notes, progress)
        grid = unpacked(grid, notes)
        progress(0.5)
        layout = find_table(grid, options.header_row, notes, like)
        del grid
        cells = (
            layout.columns if like is None else _renamed(layout.columns, list(like.frame.columns))
        )
        hints = _hints(cells, options, like)
        columns = _read_columns(cells, hints, progress)
        used = _settle_guesses(cells, columns, hints, used, like)
        frame = pd.DataFrame({name: column.values for name, column in columns.items()}, copy=False)
    except MemoryError:
        raise InputError(
            "This computer ran out of memory while reading the file. "
            "Save a copy with fewer rows or columns."
        ) from None
    notes += column_notes(
        (name, remark) for name, column in columns.items() for remark in column.remarks
    )
    progress(1.0)
    spellings = {name: column.spelling for name, column in columns.items()}
    return Table(
        frame, tuple(notes), replace(used, header_row=layout.header_row), sheets, spellings
    )


def _bytes(source: Source) -> bytes:
    if isinstance(source, str | os.PathLike):
        try:
            with Path(source).open("rb") as file:
                return _bytes(file)
        except InputError:
            raise
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", None) or "not a valid path"
            raise InputError(
                f"{quoted(Path(source).name)} could not be opened ({reason}). "
                "Check the file's name and folder."
            ) from error
    if source.seekable():
        check_bytes(source.seek(0, os.SEEK_END))
        source.seek(0)  # an upload is read again whenever an option changes
        data = source.read()
    else:
        data = source.read(MAX_BYTES + 1)
    if not isinstance(data, bytes):
        raise InputError('The file was opened as text. Open it in binary mode, with "rb".')
    check_bytes(len(data))
    if not data:
        raise InputError("The file is empty. Save the table again, or choose another file.")
    return data


def _grid(
    data: bytes, options: ReadOptions, notes: list[str], progress: Progress
) -> tuple[Grid, ReadOptions, tuple[str, ...]]:
    if is_workbook(data):
        return read_workbook(data, options, notes, progress)
    return *read_delimited(data, options, notes, progress), ()


def _renamed(columns: dict[str, Cells], known: list[str]) -> dict[str, Cells]:
    """Spell names as the training table does. An exact match always keeps its name."""
    free = {name_key(name): name for name in reversed(known) if name not in columns}
    renamed = {
        name if name in known else free.pop(name_key(name), name): cells
        for name, cells in columns.items()
    }
    if not set(renamed) & set(known):
        raise InputError(
            "The file has none of the training table's columns. "
            f"Its first row should name them, such as {quoted(known[0])}."
        )
    return renamed


def _hints(names: Iterable[str], options: ReadOptions, like: Table | None) -> dict[str, Hint]:
    hints = {}
    for name in names:
        given = _given(name, options, like)
        hint = Hint(given.decimal or ".", given.day_first)
        if like is not None and name in like.frame and like.frame[name].notna().any():
            series = like.frame[name]
            kind = kind_of(series)
            labels = list(map(str, series.dropna().unique())) if kind == "category" else []
            hint = replace(hint, kind=kind, labels=labels)
        hints[name] = hint
    return hints


def _given(name: str, options: ReadOptions, like: Table | None) -> Spelling:
    """The spelling that the student chose, or failing that the one in the training file."""
    earlier = Spelling() if like is None else like.spellings.get(name, Spelling())
    day_first = earlier.day_first if options.day_first is None else options.day_first
    return Spelling(options.decimal or earlier.decimal, day_first)


def _read_columns(
    cells: Mapping[str, Cells], hints: Mapping[str, Hint], progress: Progress
) -> dict[str, Column]:
    columns = {}
    rows = len(next(iter(cells.values())).text)
    results = each_column(lambda name: read_column(name, cells[name], hints[name]), cells, rows)
    for name, column in zip(cells, results, strict=True):
        columns[name] = column
        progress(0.5 + 0.45 * len(columns) / len(cells))
    return columns


def _settle_guesses(
    cells: Mapping[str, Cells],
    columns: dict[str, Column],
    hints: Mapping[str, Hint],
    options: ReadOptions,
    like: Table | None,
) -> ReadOptions:
    """Read a column that could go either way as the file's other columns are written."""
    sure = [column.spelling for column in columns.values() if not column.guessed]
    earlier = _AUTOMATIC if like is None else like.options
    shown = _commonest(each.decimal for each in sure)
    decimal = options.decimal or shown or earlier.decimal
    orders = (options.day_first, _commonest(each.day_first for each in sure), earlier.day_first)
    day_first = next((order for order in orders if order is not None), None)
    for name in [name for name, column in columns.items() if column.guessed]:
        given, hint = _given(name, options, like), hints[name]
        has_commas = holds(cells[name].text, b",")
        # Semicolons go with decimal commas. Between commas, a point is hardly ever for thousands.
        usual = decimal or ("," if options.separator == ";" and has_commas else ".")
        usual = "." if options.separator == "," and not has_commas else usual
        order = day_first if given.day_first is None else given.day_first
        better = replace(hint, decimal=given.decimal or usual, day_first=order)
        if better != hint:
            columns[name] = read_column(name, cells[name], better)
        if options.separator == "," and not has_commas and shown == "." == better.decimal:
            # The separator and the other columns agree, which leaves no doubt worth a note.
            remarks = columns[name].remarks
            columns[name].remarks = [each for each in remarks if each.sentence != TAKEN_AS_DECIMAL]
    # A guess is what the student may want to change, so it is the reading that is reported.
    guesses = [column.spelling for column in columns.values() if column.guessed]
    if day_first is None:
        day_first = _commonest(each.day_first for each in guesses)
    decimal = options.decimal or _commonest(each.decimal for each in guesses) or decimal or "."
    return replace(options, decimal=decimal, day_first=day_first)


def _commonest(values: Iterable[_Value | None]) -> _Value | None:
    tally = Counter(value for value in values if value is not None)
    return tally.most_common(1)[0][0] if tally else None
