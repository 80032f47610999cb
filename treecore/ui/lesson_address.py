"""The open lesson and stage, or the open exercise, mirrored in the address."""

import streamlit as st

from treecore.errors import InputError
from treecore.ui.exercises import exercise
from treecore.ui.lessons import guide
from treecore.ui.session import complaints, desk, is_following_address
from treecore.ui.stage import keep

TAB_KEY = "lessons tab"
LESSONS, EXERCISES = "Lessons", "Exercises"
_NAMES = ("lesson", "stage", "exercise", "set")


def read_place() -> None:
    if not is_following_address():
        return
    query, at = st.query_params, desk()
    with complaints():
        if "lesson" in query:
            at.views[TAB_KEY] = LESSONS
            keep(at, "guide", guide().on_go(query["lesson"], _number("stage") - 1))
        elif "exercise" in query:
            at.views[TAB_KEY] = EXERCISES
            keep(at, "exercise", exercise().at(query["exercise"], _number("set")))


def write_place() -> None:
    place = {}
    if desk().views.get(TAB_KEY) == EXERCISES:
        view = exercise().view
        place = {"exercise": view.kind, "set": str(view.seed)}
    elif (reading := guide().view).lesson:
        place = {"lesson": reading.lesson, "stage": str(reading.stage + 1)}
    if any(st.query_params.get(name) != place.get(name) for name in _NAMES):
        others = {name: value for name, value in st.query_params.items() if name not in _NAMES}
        st.query_params.from_dict(place | others)


def _number(name: str) -> int:
    try:
        return int(st.query_params.get(name, "1"))
    except ValueError as error:
        raise InputError(f"The {name} in this link is not a number. Copy it again.") from error
