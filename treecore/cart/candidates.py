"""Every split that one node could make. Growth keeps only winners, so this searches again."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from treecore.cart import criteria
from treecore.cart.arrays import Flags, Floats, Ints, Numbers, starts_of
from treecore.cart.batch import Batch
from treecore.cart.cuts import RuleMaker
from treecore.cart.dataset import Dataset
from treecore.cart.leaders import make_rules
from treecore.cart.rules import IS_PRESENT, Rule
from treecore.cart.settings import Settings
from treecore.cart.splits import Search
from treecore.cart.wording import rule_text


@dataclass(frozen=True, eq=False)
class Candidates:
    """Ordered as ties are broken: by column, then by threshold."""

    data: Dataset  # the node's rows
    settings: Settings
    min_leaf: int
    mean: float
    impurity: float
    feature: Ints
    gain: Floats
    score: Floats  # the gain, or the gain ratio
    allowed: Flags
    notes: tuple[str, ...]
    _scan: Ints  # for each feature
    _place: Ints  # for each candidate, in its feature's scan
    _makers: list[RuleMaker]

    @classmethod
    def of(
        cls, data: Dataset, settings: Settings, min_leaf: int, mean: float, impurity: float
    ) -> "Candidates":
        search = _search(data, settings, mean, impurity)
        none = np.empty(0, dtype=np.intp)
        found: list[tuple[Numbers, ...]] = [(none, none * 1.0, none * 1.0, none > 0)]
        found *= len(data.features)
        scan_of = np.full(len(found), -1)
        makers: list[RuleMaker] = []
        for scan in search.scans():
            for feature, start, width in zip(
                scan.feature, starts_of(scan.width), scan.width, strict=True
            ):
                real = np.flatnonzero(scan.smallest[start : start + width] > 0) + start
                gain = score = _in_own_units(scan.gain[real], data, impurity)
                if scan.score is not scan.gain:
                    score = scan.score[real] * (gain > 0)
                found[feature] = real, gain, score, scan.smallest[real] >= min_leaf
            scan_of[scan.feature] = len(makers)
            makers.append(scan.rules)
        places, gains, scores, allowed = zip(*found, strict=True)
        features = np.arange(len(found)).repeat([len(real) for real in places])
        gain = np.concatenate(gains)
        score = np.concatenate(scores) if search.criterion == "gain_ratio" else gain
        return cls(
            data, settings, min_leaf, mean, impurity, features, gain, score,
            np.concatenate(allowed), _notes(search), scan_of, np.concatenate(places), makers,
        )  # fmt: skip

    def __len__(self) -> int:
        return len(self.gain)

    @property
    def tolerance(self) -> float:
        return criteria.TIE * (1.0 if self.data.classes else self.impurity)

    @cached_property
    def best(self) -> Ints:
        """The allowed candidates with the highest score: the winner, then any that tie with it."""
        bar = self.score.max(initial=-np.inf, where=self.allowed) - self.tolerance
        return np.flatnonzero(self.allowed & (self.score >= bar))

    @cached_property
    def spans(self) -> list[slice]:
        """The candidates of each feature."""
        edges = np.searchsorted(self.feature, np.arange(len(self.data.features) + 1)).tolist()
        return list(map(slice, edges[:-1], edges[1:]))

    @cached_property
    def leaders(self) -> list[int]:
        """Each feature's best allowed candidate, best first."""
        score = np.where(self.allowed, self.score, -np.inf)
        leaders = [
            span.start + int(np.argmax(score[span] >= score[span].max() - self.tolerance))
            for span in self.spans
            if self.allowed[span].any()
        ]
        top = score.max(initial=0.0) - self.tolerance
        return sorted(leaders, key=lambda index: -min(score[index], top))

    def rank_of(self, score: float) -> int:
        """1 for a score that no allowed candidate beats."""
        return 1 + int((self.allowed & (self.score > score + self.tolerance)).sum())

    def rules(self, indices: Ints) -> list[Rule]:
        scans = self._scan[self.feature[indices]]
        return list(make_rules(self._makers, scans, self._place[indices]))

    def rule(self, index: int) -> Rule:
        return self.rules(np.array([index]))[0]

    def to_frame(self, indices: Ints | None = None) -> pd.DataFrame:
        """A row for each candidate, or for those given. `child_` columns hold a value a child."""
        chosen = np.arange(len(self)) if indices is None else indices
        rules, features = self.rules(chosen), self.data.features
        frame = pd.DataFrame(
            {
                "feature": [features[rule.feature].name for rule in rules],
                "threshold": [np.nan if r.threshold == IS_PRESENT else r.threshold for r in rules],
                "rule": [rule_text(features[rule.feature], rule) for rule in rules],
                "gain": self.gain[chosen],
                **self._children(chosen),
                "allowed": self.allowed[chosen],
            },
            index=chosen,
        )
        why_not = f"A leaf needs {self.min_leaf:,} rows."
        frame["why_not"] = np.where(self.allowed[chosen], "", why_not)
        if self.settings.criterion == "gain_ratio":
            frame.insert(4, "gain_ratio", self.score[chosen])
        return frame

    def _children(self, chosen: Ints) -> dict[str, list[object]]:
        # The tallies are many times the size of the gains, so they are not kept.
        search = _search(self.data, self.settings, self.mean, self.impurity, 2)
        third = "child_counts" if self.data.classes else "child_means"
        names = ("child_rows", "child_impurities", third)
        cells: dict[str, list[object]] = {name: [None] * len(chosen) for name in names}
        for number, scan in enumerate(search.scans()):
            mine = np.flatnonzero(self._scan[self.feature[chosen]] == number)
            tallies, rows = scan.children(self._place[chosen[mine]])
            sums = search.target.in_full(tallies, rows)
            impurity = criteria.impurity(search.criterion, sums, np.maximum(rows, 1))
            impurity = _in_own_units(impurity, self.data, self.impurity)
            if not self.data.classes:
                sums = self.mean + sums[0] / np.maximum(rows, 1) * np.sqrt(self.impurity)
            counts = (rows > 0).sum(axis=0).tolist()
            for name, array in zip(names, (rows, impurity, sums), strict=True):
                for at, values, count in zip(mine, array.T.tolist(), counts, strict=True):
                    cells[name][at] = values[:count]
        return cells


def _search(
    data: Dataset, settings: Settings, mean: float, impurity: float, powers: int = 1
) -> Search:
    batch = Batch.of(data, np.array([data.n_rows]))
    return Search.of(batch, settings, np.array([mean]), np.array([impurity]), powers)


def _in_own_units(amounts: Floats, data: Dataset, impurity: float) -> Floats:
    """The search measures a numeric target's impurities and gains as shares of the node's."""
    amounts[amounts <= criteria.TIE] = 0.0
    return amounts if data.classes else amounts * impurity


def _notes(search: Search) -> tuple[str, ...]:
    """Say where not every subset of a feature's levels was tried."""
    data, notes = search.batch.data, []
    if search.settings.categories == "branches":
        return ()
    basis = "their share of one class" if data.classes else "their mean"
    if len(data.classes) > 2:
        basis = "their share of the commonest class"
    for feature, column in zip(data.features, data.columns, strict=True):
        levels = len(np.unique(column[~np.isnan(column)])) if feature.kind == "category" else 0
        if levels > max(search.levels_tried_in_full, 2):
            promise = "always holds" if search.ordering_finds_best else "may miss"
            notes.append(
                f"The {levels:,} levels of {feature.name} were put in order of {basis} and cut "
                f"along that order, a shortcut that {promise} the best subset."
            )
    return tuple(notes)
