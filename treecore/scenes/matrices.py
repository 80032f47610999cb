"""Is it any good? The training rows and the test rows, side by side."""

from dataclasses import dataclass
from typing import Self

from treecore.explain.arithmetic import amount, counted
from treecore.figures.markup import Content, Html, action, button, div, panel, toggle
from treecore.figures.matrices import confusion_table, predicted_against_actual, score_text
from treecore.figures.measures import class_score_table, headline, residual_plot
from treecore.figures.palette import Palette
from treecore.figures.picture import Canvas
from treecore.scenes.cell_rows import cell_panels
from treecore.scenes.panels import sentence
from treecore.scenes.scene import Scene
from treecore.scoring.baselines import beats, could_be_luck, verdict
from treecore.scoring.metrics import Outcome
from treecore.work.judging import SIDES, judged_side, rivals
from treecore.work.lazy import cached_property

TITLES = ("Train: rows the tree grew on", "Test: rows it has never seen")


@dataclass(frozen=True)
class MatrixView:
    as_shares: bool = False
    shows_more: bool = False  # precision, recall and F1, or the residuals
    shows_arithmetic: bool = False
    cell: tuple[int, int, int] | None = None  # train or test, the truth, and the prediction
    page: int = 0  # of the cell's rows


class MatrixScene(Scene[MatrixView]):
    kept = ("as_shares", "shows_more", "shows_arithmetic")
    follows_pruning = True

    @cached_property
    def outcomes(self) -> tuple[Outcome, Outcome]:
        return self.study.outcomes(self.study.tree)

    @cached_property
    def palette(self) -> Palette:
        return Palette.of(self.study.train)

    def html(self, canvas: Canvas) -> Html:
        below = self._below(canvas)
        is_table = self.palette.names and not self.view.cell
        count = max(len(self.palette.names), 2)
        height = min(110, (130 if below else 330) // count)
        cells = (
            f"--cell-height:{max(height, 24)}px;--cell-width:{min(140, 400 // count)}px;"
            f"--cell-font:{min(34, max(16, height // 2))}px"
        )
        return div(
            "screen",
            div("bar", sentence(self._sentence()), self._controls()),
            self._warning(),
            div(
                "row judged", (self._side(canvas, at) for at in (0, 1)), style=f"--grow:1.2;{cells}"
            ),
            div("row snug" if is_table else "row", below) if below else None,
            # A large matrix keeps its room, and the page scrolls.
            style="min-height:900px" if below and count > 5 else None,
        )

    def _sentence(self) -> str:
        judged = self.outcomes[judged_side(self.study)]
        rows = counted(judged.data.n_rows, "test row" if self.study.test.n_rows else "training row")
        if judged.data.classes:
            return f"The tree gets {judged.n_correct:,} of the {rows} right."
        return (
            f"On the {rows}, a prediction of {judged.data.target} is off by "
            f"{amount(judged.mae or 0.0)} on average."
        )

    def _warning(self) -> Html | None:
        side = judged_side(self.study)
        tree, (zero, one) = self.outcomes[side], (r.scores[side] for r in rivals(self.study))
        if not (beats(tree, zero) and beats(tree, one)):
            return div("notice", verdict(tree, zero, one), role="status")
        if not (side and could_be_luck(tree, zero)):
            return None
        text = (
            f"Always saying the commonest class (ZeroR) gets {score_text(zero)} of the test rows "
            "right. The tree's lead is small enough to be luck."
            if self.palette.names
            else f"Always predicting the mean has a test RMSE of {score_text(zero)}. "
            "The tree's lead is small enough to be luck."
        )
        return div("notice", text, role="status")

    def _controls(self) -> Content:
        view = self.view
        if not self.palette.names:
            return toggle("Residuals", action("more"), view.shows_more)
        return [
            toggle("Counts", action("shares", on=False), not view.as_shares),
            toggle("Row shares", action("shares", on=True), view.as_shares),
            toggle("Precision and recall", action("more"), view.shows_more and not view.cell),
        ]

    def _side(self, canvas: Canvas, side: int) -> Html:
        outcome, cell = self.outcomes[side], self.view.cell
        if not outcome.data.n_rows:
            advice = (
                "A tree flatters itself on the rows that it grew on, so the training figures "
                "promise more than new rows would give."
            )
            return panel(TITLES[side], div("empty", self.study.holdout.note, " ", advice))
        figures, hint = headline(outcome, is_test=bool(side)), None
        if self.palette.names:
            body = confusion_table(
                outcome.confusion,
                self.palette,
                self.view.as_shares,
                lambda truth, said: action("cell", side=side, truth=truth, predicted=said),
                cell[1:] if cell and cell[0] == side else None,
            )
            if not (cell or self.view.shows_more):
                hints = [_HINTS[side]] if self.study.test.n_rows else _HINTS
                hint = div("aside centred", " ".join(hints))
        else:
            body = canvas.figure(SIDES[side], predicted_against_actual(outcome, self.palette))
        return panel(TITLES[side], figures, body, hint, class_=SIDES[side].lower())

    def _below(self, canvas: Canvas) -> list[Html]:
        if cell := self.view.cell:
            close = button("Close", action("close"))
            return cell_panels(
                self.study.tree, self.outcomes[cell[0]], *cell[1:], self.view.page, close
            )
        if not self.view.shows_more:
            return []
        shown = [(name, o) for name, o in zip(SIDES, self.outcomes, strict=True) if o.data.n_rows]
        if not self.palette.names:
            return [
                panel(
                    f"{name}: residuals, the actual less the predicted",
                    canvas.figure(f"{name} residuals", residual_plot(outcome, self.outcomes)),
                )
                for name, outcome in shown
            ]
        is_worked = self.view.shows_arithmetic
        return [
            panel(
                f"{name}: class by class",
                class_score_table(outcome, self.palette, is_worked),
                tools=toggle("Arithmetic", action("arithmetic"), is_worked),
            )
            for name, outcome in shown
        ]

    def on_shares(self, on: bool) -> Self:
        return self.viewing(as_shares=on)

    def on_more(self) -> Self:
        return self.viewing(shows_more=bool(self.view.cell) or not self.view.shows_more, cell=None)

    def on_arithmetic(self) -> Self:
        return self.viewing(shows_arithmetic=not self.view.shows_arithmetic)

    def on_cell(self, side: int, truth: int, predicted: int) -> Self:
        cell = side, truth, predicted
        return self.viewing(cell=None if cell == self.view.cell else cell, page=0)

    def on_close(self) -> Self:
        return self.viewing(cell=None)

    def on_page(self, page: int) -> Self:
        return self.viewing(page=page)


_HINTS = (
    "This is a confusion matrix. Right answers lie on its diagonal, in bold.",
    "Click any number to see those rows and the leaves that they fell in.",
)
