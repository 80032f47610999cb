"""Keeps track of which rows of a grid are data, and says why any other was left out."""

import numpy as np

from treecore.errors import InputError
from treecore.tables.cells import Grid, Indices, Mask, mask
from treecore.tables.header import Opening
from treecore.tables.notes import listed, quoted

_OPENING_CELLS = 10_000


class Rows:
    def __init__(self, grid: Grid, notes: list[str]) -> None:
        self.grid, self.notes = grid, notes
        self.fill = np.full(len(grid.widths), len(grid.columns), dtype=np.intp)
        for cells in grid.columns:
            if cells.text.null_count:
                self.fill -= mask(cells.text.is_null())
        self.kept: Mask = self.fill > 0
        if not self.kept.any():
            raise InputError("Every cell is empty. Choose a file or sheet that holds a table.")
        self.read_opening()

    def read_opening(self) -> None:
        count = min(100, max(12, _OPENING_CELLS // len(self.grid.columns)))
        self.first = np.flatnonzero(self.kept)[:count]
        after_gap = np.flatnonzero(np.diff(self.first) > 1) + 1
        self.opening = Opening(self.grid.rows(self.first), after_gap.tolist())

    def used(self, place: int) -> bool:
        """Whether any row of data has something in this column."""
        return bool((self.kept & mask(self.grid.columns[place].text.is_valid())).any())

    def usual_width(self) -> int:
        """The commonest number of cells written in a row of data; the lower one in a tie."""
        return int(np.bincount(self.grid.widths[self.kept]).argmax())

    def numbers(self, rows: Indices) -> str:
        return listed([row + self.grid.first_row for row in rows[:5]], len(rows))

    def tell(self, rows: Indices, one: str, many: str) -> None:
        """Note something about these rows, in the sentence for one or for several."""
        if len(rows):
            start = quoted(" ".join(filter(None, self.grid.rows(rows[:1])[0])))
            sentence = one if len(rows) == 1 else many
            self.notes.append(sentence.format(rows=self.numbers(rows), start=start))

    def drop(self, rows: Indices, one: str, many: str) -> None:
        self.kept[rows] = False
        self.tell(rows, one, many)
