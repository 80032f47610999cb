"""Tabs that build only what is open, and stay as they were left when the page changes."""

from collections.abc import Callable, Mapping

import streamlit as st

from treecore.ui.session import bound, desk


def lazy_tabs(key: str, contents: Mapping[str, Callable[[], object]]) -> None:
    """`desk().views[key]` names the open tab."""
    views = desk().views
    chosen = views[key] if views.get(key) in contents else next(iter(contents))
    tabs = st.tabs(list(contents), **bound(key, chosen, lambda name: views.update({key: name})))
    for tab, (name, show) in zip(tabs, contents.items(), strict=True):
        if name == chosen:
            with tab:
                show()
