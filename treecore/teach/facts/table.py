"""Facts about the rows and the setup."""

from dataclasses import asdict

import numpy as np
import pandas as pd

from treecore.cart.arrays import Floats, Ints
from treecore.cart.dataset import label_text
from treecore.cart.wording import number_text
from treecore.errors import InputError
from treecore.tables.prices import PriceRecipe, price_series
from treecore.teach.answers import Quantity
from treecore.teach.facts.request import Fact, Request, Value, picked
from treecore.teach.lesson_file import one_of
from treecore.work.cases import rows_without_target
from treecore.work.study import Study


def twins(study: Study) -> list[Ints]:
    """Groups of training rows with the same features but not the same target, largest first."""
    data = study.train

    def find() -> list[Ints]:
        group = pd.DataFrame(data.columns.T).groupby(list(range(len(data.features))), dropna=False)
        mixed = (np.asarray(rows) for rows in group.indices.values() if np.ptp(data.y[rows]))
        return sorted(mixed, key=lambda rows: (-len(rows), rows[0]))

    return study.remember("twins", (), find)


def recipe_of(study: Study) -> PriceRecipe:
    if not (recipe := study.workspace.problem.prices):
        raise InputError("This needs a price series. Give the setup its prices.")
    return recipe


def _exact(value: float) -> Quantity:
    return Quantity.measure(value, number_text(round(value, 10)).replace("-", "−"))


def _setting(request: Request) -> Value:
    workspace = request.study.workspace
    problem = workspace.problem
    values = asdict(workspace.settings) | (asdict(problem.prices) if problem.prices else {})
    values |= {"test_share": problem.test_share, "train_share": 1 - problem.test_share}
    name = one_of(request.text("name"), values, "setting")
    value = values[name]
    if isinstance(value, str | bool | None):
        return str(value).lower()
    if name in ("test_share", "train_share", "margin") or (name == "min_leaf" and value < 1):
        return Quantity.share(value)
    return Quantity.count(value) if isinstance(value, int) else Quantity.measure(value)


def _leaf_limit(request: Request) -> Value:
    study = request.study
    return Quantity.count(study.workspace.settings.rows_in_leaf(study.train.n_rows))


def _cell(request: Request) -> Value:
    study, frame = request.study, request.study.frame
    column = one_of(request.text("column"), map(str, frame), "column")
    value = frame[column].iloc[request.place("row", len(frame), len(frame))]
    if pd.isna(value):
        return "missing"
    names = study.train.class_names
    if column == study.workspace.problem.target and names:
        return picked(names, names.index(label_text(value)))
    if isinstance(value, float):
        return Quantity.measure(value, number_text(value, 4).replace("-", "−"))
    return label_text(value)


def _column(request: Request) -> Floats:
    return np.asarray(request.study.train.columns[request.feature, request.node.rows])


def _distinct(request: Request) -> Value:
    column = _column(request)
    return Quantity.count(len(np.unique(column[~np.isnan(column)])))


def _missing_share(request: Request) -> Value:
    classes = request.study.train.y[request.node.rows][np.isnan(_column(request))]
    if not len(classes):
        raise InputError("No row in this node lacks that feature.")
    return Quantity.share(float((classes == request.label()).mean()))


def _prices(request: Request) -> Floats:
    """The window behind a row of the table, the row's own price, and the horizon ahead of it."""
    study, recipe = request.study, recipe_of(request.study)
    start = request.place("row", len(study.frame) - recipe.horizon)
    prices = price_series(study.table.frame, recipe)["price"].to_numpy()
    return prices[start : start + recipe.window + recipe.horizon + 1]


def _window(request: Request) -> Floats:
    return _prices(request)[: recipe_of(request.study).window + 1]


def _gap(request: Request) -> Value:
    study = request.study
    unused = len(rows_without_target(study))
    return Quantity.count(len(study.frame) - unused - study.train.n_rows - study.test.n_rows)


FACTS = {
    "table_rows": Fact(lambda r: Quantity.count(len(r.study.frame))),
    "unlabelled_rows": Fact(lambda r: Quantity.count(len(rows_without_target(r.study)))),
    "train_rows": Fact(lambda r: Quantity.count(r.study.train.n_rows)),
    "test_rows": Fact(lambda r: Quantity.count(r.study.test.n_rows)),
    "gap_rows": Fact(_gap),
    "twin_rows": Fact(lambda r: Quantity.count(sum(map(len, twins(r.study))))),
    "features": Fact(lambda r: Quantity.count(len(r.study.train.features))),
    "setting": Fact(_setting, "name"),
    "leaf_limit": Fact(_leaf_limit),
    "cell": Fact(_cell, "column row"),
    "distinct": Fact(_distinct, "feature node"),
    "missing": Fact(lambda r: Quantity.count(int(np.isnan(_column(r)).sum())), "feature node"),
    "missing_share": Fact(_missing_share, "feature class node"),
    "price_before": Fact(lambda r: _exact(_window(r)[0]), "row"),
    "price": Fact(lambda r: _exact(_window(r)[-1]), "row"),
    "price_after": Fact(lambda r: _exact(_prices(r)[-1]), "row"),
    "net_move": Fact(lambda r: _exact(abs(_window(r)[-1] - _window(r)[0])), "row"),
    "total_move": Fact(lambda r: _exact(np.abs(np.diff(_window(r))).sum()), "row"),
}
