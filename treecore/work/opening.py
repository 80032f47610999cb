"""The choices that a table starts with."""

from itertools import chain

import pandas as pd

from treecore.cart.dataset import MAX_CLASSES
from treecore.errors import InputError
from treecore.tables.kinds import kind_of
from treecore.tables.notes import quoted
from treecore.tables.prices import PriceRecipe, price_features
from treecore.tables.profile import default_features
from treecore.tables.samples import SAMPLES
from treecore.work.workspace import Problem, Source

PRICE_SAMPLES = {Source("sample", "euro_dollar"): PriceRecipe("date", "usd_per_eur")}


def opening_problem(source: Source, frame: pd.DataFrame, prices: PriceRecipe | None) -> Problem:
    if prices:
        _, *features, target = price_features(frame, prices).columns
        return Problem(source, target, tuple(features), prices=prices)
    sample = SAMPLES[source.name] if source.kind == "sample" else None
    if len(frame.columns) == 1:
        raise InputError(
            "The table has only one column, and a tree needs one to predict and one to ask about. "
            "Add a column, or check the separator."
        )
    target = sample.target if sample else last_usable_target(frame)
    usable = (sample and sample.features) or suggested_features(frame, target)
    return Problem(source, target, usable)


def suggested_features(frame: pd.DataFrame, target: str) -> tuple[str, ...]:
    return default_features(frame, target) or tuple(str(n) for n in frame if n != target)


def last_usable_target(frame: pd.DataFrame) -> str:
    """The last column that is worth predicting, or failing that the last that can be."""
    names = [str(name) for name in reversed(frame.columns)]
    # One class is taken as meant only where a target is expected: in the last column.
    varied = (name for name in names if name == names[0] or frame[name].nunique() > 1)
    worthy = (name for name in varied if not doubt_as_target(frame, name))
    possible = (name for name in names if not _bar_to_target(frame, name))
    for name in chain(worthy, possible):
        return name
    raise InputError(
        f"No column can be predicted: each is empty, or has more than {MAX_CLASSES} different "
        "words or dates. Add a column of classes or numbers, or check the separator."
    )


def doubt_as_target(frame: pd.DataFrame, name: str) -> str | None:
    """Why this column is passed over as the first target; None if it is not."""
    cells, column = frame[name], quoted(name)
    if bar := _bar_to_target(frame, name):
        return bar
    if 5 * cells.count() < len(cells):  # such as remarks beside a few rows
        return f"{column} is nearly empty."
    if kind_of(cells) == "date":
        return f"{column} holds dates."
    # A column with no rival is always kept, so this one is judged beside a harmless stand-in.
    pair = pd.DataFrame({name: cells, f"{name} ": pd.RangeIndex(len(cells)) % 2})
    if cells.nunique() > 1 and name not in default_features(pair.iloc[:, ::-1], None):
        return f"{column} names the rows or is free text, so there is nothing to learn about it."
    return None


def _bar_to_target(frame: pd.DataFrame, name: str) -> str | None:
    cells = frame[name]
    if not cells.count():
        return f"{quoted(name)} is empty."
    if kind_of(cells) != "number" and (count := cells.nunique()) > MAX_CLASSES:
        return (
            f"{quoted(name)} has {count:,} different values, and the limit is "
            f"{MAX_CLASSES} classes."
        )
    return None
