"""Cut the tree back, by hand or by cross-validation."""

import streamlit as st

from treecore.scenes.depth import DepthScene
from treecore.scenes.prune import PruneScene, PruneView
from treecore.scenes.sizing import SizingScene, SizingView
from treecore.scenes.tuning import TuningScene
from treecore.scenes.validation import ValidationScene
from treecore.ui.session import desk
from treecore.ui.stage import play

SCENES: dict[str, type[SizingScene]] = {
    "Cross-validate": ValidationScene,
    "Error and depth": DepthScene,
    "Tune depth and cp": TuningScene,
}

names = ["Cut by hand", *SCENES]
# Streamlit forgets the open tab on leaving the page.
st.session_state.setdefault("prune tab", desk().views.get("prune tab", names[0]))
tabs = st.tabs(names, key="prune tab", on_change="rerun")
for name, tab in zip(names, tabs, strict=True):
    if tab.open:
        desk().views["prune tab"] = name
        with tab:
            if name in SCENES:
                # One key, so that the three keep the same folds and seed.
                play("sizing", SCENES[name], SizingView())
            else:
                play("prune", PruneScene, PruneView())
