import statistics
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from treecore import Dataset, InputError, Settings, grow, train_test_split
from treecore.scoring.importance import impurity_importance
from treecore.tables.prices import (
    DATE,
    FEATURES,
    TARGET,
    PriceRecipe,
    price_columns,
    price_features,
    price_notes,
)
from treecore.tables.samples import load_sample

RECIPE = PriceRecipe("day", "close", window=2, horizon=1, margin=0.01)


def series(*prices):
    return pd.DataFrame({"day": pd.date_range("2024-01-01", periods=len(prices)), "close": prices})


def test_features_by_hand():
    table = price_features(series(100, 110, 99, 99, 99), RECIPE)
    assert list(table) == [DATE, *FEATURES, TARGET]
    assert table[DATE].dt.day.tolist() == [3, 4, 5]
    expected = [-0.01, statistics.stdev([0.1, -0.1]), 1 / 21, np.log(0.99)]
    assert table.loc[0, list(FEATURES)].tolist() == pytest.approx(expected)
    assert table.loc[2, list(FEATURES)].tolist() == [0, 0, 0, 0]


@pytest.mark.parametrize(
    ("rule", "classes"),
    [("up", [1, -1, -1, 1]), ("margin", [-1, -1, -1, 1]), ("trend", [-1, -1, 1, 1])],
)
def test_class_rules_and_their_ties(rule, classes):
    signal = price_features(series(1, 1, 100, 101, 101, 90, 99), replace(RECIPE, rule=rule))[TARGET]
    assert signal[:-1].tolist() == classes
    assert signal.isna().tolist() == [False] * 4 + [True]


@pytest.mark.parametrize("today", [12, 30, 58])
def test_no_feature_sees_the_future(today):
    random = np.random.default_rng(today)
    frame, recipe = series(*random.uniform(1, 2, 60)), PriceRecipe("day", "close", horizon=1)
    other = frame.assign(close=frame.close.mask(frame.index > today, random.uniform(1e3, 1e6, 60)))
    real, changed, cut = (
        price_features(f, recipe).set_index(DATE)[list(FEATURES)]
        for f in (frame, other, frame[: today + 1])
    )
    assert real[: frame.day[today]].equals(cut)
    assert changed[: frame.day[today]].equals(cut)
    assert (real.loc[frame.day[today + 1]] != changed.loc[frame.day[today + 1]]).all()


def test_order_blanks_and_repeats_are_tidied_and_told():
    clean = series(5, 6, 4, 7, 8, 3)
    blanks = pd.DataFrame({"day": pd.to_datetime([None, "2024-02-01"]), "close": [1, None]})
    messy = pd.concat([clean[::-1], clean[:1], blanks])
    assert price_features(messy, RECIPE).equals(price_features(clean, RECIPE))
    blank, repeated, order, *_ = price_notes(messy, RECIPE)
    assert blank.endswith("no price: 2.")
    assert repeated.endswith("its price: 1.")
    assert "oldest first" in order


@pytest.mark.parametrize(
    ("frame", "words"),
    [
        (series(1, 2, 0, 4, 5), "2024-01-03 is zero or less"),
        (pd.concat([series(1, 2, 3, 4), series(9)]), "different prices for 2024-01-01"),
        (series(1, 2, 3), "at least 4 prices"),
        (series(*"abcd"), "does not hold numbers"),
        (series(1, 2, 3, 4).assign(day=1), "does not hold dates"),
        (series(1, 2, 3, 4).drop(columns="close"), "“close”"),
    ],
)
def test_unusable_series_are_refused(frame, words):
    with pytest.raises(InputError, match=words):
        price_features(frame, RECIPE)


@pytest.mark.parametrize(
    "change",
    [{"window": 1}, {"horizon": 0}, {"horizon": 1.5}, {"rule": "down"}, {"margin": np.nan}],
)
def test_a_faulty_recipe_is_refused(change):
    with pytest.raises(InputError, match=next(iter(change))):
        replace(RECIPE, **change)


def test_finding_the_columns():
    frame = series(1, 2, 0).assign(volume=[7, 8, 9], change=[-1, -2, 1])
    found = price_columns(frame[["volume", "change", "day", "close"]])
    assert (found.dates, found.prices) == (("day",), ("close", "volume"))
    assert price_columns(frame.drop(columns="day")) is None
    assert price_columns(frame[["day", "change"]]) is None


def test_the_market_lesson():
    recipe = PriceRecipe("date", "usd_per_eur")
    table = price_features(load_sample("euro_dollar").frame, recipe)
    data = Dataset.from_frame(table, TARGET, FEATURES, gap=recipe.horizon)
    assert (data.classes, data.n_rows) == ((-1, 1), len(table) - recipe.horizon)
    train, test, _ = train_test_split(data)
    assert train.source_rows.max() + recipe.horizon < test.source_rows.min()
    assert impurity_importance(grow(train, Settings(max_depth=6))).unused == ("log_return",)
    twin = Dataset.from_frame(table, TARGET, ["log_return"])
    original = Dataset.from_frame(table, TARGET, ["return"])
    assert (grow(twin).home == grow(original).home).all()
