"""Reads dates in their usual spellings, with day or month first decided for each column."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from babel.dates import get_month_names
from numpy.typing import NDArray

from treecore.tables.cells import Texts, blanked, mask, matches
from treecore.tables.notes import Remark

_LANGUAGES = ("en", "pt", "es", "fr", "it", "de", "nl", "pl")
_MONTHS = {"sept": 9, "mrz": 3} | {
    name.lower().rstrip("."): number
    for language in _LANGUAGES
    for width in ("wide", "abbreviated")
    for context in ("format", "stand-alone")
    for number, name in get_month_names(width, context, language).items()
}
_ENGLISH = dict(get_month_names("abbreviated", locale="en"))
_MONTH_NAME = "|".join(sorted(_MONTHS, key=len, reverse=True))
_MONTH = rf"(?:{_MONTH_NAME})\.?"
_DAY_PART = re.compile(rf"\d+|{_MONTH_NAME}")
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_YEAR = r"(?:\d{4}|\d\d)"
_SPELLINGS = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?",
    rf"\d\d?[-/]\d\d?[-/]{_YEAR}",
    rf"\d\d?\. ?\d\d?\. ?{_YEAR}",
    rf"{_DAY}\.?(?: de |[-/ ])?{_MONTH}(?: de |[-/, ]{{0,2}}){_YEAR}",
    rf"{_MONTH}[-/ ]{_DAY}[-/, ]{{1,2}}{_YEAR}",
    rf"\d{{4}}[-/ ]{_MONTH}[-/ ]\d\d?",
    rf"{_MONTH}(?:[-/, ]{{1,2}}(?:18|19|20)\d\d|[-/]\d\d)|\d{{4}}[-/]\d\d|\d\d?/\d{{4}}",
)
_PARTS = (
    r"^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? )?"
    rf"(?P<day>{'|'.join(_SPELLINGS)})"
    r"(?:(?:T|,? +| at )"
    r"(?P<time>\d\d?(?::\d\d(?::\d\d(?:\.\d+)?)?(?:\s?[ap]\.?\s?m\.?)?|\s?[ap]m))"
    r" ?(?P<zone>Z|[a-z]{2,3}T|UTC|(?:UTC|GMT)?[-+]\d\d?(?::?\d\d)?)?)?$"
)
DATE_LIKE = re.compile(rf"(?i)(?=\D*\d){_PARTS}")  # looking for a digit first is far quicker
_CLEAR_FORMATS = ("%Y %m %d", "%d %b %Y", "%b %d %Y", "%Y %b %d", "%b %Y", "%Y %m", "%m %Y")
_ORDERED_FORMATS = {True: "%d %m %Y", False: "%m %d %Y"}
_EARLIEST_SHORT_YEAR = 1940
_TIME_FORMATS = (
    "%H:%M:%S",
    "%H:%M",
    "%H:%M:%S.%f",
    "%I:%M%p",
    "%I:%M:%S%p",
    "%I:%M:%S.%f%p",
    "%I%p",
)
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


def written_dates(text: Texts, prefer_day_first: bool | None) -> Dates:
    with suppress(pa.ArrowInvalid):
        text[:16].cast(pa.timestamp("us"))  # Arrow is slow to fail on a whole column
        if not matches(text, "^0").any():
            return Dates(np.array(text.cast(pa.timestamp("us")).to_numpy(zero_copy_only=False)))
    day, time, zone = pc.extract_regex(
        pc.replace_substring_regex(text, r"\pZ", " "), f"(?i){_PARTS}"
    ).flatten()
    distinct = day.fill_null("").dictionary_encode()
    dates = _days(distinct.dictionary, prefer_day_first)
    dates.values = dates.values[distinct.indices.to_numpy()]
    if (timed := matches(time, ".")).any():
        clock = pc.replace_substring_regex(time.filter(timed), r"(?i)[ .]*(m)\.?| ", r"\1")
        clock = clock.dictionary_encode()
        since_midnight = _parse(clock.dictionary, _TIME_FORMATS) - np.datetime64("1900-01-01")
        dates.values[timed] += since_midnight[clock.indices.to_numpy()]
    zones = set(zone.unique().to_pylist()) - {"", None}
    # A name such as CST stands for different offsets in different countries.
    if len(zones) > 1 and all(re.search(r"\d|Z$|UTC|GMT", name) for name in zones):
        for name in zones:
            dates.values[mask(pc.equal(zone, name))] -= _offset(name)
        dates.remarks.append(Remark("Times in {columns} have several zones, so all are now UTC."))
    elif zones:
        dates.remarks.append(
            Remark("The time zone in {columns} was dropped; times are as written.")
        )
    return dates


def _days(text: Texts, prefer_day_first: bool | None) -> Dates:
    plain = [_plain_day(cell) for cell in text.to_pylist()]
    has_short_years = any(is_short for _, is_short in plain)
    words = pa.array([day for day, _ in plain], pa.string())
    ordered = matches(words, r"^\d\d? \d\d? \d+$")
    dates = Dates(_parse(blanked(words, ordered), _CLEAR_FORMATS))
    if ordered.any():
        readings = {
            order: _parse(words.filter(ordered), [layout])
            for order, layout in _ORDERED_FORMATS.items()
        }
        failures = {order: int(np.isnat(values).sum()) for order, values in readings.items()}
        if prefer_day_first is None:  # the first of each month is likelier than twelve days a year
            month_first = pd.DatetimeIndex(readings[False])
            prefer_day_first = not ((month_first.day == 1).all() and month_first.year.nunique() > 1)
        dates.day_first = min((prefer_day_first, not prefer_day_first), key=failures.__getitem__)
        dates.values[ordered] = readings[dates.day_first]
        dates.guessed = failures[True] == failures[False]
        differing = readings[True] != readings[False]
        example = text.filter(ordered)[int(differing.argmax())].as_py()
        first = "day" if dates.day_first else "month"
        if dates.guessed and differing.any():
            sentence = (
                "In {columns}, a date such as {example} can be read two ways. It was read with the "
                "{first} first; change the date order if that is wrong."
            )
            dates.remarks.append(Remark(sentence, example, first=first))
        elif has_short_years or failures[dates.day_first]:
            sentence = "Dates in {columns} were read with the {first} first."
            dates.remarks.append(Remark(sentence, first=first))
    if has_short_years:
        sentence = "Two-digit years in {columns} were taken to lie between {first} and {last}."
        span = {"first": _EARLIEST_SHORT_YEAR, "last": _EARLIEST_SHORT_YEAR + 99}
        dates.remarks.append(Remark(sentence, "", **span))
    return dates


def _plain_day(cell: str) -> tuple[str, bool]:
    """Turn "3rd fev/24" into "3 Feb 2024", and say whether the century was added."""
    parts = [
        part if part.isdigit() else _ENGLISH[_MONTHS[part]]
        for part in _DAY_PART.findall(cell.lower())
    ]
    if is_short := bool(parts) and all(len(part) < 4 for part in parts):
        parts[-1] = str(_EARLIEST_SHORT_YEAR + (int(parts[-1]) - _EARLIEST_SHORT_YEAR) % 100)
    return " ".join(parts), is_short


def are_codes(cells: Sequence[str]) -> bool:
    """Whether cells that pass for months are more likely seasons, or a series such as SET-01."""
    is_series = all(re.fullmatch(r"\D+\d\d", cell) for cell in cells)
    return (is_series and len({cell[:-2] for cell in cells}) == 1) or all(map(_is_season, cells))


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
    parts = re.search(r"([-+])(\d\d?):?(\d\d)?$", zone)
    sign, hours, minutes = parts.groups("0") if parts else "+00"
    return np.timedelta64(60 * int(sign + hours) + int(sign + minutes), "m")


def names_a_date(name: str) -> bool:
    return bool(_DATE_NAME.search(name))


def in_spreadsheet_range(values: NDArray[np.float64]) -> bool:
    """Whether every value could be a spreadsheet's number for a day from 1980 to 2050."""
    return not ((values < 29221) | (values > 54789)).any()


def numbered_dates(values: NDArray[np.float64]) -> Dates | None:
    """Dates that were saved as numbers: 20240131, 202401, or a spreadsheet's count of days."""
    present = values[~np.isnan(values)]
    if not len(present):
        return None
    if in_spreadsheet_range(present):
        seconds = pd.to_timedelta(np.round(values * 86400), unit="s").to_numpy()
        sentence = "Numbers such as {example} in {columns} were read as a spreadsheet's dates."
        remark = Remark(sentence, f"{present[0]:.0f}")
        return Dates(SPREADSHEET_DAY_ZERO + seconds, remarks=[remark])
    for layout, scale in (("%Y%m%d", 10_000), ("%Y%m", 100)):
        if (
            (present >= 1800 * scale) & (present < 2101 * scale) & (present == present.round())
        ).all():
            digits = pa.array(values, from_pandas=True).cast("int64").cast("string")
            moments = _parse(digits, [layout])
            if (~np.isnat(moments)).sum() == len(present):
                sentence = "Numbers such as {example} in {columns} were read as dates, year first."
                return Dates(moments, remarks=[Remark(sentence, f"{present[0]:.0f}")])
    return None
