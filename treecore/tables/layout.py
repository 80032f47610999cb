"""Finds the table in a grid: its names and its rows, without titles, footers or totals."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from treecore.errors import InputError
from treecore.tables.cells import Cells, Grid, Indices, Mask, mask
from treecore.tables.header import Opening, Row, cell_kind, filled, is_comment, unique_names
from treecore.tables.labels import label_key
from treecore.tables.limits import check_shape
from treecore.tables.notes import listed, quoted
from treecore.tables.numbers import written_numbers
from treecore.tables.table import ROW_NAMES

_OPENING_CELLS = 10_000
_MOST_INSPECTED = 2_000
_SUMMARY = re.compile(
    r"(grand |sub-?)?(totals?|totais|totale?|sum|soma|suma|summe|gesamt|razem|ogółem"
    r"|average|avg|mean|média|media|średnia|mittelwert|moyenne)\b.{0,20}",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Layout:
    columns: dict[str, Cells]
    header_row: int


def find_table(
    grid: Grid, header_row: int | None, notes: list[str], known: Sequence[str] = ()
) -> Layout:
    """`known` holds the training table's column names, when the grid holds new rows for it."""
    fill = np.full(len(grid.widths), len(grid.columns), dtype=np.intp)
    for cells in grid.columns:
        if cells.text.null_count:
            fill -= mask(cells.text.is_null())
    if not fill.any():
        raise InputError(
            "There are no cells with anything in them. Choose a file or sheet that holds a table."
        )
    rows = _Rows(grid, fill, notes)
    header = rows.take_header(rows.row_naming(known) if header_row is None else header_row)
    rows.drop_empty()
    if header is not None:
        rows.drop_repeats(header)
    rows.drop_remarks()
    rows.drop_totals()
    written = None if header is None else grid.rows(np.array([header]))[0]
    row_names = header is not None and rows.lacks_corner(header)
    if written is not None and row_names:
        written = ("", *written[:-1])
    rows.settle_lengths(None if header is None else int(grid.widths[header]) + row_names)
    kept = np.flatnonzero(rows.kept)
    if not len(kept):
        raise InputError(
            "The file has column names but no rows of data under them. "
            "Add the rows, or check the header row and the separator."
        )
    check_shape(len(kept), 0)
    columns = _named_columns([cells.select(kept) for cells in grid.columns], written, notes)
    check_shape(0, len(columns))
    return Layout(columns, 0 if header is None else header + grid.first_row)


def _named_columns(columns: list[Cells], written: Row | None, notes: list[str]) -> dict[str, Cells]:
    pairs = [
        (name, cells)
        for name, cells in zip(written or [""] * len(columns), columns, strict=True)
        if name or cells.text.null_count < len(cells.text)
    ]
    if len(pairs) < len(columns):
        notes.append(
            f"Empty columns with no name were left out ({len(columns) - len(pairs):,} in all)."
        )
    names = [name for name, _ in pairs]
    first = pairs[0][1].text
    if any(names) and not names[0] and len(first.unique()) == len(first):
        names[0] = ROW_NAMES
        notes.append(
            f"The first column has no name and labels the rows, so it is called {quoted(ROW_NAMES)}."
        )
    return dict(zip(unique_names(names, notes), (cells for _, cells in pairs), strict=True))


class _Rows:
    """Which rows of a grid are still taken to be data. Each step says what it leaves out."""

    def __init__(self, grid: Grid, fill: Indices, notes: list[str]) -> None:
        self.grid, self.fill, self.notes = grid, fill, notes
        self.kept: Mask = fill > 0
        self._look()

    def _look(self) -> None:
        count = min(100, max(15, _OPENING_CELLS // len(self.grid.columns)))
        self.first = np.flatnonzero(self.kept)[:count]
        self.opening = Opening(self.grid.rows(self.first))

    def _numbers(self, rows: Indices) -> str:
        return listed([f"{row + self.grid.first_row}" for row in rows[:5]], len(rows))

    def _drop(self, rows: Indices, one: str, many: str) -> None:
        if len(rows):
            self.kept[rows] = False
            start = quoted(" ".join(filter(None, self.grid.rows(rows[:1])[0])))
            sentence = one if len(rows) == 1 else many
            self.notes.append(sentence.format(rows=self._numbers(rows), start=start))

    def row_naming(self, known: Sequence[str]) -> int | None:
        """The number of the first row that is mostly made of known column names."""
        keys = set(map(label_key, known))
        for at, row in zip(self.first, self.opening.rows if keys else (), strict=False):
            found = len(keys & set(map(label_key, row)))
            if 2 * found > min(len(keys), max(filled(row), self.opening.usual_fill)):
                return int(at) + self.grid.first_row
        return None

    def take_header(self, header_row: int | None) -> int | None:
        if header_row:
            header = header_row - self.grid.first_row
            if not (0 <= header < len(self.kept) and self.kept[header]):
                raise InputError(
                    f"Row {header_row:,} is empty or past the end of the file. "
                    "Choose the row that holds the column names."
                )
            start, named = header, True
        else:
            at, named = self.opening.find()
            start, named = int(self.first[at]), named and header_row is None
            if header_row == 0 and any(self.fill[self.first[:at]] >= self.opening.usual_fill):
                start = int(self.first[0])
        self._drop(
            np.flatnonzero(self.kept[:start]),
            "Row {rows} is above the table and was left out: {start}.",
            "Rows {rows} are above the table and were left out, starting with {start}.",
        )
        if start > self.first[len(self.first) // 2]:
            self._look()
        if not named:
            if header_row is None:
                self.notes.append(
                    "The first row looks like data, so the columns were numbered. "
                    "If it holds their names, set the header row."
                )
            return None
        self.kept[start] = False
        under = int(np.searchsorted(self.first, start)) + 1
        if under < len(self.first) - 1 and self.opening.is_units(under):
            sentence = "Row {rows} holds units or headings, not data, and was left out: {start}."
            self._drop(self.first[under : under + 1], sentence, sentence)
        return start

    def drop_empty(self) -> None:
        kept = np.flatnonzero(self.kept)
        if len(kept) and len(gaps := np.flatnonzero(self.fill[kept[0] : kept[-1]] == 0)):
            sentence = "Empty rows among the data were skipped ({count:,} in all)."
            self.notes.append(sentence.format(count=len(gaps)))

    def drop_repeats(self, header: int) -> None:
        same = self.kept & (self.fill == self.fill[header])
        for cells in self.grid.columns:
            if same.any() and cells.text[header].is_valid:
                same &= mask(pc.equal(cells.text, cells.text[header]))
        repeats = np.flatnonzero(same)
        # In a table of words alone, a row that equals the names again and again is data.
        if self.opening.over_values(self.opening.rows[0]) or self.fill[header] > 1:
            self._drop(
                repeats,
                "Row {rows} repeats the column names and was left out.",
                "Rows {rows} repeat the column names and were left out.",
            )

    def drop_remarks(self) -> None:
        """Leave out comments, section titles and footers: lines of words that fill few cells."""
        lead = next(
            place
            for place, cells in enumerate(self.grid.columns)
            if cells.text.null_count < len(self.kept)
        )
        text, usual = self.grid.columns[lead].text, self.opening.usual_fill
        sparse = (self.fill == 1) & (usual > 1)
        full = np.flatnonzero(self.kept & (2 * self.fill > usual))
        last = int(full[-1]) if len(full) else len(self.kept)
        sparse[last + 1 :] = True
        marked = mask(pc.starts_with(text, "#")) | mask(pc.starts_with(text, "```"))
        suspects = np.flatnonzero(self.kept & (sparse | marked) & mask(text.is_valid()))
        suspects = suspects[-_MOST_INSPECTED:]
        if not len(suspects):
            return
        among_values = self.opening.kinds[lead] in ("number", "date")
        width = int(np.median(self.grid.widths[self.kept]))

        def is_remark(at: int, row: Row) -> bool:
            cell = row[lead]
            if cell.startswith("```") or (is_comment(row) and filled(row) < usual):
                return True
            if cell_kind(cell) != "word":
                return False
            if not sparse[at]:
                return among_values and (is_comment(row) or filled(row) < usual)
            if among_values:
                return True
            apart = not self.kept[at + 1 : at + 2].all() or (
                at > last and not self.kept[last:at].all()
            )
            prose = ":" in cell or len(cell.split()) > 3 or cell.startswith(("#", "*", "©"))
            cut_short = self.grid.widths[at] == 1 and width > 2
            return bool(cut_short or (usual > 2 and apart) or (prose and (apart or at > last)))

        pairs = zip(suspects, self.grid.rows(suspects), strict=True)
        self._drop(
            suspects[[is_remark(int(at), row) for at, row in pairs]],
            "Row {rows} is a title, comment or footer, not data, and was left out: {start}.",
            "Rows {rows} are titles, comments or footers and were left out, starting with {start}.",
        )

    def drop_totals(self) -> None:
        kept = np.flatnonzero(self.kept)
        ending = kept[max(2, len(kept) - 3) :]
        totals = [
            at
            for at, row in zip(ending, self.grid.rows(ending), strict=True)
            if self._is_total(row, kept[kept < at], is_last=at == kept[-1])
        ]
        self._drop(
            np.array(totals, dtype=np.intp),
            "Row {rows} sums up the other rows and was left out: {start}.",
            "Rows {rows} sum up the other rows and were left out, starting with {start}.",
        )

    def _is_total(self, row: Row, above: Indices, is_last: bool) -> bool:
        words = [(place, cell) for place, cell in enumerate(row) if cell_kind(cell) == "word"]
        labelled = bool(words) and bool(_SUMMARY.fullmatch(words[0][1]))
        if labelled:
            place, label = words[0]
            if mask(pc.equal(self.grid.columns[place].text, label)).sum() > 1:
                return False
            others_blank = (
                len(words) == 1 and self.opening.kinds.count("word") > 1 and place < len(row) - 1
            )
            if len(words) == 1 and (
                self.opening.kinds[place] in ("number", "date") or others_blank
            ):
                return True
        elif words or not is_last or len(above) < 3 or filled(row) >= self.opening.usual_fill:
            return False
        # The label may be a real value ("average", Total the company), so check the arithmetic.
        agree = []
        for place in [place for place, cell in enumerate(row) if cell_kind(cell) == "number"][:4]:
            text = self.grid.columns[place].text[above[0] :].filter(self.kept[above[0] :])
            readings = (written_numbers(text[: len(above) + 1], mark).values for mark in ".,")
            agree.append(any(_sums_up(values, labelled) for values in readings))
        return 2 * sum(agree) >= len(agree) > 0 if labelled else len(agree) > 1 and all(agree)

    def lacks_corner(self, header: int) -> bool:
        """R's write.table gives the column of row names no cell in the header."""
        widths, named = self.grid.widths[self.kept], int(self.grid.widths[header])
        if not len(widths) or (widths != named + 1).any():
            return False
        first, last = (self.grid.columns[place].text.filter(self.kept) for place in (0, named))
        return bool(last.null_count < len(last) and len(first.unique()) == len(first))

    def settle_lengths(self, named: int | None) -> None:
        """Short rows are kept. A long row has lost its place, since any cell may have slid along."""
        if not self.kept.any():
            return
        usual = int(np.median(self.grid.widths[self.kept]))
        width = max(usual, named or 0)
        spills = np.zeros(len(self.kept), dtype=np.bool_)
        for cells in self.grid.columns[width:]:
            spills |= mask(cells.text.is_valid())
        long = np.flatnonzero(self.kept & spills)
        beyond_names = (
            named is not None
            and usual > named
            and len(self.grid.columns) > named
            and self.grid.columns[named].text.filter(self.kept).null_count < self.kept.sum()
        )
        if beyond_names:
            self.notes.append(
                f"The header has {named} names but most rows have {usual} cells, so names may be "
                "over the wrong columns. Check the preview, the separator and the header row."
            )
        if len(long) > max(1, self.kept.sum() // 10):
            raise InputError(
                f"Rows {self._numbers(long)} have more than the table's {width} cells. Check the "
                "separator, and put quotation marks around any cell that contains it."
            )
        self._drop(
            long,
            "Row {rows} has too many cells to line up with the columns and was left out: {start}.",
            "Rows {rows} have too many cells to line up with the columns and were left out.",
        )
        last_used = max(
            (
                place
                for place, cells in enumerate(self.grid.columns[:width], 1)
                if cells.text.null_count < len(self.kept)
            ),
            default=0,
        )
        short = np.flatnonzero(self.kept & (self.grid.widths < last_used))
        if len(short):
            sentence = (
                "Row {rows} has too few cells, so its last columns were read as missing."
                if len(short) == 1
                else "Rows {rows} have too few cells, so their last columns were read as missing."
            )
            self.notes.append(sentence.format(rows=self._numbers(short)))


def _sums_up(values: NDArray[np.float64], or_mean: bool) -> bool:
    parts, claimed = values[:-1][np.isfinite(values[:-1])], float(values[-1])
    if len(parts) < 2 or claimed == 0:
        return False
    with np.errstate(all="ignore"):
        total = float(parts.sum())
    answers = [total, total / len(parts)] if or_mean and claimed % 1 else [total]
    return any(abs(answer - claimed) <= 0.002 * abs(answer) for answer in answers)
