"""The Grow page with "Your turn": the student proposes a split before seeing any gain."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from treecore.cart.rules import Rule
from treecore.cart.tree import Node
from treecore.cart.wording import value_text
from treecore.errors import InputError
from treecore.explain.arithmetic import counted, decimals_for, fixed, work_out
from treecore.explain.narration import question
from treecore.figures.gains import bar_list, gain_bar, histogram
from treecore.figures.markup import Content, Html, action, button, div, panel, slider, span, toggle
from treecore.figures.picture import Canvas
from treecore.figures.working import working_table
from treecore.scenes.grow import ROOM, GrowScene, GrowView
from treecore.scenes.panels import sentence
from treecore.scenes.scoreboard import scoreboard
from treecore.work import own_splits
from treecore.work.lazy import cached_property
from treecore.work.own_splits import Options, Proposal, first_proposal
from treecore.work.workspace import Workspace

MOST_CHIPS = 200


@dataclass(frozen=True)
class TurnView(GrowView):
    proposal: Proposal | None = None


class TurnScene(GrowScene[TurnView]):
    def at_frame(self, index: int) -> Self:
        return super().at_frame(index).viewing(proposal=None)

    @property
    def proposal(self) -> Proposal:
        assert self.view.proposal
        return self.view.proposal

    @cached_property
    def options(self) -> Options:
        return Options(self.tree.node(self.proposal.node), self.proposal.feature)

    @cached_property
    def proposed(self) -> Rule | None:
        return self.options.rule(self.proposal)

    @cached_property
    def best(self) -> Rule | None:
        candidates = self.study.candidates(self.options.node)
        return candidates.rule(candidates.best[0]) if len(candidates.best) else None

    # Between turns

    def further_controls(self) -> Content:
        if self.tree.is_split.sum() >= own_splits.MOST_SPLITS:
            hint, is_open = "Step back to a smaller tree to take a turn", False
        else:
            hint = "Choose the next split yourself"
            is_open = bool(
                self.tree.grown.impurity[self.tree.leaf_ids].any() or self.view.node is not None
            )
        own, by_hand = self.workspace.own, self.workspace.by_hand
        return [
            button(
                "Your turn",
                action("turn"),
                title=hint,
                disabled=not is_open,
                class_="primary" if by_hand else None,
            ),
            button("Let the algorithm finish", action("finish")) if by_hand else None,
            button("Undo", action("undo"), title="Take back your last split") if own else None,
            button("Reset", action("reset"), title="Take back all your splits") if own else None,
        ]

    def panels(self, canvas: Canvas) -> list[Html]:
        if self.workspace.own and self.is_finished and self.view == self.at_frame(self.frame).view:
            return [self.map(canvas), self.drawn_tree(canvas), *scoreboard(self.study)]
        return super().panels(canvas)

    # During a turn

    def html(self, canvas: Canvas) -> Html:
        if self.view.proposal is None:
            return super().html(canvas)
        node, is_committed = self.options.node, self.proposal.is_committed
        placing: dict[str, Any] = {}
        if not is_committed:
            placing = {"data_act": action("place"), "data_drag": not self.options.is_category}
        plane = self.plane(node, self.proposal.feature)
        rival = self.best if is_committed and self.best != self.proposed else None
        top = [
            self.map_panel(canvas, node, plane, cut=self.proposed, rival=rival, **placing),
            self.tree_panel(
                self.tree, self.tree, ROOM, focus=node.id, ringed=node.id,
                on_click=lambda leaf: action("select", node=leaf.id) if leaf.is_leaf else None,
            ),
        ]  # fmt: skip
        controls, words, below = self._verdict() if is_committed else self._asking()
        leave = button("Cancel", action("cancel"))
        bar = [
            span("position", "Your turn"),
            controls,
            leave,
            span("spacer"),
            self.scores(self.tree),
        ]
        return self.screen(bar, sentence(words), [*top, *below])

    def _asking(self) -> tuple[Content, str, list[Html]]:
        node, features = self.options.node, self.tree.data.features
        how = "drag the cut on the map or the histogram, or use the slider"
        if self.options.is_category:
            how = "choose the levels that go left"
        if self.options.is_branch_for_each:
            how = "each of its levels gets a branch"
        words = (
            f"Split these {counted(node.n_rows, 'row')} into the least mixed groups you can. "
            f"Pick a feature; {how}."
        )
        names = [
            gain_bar(
                feature.name,
                action("try_feature", feature=number),
                number == self.proposal.feature,
                None,
                0,
                0,
            )
            for number, feature in enumerate(features)
        ]
        chooser = div("split-view", bar_list(names, "Features"), self._placer())
        missing = None
        if self.options.places_missing and not self.options.is_branch_for_each:
            missing = toggle(
                "Missing values go left", action("missing"), self.proposal.missing == 0
            )
        counts = div("aside meaning", "Each side needs at least one row.")
        if self.proposed:
            counts = div(
                "scroll",
                working_table(self.tree, work_out(node, self.proposed), 0, with_gain=False),
            )
        commit = button(
            "Check my split", action("commit"), class_="primary", disabled=not self.proposed
        )
        asked = f": {question(self.tree.data, self.proposed)}" if self.proposed else ""
        below = [
            panel("Choose a split", chooser, tools=missing),
            panel(f"Your split{asked}", counts, class_="wide"),
        ]
        return commit, words, below

    def _placer(self) -> Html:
        options, feature = self.options, self.tree.data.features[self.proposal.feature]
        if len(options.values) < 2:
            return div(
                "aside meaning", f"These rows have no two values of {feature.name} to cut between."
            )
        if options.is_category:
            chips = [
                toggle(
                    value_text(feature, code),
                    action("level", code=code),
                    code in self.proposal.levels or options.is_branch_for_each,
                    disabled=options.is_branch_for_each,
                )
                for code in map(int, options.values[:MOST_CHIPS])
            ]
            return div("chips scroll", chips, role="group", aria_label="Levels that go left")
        assert self.proposed
        rows = self.tree.data.take(options.node.rows)
        cut = self.proposed.threshold
        return div(
            "placer",
            histogram(rows, self.proposal.feature, self.palette, cut, action("place_along")),
            slider(
                "Where to cut", action("slide"), self.proposal.place, len(options.thresholds) - 1,
                aria_valuetext=question(rows, self.proposed),
            ),
        )  # fmt: skip

    def _verdict(self) -> tuple[Content, str, list[Html]]:
        assert self.proposed
        node, data = self.options.node, self.tree.data
        candidates, is_ratio = self.study.candidates(node), self.tree.criterion == "gain_ratio"
        rules = {"Your split": self.proposed} | ({"The best split": self.best} if self.best else {})
        workings = {name: work_out(node, rule) for name, rule in rules.items()}
        scores = [w.gain_ratio if is_ratio else w.gain for w in workings.values()]
        decimals, rank = decimals_for(node.impurity, scores), candidates.rank_of(scores[0])
        name, count = "gain ratio" if is_ratio else "gain", int(candidates.allowed.sum())
        words = f"Your {name} is {fixed(scores[0], decimals)}, and no allowed split does better."
        if rank > 1 and self.best:
            words = (
                f"Your {name} is {fixed(scores[0], decimals)}, which ranks {rank:,} of "
                f"{max(count, rank):,}. The best, “{question(data, self.best)}”, "
                f"has {fixed(scores[1], decimals)}."
            )
        elif max(scores) <= candidates.tolerance:
            words = f"Your {name} is 0, like every split here. It may still set up good ones below."
        controls = [
            button("Keep mine", action("keep", mine=True), class_="primary"),
            button("Take the best", action("keep", mine=False)) if rank > 1 else None,
            button("Try again", action("retry")),
        ]
        below = [
            panel(
                f"{title}: {question(data, working.rule)}",
                div("scroll", working_table(self.tree, working, decimals), tabindex=0),
            )
            for title, working in workings.items()
        ]
        return controls, words, below

    def _proposing(self, **changes: Any) -> Self:
        return self.viewing(proposal=replace(self.proposal, **changes))

    def _starting_at(self, leaves: list[Node]) -> Self:
        proposals = (first_proposal(leaf, self.study.axes) for leaf in leaves)
        proposal = next(filter(None, proposals), None)
        if proposal is None:
            raise InputError(
                "No split can help there: the rows are pure, or alike in every feature."
            )
        return self.viewing(proposal=proposal, node=None, feature=None, candidate=None)

    def _finished(self, workspace: Workspace) -> Self:
        changed = self.working(workspace)
        return changed.at_frame(changed.n_frames - 1)

    def on_turn(self) -> Self:
        if self.view.node is not None and not self.node.is_leaf:
            # Go back to just before this node was split.
            earlier = self.at_frame(self.order.index(self.node.id))
            return earlier._starting_at([earlier.tree.node(self.node.id)])
        if self.view.node is not None:
            return self._starting_at([self.node])
        error = self.tree.grown.error
        return self._starting_at(sorted(self.tree.leaves, key=lambda leaf: -error[leaf.id]))

    def on_select(self, node: int) -> Self:
        if self.view.proposal is None:
            return super().on_select(node)
        below = [leaf for leaf in self.tree.leaves if node in (above.id for above in leaf.lineage)]
        return self._starting_at(below)

    def on_try_feature(self, feature: int) -> Self:
        return self.viewing(proposal=Options(self.options.node, feature).first())

    def on_place(self, x: float, y: float) -> Self:
        axes = self.plane(self.options.node, self.proposal.feature).axes
        side = [along.index for along in axes].index(self.proposal.feature)
        if self.options.is_category:
            code = axes[side].value_at((x, y)[side])
            return self.on_level(int(code)) if code in self.options.values else self
        return self.on_place_along((x, y)[side])

    def on_place_along(self, x: float) -> Self:
        # Between the two values that the pointer lies between.
        last = len(self.options.thresholds) - 1
        return self.on_slide(
            int(np.clip(np.searchsorted(self.options.values, x) - 1, 0, max(last, 0)))
        )

    def on_slide(self, value: int) -> Self:
        return self._proposing(place=value)

    def on_level(self, code: int) -> Self:
        return self._proposing(levels=tuple(sorted(set(self.proposal.levels) ^ {code})))

    def on_missing(self) -> Self:
        return self._proposing(missing=1 - self.proposal.missing)

    def on_commit(self) -> Self:
        return self._proposing(is_committed=bool(self.proposed))

    def on_retry(self) -> Self:
        return self._proposing(is_committed=False)

    def on_cancel(self) -> Self:
        return self.viewing(proposal=None)

    def on_keep(self, mine: bool) -> Self:
        rule = self.proposed if mine else self.best
        assert rule
        return self._finished(own_splits.keeping(self.workspace, self.options.node, rule, mine))

    def on_finish(self) -> Self:
        return self._finished(own_splits.finishing(self.workspace))

    def on_undo(self) -> Self:
        return self._finished(own_splits.undoing(self.workspace))

    def on_reset(self) -> Self:
        return self.working(self.workspace.with_own((), by_hand=False)).at_frame(0)
