"""Choosing a tree's size by cross-validation. Every choice comes from the training rows alone."""

from dataclasses import dataclass, replace

import numpy as np

from treecore.cart.nodes import Stop
from treecore.cart.settings import Settings
from treecore.cart.tree import Tree
from treecore.scoring.tuning import CPS, DEPTHS, DepthCurve, Grid, depth_curve, tune
from treecore.scoring.validation import CrossValidation, cross_validate, weakest_link
from treecore.work.study import Study
from treecore.work.workspace import Pruning, Workspace

QUICK_CELLS = 1_000_000  # rows × features × folds that take a second or two
GRIDS = {
    "fine, 7 × 6": ((1, 2, 3, 4, 6, 8, 12), (0.0001, 0.001, 0.003, 0.01, 0.03, 0.1)),
    "wide, 5 × 5": (DEPTHS, CPS),
}
_DOING = "Cross-validating"


@dataclass(frozen=True)
class Plan:
    """How to cross-validate. With the problem, it is all that the results depend on."""

    settings: Settings
    folds: int
    seed: int

    def is_quick(self, study: Study) -> bool:
        return study.train.columns.size * self.folds <= QUICK_CELLS

    def along_path(self, study: Study) -> CrossValidation:
        def run() -> CrossValidation:
            progress = study.progress(_DOING)
            return cross_validate(
                study.train, self.settings, self.folds, self.seed, progress=progress
            )

        return study.remember("cross-validation", self, run)

    def by_depth(self, study: Study) -> DepthCurve:
        def run() -> DepthCurve:
            progress = study.progress(_DOING)
            return depth_curve(
                study.train, self.settings, study.test, self.folds, self.seed, progress=progress
            )

        return study.remember("depth curve", self, run)

    def over_grid(self, study: Study, name: str) -> Grid:
        def run() -> Grid:
            progress = study.progress(_DOING)
            return tune(
                study.train, self.settings, *GRIDS[name], self.folds, self.seed, progress=progress
            )

        return study.remember("grid", (self, name), run)


def untuned(settings: Settings) -> Settings:
    """Without the two things that the grid tries: the depth, and the cost of a leaf."""
    return replace(settings, max_depth=None, cp=None, ccp_alpha=0.0)


def unlimited(settings: Settings) -> Settings:
    return replace(untuned(settings), max_leaves=None)


def limit_reached(tree: Tree) -> Stop | None:
    """The limit on size that stopped the tree, of those that `unlimited` lifts."""
    stops = tree.grown.stop[tree.leaf_ids]
    limits = (Stop.COMPLEXITY, Stop.LEAF_LIMIT, Stop.DEPTH)
    return next((limit for limit in limits if (stops == limit).any()), None)


def has_own_splits(workspace: Workspace) -> bool:
    return bool(workspace.own) or workspace.by_hand


def algorithms(workspace: Workspace, settings: Settings, subtree: int = 0) -> Workspace:
    """The tree that a cross-validated figure is about: it has no splits or cuts made by hand."""
    regrown = workspace.with_own((), by_hand=False).with_settings(settings)
    return regrown.with_pruning(Pruning(subtree))


def place_on_path(study: Study) -> int | None:
    """Which of the algorithm's subtrees the tree now is; None if it is none of them."""
    if has_own_splits(study.workspace):
        return None
    alike = np.flatnonzero(study.path.leaves == study.tree.n_leaves).tolist()
    same = (at for at in alike if (study.path.subtree(at).is_split == study.tree.is_split).all())
    return next(same, None)


def without_weakest_link(study: Study) -> Workspace:
    pruning = study.workspace.pruning
    if not pruning.toggled:
        return study.workspace.with_pruning(Pruning(pruning.subtree + 1))
    for link in weakest_link(study.tree):
        pruning = pruning.toggling(study.tree.node(link.node).path)
    return study.workspace.with_pruning(pruning)


def cell_settings(study: Study, grid: Grid, row: int, column: int) -> Settings:
    """Where pruning weighs impurity, the cost goes by the name that the Settings menu shows."""
    settings = grid.settings_at(row, column)
    if settings.risk != "impurity":
        return settings
    root_risk = float(study.grown.grown.risk(settings)[0]) / study.train.n_rows
    return replace(settings, cp=None, ccp_alpha=grid.cps[column] * root_risk)
