"""Separators, encodings, headers and the rows that are not data."""

import pytest

from tests.tables.reading import cells, read, said
from treecore.errors import InputError

PLAIN = {"a": [1, 3, 5], "b": [2.5, 4, 6], "y": ["p", "q", "p"]}
BODY = "1,2.5,p\n3,4,q\n5,6,p\n"
TEXT = "a,b,y\n" + BODY
SILENT_FORMS = {
    "comma": TEXT,
    "semicolon": TEXT.replace(",", ";"),
    "tab, as pasted": TEXT.replace(",", "\t").replace("\n", "\r\n").rstrip(),
    "bar": TEXT.replace(",", "|"),
    "old Mac line ends": TEXT.replace("\n", "\r"),
    "mixed line ends": "a,b,y\r\n1,2.5,p\n3,4,q\r5,6,p",
    "sep line": "sep=;\r\n" + TEXT.replace(",", ";"),
    "all quoted": '"a","b","y"\n"1","2.5","p"\n"3","4","q"\n"5","6","p"\n',
    "spaces before quotes": 'a, b, y\n1, 2.5, "p"\n3, 4, "q"\n5, 6, "p"\n',
    "Weka's apostrophes": "'a',b,y\n1,2.5,'p'\n3,4,q\n5,6,'p'\n",
    "blank lines around": "\n\n" + TEXT + "\n,,\n,,\n",
    "byte-order mark": TEXT.encode("utf-8-sig"),
    "UTF-16": TEXT.encode("utf-16"),
}
NOTED_FORMS = {
    "title": ("My survey\n\n" + TEXT, "My survey"),
    "padded title": ("My survey,,\n,,\n" + TEXT, "My survey"),
    "export details": ("Exported:,2024-01-31\nBy:,Ann\n" + TEXT, "Rows 1 and 2"),
    "details set apart": ("Report,Sales,North\n\n" + TEXT, "Report Sales North"),
    "comments above": ("# made, with, care\n# more\n" + TEXT, "Rows 1 and 2"),
    "comment among rows": (TEXT.replace("3,4", "# checked, twice\n3,4"), "Row 3 "),
    "group names": ("Sizes,,Result\n" + TEXT, "Sizes Result"),
    "name spanning two header rows": ("a,Details,\n,b,y\n" + BODY, "Row 1 "),
    "units": ("a,b,y\ncm,kg,\n" + BODY, "cm kg"),
    "empty row": (TEXT.replace("3,4", "  \n3,4"), "Empty rows"),
    "empty row under the names": ("a,b,y\n,,\n" + BODY, "Empty rows"),
    "details under the names": (
        "a,b,y\nCode,K1,K2\nUnit,kg,\nSource,census,poll\nNotes,,\n" + BODY,
        "Rows 2, 3, 4 and 5",
    ),
    "section titles under the names": ("a,b,y\nPending\nPosted\n" + BODY, "Rows 2 and 3"),
    "statistics": (TEXT + "Median,4,\nStdev,1.8,\nMax,6,\n", "5, 6 and 7"),
    "lined up with tabs": ("a\tb\ty\n1\t2.5\tp\n3\t\t4\tq\n5\t6\tp\n", "separate the cells"),
    "commented names over wide gaps": (
        "# by Ann\n# a b y\n" + BODY.replace(",", "  "),
        "separate the cells",
    ),
    "empty columns": (",a,b,y,\n,1,2.5,p,\n,3,4,q,\n,5,6,p,\n", "2 in all"),
    "trailing separator": ("a,b,y\n" + BODY.replace("\n", ",\n"), "1 in all"),
    "second header": (TEXT.replace("5,6", ",,\nPart two,,\na,b,y\n5,6"), "Row 6 repeats"),
    "footer": (TEXT + "\nSource: the office, 2024\n", "Source: the office"),
    "total": (TEXT + "Total,12.5,\n", "Row 5 sums up"),
    "total with no label": (TEXT + "9,12.5,\n", "Row 5 sums up"),
    "subtotals": (TEXT.replace("5,6", "Subtotal,6.5,\n5,6") + "Total,12.5,\n", "Rows 4 and 6"),
    "code fence": ("```csv\n" + TEXT + "```\n", "```"),
    "Markdown": ("|a|b|y|\n|--|--|--|\n|1|2.5|p|\n|3|4|q|\n|5|6|p|\n", "Row 2 "),
    "stray spaces": (" a , b ,y \n1 , 2.5, p\n3,4 ,q \n5,6,p\n", "Spaces around"),
    "aligned": ("  a    b  y\n  1  2.5  p\n  3    4  q\n  5    6  p\n", "separate the cells"),
    "aligned with one tab": ('a  b\ty\n1  2.5\t"p"\n3  4\t"q"\n5  6\t"p"\n', "separate the cells"),
    "two more rows of headings": ("a,b,y\nAge?,Size?,Why?\nQ1,Q2,Q3\n" + BODY, "Rows 2 and 3"),
    "NumPy's commented names": ("# " + TEXT.replace(",", " "), "separate the cells"),
    "rows in quotes": ("".join(f'"{line}"\n' for line in TEXT.split()), "every comma"),
    "rows in a first column": (TEXT.replace("\n", ";;\n"), "packed into one cell"),
    "overlong row": (TEXT + "7,8,5,q\n", "Row 5 has too many"),
}


@pytest.mark.parametrize("form", SILENT_FORMS)
def test_ordinary_forms_need_no_note(form):
    table = read(SILENT_FORMS[form])
    assert cells(table.frame) == PLAIN
    assert table.notes == ()


@pytest.mark.parametrize("form", NOTED_FORMS)
def test_untidy_forms_are_read_and_explained(form):
    content, words = NOTED_FORMS[form]
    table = read(content)
    assert cells(table.frame) == PLAIN
    assert said(table, words)


@pytest.mark.parametrize(
    "form", [*SILENT_FORMS.values(), *(form for form, _ in NOTED_FORMS.values())]
)
def test_the_reported_options_give_the_same_table(form):
    assert cells(read(form, **vars(read(form).options)).frame) == PLAIN


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("x,y\n1,a\n", {"x": [1], "y": ["a"]}),
        ("x,y\n1,a\n2,a\n,b\n,b", {"x": [1, 2, None, None], "y": list("aabb")}),
        ("x,y\n1,<15.75\n2,>=15.75", {"x": [1, 2], "y": ["<15.75", ">=15.75"]}),
        ("t;y\n28,7;a\n29,08;b", {"t": [28.7, 29.08], "y": ["a", "b"]}),
        ("t\n1,5\n2,5\n3", {"t": [1.5, 2.5, 3]}),
        ("full name\nAnn Lee\nBob Ray", {"full name": ["Ann Lee", "Bob Ray"]}),
        ("sky,play\nsun,no\nrain,yes", {"sky": ["sun", "rain"], "play": ["no", "yes"]}),
        ("land,2019,2020\nPT,1,2\nES,3,4", {"land": ["PT", "ES"], "2019": [1, 3], "2020": [2, 4]}),
        ("0,1\n1.5,2\n3,4", {"0": [1.5, 3], "1": [2, 4]}),
        ("# x,y\n1,2\n3,4", {"# x": [1, 3], "y": [2, 4]}),
        ("c,v\n#f00,1\n#0f0,2", {"c": ["#f00", "#0f0"], "v": [1, 2]}),
        ('n,y\n"one\ntwo, ""3""",a\nx,b', {"n": ['one\ntwo, "3"', "x"], "y": ["a", "b"]}),
        ('n,y\n"say \\"hi\\", ok",a\nx,b', {"n": ['say "hi", ok', "x"], "y": ["a", "b"]}),
        ('n,y\n5" nail,a\n6" nail,b', {"n": ['5" nail', '6" nail'], "y": ["a", "b"]}),
        ("n,tags\nx,a;b;c\ny,d;e;f", {"n": ["x", "y"], "tags": ["a;b;c", "d;e;f"]}),
        ("n;note\nx;a, b, c\ny;d, e, f", {"n": ["x", "y"], "note": ["a, b, c", "d, e, f"]}),
        ('"","x"\n"1",5\n"2",7', {"Row name": [1, 2], "x": [5, 7]}),
        (
            '"x" "y"\n"r1" 5 "a b"\n"r2" 7 "c"',
            {"Row name": ["r1", "r2"], "x": [5, 7], "y": ["a b", "c"]},
        ),
        (
            '"x" "y"\n"1.1" 5 "a"\n"2.5" 7 "b"',
            {"Row name": [1.1, 2.5], "x": [5, 7], "y": ["a", "b"]},
        ),
        ("n,y\n'it\\'s, ok',a\nx,b", {"n": ["it's, ok", "x"], "y": ["a", "b"]}),
        ("n,y\n'90s,a\n'80s',b", {"n": ["'90s", "'80s'"], "y": ["a", "b"]}),
        ('"last, first"\n"Lee, Ann"\n"Ray, Bob"', {"last, first": ["Lee, Ann", "Ray, Bob"]}),
        (
            "home town  play\nNew York   no\nRome       yes",
            {"home town": ["New York", "Rome"], "play": ["no", "yes"]},
        ),
        (
            "a\tb\tc\n1\t\t3\n4\t5\n7\t8\t9",
            {"a": [1, 4, 7], "b": [None, 5, 8], "c": [3, None, 9]},
        ),
        (
            "a b  y\n1 2  p\n3  q\n5 6  p",
            {"a": [1, 3, 5], "b": ["2", "q", "6"], "y": ["p", None, "p"]},
        ),
        ("n,x\na,1\nb,2\nc,4\nAverage,2.3", {"n": ["a", "b", "c"], "x": [1, 2, 4]}),
        ("n,x\nTotal,7\na,1\nb,2\nc,4", {"n": ["a", "b", "c"], "x": [1, 2, 4]}),
        ("a,a,,b\n1,2,3,4", {"a": [1], "a (2)": [2], "Column 3": [3], "b": [4]}),
        ("a,b,y\n1,,p\n2,,q", {"a": [1, 2], "b": [None, None], "y": ["p", "q"]}),
    ],
)
def test_small_tables(content, expected):
    assert cells(read(content).frame) == expected


@pytest.mark.parametrize(
    "content",
    [
        "rating,price\ngood,1\nbad,2\naverage,3",
        "firm,land,sales\nBP,UK,5\nShell,NL,6\nTotal,FR,4",
        "n,x,y\nann,1,a\nbob,,\ncy,3,b\ndan,,",
        "a,b,c,d\nx,,,\ny,3,4,5\nz,4,5,6",
        "a,b\ntwo,y\n1,x\n3,x\n4,y",
        "land,a,b,c,d\nPeru,1,2,3,4\nChad,2,3,4,5\nMali,3,4,5,6\nIsle of St Mary,2,,,",
        "a,b\n1,1\n1,1\n2,2",
        "a,b,y\n1,0,p\n0,1,q\n0,0,p\n1,1,",
        "name,age\nAnn,20\nBob,21\nMin,20\nMax,21",
        "x,y\n1,poor\n2,good\n3,average\n4,standard",
        "item,x\nsofa,1\nbed,2\nmedian strip,3\naverage chair,5",
        "firm,sales\nTotal,4\nBP,5\nShell,6",
        "x,y\n1,a\n2,b\n3,\n4,",
    ],
)
def test_data_that_resembles_an_aside_is_kept(content):
    assert len(read(content).frame) == content.count("\n")


@pytest.mark.parametrize(
    "content",
    [
        BODY,
        "1,5;2,5\n3,5;4,5",
        "p,x,s\ne,x,s\ne,b,s\np,x,y",
        "Ann,10,20\nBob,15,12",
        "?,2\n3,4\n5,6",
    ],
)
def test_no_header(content):
    table = read(content)
    assert len(table.frame) == len(content.splitlines())
    assert table.frame.columns[0] == "Column 1"
    assert table.options.header_row == 0
    assert said(table, "looks like data")


@pytest.mark.parametrize(
    ("content", "is_doubtful"),
    [
        ("sunny,hot,high\nrain,mild,high\nrain,cool,low", True),
        ("3,2,red,blue,green\n5.1,3.5,1.4,0.2,0\n4.9,3.0,1.4,0.2,1", True),
        ("land,2019,2020\nPT,1,2\nES,3,4", False),
    ],
)
def test_names_that_could_be_data_are_pointed_out(content, is_doubtful):
    assert said(read(content), "Row 1 was taken to name") == is_doubtful


def test_names_that_outnumber_the_cells_are_pointed_out():
    assert said(read("hours slept mark y\n1 2 p\n3 4 q\n5 6 p"), "4 names", "3 cells")


def test_a_surveys_second_header_row_fills_in_blank_names():
    frame = read("id,age,Pets?,\n,,Cat,Dog\n1,20,Cat,\n2,30,,Dog\n3,40,Cat,Dog\n").frame
    assert (list(frame), len(frame)) == (["id", "age", "Pets?", "Dog"], 3)


def test_the_index_of_a_pandas_summary_takes_its_name():
    frame = read(",x,z\n,mean,max\ngroup,,\na,1.5,2\nb,2.5,3\n").frame
    assert cells(frame) == {"group": ["a", "b"], "x": [1.5, 2.5], "z": [2, 3]}


def test_the_dates_of_a_yfinance_file_take_their_own_name():
    table = read("Price,Close,Low\nTicker,AB,AB\nDate,,\n2024-01-02,4.5,4\n2024-01-03,5.5,5\n")
    assert list(table.frame) == ["Date", "Close", "Low"]
    assert table.frame["Close"].tolist() == [4.5, 5.5]


@pytest.mark.parametrize("content", ['x\n1\n2\n""\n', "x\n1\n2\n\n", "x\n\n1\n2\n"])
def test_an_empty_row_of_a_single_column_is_noted(content):
    assert said(read(content), "Empty rows", "1 in all")


def test_plain_ascii_gets_no_note_about_accents():
    assert read(TEXT).options.encoding == "ascii"
    assert not said(read(TEXT), "accents")


@pytest.mark.parametrize(
    "content",
    [
        "x,y\n1.5,a\nNA,b\n?,a",
        "day,y\n31/01/2024,a\n01/02/2024,b\nNA,a",
        "x,z,y\n1.624,0.5,a\n2.302,1.25,b",
    ],
)
def test_nothing_is_noted_where_nothing_was_assumed(content):
    assert read(content).notes == ()


def test_names_that_are_dates_under_export_details():
    table = read("Report,Sales,North\n\nshop,Jan-24,Feb-24\nA,1,2\nB,3,4\n")
    assert list(table.frame) == ["shop", "Jan-24", "Feb-24"]


def test_a_short_row_is_kept_and_named():
    table = read(TEXT + "7,8\n")
    assert cells(table.frame)["y"] == ["p", "q", "p", None]
    assert said(table, "Row 5 has too few")


def test_a_table_of_words_under_export_details():
    table = read("Report,Sales\nBy,Ann\n\nsky,wind,play\nsun,low,no\nrain,low,yes\nsun,high,no\n")
    assert list(table.frame) == ["sky", "wind", "play"]


def test_odd_rows_far_down_a_long_file_keep_their_places():
    lines = [f'{row},"{row / 2}",p' for row in range(90_000)]
    lines[70_000], lines[80_000] = "70000,35000", "a,b,y"
    table = read("a,b,y\n" + "\n".join(lines) + "\nSource: the office\n")
    assert table.frame["a"].tolist() == [row for row in range(90_000) if row != 80_000]
    assert (table.frame["b"] * 2 == table.frame["a"]).all()
    assert said(table, "Row 70002 has too few") and said(table, "Row 80002 repeats")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("salário,y\n1,não\n2,sim", "cp1252"), ("wskaźnik;y\n1;usług\n2;grudzień", "cp1250")],
)
def test_windows_code_pages(text, encoding):
    table = read(text.encode(encoding))
    assert cells(table.frame) == cells(read(text).frame)
    assert table.options.encoding == encoding
    assert said(table, "change the encoding")


def test_options_overrule_what_would_be_worked_out():
    assert list(read("a;b,c\n1;2,3", separator=",").frame) == ["a;b", "c"]
    assert list(read(BODY, header_row=1).frame) == ["1", "2.5", "p"]
    assert len(read(TEXT, header_row=0).frame) == 4
    assert cells(read("x,y,z\n" + TEXT, header_row=2).frame) == PLAIN
    assert list(read("да,y\n1,a".encode("cp1251"), encoding="cp1251").frame) == ["да", "y"]


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("", {}, "empty"),
        (",,\n \n", {}, "empty"),
        ("a,b\n", {}, "no rows of data"),
        (TEXT, {"header_row": 9}, "past the end"),
        ('a,b\n1,"x\n2,y\n3,z\n', {}, "Row 2 has a quotation mark"),
        ('a,b\n1,"x\n2,y\n3,"z"\n4,w\n', {}, "Row 2 has a quotation mark"),
        (TEXT + "1,2,3,p\n4,5,6,q\n", {}, "Rows 5 and 6 have more cells"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(32)) * 9, {}, "not text"),
        ("não,y\n1,a".encode("cp1252"), {"encoding": "utf-8"}, "another encoding"),
        ("<!DOCTYPE html>\n<html>a,b</html>", {}, "web page"),
        ('[{"a": 1, "b": 2}]', {}, "JSON"),
        (TEXT, {"separator": ";;"}, "one character"),
        (TEXT, {"decimal": "x"}, "decimal mark"),
        (TEXT, {"header_row": -1}, "row number"),
        (TEXT, {"encoding": "rot13"}, "known encoding"),
        (TEXT, {"sheet": 1}, "sheet"),
        (TEXT, {"day_first": "yes"}, "True, False"),
    ],
)
def test_refusals_name_the_cause(content, options, cause):
    with pytest.raises(InputError, match=cause):
        read(content, **options)
