"""Reads dates in their usual spellings, with day or month first decided for each column."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from treecore.tables.cells import Texts, blanked, mask, matches
from treecore.tables.notes import Remark

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_YEAR = r"(?:\d{4}|\d\d)"
_SPELLINGS = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?",
    rf"\d\d?[-/]\d\d?[-/]{_YEAR}",
    r"\d\d?\. ?\d\d?\. ?\d{4}|\d\d\.\d\d\.\d\d",
    rf"{_DAY}\.?[-/ ]?{_MONTH}[-/, ]{{0,2}}{_YEAR}",
    rf"{_MONTH}[-/ ]{_DAY}[-/, ]{{1,2}}{_YEAR}",
    rf"\d{{4}}[-/ ]{_MONTH}[-/ ]\d\d?",
    rf"{_MONTH}[-/, ]{{1,2}}\d{{4}}|\d{{4}}[-/]\d\d|\d\d?/\d{{4}}",
)
_PARTS = (
    r"(?i)^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? )?"
    rf"(?P<day>{'|'.join(_SPELLINGS)})"
    r"(?:(?:T|,? +)(?P<time>\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?)"
    r" ?(?P<zone>Z|UTC|GMT|[-+]\d\d(?::?\d\d)?)?)?$"
)
DATE_LIKE = re.compile(_PARTS)
_CLEAR_FORMATS = (
    *("%Y %m %d", "%d %b %Y", "%b %d %Y", "%Y %b %d", "%d %b %y", "%b %d %y"),
    *("%b %Y", "%Y %m", "%m %Y"),
)
_ORDERED_FORMATS = {True: ("%d %m %Y", "%d %m %y"), False: ("%m %d %Y", "%m %d %y")}
_TIME_FORMATS = ("%H:%M:%S", "%H:%M", "%H:%M:%S.%f", "%I:%M%p", "%I:%M:%S%p", "%I:%M:%S.%f%p")
_DATE_NAME = re.compile(r"(?i:(?<![^\W_])(date|data|fecha|datum|dob)(?![^\W_]))|[a-z]Date\b")
SPREADSHEET_DAY_ZERO = np.datetime64("1899-12-30", "us")
Moments = NDArray[np.datetime64]


@dataclass
class Dates:
    """A column's values, NaT where a cell is not a date, and how they were written."""

    values: Moments
    day_first: bool | None = None
    guessed: bool = False
    remarks: list[Remark] = field(default_factory=list)


def written_dates(text: Texts, prefer_day_first: bool) -> Dates:
    with suppress(pa.ArrowInvalid):
        text[:16].cast(pa.timestamp("us"))  # Arrow is slow to fail on a whole column
        if not matches(text, "^0").any():
            return Dates(np.array(text.cast(pa.timestamp("us")).to_numpy(zero_copy_only=False)))
    day, time, zone = pc.extract_regex(text, _PARTS).flatten()
    distinct = day.fill_null("").dictionary_encode()
    dates = _days(distinct.dictionary, prefer_day_first)
    dates.values = dates.values[distinct.indices.to_numpy()]
    if (timed := matches(time, ".")).any():
        clock = pc.replace_substring(time.filter(timed), " ", "").dictionary_encode()
        since_midnight = _parse(clock.dictionary, _TIME_FORMATS) - np.datetime64("1900-01-01")
        dates.values[timed] += since_midnight[clock.indices.to_numpy()]
    zones = set(zone.unique().to_pylist()) - {"", None}
    if len(zones) > 1:
        for name in zones:
            dates.values[mask(pc.equal(zone, name))] -= _offset(name)
        dates.remarks.append(Remark("Times in {columns} have several zones, so all are now UTC."))
    elif zones:
        dates.remarks.append(
            Remark("The time zone in {columns} was dropped; times are as written.")
        )
    return dates


def _days(text: Texts, prefer_day_first: bool) -> Dates:
    words = pc.utf8_lower(text)
    for pattern, replacement in (
        (r"(\d)(?:st|nd|rd|th)", r"\1"),
        (r"([a-z]{3})[a-z]*", r" \1 "),
        (r"[-/., ]+", " "),
    ):
        words = pc.replace_substring_regex(words, pattern, replacement)
    words = pc.utf8_trim_whitespace(words)
    if all(_is_season(cell) for cell in text.to_pylist() if cell):
        words = pa.nulls(len(words), pa.string())
    ordered = matches(words, r"^\d\d? \d\d? \d+$")
    dates = Dates(_parse(blanked(words, ordered), _CLEAR_FORMATS))
    if ordered.any():
        readings = {
            order: _parse(words.filter(ordered), formats)
            for order, formats in _ORDERED_FORMATS.items()
        }
        failures = {order: int(np.isnat(values).sum()) for order, values in readings.items()}
        dates.day_first = min((prefer_day_first, not prefer_day_first), key=failures.__getitem__)
        dates.values[ordered] = readings[dates.day_first]
        dates.guessed = failures[True] == failures[False]
        differing = readings[True] != readings[False]
        sentence = (
            "In {columns}, a date such as {example} can be read two ways. It was read with the "
            "{first} first; change the date order if that is wrong."
            if dates.guessed
            else "Dates in {columns} were read with the {first} first."
        )
        example = text.filter(ordered)[int(differing.argmax())].as_py()
        dates.remarks.append(Remark(sentence, example, first="day" if dates.day_first else "month"))
    if matches(words, r"^\w{1,3} \w{1,3} \d\d$").any():
        sentence = "Two-digit years in {columns} were taken to lie between 1969 and 2068."
        dates.remarks.append(Remark(sentence))
    return dates


def _is_season(cell: str) -> bool:
    """2010-11 may be a school year or a season rather than November."""
    return len(cell) == 7 and cell[:4].isdigit() and cell[5:] == f"{(int(cell[:4]) + 1) % 100:02}"


def _parse(text: Texts, formats: Sequence[str]) -> Moments:
    cells = np.array(text.fill_null("").to_pylist(), dtype=object)
    values = np.full(len(cells), np.datetime64("NaT", "us"))
    for layout in formats:
        if (left := np.isnat(values) & (cells != "")).any():
            found = pd.to_datetime(cells[left], format=layout, errors="coerce").as_unit("us")
            values[left] = found.where(found.year >= 1000).to_numpy()
    return values


def _offset(zone: str) -> np.timedelta64:
    digits = re.sub(r"\D", "", zone).ljust(4, "0")
    minutes = 60 * int(digits[:2]) + int(digits[2:])
    return np.timedelta64(-minutes if zone.startswith("-") else minutes, "m")


def names_a_date(name: str) -> bool:
    return bool(_DATE_NAME.search(name))


def in_spreadsheet_range(values: NDArray[np.float64]) -> bool:
    """Whether every value could be a spreadsheet's number for a day from 1980 to 2050."""
    return not ((values < 29221) | (values > 54789)).any()


def numbered_dates(values: NDArray[np.float64]) -> Dates | None:
    """Dates that were saved as numbers: 20240131, or a spreadsheet's count of days."""
    present = values[~np.isnan(values)]
    if not len(present):
        return None
    if in_spreadsheet_range(present):
        seconds = pd.to_timedelta(np.round(values * 86400), unit="s").to_numpy()
        sentence = "Numbers such as {example} in {columns} were read as a spreadsheet's dates."
        remark = Remark(sentence, f"{present[0]:.0f}")
        return Dates(SPREADSHEET_DAY_ZERO + seconds, remarks=[remark])
    if present.min() >= 18000101 and present.max() <= 21001231 and (present % 1 == 0).all():
        moments = _parse(
            pa.array(values, from_pandas=True).cast("int64").cast("string"), ["%Y%m%d"]
        )
        if (~np.isnat(moments)).sum() == len(present):
            sentence = "Numbers such as {example} in {columns} were read as year, month and day."
            return Dates(moments, remarks=[Remark(sentence, f"{present[0]:.0f}")])
    return None
