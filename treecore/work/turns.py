"""Students' work takes turns, quick work first.

Python runs one thread at a time anyway. Left to itself it switches between all of them, so that
everybody waits for the slowest, and the switching is itself costly.
"""

import math
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

SLICE_SECONDS = 0.04  # work that takes longer is long work
STUCK_SECONDS = 0.08  # then the next in line starts, even though this work has not given way
DEFERENCE_SECONDS = 0.3  # long work lets pass what arrives in this time only, so it never starves
CROWDED_WAITS, CROWDED_SECONDS = 5, 2.0


class Turns:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._line: dict[threading.Condition, float] = {}  # when each waiting thread is due
        self._began: dict[int, float] = {}  # when each thread's latest turn began
        self._holder: int | None = None
        self._waits = deque([-math.inf] * CROWDED_WAITS, CROWDED_WAITS)  # when the latest began

    @property
    def is_crowded(self) -> bool:
        """Whether several have had to wait lately. If so, work that can be left should be."""
        return time.monotonic() < self._waits[0] + CROWDED_SECONDS

    @contextmanager
    def taking(self) -> Iterator[None]:
        self._wait(due=time.monotonic())
        try:
            yield
        finally:
            with self._lock:
                self._release()
                del self._began[threading.get_ident()]

    def give_way(self) -> None:
        """Called now and then by work that may be long, with no lock held."""
        now = time.monotonic()
        if now - self._began.get(threading.get_ident(), now) > SLICE_SECONDS:
            self._wait(due=now + DEFERENCE_SECONDS)

    def _wait(self, due: float) -> None:
        bell = threading.Condition(self._lock)
        with bell:
            self._line[bell] = due
            self._release()
            if self._holder is not None:
                self._waits.append(time.monotonic())
            while self._first() is not bell or self._patience() > 0:
                bell.wait(self._patience() if self._first() is bell else None)
            del self._line[bell]
            self._holder = threading.get_ident()
            self._began[self._holder] = time.monotonic()
            self._ring()

    def _first(self) -> threading.Condition:
        return min(self._line, key=self._line.__getitem__)

    def _patience(self) -> float:
        if self._holder is None:
            return 0
        return self._began[self._holder] + STUCK_SECONDS - time.monotonic()

    def _release(self) -> None:
        if self._holder == threading.get_ident():
            self._holder = None
            self._ring()

    def _ring(self) -> None:
        if self._line:
            self._first().notify()


TURNS = Turns()
