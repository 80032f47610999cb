"""A lesson's own arrangement of the Grow page's panels, with the table and the prices as well."""

from dataclasses import dataclass

import numpy as np

from treecore.cart.tree import Tree
from treecore.explain.arithmetic import counted, percent
from treecore.figures.cells import cells_table
from treecore.figures.markup import Content, Html, action, div, panel, span, tag
from treecore.figures.picture import Canvas
from treecore.figures.prices import price_split, price_window
from treecore.figures.tree_layout import Room
from treecore.figures.tree_svg import LEAST_VIEW
from treecore.scenes.grow import GrowScene, GrowView
from treecore.scenes.panels import sentence
from treecore.tables.prices import price_series
from treecore.teach.facts.table import recipe_of, twins
from treecore.work.cases import rows_without_target
from treecore.work.lazy import cached_property
from treecore.work.new_rows import predict_unanswered

MOST_ROWS = 100
MOST_COLUMNS = 9
MOST_LEAVES_UNFOLDED = 16
PRICE_DECIMALS = 5
CLOSE_UP = 120  # rows of a series
NARROW_VIEW = (320, 220)  # lets a small tree fill a panel that it shares


@dataclass(frozen=True)
class PartsView(GrowView):
    layout: tuple[str, ...] = ()  # `panels`, with "rows" and "prices" among them
    rows: str = "first"
    row: int | None = None  # whose window the prices show, counted from 0
    lit: tuple[int, ...] = ()
    shows_scores: bool = False
    plays: bool = False  # without the controls, a student cannot step ahead to the answer


class PartsScene(GrowScene[PartsView]):
    kept = (*GrowScene.kept, "layout", "rows", "row", "shows_scores", "plays")

    @cached_property
    def tree(self) -> Tree:
        """Once it is finished it is pruned, if the lesson's setup says so."""
        return self.study.tree if self.is_finished else super().tree

    def panels(self, canvas: Canvas) -> list[Html]:
        made = dict(zip(self.view.panels, super().panels(canvas), strict=True))
        own = {"rows": self._rows, "prices": self._prices}
        return [made.get(name) or own[name](canvas) for name in self.view.layout]

    def screen(self, bar: Content, words: Html, panels: list[Html]) -> Html:
        layout = self.view.layout
        # The short, wide panels go beneath the others.
        is_low = [name in ("candidates", "arithmetic") for name in layout]
        high = [made for made, low in zip(panels, is_low, strict=True) if not low]
        low = [made for made, low in zip(panels, is_low, strict=True) if low]
        # The tree's panel has a legend of its own.
        needs_legend = self.view.panels and "tree" not in layout
        legend = self.palette.legend(self.tree.data.target) if needs_legend else None
        scores = self.scores(self.tree) if self.view.shows_scores else None
        head = div("bar", legend, span("spacer"), scores) if legend or scores else None
        if self.is_finished and self.view.node is None and self.view.candidate is None:
            words = sentence(
                f"The finished tree has {counted(self.tree.n_leaves, 'leaf', 'leaves')}."
            )
        return div(
            "screen parts",
            [div("bar", bar), words] if self.view.plays else head,
            div("row", high, style="--grow:1.8") if high else None,
            div("row", low, style="min-height:176px") if low else None,
        )

    def drawn_tree(self, canvas: Canvas) -> Html:
        # Room is left for the nodes to come only in a film: here it would give them away.
        whole = self.study.grown if self.view.plays else self.tree
        node = self.node
        is_whole = len(self.view.layout) == 1 and whole.n_leaves <= MOST_LEAVES_UNFOLDED
        return self.tree_panel(
            self.tree,
            whole,
            Room(levels=7, across=MOST_LEAVES_UNFOLDED) if is_whole else Room(levels=4, across=8),
            focus=node.id,
            ringed=node.id if self._is_focused else None,
            lit=self.view.lit,
            least_view=NARROW_VIEW if len(self.view.layout) > 1 else LEAST_VIEW,
            on_click=lambda clicked: action("select", node=clicked.id),
        )

    def _rows(self, canvas: Canvas) -> Html:
        study, problem = self.study, self.workspace.problem
        dates = ["date"] if problem.prices else []
        columns = [*dates, *problem.features[: MOST_COLUMNS - 1], problem.target]
        frame, title = study.frame[columns], f"The table: {len(study.frame):,} rows"
        if problem.log_target:
            frame = frame.rename(columns={problem.target: study.train.target})
        if self.view.rows == "twins":
            groups = [study.train.source_rows[rows] for rows in twins(study)]
            frame = frame.iloc[np.concatenate([np.empty(0, np.intp), *groups])]
            title = f"Training rows that are alike in every feature but differ in {problem.target}"
        elif self.view.rows == "unlabelled" and (predicted := predict_unanswered(study)):
            frame = predicted.frame.iloc[:, : predicted.frame.shape[1] - predicted.n_added + 2]
            if study.train.classes:
                frame = frame.assign(confidence=frame.iloc[:, -1].map(lambda s: percent(s, 1)))
            frame = frame.set_axis(rows_without_target(study)).iloc[::-1]
            title = f"Rows with no {problem.target}, the last first"
        if problem.prices:
            frame = frame.round(dict.fromkeys(problem.features, PRICE_DECIMALS))
        notes = []
        if len(frame) > MOST_ROWS:
            notes.append(f"The first {MOST_ROWS} of {len(frame):,} rows are shown.")
        if len(problem.features) >= MOST_COLUMNS:
            notes.append(f"{MOST_COLUMNS - 1} of the {len(problem.features)} features are shown.")
        table = cells_table(frame.iloc[:MOST_ROWS], frame.index[:MOST_ROWS] + 1)
        return panel(title, div("scroll", table, tabindex=0), div("aside", " ".join(notes)))

    def _prices(self, canvas: Canvas) -> Html:
        study, recipe = self.study, recipe_of(self.study)
        series = price_series(study.table.frame, recipe)
        if self.view.row is not None:
            figure = price_window(series, recipe, self.view.row)
            return panel(
                f"The prices around row {self.view.row + 1}", canvas.figure("prices", figure)
            )
        train, test, title = study.train.source_rows, study.test.source_rows, "The prices"
        meeting = None
        if len(test) and study.train.times is None:
            # Over the whole series, the two kinds of mark would merge into one band.
            train, test = (rows[rows < CLOSE_UP] for rows in (train, test))
            title = "The prices: a close-up of the first rows"
        elif len(test):
            # Over the whole series, the gap is too short to see.
            ends = np.sort(train)[-CLOSE_UP // 2 :], np.sort(test)[: CLOSE_UP // 2]
            close_up = canvas.figure("gap", price_split(series, recipe, *ends))
            meeting = [tag("b", "A close-up of where they meet"), close_up]
        figure = price_split(series, recipe, train, test)
        note = div("aside", study.holdout.note) if study.test.n_rows else None
        return panel(title, canvas.figure("prices", figure), meeting, note)
