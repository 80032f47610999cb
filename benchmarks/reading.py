"""Time read_table beside pandas.read_csv on synthetic files, and try the limits under a memory cap.

Usage: python -m benchmarks.reading [speed] [limits]    (both by default; limits needs Linux)
"""

import io
import json
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

import chardet
import numpy as np
import openpyxl
import pandas as pd
import xlwt

from treecore.tables.read import read_table
from treecore.tables.table import ENCODINGS

ROWS = 100_000
REPEATS = 5
MEMORY_CAP_MB = 2048
_CAPPED_READ = """
import json, resource, sys, time
from treecore.errors import InputError
from treecore.tables.read import read_table
resource.setrlimit(resource.RLIMIT_DATA, (int(sys.argv[2]) * 2**20,) * 2)
start = time.perf_counter()
try:
    outcome = "read {:,} x {:,}".format(*read_table(sys.argv[1]).frame.shape)
except InputError as error:
    outcome = str(error).split(". ")[0]
peak = int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) / 1024
print(json.dumps([time.perf_counter() - start, peak, outcome]))
"""


def numbers(rows: int, columns: int) -> pd.DataFrame:
    values = np.random.default_rng(0).normal(size=(rows, columns)).round(4)
    return pd.DataFrame(values).add_prefix("x")


def words(rows: int, columns: int) -> pd.DataFrame:
    random = np.random.default_rng(1)
    levels = np.array([f"level {letter}" for letter in "abcdefghijkl"])
    return pd.DataFrame(random.choice(levels, size=(rows, columns))).add_prefix("w")


def mixed(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(2)
    return pd.concat([numbers(rows, 10).mask(lambda x: x > 1.6), words(rows, 5)], axis=1).assign(
        id=[f"C{row:07}" for row in range(rows)],
        day=pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(1500, size=rows), "D"),
        age=random.integers(18, 90, size=rows),
        income=random.integers(10_000, 200_000, size=rows),
        bought=random.integers(2, size=rows),
    )


def as_csv(frame: pd.DataFrame, **dialect: str) -> bytes:
    return frame.to_csv(index=False, **dialect).encode()


def repeated(data: bytes, times: int) -> bytes:
    header, body = data.split(b"\n", 1)
    return header + b"\n" + body * times


def least_times(*readers: Callable[[], object]) -> list[tuple[float, float]]:
    """Each reader's least wall and CPU time. They take turns, so that noise hits them alike."""
    times = np.empty((REPEATS, len(readers), 2))
    for repeat in range(REPEATS):
        for place, read in enumerate(readers):
            wall, cpu = time.perf_counter(), time.process_time()
            read()
            times[repeat, place] = time.perf_counter() - wall, time.process_time() - cpu
    return [(wall, cpu) for wall, cpu in times.min(axis=0)]


def compare(title: str, data: bytes, **dialect: str) -> tuple[float, float]:
    ours, detection, theirs = least_times(
        lambda: read_table(io.BytesIO(data)),
        lambda: chardet.detect(data, include_encodings=list(ENCODINGS), max_bytes=len(data)),
        lambda: pd.read_csv(io.BytesIO(data), **dialect),
    )
    print(
        f"{title:34} {ours[0] * 1000:6.0f} ms {theirs[0] * 1000:6.0f} ms "
        f"{ours[0] / theirs[0]:6.2f} {ours[1] / theirs[1]:6.2f} {detection[0] / theirs[0]:15.2f}"
    )
    return ours


def speed() -> None:
    print("The last three columns are multiples of pandas' time; chardet's is part of ours.")
    print(f"{'file':34} {'treecore':>9} {'pandas':>9}   wall    CPU   chardet alone")
    plain = as_csv(numbers(ROWS, 20))
    small = compare("100,000 x 20 numbers", plain)
    compare("100,000 x 20 mixed, with NA", as_csv(mixed(ROWS), na_rep="NA"))
    compare("100,000 x 20 words", as_csv(words(ROWS, 20)))
    remarks = [f"Remark number {row}, made on the spot" for row in range(ROWS)]
    compare("100,000 x 20 words with free text", as_csv(words(ROWS, 19).assign(remark=remarks)))
    accented = words(ROWS, 20).replace("level a", "nível a")
    compare("100,000 x 20 words with accents", as_csv(accented))
    european = {"sep": ";", "decimal": ","}  # pandas is told these, or it would read one column
    compare("100,000 x 20 decimal commas", as_csv(numbers(ROWS, 20), **european), **european)
    compare("2,000 x 1,000 numbers", as_csv(numbers(2_000, 1_000)))
    large = compare("1,000,000 x 20 numbers", repeated(plain, 10))
    print(
        f"Ten times the rows cost {large[0] / small[0]:.1f} times the wall time "
        f"and {large[1] / small[1]:.1f} times the CPU time."
    )


def files_at_the_limits() -> Iterator[tuple[str, bytes]]:
    yield "1,000,000 x 27, 199 MB", repeated(as_csv(numbers(10_000, 27)), 100)
    yield "the same, with one emoji", "🌳".encode() + repeated(as_csv(numbers(10_000, 27)), 100)
    yield "25,000 x 1,000", repeated(as_csv(numbers(250, 1_000)), 100)
    yield "201 MiB", b"x,y\n" + b"1,a\n" * (201 * 2**18)
    yield "1,000,001 rows", b"x,y\n" + b"1,a\n" * 1_000_001
    yield "50,000,000 rows", b"x,y\n" + b"1,a\n" * 50_000_000
    yield "30,000,000 quoted rows", b"x,y\n" + b'1,"a"\n' * 30_000_000
    yield "1,001 columns", as_csv(numbers(100, 1_001))
    yield "one line of 50,000,000 cells", b"1," * 50_000_000
    yield "one late line of 50,000,000 cells", b"x,y\n" + b"1,a\n" * 100_000 + b"1," * 50_000_000
    yield "1,000,000 rows, one of 1,000 cells", b"x,y\n" + b"1,a\n" * 999_999 + b"1," * 999
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["XFD1048576"] = "x", "stray"
    book.save(file)
    yield "workbook with a far stray cell", file.getvalue()
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet2.xml", b" " * (201 * 2**20))
    yield "workbook that unpacks to 201 MiB", file.getvalue()
    old_book, file = xlwt.Workbook(), io.BytesIO()
    for number in range(8):
        sheet = old_book.add_sheet(str(number))
        sheet.write(0, 0, "x")
        sheet.write(65_535, 255, "stray")
    old_book.save(file)
    yield ".xls with far stray cells", file.getvalue()


def limits() -> None:
    print(f"Each file is read in a process capped at {MEMORY_CAP_MB} MB.")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table"
        for title, data in files_at_the_limits():
            path.write_bytes(data)
            command = [sys.executable, "-c", _CAPPED_READ, str(path), str(MEMORY_CAP_MB)]
            done = subprocess.run(command, capture_output=True, text=True, check=True)
            seconds, peak, outcome = json.loads(done.stdout)
            print(f"{title:36} {seconds:5.2f} s {peak:6.0f} MB  {outcome}")


if __name__ == "__main__":
    for part in sys.argv[1:] or ["speed", "limits"]:
        {"speed": speed, "limits": limits}[part]()
