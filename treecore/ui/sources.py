"""Where the table comes from: a file, pasted cells, a sample or a shape."""

from dataclasses import replace
from typing import Any

import streamlit as st

from treecore.figures.markup import tag
from treecore.tables.limits import ALLOWANCE
from treecore.tables.samples import SAMPLES
from treecore.tables.shapes import MIN_SIZE
from treecore.ui.reading import reading_form
from treecore.ui.session import bound, deferred, desk
from treecore.ui.text import say
from treecore.ui.toolbar import file_uploader, source_chooser
from treecore.work.rereading import read_again, read_refused, table_if_readable
from treecore.work.study import Shelf
from treecore.work.workspace import Source

PASTED = "Pasted cells"
MOST_NOTES_OPEN = 4


def sources() -> None:
    file_uploader("Upload a table (CSV, text or Excel) or saved work", "table")
    if refused := desk().refused:
        _second_chance(refused)
    with st.popover("Paste cells from a spreadsheet", width="stretch"):
        _paste_form()
    source_chooser("data source", "Or choose a sample or a shape")
    source = desk().workspace.problem.source
    if source.kind == "sample":
        say(SAMPLES[source.name].description)
        say(SAMPLES[source.name].credit, "aside")
    elif source.kind == "shape":
        _shape_controls(source)
    notes = desk().study.table.notes
    for note in notes[:MOST_NOTES_OPEN]:
        say(note, "note")
    if more := notes[MOST_NOTES_OPEN:]:
        with st.expander(f"More notes on the reading ({len(more):,})"):
            say(tag("p", note) for note in more)
    if source.kind == "file":
        with st.expander("Read the file another way"):
            reading_form("open", source, desk().study.table, read_again)


def _second_chance(refused: Shelf) -> None:
    assert refused.source
    with st.container(border=True, key="refused"):
        say(f"“{refused.source.name}” is not open. Reading it another way may help.")
        table = table_if_readable(desk(), refused, refused.source)
        reading_form("refused", refused.source, table, read_refused)
        st.button("Forget this file", on_click=setattr, args=(desk(), "refused", None))


def _paste_form() -> None:
    def read() -> None:
        desk().upload(PASTED, st.session_state["pasted"].encode())

    with st.form("paste", border=False, width=420):
        st.text_area("Copy the cells with their column names, and paste them here", key="pasted")
        st.form_submit_button("Use these cells", on_click=deferred(read))


def _shape_controls(source: Source) -> None:
    def field(name: str) -> dict[str, Any]:
        def redraw(value: Any) -> None:
            desk().change(desk().workspace.with_problem(source=replace(source, **{name: value})))

        return bound(f"shape {name}", getattr(source, name), redraw)

    left, right = st.columns(2)
    left.number_input("Rows", MIN_SIZE, ALLOWANCE.shape_rows, step=100, **field("size"))
    right.number_input("Seed of the shape", 0, **field("seed"))
    st.slider("Noise", 0.0, 1.0, step=0.05, **field("noise"))
