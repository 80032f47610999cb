"""A table as the learner sees it: one float array for the features, one for the target."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from pandas.api import types

from treecore.cart.arrays import Flags, Floats, Ints, Numbers
from treecore.errors import InputError

Task = Literal["classification", "regression"]
Kind = Literal["number", "date", "ordered", "category"]

MAX_CLASSES = 100
FEW_WHOLE_NUMBERS = 10
UNSEEN = -1  # the code of a level that the table did not have
LARGEST_TARGET = 1e150  # its square still fits in a float
SAME_NAME = "Two columns have the same name. Rename or drop one."


@dataclass(frozen=True, eq=False)
class Feature:
    """A column. Dates are held as seconds since 1970, and levels as their place in `levels`."""

    name: str
    kind: Kind
    levels: tuple[str, ...] = ()
    column: Floats = field(default_factory=lambda: np.empty(0), repr=False)

    @cached_property
    def distinct(self) -> Floats:
        """Every value in the whole table, test rows included, sorted."""
        return np.unique(self.column[~np.isnan(self.column)])

    def encode(self, cells: "pd.Series[Any]") -> Floats:
        """The cells as floats; NaN is missing, and so is infinity."""
        if self.kind in ("category", "ordered"):
            found, uniques = pd.factorize(cells)
            place = {level: code for code, level in enumerate(self.levels)}
            unseen = UNSEEN if self.kind == "category" else np.nan
            codes = [place.get(label_text(unique), unseen) for unique in uniques]
            return np.array([*codes, np.nan])[found]
        try:
            if self.kind == "date":
                since = pd.to_datetime(cells, utc=True) - pd.Timestamp(0, tz="UTC", unit="s")
                cells = since.dt.total_seconds()
            values = cells.to_numpy(dtype=np.float64, na_value=np.nan)
        except (TypeError, ValueError) as error:
            raise InputError(
                f"The column “{self.name}” must hold a {self.kind} or a blank in every row."
            ) from error
        infinite = np.isinf(values)
        return np.where(infinite, np.nan, values) if infinite.any() else values


@dataclass(frozen=True, eq=False)
class Dataset:
    """The rows that have a target. `columns[f, r]` is feature f in row r."""

    features: tuple[Feature, ...]
    columns: Floats
    target: str
    y: Numbers  # places in `classes`, or the numbers to predict
    classes: tuple[Any, ...]  # empty for regression
    source_rows: Ints  # each row's position in the frame it came from
    times: Floats | None = None  # when set, tests and folds run forward in time
    gap: int = 0  # dates left out between the rows that train and the rows that test
    notes: tuple[str, ...] = ()

    @classmethod
    def from_frame(
        cls,
        frame: pd.DataFrame,
        target: str,
        features: Sequence[str] | None = None,
        task: Task | None = None,
        *,
        time: str | bool = True,
        gap: int = 0,
    ) -> Self:
        """`time` names the column of dates; True takes the first complete one, False none."""
        names = [name for name in frame if name != target] if features is None else list(features)
        _check_columns(frame, target, names)
        answers = frame[target]
        if _is_number(answers):
            kept = np.flatnonzero(np.isfinite(answers.to_numpy(np.float64, na_value=np.nan)))
        else:
            kept = np.flatnonzero(answers.notna())
        if not len(kept):
            raise InputError(f"The target “{target}” has no values. Choose another column.")
        notes = []
        if len(kept) < len(frame):
            notes.append(f"Rows set aside for having no “{target}”: {len(frame) - len(kept):,}.")
            frame, answers = frame.iloc[kept], answers.iloc[kept]
        y, classes = _encode_target(answers, target, task or guess_task(answers))
        columns = np.empty((len(names), len(kept)))
        described = []
        for name, column in zip(names, columns, strict=True):
            cells = frame[name]
            feature = _describe(str(name), cells, column)
            column[:] = feature.encode(cells)
            described.append(feature)
            if (blanks := np.isnan(column).sum()) and blanks > cells.isna().sum():
                notes.append(f"Infinite values in “{name}” count as missing.")
        times = _times(frame, time)
        return cls(tuple(described), columns, target, y, classes, kept, times, gap, tuple(notes))

    @property
    def n_rows(self) -> int:
        return len(self.y)

    @property
    def task(self) -> Task:
        return "classification" if self.classes else "regression"

    @cached_property
    def class_names(self) -> tuple[str, ...]:
        return tuple(label_text(label) for label in self.classes)

    @cached_property
    def is_category(self) -> Flags:
        return np.array([feature.kind == "category" for feature in self.features])

    def take(self, rows: Ints) -> Self:
        return replace(
            self,
            columns=self.columns.take(rows, axis=1),
            y=self.y[rows],
            source_rows=self.source_rows[rows],
            times=None if self.times is None else self.times[rows],
        )

    def encode(self, frame: pd.DataFrame) -> Floats:
        """New rows, matched by column name, in the form of `columns`."""
        frame = frame.rename(columns=str)
        absent = ", ".join(f"“{f.name}”" for f in self.features if f.name not in frame)
        if absent:
            raise InputError(f"The new rows lack these columns: {absent}. Add them, even if blank.")
        if frame.columns[frame.columns.duplicated()].isin([f.name for f in self.features]).any():
            raise InputError(SAME_NAME)
        return np.array([feature.encode(frame[feature.name]) for feature in self.features])


def label_text(label: object) -> str:
    """A label as its author wrote it: a blank cell makes pandas hold 1 as 1.0."""
    return str(_plain(label))


def guess_task(answers: "pd.Series[Any]") -> Task:
    """Text is classes, and so are a few whole numbers, such as 0 and 1."""
    if not _is_number(answers):
        return "classification"
    distinct = answers.dropna().unique().astype(float)
    distinct = distinct[np.isfinite(distinct)]
    is_few = len(distinct) <= FEW_WHOLE_NUMBERS and (distinct % 1 == 0).all()
    # Six salaries in six rows are amounts, although they are few and whole.
    repeats = len(distinct) <= 2 or len(distinct) < answers.count()
    return "classification" if is_few and repeats else "regression"


def date_columns(frame: pd.DataFrame) -> list[str]:
    """The columns that give every row a date, and not all the same one."""
    dates = frame.select_dtypes(["datetime", "datetimetz"])
    return [str(n) for n, cells in dates.items() if not cells.hasnans and cells.min() < cells.max()]


def _plain(label: object) -> object:
    label = label.item() if isinstance(label, np.generic) else label
    if isinstance(label, pd.Timestamp) and label == label.normalize():
        return label.date()
    return int(label) if isinstance(label, float) and label.is_integer() else label


def _is_number(cells: "pd.Series[Any]") -> bool:
    return types.is_numeric_dtype(cells) and not types.is_bool_dtype(cells)


def _by_name(label: object) -> tuple[float, str, str]:
    if isinstance(label, int | float):
        return label, "", ""
    return np.inf, str(label).casefold(), str(label)


def _check_columns(frame: pd.DataFrame, target: str, names: Sequence[Any]) -> None:
    for name in (target, *names):
        if name not in frame:
            raise InputError(f"The table has no column “{name}”. Check the spelling.")
    if not frame.columns.is_unique or len(set(names)) < len(names):
        raise InputError(SAME_NAME)
    if target in names:
        raise InputError(f"“{target}” is the target, so it cannot also be a feature.")
    if not names:
        raise InputError("A tree needs at least one feature besides the target. Add a column.")


def _describe(name: str, cells: "pd.Series[Any]", column: Floats) -> Feature:
    if _is_number(cells):
        return Feature(name, "number", column=column)
    if types.is_datetime64_any_dtype(cells):
        return Feature(name, "date", column=column)
    if isinstance(cells.dtype, pd.CategoricalDtype) and cells.dtype.ordered:
        return Feature(name, "ordered", tuple(map(label_text, cells.cat.categories)), column)
    labels = sorted(map(_plain, cells.dropna().unique()), key=_by_name)
    return Feature(name, "category", tuple(dict.fromkeys(map(str, labels))), column)


def _encode_target(
    answers: "pd.Series[Any]", name: str, task: Task
) -> tuple[Numbers, tuple[Any, ...]]:
    if task == "regression":
        if not _is_number(answers):
            raise InputError(f"“{name}” does not hold numbers, so predict it as classes.")
        y = answers.to_numpy(dtype=np.float64)
        if np.abs(y).max() > LARGEST_TARGET:
            raise InputError(f"“{name}” holds numbers too large to square. Use larger units.")
        return y, ()
    if task != "classification":
        raise InputError(f"The task must be “classification” or “regression”, not “{task}”.")
    found, uniques = pd.factorize(answers)
    if len(uniques) > MAX_CLASSES:
        raise InputError(
            f"The target “{name}” has {len(uniques):,} different values, and the limit is "
            f"{MAX_CLASSES} classes. Choose another target, or predict a number."
        )
    labels = [_plain(unique) for unique in uniques]
    classes = sorted(labels, key=_by_name)
    return np.array([classes.index(label) for label in labels])[found], tuple(classes)


def _times(frame: pd.DataFrame, time: str | bool) -> Floats | None:
    dated = date_columns(frame)
    if isinstance(time, str) and time not in dated:
        raise InputError(f"“{time}” does not give every row a date, so it cannot order the rows.")
    if not time or not dated:
        return None
    name = time if isinstance(time, str) else dated[0]
    return Feature(name, "date").encode(frame[name])
