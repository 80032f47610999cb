"""Finds the row of column names among a file's first rows, and makes the names usable."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import count, pairwise, takewhile
from statistics import median_high

from treecore.tables.cells import MISSING_MARKS, NO_VALUE_WORDS, Row
from treecore.tables.dates import DATE_LIKE
from treecore.tables.notes import quoted_list
from treecore.tables.numbers import NUMBER_LIKE

_CELLS_CLASSIFIED = 2_000
_LONGEST_PREAMBLE = 30
_MOST_SUBHEADINGS = 10
_YEAR = re.compile(r"(18|19|20)\d\d")
_COMMENT = re.compile(r"#[ #]|//|```|% ")


def cell_kind(cell: str) -> str | None:
    """One of "number", "date" and "word", or None for a cell with no value."""
    if cell.lstrip("-").replace(".", "", 1).isdecimal():  # the common case, without a regex
        return "number"
    if not cell or cell in MISSING_MARKS or cell.lower() in NO_VALUE_WORDS:
        return None
    if DATE_LIKE.fullmatch(cell):
        return "date"
    return "number" if NUMBER_LIKE.fullmatch(cell) else "word"


def filled(row: Row) -> int:
    return len(row) - row.count("")


def is_comment(row: Row) -> bool:
    return bool(_COMMENT.match(row[0]))


class Opening:
    """The first rows of a file that are not empty, and what they say about its columns."""

    def __init__(self, rows: Sequence[Row], after_gap: Sequence[int]) -> None:
        """`after_gap` holds the places of the rows that follow an empty one."""
        self.rows, self.after_gap = rows, after_gap
        # Titles come first and footers last, so the middle rows are the surest to be data.
        fills = [filled(row) for row in rows]
        self.usual_fill = max(median_high(fills[len(rows) // 2 :]), median_high(fills[1:] or fills))
        self.body = [row for row in rows[1:] if 2 * filled(row) > self.usual_fill]
        self.body = self.body[-min(20, max(5, _CELLS_CLASSIFIED // len(rows[0]))) :]

    @cached_property
    def kinds(self) -> list[str | None]:
        """What each column mostly holds. A tie goes to the lower rows, furthest from any title."""
        kinds = []
        for place in range(len(self.rows[0])):
            tally = Counter(filter(None, (cell_kind(row[place]) for row in reversed(self.body))))
            kinds.append(tally.most_common(1)[0][0] if tally else None)
        return kinds

    def over_values(self, row: Row) -> list[str | None]:
        """The kinds of the row's cells in the columns of numbers and dates.

        A date over numbers is the column's name, so it counts as a word.
        """
        pairs = zip(map(cell_kind, row), self.kinds, strict=True)
        return [
            "word" if (kind, usual) == ("date", "number") else kind
            for kind, usual in pairs
            if usual in ("number", "date")
        ]

    def over_words(self, row: Row) -> list[str]:
        return [cell for cell, kind in zip(row, self.kinds, strict=True) if kind == "word"]

    def after_titles(self) -> int:
        return next((at for at in range(len(self.rows)) if not self._is_title(at)), 0)

    def find(self) -> tuple[int, bool]:
        """The place of the table's first row, and whether that row holds the column names."""
        best = start = self.after_titles()
        # Export details and group names can be as wide as the table. The names come after them.
        for at in range(start + 1, min(start + _LONGEST_PREAMBLE, len(self.rows) - 1)):
            row = self.rows[at]
            if at > start + 1 and filled(row) >= self.usual_fill and self.fits_columns(row):
                break
            if self._is_better_header(at, best):
                best = at
        return best, self._is_header(best)

    def _is_better_header(self, at: int, best: int) -> bool:
        row, gain = self.rows[at], self._distinct(at) - self._distinct(best)
        set_apart = at in self.after_gap and at + 1 not in self.after_gap
        if gain < 0 or (gain == 0 and not set_apart) or row == self.rows[best]:
            return False
        if self.over_values(row):
            return self._names_values(row) and not self._recurs(at)
        narrow = all(filled(above) < filled(row) - (not set_apart) for above in self.rows[:at])
        return narrow and not self._recurs(at)

    def _recurs(self, at: int) -> bool:
        """Whether any of the row's cells comes up again in its column, as a name would not."""
        row = self.rows[at]
        below = (other for other in self.rows[at + 1 :] if other != row)
        return any(
            cell and cell == under
            for other in below
            for cell, under in zip(row, other, strict=True)
        )

    def _distinct(self, at: int) -> int:
        # The corner above R's row names is blank, and no less a header for that.
        return len(set(self.rows[at][1:]) - {""}) + 1

    def _is_title(self, at: int) -> bool:
        row = self.rows[at]
        if is_comment(row) and (filled(row) < self.usual_fill or row[0].startswith("```")):
            return True
        if is_comment(row) and any(
            map(self._names_values, self.rows[at + 1 : at + _LONGEST_PREAMBLE])
        ):
            return True
        if (
            row[0].endswith(":")
            and filled(row) <= 2
            and not all(cell.endswith(":") for cell in row if cell)
        ):
            return not self.rows[-1][0].endswith(":")
        if 2 * filled(row) > self.usual_fill:
            return False
        if self.usual_fill == 2 and not row[0]:
            return False
        # A sparse row is data when its cells are of their columns' kinds and no header follows.
        return not self.fits_columns(row) or any(map(self._names_values, self.rows[at + 1 :]))

    def fits_columns(self, row: Row) -> bool:
        kinds = set(self.over_values(row)) - {None}
        return bool(kinds) and "word" not in kinds

    def _names_values(self, row: Row) -> bool:
        """Whether words stand over most of the columns of numbers and dates."""
        kinds = self.over_values(row)
        words = kinds.count("word")
        return 2 * words > len(kinds) or 2 * words == len(kinds) == 2 * kinds.count(None) > 0

    def _is_header(self, at: int) -> bool:
        row = self.rows[at]
        if self._names_values(row):
            return True
        below = [other for other in self.rows[at + 1 :] if other != row]
        if not below:
            return not any(cell_kind(cell) == "number" for cell in row)
        columns = list(zip(row, self.kinds, zip(*below, strict=True), strict=True))
        words = [(cell, cells) for cell, kind, cells in columns if kind == "word" and cell]
        recurring = sum(cell in cells for cell, cells in words)
        values = [
            (cell, kind, cells)
            for cell, kind, cells in columns
            if kind in ("number", "date") and cell_kind(cell)
        ]
        if not values:
            return 2 * recurring <= len(words)
        if recurring:
            return False
        if any(cell_kind(cell) != kind for cell, kind, _ in values):
            return True
        labelled = not row[0] or any(
            len(cells) >= 4 and 2 * len(set(cells)) <= len(cells) for _, cells in words
        )
        return _are_numbered_names([(cell, cells) for cell, _, cells in values], labelled)

    def names_like_data(self) -> bool:
        """Whether a cell of the first row could as well be one of its column's values."""
        numbers = (cell for cell in self.rows[0] if cell_kind(cell) == "number")
        return self._recurs(0) or not all(map(_YEAR.fullmatch, numbers))

    def subheadings(self) -> int:
        """How many rows under the names are not values. Qualtrics and yfinance write two."""
        places = range(1, len(self.rows) - 1)[:_MOST_SUBHEADINGS]
        return len(list(takewhile(self._is_units, places)))

    def completes_names(self) -> bool:
        """Whether the second row names the columns that the first leaves blank, as surveys do."""
        names, row = self.rows[:2]
        under_blanks = [cell for name, cell in zip(names, row, strict=True) if not name]
        return bool(names[0]) and not row[0] and "word" in map(cell_kind, under_blanks)

    def _is_units(self, at: int) -> bool:
        """Whether a row holds units, questions or a ruled line, and no values."""
        row = self.rows[at]
        if all(re.fullmatch(r"[-–—=:+ ]*", cell) for cell in row):
            return True
        kinds = self.over_values(row)
        if not kinds or "number" in kinds or "date" in kinds:
            return False
        if at == 1 and self.completes_names():
            return True
        if at == 2 and not self.rows[0][0] and row[0] and filled(row) == 1:
            return True  # pandas names its index on a row of its own
        words = kinds.count("word")
        is_alone = words == 1 and not any(map(cell_kind, self.over_words(row)))
        return (words > 1 or is_alone) and not self._recurs(at)


def _are_numbered_names(columns: list[tuple[str, Row]], labelled: bool) -> bool:
    """Names can be numbers: years, or a rising series such as 0, 1, 2 or wavelengths.

    `labelled` says that the row's other cells already look more like names than like data.
    """
    years = all(_YEAR.fullmatch(name) for name, _ in columns)
    if years and not any(_YEAR.fullmatch(cell) for _, cells in columns for cell in cells):
        return True
    try:
        series = [float(name) for name, _ in columns]
    except ValueError:
        return False
    steps = {after - before for before, after in pairwise(series)}
    if years and steps in ({1}, {-1}):
        return not all(_YEAR.fullmatch(cells[0]) for _, cells in columns)
    if (
        steps
        and min(steps) > 0
        and labelled
        and (len(steps) == 1 < len(series) - 1 or len(series) > 5)
    ):
        return True
    fractional = any(cell and not cell.isdigit() for _, cells in columns for cell in cells[:5])
    counting = all(name == str(place) for place, (name, _) in enumerate(columns))
    return counting and len(series) > 1 and (fractional or labelled or len(series) > 3)


def unique_names(written: Sequence[str], notes: list[str]) -> list[str]:
    """Give every column its own name. Those without one are named by their place."""
    tidy = [unicodedata.normalize("NFC", " ".join(name.split())) for name in written]
    names: list[str] = []
    taken, used, renamed = set(tidy), set(), []
    for place, name in enumerate(tidy, start=1):
        if not name or name in used:
            stem = name or f"Column {place}"
            numbered = (f"{stem} ({number})" for number in count(2))
            name = stem if stem not in taken else next(new for new in numbered if new not in taken)
            renamed.append(name)
        names.append(name)
        taken.add(name)
        used.add(name)
    if renamed and any(tidy):
        notes.append(f"Blank or repeated column names were replaced with {quoted_list(renamed)}.")
    return names
