"""Finds the table in a grid: where it starts, what its columns are called, which rows are data."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from treecore.errors import InputError
from treecore.tables.asides import drop_asides
from treecore.tables.cells import Cells, Grid, Texts, mask, matches
from treecore.tables.header import filled, unique_names
from treecore.tables.labels import name_key
from treecore.tables.limits import check_shape
from treecore.tables.notes import quoted
from treecore.tables.rows import Rows
from treecore.tables.table import ROW_NAMES, Table

_QUOTE_THE_SEPARATOR = "A cell that contains the separator needs quotation marks around it."


@dataclass(frozen=True)
class Layout:
    columns: dict[str, Cells]
    header_row: int


def find_table(grid: Grid, header_row: int | None, notes: list[str], like: Table | None) -> Layout:
    """`like` is the training table, when the grid holds new rows for it."""
    rows = Rows(grid, notes)
    if header_row is None and like is not None:
        header_row = _row_naming(rows, like.frame.columns)
        if header_row is None and like.options.header_row == 0:
            header_row = 0
    header = _take_header(rows, header_row)
    drop_asides(rows, header, is_new=like is not None)
    if not rows.kept.any():
        raise InputError(
            "The file has column names but no rows of data under them. "
            "Add the rows, or check the header row and the separator."
        )
    written = [] if header is None else _written_names(rows, header)
    width = _settle_lengths(rows, len(written))
    kept = np.flatnonzero(rows.kept)
    check_shape(len(kept), 0)
    written += [""] * (width - len(written))
    columns = _named([cells.select(kept) for cells in grid.columns[:width]], written, notes)
    check_shape(0, len(columns))
    return Layout(columns, 0 if header is None else header + grid.first_row)


def _row_naming(rows: Rows, known: pd.Index) -> int | None:
    """The number of the first row that is mostly made of known column names."""
    keys = set(map(name_key, known))
    for at, row in zip(rows.first, rows.opening.rows, strict=True):
        found = len(keys & set(map(name_key, row)))
        if 2 * found > min(len(keys), max(filled(row), rows.opening.usual_fill)):
            return int(at) + rows.grid.first_row
    return None


def _take_header(rows: Rows, header_row: int | None) -> int | None:
    """Leave out everything above the data, and give the header's place if there is one."""
    if header_row:
        start, named = header_row - rows.grid.first_row, True
        if not (0 <= start < len(rows.kept) and rows.kept[start]):
            raise InputError(
                f"Row {header_row:,} is empty or past the end of the file. "
                "Choose the row that holds the column names."
            )
    elif header_row == 0:
        start, named = int(rows.first[rows.opening.after_titles()]), False
    else:
        at, named = rows.opening.find()
        start = int(rows.first[at])
    above = np.flatnonzero(rows.kept[:start])
    rows.drop(
        above,
        "Row {rows} is above the table and was left out: {start}.",
        "Rows {rows} are above the table and were left out, starting with {start}.",
    )
    if len(above):
        rows.read_opening()
    if not named:
        if header_row is None:
            rows.notes.append(
                "The first row looks like data, so the columns were numbered. "
                "If it holds their names, set the header row."
            )
        return None
    rows.kept[start] = False
    if header_row is None and rows.opening.names_like_data():
        rows.notes.append(
            f"Row {start + rows.grid.first_row} was taken to name the columns, though some of its "
            "cells look like data. Change the header row if it does not."
        )
    rows.drop(
        rows.first[1 : 1 + rows.opening.subheadings()],
        "Row {rows} holds units or headings, not data, and was left out: {start}.",
        "Rows {rows} hold units or headings, not data, and were left out, starting with {start}.",
    )
    return start


def _written_names(rows: Rows, header: int) -> list[str]:
    grid = rows.grid
    names = list(rows.opening.rows[0][: grid.widths[header]])
    if header and rows.fill[header - 1] > 1 and grid.widths[header - 1] == len(names):
        # In a header of two rows, a name that spans both is in the upper one.
        upper = grid.rows(np.array([header - 1]))[0]
        if not upper[0].endswith(":"):
            names = [name or over for name, over in zip(names, upper, strict=False)]
    subheadings = rows.opening.rows[1 : 1 + rows.opening.subheadings()]
    if subheadings and rows.opening.completes_names():
        names = [name or under for name, under in zip(names, subheadings[0], strict=False)]
    if len(subheadings) == 2 and filled(subheadings[0]) > 1 == filled(subheadings[1]):
        names[0] = subheadings[1][0] or names[0]  # pandas names its index on a row of its own
    widths = grid.widths[rows.kept]
    if names[0] == "#" and (widths == len(names) - 1).all():
        return names[1:]  # NumPy writes the names as a comment
    one_more = (widths == len(names) + 1).all() and rows.used(len(names))
    if one_more and _all_differ(grid.columns[0].text.filter(rows.kept)):
        rows.notes.append(
            "The header is one name short, so the first column was taken to hold row names, as R "
            f"writes them. Check that the names are over the right columns. {_QUOTE_THE_SEPARATOR}"
        )
        return [ROW_NAMES, *names]
    return names


def _all_differ(text: Texts) -> bool:
    return len(text.unique()) == len(text)


def _settle_lengths(rows: Rows, named: int) -> int:
    """Give the table's width. Short rows stay; in a long one, any cell may have slid along."""
    grid, usual = rows.grid, rows.usual_width()
    width = max(usual, named)
    has_spare_name = named > usual and rows.opening.rows[0][usual] and not rows.used(named - 1)
    if has_spare_name or (usual > named > 0 and rows.used(named)):
        rows.notes.append(
            f"The header has {named} names but most rows have {usual} cells, so names may be "
            f"over the wrong columns. Check the preview and the header row. {_QUOTE_THE_SEPARATOR}"
        )
    spills = np.zeros(len(rows.kept), dtype=np.bool_)
    for cells in grid.columns[width:]:
        spills |= mask(cells.text.is_valid())
    long = np.flatnonzero(rows.kept & spills)
    if len(long) > max(1, rows.kept.sum() // 10):
        raise InputError(
            f"Rows {rows.numbers(long)} have more cells than the table has columns ({width}). "
            "Check the separator, and put quotation marks around any cell that contains it."
        )
    rows.drop(
        long,
        "Row {rows} has too many cells to line up with the columns and was left out: {start}.",
        "Rows {rows} have too many cells to line up with the columns and were left out.",
    )
    last = next((at for at in reversed(range(width)) if at < named or rows.used(at)), 0)
    if last < named and not rows.used(last) and not rows.opening.rows[0][last]:
        last -= 1  # the header merely ends in a separator
    rows.tell(
        np.flatnonzero(rows.kept & (grid.widths <= last)),
        "Row {rows} has too few cells, so its last columns were read as missing.",
        "Rows {rows} have too few cells, so their last columns were read as missing.",
    )
    return width


def _named(columns: list[Cells], written: list[str], notes: list[str]) -> dict[str, Cells]:
    pairs = [
        (name, cells)
        for name, cells in zip(written, columns, strict=True)
        if name or cells.text.null_count < len(cells.text)
    ]
    if empty := len(columns) - len(pairs):
        notes.append(f"Empty columns with no name were left out ({empty:,} in all).")
    if not pairs:
        raise InputError("No cells line up into columns. Check the separator and the header row.")
    names = [name for name, _ in pairs]
    first = pairs[0][1].text
    is_unnamed = any(names) and not names[0]
    if is_unnamed and not matches(first[:20], r"^-?\d+[.,]\d+$").any() and _all_differ(first):
        names[0] = ROW_NAMES
        notes.append(
            f"The unnamed first column labels the rows, so it is called {quoted(ROW_NAMES)}."
        )
    return dict(zip(unique_names(names, notes), (cells for _, cells in pairs), strict=True))
