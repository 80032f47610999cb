"""Cross-validated error along the pruning path, from one tree for each fold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from treecore.cart.arrays import Flags, Floats, Ints
from treecore.cart.dataset import Dataset
from treecore.cart.grow import Progress, grow
from treecore.cart.links import SAME_ALPHA
from treecore.cart.prune import PruningPath, pruning_path
from treecore.cart.settings import Settings
from treecore.cart.tree import Tree
from treecore.scoring.folds import Fold, Trials, make_folds, part_of
from treecore.scoring.metrics import as_error

SAME_ERROR = 1e-9  # errors within this ratio differ only by rounding


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """A figure for each subtree of `path`. Errors are error rates, or RMSE."""

    path: PruningPath
    error: Floats
    std_error: Floats
    n_folds: int

    @property
    def train_error(self) -> Floats:
        tree = self.path.tree
        return as_error(tree.data, self.path.over_leaves(tree.grown.error) / tree.data.n_rows)

    @property
    def minimum(self) -> int:
        """The subtree with the least error; the smallest, on a tie."""
        return int(np.flatnonzero(at_most(self.error, self.error.min()))[-1])

    @property
    def ceiling(self) -> float:
        """The least error plus its standard error."""
        return float(self.error[self.minimum] + self.std_error[self.minimum])

    @property
    def one_se(self) -> int:
        """The smallest subtree whose error is within one standard error of the least."""
        return int(np.flatnonzero(at_most(self.error, self.ceiling))[-1])

    def to_frame(self) -> pd.DataFrame:
        """`xerror` and `xstd` are as rpart prints them: shares of the root's training loss."""
        power = 1 if self.path.tree.data.classes else 2
        root = self.train_error[-1] or np.nan
        xerror = (self.error / root) ** power
        return self.path.to_frame().assign(
            train_error=self.train_error,
            error=self.error,
            std_error=self.std_error,
            xerror=xerror,
            xstd=((self.error + self.std_error) / root) ** power - xerror,
        )


def cross_validate(
    data: Dataset,
    settings: Settings | None = None,
    folds: int | Sequence[Fold] = 10,
    seed: int = 0,
    *,
    progress: Progress | None = None,
) -> CrossValidation:
    """Estimate the error of each subtree of `grow(data, settings)` on rows that it has not seen."""
    return validated(data, settings or Settings(), make_folds(data, folds, seed), progress)[0]


def validated(
    data: Dataset, settings: Settings, folds: list[Fold], progress: Progress | None
) -> tuple[CrossValidation, Trials]:
    """The cross-validation, and the folds' trees for those who have more to ask of them."""
    share = 1 / (len(folds) + 1)
    path = pruning_path(grow(data, settings, progress=part_of(progress, 0, share)))
    if settings.cp:
        # A leaf must cost the same in each fold as in the whole, whatever the fold's root risks.
        settings = replace(settings, cp=None, ccp_alpha=float(path.alpha[0]))
    trials = Trials.run(data, settings, folds, part_of(progress, share, 1))
    alphas, totals = tested_alphas(path), []
    for tree, *losses in trials.each:
        own_path = pruning_path(tree)
        chosen = subtrees_at(own_path, alphas)
        totals.append([own_path.over_leaves(loss)[chosen] for loss in losses])
    return CrossValidation(path, *trials.pooled(totals), len(folds)), trials


def tested_alphas(path: PruningPath) -> Floats:
    """A cost typical of each subtree: the geometric mean of its own alpha and the next.

    The root stands for every higher cost, and a tree that was never pruned for none at all.
    """
    root = np.sqrt(path.alpha)
    alphas = np.append(root[:-1] * root[1:], np.inf)
    if len(path) > 1 and not path.alpha[0]:
        alphas[0] = -np.inf
    return alphas


def subtrees_at(path: PruningPath, alphas: Floats) -> Ints:
    """The subtree that is left by pruning at each of these costs."""
    return np.searchsorted(path.alpha[1:], alphas * (1 + SAME_ALPHA), side="right")


def at_most(errors: Floats, bar: float) -> Flags:
    return errors <= bar * (1 + SAME_ERROR)


@dataclass(frozen=True)
class Link:
    """A branch that pruning would turn into a leaf.

    Risk is in wrong rows or summed squared error, or in impurity × rows if the settings say so.
    """

    node: int
    risk_as_leaf: float
    risk_as_branch: float
    leaves: int  # of the branch
    n_rows: int  # of the whole tree
    root_risk: float

    @property
    def risk_added(self) -> float:
        return max(self.risk_as_leaf - self.risk_as_branch, 0.0)

    @property
    def leaves_saved(self) -> int:
        return self.leaves - 1

    @property
    def ratio(self) -> float:
        return self.risk_added / self.leaves_saved

    @property
    def alpha(self) -> float:
        return self.ratio / self.n_rows

    @property
    def cp(self) -> float:
        return self.ratio / (self.root_risk or 1.0)


def links(tree: Tree, nodes: Ints) -> tuple[Link, ...]:
    """What cutting the tree at each of these splits would cost and save."""
    risk = tree.grown.risk(tree.settings)
    is_leaf = np.bincount(tree.leaf_ids, minlength=len(risk))
    below, leaves = tree.grown.added_up(risk * is_leaf), tree.grown.added_up(is_leaf)
    return tuple(
        Link(n, float(risk[n]), float(below[n]), int(leaves[n]), tree.data.n_rows, float(risk[0]))
        for n in nodes.tolist()
    )


def weakest_link(tree: Tree) -> tuple[Link, ...]:
    """The branches that go next, several on a tie; none if the tree is a single leaf."""
    falls = pruning_path(tree).falls_at == 1
    parent_falls = np.append(False, falls[tree.grown.parent[1:]])
    return links(tree, np.flatnonzero(falls & ~parent_falls))
