"""HTML and SVG. This is the one place where text is escaped for them: only `Html` passes as is."""

import json
import re
from collections.abc import Iterable
from functools import cache
from html import escape
from typing import TypeAlias

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_NEEDS_CARE = re.compile("[&<>\"'\x00-\x1f\ufffe\uffff]")


class Html(str):
    __slots__ = ()


Content: TypeAlias = "str | int | Iterable[Content] | None"


def join(*contents: Content) -> Html:
    return Html("".join(map(_markup, contents)))


def tag(name: str, /, *contents: Content, **attributes: object) -> Html:
    """An element. `class_="a"` and `aria_label="b"` give class and aria-label; None is left out."""
    written = ""
    for key, value in attributes.items():
        if value is not None and value is not False:
            written += f' {_attribute(key)}="{_value(value)}"'
    if name == "input":
        return Html(f"<input{written}>")
    return Html(f"<{name}{written}>{''.join(map(_markup, contents))}</{name}>")


def div(class_: str, *contents: Content, **attributes: object) -> Html:
    return tag("div", *contents, class_=class_, **attributes)


def span(class_: str, *contents: Content, **attributes: object) -> Html:
    return tag("span", *contents, class_=class_, **attributes)


def action(act: str, /, **arguments: object) -> str:
    """For `data_act`: a click calls the scene's `on_<act>` method with these arguments."""
    return json.dumps({"act": act, **arguments}, separators=(",", ":"))


def button(label: Content, act: str, /, **attributes: object) -> Html:
    return tag("button", label, type="button", data_act=act, **attributes)


def toggle(label: Content, act: str, is_on: bool, /, **attributes: object) -> Html:
    return button(label, act, aria_pressed=str(bool(is_on)).lower(), **attributes)


def slider(label: str, act: str, value: int, last: int, /, **attributes: object) -> Html:
    """From 0 to `last`. As it moves, the action gets `value`."""
    return tag(
        "input", type="range", min=0, max=last, value=value, aria_label=label, data_act=act,
        **attributes,
    )  # fmt: skip


def chooser(label: str, act: str, options: Iterable[tuple[int, str]], chosen: int) -> Html:
    """A drop-down list. The action gets the option's number as `value`."""
    listed = [tag("option", text, value=at, selected=at == chosen) for at, text in options]
    return tag("select", listed, aria_label=label, title=label, data_act=act)


def panel(title: str, *contents: Content, tools: Content = None, class_: str = "") -> Html:
    head = tag("header", tag("h2", title), tools)
    return tag("section", head, *contents, class_=f"panel {class_}", aria_label=title)


def shorten(text: str, length: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def _markup(content: Content) -> str:
    if isinstance(content, Html):
        return content
    if isinstance(content, (str, int)):
        return _escaped(str(content), quote=False)
    return "" if content is None else "".join(map(_markup, content))


def _value(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.1f}"
    return "" if value is True else _escaped(str(value), quote=True)


def _escaped(text: str, quote: bool) -> str:
    # Most text needs nothing done, and a picture has thousands of pieces.
    return escape(_NOT_IN_XML.sub("\ufffd", text), quote) if _NEEDS_CARE.search(text) else text


@cache
def _attribute(keyword: str) -> str:
    return keyword.rstrip("_").replace("_", "-")
