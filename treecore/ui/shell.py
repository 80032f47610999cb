"""What surrounds every page."""

from collections.abc import Callable
from importlib.resources import files

import streamlit as st

from treecore.errors import InputError
from treecore.ui.progress import progress_shown
from treecore.ui.session import desk, make_changes, read_address, write_address
from treecore.ui.text import say
from treecore.ui.toolbar import file_uploader, toolbar

_STYLE = f"<style>{(files('treecore.ui') / 'page.css').read_text(encoding='utf-8')}</style>"


def run_page(page: Callable[[], object]) -> None:
    st.html(_STYLE)
    with progress_shown():
        make_changes()
        read_address()
        top, complaint = (
            st.container(horizontal=True, key="toolbar", gap="xsmall"),
            st.container(key="complaint"),
        )
        try:
            if desk().awaited:
                _ask_for_file()
            else:
                page()
        except InputError as error:
            st.session_state.complaint = str(error)
        # Built last, since what the student did on the page may have changed it.
        with top:
            toolbar()
        if "complaint" in st.session_state:
            with complaint:
                say(st.session_state.pop("complaint"), "error")
        write_address()


def _ask_for_file() -> None:
    awaited = desk().awaited
    assert awaited
    with st.container(width=640):
        st.subheader("Your work is here, but its file is not", anchor=False)
        say(
            f"This tree was grown on “{awaited.problem.source.name}”. A link never holds the rows "
            "of a file, so choose the same file to put everything back."
        )
        file_uploader("The same file", "awaited file", take=lambda _, data: desk().resume(data))
        if st.button("Start afresh instead"):
            desk().awaited = None
            st.rerun()


def apologise(error: Exception) -> bool:
    """Stand in for the traceback, which goes to the terminal."""
    say(
        "Something went wrong on this page. Your work is kept: go back, or change a setting.",
        "error",
    )
    return True
