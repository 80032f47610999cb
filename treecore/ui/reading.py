"""The options for reading a file."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Any

import streamlit as st

from treecore.tables.table import DECIMALS, ENCODINGS, SEPARATORS, ReadOptions, Table
from treecore.ui.session import deferred, desk
from treecore.work.desk import Desk
from treecore.work.workspace import Source

DAY_ORDERS = {True: "day first", False: "month first"}


def reading_form(
    name: str, source: Source, table: Table | None, read: Callable[[Desk, ReadOptions], None]
) -> None:
    """An empty field is worked out, and shows in grey what came of that.

    It is a form because a cure may take two options at once, such as a sheet and a header row.
    """
    given, found = asdict(source.reading), asdict(table.options if table else ReadOptions())
    # The fields start afresh for each file and each reading of it.
    keys = {option: f"{name} {option} {hash(source)}" for option in given}

    def submit() -> None:
        entered = {option: st.session_state.get(key) for option, key in keys.items()}
        read(desk(), ReadOptions(**entered))

    def choose(label: str, option: str, choices: Mapping[Any, str], **more: Any) -> None:
        value = given[option]
        listed = list(dict.fromkeys([*choices, *([] if value is None else [value])]))
        st.selectbox(
            label,
            listed,
            None,
            format_func=lambda choice: choices.get(choice, choice),
            placeholder=choices.get(found[option], "automatic"),
            key=keys[option],
            **more,
        )

    for option, key in keys.items():
        st.session_state.setdefault(key, given[option])
    is_workbook, is_text = bool(table and table.sheets), bool(table and not table.sheets)
    with st.form(f"{name} reading", border=False), st.container(gap="xsmall"):
        with st.container(horizontal=True, gap="xsmall"):
            choose("Decimal mark", "decimal", DECIMALS)
            choose("Dates", "day_first", DAY_ORDERS)
        with st.container(horizontal=True, gap="xsmall"):
            if not is_workbook:
                choose("Separator", "separator", SEPARATORS)
            st.number_input(
                "Header row",
                0,
                value=None,
                placeholder="automatic" if table is None else str(found["header_row"]),
                help="The row that holds the column names, counting from 1; or 0 if none does.",
                key=keys["header_row"],
            )
        if not is_workbook:
            choose("Encoding", "encoding", ENCODINGS, accept_new_options=True)
        if not is_text:
            sheets = {sheet: sheet for sheet in table.sheets} if table else {}
            choose("Sheet", "sheet", sheets, accept_new_options=not sheets)
        st.form_submit_button("Read again", on_click=deferred(submit))
