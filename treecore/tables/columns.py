"""A student's choices about columns: their kind, their order and their missing-value codes."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa

from treecore.errors import InputError
from treecore.tables.dates import SPREADSHEET_DAY_ZERO, written_dates
from treecore.tables.kinds import kind_of, whole_if_possible
from treecore.tables.labels import label_key
from treecore.tables.notes import quoted, quoted_list
from treecore.tables.numbers import number_label, written_numbers

# Each scale runs from least to most. Words in one group rank alike.
_SCALES = (
    "none|no|zero, very low|vlow|lowest, low|lo, below average, "
    "medium|med|mid|middle|moderate|normal|average, above average, high|hi, "
    "very high|vhigh|highest, extreme",
    "xxs, tiny|xs, small|s|short, medium|med|m|average, large|big|l|tall|long, huge|xl, xxl",
    "freezing, cold, cool, mild, warm, hot",
    "none, minimal, mild|light|weak, moderate|medium, severe|heavy|strong, critical",
    "terrible|very bad|very poor, bad|poor|unacc, fair|ok|okay|acc, average, good, "
    "very good|vgood|great, excellent",
    "never, rarely|seldom, occasionally, sometimes, often|frequently, usually, always",
    "strongly disagree, disagree, somewhat disagree, neutral|neither agree nor disagree, "
    "somewhat agree, agree, strongly agree",
    "very dissatisfied, dissatisfied, neutral, satisfied, very satisfied",
    "infant|baby, child, teen|teenager, young|youth|junior, adult, middle aged, old|senior|elderly",
    "first, second, third, fourth, fifth",
    "no|false, maybe, yes|true",
    "baixo|baixa|bajo|baja, medio|médio|media|média, alto|alta",
    "monday|mon, tuesday|tue, wednesday|wed, thursday|thu|thur, "
    "friday|fri, saturday|sat, sunday|sun",
    "january|jan, february|feb, march|mar, april|apr, may, june|jun, july|jul, august|aug, "
    "september|sep|sept, october|oct, november|nov, december|dec",
)
_RANKS = [
    {word: rank for rank, group in enumerate(scale.split(", ")) for word in group.split("|")}
    for scale in _SCALES
]


@dataclass(frozen=True)
class ColumnChoice:
    """What to change about one column. A kind of None leaves the kind as it was read."""

    name: str
    kind: Literal["number", "category", "ordered"] | None = None
    missing_codes: tuple[str, ...] = ()
    order: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.kind not in (None, "number", "category", "ordered"):
            raise InputError(f"{self.kind!r} is not a kind. Choose number, category or ordered.")
        if len(set(self.order)) < len(self.order):
            raise InputError(f"The order for {quoted(self.name)} repeats a level. List each once.")


def apply_choices(frame: pd.DataFrame, choices: Iterable[ColumnChoice]) -> pd.DataFrame:
    """A copy of the frame with the choices made. Choices about absent columns are passed over."""
    changed = frame.copy(deep=False)
    for choice in choices:
        if choice.name in changed:
            series = _without_codes(changed[choice.name], choice.missing_codes)
            if choice.kind == "number":
                series = _as_numbers(series)
            elif choice.kind == "category":
                series = _as_labels(series).cat.as_unordered()
            elif choice.kind == "ordered":
                series = _as_ordered(series, choice.order)
            changed[choice.name] = series
    return changed


def log_target(series: pd.Series) -> pd.Series:
    """The natural logarithm of a numeric target. Missing values stay missing."""
    name = quoted(str(series.name))
    if kind_of(series) != "number":
        raise InputError(
            f"{name} does not hold numbers, so it has no logarithm. Switch the logarithm off."
        )
    if count := int((series <= 0).sum()):
        raise InputError(
            f"{name} is zero or negative in {count:,} of its rows, and only positive numbers have "
            "a logarithm. Switch the logarithm off, or mark those values as missing."
        )
    return pd.Series(np.log(series.astype(float)), index=series.index, name=series.name)


def natural_order(levels: Iterable[str]) -> tuple[str, ...]:
    """Levels by number, on a familiar scale such as low < medium < high, or else by alphabet."""
    levels = sorted(levels, key=_dictionary_place)
    values = written_numbers(pa.array(levels, pa.string()), ".").values
    if not np.isnan(values).any():
        return tuple(levels[place] for place in values.argsort(kind="stable"))
    words = {level: re.sub(r"[-_\s]+", " ", label_key(level)) for level in levels}
    ranks = max(_RANKS, key=lambda ranks: sum(word in ranks for word in words.values()))
    if 2 * sum(word in ranks for word in words.values()) > len(levels):
        levels.sort(key=lambda level: ranks.get(words[level], len(ranks)))
    return tuple(levels)


def _dictionary_place(level: str) -> tuple[object, ...]:
    """Numbers inside labels count as numbers: "<5", "5-9", "10-14", "15+"."""
    key = label_key(level)
    bound = re.match(r"(<=?|≤|under|less than|up to)?(>=?|≥|over|more than)? ?(?=\d)", key)
    parts = re.split(r"(\d+(?:\.\d+)?)", key[bound.end() :] if bound else key)
    side = bool(bound[2]) - bool(bound[1]) if bound else 0
    pieces = [float(part) if place % 2 else part for place, part in enumerate(parts)]
    return pieces[:2], side, pieces[2:], level


def _without_codes(series: pd.Series, codes: Sequence[str]) -> pd.Series:
    if not codes:
        return series
    kind = kind_of(series)
    text = pa.array([code.strip() for code in codes], pa.string())
    if kind == "category":
        series = _as_labels(series)
        levels = list(series.cat.categories)
        # A code that matches no level exactly may differ from one only in its capitals.
        loose = {label_key(code) for code in codes if code not in levels}
        gone = [level for level in levels if level in codes or label_key(level) in loose]
        return series.cat.remove_categories(gone)
    values = (
        written_numbers(text, ".").values if kind == "number" else written_dates(text, True).values
    )
    if (unread := pd.isna(values)).any():
        raise InputError(
            f"{quoted(codes[int(unread.argmax())])} is not a {kind}, so it cannot be a "
            f"missing-value code in {quoted(str(series.name))}. Type it as the column shows it."
        )
    return series.mask(series.isin(values))


def _as_labels(series: pd.Series) -> pd.Series:
    """A category column with text levels, which keep the order of the numbers or dates."""
    kind, levels = kind_of(series), series.astype("category")
    values = levels.cat.categories
    if kind == "number":
        labels = [number_label(value) for value in values]
    elif kind == "date":
        labels = [str(value).removesuffix(" 00:00:00") for value in values]
    else:
        labels = [str(value) for value in values]
    return levels.cat.rename_categories(labels)


def _as_numbers(series: pd.Series) -> pd.Series:
    kind = kind_of(series)
    if kind == "number":
        return series
    if kind == "date":
        values = (series.to_numpy() - SPREADSHEET_DAY_ZERO) / np.timedelta64(1, "D")
    else:
        labels = _as_labels(series).cat.remove_unused_categories()
        levels = list(labels.cat.categories)
        numbers = written_numbers(pa.array(levels, pa.string()), ".").values
        if levels and np.isnan(numbers).all():
            raise InputError(
                f"{quoted(str(series.name))} holds no numbers, only text such as "
                f"{quoted_list(levels[:3])}. Keep it as a category, or make it an ordered category."
            )
        values = np.append(numbers, np.nan)[labels.cat.codes.to_numpy()]
    return pd.Series(whole_if_possible(values), index=series.index, name=series.name)


def _as_ordered(series: pd.Series, order: Sequence[str]) -> pd.Series:
    labels = _as_labels(series)
    levels = list(labels.cat.categories)
    if kind_of(series) == "category" and not labels.cat.ordered:
        levels = list(natural_order(levels))
    # Levels that the order leaves out, as new rows may have, keep their names and come last.
    placed = set(order)
    unplaced = [level for level in levels if level not in placed]
    return labels.cat.set_categories([*order, *unplaced], ordered=True)
