"""A cache bounded in bytes."""

import sys
import threading
from collections.abc import Callable, Hashable
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar, cast

import numpy as np
import pandas as pd
from cachetools import LRUCache

from treecore.work.turns import TURNS

Value = TypeVar("Value")
OBJECT_BYTES = 200  # a rule, roughly


class Store:
    def __init__(self, megabytes: int, keep_latest: bool = False) -> None:
        """`keep_latest` holds on to the last value under each name, however large it is."""
        self._values: LRUCache[Hashable, Any] = LRUCache(megabytes << 20, getsizeof=weight)
        self._latest: dict[str, tuple[Hashable, Any]] | None = {} if keep_latest else None
        self._lock = threading.Lock()

    def resize(self, megabytes: int) -> None:
        """Only the latest values are kept through this."""
        with self._lock:
            self._values = LRUCache(megabytes << 20, getsizeof=weight)

    def get(self, name: str, key: Hashable, make: Callable[[], Value]) -> Value:
        with self._lock:
            if self._latest and name in self._latest and self._latest[name][0] == key:
                return cast(Value, self._latest[name][1])
            if (name, key) in self._values:
                return cast(Value, self._values[name, key])
        # Made outside the lock, so that one student's long job holds up nobody else.
        TURNS.give_way()
        value = make()
        with self._lock:
            if self._latest is not None:
                self._latest[name] = key, value
            if weight(value) <= self._values.maxsize:
                self._values[name, key] = value
        return value


def weight(value: object) -> int:
    """Roughly the bytes that a value keeps alive."""
    total, waiting, seen = 1_000, [value], set()
    while waiting:
        part = waiting.pop()
        if id(part) in seen:
            continue
        seen.add(id(part))
        if isinstance(part, np.ndarray):
            total += part.size * OBJECT_BYTES if part.dtype == object else part.nbytes
        elif isinstance(part, pd.DataFrame):
            total += int(part.memory_usage().sum())
        elif is_dataclass(part):
            waiting += [getattr(part, field.name) for field in fields(part)]
        elif isinstance(part, dict | list | tuple):
            total += sys.getsizeof(part)
            waiting += part.values() if isinstance(part, dict) else part
        else:
            total += sys.getsizeof(part)
    return total
