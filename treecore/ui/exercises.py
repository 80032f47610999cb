"""Exercises on the student's data, and the worksheet that a teacher prints."""

import streamlit as st

from treecore.scenes.exercises import LARGEST_SEED, ExerciseScene, ExerciseView
from treecore.scenes.worksheet import Worksheet
from treecore.teach.exercises import KINDS
from treecore.ui.session import bound, desk
from treecore.ui.stage import keep, play, scene_at
from treecore.ui.text import say

MOST_OF_A_KIND = 5


def exercise() -> ExerciseScene:
    return scene_at(desk(), "exercise", ExerciseScene, ExerciseView())


def exercises() -> None:
    play("exercise", ExerciseScene, ExerciseView())
    menu = st.expander("For teachers: a worksheet to print", key="worksheet", on_change="rerun")
    if menu.open:
        with menu:
            _worksheet_menu()


def _worksheet_menu() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        seed = st.number_input(
            "Set", 0, LARGEST_SEED, width=140,
            help="The same data, tree and set always give the same exercises.",
            **bound("set", exercise().view.seed, _use_set),
        )  # fmt: skip
        each = st.number_input("Exercises of each kind", 1, MOST_OF_A_KIND, width=170)
        has_reminders = st.checkbox("Print a reminder of each method", True)
    titled = {kind.title: name for name, kind in KINDS.items()}
    chosen = st.pills("Kinds", titled, selection_mode="multi", default=list(titled))
    kinds = [name for title, name in titled.items() if title in chosen]
    sheet = Worksheet(desk().study, kinds, seed, each, has_reminders)
    for note in sheet.notes:
        say(note, "aside")
    with st.container(horizontal=True):
        for name, page in (("worksheet", sheet.questions), ("answer key", sheet.key)):
            st.download_button(
                f"Download the {name}", page, f"{name.replace(' ', '-')}-{seed}.html", "text/html",
                on_click="ignore", disabled=sheet.is_empty,
            )  # fmt: skip
    say("Each is one web page. Open it in a browser to print it, or to save it as a PDF.", "aside")


def _use_set(seed: int) -> None:
    scene = exercise()
    keep(desk(), "exercise", scene.at(scene.view.kind, seed))
