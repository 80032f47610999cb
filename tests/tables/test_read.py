"""Sources, limits, progress, and new rows for a table already read."""

import io

import pandas as pd
import pytest

from tests.tables.reading import cells, file, read, said
from treecore.errors import InputError
from treecore.tables.limits import MAX_BYTES, MAX_COLUMNS, MAX_ROWS
from treecore.tables.read import ReadOptions, read_like, read_table

TRAINING = read(
    "Unit_price;when;code;Colour;y\n"
    "1.234,5;01/31/2024;A1;Red;p\n2,5;02/01/2024;12;Blue;q\n3;02/02/2024;B2;Red;p\n"
)


def test_paths_and_files_that_were_read_before(tmp_path):
    path = tmp_path / "tabela (ç).csv"
    path.write_text("x,y\n1,a\n")
    upload = file(path.read_bytes())
    for source in (path, str(path), upload, upload):
        assert cells(read_table(source).frame) == {"x": [1], "y": ["a"]}


def test_unusable_sources(tmp_path):
    for path in (tmp_path / "gone.csv", tmp_path):
        with pytest.raises(InputError, match="could not be opened"):
            read_table(path)
    with pytest.raises(InputError, match="binary mode"):
        read_table(io.StringIO("x,y\n1,a"))


def test_options_can_be_cache_keys():
    assert len({ReadOptions(separator=";"), ReadOptions(separator=";"), ReadOptions()}) == 2


def test_progress_rises_from_0_to_1():
    shares = []
    read_table(file("x,y\n" + "1,a\n" * 20_000), progress=shares.append)
    assert shares == sorted(shares) and (shares[0], shares[-1]) == (0, 1) and len(shares) > 4


def test_the_row_limit_counts_rows_of_data():
    at_limit = b"Title\n\nx,y\n" + b"1,a\n" * MAX_ROWS
    assert len(read(at_limit + b",\n" * 500).frame) == MAX_ROWS
    with pytest.raises(InputError, match="more than 1,000,000 rows"):
        read(at_limit + b"2,b\n")


def test_the_column_limit():
    def table(width):
        return ",".join(f"c{place}" for place in range(width)) + "\n" + ",".join("1" * width)

    assert read(table(MAX_COLUMNS)).frame.shape == (1, MAX_COLUMNS)
    with pytest.raises(InputError, match="more than 1,000 columns"):
        read(table(MAX_COLUMNS + 1))


def test_an_oversized_file_is_refused_unread():
    class Huge(io.RawIOBase):
        def seekable(self):
            return True

        def seek(self, offset, whence=0):
            return MAX_BYTES + 1

    with pytest.raises(InputError, match="200 MB"):
        read_table(Huge())


def test_new_rows_take_the_training_names_kinds_and_spellings():
    new = "COLOUR ,unit price,When,code,extra\nred,1.976,03/04/2024,12,1\nGreen,2.000,,007,2\n"
    table = read_like(file(new.encode("utf-16")), TRAINING)
    assert cells(table.frame) == {
        "Colour": ["Red", "Green"],
        "Unit_price": [1976, 2000],
        "when": [pd.Timestamp("2024-03-04"), None],
        "code": ["12", "007"],
        "extra": [1, 2],
    }
    assert said(table, "“Colour”", "spelling", "“red”")


def test_new_rows_keep_a_spelling_that_is_beyond_doubt():
    frame = read_like(file("Unit_price,when\n2.5,31/01/2024"), TRAINING).frame
    assert cells(frame) == {"Unit_price": [2.5], "when": [pd.Timestamp("2024-01-31")]}


def test_words_in_a_number_column_of_new_rows_are_missing_with_a_note():
    table = read_like(file("Unit_price,Colour\ncheap,Red"), TRAINING)
    assert cells(table.frame) == {"Unit_price": [None], "Colour": ["Red"]}
    assert said(table, "“cheap”", "missing")


def test_new_rows_without_a_header_follow_a_training_file_without_one():
    training = read("p,x,s\ne,x,s\ne,b,s\np,x,y")
    assert cells(read_like(file("e,b"), training).frame) == {"Column 1": ["e"], "Column 2": ["b"]}


@pytest.mark.parametrize("month", ["2010-11", "Nov-10"])
def test_a_lone_month_in_new_rows_is_a_date_and_not_a_code(month):
    assert read_like(file(f"when\n{month}"), TRAINING).frame["when"][0] == pd.Timestamp("2010-11")


def test_an_empty_last_row_to_predict_is_noted():
    assert said(read_like(file("code,Colour\nA1,Red\n,\n"), TRAINING), "Empty rows")


def test_new_rows_with_no_shared_column_are_refused():
    with pytest.raises(InputError, match="none of the training table's columns"):
        read_like(file("a,b\n1,2"), TRAINING)
