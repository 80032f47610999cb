"""Error against depth, and over a grid of depth and complexity, from one tree for each fold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from treecore.cart.arrays import Floats, Ints
from treecore.cart.dataset import Dataset
from treecore.cart.grow import Progress
from treecore.cart.prune import pruning_path
from treecore.cart.settings import Settings
from treecore.cart.tree import Tree
from treecore.errors import InputError
from treecore.scoring.folds import Fold, Trial, Trials, make_folds
from treecore.scoring.metrics import as_error, loss_unit, node_losses
from treecore.scoring.validation import CrossValidation, at_most, subtrees_at, validated

DEPTHS = (1, 4, 8, 11, 15)
CPS = tuple(np.geomspace(1e-10, 0.1, 5).tolist())


@dataclass(frozen=True, eq=False)
class DepthCurve:
    """Stopping early at each depth from 0, beside pruning the deep tree afterwards."""

    leaves: Ints  # for each depth
    train_error: Floats
    error: Floats  # cross-validated
    std_error: Floats
    test_error: Floats | None
    pruned: CrossValidation  # of the deep tree's subtrees
    pruned_test_error: Floats | None  # for each of those subtrees

    @property
    def tree(self) -> Tree:
        """The deep tree."""
        return self.pruned.path.tree

    @property
    def depths(self) -> Ints:
        return np.arange(len(self.error))

    @property
    def best_depth(self) -> int:
        """The depth with the least cross-validated error; the shallowest, on a tie."""
        return int(at_most(self.error, self.error.min()).argmax())

    def to_frame(self) -> pd.DataFrame:
        names = ("leaves", "train_error", "error", "std_error", "test_error")
        return pd.DataFrame({"depth": self.depths} | {name: getattr(self, name) for name in names})


def depth_curve(
    data: Dataset,
    settings: Settings,
    test: Dataset | None = None,
    folds: int | Sequence[Fold] = 10,
    seed: int = 0,
    *,
    progress: Progress | None = None,
) -> DepthCurve:
    """The settings' limits on depth and leaves, and their pruning, are lifted; the rest hold."""
    deep = replace(settings, max_depth=None, max_leaves=None, cp=None, ccp_alpha=0.0)
    pruned, trials = validated(data, deep, make_folds(data, folds, seed), progress)
    tree = pruned.path.tree
    count = tree.depth + 1
    error, std_error = trials.pooled(
        [[_by_depth(own, loss, count) for loss in losses] for own, *losses in trials.each]
    )
    test_error = pruned_test_error = None
    if test is not None and test.n_rows:
        unit = loss_unit(data)
        shares = node_losses(tree, test, unit=unit)[0] / test.n_rows * unit
        test_error = as_error(data, _by_depth(tree, shares, count))
        pruned_test_error = as_error(data, pruned.path.over_leaves(shares))
    leaves = _by_depth(tree, np.ones(len(tree.grown)), count).astype(np.intp)
    train_error = as_error(data, _by_depth(tree, tree.grown.error, count) / data.n_rows)
    return DepthCurve(leaves, train_error, error, std_error, test_error, pruned, pruned_test_error)


def _by_depth(tree: Tree, values: Floats, count: int) -> Floats:
    """The total over the leaves when the tree is cut at depth 0, at depth 1, and so on."""
    depth = tree.grown.depth
    ended = np.cumsum(np.bincount(depth, values * ~tree.is_split, count))
    return np.asarray(ended + np.bincount(depth, values * tree.is_split, count))[:count]


@dataclass(frozen=True, eq=False)
class Grid:
    """`error[i, j]` is the cross-validated error rate or RMSE at `depths[i]` and `cps[j]`."""

    settings: Settings
    depths: tuple[int, ...]  # rising
    cps: tuple[float, ...]  # rising
    error: Floats
    std_error: Floats
    leaves: Floats  # the mean over the folds
    n_folds: int

    @property
    def best(self) -> tuple[int, int]:
        """The least error; on a tie the fewest leaves, then the least depth, then the most cp."""
        tied = np.argwhere(at_most(self.error, self.error.min())).tolist()
        row, column = min(tied, key=lambda at: (self.leaves[at[0], at[1]], at[0], -at[1]))
        return row, column

    def settings_at(self, row: int, column: int) -> Settings:
        """The settings for the final fit."""
        return _cell(self.settings, self.depths[row], self.cps[column])

    def to_frame(self) -> pd.DataFrame:
        cells = pd.MultiIndex.from_product([self.depths, self.cps], names=["depth", "cp"])
        figures = {name: getattr(self, name).ravel() for name in ("leaves", "error", "std_error")}
        return pd.DataFrame(figures, index=cells).reset_index()


def tune(
    data: Dataset,
    settings: Settings,
    depths: Sequence[int] = DEPTHS,
    cps: Sequence[float] = CPS,
    folds: int | Sequence[Fold] = 10,
    seed: int = 0,
    *,
    progress: Progress | None = None,
) -> Grid:
    """Each cell's figures are those of growing afresh in every fold with that depth and cp."""
    if not len(depths) or not len(cps):
        raise InputError("Tuning needs at least one depth and one cp. Add a value to try.")
    for depth in depths:
        for cp in cps:
            _cell(settings, depth, cp)  # refuses a value that is not a depth or a cp
    depths, cps = tuple(sorted(set(depths))), tuple(sorted(set(cps)))
    widest = _cell(settings, depths[-1], cps[0])
    if settings.max_leaves:
        # Which splits fit under a leaf limit depends on the depth, so each depth applies it anew.
        reach = min(depths[-1], settings.max_leaves - 1)
        widest = replace(widest, max_depth=reach, max_leaves=None, cp=None)
    trials = Trials.run(data, widest, make_folds(data, folds, seed), progress)
    totals = np.array([[_row(t, settings, d, np.array(cps)) for d in depths] for t in trials.each])
    totals = totals.swapaxes(1, 2)  # fold, figure, depth, cp
    error, std_error = trials.pooled(list(totals[:, :2]))
    return Grid(settings, depths, cps, error, std_error, totals[:, 2].mean(axis=0), len(totals))


def _cell(settings: Settings, depth: int, cp: float) -> Settings:
    return replace(settings, max_depth=depth, cp=cp, ccp_alpha=0.0)


def _row(trial: Trial, settings: Settings, depth: int, cps: Floats) -> Floats:
    """One fold's losses, squared losses and leaves at this depth, for each cp."""
    tree = trial.tree.to_depth(depth)
    if settings.max_leaves:
        tree = tree.cut(tree.grown.examined(settings, tree.is_split)[1])
    path = pruning_path(tree)
    chosen = subtrees_at(path, cps * tree.grown.risk(settings)[0] / tree.data.n_rows)
    figures = (trial.sums, trial.squares, np.ones(len(tree.grown)))
    return np.array([path.over_leaves(figure)[chosen] for figure in figures])
