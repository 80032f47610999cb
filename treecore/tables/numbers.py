"""Reads numbers as people write them, with the decimal mark decided for each column."""

import re
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from treecore.tables.cells import (
    MISSING_MARKS,
    Mask,
    Texts,
    blanked,
    content,
    first_bytes,
    mask,
    matches,
)
from treecore.tables.notes import Remark, quoted_list
from treecore.tables.table import DECIMALS

_UNIT = r"%|‰|(?:R|US|AU?|CA?|NZ|HK)?\$|[€£¥₹₩₽₺₪₱฿¢]|zł|Kč|kr\.?|Ft|Rs\.?|USD|EUR|GBP|BRL|PLN|CHF"
_MEASURE = r"[mck]?m|[mk]?g|ml|l|h|min|°[CF]?|lbs?|oz|ft|km/h|mph|kWh?|kcal|years|months|days"
_SCALES = {"k": 3, "K": 3, "M": 6, "B": 9}
_WORD = r"[A-Za-zµμ][A-Za-z/]*"
_DIGITS = r"[.,]?\d(?:[\d.,'’ ]*[\d.])?(?:[eE][-+]?\d+)?"
_PARTS = (
    rf"^(?P<open>\()?(?P<sign>[-+])? ?(?P<before>{_UNIT})? ?(?P<late_open>\()?(?P<late_sign>[-+])?"
    rf"(?P<digits>{_DIGITS})(?:(?P<scale>[{''.join(_SCALES)}])|,--?)??"
    rf"(?: ?(?P<after>{_UNIT}|{_MEASURE})| (?P<word>{_WORD}))? ?(?P<close>[-)])?$"
)
# A loose test of one cell, for telling headers from data.
NUMBER_LIKE = re.compile(
    rf"[-+−–( ]{{0,3}}(?:{_UNIT})?[-+−(\s]{{0,3}}"
    rf"(?:[.,．]?\d[\d.,．'’\s]{{0,400}}(?:[eE][-+]?\d+)?|(?i:inf(?:inity)?)|∞)\s?(?:{_UNIT})?[-)]?"
)
QUANTITY_LIKE = re.compile(rf"{NUMBER_LIKE.pattern}(?:{_MEASURE}|℃|[{''.join(_SCALES)}]| {_WORD})?")
TAKEN_AS_DECIMAL = (
    "In {columns}, a number such as {example} can be read two ways. The {mark} was taken as the "
    "decimal mark; change the decimal mark if it groups thousands."
)
_NIL = rf"^(?:(?:{_UNIT}) *-|- *(?:{_UNIT}))$"  # a spreadsheet's accounting format for zero
_EITHER_WAY = r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$"
_BARE = re.compile(r"[-+]?[\d.,]+([eE][-+]?\d+)?")
_OTHER = {".": ",", ",": "."}
_GLANCE = 8


@dataclass
class Numbers:
    """A column's values, NaN where a cell is not a number, and how they were written."""

    values: NDArray[np.float64]
    decimal: str | None = None
    guessed: bool = False
    units: set[str] = field(default_factory=set)
    remarks: list[Remark] = field(default_factory=list)


def plain_numbers(text: Texts) -> tuple[Numbers | None, set[str]]:
    """The fast way, for bare numbers whose decimal mark is beyond doubt.

    Also gives the missing-value marks that stood among them.
    """
    first = [cell for cell in text[:_GLANCE].to_pylist() if cell and cell not in MISSING_MARKS]
    if not all(map(_BARE.fullmatch, first)):  # Arrow is slow to fail on a column of words
        return None, set()
    cells, missing = bytes(content(text)), set()
    marks = [mark for mark in DECIMALS if mark.encode() in cells]
    # Every missing-value mark has a character that comes after the digits, and starts oddly.
    if np.frombuffer(cells, np.uint8).max(initial=0) > ord("9"):
        starts = first_bytes(text)
        marked = (starts > ord("9")) | (starts == ord("#"))
        missing = set(text.filter(marked).unique().to_pylist()) - {None}
        text = blanked(text, marked)
    if len(marks) > 1 or missing - MISSING_MARKS:
        return None, set()
    try:
        values = _floats(_with_points(text) if marks == [","] else text)
    except pa.ArrowInvalid:
        return None, set()
    if not marks:
        return Numbers(values), missing
    mark = marks[0]
    settled = any(mark in cell and not re.match(_EITHER_WAY, cell) for cell in first)
    for count in (1000, len(text)):
        if not settled:
            with_mark = text[:count].filter(pc.match_substring(text[:count], mark))
            settled = not matches(with_mark, _EITHER_WAY).all()
    return (Numbers(values, mark, remarks=_comma_remark(mark)) if settled else None), missing


def written_numbers(text: Texts, prefer: str, stored: Mask | None = None) -> Numbers:
    """Read signs, units and thousands marks. `prefer` is the decimal mark if the column is mute."""
    if not content(text).tobytes().isascii():
        text = pc.utf8_normalize(blanked(text, matches(text, "[²³¹½¼¾]")), "NFKC")
        text = pc.replace_substring_regex(text, "[−–‐]", "-")
        text = pc.replace_substring(pc.replace_substring(text, "∞", "inf"), "c\u030c", "č")
    written, nil = text, matches(text, _NIL)
    if nil.any():
        text = pc.if_else(nil, pc.replace_substring(text, "-", "0"), text)
    parts = dict(
        zip(re.findall(r"P<(\w+)>", _PARTS), pc.extract_regex(text, _PARTS).flatten(), strict=True)
    )

    def has(name: str, sign: str) -> Mask:
        return mask(pc.equal(parts[name], sign))

    opened, closed = has("open", "(") | has("late_open", "("), has("close", ")")
    minuses = sum(has(name, "-").astype(int) for name in ("sign", "late_sign", "close")) + opened
    worded, scaled = matches(parts["word"], "."), matches(parts["scale"], ".")
    unread = (opened != closed) | (minuses > 1)
    unread |= scaled & matches(parts["after"], f"^({_MEASURE})$")  # the K of 5Kg is no multiplier
    if len(parts["word"].filter(matches(parts["digits"], "[1-9]")).unique()) > 1:
        unread |= worded  # an unknown word is a unit only if every number has it
    if not matches(text.filter(scaled), rf"[kK.,]|{_UNIT}").any():
        unread |= scaled  # 1B and 2B are labels
    digits = blanked(parts["digits"], unread)
    numbers = _unsigned(digits, prefer, np.zeros(len(text), np.bool_) if stored is None else stored)
    found = ~np.isnan(numbers.values)
    numbers.values[minuses == 1] *= -1
    infinite = matches(text, r"(?i)^[-+]?inf(inity)?$")
    numbers.values[infinite] = _floats(text.filter(infinite))
    if (scaled := scaled & found).any():
        for letter, power in _SCALES.items():
            chosen = has("scale", letter)
            numbers.values[chosen] = np.round(numbers.values[chosen] * 10**power, 9 - power)
        sentence = (
            "In {columns}, which has numbers such as {example}, K was read as thousands, "
            "M as millions and B as billions."
        )
        numbers.remarks.append(Remark(sentence, _first(text, scaled)))
    if nil.any():
        sentence = "In {columns}, cells such as {example} were read as zero."
        numbers.remarks.append(Remark(sentence, _first(written, nil)))
    for side in ("before", "after", "word"):
        numbers.units |= set(parts[side].filter(found).unique().to_pylist()) - {""}
    if numbers.units:
        bare = found & has("before", "") & has("after", "") & ~worded & (numbers.values != 0)
        sentence = (
            "In {columns}, only some numbers have the unit {units}. It was dropped and each number "
            "kept as written, so check that they are on one scale."
            if bare.any()
            else "In {columns}, the unit {units} was dropped and each number kept as written."
        )
        numbers.remarks.append(Remark(sentence, units=quoted_list(sorted(numbers.units))))
    if (accounting := found & (opened | has("close", "-"))).any():
        sentence = "In {columns}, numbers written like {example} were read as negative."
        numbers.remarks.append(Remark(sentence, _first(text, accounting)))
    return numbers


def _unsigned(digits: Texts, prefer: str, stored: Mask) -> Numbers:
    fits = {mark: matches(digits, _grammar(mark)) for mark in DECIMALS}
    only = {mark: fits[mark] & ~fits[_OTHER[mark]] & ~stored for mark in DECIMALS}
    doubtful = fits["."] & fits[","] & matches(digits, "[.,]") & ~stored
    shown = [mark for mark in DECIMALS if only[mark].any()]
    decimal = max((prefer, _OTHER[prefer]), key=lambda mark: int(only[mark].sum()))

    by_comma = only[","] | (doubtful & (decimal == ","))
    values = np.full(len(digits), np.nan)
    for mark, chosen in {",": by_comma, ".": fits["."] & ~by_comma}.items():
        bare = pc.replace_substring_regex(digits.filter(chosen), f"[{_OTHER[mark]}'’ ]", "")
        values[chosen] = _floats(_with_points(bare))

    guessed = bool(doubtful.any()) and len(shown) != 1
    numbers = Numbers(values, decimal if shown or guessed else None, guessed)
    if len(shown) > 1:
        sentence = "Decimal points and decimal commas both appear in {columns}, and both were read."
        numbers.remarks.append(Remark(sentence))
    elif shown:
        numbers.remarks += _comma_remark(decimal)
    if guessed:
        example = _first(digits, doubtful)
        sentence = (
            TAKEN_AS_DECIMAL
            if decimal in example
            else "In {columns}, a number such as {example} can be read two ways. The {mark} was "
            "taken to group thousands; change the decimal mark if it starts the decimals."
        )
        numbers.remarks.append(Remark(sentence, example, mark=DECIMALS[example[-4]]))
    return numbers


def _grammar(decimal: str) -> str:
    point, group = re.escape(decimal), re.escape(_OTHER[decimal])
    western = rf"[1-9]\d{{0,2}}(({group}\d{{3}})+|(['’ ]\d{{3}})+)"
    indian = r"|[1-9]\d?(,\d\d)+,\d{3}" if decimal == "." else ""
    return rf"^((\d+|{western}{indian})({point}\d*)?|{point}\d+)([eE][-+]?\d+)?$"


def _comma_remark(decimal: str) -> list[Remark]:
    return [Remark("A comma was read as the decimal mark in {columns}.")] if decimal == "," else []


def _first(text: Texts, where: Mask) -> str:
    return str(text[int(where.argmax())].as_py())


def _with_points(text: Texts) -> Texts:
    """Swap commas for points in the raw bytes, which is many times faster than cell by cell."""
    validity, offsets, data = text.buffers()
    if data is None:
        return text
    swapped = pa.py_buffer(data.to_pybytes().replace(b",", b"."))
    buffers = [validity, offsets, swapped]
    return pa.Array.from_buffers(text.type, len(text), buffers, offset=text.offset)


def _floats(text: Texts) -> NDArray[np.float64]:
    return np.asarray(text.cast(pa.float64()).to_numpy(zero_copy_only=False), dtype=np.float64)


def number_label(value: float) -> str:
    """A number as a label: 1, not 1.0."""
    return repr(float(value) + 0.0).removesuffix(".0")
