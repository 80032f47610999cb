"""The guided lessons: the words on one side, and a live panel on a desk of its own."""

import os
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import streamlit as st

from treecore.scenes.guide import GuideScene, GuideView
from treecore.scenes.lesson_panels import Home, panel_of
from treecore.scenes.scene import Scene
from treecore.teach.handover import Handover
from treecore.teach.lesson import Lesson, LiveStage
from treecore.teach.lesson_file import Show
from treecore.teach.library import load_lessons
from treecore.ui.candidate_table import candidate_table
from treecore.ui.session import complaints, desk
from treecore.ui.stage import keep, play, scene_at
from treecore.ui.text import say
from treecore.ui.toolbar import save_button
from treecore.work.desk import Desk

LESSONS_VARIABLE = "TREECORE_LESSONS"
# The toolbar is about the student's own work. A `body:has()` rule in page.css could hide it, but
# would restyle the whole page each time that Plotly measures a label.
_WITHOUT_TOOLBAR = "<style>.st-key-toolbar { display: none !important; }</style>"


@cache
def lessons() -> dict[str, Lesson]:
    own = os.environ.get(LESSONS_VARIABLE)
    return load_lessons(Path(own) if own else None)


@dataclass(frozen=True, eq=False)
class Bench:
    """One panel of one stage. Whatever the student does to it stays on this desk."""

    show: Show
    key: str
    at: Desk
    first: Scene[Any]
    home: Home

    @property
    def scene(self) -> Scene[Any]:
        return scene_at(self.at, self.key, type(self.first), self.first.view)


def guide() -> GuideScene:
    return scene_at(desk(), "guide", GuideScene, GuideView(lessons()))


def guided_lessons() -> None:
    _offer_way_back()
    with st.container(horizontal=True, key="lesson"):
        with st.container():
            scene = play("guide", GuideScene, GuideView(lessons()), handlers={"open": _ask_to_open})
        if scene.stage:
            st.html(_WITHOUT_TOOLBAR)
            with st.container(key="bench"):
                _play_panel(scene.stage, scene.stage.show(scene.is_answered))


def _play_panel(stage: LiveStage, show: Show) -> None:
    bench = _bench(stage, show)
    every_candidate = partial(candidate_table, key=bench.key, at=bench.at)
    first = bench.first
    scene = play(
        bench.key, type(first), first.view, at=bench.at, handlers={"table": every_candidate}
    )
    if scene.study.tree_key != first.study.tree_key:
        with st.container(horizontal=True, key="drifted", vertical_alignment="center"):
            say("You have changed the tree, so the words no longer match it.")
            st.button("Put it back", on_click=lambda: desk().views.pop("bench"))


def _bench(stage: LiveStage, show: Show) -> Bench:
    views = desk().views
    if "bench" not in views or views["bench"].show is not show:
        first, home = panel_of(stage, show)
        # A new key keeps a late click on the last panel from landing on this one.
        views["benches"] = views.get("benches", 0) + 1
        at = Desk(first.workspace, first.study.shelf, desk().report)
        views["bench"] = Bench(show, f"panel {views['benches']}", at, first, home)
    bench: Bench = views["bench"]
    return bench


def _ask_to_open(scene: GuideScene) -> None:
    if scene.stage:
        bench = _bench(scene.stage, scene.stage.show(scene.is_answered))
        (_confirm if Handover.of(desk()).has_work else _open)(bench)


@st.dialog("Open this stage in place of your work?")
def _confirm(bench: Bench) -> None:
    title = desk().workspace.problem.source.title
    if Handover.of(desk()).would_set_aside:
        say(
            f"Your work on “{title}” will be set aside. A button on the Lessons page brings it "
            "back, until you refresh or close this tab."
        )
    else:
        say(f"Your changes to the last lesson's tree, on “{title}”, will be lost unless saved.")
    with st.container(horizontal=True):
        if st.button("Open the stage", type="primary"):
            _open(bench)
        save_button(desk())
        if st.button("Cancel"):
            st.rerun()


def _open(bench: Bench) -> None:
    scene, home = bench.scene, bench.home
    Handover.of(desk()).open(scene.study)
    desk().views[f"{home.page} tab"] = home.tab or None
    if home.key:
        keep(desk(), home.key, scene)
    st.switch_page(f"pages/{home.page}.py")


def _offer_way_back() -> None:
    handover = Handover.of(desk())
    # Always laid out, so that the lesson beneath keeps its place on the page.
    with st.container(horizontal=True, key="set-aside", vertical_alignment="center"):
        if handover.set_aside:
            say(f"Your work on “{handover.set_aside[0].problem.source.title}” is set aside.")
            if st.button("Bring back my work"):
                with complaints():
                    handover.bring_back()
                    st.switch_page("pages/grow.py")
