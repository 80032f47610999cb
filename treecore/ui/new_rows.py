"""Predict many rows at once, and download the answers."""

from collections.abc import Callable

import streamlit as st

from treecore.cart.arrays import Floats
from treecore.errors import InputError
from treecore.explain.arithmetic import counted
from treecore.explain.spreadsheet import csv_bytes
from treecore.figures.markup import tag
from treecore.ui.session import desk
from treecore.ui.text import say
from treecore.ui.toolbar import file_uploader
from treecore.work.new_rows import Predicted, Upload, predict_unanswered, predict_upload
from treecore.work.workspace import Source

MOST_ROWS_SHOWN = 1_000
KEY = "new rows"


def new_rows(follow: Callable[[Floats], None]) -> None:
    """`follow` shows one encoded row's path."""
    study = desk().study
    upload: Upload | None = st.session_state.get(KEY)
    side, main = st.columns([1, 2.8], gap="medium")
    with side:
        file_uploader("Upload new rows", "new rows file", take=_take)
        prices = study.workspace.problem.prices
        if prices:
            say(f"Give a series with the columns “{prices.date}” and “{prices.price}”.", "aside")
        else:
            say("Columns are matched by name, in any order, and may have blanks.", "aside")
        say("The rows stay in this session's memory, and nobody else sees them.", "aside")
        if upload:
            st.button("Forget this file", on_click=lambda: st.session_state.pop(KEY, None))
    with main:
        if upload:
            try:
                predicted = predict_upload(study, upload)
            except InputError as error:
                say(f"“{upload.source.name}” does not suit this tree. {error}", "error")
            else:
                _show(f"from “{upload.source.name}”", predicted, follow)
        elif unanswered := predict_unanswered(study):
            _show("with no target", unanswered, follow)
        else:
            say("Upload a table like the one that the tree grew on, to predict every row.", "note")


def _take(name: str, content: bytes) -> None:
    """A file that cannot be used leaves the earlier one in place."""
    upload = Upload(Source.of_file(name, content), content)
    predict_upload(desk().study, upload)
    st.session_state[KEY] = upload


def _show(origin: str, predicted: Predicted, follow: Callable[[Floats], None]) -> None:
    count = len(predicted.frame)
    with st.container(horizontal=True, vertical_alignment="center"):
        # First, since the table's own tools appear over the right-hand end of this line.
        st.download_button(
            "Download with predictions",
            lambda: csv_bytes(predicted.frame),
            "predictions.csv",
            "text/csv",
            on_click="ignore",
            type="primary",
        )
        say(tag("b", f"Predictions for {counted(count, 'row')} {origin}"))

    def ticked() -> None:
        for row in st.session_state["predicted rows"].selection.rows:
            follow(predicted.columns[:, row])

    st.dataframe(
        predicted.preview(MOST_ROWS_SHOWN),
        hide_index=True,
        key="predicted rows",
        on_select=ticked,
        selection_mode="single-row",
    )
    hint = "Tick a row to follow it down the tree."
    if count > MOST_ROWS_SHOWN:
        hint += f" The first {MOST_ROWS_SHOWN:,} are shown; the download has them all."
    say([tag("div", line) for line in (hint, *predicted.notes)], "aside")
