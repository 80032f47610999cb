"""Rows of a table, as they were understood."""

from collections.abc import Iterable

import pandas as pd

from treecore.cart.dataset import label_text
from treecore.figures.markup import Html, shorten, span, tag
from treecore.tables.kinds import kind_of


def cells_table(frame: pd.DataFrame, numbers: Iterable[int]) -> Html:
    sides = [None if kind_of(cells) == "number" else "text" for _, cells in frame.items()]
    heads = (
        tag("th", shorten(str(name), 24), title=name, class_=side, scope="col")
        for name, side in zip(frame, sides, strict=True)
    )
    rows = (
        tag("tr", tag("th", f"{number:,}", class_="aside", scope="row"), map(_cell, row, sides))
        for number, row in zip(numbers, frame.itertuples(index=False, name=None), strict=False)
    )
    head = tag("thead", tag("tr", tag("th", "Row", scope="col"), heads))
    return tag("table", head, tag("tbody", rows), class_="listing cells")


def _cell(value: str | float, side: str | None) -> Html:
    if pd.isna(value):
        return tag("td", span("aside", tag("i", "missing")), class_=side)
    text = f"{value:.10g}" if isinstance(value, float) and value % 1 else label_text(value)
    return tag("td", shorten(text, 40), class_=side, title=text[:500] if len(text) > 40 else None)
