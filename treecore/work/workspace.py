"""Everything that a student has chosen. Each page is a function of one frozen `Workspace`.

Links and saved work hold these fields by name: see docs/formats.md before renaming any.
"""

import hashlib
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

from treecore.cart.dataset import Dataset, Task
from treecore.cart.rules import IS_PRESENT, UNDECIDED, Rule
from treecore.cart.settings import Settings
from treecore.cart.tree import Path
from treecore.errors import InputError
from treecore.tables.columns import ColumnChoice
from treecore.tables.prices import PriceRecipe
from treecore.tables.samples import SAMPLES
from treecore.tables.shapes import SHAPES
from treecore.tables.table import ReadOptions

# Deep enough to be interesting, and shallow enough to read from the back row.
FIRST_SETTINGS = Settings(max_depth=3)
END = -1  # as a step: the finished tree, however many steps that takes


@dataclass(frozen=True)
class Source:
    """Where the rows come from. A file is named here, but its rows are never held here."""

    kind: Literal["sample", "shape", "file"]
    name: str
    digest: str = ""
    reading: ReadOptions = field(default_factory=ReadOptions)
    size: int = 200
    noise: float = 0.2
    seed: int = 0

    @classmethod
    def of_file(cls, name: str, content: bytes) -> Self:
        return cls("file", name, hashlib.sha256(content).hexdigest()[:16])

    @property
    def title(self) -> str:
        if self.kind == "sample" and self.name in SAMPLES:
            return SAMPLES[self.name].title
        return SHAPES.get(self.name, self.name) if self.kind == "shape" else self.name


@dataclass(frozen=True)
class Problem:
    """What to predict, from what, and which rows to hold back."""

    source: Source
    target: str
    features: tuple[str, ...]
    task: Task | None = None  # None: as the target's values suggest
    columns: tuple[ColumnChoice, ...] = ()
    log_target: bool = False
    prices: PriceRecipe | None = None
    test_share: float = 0.3
    seed: int = 0
    by_date: bool = True  # where the rows have dates, test on the latest ones


@dataclass(frozen=True)
class OwnSplit:
    """A split in a tree built by hand.

    With neither threshold nor groups, it parts present values from missing ones.
    """

    path: Path
    feature: str
    threshold: float | None = None
    groups: tuple[tuple[int, ...], ...] = ()
    missing: int = UNDECIDED
    strict: bool = False
    flipped: bool = False
    by_student: bool = False

    @classmethod
    def of(cls, path: Path, rule: Rule, data: Dataset, by_student: bool) -> Self:
        threshold = None if rule.groups or rule.threshold == IS_PRESENT else rule.threshold
        name = data.features[rule.feature].name
        return cls(
            path, name, threshold, rule.groups, rule.missing, rule.strict, rule.flipped, by_student
        )

    def rule(self, data: Dataset) -> Rule:
        names = [feature.name for feature in data.features]
        if self.feature not in names:
            raise InputError(f"A split uses “{self.feature}”, which is not one of the features.")
        rule = Rule(
            names.index(self.feature),
            missing=self.missing,
            strict=self.strict,
            groups=self.groups,
            flipped=self.flipped,
        )
        threshold = IS_PRESENT if self.threshold is None else self.threshold
        return rule if self.groups else rule._replace(threshold=threshold)


@dataclass(frozen=True)
class Pruning:
    subtree: int = 0  # a place on the grown tree's pruning path
    toggled: tuple[Path, ...] = ()  # nodes clicked since: cut if it has them, restored if not

    def toggling(self, path: Path) -> Self:
        return replace(self, toggled=tuple(sorted(set(self.toggled) ^ {path})))


@dataclass(frozen=True)
class Workspace:
    """Change it through the `with_` methods, which drop whatever the change makes stale."""

    problem: Problem
    settings: Settings = FIRST_SETTINGS
    own: tuple[OwnSplit, ...] = ()
    by_hand: bool = False  # only the splits in `own` are made
    pruning: Pruning = Pruning()
    axes: tuple[str, ...] = ()  # of the map; empty for the two that matter most
    step: int = 0  # or END

    def with_problem(self, **changes: Any) -> "Workspace":
        problem = replace(self.problem, **changes)
        if problem == self.problem:
            return self
        axes = self.axes if set(self.axes) <= set(problem.features) else ()
        return Workspace(problem, self.settings, axes=axes)

    def with_settings(self, settings: Settings) -> Self:
        if settings == self.settings:
            return self
        return replace(self, settings=settings, pruning=Pruning())

    def with_own(self, own: tuple[OwnSplit, ...], by_hand: bool) -> Self:
        return replace(self, own=own, by_hand=by_hand, pruning=Pruning())

    def with_pruning(self, pruning: Pruning) -> Self:
        return replace(self, pruning=pruning)
