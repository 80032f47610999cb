"""A student's own splits: proposing one, keeping it, and racing the greedy tree."""

from dataclasses import dataclass, replace

import numpy as np

from treecore.cart.arrays import Floats
from treecore.cart.grow import grow
from treecore.cart.rules import IS_PRESENT, UNDECIDED, Rule, midpoints
from treecore.cart.tree import Node, Tree
from treecore.work.lazy import cached_property
from treecore.work.study import Study
from treecore.work.workspace import OwnSplit, Workspace

MOST_SPLITS = 200  # a tree built by hand goes in the address, split by split


@dataclass(frozen=True)
class Proposal:
    node: int
    feature: int
    place: int = 0  # among the feature's thresholds
    levels: tuple[int, ...] = ()  # those that go left
    missing: int = 1
    is_committed: bool = False


@dataclass(frozen=True, eq=False)
class Options:
    """The ways in which one feature can split one node."""

    node: Node
    feature: int

    @cached_property
    def _column(self) -> Floats:
        return np.asarray(self.node.tree.data.columns[self.feature, self.node.rows])

    @cached_property
    def values(self) -> Floats:
        return np.unique(self._column[~np.isnan(self._column)])

    @property
    def is_category(self) -> bool:
        return self.node.tree.data.features[self.feature].kind == "category"

    @property
    def is_branch_for_each(self) -> bool:
        return self.is_category and self.node.tree.settings.categories == "branches"

    @property
    def places_missing(self) -> bool:
        """Whether the student says where the rows that lack the value go."""
        return self.node.tree.settings.missing == "learn" and bool(np.isnan(self._column).any())

    @property
    def can_split(self) -> bool:
        return len(self.values) + self.places_missing > 1

    @property
    def _is_strict(self) -> bool:
        tree = self.node.tree
        is_number = tree.data.features[self.feature].kind == "number"
        return is_number and tree.settings.left_child == "low_mean"

    @cached_property
    def thresholds(self) -> Floats:
        return midpoints(self.values[:-1], self.values[1:], self._is_strict)

    def first(self) -> Proposal:
        """A starting point that gives no hint: a quarter of the way along, or the first level."""
        levels = tuple(map(int, self.values[:1])) if self.is_category else ()
        return Proposal(self.node.id, self.feature, len(self.thresholds) // 4, levels)

    def rule(self, proposal: Proposal) -> Rule | None:
        """None while a side has no rows."""
        if len(self.values) < 2:
            return Rule(self.feature, IS_PRESENT, missing=1) if self.can_split else None
        missing = proposal.missing if self.places_missing else UNDECIDED
        if not self.is_category:
            threshold = float(self.thresholds[proposal.place])
            return Rule(self.feature, threshold, missing, self._is_strict)
        codes = list(map(int, self.values))
        if self.is_branch_for_each:
            missing = len(codes) if self.places_missing else UNDECIDED
            return Rule(self.feature, missing=missing, groups=tuple((code,) for code in codes))
        groups = proposal.levels, tuple(code for code in codes if code not in proposal.levels)
        return Rule(self.feature, missing=missing, groups=groups) if all(groups) else None


def first_proposal(node: Node, preferred: tuple[int, ...]) -> Proposal | None:
    """None if the leaf is pure, or its rows are alike in every feature."""
    features = (*preferred, *range(len(node.tree.data.features))) if node.impurity else ()
    options = (Options(node, feature) for feature in features)
    return next((option.first() for option in options if option.can_split), None)


def keeping(workspace: Workspace, node: Node, rule: Rule, by_student: bool) -> Workspace:
    """Go on by hand from `node.tree`, with this split added."""
    data = node.tree.data
    earlier = {own.path: own for own in workspace.own}
    splits = {split.path: split for split in node.tree.walk() if not split.is_leaf}
    own = [earlier.get(p) or OwnSplit.of(p, split.rule, data, False) for p, split in splits.items()]
    # In the order that they were made, so that the last can be undone.
    turn = {path: place for place, path in enumerate(earlier)}
    own.sort(key=lambda split: turn.get(split.path, -1))
    return workspace.with_own((*own, OwnSplit.of(node.path, rule, data, by_student)), by_hand=True)


def finishing(workspace: Workspace) -> Workspace:
    """Keep the student's splits and the way to them, and leave the rest to the algorithm."""
    theirs = [own.path for own in workspace.own if own.by_student]
    kept = (own for own in workspace.own if any(p[: len(own.path)] == own.path for p in theirs))
    return workspace.with_own(tuple(kept), by_hand=False)


def undoing(workspace: Workspace) -> Workspace:
    last = workspace.own[-1].path
    kept = tuple(own for own in workspace.own if own.path[: len(last)] != last)
    return workspace.with_own(kept, by_hand=workspace.by_hand and bool(kept))


def greedy_rival(study: Study) -> Tree:
    """The algorithm's tree with as many leaves as the student's, and no other limit."""
    settings = replace(
        study.workspace.settings,
        max_leaves=study.grown.n_leaves, order="best", max_depth=None, min_split=2, min_leaf=1,
        min_gain=0.0, min_impurity=0.0, cp=None, ccp_alpha=0.0,
    )  # fmt: skip
    progress = study.progress("Growing the greedy tree")
    return study.remember("rival", settings, lambda: grow(study.train, settings, progress=progress))
