"""The student's desk, kept in the session and mirrored in the address."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from treecore.errors import InputError
from treecore.ui.hosting import HOSTING
from treecore.ui.progress import report
from treecore.work.desk import Desk
from treecore.work.keeping import to_link


def desk() -> Desk:
    if "desk" not in st.session_state:
        st.session_state.desk = (HOSTING.handout or Desk.first()).handed_out(report)
    current: Desk = st.session_state.desk
    return current


def open_file(name: str, content: bytes) -> None:
    desk().open_file(name, content)


@contextmanager
def complaints() -> Iterator[None]:
    """Keep an InputError's message to show at the top of the page."""
    try:
        yield
    except InputError as error:
        st.session_state.complaint = str(error)


def bound(key: str, value: object, apply: Callable[[Any], object]) -> dict[str, Any]:
    """Arguments that make a widget show `value`, and pass what the student enters to `apply`.

    The desk is the only truth: after a refused change, an undo or a link, the widget follows it.
    """
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value

    def changed() -> None:
        deferred(partial(apply, st.session_state[key]))()

    return {"key": key, "on_change": changed}


def deferred(change: Callable[[], object]) -> Callable[[], None]:
    """A widget's callback. The change itself waits for the run, where it can show progress."""
    return lambda: st.session_state.setdefault("changes", []).append(change)


def make_changes() -> None:
    changes = st.session_state.get("changes")
    while changes:
        with complaints():
            changes.pop(0)()


def read_address() -> None:
    """Follow the address on arrival and on Back or Forward. At other times it lags the desk."""
    context = get_script_run_ctx()
    is_arrival = "follows_address" not in st.session_state
    st.session_state.follows_address = is_arrival or bool(context and context.is_history_navigation)
    if "w" in st.query_params and is_following_address():
        with complaints():
            desk().open_link(st.query_params.to_dict())


def is_following_address() -> bool:
    return bool(st.session_state.follows_address)


def write_address() -> None:
    query = to_link(desk().awaited or desk().workspace)
    if any(st.query_params.get(name) != query.get(name) for name in ("w", "step")):
        others = {name: value for name, value in st.query_params.items() if name != "step"}
        st.query_params.from_dict(others | query)
