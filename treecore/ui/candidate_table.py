"""Every candidate at a node, in a table to sort and choose from."""

from typing import Any

import streamlit as st

from treecore.scenes.candidate_table import MOST_ROWS, candidate_frame
from treecore.scenes.grow import GrowScene
from treecore.ui.session import desk
from treecore.ui.stage import keep
from treecore.ui.text import say
from treecore.work.desk import Desk


@st.dialog("Every candidate", width="large")
def candidate_table(scene: GrowScene[Any], key: str = "grow", at: Desk | None = None) -> None:
    candidates, feature = scene.candidates, None
    if len(candidates) > MOST_ROWS:
        names = [feature.name for feature in candidates.data.features]
        say(f"There are {len(candidates):,}. These are the best {MOST_ROWS:,} at most.", "aside")
        feature = st.selectbox(
            "Feature", range(len(names)), None, names.__getitem__, placeholder="All features"
        )
    say("Click a heading to sort. Tick a row to see its cut on the map and its arithmetic.")
    frame = candidate_frame(candidates, feature)
    chosen = st.dataframe(frame, hide_index=True, on_select="rerun", selection_mode="single-row")
    for note in candidates.notes:
        say(note, "aside")
    if rows := chosen["selection"]["rows"]:
        keep(at or desk(), key, scene.on_candidate(int(frame.index[rows[0]])))
        st.rerun()
