"""Runs one job for each column on several cores, which Arrow's kernels leave free to do."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import pyarrow as pa

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
# On shorter columns most of the time is Python's own, and threads only get in each other's way.
_ROWS_WORTH_THREADS = 10_000
_MOST_THREADS = 4


def each_column(
    job: Callable[[_Item], _Result], items: Iterable[_Item], rows: int
) -> Iterator[_Result]:
    if rows < _ROWS_WORTH_THREADS:
        yield from map(job, items)
    else:
        with ThreadPoolExecutor(min(pa.cpu_count(), _MOST_THREADS)) as pool:
            yield from pool.map(job, items)
