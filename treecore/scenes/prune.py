"""Pruning by hand: click a node to cut it, or slide along the cost-complexity path."""

from dataclasses import dataclass
from typing import Self

from treecore.cart.tree import Node
from treecore.explain.arithmetic import amount, counted, percent
from treecore.figures.errors import (
    error_layout,
    error_line,
    leaves_axis,
    subtree_near,
    subtrees_drawn,
)
from treecore.figures.markup import Html, action, button, div, panel, slider, span
from treecore.figures.matrices import confusion_table, predicted_against_actual, score_text
from treecore.figures.picture import Canvas, Figure
from treecore.figures.tree_layout import Room
from treecore.scenes.panels import TreeScene, TreeView, sentence
from treecore.scoring.metrics import Outcome, path_errors
from treecore.work.lazy import cached_property
from treecore.work.workspace import Pruning

ROOM = Room(levels=4, across=9)


@dataclass(frozen=True)
class PruneView(TreeView):
    earlier: tuple[Pruning, ...] = ()  # for undo
    is_sliding: bool = False  # one drag of the slider is one step to undo


class PruneScene(TreeScene[PruneView]):
    @cached_property
    def outcomes(self) -> tuple[Outcome, Outcome]:
        return self.study.outcomes(self.study.tree)

    @cached_property
    def node(self) -> Node:
        tree = self.study.tree
        return tree.node(tree.holder[self.view.node or 0])

    def html(self, canvas: Canvas) -> Html:
        study, node = self.study, self.node
        is_selected = self.view.node is not None
        tree = self.tree_panel(
            study.tree,
            study.grown,
            ROOM,
            focus=self._focus,
            ringed=node.id if is_selected else None,
            shows_cuts=True,
            on_click=self._click_action,
        )
        plane = self.map_panel(
            canvas, node, self.plane(node), is_focused=False, data_act=action("point")
        )
        curve = panel(
            "Error and size", canvas.figure("errors", self._curve(), data_act=action("size"))
        )
        results = [
            self._results(canvas, name, outcome)
            for name, outcome in zip(("Train", "Test"), self.outcomes, strict=True)
        ]
        return div(
            "screen",
            self._controls(),
            div("row", tree, plane, style="--grow:1.7"),
            div("row", curve, results, style="min-height:200px"),
        )

    @property
    def _focus(self) -> int:
        """A node that was just cut keeps its page, so that it can be clicked again."""
        node = self.node
        return node.parent.id if node.is_leaf and node.parent else node.id

    def _click_action(self, node: Node) -> str:
        return action("toggle" if self.study.grown.is_split[node.id] else "select", node=node.id)

    def _controls(self) -> Html:
        path, pruning = self.study.path, self.workspace.pruning
        leaves = counted(self.study.tree.n_leaves, "leaf", "leaves")
        at = min(pruning.subtree, len(path) - 1)
        uses_alpha = self.workspace.settings.risk == "impurity"
        cost = f"alpha {amount(path.alpha[at])}" if uses_alpha else f"cp {amount(path.cp[at])}"
        return div(
            "bar",
            sentence(self._sentence()),
            span("aside", "Prune weakest first"),
            slider(
                "Prune the weakest links first", action("slide"), at, len(path) - 1,
                aria_valuetext=leaves, disabled=len(path) == 1, style="flex:0 1 200px",
            ),
            span("position", leaves, title=f"The cost of a leaf at this point: {cost}"),
            button("Undo", action("undo"), disabled=not self.view.earlier),
            button("Reset", action("reset"), disabled=pruning == Pruning()),
        )  # fmt: skip

    def _sentence(self) -> str:
        study = self.study
        if study.grown.n_leaves == 1:
            return "This tree is a single leaf, so there is nothing to prune. Loosen Settings."
        removed = study.grown.n_leaves - study.tree.n_leaves
        if not removed:
            return "Click a node to cut off everything below it. Click it again to restore it."
        which = 1 if study.test.n_rows else 0
        before, after = (score_text(o[which]) for o in (study.outcomes(study.grown), self.outcomes))
        measure = ("training", "test")[which] + (" accuracy" if study.train.classes else " RMSE")
        fewer = counted(removed, "leaf", "leaves")
        if before == after:
            return f"With {fewer} fewer, {measure} is still {after}."
        return f"With {fewer} fewer, {measure} goes from {before} to {after}."

    def _curve(self) -> Figure:
        study = self.study

        def lines() -> list[dict[str, object]]:
            path = study.path
            drawn = subtrees_drawn(len(path))
            train = path_errors(path, study.train, study.grown.home)
            test = path_errors(path, study.test, study.test_home)
            return [
                error_line(name, path.leaves[drawn], errors[drawn])
                for name, errors in (("train", train), ("test", test))
                if errors is not None
            ]

        errors = [outcome.error for outcome in self.outcomes if outcome.error is not None]
        now = {
            "type": "scatter",
            "mode": "markers",
            "name": "this tree",
            "x": [study.tree.n_leaves] * len(errors),
            "y": errors,
            "hoverinfo": "skip",
            "marker": {"symbol": "circle-open", "size": 14, "line": {"width": 2.5}},
        }
        said = " and ".join(map(percent if study.train.classes else amount, errors))
        return Figure(
            [*study.remember("error lines", study.growth_key, lines), now],
            error_layout(study.train, leaves_axis(study.grown.n_leaves)),
            f"Training and test error against the number of leaves. For this tree: {said}.",
        )

    def _results(self, canvas: Canvas, name: str, outcome: Outcome) -> Html:
        if not outcome.data.n_rows:
            return panel(name, div("aside", self.study.holdout.note))
        if not outcome.data.classes:
            figure = canvas.figure(name, predicted_against_actual(outcome, self.palette))
            return panel(f"{name}: RMSE {score_text(outcome)}", figure)
        table = confusion_table(outcome.confusion, self.palette)
        return panel(f"{name}: {score_text(outcome)} right", table, class_=name.lower())

    def _pruned(self, pruning: Pruning, is_sliding: bool = False) -> Self:
        earlier = self.view.earlier
        if not (is_sliding and self.view.is_sliding and not self.workspace.pruning.toggled):
            earlier = (*earlier[-99:], self.workspace.pruning)
        changed = self.working(self.workspace.with_pruning(pruning))
        return changed.viewing(earlier=earlier, is_sliding=is_sliding)

    def on_toggle(self, node: int) -> Self:
        pruning = self.workspace.pruning.toggling(self.study.grown.node(node).path)
        return self._pruned(pruning).viewing(node=node)

    def on_slide(self, value: int) -> Self:
        return self._pruned(Pruning(value), is_sliding=True).viewing(node=None)

    def on_size(self, x: float, y: float) -> Self:
        return self._pruned(Pruning(subtree_near(self.study.path.leaves, x))).viewing(node=None)

    def on_point(self, x: float, y: float) -> Self:
        return self.on_select(self.plane(self.node).leaf_at(self.study.tree, (x, y)).id)

    def on_reset(self) -> Self:
        return self._pruned(Pruning()).viewing(node=None)

    def on_undo(self) -> Self:
        if not self.view.earlier:
            return self
        undone = self.working(self.workspace.with_pruning(self.view.earlier[-1]))
        return undone.viewing(earlier=self.view.earlier[:-1], is_sliding=False)
