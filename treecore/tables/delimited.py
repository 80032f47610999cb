"""Turns the bytes of a CSV or similar text file into a grid of cells."""

import codecs
import csv
import io
import re
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import chardet
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from treecore.errors import InputError
from treecore.tables.cells import Cells, Grid, Indices, Texts, gather, holds, mask
from treecore.tables.dialect import Dialect, find_dialect
from treecore.tables.limits import MAX_ROWS, check_extent
from treecore.tables.numbers import NUMBER_LIKE
from treecore.tables.parallel import each_column
from treecore.tables.table import ENCODINGS, SEPARATORS, Progress, ReadOptions

_BLOCK = 2**20
_SAMPLE_BYTES = 2**18
_TITLE_ROWS = 200
_PACKED_SAMPLE = 20
_SEPARATOR_LINE = re.compile(rb'"?sep=([,;\t|:])"?[,;\t ]*(?:\r\n|\r|\n)', re.IGNORECASE)


def read_delimited(
    data: bytes, options: ReadOptions, notes: list[str], progress: Progress
) -> tuple[Grid, ReadOptions]:
    """Give the cells, and the options with the encoding and separator that were used."""
    data, encoding = _as_utf8(data, options.encoding)
    if options.encoding is None and encoding.startswith("cp"):
        notes.append(
            f"The text was read as {ENCODINGS[encoding]}. "
            "If accents look wrong, change the encoding."
        )
    progress(0.2)
    separator, first_row = options.separator, 1
    if declared := _SEPARATOR_LINE.match(data):
        data, first_row = data[declared.end() :], 2
        separator = separator or declared[1].decode()
    sample = data[:_SAMPLE_BYTES].decode(errors="ignore")
    _refuse_other_formats(sample)
    dialect, width = find_dialect(sample, separator, is_whole=len(data) <= _SAMPLE_BYTES)
    if dialect.separator == " " and separator is None:
        notes.append(
            "Runs of spaces or tabs were taken to separate the cells. "
            "Change the separator if they do not."
        )
    progress(0.3)
    grid = _grid(data, dialect, width, first_row)
    return grid, replace(options, separator=dialect.separator, encoding=encoding, sheet=None)


def unpacked(grid: Grid, notes: list[str]) -> Grid:
    """Split rows that each sit in one cell, as when a spreadsheet opened a CSV file wrongly."""
    used = [cells.text for cells in grid.columns if cells.text.null_count < len(cells.text)]
    if len(used) != 1:
        return grid
    sample = used[0].drop_null()[:_PACKED_SAMPLE].to_pylist()
    dialect, width = find_dialect("\n".join(sample)[:_SAMPLE_BYTES], None, is_whole=True)
    # Two parts may be "Surname, Name", and parts of a number are no cells either.
    if width < 3 or dialect.separator == " " or NUMBER_LIKE.fullmatch(sample[0]):
        return grid
    with suppress(csv.Error):
        if {len(row) for row in dialect.rows(sample)} == {width}:
            notes.append(
                "Each row was packed into one cell, so it was split at every "
                f"{SEPARATORS[dialect.separator]}."
            )
            data = "\n".join(used[0].fill_null("").to_pylist()).encode()
            return _grid(data, dialect, width, grid.first_row)
    return grid


def _grid(data: bytes, dialect: Dialect, width: int, first_row: int) -> Grid:
    check_extent(1, width)
    spaced_quote = re.escape(dialect.separator) + " +" + dialect.quote
    # Arrow is the fast reader, but it knows nothing of aligned columns or of spaces before a quote.
    try:
        if dialect.separator == " " or re.search(spaced_quote.encode(), data[:_SAMPLE_BYTES]):
            texts, widths = gather(dialect.rows(_lines(data)), width)
        else:
            texts, widths = _split(data, dialect, width)
    except (csv.Error, pa.ArrowInvalid):
        _check_quotes(data, dialect, first_row)
        raise InputError(
            "One row is too long to be part of a table. Check the separator, or save the file "
            "again as CSV."
        ) from None

    def finished(place: int) -> Cells:
        text, texts[place] = texts[place], None  # so that its pieces are freed as it is joined
        return Cells.trimmed(text.combine_chunks() if isinstance(text, pa.ChunkedArray) else text)

    columns = list(each_column(finished, range(len(texts)), len(widths)))
    is_quoted = dialect.quote.encode() in data
    if is_quoted and any(_may_hold_rows(cells.text, dialect, width) for cells in columns):
        _check_quotes(data, dialect, first_row)
    return Grid(columns, widths, first_row)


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
    encoding = codecs.lookup(encoding).name
    # In blocks, since one emoji makes Python spend four bytes on every character of a string.
    blocks = (data[start : start + _BLOCK] for start in range(0, len(data), _BLOCK))
    texts = codecs.iterdecode(blocks, encoding)
    try:
        if encoding in ("ascii", "utf-8"):
            deque(texts, maxlen=0)  # only checked, which spares a large file a copy
        else:
            data = b"".join(text.encode() for text in texts)
    except UnicodeError:
        raise InputError(
            f"The file cannot be read as {encoding} text. "
            "Choose another encoding, or save it again as CSV UTF-8."
        ) from None
    return data.removeprefix(codecs.BOM_UTF8), encoding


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


def _split(data: bytes, dialect: Dialect, width: int) -> tuple[list[Texts], Indices]:
    names = [str(number) for number in range(width)]
    ragged: dict[int, str] = {}
    is_quoted = dialect.quote.encode() in data
    # Arrow's threads outlive a failed read, and abort an ending program if they hold its bytes.
    copy = pa.allocate_buffer(len(data))
    pa.FixedSizeBufferWriter(copy).write(data)

    def set_aside(row: Any) -> str:
        ragged[row.number - 1] = row.text
        return "skip" if len(ragged) <= 2 * MAX_ROWS else "error"

    def arguments(careful: bool) -> tuple[Any, ...]:
        return (
            pa.BufferReader(copy),
            arrow_csv.ReadOptions(
                column_names=names, use_threads=not careful, block_size=_BLOCK * (1 + width // 250)
            ),
            arrow_csv.ParseOptions(
                delimiter=dialect.separator,
                quote_char=dialect.quote,
                escape_char=dialect.escape or False,
                newlines_in_values=is_quoted,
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
    if not is_quoted:
        check_extent(line_count, width)
    if line_count <= MAX_ROWS + _TITLE_ROWS:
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
    return _with_ragged_rows(table.columns, ragged, dialect)


def _count_lines(data: bytes) -> int:
    codes = np.frombuffer(data, dtype=np.uint8)
    ending = ord("\n" if b"\n" in data else "\r")
    starts = range(0, len(data), _BLOCK)
    return sum(int(np.count_nonzero(codes[start : start + _BLOCK] == ending)) for start in starts)


def _with_ragged_rows(
    texts: list[Texts], ragged: dict[int, str], dialect: Dialect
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
    texts = [text.combine_chunks() for text in texts]
    texts += [pa.nulls(regular, pa.string())] * (len(extra) - width)
    extra += [pa.nulls(len(ragged), pa.string())] * (width - len(extra))
    return [pa.concat_arrays(pair).take(order) for pair in zip(texts, extra, strict=True)], widths


def _may_hold_rows(text: Texts, dialect: Dialect, width: int) -> bool:
    """Whether a cell has a line break and a row's worth of separators, as a stray quote causes."""
    if not holds(text, b"\r\n"):
        return False
    broken = text.filter(pc.match_substring_regex(text, "[\r\n]"))
    return bool(
        mask(pc.greater_equal(pc.count_substring(broken, dialect.separator), width - 1)).any()
    )


def _check_quotes(data: bytes, dialect: Dialect, first_row: int) -> None:
    if dialect.quote.encode() not in data:
        return
    row = first_row
    try:
        for _ in dialect.rows(_lines(data), strict=True):
            row += 1
    except csv.Error:
        raise InputError(
            f"Row {row:,} has a quotation mark ({dialect.quote}) that is not closed properly, so "
            "the rows after it run together. Close or remove that mark."
        ) from None
