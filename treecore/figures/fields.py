"""Labelled controls for a scene, and the check on what is typed into them."""

from collections.abc import Iterable

from treecore.cart.wording import number_text
from treecore.errors import InputError
from treecore.figures.markup import Content, Html, button, chooser, shorten, tag


def field(*contents: Content, **attributes: object) -> Html:
    return tag("label", *contents, class_="entry", **attributes)


def number_field(
    label: str, act: str, value: float, least: float, unit: str = "", hint: str | None = None,
    step: float = 1,
) -> Html:  # fmt: skip
    """The action gets `value` once the number has been entered."""
    box = tag(
        "input", type="number", value=number_text(value, 10), min=number_text(least),
        step=number_text(step), aria_label=label, data_act=act,
    )  # fmt: skip
    return field(label, box, unit, title=hint)


def list_field(label: str, act: str, options: Iterable[str], chosen: int) -> Html:
    """The action gets the option's place as `value`."""
    listed = enumerate(shorten(option, 60) for option in options)
    return field(label, chooser(label, act, listed, chosen))


def tick(label: Content, act: str, is_on: bool, /, **attributes: object) -> Html:
    state = str(is_on).lower()
    return button(label, act, class_="tick", role="checkbox", aria_checked=state, **attributes)


def whole(value: float, name: str, least: int, most: int = 1_000_000_000) -> int:
    if not least <= value <= most or value % 1:
        raise InputError(f"The {name} must be a whole number from {least:,} to {most:,}.")
    return int(value)
