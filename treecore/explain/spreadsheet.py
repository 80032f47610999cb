"""Tables for download. Every CSV file that the app hands out is made by `csv_bytes`."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from treecore.cart.arrays import Floats
from treecore.cart.dataset import Feature
from treecore.cart.tree import Tree

# Text that starts so is given a leading apostrophe. Text that has some already gets one more, so
# that removing an apostrophe from before this pattern always restores the original.
FORMULA_START = r"[' \t\r\n]*[-=+@]"
_FORMULA = re.compile(FORMULA_START)
_NUMBER = re.compile(r"[-+]([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """UTF-8 with the mark that Excel looks for, in which no text can run as a formula."""
    columns = {place: _inert_column(frame.iloc[:, place]) for place in range(frame.shape[1])}
    header = [_inert(name) for name in map(str, frame.columns)]
    text = pd.DataFrame(columns).to_csv(index=False, header=header, lineterminator="\r\n")
    return text.encode("utf-8-sig")


def is_escaped(text: str) -> bool:
    """Whether `csv_bytes` puts an apostrophe before this text."""
    return bool(_FORMULA.match(text)) and not _NUMBER.fullmatch(text)


def prediction_frame(tree: Tree, columns: Floats) -> pd.DataFrame:
    """For each encoded row: its prediction, each class's probability and the leaf's number."""
    data, grown = tree.data, tree.grown
    leaves = tree.leaf_of(columns)
    reached, place = np.unique(leaves, return_inverse=True)
    predicted = grown.prediction[leaves]
    if data.classes:
        predicted = pd.Series(data.classes).to_numpy()[predicted]
    added = {f"predicted {data.target}": predicted}
    for k, name in enumerate(data.class_names):
        added[f"probability of {name}"] = grown.value[leaves, k] / grown.size[leaves]
    added["leaf"] = np.array([tree.node(leaf).number for leaf in reached], dtype=np.int64)[place]
    return pd.DataFrame(added)


def joined(frame: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
    """The user's columns, then further ones under names that are not taken."""
    result = frame.copy()
    for name, values in added.items():
        result[_unused(str(name), result.columns)] = values.to_numpy()
    return result


def training_frame(tree: Tree) -> pd.DataFrame:
    """The rows that the tree was grown on, as the user wrote them, with the target last."""
    data = tree.data
    columns = {f.name: _decoded(f, c) for f, c in zip(data.features, data.columns, strict=True)}
    target = np.array(data.class_names, dtype=object)[data.y] if data.classes else data.y
    return pd.DataFrame(columns | {data.target: target})


def _decoded(feature: Feature, column: Floats) -> Any:
    if feature.kind == "date":
        return pd.to_datetime(np.round(column * 1e6), unit="us")
    if feature.kind == "number":
        is_whole = (np.isnan(column) | (column % 1 == 0) & (np.abs(column) < 2**53)).all()
        return pd.Series(column).astype("Int64") if is_whole else column
    return np.array([*feature.levels, None])[np.nan_to_num(column, nan=-1).astype(np.intp)]


def _unused(name: str, taken: Iterable[object]) -> str:
    names, unused, copy = set(taken), name, 1
    while unused in names:
        copy += 1
        unused = f"{name} ({copy})"
    return unused


def _inert(text: str) -> str:
    return f"'{text}" if is_escaped(text) else text


def _inert_column(cells: "pd.Series[Any]") -> "pd.Series[Any]":
    cells = cells.reset_index(drop=True)
    if types.is_float_dtype(cells):
        # A spreadsheet would read "-inf" as a formula.
        sunk = cells.isin([-np.inf])
        return cells.astype(object).mask(sunk, _inert("-inf")) if sunk.any() else cells
    if types.is_numeric_dtype(cells) or types.is_datetime64_any_dtype(cells):
        return cells
    return cells.astype(object).map(lambda cell: _inert(str(cell)), na_action="ignore")
