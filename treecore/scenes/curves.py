"""One threshold, and what it does to the ROC, gains, lift, profit and the matrices."""

from dataclasses import astuple, dataclass, field, fields, replace
from typing import Self

import numpy as np

from treecore.cart.wording import number_text
from treecore.errors import InputError
from treecore.explain.arithmetic import amount, percent
from treecore.figures.curves import KINDS, curve_figure, curve_points
from treecore.figures.markup import (
    Content,
    Html,
    action,
    button,
    chooser,
    div,
    panel,
    shorten,
    slider,
    span,
    tag,
    toggle,
)
from treecore.figures.matrices import confusion_table
from treecore.figures.palette import Palette
from treecore.figures.picture import Canvas
from treecore.scenes.panels import sentence
from treecore.scenes.scene import Scene
from treecore.scoring.curves import Curves, Payoffs, curves
from treecore.work.cases import typed_number
from treecore.work.lazy import cached_property

NOBODY = 1.01  # above every probability
LARGEST_PAYOFF = 1e15
OUTCOMES = ("Found", "False alarm", "Missed", "Rightly left")  # in the order of Payoffs


@dataclass(frozen=True)
class CurveView:
    positive: str | None = None  # a class's name; by default the last
    threshold: float = 0.5
    shown: tuple[str, ...] = ("roc",)  # of "roc", "gains", "lift" and "profit"
    payoffs: Payoffs = field(default_factory=Payoffs)


class CurveScene(Scene[CurveView]):
    kept = ("positive", "threshold", "shown", "payoffs")
    follows_pruning = True

    @property
    def positive(self) -> int:
        names = self.study.train.class_names
        return names.index(self.view.positive) if self.view.positive in names else len(names) - 1

    @cached_property
    def sides(self) -> dict[str, Curves]:
        """For the training rows, and the test rows if there are any."""
        study = self.study

        def make() -> dict[str, Curves]:
            outcomes = zip(("train", "test"), study.outcomes(study.tree), strict=True)
            return {n: curves(study.tree, o, self.positive) for n, o in outcomes if o.data.n_rows}

        return study.remember("curves", (study.tree_key, self.positive), make)

    def html(self, canvas: Canvas) -> Html:
        if len(self.study.train.classes) < 2:
            return sentence(
                "These curves rank rows by the probability of a class, "
                "so they need a target with at least two classes."
            )
        charts = [self._chart(canvas, kind) for kind in self.view.shown]
        beside = [self._matrix(name, side) for name, side in self.sides.items()]
        if "profit" in self.view.shown:
            beside.append(self._payoffs())
        return div(
            "screen",
            self._controls(),
            sentence(self._sentence()),
            div("row", div(f"charts of-{len(charts)}", charts), div("beside", beside)),
        )

    def _controls(self) -> Html:
        names = enumerate(shorten(name, 30) for name in self.study.train.class_names)
        threshold = self.view.threshold
        text = "above all" if threshold > 1 else _threshold_text(threshold)
        return div(
            "bar",
            span("label", "Positive class"),
            chooser("Positive class", action("positive"), names, self.positive),
            span("label spaced", "Threshold"),
            slider(
                "Threshold", action("threshold"), round(100 * threshold), round(100 * NOBODY),
                aria_valuetext=text,
            ),
            span("position", text),
            (
                toggle(kind.title, action("show", kind=name), name in self.view.shown)
                for name, kind in KINDS.items()
            ),
        )  # fmt: skip

    def _sentence(self) -> str:
        side, judged = list(self.sides.items())[-1]
        name, threshold = shorten(judged.positive, 30), self.view.threshold
        if threshold > 1:
            return f"Never say “{name}”. None is found, and there are no false alarms."
        (found, missed), (alarms, left) = judged.matrix_at(threshold).tolist()
        rows = "test" if side == "test" else "training"
        return (
            f"Say “{name}” when its probability is at least {_threshold_text(threshold)}. In the "
            f"{rows} rows this finds {found:,} of {found + missed:,}, with false alarms for "
            f"{alarms:,} of the other {alarms + left:,}."
        )

    def _chart(self, canvas: Canvas, kind: str) -> Html:
        view, title = self.view, KINDS[kind].title
        # Among several, the second has the most room for the legend that they share.
        has_key = kind == view.shown[min(1, len(view.shown) - 1)]
        figure = curve_figure(kind, self.sides, view.payoffs, view.threshold, has_key)
        reasons = [
            f"{name.title()}: {side.why_undefined}"
            for name, side in self.sides.items()
            if curve_points(kind, side, view.payoffs) is None
        ]
        tools: Content = None
        if kind == "roc":
            tools = [
                span("label", f"{name} AUC ", tag("b", _auc_text(side)))
                for name, side in self.sides.items()
            ]
        if kind == "profit":
            hint = "The threshold that earns most on the training rows"
            tools = button("Go to the best for train", action("best"), title=hint)
        note = " ".join(reasons) or KINDS[kind].meaning
        return panel(
            title,
            canvas.figure(kind, figure, data_act=action("point", kind=kind)) if figure else None,
            div("aside", note),
            tools=tools,
        )

    def _matrix(self, name: str, side: Curves) -> Html:
        classes, at = self.study.train.class_names, side.point_at(self.view.threshold)
        palette = Palette.of(self.study.train)
        others = [k for k in range(len(classes)) if k != self.positive]
        rest = palette.label(others[0], 14) if len(others) == 1 else span("label", "the rest")
        matrix = side.matrix_at(self.view.threshold)
        table = confusion_table(
            matrix,
            Palette((side.positive, classes[others[0]] if len(others) == 1 else "the rest")),
            labels=[palette.label(self.positive, 14), rest],
        )
        profit = None
        if "profit" in self.view.shown:
            payoffs = self.view.payoffs
            counts = (side.tp[at], side.fp[at], side.fn[at], side.tn[at])
            terms = zip(counts, astuple(payoffs), strict=True)
            working = " + ".join(f"{count:,} × {amount(worth)}" for count, worth in terms)
            total = amount(side.profit(payoffs)[at])
            profit = span("label", "profit ", tag("b", total), title=f"{working} = {total}")
        right = percent(matrix.trace() / side.n_rows, 1)
        return panel(f"{name.title()}: {right} right", table, tools=profit, class_=name)

    def _payoffs(self) -> Html:
        boxes = [
            tag(
                "label",
                span("", label, title=worth.name.replace("_", " ")),
                tag(
                    "input", type="text", data_act=action("payoff", outcome=worth.name),
                    value=number_text(getattr(self.view.payoffs, worth.name)),
                ),
            )
            for label, worth in zip(OUTCOMES, fields(Payoffs), strict=True)
        ]  # fmt: skip
        as_in_matrix = (boxes[at] for at in (0, 2, 1, 3))
        return panel("What each row earns; a cost is negative", div("payoffs", as_in_matrix))

    def on_positive(self, value: int) -> Self:
        return self.viewing(positive=self.study.train.class_names[value])

    def on_threshold(self, value: int) -> Self:
        return self.viewing(threshold=value / 100)

    def on_show(self, kind: str) -> Self:
        shown = set(self.view.shown) ^ {kind}
        return self.viewing(shown=tuple(name for name in KINDS if name in shown) or (kind,))

    def on_payoff(self, outcome: str, value: str) -> Self:
        worth = typed_number(value) if value.strip() else 0.0
        if not abs(worth) <= LARGEST_PAYOFF:
            raise InputError(f"“{value}” is not an amount. Type a number, such as 10 or -2.5.")
        return self.viewing(payoffs=replace(self.view.payoffs, **{outcome: worth}))

    def on_best(self) -> Self:
        train = self.sides["train"]
        return self._at(train, int(train.profit(self.view.payoffs).argmax()))

    def on_point(self, kind: str, x: float, y: float) -> Self:
        """Go to the nearest point, on the test curve if there is one."""
        for side in reversed(self.sides.values()):
            if points := curve_points(kind, side, self.view.payoffs):
                height = np.nanmax(np.abs(points[1])) or 1.0
                distance = np.hypot(points[0] - x, (points[1] - y) / height)
                return self._at(side, int(np.nanargmin(distance)))
        return self

    def _at(self, side: Curves, point: int) -> Self:
        return self.viewing(threshold=min(float(side.threshold[point]), NOBODY))


def _threshold_text(threshold: float) -> str:
    """Rounded down, so that the leaf which set the threshold still reaches it."""
    return f"{np.floor(round(threshold * 1e4, 6)) / 100:g}%"


def _auc_text(side: Curves) -> str:
    return "undefined" if side.auc is None else f"{side.auc:.3f}"
