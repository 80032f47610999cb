"""The Grow page: a film with one frame for the start, one for each step, and one for the end."""

from dataclasses import dataclass, replace
from typing import Self, TypeVar

import numpy as np

from treecore.cart.candidates import Candidates
from treecore.cart.nodes import Stop
from treecore.cart.rules import Rule
from treecore.cart.tree import Node, Tree
from treecore.cart.wording import answer_text
from treecore.explain.arithmetic import decimals_for, group_of, work_out
from treecore.explain.narration import (
    IMPURITY_MEANINGS,
    closing_sentence,
    gain_decimals,
    opening_sentence,
    preview_sentence,
    question,
    step_sentence,
    surrogate_sentence,
)
from treecore.explain.regions import Plane
from treecore.figures.gains import bar_list, gain_bar, gain_curve, histogram, marked_thresholds
from treecore.figures.markup import Content, Html, action, button, div, panel, span
from treecore.figures.picture import Canvas
from treecore.figures.tree_layout import Room
from treecore.figures.working import groups_table, level_table, working_table
from treecore.scenes.panels import TreeScene, TreeView, sentence
from treecore.scenes.transport import transport
from treecore.work.lazy import cached_property
from treecore.work.workspace import END, Pruning

ROOM = Room(levels=4, across=8)
MOST_BARS = 40
PANELS = ("map", "tree", "candidates", "arithmetic")


@dataclass(frozen=True)
class GrowView(TreeView):
    feature: int | None = None  # whose candidates are shown, if not the chosen one's
    candidate: int | None = None  # previewed
    panels: tuple[str, ...] = PANELS  # a lesson shows only those that it is about


View = TypeVar("View", bound=GrowView)


class GrowScene(TreeScene[View]):
    kept = (*TreeScene.kept, "panels")

    @cached_property
    def order(self) -> list[int]:
        return self.study.step_order

    @property
    def n_frames(self) -> int:
        return len(self.order) + 2

    @property
    def frame(self) -> int:
        step, last = self.workspace.step, self.n_frames - 1
        return step if 0 <= step < last else last

    @property
    def is_finished(self) -> bool:
        return self.frame > len(self.order)

    def at_frame(self, index: int) -> Self:
        moved = self.working(
            replace(self.workspace, step=index if index <= len(self.order) else END)
        )
        return moved.viewing(node=None, feature=None, candidate=None)

    @cached_property
    def tree(self) -> Tree:
        """As it stands at this frame."""
        return self.study.grown.cut(self.order[self.frame :])

    @cached_property
    def node(self) -> Node:
        """The one selected, or else the one that this step examines."""
        current = self.order[self.frame - 1] if 0 < self.frame <= len(self.order) else 0
        return self.tree.node(current if self.view.node is None else self.view.node)

    @cached_property
    def is_examined(self) -> bool:
        """Until then its gains stay hidden, so that a student can guess first."""
        return self.node.id not in self.order[self.frame :] and self.node.stop != Stop.WAITING

    @property
    def candidates(self) -> Candidates:
        return self.study.candidates(self.node)

    @cached_property
    def rule(self) -> Rule | None:
        """The split whose arithmetic is shown."""
        if self.view.candidate is not None:
            return self.candidates.rule(self.view.candidate)
        if not self.node.is_leaf:
            return self.node.rule
        is_near_miss = self.is_examined and self.node.stop in (Stop.NO_GAIN, Stop.SMALL_GAIN)
        return self.candidates.rule(self.candidates.best[0]) if is_near_miss else None

    @property
    def feature(self) -> int:
        if self.view.feature is not None:
            return self.view.feature
        if self.rule:
            return self.rule.feature
        leaders = self.candidates.leaders if self.is_examined and self.node.impurity else []
        return int(self.candidates.feature[leaders[0]]) if leaders else self.study.axes[0]

    @cached_property
    def decimals(self) -> int:
        if not self.is_examined:
            return decimals_for(self.node.impurity)
        decimals = gain_decimals(self.candidates)
        if self.view.candidate is None:
            return decimals
        rivals = self.candidates.score[[self.view.candidate, *self.candidates.best[:1]]]
        return max(decimals, decimals_for(self.node.impurity, rivals.tolist()))

    @cached_property
    def shown_plane(self) -> Plane:
        is_preview = self.rule and self.view.candidate is not None
        return self.plane(self.node, self.rule.feature if self.rule and is_preview else None)

    def html(self, canvas: Canvas) -> Html:
        label = f"Step {self.frame:,} of {len(self.order):,}" if self.frame else "Start"
        controls = transport(self.frame, self.n_frames, "Finished" if self.is_finished else label)
        bar = [controls, self.scores(self.tree), self.further_controls()]
        return self.screen(bar, sentence(self._sentence()), self.panels(canvas))

    def screen(self, bar: Content, words: Html, panels: list[Html]) -> Html:
        return div(
            "screen",
            div("bar", bar),
            words,
            div("row", panels[:2], style="--grow:1.95"),
            div("row", panels[2:], style="min-height:176px") if panels[2:] else None,
        )

    def panels(self, canvas: Canvas) -> list[Html]:
        makers = {
            "map": self.map,
            "tree": self.drawn_tree,
            "candidates": self._candidates,
            "arithmetic": self._arithmetic,
        }
        return [makers[name](canvas) for name in self.view.panels]

    def further_controls(self) -> Content:
        return None

    def _sentence(self) -> str:
        node = self.node
        if self.view.candidate is not None:
            return preview_sentence(self.candidates, self.view.candidate, self.decimals)
        if not self.frame:
            return opening_sentence(self.tree)
        if self.is_finished and self.view.node is None:
            return closing_sentence(
                self.tree, self.workspace.pruning != Pruning(), self.workspace.by_hand
            )
        if not self.is_examined and node.stop != Stop.WAITING:
            return f"This node, with {node.n_rows:,} rows, has not been examined yet."
        is_own = any(own.by_student and own.path == node.path for own in self.workspace.own)
        return step_sentence(node, self.candidates, is_own)

    @property
    def _is_focused(self) -> bool:
        is_selected = self.view.node is not None or self.view.candidate is not None
        return is_selected or 0 < self.frame <= len(self.order)

    def map(self, canvas: Canvas) -> Html:
        node, is_preview = self.node, self.view.candidate is not None
        return self.map_panel(
            canvas,
            node,
            self.shown_plane,
            is_focused=self._is_focused,
            cut=node.rule if self._is_focused and not node.is_leaf else None,
            rival=self.rule if is_preview else None,
            data_act=action("point"),
        )

    def drawn_tree(self, canvas: Canvas) -> Html:
        node = self.node
        return self.tree_panel(
            self.tree,
            self.study.grown,
            ROOM if len(self.view.panels) > 2 else Room(levels=5, across=8),
            focus=node.id,
            ringed=node.id if self._is_focused else None,
            on_click=lambda clicked: action("select", node=clicked.id),
        )

    def _candidates(self, canvas: Canvas) -> Html:
        rows, feature = self.tree.data.take(self.node.rows), self.feature
        shows_gains = self.is_examined and self.node.impurity > 0 and len(self.candidates) > 0
        if rows.features[feature].kind == "category":
            detail = self._subsets() if shows_gains else level_table(rows, feature, self.palette)
        elif shows_gains:
            cut = self.rule.threshold if self.rule and self.rule.feature == feature else None
            detail = gain_curve(self.candidates, feature, cut, self.palette, action("threshold"))
        else:
            detail = histogram(rows, feature, self.palette)
        tools: Content = None
        if shows_gains:
            notes = " ".join(self.candidates.notes)
            tools = [
                span("aside", "not every subset tried", title=notes, tabindex=0) if notes else None,
                button(f"See all {len(self.candidates):,}", action("table")),
            ]
        title = (
            "The candidates: each feature's best gain" if shows_gains else "The rows in this node"
        )
        return panel(title, div("split-view", self._feature_bars(shows_gains), detail), tools=tools)

    def _feature_bars(self, shows_gains: bool) -> Html:
        features = self.tree.data.features
        scores: dict[int, float | None] = {}
        if shows_gains:
            leaders = self.candidates.leaders
            scores = {int(self.candidates.feature[at]): self.candidates.score[at] for at in leaders}
        top = max(filter(None, scores.values()), default=0.0)
        scores |= {number: None for number in range(len(features)) if number not in scores}
        bars = [
            gain_bar(
                features[f].name,
                action("feature", feature=f),
                f == self.feature,
                score,
                top,
                self.decimals,
            )
            for place, (f, score) in enumerate(scores.items())
            if place < MOST_BARS or f == self.feature
        ]
        return bar_list(bars, "Features")

    def _subsets(self) -> Html:
        candidates, whole = self.candidates, self.candidates.spans[self.feature]
        best = whole.start + np.argsort(-candidates.score[whole], kind="stable")[:MOST_BARS]
        feature, bars = self.tree.data.features[self.feature], []
        for index, rule in zip(best.tolist(), candidates.rules(best), strict=True):
            sides = (
                answer_text(feature, rule, b).removeprefix("is ")
                for b in range(min(rule.n_branches, 8))
            )
            label = ("" if candidates.allowed[index] else "✕ ") + "  |  ".join(sides)
            is_shown = self.rule is not None and self.rule._replace(surrogates=()) in (
                rule,
                rule.mirrored(),
            )
            act, score = action("candidate", index=index), candidates.score[index]
            bars.append(
                gain_bar(label, act, is_shown, score, candidates.score.max(), self.decimals)
            )
        return bar_list(bars, f"Splits of {feature.name}")

    def _arithmetic(self, canvas: Canvas) -> Html:
        node, rule = self.node, self.rule
        if rule is None:
            table = groups_table(
                self.tree, [("This node", group_of(self.tree, node.rows))], self.decimals
            )
            meaning = div("aside meaning", IMPURITY_MEANINGS[self.tree.criterion])
            return panel("The arithmetic", div("scroll", table, meaning), class_="wide")
        table = working_table(self.tree, work_out(node, rule), self.decimals)
        stand_ins = surrogate_sentence(self.tree.data, rule)
        neighbours = [
            button(text, action("nudge", by=by), aria_label=label, title=label)
            for text, by, label in (("‹", -1, "Previous candidate"), ("›", 1, "Next candidate"))
        ]
        is_preview = self.view.candidate is not None
        back = button("Back to the step", action("unpreview")) if is_preview else None
        return panel(
            f"The arithmetic: {question(self.tree.data, rule)}",
            div(
                "scroll", table, div("aside meaning", stand_ins) if stand_ins else None, tabindex=0
            ),
            tools=[back, neighbours],
            class_="wide",
        )

    def on_select(self, node: int) -> Self:
        return self.viewing(node=int(self.tree.holder[node]), feature=None, candidate=None)

    def on_point(self, x: float, y: float) -> Self:
        return self.on_select(self.shown_plane.leaf_at(self.tree, (x, y)).id)

    def on_feature(self, feature: int) -> Self:
        leaders = self.candidates.leaders if self.is_examined and self.node.impurity else []
        best = next((at for at in leaders if self.candidates.feature[at] == feature), None)
        return self.viewing(feature=feature, candidate=best)

    def on_candidate(self, index: int) -> Self:
        return self.viewing(feature=None, candidate=index)

    def on_unpreview(self) -> Self:
        return self.viewing(feature=None, candidate=None)

    def on_threshold(self, x: float) -> Self:
        indices, thresholds = marked_thresholds(self.candidates, self.feature)
        if not len(indices):
            return self
        nearest = np.lexsort((-self.candidates.score[indices], np.abs(thresholds - x)))[0]
        return self.on_candidate(int(indices[nearest]))

    def on_nudge(self, by: int) -> Self:
        start = self.view.candidate
        if start is None:
            start = int(self.candidates.best[0]) if len(self.candidates.best) else 0
        return self.on_candidate((start + by) % len(self.candidates))
