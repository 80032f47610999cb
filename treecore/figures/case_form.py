"""A box for each feature of one case."""

import math
from collections.abc import Collection

from treecore.cart.arrays import Floats
from treecore.cart.dataset import UNSEEN, Dataset, Feature
from treecore.cart.wording import value_text
from treecore.figures.markup import Html, action, chooser, div, shorten, span, tag

BLANK = -2  # the option for no value; the codes of levels begin at UNSEEN
MOST_LEVELS_LISTED = 200  # beyond that a level is typed
MOST_UNUSED = 40


def case_form(data: Dataset, case: Floats, used: Collection[int], asked: int | None) -> Html:
    """Changes call `on_type` or `on_level`. The features that the tree asks about come first."""

    def line(place: int) -> Html:
        feature = data.features[place]
        name = span("", shorten(feature.name, 40), title=feature.name)
        box = _box(feature, place, float(case[place]))
        return tag("label", name, box, class_="asked" if place == asked else None)

    others = [place for place in range(len(data.features)) if place not in used]
    more = None
    if others:
        summary = tag("summary", f"Features that no question asks about: {len(others):,}")
        more = tag("details", summary, map(line, others[:MOST_UNUSED]))
    return div("scroll case-form", map(line, used), more)


def _box(feature: Feature, place: int, value: float) -> Html:
    if 0 < len(feature.levels) <= MOST_LEVELS_LISTED:
        options = [(BLANK, "(blank)"), *enumerate(shorten(text, 40) for text in feature.levels)]
        options += [(UNSEEN, "(a new level)")] if feature.kind == "category" else []
        chosen = BLANK if math.isnan(value) else int(value)
        return chooser(feature.name, action("level", feature=place), options, chosen)
    return tag(
        "input", type="text", value="" if math.isnan(value) else value_text(feature, value),
        placeholder="(blank)", aria_label=feature.name, data_act=action("type", feature=place),
    )  # fmt: skip
