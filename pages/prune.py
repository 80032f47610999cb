"""Cut the tree back, by hand or by cross-validation."""

import streamlit as st

from treecore.scenes.prune import PruneScene, PruneView
from treecore.ui.stage import play

(by_hand,) = st.tabs(["Cut by hand"], key="prune tab", on_change="rerun")
if by_hand.open:
    with by_hand:
        play("prune", PruneScene, PruneView())
