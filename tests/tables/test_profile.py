import numpy as np
import pandas as pd
import pytest

from tests.tables.reading import read
from treecore.tables.profile import ColumnProfile, default_features, profile_columns

ROWS = 200
RANDOM = np.random.default_rng(0)
CLASSES = RANDOM.choice(["died", "lived"], ROWS)
NOISE = RANDOM.normal(size=ROWS)


def profile(name, values, target=CLASSES):
    frame = pd.DataFrame({name: values, "other": NOISE[::-1], "target": target})
    found = profile_columns(frame, "target")[0]
    assert (name in default_features(frame, "target")) == (found.off_reason is None)
    return found


def test_kinds_and_counts():
    frame = read("n,d,c,y\n1,2024-01-31,a,p\n,2024-02-01,b,q\n2,2024-01-31,a,q").frame
    frame["c"] = frame["c"].cat.as_ordered()
    assert profile_columns(frame, "y") == (
        ColumnProfile("n", "number", 1),
        ColumnProfile("d", "date", 0),
        ColumnProfile("c", "ordered", 0),
        ColumnProfile("y", "category", 0),
    )


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("PassengerId", RANDOM.permutation(ROWS) * 7, "identifier"),
        ("Row name", np.arange(ROWS), "identifier"),
        ("student", np.arange(ROWS) + 1, "identifier"),
        ("ref", [f"C-{row}" for row in range(ROWS)], "identifier"),
        ("remark", [f"it rained on day {row} of the trip" for row in range(ROWS)], "free text"),
        ("year", [2012] * ROWS, "same value"),
        ("gap", [np.nan] * ROWS, "missing"),
    ],
)
def test_columns_that_start_switched_off(name, values, reason):
    assert reason in profile(name, values).off_reason


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("income", RANDOM.permutation(ROWS) * 7),
        ("distance", np.arange(ROWS)),
        ("index", RANDOM.permutation(ROWS)),
        ("acid", NOISE),
        ("shop_id", RANDOM.integers(4, size=ROWS)),
        ("day", pd.date_range("2024-01-01", periods=ROWS)),
        ("ticked", RANDOM.choice(np.array(["x", None]), ROWS)),
        ("score", RANDOM.integers(-1, 100, size=ROWS)),
        ("height", RANDOM.integers(-200, 200, size=ROWS).clip(-200, None)),
    ],
)
def test_measurements_stay_on_without_a_warning(name, values):
    found = profile(name, values)
    assert (found.off_reason, found.warning) == (None, None)


@pytest.mark.parametrize(
    "content",
    [
        "a,b,y\n0,0,no\n1,1,yes",
        "x,y\n1,a\n2,a\n,b\n,b",
        "c,y\na,0\nb,1",
        "id,y\n1,a\n2,b",
        "grade,y\n90,pass\n80,pass\n20,fail\n10,fail",
    ],
)
def test_a_tiny_table_keeps_its_features(content):
    frame = read(content).frame
    assert default_features(frame, "y") == tuple(frame.columns[:-1])


@pytest.mark.parametrize(
    ("values", "target", "words"),
    [
        (np.char.upper(CLASSES), CLASSES, "alone gives away"),
        (NOISE, np.where(NOISE > 0.3, "high", "low"), "alone gives away"),
        (np.exp(NOISE), NOISE, "alone gives away"),
        (np.where(CLASSES == "lived", NOISE, np.nan), CLASSES, "filled in almost"),
        (np.where((CLASSES == "died") & (NOISE > 0), NOISE, np.nan), CLASSES, "same class"),
        (np.where(NOISE > 1, -200, NOISE + 5), CLASSES, "-200 appears"),
        (np.where(NOISE > 1, 999, NOISE * 9 + 40), CLASSES, "999 appears"),
    ],
)
def test_warnings_leave_the_column_on(values, target, words):
    found = profile("x", values, target)
    assert words in found.warning and found.off_reason is None


@pytest.mark.parametrize(
    ("name", "first", "second", "is_on"),
    [
        ("Animal", "abcde", "uvuvu", False),
        ("Animal", "abcda", "uvuvu", True),
        ("Example", "1234", "uvuv", False),
        ("Day", "12345", "uvuvu", False),
        ("Day", "12345", "73737", True),
        ("hours", "12345", "uvuvu", True),
    ],
)
def test_the_row_names_of_a_typed_table_start_switched_off(name, first, second, is_on):
    lines = (",".join(row) for row in zip(first, second, "ppqqp", strict=False))
    frame = read(f"{name},b,y\n" + "\n".join(lines)).frame
    assert (name in default_features(frame, "y")) == is_on


def test_a_strong_feature_is_not_called_a_leak():
    assert profile("x", NOISE + RANDOM.normal(size=ROWS) / 3, NOISE).warning is None
