"""Long work shows a progress bar, and gives way to the next click."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from treecore.work.turns import TURNS

QUIET_SECONDS = 0.4  # work that ends sooner shows no bar
REFRESH_SECONDS = 0.1


@dataclass
class _Bar:
    place: DeltaGenerator
    due: float
    is_shown: bool = False


# Not in the session, since an abandoned run can overlap with the one that replaces it.
_BAR: ContextVar[_Bar | None] = ContextVar("bar", default=None)


@contextmanager
def progress_shown() -> Iterator[None]:
    bar = _Bar(st.container(key="progress").empty(), time.monotonic() + QUIET_SECONDS)
    token = _BAR.set(bar)
    try:
        yield
    finally:
        _BAR.reset(token)
    if bar.is_shown:
        bar.place.empty()


def report(task: str, done: float) -> None:
    """Drawing the bar is also where Streamlit stops a run that a newer click has replaced."""
    TURNS.give_way()
    bar = _BAR.get()
    if bar and time.monotonic() >= bar.due:
        bar.due, bar.is_shown = time.monotonic() + REFRESH_SECONDS, True
        bar.place.progress(min(done, 1.0), f"{task}…")
