"""The web app. Start it with `treecore`, or with `streamlit run app.py`."""

import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st

from treecore.scenes.turn import TurnScene, TurnView
from treecore.ui.assets import asset_folder, asset_routes
from treecore.ui.shell import apologise, run_page
from treecore.work.desk import Desk

PAGES = ("Data", "Grow", "Prune", "Evaluate", "Predict", "Lessons")


def main() -> None:
    st.set_page_config(page_title="Treecore", page_icon="🌳", layout="wide")
    pages = [
        st.Page(f"pages/{name.lower()}.py", title=name, default=name == "Grow") for name in PAGES
    ]
    run_page(st.navigation(pages, position="top").run)


@asynccontextmanager
async def warm_up(_: st.App) -> AsyncIterator[None]:
    asset_folder()
    TurnScene(Desk.first().study, TurnView()).picture()
    # The collector then no longer walks everything that was imported.
    gc.freeze()
    yield


app = st.App(main, routes=asset_routes(), lifespan=warm_up, on_script_error=apologise)
