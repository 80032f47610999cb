"""Every split that one node could make. Growth keeps only winners, so this searches again."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from treecore.cart import criteria
from treecore.cart.arrays import Flags, Floats, Ints, Numbers
from treecore.cart.batch import Batch, Target
from treecore.cart.dataset import Dataset
from treecore.cart.rules import IS_PRESENT, Rule
from treecore.cart.settings import Settings
from treecore.cart.splits import RuleMaker, Search
from treecore.cart.wording import rule_text


def target_of(batch: Batch, value: Numbers, impurity: Floats, squares: bool = False) -> Target:
    """What the search tallies, given each node's value and impurity."""
    data = batch.data
    if data.classes:
        return Target(data.y, len(data.classes))
    # In standard units, neither a large offset nor a neighbour's scale can drown a node's sums.
    distance = data.y[batch.rows] - value[batch.node_of]
    distance -= (np.bincount(batch.node_of, distance) / batch.sizes)[batch.node_of]
    standard = np.empty(data.n_rows)
    standard[batch.rows] = distance / np.sqrt(np.where(impurity > 0, impurity, 1))[batch.node_of]
    return Target(weights=(standard, standard**2) if squares else (standard,))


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
    _scan: Ints
    _place: Ints
    _makers: list[RuleMaker]

    @classmethod
    def of(
        cls, data: Dataset, settings: Settings, min_leaf: int, mean: float, impurity: float
    ) -> "Candidates":
        search = _search(data, settings, min_leaf, mean, impurity)
        none = np.empty(0, dtype=np.intp)
        found: list[tuple[Numbers, ...]] = [(none,) * 6]
        makers: list[RuleMaker] = []
        for scan in search.scans():
            real = np.flatnonzero(scan.smallest > 0)
            arrays = (np.repeat(scan.feature, scan.width), scan.gain, scan.score, scan.smallest)
            found.append((*(a[real] for a in arrays), np.full(len(real), len(makers)), real))
            makers.append(scan.rules)
        joined = [np.concatenate(arrays) for arrays in zip(*found, strict=True)]
        order = np.argsort(joined[0], kind="stable")
        feature, gain, score, smallest, scan_of, place = (array[order] for array in joined)
        unit = 1.0 if data.classes else impurity
        gain, score = (np.where(a > criteria.TIE, a * unit, 0.0) for a in (gain, score))
        return cls(
            data, settings, min_leaf, mean, impurity, feature, gain, score,
            smallest >= min_leaf, _notes(search), scan_of, place, makers,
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
        rules = np.full(len(indices), None)
        for number in np.unique(self._scan[indices]):
            mine = self._scan[indices] == number
            made = self._makers[number](self._place[indices[mine]])
            rules[mine] = np.fromiter(made, dtype=object, count=len(made))
        return list(rules)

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
        search = _search(self.data, self.settings, self.min_leaf, self.mean, self.impurity, True)
        third = "child_counts" if self.data.classes else "child_means"
        names = ("child_rows", "child_impurities", third)
        cells: dict[str, list[object]] = {name: [None] * len(chosen) for name in names}
        for number, scan in enumerate(search.scans()):
            mine = np.flatnonzero(self._scan[chosen] == number)
            sums, rows = (array[..., self._place[chosen[mine]]] for array in scan.children())
            impurity = criteria.impurity(search.criterion, sums, np.maximum(rows, 1))
            if not self.data.classes:
                impurity = impurity * self.impurity
                sums = self.mean + sums[0] / np.maximum(rows, 1) * np.sqrt(self.impurity)
            counts = (rows > 0).sum(axis=0).tolist()
            for name, array in zip(names, (rows, impurity, sums), strict=True):
                for at, values, count in zip(mine, array.T.tolist(), counts, strict=True):
                    cells[name][at] = values[:count]
        return cells


def _search(
    data: Dataset,
    settings: Settings,
    min_leaf: int,
    mean: float,
    impurity: float,
    squares: bool = False,
) -> Search:
    batch = Batch.of(data, np.array([data.n_rows]))
    target = target_of(batch, np.array([mean]), np.array([impurity]), squares)
    return Search(batch, target, settings, np.array([min_leaf]))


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
