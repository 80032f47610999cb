"""A tree as SVG. Text scales with the drawing, so it cannot overlap at any zoom."""

import math
import unicodedata
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property, lru_cache

from treecore.cart.tree import Node, Tree
from treecore.cart.wording import answer_text
from treecore.explain.arithmetic import (
    IMPURITY_NAMES,
    amount,
    counted,
    prediction_text,
)
from treecore.figures.markup import Html, join, tag
from treecore.figures.palette import ACCENT, Palette
from treecore.figures.tree_layout import EVERYTHING, Room, centres, page_showing

FONT, SMALL_FONT = 15, 13.5
HEIGHT, PITCH = 46, 90  # of a node, and from one level to the next
WIDEST = 140
LEAST_VIEW = (480, 220)  # keeps a tree of three nodes from being blown up
PAPER = "fill:var(--paper,#fff)"


@dataclass(frozen=True, eq=False)
class TreeDrawing:
    """`tree` is drawn in the places that its nodes have in `whole`, so that they stay put."""

    tree: Tree
    whole: Tree
    room: Room = EVERYTHING
    focus: int = 0  # its page is the one drawn
    ringed: int | None = None
    lit: Collection[int] = ()  # a path to light up; other nodes fade
    shows_cuts: bool = False  # mark the leaves of `tree` that are splits in `whole`
    on_click: Callable[[Node], str | None] | None = None  # gives the action
    on_unfold: Callable[[Node], str] | None = None  # likewise, for folded branches
    with_legend: bool = False
    colours: Palette | None = None  # if not the tree's own
    least_view: tuple[int, int] = LEAST_VIEW

    @cached_property
    def palette(self) -> Palette:
        return self.colours or Palette.of(self.tree.data)

    @cached_property
    def page(self) -> dict[int, list[int]]:
        return page_showing(self.whole.node(self.focus), self.room)

    @property
    def top(self) -> Node:
        return self.tree.node(next(iter(self.page)))

    @property
    def is_partial(self) -> bool:
        return len(self.page) < self.whole.n_leaves + int(self.whole.is_split.sum())

    def svg(self) -> Html:
        nodes = [self.whole.node(node) for node in self.page]
        boxes = {node.id: self._box_width(node) for node in nodes}
        answers = {node.id: _fit(_answer(node), WIDEST, SMALL_FONT) for node in nodes}
        if above := self.top.parent:
            way = f"Depth {self.top.depth}, after {above.feature.name}: {_answer(self.top)}"
            answers[self.top.id] = _fit(way, 3 * WIDEST, SMALL_FONT)
        widths = {n: max(boxes[n], _width(answers[n], SMALL_FONT) + 6) for n in self.page}
        x = centres(self.page, widths)
        y = {node.id: float(node.depth - self.top.depth) * PITCH for node in nodes}
        shown = [self.tree.node(n) for n in self.page if self.tree.holder[n] == n]
        edges = [self._edge(node, x, y) for node in shown if node != self.top]
        # An empty group holds each absent node's place, so the keyboard's focus stays on its node.
        drawn = dict.fromkeys(self.page, tag("g"))
        drawn |= {n.id: self._node(n, x[n.id], y[n.id], boxes[n.id], answers[n.id]) for n in shown}
        left = min(x[n] - widths[n] / 2 for n in x) - 8
        width = max(x[n] + widths[n] / 2 for n in x) + 8 - left
        top = -24.0 if self.top.id else -8.0
        has_foot = self.shows_cuts or self.is_partial
        height = max(y.values()) + HEIGHT + (28 if has_foot else 8) - top
        spare = max(0, self.least_view[0] - width)
        left, width = left - spare / 2, width + spare
        legend, legend_height = self._legend(left + 8, top + height, width - 16)
        height = max(height + legend_height, self.least_view[1])
        view = f"{left:.0f} {top:.0f} {width:.0f} {height:.0f}"
        return tag(
            "svg", tag("g", edges), drawn.values(), legend,
            xmlns="http://www.w3.org/2000/svg", viewBox=view, data_zoom=f"{view} {self.top.id}",
            width=round(width), height=round(height), role="group",
            aria_label=f"A decision tree with {counted(self.tree.n_leaves, 'leaf', 'leaves')}",
            font_family="'Source Sans', Arial, Helvetica, sans-serif", font_size=SMALL_FONT,
            text_anchor="middle", fill="currentColor",
        )  # fmt: skip

    def _box_width(self, node: Node) -> float:
        """Wide enough for the node both as a leaf and as a split."""
        titles = [self._leaf_title(node), "" if node.is_leaf else _split_title(node)]
        needed = [_width(title, FONT) for title in titles]
        padding = 16 if self.with_legend else 6  # a saved picture may be shown in a wider font
        return max(48.0, *needed, _width(self._tally(node), SMALL_FONT)) + padding

    def _leaf_title(self, node: Node) -> str:
        text = _fit(prediction_text(node), 84 if self.palette.names else 200, FONT)
        return f"{self.palette.glyph(int(node.prediction))} {text}" if self.palette.names else text

    def _tally(self, node: Node) -> str:
        if 0 < len(node.counts) <= 4:
            return " · ".join(f"{count:,}" for count in node.counts.tolist())
        return counted(node.n_rows, "row")

    def _fade(self, node: Node) -> str | None:
        return "0.3" if self.lit and node.id not in self.lit else None

    def _edge(self, node: Node, x: dict[int, float], y: dict[int, float]) -> Html:
        parent = int(self.tree.grown.parent[node.id])
        start, end = y[parent] + HEIGHT, y[node.id] - 20
        middle = (start + end) / 2
        is_lit = node.id in self.lit
        return tag(
            "path",
            d=f"M{x[parent]:.1f} {start}C{x[parent]:.1f} {middle} {x[node.id]:.1f} {middle} "
            f"{x[node.id]:.1f} {end}",
            fill="none", stroke=ACCENT if is_lit else "#8c8c8c", opacity=self._fade(node),
            stroke_opacity="0.9" if is_lit else "0.6",
            stroke_width=1.2 + is_lit + 8 * node.n_rows / self.top.n_rows,
        )  # fmt: skip

    def _node(self, node: Node, x: float, y: float, width: float, answer: str) -> Html:
        colour, left = self.palette.colour(node.prediction), -width / 2
        box = {"x": left, "y": 0, "width": width, "height": HEIGHT, "rx": 7}
        title = self._leaf_title(node) if node.is_leaf else _split_title(node)
        heading = join(title)
        if node.is_leaf and self.palette.names:
            heading = join(tag("tspan", title[0], fill=colour), title[1:])
        is_cut = self.shows_cuts and node.is_leaf and self.whole.is_split[node.id]
        ring = {"x": left - 3, "y": -3, "width": width + 6, "height": HEIGHT + 6, "rx": 10}
        summary = describe(node)
        act = self.on_click(node) if self.on_click else None
        body = tag(
            "g",
            tag("title", summary),
            tag("rect", style=PAPER, **box),
            tag(
                "rect", class_="box", fill=colour, fill_opacity="0.16" if node.is_leaf else "0",
                stroke=colour if node.is_leaf else "#8c8c8c", stroke_width=1.3,
                stroke_dasharray="5 3" if is_cut else None, **box,
            ),
            tag("rect", fill="none", stroke=ACCENT, stroke_width=3, **ring)
            if node.id == self.ringed
            else None,
            tag("text", heading, y=17, font_size=FONT, font_weight="bold"),
            self._bar(node, left + 6, width - 12),
            tag("text", self._tally(node), y=41),
            tag("text", answer, y=-7.0) if answer else None,
            class_="node", data_node=node.id, data_act=act, aria_label=summary,
            role="button" if act else "img", tabindex=0 if act else None,
        )  # fmt: skip
        return tag(
            "g", body, self._foot(node, bool(is_cut), act),
            transform=f"translate({x:.1f} {y:.0f})", opacity=self._fade(node),
        )  # fmt: skip

    def _bar(self, node: Node, left: float, width: float) -> list[Html]:
        colours = self.palette.colours or [self.palette.colour(node.prediction)]
        shares = (node.counts / node.n_rows).tolist() or [1.0]
        parts = []
        for colour, share in zip(colours, shares, strict=True):
            if share:
                parts.append(tag("rect", x=left, y=22, width=width * share, height=6, fill=colour))
                left += width * share
        return parts

    def _foot(self, node: Node, is_cut: bool, act: str | None) -> Html | None:
        """Say what lies below a node but is not drawn."""
        if is_cut:
            return tag("text", "✂ cut", y=HEIGHT + 17, data_act=act)
        hidden = len(node.children) - len(self.page[node.id])
        if hidden <= 0:
            return None
        if self.page[node.id]:
            return tag("text", f"{hidden:,} more branches", x=70, y=HEIGHT + 2, text_anchor="start")
        leaves = int(self.tree.grown.is_within(self.tree.leaf_ids, node.id).sum())
        unfold = self.on_unfold(node) if self.on_unfold else None
        return tag(
            "text", tag("title", f"{leaves:,} leaves are folded away below"), f"▾ {leaves:,} more",
            y=HEIGHT + 17, class_="fold", data_act=unfold,
            role=unfold and "button", tabindex=unfold and "0",
        )  # fmt: skip

    def _legend(self, left: float, top: float, width: float) -> tuple[list[Html], float]:
        if not self.with_legend:
            return [], 0
        target = _fit(self.tree.data.target, 170, SMALL_FONT)
        lines = [f"A leaf predicts the mean {target} of its training rows."]
        if self.palette.names:
            lines = [f"Numbers count training rows. Classes of {target}:"]
        if self.is_partial:
            count = self.tree.n_leaves
            lines.insert(0, f"With {count:,} leaves this tree is too large: some are folded away.")
        entries = [
            tag("text", line, x=left, y=top + 18 * (at + 1), text_anchor="start")
            for at, line in enumerate(lines)
        ]
        x, y = 0.0, 18.0 * (len(lines) + bool(self.palette.names))
        for place, name in enumerate(self.palette.names):
            label = " " + _fit(name, 300, SMALL_FONT)
            needed = _width(label, SMALL_FONT) + 28
            x, y = (0.0, y + 18) if x + needed > width else (x, y)
            mark = tag("tspan", self.palette.glyph(place), fill=self.palette.colours[place])
            entries.append(tag("text", mark, label, x=left + x, y=top + y, text_anchor="start"))
            x += needed
        return entries, y + 8


def tree_svg(tree: Tree) -> str:
    """The whole tree as a picture that stands alone."""
    look = '<svg style="background:#fff;color:#222;max-width:100%;height:auto"'
    return TreeDrawing(tree, tree, with_legend=True).svg().replace("<svg", look, 1)


def describe(node: Node) -> str:
    """Everything about a node, unshortened."""
    data, parent = node.tree.data, node.parent
    lines = [f"Node {node.number}: {counted(node.n_rows, 'row')}"]
    if parent:
        lines[0] += (
            f", where {parent.feature.name} {answer_text(parent.feature, parent.rule, node.branch)}"
        )
    if not data.classes:
        lines.append(f"Mean {prediction_text(node)}")
    counts = zip(data.class_names, node.counts.tolist(), strict=True)
    lines.append(", ".join(f"{name}: {count:,}" for name, count in counts if count))
    lines.append(f"{IMPURITY_NAMES[node.tree.criterion]} {amount(node.impurity)}")
    lines.append(
        f"Predicts {prediction_text(node)}" if node.is_leaf else f"Asks about {node.feature.name}"
    )
    return "\n".join(filter(None, lines))


def _split_title(node: Node) -> str:
    number = f"{node.number}) " if node.tree.settings.left_child == "low_mean" else ""
    return number + _fit(node.feature.name, WIDEST, FONT) + "?"


def _answer(node: Node) -> str:
    if not (parent := node.parent):
        return ""
    return answer_text(parent.feature, parent.rule, node.branch).removeprefix("is ")


@lru_cache(maxsize=512)
def _letter_width(letter: str) -> float:
    """In ems, erring on the wide side for Arial and its stand-ins."""
    if letter in " iljtfrI.,:;'!|()·":
        return 0.33
    if letter in "mwMW@%…" or unicodedata.east_asian_width(letter) in "WF" or letter >= "■":
        return 1.0
    return 0.72 if letter.isupper() else 0.57


def _width(text: str, size: float) -> float:
    return size * math.fsum(map(_letter_width, text))


def _fit(text: str, width: float, size: float) -> str:
    """Shortened in the middle, since names often differ only at their ends."""
    text = " ".join(text.split())
    if _width(text, size) <= width:
        return text
    for kept in range(min(len(text), 40), 2, -1):
        short = text[: kept - kept // 3] + "…" + text[-(kept // 3) :]
        if _width(short, size) <= width:
            break
    return short
