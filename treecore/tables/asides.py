"""Leaves out the rows under the header that are not data: repeats, remarks and totals."""

import re
from itertools import takewhile

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from treecore.tables.cells import Indices, Row, first_bytes, mask, matches
from treecore.tables.header import cell_kind, filled, is_comment
from treecore.tables.numbers import written_numbers
from treecore.tables.rows import Rows

_MOST_INSPECTED = 2_000
_MOST_STATISTICS = 10
_TOTAL = r"(?i)^(grand |sub-? ?)?(totals?|totais|totale|sum|soma|suma|summe|gesamt|razem|ogółem)\b"
_MEAN = r"(?i)^(average|avg|mean|média|media|średnia|mittelwert|moyenne)\b"
_EXTREME = re.compile(r"(?i)(min|max)(imum)?[.:]?")
_STATISTIC = re.compile(
    rf"(?i)({_TOTAL[4:]}|{_MEAN[4:]}|(min|max)(imum)?|median|mode|variance|count|sd|std"
    r"|st(d|andard)?\.? ?dev(iation)?)[.:]?"
)
_ROUNDING = 0.002


def drop_asides(rows: Rows, header: int | None, is_new: bool) -> None:
    kept = np.flatnonzero(rows.kept)
    if not len(kept):
        return
    # Spreadsheets trail empty rows. In one column, or in rows to predict, they may be meant.
    to_the_end = is_new or len(rows.grid.columns) == 1
    start = kept[0] if header is None else header
    if gaps := int((rows.fill[start : None if to_the_end else kept[-1]] == 0).sum()):
        rows.notes.append(f"Empty rows were skipped ({gaps:,} in all).")
    lead = next(place for place in range(len(rows.grid.columns)) if rows.used(place))
    if header is not None:
        _drop_repeats(rows, header)
    if rows.kept.any():
        _drop_remarks(rows, lead)
    if rows.kept.any():
        _drop_totals(rows, lead)


def _drop_repeats(rows: Rows, header: int) -> None:
    same = rows.kept & (rows.fill == rows.fill[header])
    for cells in rows.grid.columns:
        if not same.any():
            return
        if cells.text[header].is_valid:
            same &= mask(pc.equal(cells.text, cells.text[header]))
    # Under names that are numbers, or a single word, an equal row may well be data.
    kinds = [cell_kind(cell) for cell in rows.grid.rows(np.array([header]))[0]]
    if kinds.count("word") > 1 or ("word" in kinds and "number" in rows.opening.kinds):
        rows.drop(
            np.flatnonzero(same),
            "Row {rows} repeats the column names and was left out.",
            "Rows {rows} repeat the column names and were left out.",
        )


def _drop_remarks(rows: Rows, lead: int) -> None:
    """Comments, section titles and footers are lines of words that fill few cells."""
    text, usual = rows.grid.columns[lead].text, rows.opening.usual_fill
    full = np.flatnonzero(rows.kept & (2 * rows.fill > usual))
    last = int(full[-1]) if len(full) else len(rows.kept)
    sparse = (rows.fill == 1) & (usual > 1)
    sparse[last + 1 :] = True
    starts = first_bytes(text)
    marked = (starts == ord("#")) | (starts == ord("`"))
    marked[last : last + 1] = True  # a footer that has a comma in it can look full
    suspects = np.flatnonzero(rows.kept & (sparse | marked) & mask(text.is_valid()))
    suspects = suspects[-_MOST_INSPECTED:]
    among_values = rows.opening.kinds[lead] in ("number", "date")
    width = rows.usual_width()

    def is_remark(at: int, row: Row) -> bool:
        cell = row[lead]
        if cell.startswith("```") or (is_comment(row) and filled(row) < usual):
            return True
        if cell_kind(cell) != "word" or re.match(_TOTAL, cell):
            return False
        # A long name beside values that suit their columns is a row of data.
        is_long = len(cell.split()) > 3 and not rows.opening.fits_columns(row)
        prose = is_long or bool(re.search(r"^[#*©]|:( |$)", cell))
        if not sparse[at]:
            values = {"number", "date"} & set(map(cell_kind, row))
            is_odd = among_values or rows.grid.widths[at] < width
            return is_odd and (is_comment(row) or (prose and (not values or filled(row) < usual)))
        if among_values or (rows.grid.widths[at] == 1 and width > 2):
            return True
        apart = not rows.kept[at + 1 : at + 2].all() or not rows.kept[last:at].all()
        return (apart and (usual > 2 or prose)) or (prose and at > last)

    pairs = zip(suspects, rows.grid.rows(suspects), strict=True)
    rows.drop(
        suspects[[is_remark(int(at), row) for at, row in pairs]],
        "Row {rows} is a title, comment or footer, not data, and was left out: {start}.",
        "Rows {rows} are titles, comments or footers and were left out, starting with {start}.",
    )


def _drop_totals(rows: Rows, lead: int) -> None:
    kept = np.flatnonzero(rows.kept)
    totals = _statistics(rows, kept)
    kept = kept[: len(kept) - len(totals)]
    ending = kept[max(2, len(kept) - 3) :]
    partial = kept[rows.fill[kept] < rows.opening.usual_fill]
    subtotals = partial[matches(rows.grid.columns[lead].text.take(partial), _TOTAL)]
    suspects = np.union1d(subtotals[-_MOST_INSPECTED:], ending)
    for at, row in zip(suspects, rows.grid.rows(suspects), strict=True):
        if _plainly_total(rows, row) or (
            at in ending and _adds_up(rows, row, at, kept[kept < at], totals)
        ):
            totals.append(at)
    first = rows.grid.rows(kept[:1])[0]  # official statistics put the total first
    if re.match(_TOTAL, _label(first)) and _adds_up(rows, first, kept[0], kept[1:], totals):
        totals.append(kept[0])
    rows.drop(
        np.unique(np.array(totals, dtype=np.intp)),
        "Row {rows} sums up other rows and was left out: {start}.",
        "Rows {rows} sum up other rows and were left out, starting with {start}.",
    )


def _plainly_total(rows: Rows, row: Row) -> bool:
    """Its only word is a label such as Total, where no row of data would have just that."""
    words = [place for place, cell in enumerate(row) if cell_kind(cell) == "word"]
    if len(words) != 1:
        return False
    label, kinds = row[words[0]], rows.opening.kinds
    if kinds[words[0]] in ("number", "date"):
        return bool(re.match(_TOTAL, label) or re.match(_MEAN, label))
    return bool(re.match(_TOTAL, label)) and kinds.count("word") > 1


def _label(row: Row) -> str:
    return next((cell for cell in row if cell_kind(cell) == "word"), "")


def _is_sole_label(rows: Rows, row: Row) -> bool:
    label = _label(row)
    return bool(mask(pc.equal(rows.grid.columns[row.index(label)].text, label)).sum() == 1)


def _statistics(rows: Rows, kept: Indices) -> list[int]:
    """The block of Mean, Median, Min and so on that people type under a table."""

    def is_statistic(at: int) -> bool:
        row = rows.grid.rows(np.array([at]))[0]
        return bool(_STATISTIC.fullmatch(_label(row))) and _is_sole_label(rows, row)

    block = sorted(takewhile(is_statistic, kept[:1:-1][:_MOST_STATISTICS]))
    if len(block) < 2:  # one such label may be a value
        return []
    labels = map(_label, rows.grid.rows(np.array(block)))
    return [] if all(map(_EXTREME.fullmatch, labels)) else block  # Min and Max are also names


def _adds_up(rows: Rows, row: Row, at: int, others: Indices, totals: list[int]) -> bool:
    """A label may be a real value ("average", Total the company), so check the arithmetic."""
    label = _label(row)
    is_mean = bool(re.match(_MEAN, label))
    unlabelled = not label and filled(row) < rows.opening.usual_fill
    if not (is_mean or unlabelled or re.match(_TOTAL, label)):
        return False
    parts = np.setdiff1d(others, totals, assume_unique=True)
    # Two rows add up to a third by chance.
    if (unlabelled and len(parts) < 3) or (label and not _is_sole_label(rows, row)):
        return False
    agree = []
    for place in [place for place, cell in enumerate(row) if cell_kind(cell) == "number"][:4]:
        text = rows.grid.columns[place].text.take(np.append(parts, at))
        decimals = re.search(r"[.,](\d+)\D*$", row[place])
        slack = 0.5 * 0.1 ** len(decimals[1]) if decimals else 0
        readings = (written_numbers(text, mark).values for mark in ".,")
        agree.append(any(_last_sums_up(values, is_mean, slack) for values in readings))
    if unlabelled or is_mean:
        return len(agree) > unlabelled and all(agree)
    return any(agree)


def _last_sums_up(values: NDArray[np.float64], is_mean: bool, slack: float) -> bool:
    """`slack` is how far rounding to the written decimals may have moved the last value."""
    parts, claimed = values[:-1][np.isfinite(values[:-1])], float(values[-1])
    if (len(parts) < 3 if is_mean else np.count_nonzero(parts) < 2) or claimed == 0:
        return False
    with np.errstate(all="ignore"):
        answer = float(parts.mean() if is_mean else parts.sum())
    return abs(answer - claimed) <= max(slack, _ROUNDING * abs(answer))
