import datetime
import zipfile

import pandas as pd
import pytest
import xlwt

from tests.tables.reading import cells, file, read, said, saved, workbook
from treecore.errors import InputError
from treecore.tables import limits

DATA = [["x", "y"], [1.976, "a"], [2.345, "b"], [3.001, "a"]]


def test_a_workbook_is_known_by_its_content_and_its_numbers_are_never_in_doubt():
    table = read(saved(workbook(data=DATA)), decimal=",")
    assert cells(table.frame) == {"x": [1.976, 2.345, 3.001], "y": ["a", "b", "a"]}
    assert (table.notes, table.sheets, table.options.sheet) == ((), ("data",), "data")


def test_every_sort_of_cell():
    day = datetime.datetime(2024, 1, 31, 9, 30)
    rows = [
        ["when", "flag", "ticket", "typed", "sum", 2020, "big"],
        [day, True, 113781, "2,5", "#DIV/0!", 1, 12345678901234],
        [day.date(), False, "PC 17599", 1.976, 4, 2, 1],
    ]
    assert cells(read(saved(workbook(data=rows))).frame) == {
        "when": [pd.Timestamp(day), pd.Timestamp("2024-01-31")],
        "flag": ["TRUE", "FALSE"],
        "ticket": ["113781", "PC 17599"],
        "typed": [2.5, 1.976],
        "sum": [None, 4],
        "2020": [1, 2],
        "big": [12345678901234, 1],
    }


def test_covers_are_passed_over_and_any_sheet_can_be_chosen():
    data = saved(
        workbook(cover=[["Read me"], ["Made in 2024"]], data=DATA, more=[["p", "q"], [1, 2]])
    )
    table = read(data)
    assert table.sheets == ("cover", "data", "more")
    assert said(table, "3 sheets", "“data”")
    assert list(read(data, sheet="more").frame) == ["p", "q"]
    with pytest.raises(InputError, match=r"no sheet called “gone”.*“cover”"):
        read(data, sheet="gone")


def test_row_numbers_are_the_spreadsheets_own():
    data = saved(workbook(data=[[], [], [None, "Title"], *[[None, *row] for row in DATA]]))
    assert read(data).options.header_row == 4
    assert said(read(data), "Row 3 ")
    assert list(read(data, header_row=4).frame) == ["x", "y"]


def test_a_merged_label_belongs_to_each_of_its_rows():
    book = workbook(data=[["group", "x"], ["a", 1], [None, 2], ["b", 3]])
    book["data"].merge_cells("A2:A3")
    table = read(saved(book))
    assert cells(table.frame)["group"] == ["a", "a", "b"]
    assert said(table, "merged")


def test_a_far_stray_cell_is_refused_before_the_sheet_is_loaded():
    book = workbook(data=DATA, other=DATA)
    book["data"]["XFD1048576"] = "stray"
    with pytest.raises(InputError, match="stray cells"):
        read(saved(book))
    assert len(read(saved(book), sheet="other").frame) == 3


def test_the_size_limit_is_on_the_unpacked_workbook(monkeypatch):
    data = saved(workbook(data=DATA))
    padded = file(data)
    with zipfile.ZipFile(padded, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", bytes(5 << 20))
    monkeypatch.setattr(limits.ALLOWANCE, "megabytes", 1)
    assert len(read(data).frame) == 3
    with pytest.raises(InputError, match="5 MB"):
        read(padded.getvalue())


def test_other_archives_and_empty_sheets_are_refused():
    buffer = file(b"")
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("table.csv", "a,b\n1,2")
    with pytest.raises(InputError, match="Unpack it"):
        read(buffer.getvalue())
    with pytest.raises(InputError, match="empty"):
        read(saved(workbook(data=[])))


def old_workbook(rows, number_format="General", strays=0):
    book, buffer = xlwt.Workbook(), file(b"")
    sheet, style = book.add_sheet("data"), xlwt.easyxf(num_format_str=number_format)
    for row, values in enumerate(rows):
        for column, value in enumerate(values):
            sheet.write(row, column, value, style)
    for number in range(strays):
        sheet = book.add_sheet(f"stray {number}")
        sheet.write(0, 0, "x")
        sheet.write(40_000, 255, "stray")
    book.save(buffer)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("number_format", "expected"),
    [("0%", [45, 7]), ("0.0 %;[Red]-0.0 %", [45, 7]), ('0.00"%"', [0.45, 0.07])],
)
def test_a_percentage_is_read_as_it_is_shown(number_format, expected):
    rows = [[], [None, "share", "y"], [None, 0.45, "a"], [None, 0.07, "b"]]
    book = workbook(data=rows)
    for cell in book["data"]["B"]:
        cell.number_format = number_format
    for data in (saved(book), old_workbook(rows, number_format)):
        table = read(data)
        assert cells(table.frame) == {"share": expected, "y": ["a", "b"]}
        assert said(table, "“%”") == (expected[0] == 45)


def test_the_sheets_of_an_old_workbook_are_measured_together_before_they_load():
    assert len(read(old_workbook(DATA)).frame) == 3
    with pytest.raises(InputError, match="stray cells"):
        read(old_workbook(DATA, strays=8))


def test_a_csv_file_pasted_into_one_column_is_split():
    table = read(saved(workbook(data=[["x;z;y"], ["1,5;2;a"], ["2,5;3;b"]])))
    assert cells(table.frame) == {"x": [1.5, 2.5], "z": [2, 3], "y": ["a", "b"]}


def open_document(repeats, kind="float"):
    space = "urn:oasis:names:tc:opendocument:xmlns"
    word = '<table:table-cell office:value-type="string" office:string-value="{}"/>'.format
    number = f'<table:table-cell office:value-type="{kind}" office:value="1.5"/>'
    buffer = file(b"")
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content xmlns:office="{space}:office:1.0" '
            f'xmlns:table="{space}:table:1.0"><table:table table:name="data">'
            "<table:table-row><table:table-cell/></table:table-row>"
            f"<table:table-row>{word('x')}{word('y')}</table:table-row>"
            f'<table:table-row table:number-rows-repeated="{repeats}">{number}{word("a")}'
            "</table:table-row></table:table></office:document-content>",
        )
    return buffer.getvalue()


def test_open_document_files_and_their_repeated_rows():
    assert cells(read(open_document(2)).frame) == {"x": [1.5, 1.5], "y": ["a", "a"]}
    assert cells(read(open_document(2, "percentage")).frame)["x"] == [150, 150]
    with pytest.raises(InputError, match="too large an area"):
        read(open_document(300_000_000))


def test_formulas_that_were_never_worked_out_are_noted():
    table = read(saved(workbook(Marks=[["a", "twice"], [1, "=2*A2"], [2, "=2*A3"]])))
    assert cells(table.frame)["twice"] == [None, None]
    assert said(table, "Formulas in “Marks”", "save it again")
