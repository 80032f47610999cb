"""Works out what separates the cells of a text file."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from treecore.tables.numbers import NUMBER_LIKE
from treecore.tables.table import SEPARATORS

_SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 20_000
_DECIMAL_COMMA = re.compile(r"\s*[-+]?\d+(,\d+)?\s*")
_CELL_START = r"(?<![^,;\t\r\n])"
_IN_APOSTROPHES = re.compile(rf"{_CELL_START}'(?:\\.|[^'\\\r\n])+'(?![^,;\t\r\n])")
# A gap between two numbers, other than the space that groups thousands.
_NUMBERS_APART = re.compile(r"\d(\s\s+-?|\s-| (?!\d{3}\b))\d")
_TWO_NUMBERS = re.compile(r"(-?[\d.]+ )+-?[\d.]+")
_WIDE_GAP = re.compile(r"[ \t]{2,}")


@dataclass(frozen=True)
class Dialect:
    separator: str
    escape: str | None = None
    quote: str = '"'
    # In columns lined up by eye, a single space may lie inside a cell: "New York".
    wide_gaps: bool = False

    def rows(self, lines: Iterable[str], strict: bool = False) -> Iterator[list[str]]:
        if self.wide_gaps:
            lines = (_WIDE_GAP.sub("\t", line.strip()) + "\n" for line in lines)
        elif self.separator == " ":
            lines = (line.replace("\t", " ").strip(" \r\n") + "\n" for line in lines)
        return csv.reader(
            lines,
            delimiter="\t" if self.wide_gaps else self.separator,
            escapechar=self.escape,
            quotechar=self.quote,
            skipinitialspace=True,
            strict=strict,
        )


def find_dialect(sample: str, separator: str | None, is_whole: bool) -> tuple[Dialect, int]:
    """Give the dialect of a file that starts with `sample`, and the usual cells to a row."""
    lines = list(islice(io.StringIO(sample, newline=""), 5 * _SAMPLE_ROWS))
    if not is_whole and len(lines) > 1:
        lines.pop()  # it may have been cut short
    quoting = _find_quoting("".join(lines))
    dialect = replace(quoting, separator=separator or _find_separator(lines, quoting))
    wide = replace(quoting, separator=" ", wide_gaps=True)
    if separator in (None, " ") and _is_lined_up(lines, wide, dialect):
        dialect = wide
    return dialect, _usual_width(_sample_rows(lines, dialect))[0]


def _is_lined_up(lines: list[str], wide: Dialect, rival: Dialect) -> bool:
    """Whether wide gaps give a more regular table than the rival's separator."""
    rival_share = _usual_width(_sample_rows(lines, rival))[1]
    if rival.separator not in " \t" and rival_share > 0.2:
        return False
    rows = _sample_rows(lines, wide)
    share = _usual_width(rows)[1]
    # An empty cell between tabs looks like a wide gap too, so only a perfect fit overrules tabs.
    return (
        share > rival_share
        and share >= (1 if rival.separator == "\t" else 0.6)
        and not any(_TWO_NUMBERS.fullmatch(cell) for row in rows for cell in row)
    )


def _find_quoting(sample: str) -> Dialect:
    # Weka quotes with apostrophes. One that opens a cell and never closes, as in '90s, is text.
    if "'" in sample and '"' not in sample:
        rest, count = _IN_APOSTROPHES.subn("x", sample)
        if count and not re.search(f"{_CELL_START}'", rest):
            return Dialect(",", "\\" if "\\'" in sample else None, "'")
    # R and MySQL write a quotation mark inside a cell as \", where spreadsheets double it.
    escaped = (
        '\\"' in sample
        and re.search(r'[^\\]\\"[^,;\t|"\r\n]', sample)
        and not re.search(r'\\""[^,;\t| \r\n]', sample)
    )
    return Dialect(",", "\\" if escaped else None)


def _sample_rows(lines: list[str], dialect: Dialect) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):  # an overlong cell: the rows before it are evidence enough
        rows.extend(islice(filter(any, dialect.rows(lines)), _SAMPLE_ROWS))
    return [row for row in rows if not f"{row[0]} ".startswith(("# ", "```"))] or rows


def _usual_width(rows: list[list[str]]) -> tuple[int, float]:
    """The commonest number of cells, other than one, and the share of rows that have it."""
    counts = Counter(len(row) for row in rows if len(row) > 1)
    if not counts:
        return 1, 0.0
    width = max(counts, key=lambda width: (counts[width], width))
    return width, counts[width] / len(rows)


def _find_separator(lines: list[str], quoting: Dialect) -> str:
    """The separator that gives the most regular table.

    csv.Sniffer is not used: title rows defeat it, and it takes decimal commas for separators.
    """
    lines = lines[: max(30, _SAMPLE_CHARACTERS * len(lines) // (1 + sum(map(len, lines))))]
    samples = {mark: _sample_rows(lines, replace(quoting, separator=mark)) for mark in SEPARATORS}

    def merit(mark: str) -> tuple[float, bool, int]:
        rows = samples[mark]
        width, share = _usual_width(rows)
        cells = [cell[:200] for row in rows[-20:] for cell in row[:20]]
        # A wrong split leaves the true separator, or half of a quoted cell, inside the cells.
        leftover = sum(
            bool(re.search(r'[;\t|"]|,.*,', cell)) and not NUMBER_LIKE.fullmatch(cell)
            for cell in cells
        )
        return share * (1 - 0.5 * leftover / max(len(cells), 1)), mark != ",", width

    best = max(",;\t|", key=merit)
    whole_lines = [line for line in lines if line.strip()]
    first_is_whole = bool(samples[","]) and len(samples[","][0]) == 1
    if first_is_whole and all(map(_DECIMAL_COMMA.fullmatch, whole_lines[1:])):
        return ";"  # one column of numbers with decimal commas
    if _is_aligned(samples[" "], samples[best]):
        return " "
    if _usual_width(samples[best])[1] > 0.2 and not _is_one_column(samples[best]):
        return best
    return next((mark for mark in ",;\t|" if _usual_width(samples[mark])[0] == 1), best)


def _is_one_column(rows: list[list[str]]) -> bool:
    """Lines of text, some of which happen to hold the mark, rather than a table under titles."""
    whole = [len(row) == 1 for row in rows]
    return (
        whole[0]
        and whole[-1]
        and 2 * sum(whole) > len(whole)
        and sum(whole[whole.index(False) :]) >= whole.count(False)
    )


def _is_aligned(by_spaces: list[list[str]], by_mark: list[list[str]]) -> bool:
    """Spaces also occur inside cells, so they separate only when the evidence is strong."""
    width, share = _usual_width(by_spaces)
    _, marked_share = _usual_width(by_mark)
    if share < 0.6:
        return False
    cells = [cell for row in by_spaces[-20:] for cell in row]
    numbers = sum(bool(re.fullmatch(r"[-+]?\d*[.,]?\d+([eE][-+]?\d+)?", cell)) for cell in cells)
    if marked_share <= 0.2:
        return width > 2 or (numbers > 0 and len(by_spaces[0]) > 1)
    # Aligned numbers can have decimal commas, or one tab among the spaces.
    run_together = [any(map(_NUMBERS_APART.search, row)) for row in by_mark[-20:]]
    return (
        share >= marked_share
        and 2 * numbers >= len(cells)
        and sum(run_together) > 0.6 * len(run_together)
    )
