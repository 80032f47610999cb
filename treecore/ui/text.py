"""Text that may hold a user's words. Streamlit's labels and alerts would read it as Markdown."""

from typing import Literal

import streamlit as st

from treecore.figures.markup import Content, div


def say(content: Content, kind: Literal["plain", "aside", "note", "error"] = "plain") -> None:
    st.html(div(f"said {kind}", content, role="alert" if kind == "error" else None))
