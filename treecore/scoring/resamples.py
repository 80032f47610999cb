"""Would another sample give another tree? Trees from bootstrap resamples, and their vote."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from treecore.cart.arrays import Floats, Numbers
from treecore.cart.dataset import Dataset
from treecore.cart.grow import Progress, grow_each
from treecore.cart.settings import Settings
from treecore.cart.tree import Tree
from treecore.errors import InputError
from treecore.scoring.folds import seeded
from treecore.scoring.metrics import Scores


@dataclass(frozen=True, eq=False)
class Resamples:
    trees: tuple[Tree, ...]  # each one's `data` is its resample

    @property
    def roots(self) -> list[tuple[str | None, int]]:
        """How many trees ask about each feature first, commonest first; None for no question."""
        asked = (None if tree.root.is_leaf else tree.root.feature.name for tree in self.trees)
        return Counter(asked).most_common()

    def vote(self, columns: Floats) -> Floats:
        """For each encoded row, the trees' mean probability of each class, or their mean."""
        total = sum(_beliefs(tree)[tree.leaf_of(columns)] for tree in self.trees)
        return np.asarray(total / len(self.trees))

    def predict(self, columns: Floats) -> Numbers:
        """The place of the class with the highest vote (the first, on a tie), or the mean."""
        vote = self.vote(columns)
        return vote.round(12).argmax(axis=1) if vote.ndim == 2 else vote

    def score(self, data: Dataset) -> Scores:
        return Scores(data, self.predict(data.columns))


def resample(
    data: Dataset,
    settings: Settings,
    count: int = 25,
    seed: int = 0,
    *,
    size: int | None = None,
    progress: Progress | None = None,
) -> Resamples:
    """Each tree grows on rows drawn with replacement: `size` of them, or as many as there are."""
    if count < 1:
        raise InputError("There must be at least one resample. Raise the count.")
    random = seeded(seed)
    size = size or data.n_rows
    samples = [np.sort(random.integers(data.n_rows, size=size)) for _ in range(count)]
    return Resamples(tuple(grow_each(data, samples, settings, progress)))


def _beliefs(tree: Tree) -> Floats:
    grown = tree.grown
    return grown.value / grown.size[:, None] if tree.data.classes else grown.value
