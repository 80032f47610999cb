"""The overfitting picture: stopping early at each depth, beside pruning afterwards."""

import math
from dataclasses import replace
from typing import Self

import numpy as np

from treecore.cart.arrays import Floats, Ints
from treecore.cart.settings import Settings
from treecore.explain.arithmetic import counted
from treecore.figures.errors import error_layout, error_line, leaves_axis, subtrees_drawn
from treecore.figures.markup import Content, Html, action, div, panel, tag
from treecore.figures.picture import Canvas, Figure, Spec, axis
from treecore.figures.validation import LOWEST, error_name, error_text, marker, validated_line
from treecore.scenes.sizing import SizingScene
from treecore.scoring.tuning import DepthCurve
from treecore.scoring.validation import CrossValidation
from treecore.work.lazy import cached_property
from treecore.work.sizing import algorithms, place_on_path, unlimited
from treecore.work.workspace import Workspace


class DepthScene(SizingScene):
    @property
    def tried_settings(self) -> Settings:
        return unlimited(self.workspace.settings)

    @cached_property
    def curve(self) -> DepthCurve:
        return self.plan.by_depth(self.study)

    @property
    def stopped(self) -> Workspace:
        settings = replace(self.tried_settings, max_depth=self.curve.best_depth)
        return algorithms(self.workspace, settings)

    @property
    def pruned(self) -> Workspace:
        return algorithms(self.workspace, self.tried_settings, self.curve.pruned.minimum)

    def results(self, canvas: Canvas) -> tuple[str, Content]:
        note = (
            f"{self.method(self.curve.pruned.n_folds)} It alone picks each {LOWEST}; "
            "the test rows only check the choice."
        )
        return self._sentence(), [
            self.coverage(is_cut_by_hand=place_on_path(self.study) is None),
            div("row", self._stopping(canvas), self._pruning(canvas)),
            div(
                "aside", note if self.study.test.n_rows else self.method(self.curve.pruned.n_folds)
            ),
        ]

    def _sentence(self) -> str:
        curve, name = self.curve, error_name(self.study.train)
        best = curve.best_depth
        if not curve.tree.depth:
            return "Even with no limit on depth, the algorithm's tree is a single leaf."
        if best == curve.tree.depth:
            return f"Here the deepest tree, at depth {best}, has the lowest cross-validated {name}."
        if curve.error[-1] > curve.error[best] + curve.std_error[best]:
            return (
                f"Deeper trees fit the training rows better, but cross-validated {name} is lowest "
                f"at depth {best}. Past that they learn noise (overfitting)."
            )
        return (
            f"Cross-validated {name} is lowest at depth {best}. The deepest tree is within one "
            "standard error of that, so there is no clear sign of learning noise (overfitting)."
        )

    def _stopping(self, canvas: Canvas) -> Html:
        curve, best = self.curve, self.curve.best_depth
        depths = axis("greatest depth", dtick=math.ceil(len(curve.depths) / 14))
        figure = self._figure(curve, curve.depths, curve.test_error, best, depths, curve.depths)
        leaves = counted(int(curve.leaves[best]), "leaf", "leaves")
        return panel(
            "Stopping early: grow only so deep",
            canvas.figure("depth", figure),
            self._pick(
                f"Depth {best}, {leaves}", curve.error[best], curve.test_error, best, "stop"
            ),
        )

    def _pruning(self, canvas: Canvas) -> Html:
        result, test = self.curve.pruned, self.curve.pruned_test_error
        sizes, best = result.path.leaves, result.minimum
        drawn = subtrees_drawn(len(sizes), best)
        figure = self._figure(result, sizes, test, best, leaves_axis(int(sizes[0])), drawn)
        leaves = counted(int(sizes[best]), "leaf", "leaves")
        title = f"Depth {result.path.subtree(best).depth}, {leaves}"
        return panel(
            "Pruning afterwards: grow fully, then cut",
            canvas.figure("pruned", figure),
            self._pick(title, result.error[best], test, best, "prune"),
        )

    def _figure(
        self, of: DepthCurve | CrossValidation, sizes: Ints, test: Floats | None, best: int,
        along: Spec, drawn: Ints,
    ) -> Figure:  # fmt: skip
        data = self.study.train
        traces = [
            error_line("train", sizes[drawn], of.train_error[drawn]),
            validated_line(sizes[drawn], of.error[drawn], of.std_error[drawn]),
            *([] if test is None else [error_line("test", sizes[drawn], test[drawn])]),
            marker(LOWEST, "lowest", sizes[best], of.error[best]),
        ]
        layout = error_layout(data, along)
        layout["yaxis"]["range"] = [0, self._highest_error * 1.04 or 1]
        size, train = along["title"]["text"], [error_text(data, e) for e in of.train_error[drawn]]
        said = (
            f"Error against {size}. Training error ranges between {train[0]} and {train[-1]}. "
            f"Cross-validated error is lowest at {sizes[best]}."
        )
        return Figure(traces, layout, said)

    @cached_property
    def _highest_error(self) -> float:
        """The two charts share a scale, so that they can be compared by eye."""
        curve, pruned = self.curve, self.curve.pruned
        lines = [curve.error + curve.std_error, pruned.error + pruned.std_error, curve.train_error]
        lines += [test for test in (curve.test_error, curve.pruned_test_error) if test is not None]
        return float(np.concatenate(lines).max())

    def _pick(self, title: str, error: float, test: Floats | None, best: int, act: str) -> Html:
        data = self.study.train
        scores = f"Cross-validated {error_name(data)} {error_text(data, error)}"
        if test is not None:
            scores = f"{scores}; on the test rows {error_text(data, test[best])}"
        is_in_use = self.workspace == (self.stopped if act == "stop" else self.pruned)
        name = "stopping early" if act == "stop" else "pruning afterwards"
        said = div("", tag("b", f"{LOWEST} {title}"), div("", scores))
        return div("picks", said, self.use(name, action(act), is_in_use))

    def on_stop(self) -> Self:
        return self.applying(self.stopped)

    def on_prune(self) -> Self:
        return self.applying(self.pruned)
