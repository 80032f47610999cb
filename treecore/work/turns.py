"""Students' work takes turns, quick work first.

Python runs one thread at a time anyway. Left to itself it switches between all of them, so that
everybody waits for the slowest, and the switching costs as much as the work.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

SLICE_SECONDS = 0.04  # work that takes longer is long work
STUCK_SECONDS = 0.08  # then the next in line starts, even though this work has not given way
DEFERENCE_SECONDS = 0.3  # long work lets pass whatever arrives in this time, so it never starves


class Turns:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._line: list[tuple[float, int]] = []  # when each thread is due
        self._holder: int | None = None
        self._held_since = 0.0
        self._began: dict[int, float] = {}  # when each thread's latest turn began

    @property
    def is_busy(self) -> bool:
        """Whether anybody is waiting."""
        return bool(self._line)

    @contextmanager
    def taking(self) -> Iterator[None]:
        me = threading.get_ident()
        self._wait(due=time.monotonic())
        try:
            yield
        finally:
            del self._began[me]
            with self._changed:
                self._release()

    def give_way(self) -> None:
        """Called now and then by work that may be long, with no lock held."""
        now = time.monotonic()
        if now - self._began.get(threading.get_ident(), now) > SLICE_SECONDS:
            self._wait(due=now + DEFERENCE_SECONDS)

    def _wait(self, due: float) -> None:
        me = threading.get_ident()
        with self._changed:
            self._release()
            self._line.append((due, me))
            while True:
                patience = self._held_since + STUCK_SECONDS - time.monotonic()
                is_first = min(self._line) == (due, me)
                if is_first and (self._holder is None or patience <= 0):
                    break
                self._changed.wait(patience if is_first else None)
            self._line.remove((due, me))
            self._holder = me
            self._held_since = self._began[me] = time.monotonic()
            self._changed.notify_all()

    def _release(self) -> None:
        if self._holder == threading.get_ident():
            self._holder = None
            self._changed.notify_all()


TURNS = Turns()
