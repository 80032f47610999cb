"""From a price series to a table to learn from: features of the past, and a class of the future."""

import math
import re
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Literal, get_args

import numpy as np
import pandas as pd
from pandas.api import types

from treecore.errors import InputError

ClassRule = Literal["up", "margin", "trend"]

DATE = "date"
# log_return puts the rows in the same order as return does, so it can never split them better.
FEATURES = ("return", "volatility", "efficiency", "log_return")
TARGET = "signal"
DECIMALS = 12  # so that 100 to 101 is a rise of exactly 1%
_PRICE_NAME = re.compile("clos|price|rate", re.IGNORECASE)


@dataclass(frozen=True)
class PriceRecipe:
    """`window` and `horizon` count dates that have a price. `margin` is a share: 0.005 is 0.5%."""

    date: str
    price: str
    window: int = 10
    horizon: int = 5  # also the gap to leave between the rows that train and those that test
    rule: ClassRule = "up"
    margin: float = 0.005

    def __post_init__(self) -> None:
        if not isinstance(self.date, str) or not isinstance(self.price, str):
            raise InputError("The date and the price must each be the name of a column.")
        if self.date == self.price:
            raise InputError("The date and the price are the same column. Choose two columns.")
        for name, value, least in (("window", self.window, 2), ("horizon", self.horizon, 1)):
            if isinstance(value, bool) or not isinstance(value, Integral) or value < least:
                raise InputError(f"The {name} must be a whole number from {least} up, not {value}.")
        if self.rule not in get_args(ClassRule):
            raise InputError(f"The rule must be “up”, “margin” or “trend”, not “{self.rule}”.")
        if not isinstance(self.margin, Real) or not 0 <= self.margin < math.inf:
            raise InputError(f"The margin must be a share from 0 up, not {self.margin}.")

    @property
    def meaning(self) -> str:
        """What the two classes stand for, and which of them a tie gets."""
        ahead, margin = f"{self.horizon:,}", f"{self.margin * 100:g}%"
        return {
            "up": f"Looking ahead by {ahead} in the series, the class is “1” if the price is "
            "higher, and “-1” if it is lower or unchanged.",
            "margin": f"Looking ahead by {ahead} in the series, the class is “1” if the price is "
            f"more than {margin} higher, and “-1” otherwise, even for a rise of exactly {margin}.",
            "trend": f"Looking ahead by {ahead} in the series, the class is “1” (trending) if the "
            f"price is more than {margin} higher or lower, and “-1” (sideways) if it moved by "
            f"{margin} or less.",
        }[self.rule]


@dataclass(frozen=True)
class PriceColumns:
    dates: tuple[str, ...]
    prices: tuple[str, ...]  # the likeliest first


def price_columns(frame: pd.DataFrame) -> PriceColumns | None:
    """The columns that could be the date and the price; None if the table lacks either."""
    dated = frame.select_dtypes(["datetime", "datetimetz"])
    dates = [str(name) for name, cells in dated.items() if cells.nunique() > 1]
    if not dates:
        return None
    numbers = frame.select_dtypes("number", exclude="timedelta")
    prices = [str(n) for n, cells in numbers.items() if cells.nunique() > 1 and cells.median() > 0]
    prices.sort(key=lambda name: not _PRICE_NAME.search(name))
    return PriceColumns(tuple(dates), tuple(prices)) if prices else None


def price_features(frame: pd.DataFrame, recipe: PriceRecipe) -> pd.DataFrame:
    """DATE, FEATURES and TARGET, oldest first, from the first date with a full window behind it.

    Over the window: `return` is the change as a share of the first price, `volatility` the
    standard deviation of the returns from each date to the next, and `efficiency` the size of the
    net move over the sum of the sizes of the moves (0 if the price stood still).
    """
    series = price_series(frame, recipe)
    price, window = series["price"], recipe.window
    change = (price / price.shift(window) - 1).round(DECIMALS)
    travelled = price.diff().abs().rolling(window).sum()
    efficiency = price.diff(window).abs() / travelled.where(travelled > 0, np.inf)
    volatility = price.pct_change().rolling(window).std()
    ahead = (price.shift(-recipe.horizon) / price - 1).round(DECIMALS)
    move = ahead.abs() if recipe.rule == "trend" else ahead
    is_yes = move > (0 if recipe.rule == "up" else round(recipe.margin, DECIMALS))
    features = (change, volatility.round(DECIMALS), efficiency.round(9), np.log1p(change))
    table = pd.DataFrame({DATE: series["date"], **dict(zip(FEATURES, features, strict=True))})
    table[TARGET] = (2 * is_yes - 1).astype("Int64").mask(ahead.isna())
    return table.iloc[window:].reset_index(drop=True)


def price_notes(frame: pd.DataFrame, recipe: PriceRecipe) -> tuple[str, ...]:
    """What `price_features` changed or left out, in sentences."""
    return (
        *_series(frame, recipe)[1],
        f"The first {recipe.window:,} dates are left out, as they have no full window behind them.",
        f"Latest rows with no class yet, for the tree to predict: {recipe.horizon:,}.",
    )


def price_series(frame: pd.DataFrame, recipe: PriceRecipe) -> pd.DataFrame:
    """The `date` and `price` that the features are made from, oldest first."""
    return _series(frame, recipe)[0]


def _series(frame: pd.DataFrame, recipe: PriceRecipe) -> tuple[pd.DataFrame, list[str]]:
    """One positive price for each date, oldest first."""
    for name in (recipe.date, recipe.price):
        if list(frame.columns).count(name) != 1:
            raise InputError(f"The table needs exactly one column “{name}”. Check the spelling.")
    dates, prices = frame[recipe.date], frame[recipe.price]
    if not types.is_datetime64_any_dtype(dates):
        raise InputError(f"“{recipe.date}” does not hold dates. Choose a column of dates.")
    if not types.is_numeric_dtype(prices) or types.is_bool_dtype(prices):
        raise InputError(f"“{recipe.price}” does not hold numbers. Choose a column of prices.")
    values = prices.to_numpy(dtype=float, na_value=np.nan)
    whole = pd.DataFrame({"date": dates.array, "price": values})[np.isfinite(values)].dropna()
    series = whole.drop_duplicates()
    if len(unusable := series[series["price"] <= 0]):
        raise InputError(
            f"The price on {unusable['date'].iloc[0].date()} is zero or less, so it has no return. "
            "Correct it, leave it blank, or choose another column."
        )
    if len(clashes := series[series["date"].duplicated()]):
        raise InputError(
            f"There are different prices for {clashes['date'].iloc[0].date()}. Keep one row for "
            "each date, and one series in the table."
        )
    if len(series) <= recipe.window + recipe.horizon:
        raise InputError(
            f"This window and horizon need at least {recipe.window + recipe.horizon + 1:,} prices, "
            f"and the table has {len(series):,}. Shorten them, or add rows."
        )
    notes = []
    if blank := len(frame) - len(whole):
        notes.append(f"Rows skipped for having no date or no price: {blank:,}.")
    if repeated := len(whole) - len(series):
        notes.append(f"Rows skipped for repeating a date and its price: {repeated:,}.")
    if not series["date"].is_monotonic_increasing:
        notes.append("The rows were put in order of date, oldest first.")
    return series.sort_values("date", ignore_index=True), notes
