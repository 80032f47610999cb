"""Spots a feature that gives the target away by itself (a leak)."""

import numpy as np
import pandas as pd

from treecore.cart.dataset import guess_task
from treecore.tables.cells import Indices, Mask
from treecore.tables.kinds import kind_of

_FEWEST_ROWS = 20
_MOST_ROWS = 10_000
# The share of the error of always guessing the same that a feature must remove. Petal width
# removes 0.94 on the irises, and is a fair measurement.
_BY_VALUE = 0.97
_BY_RANK = 0.985
_BY_BLANKS = 0.9
_BY_CHANCE = 1e-9
_MOST_GROUPS = 100


class Target:
    """A target's known values, on a seeded sample of the rows if there are many."""

    def __init__(self, series: pd.Series) -> None:
        is_number = kind_of(series) == "number"
        known = (
            np.isfinite(series.to_numpy(float, na_value=np.nan)) if is_number else series.notna()
        )
        self._rows = np.flatnonzero(known)
        if len(self._rows) > _MOST_ROWS:
            self._rows = np.random.default_rng(0).choice(self._rows, _MOST_ROWS, replace=False)
        values = series.iloc[self._rows]
        self._usable = len(values) >= _FEWEST_ROWS and values.nunique() > 1
        self._is_quantity = self._usable and is_number and guess_task(series) == "regression"
        # Ranks keep one huge value from passing for the whole story.
        self._values = values.rank().to_numpy() if self._is_quantity else pd.factorize(values)[0]

    def given_away_by(self, feature: pd.Series) -> str | None:
        if not self._usable:
            return None
        feature = feature.iloc[self._rows]
        blank = feature.isna().to_numpy()
        if blank.any() and self._explained(blank.astype(np.intp)) >= _BY_BLANKS:
            return (
                "Whether this column is filled in almost gives away the target. If it is only "
                "known after the outcome (a leak), switch it off."
            )
        if self._filled_for_one_class(~blank):
            return (
                "Every row where this column is filled in has the same class. If it is only "
                "known after the outcome (a leak), switch it off."
            )
        if self._explained(self._groups(feature)) >= (_BY_RANK if self._is_quantity else _BY_VALUE):
            return (
                "This column alone gives away the target, or very nearly. If it is a copy of the "
                "target or only known after the outcome (a leak), switch it off."
            )
        return None

    def _filled_for_one_class(self, present: Mask) -> bool:
        classes = self._values[present]
        if self._is_quantity or not len(classes) or (classes != classes[0]).any():
            return False
        return bool((self._values == classes[0]).mean() ** len(classes) < _BY_CHANCE)

    def _groups(self, feature: pd.Series) -> Indices:
        """Each row's level or, for a measurement, its stretch of the sorted values."""
        if kind_of(feature) == "category":
            return pd.factorize(feature)[0] + 1
        present, codes = feature.notna().to_numpy(), np.full(len(feature), -1)
        levels, codes[present] = np.unique(feature.to_numpy()[present], return_inverse=True)
        if len(levels) <= min(_MOST_GROUPS, len(feature) // 5):
            return np.asarray(codes + 1)
        if self._is_quantity or self._values.max() >= _MOST_GROUPS:
            groups = codes * min(_MOST_GROUPS, max(10, len(feature) // 5)) // len(levels)
        else:  # cut where each class would end if the classes lay one after another
            ranks, classes = codes[present], self._values[present]
            each = sorted((ranks[classes == k] for k in np.unique(classes)), key=np.median)
            ends = np.cumsum([len(members) for members in each])
            groups = np.searchsorted(np.sort(ranks)[ends - 1], codes)
        return np.where(present, groups + 1, 0)

    def _explained(self, groups: Indices) -> float:
        """The share of the error that knowing the group removes. Lone rows earn no credit."""
        sizes = np.bincount(groups)
        lone = sizes[groups] == 1
        if self._is_quantity:
            centred = self._values - self._values.mean()
            means = np.bincount(groups, centred) / np.maximum(sizes, 1)
            left = centred - np.where(lone, 0, means[groups])
            return float(1 - (left @ left) / (centred @ centred))
        width = self._values.max() + 1
        pairs, counts = np.unique(
            np.where(lone, -1, groups) * width + self._values, return_counts=True
        )
        firsts = np.unique(pairs // width, return_index=True)[1]
        right = np.maximum.reduceat(counts, firsts).sum()
        return float(1 - (len(groups) - right) / (len(groups) - np.bincount(self._values).max()))
