"""The web app. Start it with `treecore`, or with `streamlit run app.py`."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from copy import copy
from functools import cache

import streamlit as st
from starlette.middleware import Middleware

from treecore.scenes.turn import TurnScene, TurnView
from treecore.ui.assets import asset_folder, asset_routes
from treecore.ui.door import Door
from treecore.ui.hosting import HOSTING
from treecore.ui.housekeeping import housekeeping
from treecore.ui.joining import announce
from treecore.ui.shell import apologise, run_page
from treecore.work.desk import Desk
from treecore.work.turns import TURNS

PAGES = ("Data", "Grow", "Prune", "Evaluate", "Predict", "Lessons")


@cache
def pages() -> list[st.Page]:
    """Made once, since that looks at the disk. A run marks its page, so each takes copies."""
    return [
        st.Page(f"pages/{name.lower()}.py", title=name, default=name == "Grow") for name in PAGES
    ]


def main() -> None:
    with TURNS.taking():
        st.set_page_config(page_title="Treecore", page_icon="🌳", layout="wide")
        run_page(st.navigation([copy(page) for page in pages()], position="top").run)


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    asset_folder()
    TurnScene((HOSTING.handout or Desk.first()).study, TurnView()).picture()
    async with housekeeping():
        announce()
        yield


app = st.App(
    main,
    routes=asset_routes(),
    middleware=[Middleware(Door)],
    lifespan=lifespan,
    on_script_error=apologise,
)
