"""Turns the bytes of a CSV or similar text file into a grid of cells."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import chardet
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from treecore.errors import InputError
from treecore.tables.cells import Cells, Grid, Indices, Texts, content, gather, mask
from treecore.tables.limits import MAX_ROWS, check_extent
from treecore.tables.numbers import NUMBER_LIKE
from treecore.tables.table import ENCODINGS, SEPARATORS, ReadOptions

_BLOCK = 2**20
_SAMPLE_BYTES = 2**18
_SAMPLE_ROWS = 200
_SEPARATOR_LINE = re.compile(rb'"?sep=([,;\t|:])"?[,;\t ]*(?:\r\n|\r|\n)', re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"\s*[-+]?\d+(,\d+)?\s*")


@dataclass(frozen=True)
class _Dialect:
    separator: str
    escape: str | None = None

    def rows(self, lines: Iterable[str], strict: bool = False) -> Iterator[list[str]]:
        if self.separator == " ":
            lines = (line.replace("\t", " ").strip(" \r\n") + "\n" for line in lines)
        return csv.reader(
            lines,
            delimiter=self.separator,
            escapechar=self.escape,
            skipinitialspace=True,
            strict=strict,
        )


def read_delimited(data: bytes, options: ReadOptions) -> tuple[Grid, ReadOptions]:
    """Give the cells, and the options with the encoding and separator that were used."""
    data, encoding = _as_utf8(data, options.encoding)
    separator, first_row = options.separator, 1
    if declared := _SEPARATOR_LINE.match(data):
        data, first_row = data[declared.end() :], 2
        separator = separator or declared[1].decode()
    sample = data[:_SAMPLE_BYTES].decode(errors="ignore")
    _refuse_other_formats(sample)
    lines = list(islice(io.StringIO(sample, newline=""), 5 * _SAMPLE_ROWS))
    if len(data) > _SAMPLE_BYTES and len(lines) > 1:
        lines.pop()  # it may have been cut short
    escape = "\\" if re.search(r'\\"[^,;\t|"\r\n]', sample) and '\\""' not in sample else None
    dialect = _Dialect(separator or _find_separator(lines, escape), escape)
    width, _ = _usual_width(_sample_rows(lines, dialect))
    check_extent(1, width)

    # Arrow is the fast reader, but it knows nothing of aligned columns or of spaces before a quote.
    try:
        if dialect.separator == " " or re.search(f'{re.escape(dialect.separator)} +"', sample):
            texts, widths = gather(dialect.rows(_lines(data)), width)
        else:
            texts, widths = _split(data, dialect, width)
    except (csv.Error, pa.ArrowInvalid):
        _check_quotes(data, dialect, first_row)
        raise InputError(
            "One row is too long to be part of a table. Check the separator, or save the file "
            "again as CSV."
        ) from None
    if b'"' in data and any(_may_hold_rows(text, dialect, width) for text in texts):
        _check_quotes(data, dialect, first_row)
    grid = Grid([Cells.trimmed(text) for text in texts], widths, first_row)
    return grid, replace(options, separator=dialect.separator, encoding=encoding, sheet=None)


def _as_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    encoding = (
        encoding
        or chardet.detect(data, include_encodings=list(ENCODINGS), max_bytes=len(data))["encoding"]
    )
    if encoding is None:
        raise InputError(
            "The file holds control characters or other bytes that are not text. Save the table "
            "as CSV or as an Excel workbook; if it is text already, choose its encoding."
        )
    blocks = (data[start : start + _BLOCK] for start in range(0, len(data), _BLOCK))
    try:
        utf8 = b"".join(text.encode() for text in codecs.iterdecode(blocks, encoding))
    except UnicodeError:
        raise InputError(
            f"The file cannot be read as {encoding} text. "
            "Choose another encoding, or save it again as CSV UTF-8."
        ) from None
    # Handing back the same object lets the copy of a large file be freed.
    utf8 = data if utf8 == data else utf8
    return utf8.removeprefix(codecs.BOM_UTF8), codecs.lookup(encoding).name


def _refuse_other_formats(sample: str) -> None:
    formats = {
        "a web page or XML": r"\A\s*<(!doctype|html|\?xml|table|head|meta)\b",
        "JSON": r'\A\s*(\[\s*)?\{\s*"[^"\n]*"\s*:',
        "a PDF document": r"\A%PDF-",
        "rich text": r"\A\{\\rtf",
        "Weka's ARFF": r"(?m)^@relation\s",
        "a Git LFS pointer": r"\Aversion https://git-lfs",
    }
    for name, pattern in formats.items():
        if re.search(pattern, sample[:8192], re.IGNORECASE):
            raise InputError(
                f"The file is {name}, not a table of cells. "
                "Download or save the data itself as CSV or as an Excel workbook."
            )


def _lines(data: bytes) -> Iterable[str]:
    return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline="")


def _sample_rows(lines: list[str], dialect: _Dialect) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):  # an overlong cell: the rows before it are evidence enough
        rows.extend(islice(filter(any, dialect.rows(lines)), _SAMPLE_ROWS))
    return [row for row in rows if not row[0].startswith(("# ", "```"))] or rows


def _usual_width(rows: list[list[str]]) -> tuple[int, float]:
    """The commonest number of cells, other than one, and the share of rows that have it."""
    counts = Counter(len(row) for row in rows if len(row) > 1)
    if not counts:
        return 1, 0.0
    width = max(counts, key=lambda width: (counts[width], width))
    return width, counts[width] / len(rows)


def _find_separator(lines: list[str], escape: str | None) -> str:
    """The separator that gives the most regular table.

    csv.Sniffer is not used: title rows defeat it, and it takes decimal commas for separators.
    """
    samples = {mark: _sample_rows(lines, _Dialect(mark, escape)) for mark in SEPARATORS}

    def merit(mark: str) -> tuple[float, bool, int]:
        rows = samples[mark]
        width, share = _usual_width(rows)
        cells = [cell for row in rows[-20:] for cell in row]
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
    if _usual_width(samples[best])[1] > 0.2:
        return best
    return next((mark for mark in ",;\t|" if _usual_width(samples[mark])[0] == 1), best)


def _is_aligned(by_spaces: list[list[str]], by_mark: list[list[str]]) -> bool:
    """Spaces also occur inside cells, so they separate only when the evidence is strong."""
    width, share = _usual_width(by_spaces)
    marked_width, marked_share = _usual_width(by_mark)
    if share < 0.6:
        return False
    if marked_share <= 0.2:
        return len(by_spaces[0]) > 1 or width > 2
    # Aligned numbers can have decimal commas, or one tab among the spaces.
    cells = [cell for row in by_spaces[1:20] for cell in row]
    plain = sum(bool(re.fullmatch(r"-?\d*[.,]?\d+", cell)) for cell in cells)
    run_together = sum(any(re.search(r"\d\s+-?\d", cell) for cell in row) for row in by_mark[1:20])
    return (
        plain > 0.7 * len(cells)
        and run_together > 0.9 * len(by_mark[1:20])
        and (share > marked_share or (share == marked_share and width > 2 * marked_width))
    )


def _split(data: bytes, dialect: _Dialect, width: int) -> tuple[list[Texts], Indices]:
    names = [str(number) for number in range(width)]
    ragged: dict[int, str] = {}

    def set_aside(row: Any) -> str:
        ragged[row.number - 1] = row.text
        return "skip" if len(ragged) <= 2 * MAX_ROWS else "error"

    def arguments(careful: bool) -> tuple[Any, ...]:
        return (
            pa.BufferReader(data),
            arrow_csv.ReadOptions(
                column_names=names, use_threads=not careful, block_size=_BLOCK * (1 + width // 250)
            ),
            arrow_csv.ParseOptions(
                delimiter=dialect.separator,
                escape_char=dialect.escape or False,
                newlines_in_values=b'"' in data,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside if careful else None,
            ),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                check_utf8=False,
                null_values=[""],
                strings_can_be_null=True,
            ),
        )

    if not data:
        return [], np.zeros(0, dtype=np.intp)
    table = None
    line_count = _count_lines(data)
    if b'"' not in data:
        check_extent(line_count, width)
    if line_count <= MAX_ROWS + _SAMPLE_ROWS:
        with suppress(pa.ArrowInvalid):  # rows of unequal length need the careful way
            table = arrow_csv.read_csv(*arguments(careful=False))
    if table is None:
        parts, count = [], 0
        reader = arrow_csv.open_csv(*arguments(careful=True))
        for part in reader:
            parts.append(part)
            count += len(part)
            check_extent(count + len(ragged), width)
        table = pa.Table.from_batches(parts, reader.schema)
    texts = [column.combine_chunks() for column in table.columns]
    return _with_ragged_rows(texts, ragged, dialect)


def _count_lines(data: bytes) -> int:
    codes = np.frombuffer(data, dtype=np.uint8)
    ending = ord("\n" if b"\n" in data else "\r")
    starts = range(0, len(data), _BLOCK)
    return sum(int(np.count_nonzero(codes[start : start + _BLOCK] == ending)) for start in starts)


def _with_ragged_rows(
    texts: list[Texts], ragged: dict[int, str], dialect: _Dialect
) -> tuple[list[Texts], Indices]:
    """Put the rows that were too short or too long for Arrow back in their places."""
    regular, width = len(texts[0]), len(texts)
    widths = np.full(regular + len(ragged), width, dtype=np.intp)
    if not ragged:
        return texts, widths
    extra, widths[list(ragged)] = gather(
        (next(dialect.rows([row])) for row in ragged.values()), width
    )
    check_extent(len(widths), len(extra))
    is_ragged = np.zeros(len(widths), dtype=np.bool_)
    is_ragged[list(ragged)] = True
    order = np.where(is_ragged, regular + is_ragged.cumsum(), (~is_ragged).cumsum()) - 1
    texts += [pa.nulls(regular, pa.string())] * (len(extra) - width)
    extra += [pa.nulls(len(ragged), pa.string())] * (width - len(extra))
    return [pa.concat_arrays(pair).take(order) for pair in zip(texts, extra, strict=True)], widths


def _may_hold_rows(text: Texts, dialect: _Dialect, width: int) -> bool:
    """Whether a cell has a line break and a row's worth of separators, as a stray quote causes."""
    cells = bytes(content(text))
    if b"\n" not in cells and b"\r" not in cells:
        return False
    broken = text.filter(pc.match_substring_regex(text, "[\r\n]"))
    return bool(
        mask(pc.greater_equal(pc.count_substring(broken, dialect.separator), width - 1)).any()
    )


def _check_quotes(data: bytes, dialect: _Dialect, first_row: int) -> None:
    if b'"' not in data:
        return
    row = first_row
    try:
        for _ in dialect.rows(_lines(data), strict=True):
            row += 1
    except csv.Error:
        raise InputError(
            f'Row {row:,} has a quotation mark (") that is not closed properly, so the rows after '
            "it run together. Close or remove that mark."
        ) from None
