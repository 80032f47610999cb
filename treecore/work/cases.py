"""Cases to predict: one that is typed in, and the rows of the table."""

import math
from collections.abc import Iterable

import numpy as np
import pandas as pd
import pyarrow as pa

from treecore.cart.arrays import Floats, Ints
from treecore.cart.dataset import Dataset, Feature
from treecore.cart.wording import value_text
from treecore.errors import InputError
from treecore.tables.columns import apply_choices
from treecore.tables.dates import written_dates
from treecore.tables.numbers import written_numbers
from treecore.work.study import Study

Typed = tuple[tuple[str, str], ...]  # each feature's name and its text, which may be blank


def typed_number(text: str) -> float:
    """NaN unless the text is a number."""
    return float(written_numbers(pa.array([text.strip()], pa.string()), ".").values[0])


def typed_value(feature: Feature, text: str) -> float:
    """The text as the tree holds it; NaN if it is blank or cannot be read."""
    if not text.strip():
        return math.nan
    cell: object = text
    if feature.kind == "number":
        cell = typed_number(text)
    elif feature.kind == "date":
        cell = written_dates(pa.array([text.strip()], pa.string()), True).values[0]
    return float(feature.encode(pd.Series([cell]))[0])


def check_typed(feature: Feature, text: str) -> None:
    if text.strip() and math.isnan(typed_value(feature, text)):
        example = "2024-12-31" if feature.kind == "date" else "12.5"
        raise InputError(
            f"“{text}” is not a {feature.kind}. For {feature.name}, type one such as {example}, "
            "or leave it blank."
        )


def means_missing(study: Study, feature: Feature, text: str) -> bool:
    """Whether the text is a code, such as -999, that the student has marked as missing."""
    if feature.kind != "number":
        return False
    cell = pd.DataFrame({feature.name: [typed_number(text)]})
    return bool(apply_choices(cell, study.workspace.problem.columns).isna().all(axis=None))


def encode_typed(data: Dataset, typed: Typed) -> Floats:
    texts = dict(typed)
    return np.array([typed_value(f, texts.get(f.name, "")) for f in data.features])


def as_typed(data: Dataset, case: Iterable[float]) -> Typed:
    return tuple(
        (feature.name, "" if math.isnan(value) else value_text(feature, value))
        for feature, value in zip(data.features, case, strict=True)
    )


def rows_without_target(study: Study) -> Ints:
    """Positions in `study.frame`."""
    answers = study.frame[study.workspace.problem.target]
    is_blank = answers.isna() | answers.isin([math.inf, -math.inf])
    return np.flatnonzero(is_blank)
