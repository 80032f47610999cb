"""The Settings menu."""

from dataclasses import replace
from typing import Any

import streamlit as st

from treecore.cart.settings import Settings
from treecore.ui.session import bound, desk
from treecore.work.presets import PRESETS, preset_of

CRITERIA = {"gini": "Gini", "entropy": "Entropy (information gain)", "gain_ratio": "Gain ratio"}
ORDERS = {"best": "Best first", "depth": "Depth first", "breadth": "Breadth first"}


def settings_summary(settings: Settings) -> str:
    """Name the limit that a beginner is most likely to run into."""
    if (preset := preset_of(settings)) != "Treecore":
        return f": {preset}"
    return "" if settings.max_depth is None else f": depth {settings.max_depth}"


def settings_menu() -> None:
    settings, is_classes = desk().workspace.settings, bool(desk().study.train.classes)
    st.selectbox(
        "Match my course",
        PRESETS,
        help="Fills in every setting so that the tree is the one that this program grows.",
        **bound("preset", preset_of(settings), lambda name: _use(PRESETS[name])),
    )
    left, right = st.columns(2)
    left.number_input(
        "Greatest depth", 0, placeholder="No limit", value=None, **_field("max_depth")
    )
    right.number_input("Most leaves", 1, placeholder="No limit", value=None, **_field("max_leaves"))
    if is_classes:
        criterion = _field("criterion", settings.criterion_for("classification"))
        st.selectbox(
            "Measure of a good split", CRITERIA, format_func=CRITERIA.__getitem__, **criterion
        )
    with st.expander("More limits"):
        left, right = st.columns(2)
        left.number_input("Rows to split", 2, **_field("min_split"))
        right.number_input(
            "Rows in a leaf",
            0.0,
            step=1.0,
            format="%g",
            help="A count, or a share of all the training rows, such as 0.05.",
            **_field("min_leaf", float(settings.min_leaf)),
        )
        small: dict[str, Any] = {"min_value": 0.0, "step": 0.01, "format": "%g"}
        left.number_input("Least gain", **small, **_field("min_gain"))
        right.number_input("Impurity low enough", **small, **_field("min_impurity"))
        left.selectbox("Order of growth", ORDERS, format_func=ORDERS.__getitem__, **_field("order"))
        if settings.risk == "impurity":
            right.number_input("Cost of a leaf (ccp_alpha)", **small, **_field("ccp_alpha"))
        else:
            right.number_input(
                "Cost of a leaf (cp)",
                placeholder="None",
                value=None,
                help="Prune each split that removes no more than this share of the root's error.",
                **small,
                **_field("cp"),
            )


def _field(name: str, shown: object = None) -> dict[str, Any]:
    value = getattr(desk().workspace.settings, name) if shown is None else shown
    return bound(name, value, lambda new: _use(replace(desk().workspace.settings, **{name: new})))


def _use(settings: Settings) -> None:
    desk().change(desk().workspace.with_settings(settings))
