"""What each column holds, and whether it is a sensible feature to start with."""

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from treecore.errors import InputError
from treecore.tables.giveaway import Target
from treecore.tables.kinds import kind_of
from treecore.tables.notes import quoted
from treecore.tables.numbers import number_label
from treecore.tables.table import ROW_NAMES

_ID_NAME = re.compile(
    rf"(?i:^(id|#|no\.?|nr\.?|row|row[ _]?(no|num|number)|index|idx|unnamed: 0|{ROW_NAMES})$"
    r"|[ _.-]id$|^id[ _.-]|^(s|sl|sr|serial)[ _.]*no\.?$|uuid|identifier)|[a-z]I[dD]$"
)
# These name rows only when the values bear it out: a count of 1, 2, 3, or all-different words.
_COUNTER_NAME = re.compile(
    r"(?i)id$|^(column 1|n[oº°]\.?|num|number|obs|observation|case|sample|subject|record|instance"
    r"|example|item|entry|student|patient|person|participant|passenger|customer)([ _](no|number))?$"
)
_PROPER_NAME = re.compile(r"(?i)^(full[ _]?)?(name|nome|nombre|nom|nazwa)$")
_MISSING_CODES = (-99999, -9999, -999.9, -999, -200, -99.9, -99, -9, -1, 99, 999, 9999, 99999)
# With fewer rows than this, all-different values are no sign of an identifier.
_ENOUGH_ROWS = 10
# A first column is where the rows' names are expected, so fewer rows will do.
_ENOUGH_IF_FIRST = 4
_LONG_COUNT = 500
_GLANCE = 200

_ALL_MISSING = "Every value is missing."
_CONSTANT = "Every row has the same value, so it cannot split them."
_IDENTIFIER = "It names or numbers the rows (an identifier), so it says nothing about new ones."
_FREE_TEXT = "Few rows share a value (free text or codes), so a tree could only memorise it."


@dataclass(frozen=True)
class ColumnProfile:
    name: str
    kind: Literal["number", "date", "category", "ordered"]
    missing: int
    off_reason: str | None = None
    warning: str | None = None


def profile_columns(frame: pd.DataFrame, target: str | None) -> tuple[ColumnProfile, ...]:
    """Describe every column, the target included."""
    reasons = _off_reasons(frame, target)
    answers = None if target is None else Target(frame[target])
    profiles = []
    for name in frame.columns:
        series = frame[name]
        ordered = isinstance(series.dtype, pd.CategoricalDtype) and series.cat.ordered
        judged = answers is not None and name != target and name not in reasons
        warnings = (
            answers.given_away_by(series) if answers and judged else None,
            _code_warning(series),
        )
        profiles.append(
            ColumnProfile(
                name=name,
                kind="ordered" if ordered else kind_of(series),
                missing=int(series.isna().sum()),
                off_reason=reasons.get(name),
                warning=" ".join(filter(None, warnings)) or None,
            )
        )
    return tuple(profiles)


def default_features(frame: pd.DataFrame, target: str | None) -> tuple[str, ...]:
    """The columns that start switched on."""
    reasons = _off_reasons(frame, target)
    return tuple(name for name in frame.columns if name != target and name not in reasons)


def _off_reasons(frame: pd.DataFrame, target: str | None) -> dict[str, str]:
    if target is not None and target not in frame:
        raise InputError(f"There is no column called {quoted(target)}. Choose another target.")
    features = [name for name in frame.columns if name != target]
    reasons = {name: reason for name in features if (reason := _off_reason(frame[name]))}
    if features and features[0] == frame.columns[0] and _names_rows(frame):
        reasons.setdefault(features[0], _IDENTIFIER)
    if len(reasons) == len(features):  # a doubtful feature is better than none
        return {name: why for name, why in reasons.items() if why in (_ALL_MISSING, _CONSTANT)}
    return reasons


def _off_reason(series: pd.Series) -> str | None:
    kind, named_as_id = kind_of(series), bool(_ID_NAME.search(str(series.name)))
    if kind != "category" and not named_as_id:
        glance = series.to_numpy()[:_GLANCE]
        glance = glance[~pd.isna(glance)]
        if len(glance) and glance.min() < glance.max():
            return None
    present, distinct = int(series.count()), int(series.nunique())
    if not present:
        return _ALL_MISSING
    if distinct == 1:
        # One value and blanks, like a column of ticks, still splits the rows in two.
        return _CONSTANT if present == len(series) else None
    if kind == "category":
        return _text_reason(series, present, distinct, named_as_id)
    if kind == "number" and named_as_id and distinct >= 0.9 * present:
        is_whole = bool((series.dropna() % 1 == 0).all())
        # An "index" may well be a measurement, unless it just counts the rows.
        measured = str(series.name).lower() == "index" and not (series.diff().iloc[1:] == 1).all()
        return _IDENTIFIER if is_whole and not measured else None
    return None


def _names_rows(frame: pd.DataFrame) -> bool:
    """Whether the first column is all-different words, or 1, 2, 3... that measure nothing."""
    series = frame.iloc[:, 0]
    name, kind = str(series.name), kind_of(series)
    if kind != "number":
        is_ordered = isinstance(series.dtype, pd.CategoricalDtype) and series.cat.ordered
        is_short = _ENOUGH_IF_FIRST < len(series) < _ENOUGH_ROWS
        return (
            kind == "category" and not is_ordered and is_short and series.nunique() == len(series)
        )
    is_time = re.search(r"(?i)^[txn]\d?$|time|day|week|month|year|hour|min|sec|step|period", name)
    likely = _COUNTER_NAME.search(name) or (len(series) >= _LONG_COUNT and not is_time)
    if name.lower() == "day":  # beside measurements it is time; in the tennis table, a row's name
        likely = all(kind_of(frame[other]) == "category" for other in frame.columns[1:])
    return bool(
        likely
        and len(series) >= _ENOUGH_IF_FIRST
        and series.iloc[0] in (0, 1)
        and (np.diff(series.to_numpy()) == 1).all()
    )


def _text_reason(series: pd.Series, present: int, distinct: int, named_as_id: bool) -> str | None:
    if isinstance(series.dtype, pd.CategoricalDtype) and series.cat.ordered:
        return None
    named_as_id = named_as_id or bool(_PROPER_NAME.match(str(series.name)))
    all_different = distinct >= 0.9 * present and (present >= _ENOUGH_ROWS or named_as_id)
    if not all_different and not (distinct > 50 and distinct > present / 2):
        return None
    words = np.mean([len(str(label).split()) for label in series.dropna().iloc[:_GLANCE]])
    return _IDENTIFIER if named_as_id or (all_different and words < 4.5) else _FREE_TEXT


def _code_warning(series: pd.Series) -> str | None:
    """A round number that lies well outside the other values is likely to mean "not measured"."""
    if kind_of(series) != "number":
        return None
    values = series.to_numpy(dtype=float, na_value=np.nan)
    values = values[np.isfinite(values)]
    for code in {values.min(), values.max()} & set(_MISSING_CODES) if len(values) else ():
        others = values[values != code]
        if len(np.unique(others[:10_000])) < 4:
            continue
        low, high = others.min(), others.max()
        count = len(values) - len(others)
        if code == -1:
            stands_out = (
                low >= 0
                and count > 1
                and (low > 1 or count > 3 * (others == 0).sum())
                and high > 10
            )
        elif code < 0:
            stands_out = low > code / 2 and (low >= 0 or code < -9)
        else:
            stands_out = high < code / (3 if code == 99 else 2) and (count > 1 or high < code / 5)
        if stands_out:
            return (
                f"{number_label(code)} appears in {count:,} of the rows and lies outside the other "
                "values. If it stands for “not measured”, mark it as missing."
            )
    return None
