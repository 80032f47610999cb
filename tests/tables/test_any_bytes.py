"""Whatever the bytes, reading gives a well-formed table or an InputError."""

import io
import os
import random
import zipfile

import pandas as pd
import pytest

from tests.tables.reading import file, read, saved, workbook
from treecore.errors import InputError
from treecore.tables.profile import profile_columns
from treecore.tables.read import read_like

ROUNDS = int(os.environ.get("TREECORE_FUZZ_ROUNDS", "150"))
CELLS = [
    *["", "", " ", "1", "2", "0", "-0", "007", "1.5", "1,5", "1.976", "1,976", "1 234", "1e999"],
    *["9" * 400, "inf", "nan", "NA", "?", "-", "#REF!", "# note", "```", "45%", "$3", "(2)", "3-"],
    *["a", "A", "b", "x", "Total", "mean", "date", "{x}", "não", "１２", "٣", "²", "−1", "∞", "İ"],
    *["2024-01-31", "01/02/2024", "31.12.99", "0001-01-01", "9999-12-31 23:59:59", "45300"],
    *["2024-01-01T10:00+99:99", "5 Jan 2024 25:61", '"', '"a,b"', '"a\nb"', '\\"', "\0", "a:"],
    *["2019", "2020", "20240131", "sep=;", "\ufeff", "1.", ".5", "1_0", "0x1F"],
]
OPTIONS = {
    "separator": [",", ";", "\t", " ", "|"],
    "decimal": [".", ","],
    "header_row": [0, 1, 2, 5],
    "encoding": ["utf-8", "utf-16", "cp1252"],
    "day_first": [True, False],
}
TRAINING = read("a,b,x,date\n1.5,p,1,2024-01-31\n2.5,q,2,2024-02-01\n")


def check(data, **options):
    try:
        table = read(data, **options)
    except InputError as error:
        assert str(error).endswith(".")
        return
    frame = table.frame
    assert len(frame) and frame.index.equals(pd.RangeIndex(len(frame)))
    assert frame.columns.is_unique and all(name.strip() for name in frame)
    assert {str(dtype) for dtype in frame.dtypes} <= {
        "int64",
        "float64",
        "datetime64[us]",
        "category",
    }
    assert all(note.endswith(".") for note in table.notes)
    assert len(profile_columns(frame, frame.columns[-1])) == frame.shape[1]


def jumble(chance):
    separator, ending = chance.choice(",,;\t| "), chance.choice(["\n", "\r\n", "\r"])
    pools = [chance.sample(CELLS, chance.randint(1, 5)) for _ in range(chance.randint(1, 5))]
    rows = [["a", "b", "x", "date", "e"][: len(pools)]] * chance.randint(0, 1)
    for _ in range(chance.choice([0, 1, 2, 3, 6, 30])):
        row = [chance.choice(pool) for pool in pools]
        rows.append(row if chance.random() < 0.85 else chance.sample(CELLS, chance.randint(0, 6)))
    return ending.join(map(separator.join, rows)).encode()


def damaged(data, chance):
    data = bytearray(data)
    for _ in range(chance.randint(1, 4)):
        at = chance.randint(0, len(data))
        data[at : at + chance.randint(0, 3)] = chance.randbytes(chance.randint(0, 3))
    return bytes(data)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(4))
def test_jumbled_text(seed):
    chance = random.Random(seed)
    for _ in range(ROUNDS):
        data = jumble(chance)
        options = {
            name: chance.choice(each) for name, each in OPTIONS.items() if chance.random() < 0.1
        }
        check(damaged(data, chance) if chance.random() < 0.15 else data, **options)


@pytest.mark.filterwarnings("error")
def test_jumbled_new_rows_take_the_training_kinds():
    chance = random.Random(4)
    for _ in range(ROUNDS):
        try:
            frame = read_like(file(jumble(chance)), TRAINING).frame
        except InputError:
            continue
        for name in set(frame) & set(TRAINING.frame):
            assert frame[name].dtype.kind.replace("i", "f") == {"b": "O", "date": "M"}.get(
                name, "f"
            )


def test_random_bytes():
    chance = random.Random(5)
    starts = [b"", b"\xff\xfe", b"\xef\xbb\xbf", b"PK\x03\x04", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"]
    for _ in range(ROUNDS):
        check(chance.choice(starts) + chance.randbytes(chance.choice([0, 1, 5, 50, 600])))


def test_damaged_workbooks():
    chance = random.Random(6)
    whole = saved(workbook(data=[["x", "y"], [1.5, "a"], [pd.Timestamp("2024-01-31"), True]]))
    source = zipfile.ZipFile(io.BytesIO(whole))
    for _ in range(ROUNDS // 2):
        check(damaged(whole, chance))
        victim = chance.choice([name for name in source.namelist() if name.startswith("xl/")])
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for name in source.namelist():
                part = source.read(name)
                archive.writestr(name, damaged(part, chance) if name == victim else part)
        check(buffer.getvalue())
