"""Numbers, dates, labels and missing values, one column at a time."""

import math

import pandas as pd
import pytest

from tests.tables.reading import cells, read, said


def column(*written, name="v", **options):
    """Read the cells as one column of a tab-separated file."""
    table = read(f"{name}\ty\n" + "".join(f"{cell}\tp\n" for cell in written), **options)
    return cells(table.frame)[name], table


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (["0", "0.0000001", "1E+3", "+4", ".5"], [0, 1e-7, 1000, 4, 0.5]),
        (["1,5", "2", "1,976"], [1.5, 2, 1.976]),
        (["1,234.5", "12,000"], [1234.5, 12000]),
        (["1.234,5", "12.000"], [1234.5, 12000]),
        (["1.234.567", "12.000"], [1234567, 12000]),
        (["1\xa0234,5", "12 000", "1'000"], [1234.5, 12000, 1000]),
        (["12,34,567", "1,000"], [1234567, 1000]),
        (["1.5", "2,5"], [1.5, 2.5]),
        (["45%", "-3.5 %"], [45, -3.5]),
        (["$65,548.10 ", "-$2", "$-3", "($4)"], [65548.1, -2, -3, -4]),
        (["R$ 1.234,50", "R$ 2,00"], [1234.5, 2]),
        (["12,5 zł", "3 zł"], [12.5, 3]),
        (["39.1 mm", "40mm"], [39.1, 40]),
        (["−1.5", "(2)", "3-", "１２"], [-1.5, -2, -3, 12]),
        (["70kg", "5kg"], [70, 5]),
        (["74 bhp", "NA", "103.5 bhp"], [74, None, 103.5]),
        (["125K", "1.1M", "900", "2B"], [125_000, 1_100_000, 900, 2e9]),
        (["$1.50", "$ -", "$-"], [1.5, 0, 0]),
        (["12,-", "13,50"], [12, 13.5]),
        (["01", "02", "12"], [1, 2, 12]),
        (["inf", "-Infinity", "1"], [math.inf, -math.inf, 1]),
        (["1", "", " ", "NA", "N/A", "?", "#DIV/0!", "NaN"], [1, *[None] * 7]),
        (["1", "-", "None", "2"], [1, None, None, 2]),
    ],
)
def test_numbers(written, expected):
    assert column(*written)[0] == expected


def test_dtypes():
    frame = read("a,b,c,d,e\n1.0,1,x,2024-01-31,TRUE\n2.0,,y,2024-02-01,FALSE").frame
    assert list(map(str, frame.dtypes)) == [
        "int64",
        "float64",
        "category",
        "datetime64[us]",
        "category",
    ]
    assert list(frame["e"]) == ["TRUE", "FALSE"]
    frame.loc[0, "b"] = 5
    assert frame.loc[0, "b"] == 5


def test_a_late_cell_counts_as_much_as_an_early_one():
    assert column(*["1.976"] * 3000, "2,5")[0][0] == 1976
    assert column(*["123"] * 3000, "0123")[0][0] == "123"
    assert column(*["1.5"] * 3000, "NA")[0][-2:] == [1.5, None]


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("v,y\n1.976,a\n2.345,b", {}, 1.976),
        ("v,y\n1.976,a\n2.345,b", {"decimal": ","}, 1976),
        ("v;y\n1.976;0,5\n2.345;1,5", {}, 1976),
        ('v,y\n1.976,"0,5"\n2.345,"1,5"', {}, 1.976),
        ("v;y\n1,976;a\n2,345;b", {}, 1.976),
        ("v;y\n1,976;0.5\n2,345;1.5", {}, 1976),
        ('v,y\n"1,976",a\n"2,345",b', {}, 1976),
    ],
)
def test_an_ambiguous_number_is_named_with_the_reading_taken(content, options, expected):
    table = read(content, **options)
    assert table.frame["v"][0] == expected
    assert said(
        table, "“v”", "two ways", "taken as the decimal" if expected < 2 else "taken to group"
    )
    assert read(content, **vars(table.options)).frame["v"][0] == expected


def test_a_stray_word_among_numbers_is_missing_and_quoted():
    values, table = column("1", "2", "about 3", "4")
    assert values == [1, 2, None, 4]
    assert said(table, "“v”", "“about 3”", "missing")


@pytest.mark.parametrize(
    ("written", "words"),
    [
        (["01234", "98765"], "codes"),
        (["12345678901234567890", "12345678901234567891"], "codes"),
        (["0", "1", "2", "3+", "3+"], "“3+”"),
        (["$5", "€6"], "Different units"),
        (["5 kg", "600 g"], "Different units"),
    ],
)
def test_text_that_resembles_numbers_stays_text_with_a_note(written, words):
    values, table = column(*written)
    assert values == written
    assert said(table, "“v”", words)


def test_a_unit_on_only_some_numbers_is_pointed_out():
    assert said(column("45%", "0.3")[1], "only some", "%")


@pytest.mark.parametrize(
    "written",
    [
        *["2024-01-31", "2024/1/31", "31/01/2024", "1/31/2024", "31.01.2024", "31. 1. 2024"],
        *["31-01-24", "31 Jan 2024", "31-JAN-24", "January 31st, 2024", "Wed, 31 Jan 2024"],
        *["2024-01-31T00:00:00Z", "1/31/2024 12:00 AM", "2024/01/31 12:00:00 a.\xa0m. GMT-3"],
        *["31 de janeiro de 2024", "31-ene-24", "31 janv. 2024", "31 stycznia 2024"],
        *["31. Januar 2024", "2024/01/31 12:00:00 AM EST"],
        *["31.1.24", "January 31, 2024 at 12:00 AM", "1/31/2024 12 AM"],
    ],
)
def test_dates(written):
    assert column(written, "NA", written)[0] == [
        pd.Timestamp("2024-01-31"),
        None,
        pd.Timestamp("2024-01-31"),
    ]


def test_times_and_zones():
    assert column("31/01/2024 1:05 PM", "01/02/2024")[0][0] == pd.Timestamp("2024-01-31 13:05")
    values, table = column("2024-03-01T10:00+01:00", "2024-04-01T10:00+02:00")
    assert [value.hour for value in values] == [9, 8]
    assert said(table, "UTC")


def test_zones_with_ambiguous_names_are_not_converted():
    values, table = column("2024/03/01 10:00 CST", "2024/04/01 10:00 GMT+2")
    assert [value.hour for value in values] == [10, 10]
    assert said(table, "as written")
    values, _ = column("2024/03/01 10:00 GMT-3", "2024/04/01 10:00 GMT+5:30")
    assert [f"{value:%H:%M}" for value in values] == ["13:00", "04:30"]


@pytest.mark.parametrize(
    "written",
    [["Dec-49", "Feb-21"], ["dez/49", "fev/21"], ["déc.-49", "févr.-21"], ["194912", "202102"]],
)
def test_months(written):
    assert column(*written, name="date")[0] == [pd.Timestamp("1949-12"), pd.Timestamp("2021-02")]


def test_the_first_of_each_month_is_read_as_such_unless_the_order_is_given():
    written = ["11/1/2020", "12/1/2020", "1/1/2021"]
    values, table = column(*written)
    assert [value.month for value in values] == [11, 12, 1]
    assert said(table, "two ways", "month first")
    assert column(*written, day_first=True)[0][0] == pd.Timestamp("2020-01-11")


def test_day_or_month_first():
    values, table = column("01/02/2024", "03/04/2024")
    assert values[0] == pd.Timestamp("2024-02-01")
    assert said(table, "“v”", "two ways", "day first")
    assert column("01/02/2024", "03/04/2024", day_first=False)[0][0] == pd.Timestamp("2024-01-02")
    beside = read("a,b\n01/02/2024,01/31/2024\n03/04/2024,02/28/2024")
    assert beside.frame["a"][0] == pd.Timestamp("2024-01-02")
    assert beside.options.day_first is False


def test_numbers_are_dates_only_under_a_name_that_says_so():
    assert column("45322", "45323", name="start date")[0][0] == pd.Timestamp("2024-01-31")
    assert column("20240131", "20240201", name="Date")[0][0] == pd.Timestamp("2024-01-31")
    assert column("45322", "45323", name="salary")[0] == [45322, 45323]
    assert said(column(*range(45322, 45350))[1], "could be a spreadsheet's dates")


@pytest.mark.parametrize(
    "written",
    [
        ["None", "Some", "-", "Na", "unknown"],
        ["AA", "Aa", "aa"],
        ["AaBb", "aabb", "AABB"],
        ["A", "a", "B"],
        ["mW", "MW"],
        ["1B", "2B", "3B"],
        ["5Kg", "6Kg"],
        ["1 low", "2 high"],
        ["2010-11", "2011-12"],
        ["SET-01", "SET-02"],
        ["GEN-1001", "OUT-1002"],
        ["4-4-2", "1.2.10"],
        ["10-19", "20-29"],
        ["10:30", "11:45"],
        ["<b>x</b>", "=1+1", "{x}"],
    ],
)
def test_labels_stay_as_written(written):
    assert column(*written)[0] == written


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (["yes", "Yes", " YES ", "Yes", "No"], ["Yes"] * 4 + ["No"]),
        (["M", "m", "M", "F"], ["M", "M", "M", "F"]),
        (["não", "NÃO", "na\u0303o", "sim"], ["não"] * 3 + ["sim"]),
        ([">50K", ">50K", ">50K."], [">50K"] * 3),
    ],
)
def test_spellings_of_one_label_take_the_commonest(written, expected):
    values, table = column(*written)
    assert values == expected
    assert said(table, "“v”", "one label")


def test_a_spreadsheet_error_among_numbers_is_noted():
    assert said(column("1", "#DIV/0!", "NA")[1], "say “#DIV/0!” were")


@pytest.mark.parametrize("gap", ["\xa0", "  "])
def test_spaces_that_look_alike_are_one_space(gap):
    assert column(f"New{gap}York", "New York")[0] == ["New York"] * 2


@pytest.mark.parametrize(
    ("written", "words"), [("74 bhp", "“bhp”"), ("125K", "thousands"), ("$ -", "zero")]
)
def test_a_number_read_from_more_than_digits_is_noted(written, words):
    assert said(column(written, "$2" if "$" in written else written)[1], "“v”", words)


def test_missing_marks_among_labels_are_noted():
    values, table = column("EU", "NA", "?")
    assert values == ["EU", None, None]
    assert said(table, "“v”", "“NA”", "missing")
