"""Plain tables, and buttons that turn the pages of a long one."""

from collections.abc import Collection, Iterable, Sequence

from treecore.figures.markup import Content, Html, action, button, join, span, tag


def listing(
    heads: Sequence[Content], rows: Iterable[Sequence[Content]], texts: Collection[int] = ()
) -> Html:
    """The first cell of a row names it. Columns in `texts` hold words, and the rest numbers."""
    kinds = ["text" if at in texts else None for at in range(len(heads))]
    head = [tag("th", h, scope="col", class_=kind) for h, kind in zip(heads, kinds, strict=True)]
    body = (
        tag(
            "tr",
            tag("th", first, scope="row"),
            (tag("td", cell, class_=kind) for cell, kind in zip(rest, kinds[1:], strict=True)),
        )
        for first, *rest in rows
    )
    return tag("table", tag("thead", tag("tr", head)), tag("tbody", body), class_="listing ruled")


def page_of(count: int, size: int, page: int) -> range:
    """The places on one page, or on the last if there are not so many pages."""
    start = min(page, max(count - 1, 0) // size) * size
    return range(start, min(start + size, count))


def pager(count: int, size: int, page: int) -> Html | None:
    """Its buttons call `on_page(page)`."""
    if count <= size:
        return None
    shown = page_of(count, size, page)
    back, forward = (
        button(sign, action("page", page=shown.start // size + by), aria_label=label, disabled=off)
        for sign, by, label, off in (
            ("‹", -1, "Previous page", not shown.start),
            ("›", 1, "Next page", shown.stop == count),
        )
    )
    place = span("aside label", f"{shown.start + 1:,} to {shown.stop:,} of {count:,}")
    return join(back, place, forward)


def meter(share: float, text: Content) -> Html:
    """A bar as long as `share`, with its figure beside it."""
    fill = span("fill", style=f"width:{100 * max(share, 0):.1f}%")
    return span("meter", span("track", fill, aria_hidden="true"), span("reading", text))
