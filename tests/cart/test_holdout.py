"""The split into training and test rows."""

import numpy as np
import pandas as pd
import pytest

from tests.cart.tables import dataset, sample
from treecore import Dataset, InputError, train_test_split


@pytest.mark.parametrize("name", ["titanic", "penguins", "hitters"])
def test_the_split_is_seeded_and_uses_each_row_once(name):
    data = dataset(sample(name))
    train, test, note = train_test_split(data)
    assert test.n_rows == round(0.3 * data.n_rows)
    assert sorted([*train.source_rows, *test.source_rows]) == list(data.source_rows)
    assert list(train_test_split(data).test.source_rows) == list(test.source_rows)
    assert list(train_test_split(data, seed=1).test.source_rows) != list(test.source_rows)
    assert f"{train.n_rows} rows train" in note


def test_each_class_gives_its_share_and_keeps_a_row_to_train_on():
    data = dataset(pd.DataFrame({"x": range(100), "y": ["a"] * 69 + ["b"] * 30 + ["c"]}))
    assert np.bincount(train_test_split(data).test.y).tolist() == [21, 9]
    assert set(train_test_split(data, 0.99).train.y) == {0, 1, 2}


def test_a_small_table_trains_on_every_row_and_says_so():
    train, test, note = train_test_split(dataset(sample("tennis")))
    assert (train.n_rows, test.n_rows) == (14, 0)
    assert note.startswith("Too few rows")


def test_dated_rows_are_split_by_date_with_a_gap():
    days = pd.date_range("2020-01-01", periods=20).repeat(2)[::-1]
    frame = pd.DataFrame({"day": days, "y": ["a", "b"] * 20})
    train, test, note = train_test_split(Dataset.from_frame(frame, "y", gap=3), 0.25)
    assert (list(test.source_rows), list(train.source_rows)) == (
        list(range(10)),
        list(range(16, 40)),
    )
    assert note.endswith("between them: 6.")


@pytest.mark.parametrize("bad", [{"test_share": 1}, {"test_share": np.nan}, {"seed": -1}])
def test_an_impossible_split_is_refused(bad):
    with pytest.raises(InputError):
        train_test_split(dataset(sample("iris")), **bad)
