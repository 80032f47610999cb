"""Which nodes of a tree to draw, and where."""

from collections import Counter, deque
from collections.abc import Mapping
from dataclasses import dataclass

from treecore.cart.tree import Node

GAP = 8
MOST_BRANCHES = 40  # drawn under one node; an identifier column can have thousands


@dataclass(frozen=True)
class Room:
    """How much of a tree fits on one page before its deeper branches are folded."""

    levels: int
    across: int
    nodes: int = 10_000


EVERYTHING = Room(levels=60, across=400, nodes=800)


def page_from(top: Node, room: Room) -> dict[int, list[int]]:
    """The drawn children of each drawn node, parents first. A folded node has none."""
    page: dict[int, list[int]] = {top.id: []}
    across: Counter[int] = Counter()
    queue = deque([top])
    while queue:
        node = queue.popleft()
        children, level = node.children[:MOST_BRANCHES], node.depth - top.depth + 1
        fits = level < room.levels and across[level] + len(children) <= room.across
        if node == top or (fits and len(page) < room.nodes):
            across[level] += len(children)
            page[node.id] = [child.id for child in children]
            page |= {child.id: [] for child in children}
            queue += children
    return page


def page_showing(focus: Node, room: Room) -> dict[int, list[int]]:
    """The first page on the way down that holds the node with its children.

    Pages depend on the tree alone, so nodes stay put for as long as the focus is on one page.
    """
    lineage = focus.lineage
    page = page_from(lineage[0], room)
    for above, node in zip([lineage[0], *lineage], lineage, strict=False):
        if node.id not in page or not (page[node.id] or node.is_leaf):
            # Starting from the parent keeps a little of the way here in sight.
            page = page_from(above, room)
            if node.id not in page or not (page[node.id] or node.is_leaf):
                page = page_from(node, room)
    return page


def centres(page: Mapping[int, list[int]], widths: Mapping[int, float]) -> dict[int, float]:
    """Each node's x. Branches slide together until their outlines nearly touch."""
    offset: dict[int, float] = {}
    outlines: dict[int, list[tuple[float, float]]] = {}  # left and right edge at each depth
    for node, children in reversed(list(page.items())):
        below: list[tuple[float, float]] = []
        for child in children:
            outline = outlines.pop(child)
            overlaps = (old[1] - new[0] + GAP for old, new in zip(below, outline, strict=False))
            offset[child] = shift = max(overlaps, default=0.0)
            moved = [(left + shift, right + shift) for left, right in outline]
            shared = [(old[0], new[1]) for old, new in zip(below, moved, strict=False)]
            below = shared + below[len(shared) :] + moved[len(shared) :]
        middle = (offset[children[0]] + offset[children[-1]]) / 2 if children else 0.0
        for child in children:
            offset[child] -= middle
        own = (-widths[node] / 2, widths[node] / 2)
        outlines[node] = [own, *((left - middle, right - middle) for left, right in below)]
    x = {next(iter(page)): 0.0}
    for node, children in page.items():
        x |= {child: x[node] + offset[child] for child in children}
    return x
