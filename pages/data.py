"""Choose the table, what to predict from it, and which rows to hold back."""

import streamlit as st

from treecore.scenes.data import DataScene, DataView
from treecore.ui.sources import sources
from treecore.ui.stage import play

left, right = st.columns([1, 3.1])
with left, st.container(key="sources"):
    sources()
leaving: list[DataScene] = []
with right:
    play("data", DataScene, DataView(), handlers={"grow": leaving.append})
if leaving:
    st.switch_page("pages/grow.py")
