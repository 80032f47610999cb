"""The menus that every page has: the data, the settings, and sharing."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from treecore.scenes.animation import animation_html
from treecore.tables.samples import SAMPLES
from treecore.tables.shapes import SHAPES
from treecore.ui.joining import can_be_joined, share_link, show_the_class
from treecore.ui.session import bound, complaints, desk, open_file
from treecore.ui.settings import settings_menu, settings_summary
from treecore.ui.text import say
from treecore.work.desk import Desk
from treecore.work.keeping import SAVED_WORK_SUFFIX, to_file
from treecore.work.workspace import Source

_SUMMARY = '<style>.st-key-settings button p::after {{ content: "{}"; }}</style>'


def toolbar() -> None:
    source_chooser("source", width=190, label_visibility="collapsed")
    # Streamlit closes a menu whose label changes, so the part that changes is added by a style.
    st.html(_SUMMARY.format(settings_summary(desk().workspace.settings)))
    # Closed menus are not built, which keeps every other click quick.
    settings = st.popover("Settings", key="settings", on_change="rerun")
    if settings.open:
        with settings, st.container(width=400):
            settings_menu()
    share = st.popover("Share", key="share", on_change="rerun")
    if share.open:
        with share, st.container(width=400):
            _share_menu()
    if st.session_state.pop("joining", False):
        show_the_class()


def source_chooser(key: str, label: str = "Data", **look: Any) -> None:
    """A list of the student's file, the samples and the shapes."""
    current, upload = desk().workspace.problem.source, desk().shelf.source
    sources = [upload] if upload else []
    sources += [Source("sample", name) for name in SAMPLES]
    sources += [Source("shape", name) for name in SHAPES]
    titled = {
        source.title
        + {"file": " (your file)", "shape": " (synthetic)"}.get(source.kind, ""): source
        for source in sources
    }
    shown = next(
        title
        for title, source in titled.items()
        if source.kind == current.kind and (source.name == current.name or source.kind == "file")
    )
    st.selectbox(
        label, titled, **look, **bound(key, shown, lambda title: desk().open(titled[title]))
    )


def file_uploader(
    label: str,
    key: str,
    suffixes: list[str] | None = None,
    take: Callable[[str, bytes], object] = open_file,
) -> None:
    """Opens what is dropped on it, then empties itself, so that the bytes are held only once."""
    turn = st.session_state.setdefault(f"{key} turn", 0)
    if file := st.file_uploader(label, suffixes, key=f"{key} {turn}"):
        with complaints():
            take(file.name, file.getvalue())
        st.session_state[f"{key} turn"] += 1
        if context := get_script_run_ctx():
            context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
        st.rerun()


def save_button(at: Desk) -> None:
    st.download_button(
        "Save my work",
        lambda: to_file(at.workspace, at.shelf),
        f"my-tree{SAVED_WORK_SUFFIX}",
        "application/zip",
        on_click="ignore",
        help="One file, with your data in it.",
    )


def _share_menu() -> None:
    at = desk()
    say("This link opens the same data, tree, cuts and step.")
    st.code(share_link(), language=None)
    if at.workspace.problem.source.kind == "file":
        say("It holds none of your rows, so whoever opens it is asked for the same file.", "aside")
    if can_be_joined():
        st.button(
            "Show the class",
            help="The address and a QR code, large enough for a projector.",
            on_click=lambda: st.session_state.update({"share": False, "joining": True}),
        )
    with st.container(horizontal=True):
        save_button(at)
        st.download_button(
            "Download this animation",
            lambda: animation_html(at.study),
            "growing-tree.html",
            "text/html",
            on_click="ignore",
            help="One web page that plays with no network. It contains the plotted rows.",
        )
    file_uploader("Open saved work", "saved work", [SAVED_WORK_SUFFIX])
