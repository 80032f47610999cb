"""Save the tree as pictures, text or a program."""

import streamlit as st

from treecore.explain.programs import TRAINING_FILE, training_csv
from treecore.figures.markup import tag
from treecore.scenes.panels import TreeView
from treecore.scenes.pictures import PictureScene
from treecore.ui.session import bound, desk
from treecore.ui.stage import play
from treecore.ui.text import say
from treecore.work.exports import EXPORTS, Export, preparation_notes

PICTURES = "Pictures"
MOST_CHARACTERS_SHOWN = 20_000


def take_away() -> None:
    views = desk().views
    chosen = views.get("export", PICTURES)
    st.segmented_control(
        "What to take",
        [PICTURES, *EXPORTS],
        required=True,
        label_visibility="collapsed",
        **bound("export", chosen, lambda name: views.update(export=name)),
    )
    if chosen == PICTURES:
        play("pictures", PictureScene, TreeView())
    else:
        _text(EXPORTS[chosen])


def _text(export: Export) -> None:
    study = desk().study
    script = export.of(study)
    side, main = st.columns([1, 2.2], gap="medium")
    with side:
        say(export.purpose)
        st.download_button(
            f"Download {export.file_name}",
            lambda: script.text,
            export.file_name,
            "text/plain",
            on_click="ignore",
            type="primary",
        )
        if export.needs_rows:
            st.download_button(
                f"Download {TRAINING_FILE}",
                lambda: training_csv(study.tree),
                TRAINING_FILE,
                "text/csv",
                on_click="ignore",
            )
        for note in preparation_notes(study):
            say(note, "note")
        if script.differences:
            listed = tag("ul", (tag("li", line) for line in script.differences))
            say([tag("b", "Where its tree may differ from this one"), listed])
        if len(script.text) > MOST_CHARACTERS_SHOWN:
            say("Only the beginning is shown. The download has it all.", "aside")
    with main:
        st.code(script.text[:MOST_CHARACTERS_SHOWN], export.language, height=570)
