"""Tuning: cross-validated error for each depth and cp, and then the final fit."""

from collections.abc import Hashable
from typing import Self

import numpy as np

from treecore.cart.settings import Settings
from treecore.explain.arithmetic import amount, counted
from treecore.figures.markup import Content, Html, action, chooser, div, panel, tag
from treecore.figures.picture import Canvas
from treecore.figures.validation import LOWEST, cp_text, error_name, error_text, heat_map
from treecore.scenes.sizing import SizingScene
from treecore.scoring.tuning import Grid
from treecore.work.lazy import cached_property
from treecore.work.sizing import GRIDS, algorithms, cell_settings, place_on_path, untuned
from treecore.work.workspace import Workspace


class TuningScene(SizingScene):
    @property
    def tried_settings(self) -> Settings:
        return untuned(self.workspace.settings)

    @property
    def job(self) -> Hashable:
        return super().job, self.view.grid

    @cached_property
    def grid(self) -> Grid:
        return self.plan.over_grid(self.study, list(GRIDS)[self.view.grid])

    def fitted(self, row: int, column: int) -> Workspace:
        return algorithms(self.workspace, cell_settings(self.study, self.grid, row, column))

    @cached_property
    def chosen(self) -> tuple[int, int] | None:
        """The cell whose tree is the one in hand."""
        cells = np.ndindex(self.grid.error.shape)
        return next(((r, c) for r, c in cells if self.fitted(r, c) == self.workspace), None)

    def results(self, canvas: Canvas) -> tuple[str, Content]:
        grid, data = self.grid, self.study.train
        name, (row, column) = error_name(data), grid.best
        said = (
            f"Of {grid.error.size} pairs of settings, depth {grid.depths[row]} with cp "
            f"{cp_text(grid.cps[column])} has the lowest cross-validated {name}."
        )
        cells = heat_map(grid, data, lambda r, c: action("cell", row=r, column=c), self.chosen)
        notes = [
            "A higher cp (the cost of a leaf, as a share of the root's error) prunes more. "
            "A cell's leaves are the average over the folds.",
            self.method(grid.n_folds),
        ]
        if most := self.workspace.settings.max_leaves:
            notes.append(f"Your limit of {counted(most, 'leaf', 'leaves')} holds in every cell.")
        heat = panel(
            f"Cross-validated {name}: a stronger colour is better",
            cells,
            div("aside", " ".join(notes)),
            tools=chooser("Grid", action("grid"), enumerate(GRIDS), self.view.grid),
        )
        return said, [
            self.coverage(is_cut_by_hand=place_on_path(self.study) is None),
            div("row", heat, div("stack final-fit", self._final_fit(), self.drawing())),
        ]

    def _final_fit(self) -> Html:
        study, grid, data = self.study, self.grid, self.study.train
        row, column = grid.best
        act = action("cell", row=row, column=column)
        best = self.use("the best cell", act, self.chosen == grid.best, f"Use the best {LOWEST}")
        if self.chosen is None:
            invitation = f"Click a cell to grow its tree on all {data.n_rows:,} training rows."
            return panel("The final fit", div("picks", div("", invitation), best))
        row, column = self.chosen
        cost, leaves = (
            f"cp {cp_text(grid.cps[column])}",
            counted(study.tree.n_leaves, "leaf", "leaves"),
        )
        if alpha := self.workspace.settings.ccp_alpha:
            cost = f"{cost} (ccp_alpha {amount(alpha)})"
        name, (train, test) = error_name(data), study.outcomes(study.tree)
        error, spread = (error_text(data, e[row, column]) for e in (grid.error, grid.std_error))
        scores = [
            f"Training {name} {error_text(data, train.error or 0.0)}, "
            f"cross-validated {error} ± {spread}. ",
            None
            if test.error is None
            else tag("b", f"Test {name} {error_text(data, test.error)}."),
        ]
        advice = (
            "Report the test figure, since the lowest of many cells is partly luck. "
            "It stays fair only if you do not choose a cell by it."
        )
        title = tag("b", f"Depth {grid.depths[row]} at most, {cost}: {leaves}")
        return panel(
            "The final fit",
            div("picks", div("", title, div("", scores)), best),
            div("aside", study.holdout.note if test.error is None else advice),
        )

    def on_cell(self, row: int, column: int) -> Self:
        return self.applying(self.fitted(row, column))

    def on_grid(self, value: int) -> Self:
        return self.viewing(grid=value)
