"""A cache bounded in bytes."""

import sys
import threading
from collections.abc import Callable, Hashable
from dataclasses import is_dataclass
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
from cachetools import LRUCache

from treecore.work.turns import TURNS

Value = TypeVar("Value")
OBJECT_BYTES = 200  # a rule, roughly


class _Entry(NamedTuple):
    key: Hashable
    value: Any
    weight: int


class Store:
    def __init__(self, megabytes: int, keep_latest: bool = False) -> None:
        """`keep_latest` holds on to the last value under each name, however large it is."""
        self._latest: dict[str, _Entry] | None = {} if keep_latest else None
        self._lock = threading.Lock()
        self.resize(megabytes)

    def resize(self, megabytes: int) -> None:
        """Only the latest values are kept through this."""
        self._values = LRUCache[Hashable, _Entry](megabytes << 20, lambda entry: entry.weight)

    def get(self, name: str, key: Hashable, make: Callable[[], Value]) -> Value:
        with self._lock:
            entry = self._latest.get(name) if self._latest else None
            if not entry or entry.key != key:
                entry = self._values.get((name, key))
        if not entry:
            TURNS.give_way()
            # Made outside the lock, so that one student's long job holds up nobody else.
            value = make()
            entry = _Entry(key, value, weight((key, value)))
            with self._lock:
                if self._latest is not None:
                    self._latest[name] = entry
                if entry.weight <= self._values.maxsize:
                    self._values[name, key] = entry
        return cast(Value, entry.value)


def weight(value: object) -> int:
    """Roughly the bytes that a value keeps alive, even if other values keep them alive too."""
    total, waiting, seen = 1_000, [value], set()
    while waiting:
        part = waiting.pop()
        if id(part) in seen:
            continue
        seen.add(id(part))
        # For a frame, and for an array that owns its memory, this counts the contents.
        total += sys.getsizeof(part)
        if isinstance(part, list | tuple):
            waiting += part
        elif isinstance(part, dict):
            waiting += [*part, *part.values()]
        elif isinstance(part, np.ndarray):
            if isinstance(part.base, np.ndarray):
                waiting.append(part.base)  # a slice keeps the whole array alive
            elif part.base is not None:
                total += part.nbytes
            total += part.size * OBJECT_BYTES if part.dtype == object else 0
        elif is_dataclass(type(part)):
            waiting += vars(part).values()
    return total
