"""Turns one sheet of an Excel or OpenDocument workbook into a grid of cells."""

import datetime
import io
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotLoaded,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from treecore.errors import InputError
from treecore.tables.archive import ZIP, Places, Survey, survey
from treecore.tables.cells import MISSING_MARKS, Cells, Grid, Mask, Texts, batches, emptied
from treecore.tables.limits import MAX_SHEET_CELLS, check_area, check_extent
from treecore.tables.notes import quoted, quoted_list
from treecore.tables.table import Progress, ReadOptions

_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


class _Percentage(float):
    """A share that the sheet shows as a percentage: 0.45 as 45%."""


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP, _OLD_EXCEL))


def read_workbook(
    data: bytes, options: ReadOptions, notes: list[str], progress: Progress
) -> tuple[Grid, ReadOptions, tuple[str, ...]]:
    """Give the cells, the options with the sheet that was used, and the names of all sheets."""
    try:
        measure = survey(data, notes)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        tabs = [tab for tab in book.sheets_metadata if tab.typ == SheetTypeEnum.WorkSheet]
        names = tuple(tab.name for tab in tabs)
        if options.sheet is None:
            visible = [tab.name for tab in tabs if tab.visible == SheetVisibleEnum.Visible]
            sheet, percentages = _first_table(measure, book, visible or names)
            if len(names) > 1:
                notes.append(
                    f"The workbook has {len(names)} sheets, and {quoted(sheet.name)} was read."
                )
        elif options.sheet in names:
            sheet, percentages = _load(measure, book, options.sheet)
        else:
            raise InputError(
                f"The workbook has no sheet called {quoted(options.sheet)}. "
                f"Choose among {quoted_list(names)}."
            )
        rows = _values(sheet, percentages, notes)
    except (InputError, KeyboardInterrupt, MemoryError):
        raise
    except PasswordError:
        raise InputError("The workbook has a password. Save a copy without one.") from None
    except BaseException as error:  # the Rust reader's panics are not Exceptions
        raise InputError(
            "The file is a damaged workbook, or a ZIP archive or document that is not a workbook. "
            "Unpack it if it is an archive, or save the table again as .xlsx or CSV."
        ) from error
    progress(0.3)
    grid = _grid(rows, sheet.start[0] + 1 if sheet.start else 1, progress)
    return grid, replace(options, sheet=sheet.name, separator=None, encoding=None), names


def _first_table(
    measure: Survey, book: CalamineWorkbook, names: Sequence[str]
) -> tuple[CalamineSheet, Places]:
    """The first sheet that holds a table, passing over covers and notes."""
    best, best_size = None, -1
    for name in names:
        sheet, percentages = _load(measure, book, name)
        size = sheet.height * (sheet.width - 1) + (sheet.height > 0)
        if size > 2 * best_size:
            best, best_size = (sheet, percentages), size
        if sheet.height > 50 and sheet.width > 2:
            break
    if best is None:
        raise InputError("The workbook has no sheet of cells. Save the table in a worksheet.")
    return best


def _load(measure: Survey, book: CalamineWorkbook, name: str) -> tuple[CalamineSheet, Places]:
    percentages = measure(name)
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:  # in OpenDocument files
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    check_area(sheet.height, sheet.width)
    return sheet, percentages


def _values(sheet: CalamineSheet, percentages: Places, notes: list[str]) -> list[list[Any]]:
    if sheet.start is None:
        return []
    check_extent(sheet.height, sheet.width)
    top, left = sheet.start
    rows = sheet.to_python(preserve_errors=True, empty_as_none=True)
    for row, column in percentages:
        inside = 0 <= row - top < sheet.height and 0 <= column - left < sheet.width
        if inside and type(value := rows[row - top][column - left]) in (int, float):
            rows[row - top][column - left] = _Percentage(cast(float, value))
    ranges = []
    with suppress(MergedCellsNotSupported, MergedCellsNotLoaded):
        ranges = sheet.merged_cell_ranges or []
    if merged := _fill_merged(rows, ranges, top, left):
        notes.append(
            f"Cells merged down a column gave their value to each row ({merged:,} in all)."
        )
    return rows


def _grid(rows: list[list[Any]], first_row: int, progress: Progress) -> Grid:
    parts, done = [], 0
    for batch in batches(rows, len(rows[0]) if rows else 0):
        parts.append([_texts(part) for part in zip(*batch, strict=True)])
        done += len(batch)
        progress(0.3 + 0.2 * done / len(rows))
    columns = [
        Cells.trimmed(
            pa.concat_arrays([text for text, _ in column]),
            stored=np.concatenate([stored for _, stored in column]),
        )
        for column in zip(*parts, strict=True)
    ]
    return Grid(columns, np.full(len(rows), len(columns), dtype=np.intp), first_row)


def _fill_merged(rows: list[list[Any]], ranges: list[Any], top: int, left: int) -> int:
    filled = 0
    for (first, column), (last, last_column) in ranges:
        inside = 0 <= first - top < len(rows) and 0 <= column - left < len(rows[0])
        if inside and column == last_column:
            for row in rows[first - top + 1 : last - top + 1]:
                row[column - left] = rows[first - top][column - left]
                filled += 1
        if filled > MAX_SHEET_CELLS:  # only overlapping ranges, which no spreadsheet writes
            raise ValueError("merged cells overlap")
    return filled


def _texts(values: Sequence[Any]) -> tuple[Texts, Mask]:
    kinds = set(map(type, values)) - {type(None)}
    if kinds == {float}:
        numbers = pa.array(values, pa.float64())
        if pc.max(pc.abs(numbers)).as_py() < 1e10:  # Arrow gives larger ones an exponent
            return numbers.cast(pa.string()), np.ones(len(values), dtype=np.bool_)
    text = pa.array(values if kinds == {str} else list(map(_text, values)), pa.string())
    stored = np.array(
        [type(value) in (int, float, _Percentage) for value in values], dtype=np.bool_
    )
    return emptied(text), stored


def _text(value: Any) -> str | None:
    match value:
        case None | str():
            return value
        case bool():
            return str(value).upper()
        case _Percentage():
            return f"{100 * value:.15g}%"
        case float():
            return repr(value).removesuffix(".0")
        case int() | datetime.date() | datetime.time() | datetime.timedelta():
            return str(value)
    return "#N/A" if value.value not in MISSING_MARKS else str(value.value)
