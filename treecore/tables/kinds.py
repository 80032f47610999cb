"""Decides whether a column holds numbers, dates or words, and reads it as that."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from treecore.tables.cells import (
    MISSING_MARKS,
    NO_VALUE_WORDS,
    Cells,
    Indices,
    Mask,
    Texts,
    first_bytes,
    mask,
    matches,
)
from treecore.tables.dates import (
    DATE_LIKE,
    Dates,
    are_codes,
    in_spreadsheet_range,
    names_a_date,
    numbered_dates,
    written_dates,
)
from treecore.tables.labels import categories, recoded
from treecore.tables.notes import Remark, quoted_list
from treecore.tables.numbers import (
    QUANTITY_LIKE,
    Numbers,
    plain_numbers,
    written_numbers,
)
from treecore.tables.table import Spelling

Kind = Literal["number", "date", "category"]
_LARGEST_EXACT = 2**53
_FEW_VALUES = 10
_GLANCE = 40
_MISSING_MARKS = pa.array(sorted(MISSING_MARKS))
_NO_VALUE_WORDS = pa.array(sorted(NO_VALUE_WORDS))


@dataclass(frozen=True)
class Hint:
    """What is known beforehand: the readings to prefer and, for new rows, the kind and labels."""

    decimal: str = "."
    day_first: bool | None = None
    kind: Kind | None = None
    labels: Sequence[str] = ()


@dataclass
class Column:
    values: Any
    spelling: Spelling = field(default_factory=Spelling)
    # True when the column alone could not settle its spelling, so the hint did.
    guessed: bool = False
    remarks: list[Remark] = field(default_factory=list)


@dataclass(frozen=True)
class _Distinct:
    """A column as its distinct cells, so that each is looked at once."""

    cells: Texts
    codes: Indices

    @classmethod
    def of(cls, text: Texts) -> "_Distinct":
        encoded = text.dictionary_encode()
        codes = encoded.indices.fill_null(-1) if text.null_count else encoded.indices
        return cls(encoded.dictionary, codes.to_numpy())

    def counts(self) -> Indices:
        return np.bincount(self.codes + 1, minlength=len(self.cells) + 1)[1:]

    def without(self, unwanted: Mask) -> "_Distinct":
        if not unwanted.any():
            return self
        codes = recoded(self.codes, np.where(unwanted, -1, (~unwanted).cumsum() - 1))
        return _Distinct(self.cells.filter(~unwanted), codes)

    def by_row(self, values: NDArray[Any]) -> NDArray[Any]:
        return np.append(values, np.array([None]).astype(values.dtype))[self.codes]


def kind_of(series: pd.Series) -> Kind:
    if pd.api.types.is_datetime64_any_dtype(series):
        return "date"
    is_number = pd.api.types.is_numeric_dtype(series) and not pd.api.types.is_bool_dtype(series)
    return "number" if is_number else "category"


def read_column(name: str, cells: Cells, hint: Hint) -> Column:
    remarks: list[Remark] = []
    numbers, marks = (None, set[str]()) if hint.kind == "category" else plain_numbers(cells.text)
    column = _number_column(name, cells.text, numbers, hint, remarks) if numbers else None
    if column is None:
        distinct = _Distinct.of(cells.text)
        marked = mask(pc.is_in(distinct.cells, _MISSING_MARKS))
        marks = set(distinct.cells.filter(marked).to_pylist() if marked.any() else ())
        distinct = distinct.without(marked)
        if hint.kind != "category" and (numbers is None or hint.kind == "date"):
            column = _written_column(name, distinct, cells.stored, hint, remarks)
    if column is None:
        values, label_remarks = categories(distinct.cells, distinct.codes, hint.labels)
        column = Column(values, remarks=label_remarks)
        if cells.padded is not None and cells.padded.any():
            remarks.append(Remark("Spaces around the labels in {columns} were removed."))
    else:  # NA could be a label, but never a number or a date: only an error is news
        marks = {mark for mark in marks if mark.startswith("#")}
    if marks:
        sentence = "In {columns}, cells that say {marks} were read as missing."
        remarks.insert(0, Remark(sentence, marks=quoted_list(sorted(marks))))
    if cells.stored is not None and (cells.stored | mask(cells.text.is_null())).all():
        column.spelling = Spelling()  # stored numbers say nothing of how the author types them
    column.remarks = remarks + column.remarks
    return column


def _number_column(
    name: str, text: Texts, numbers: Numbers, hint: Hint, remarks: list[Remark]
) -> Column | None:
    values = numbers.values
    if hint.kind == "date" or (hint.kind is None and names_a_date(name)):
        if dates := numbered_dates(values):
            return _date_column(dates)
        if hint.kind == "date":
            return None
    if hint.kind is None and numbers.decimal is None and (code := _code_among(text, values)):
        sentence = (
            "Values such as {example} in {columns} look like codes, so they were kept as text. "
            "Change the kind to number if they are amounts."
        )
        remarks.append(Remark(sentence, code))
        return None
    if hint.kind is None and numbers.decimal is None and _may_be_days(values):
        sentence = (
            "The numbers in {columns} could be a spreadsheet's dates, but were kept as numbers. "
            "If they are dates, put the word “date” in the column's name."
        )
        remarks.append(Remark(sentence))
    spelling = Spelling(decimal=numbers.decimal)
    return Column(whole_if_possible(values), spelling, numbers.guessed, numbers.remarks)


def _may_be_days(values: NDArray[np.float64]) -> bool:
    if not (in_spreadsheet_range(values[:16]) and in_spreadsheet_range(values)):
        return False
    # Salaries lie in the same range, but tend to be round.
    return bool((values % 10 > 0).sum() > max(_FEW_VALUES, len(values) / 2))


def whole_if_possible(values: NDArray[np.float64]) -> NDArray[Any]:
    for part in (values[:16], values):
        if not ((part == np.floor(part)) & (np.abs(part) < _LARGEST_EXACT)).all():
            return values if values.flags.writeable else values.copy()
    return values.astype(np.int64)


def _code_among(text: Texts, values: NDArray[np.float64]) -> str | None:
    """A cell that a number would spoil: one with leading zeros, or with too many digits."""
    odd = (first_bytes(text) == ord("0")) | (np.abs(values) >= _LARGEST_EXACT)
    if not odd.any():
        return None
    suspects = text.filter(odd & mask(pc.greater(pc.binary_length(text), 2)))  # 01 is a month
    codes = suspects.filter(pc.ascii_is_decimal(suspects))
    return str(codes[0].as_py()) if len(codes) else None


def _date_column(dates: Dates) -> Column:
    return Column(dates.values, Spelling(day_first=dates.day_first), dates.guessed, dates.remarks)


def _written_column(
    name: str, distinct: _Distinct, stored: Mask | None, hint: Hint, remarks: list[Remark]
) -> Column | None:
    """Try the slower readings: numbers with signs and marks, then dates."""
    spread = distinct.cells[:: len(distinct.cells) // _GLANCE + 1].to_pylist()
    glance = [cell for cell in spread if cell.lower() not in NO_VALUE_WORDS]
    may_be_dates = hint.kind is None and _many_match(glance, DATE_LIKE) and not are_codes(glance)
    if hint.kind == "date" or may_be_dates:
        dates = written_dates(distinct.cells, hint.day_first)
        if _accept(distinct, np.isnat(dates.values), "date", hint, remarks):
            dates.values = distinct.by_row(dates.values)
            return _date_column(dates)
    if hint.kind == "number" or (hint.kind is None and _many_match(glance, QUANTITY_LIKE)):
        if stored is not None:
            stored = np.isin(np.arange(len(distinct.cells)), distinct.codes[stored])
        numbers = written_numbers(distinct.cells, hint.decimal, stored)
        if len(numbers.units) > 1 and hint.kind is None:
            sentence = "Different units ({units}) are mixed in {columns}, so the cells stay text."
            remarks.append(Remark(sentence, units=quoted_list(sorted(numbers.units))))
            return None
        stray_remarks: list[Remark] = []
        column = None
        accepted = _accept(distinct, np.isnan(numbers.values), "number", hint, stray_remarks)
        if accepted:
            numbers.values = distinct.by_row(numbers.values)
            text = distinct.cells.take(pa.array(distinct.codes, mask=distinct.codes < 0))
            column = _number_column(name, text, numbers, hint, remarks)
        if column is not None or not accepted:
            remarks += stray_remarks
        return column
    return None


def _many_match(cells: Sequence[str], pattern: re.Pattern[str]) -> bool:
    """A quick look, to spare columns of words a full attempt at numbers or dates."""
    return 4 * sum(bool(pattern.fullmatch(cell)) for cell in cells) >= len(cells) > 0


def _accept(
    distinct: _Distinct, failed: Mask, kind: Kind, hint: Hint, remarks: list[Remark]
) -> bool:
    """Whether the cells that could not be read are few enough to be slips, and so missing."""
    if not failed.any():
        return True
    unread = distinct.cells.filter(failed)
    is_stray = ~(mask(pc.is_in(pc.utf8_lower(unread), _NO_VALUE_WORDS)) | matches(unread, "^#+$"))
    counts = distinct.counts()
    good, good_values = int(counts[~failed].sum()), int((~failed).sum())
    strays, stray_words = int(counts[failed][is_stray].sum()), int(is_stray.sum())
    if strays == 0:
        accepted = good > 0
    elif good_values <= _FEW_VALUES:
        # A word that recurs among a few numbers is one more level, as in 0, 1, 2, "3+".
        accepted = (strays == 1 and good_values >= 3) or 100 * strays <= good
    else:
        accepted = 10 * strays <= good or (stray_words <= 2 and strays < good)
    facts = {"cells": quoted_list(unread[:5].to_pylist(), len(unread)), "kind": kind}
    if accepted or hint.kind:
        count = int(counts[failed].sum())
        sentence = (
            "In {columns}, one cell is not a {kind} and was read as missing: {cells}."
            if count == 1
            else "In {columns}, {count:,} cells are not {kind}s and were read as missing: {cells}."
        )
        remarks.append(Remark(sentence, "", count=count, **facts))
        return True
    if good > strays:
        sentence = (
            "Most cells in {columns} are {kind}s, but all were kept as text because of {cells}."
        )
        remarks.append(Remark(sentence, "", **facts))
    return False
