import math

import pandas as pd
import pytest

from tests.tables.reading import cells, read
from treecore.errors import InputError
from treecore.tables.columns import ColumnChoice, apply_choices, log_target, natural_order

FRAME = read(
    "n,size,zip,day\n10,high,007,2024-01-31\n2,low,010,2024-02-01\n-200,medium,x,\n,low,007,2024-01-31\n"
).frame


def chosen(name, *arguments, **keywords):
    return apply_choices(FRAME, [ColumnChoice(name, *arguments, **keywords)])[name]


def test_numbers_and_dates_become_labels_as_people_write_them():
    assert list(chosen("n", "category").cat.categories) == ["-200", "2", "10"]
    assert list(chosen("day", "category").cat.categories) == ["2024-01-31", "2024-02-01"]
    assert chosen("n", "ordered").cat.ordered and not chosen("n", "category").cat.ordered
    assert FRAME["n"].dtype == float


def test_text_and_dates_become_numbers():
    assert cells(chosen("zip", "number").to_frame())["zip"] == [7, 10, None, 7]
    assert chosen("day", "number")[0] == 45322


def test_missing_codes():
    assert chosen("n", missing_codes=("−200",)).isna().tolist() == [False, False, True, True]
    assert list(chosen("n", "category", ("-200.0",)).cat.categories) == ["2", "10"]
    assert list(chosen("size", missing_codes=("LOW", "absent")).cat.categories) == [
        "high",
        "medium",
    ]
    assert chosen("day", missing_codes=("2024-01-31",)).count() == 1


@pytest.mark.parametrize(
    "order",
    [
        ("low", "medium", "high"),
        ("low", "med", "high", "vhigh"),
        ("Cool", "Mild", "Hot"),
        ("S", "M", "L", "XL"),
        ("Strongly disagree", "Disagree", "Neutral", "Agree"),
        ("Mon", "Tue", "Fri"),
        ("-3", "1.5", "2", "10"),
        ("<5", "5-9", "10-14", ">14"),
        ("grade 2", "grade 10"),
        ("apple", "Banana", "cherry"),
    ],
)
def test_natural_order(order):
    assert natural_order(reversed(order)) == natural_order(sorted(order)) == order


def test_a_given_order_wins_and_new_rows_may_differ():
    choices = [
        ColumnChoice("size", "ordered", order=("high", "medium", "low")),
        ColumnChoice("n", "category"),
    ]
    assert list(apply_choices(FRAME, choices)["size"].cat.codes) == [0, 2, 1, 2]
    new = apply_choices(pd.DataFrame({"size": ["low", "vast"]}), choices)
    assert list(new["size"]) == ["low", "vast"]
    assert list(new["size"].cat.categories) == ["high", "medium", "low", "vast"]


@pytest.mark.parametrize(
    ("name", "keywords", "cause"),
    [
        ("size", {"kind": "number"}, "holds no numbers"),
        ("n", {"missing_codes": ("lots",)}, "“lots” is not a number"),
        ("n", {"kind": "colour"}, "not a kind"),
        ("size", {"kind": "ordered", "order": ("low", "low")}, "repeats a level"),
    ],
)
def test_impossible_choices(name, keywords, cause):
    with pytest.raises(InputError, match=cause):
        chosen(name, **keywords)


def test_log_target():
    logs = log_target(pd.Series([1, math.e, None], name="pay"))
    assert cells(logs.to_frame()) == {"pay": [0, 1, None]}
    with pytest.raises(InputError, match="zero or negative in 1 of"):
        log_target(FRAME["n"])
    with pytest.raises(InputError, match="does not hold numbers"):
        log_target(FRAME["size"])
