"""The cost-complexity path: the nested subtrees that are best as a leaf's cost rises."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from treecore.cart.arrays import Floats, Ints
from treecore.cart.links import SAME_ALPHA, collapse_alphas
from treecore.cart.tree import Tree


@dataclass(frozen=True, eq=False)
class PruningPath:
    """Subtree 0 is the tree itself and the last is its root.

    Splits that save no risk go first and for free, so subtrees 0 and 1 can both have alpha 0.
    """

    tree: Tree
    alpha: Floats  # the least cost for each leaf at which the subtree is best
    falls_at: Ints  # for each grown node: the first subtree in which it is not a split

    def __len__(self) -> int:
        return len(self.alpha)

    @property
    def cp(self) -> Floats:
        root_risk = self.tree.grown.risk(self.tree.settings)[0] / self.tree.data.n_rows
        return np.asarray(self.alpha / (root_risk or 1.0))

    @property
    def leaves(self) -> Ints:
        return np.rint(self.over_leaves(np.ones(len(self.falls_at)))).astype(np.intp)

    def subtree(self, index: int) -> Tree:
        return self.tree.keeping(self.falls_at > index)

    def over_leaves(self, values: Floats) -> Floats:
        """For each subtree, the total over its leaves of a value given for each grown node."""
        until = np.append(len(self), self.falls_at[self.tree.grown.parent[1:]])
        leaf = self.falls_at < until
        changes = np.bincount(self.falls_at[leaf], values[leaf], len(self) + 1)
        changes -= np.bincount(until[leaf], values[leaf], len(self) + 1)
        return np.cumsum(changes[:-1], dtype=float)

    def to_frame(self) -> pd.DataFrame:
        """`train_error` is the error rate, or the mean squared error."""
        error = self.over_leaves(self.tree.grown.error) / self.tree.data.n_rows
        columns = {"alpha": self.alpha, "cp": self.cp, "leaves": self.leaves, "train_error": error}
        return pd.DataFrame(columns)


def pruning_path(tree: Tree) -> PruningPath:
    settings, risk = tree.settings, tree.grown.risk(tree.settings)
    alphas = collapse_alphas(tree.grown, tree.is_split, risk)
    distinct = np.unique(alphas[tree.is_split])
    distinct = distinct[np.diff(distinct, prepend=-1.0) > SAME_ALPHA * distinct]
    # The tree was pruned already at the cost in its settings.
    paid = max(settings.ccp_alpha, (settings.cp or 0.0) * risk[0] / tree.data.n_rows)
    own_alpha = min(paid, distinct.min(initial=np.inf))
    return PruningPath(
        tree, np.append(own_alpha, distinct), np.searchsorted(distinct, alphas, side="right")
    )
