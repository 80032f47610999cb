"""A price series: what one row sees of it, and which of its dates train and test the tree."""

import pandas as pd

from treecore.cart.arrays import Ints
from treecore.figures.palette import COLOURS, TEST, TRAIN
from treecore.figures.picture import Figure, Spec, axis
from treecore.tables.prices import PriceRecipe

MOST_DATES_DRAWN = 5_000


def price_window(series: pd.DataFrame, recipe: PriceRecipe, row: int) -> Figure:
    """Row 0 of the table is the first date that has a full window behind it."""
    now = row + recipe.window
    past, future = series.iloc[row : now + 1], series.iloc[now : now + recipe.horizon + 1]
    ends = pd.concat([past.iloc[[0, -1]], future.iloc[1:].tail(1)])
    labelled = {
        "mode": "markers+text",
        "showlegend": False,
        "marker": {"size": 11, "color": COLOURS[1]},
        "text": [f"<b>{price:g}</b>" for price in ends["price"]],
        "textposition": ["middle left", "top center", "middle right"],
        "textfont": {"size": 17},
        "cliponaxis": False,
    }
    # Room for the labels at either end.
    first, last = ends["date"].iloc[[0, -1]]
    span = [(first - (last - first) / 9).isoformat(), (last + (last - first) / 9).isoformat()]
    return Figure(
        [
            _trace(past, "the window: what the features see", line={"color": COLOURS[0]}),
            _trace(
                future, "the horizon: what decides the class", line={"color": TRAIN, "dash": "dot"}
            ),
            _trace(ends, "price", **labelled),
        ],
        _layout(recipe, shows_key=True) | {"xaxis": {"type": "date", "range": span}},
        f"The price over the {recipe.window} dates before one row, and the {recipe.horizon} after.",
    )


def price_split(series: pd.DataFrame, recipe: PriceRecipe, train: Ints, test: Ints) -> Figure:
    every = len(series) // MOST_DATES_DRAWN + 1
    if not len(test):
        line = _trace(series.iloc[::every], "price", line={"color": COLOURS[0], "width": 1.5})
        return Figure([line], _layout(recipe, shows_key=False), f"{recipe.price} against the date.")
    scale = 1 if len(train) > 500 else 2.4
    marks = [
        _trace(
            series.iloc[rows[::every] + recipe.window], name, mode="markers",
            marker={"color": colour, "symbol": symbol, "size": size * scale},
        )
        for rows, name, colour, symbol, size in (
            (train, "training rows", TRAIN, "circle", 3),
            (test, "test rows", TEST, "diamond-open", 5),
        )
    ]  # fmt: skip
    description = f"{recipe.price} against the date, with training rows and test rows marked."
    return Figure(marks, _layout(recipe, shows_key=True), description)


def _trace(part: pd.DataFrame, name: str, **look: object) -> Spec:
    dates = part["date"].dt.strftime("%Y-%m-%d %H:%M:%S").str.removesuffix(" 00:00:00").tolist()
    points = {"x": dates, "y": part["price"].to_numpy(), "name": name, "hoverinfo": "x+y"}
    return {"type": "scatter", "mode": "lines", **points, **look}


def _layout(recipe: PriceRecipe, shows_key: bool) -> Spec:
    key = {"orientation": "h", "y": 1, "yanchor": "bottom", "itemsizing": "constant"}
    return {
        "xaxis": {"type": "date"},
        "yaxis": axis(recipe.price),
        "showlegend": shows_key,
        "legend": key | {"font": {"size": 15}},
    }
