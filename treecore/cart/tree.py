"""A tree, its nodes, and the steps that grew it. All are immutable."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from treecore.cart.arrays import Flags, Floats, Ints, Numbers
from treecore.cart.candidates import Candidates
from treecore.cart.dataset import Dataset, Feature
from treecore.cart.nodes import Nodes, Stop
from treecore.cart.rules import Rule
from treecore.cart.settings import Criterion, Settings
from treecore.errors import InputError

Path = tuple[int, ...]  # the branches that lead from the root to a node


@dataclass(frozen=True, eq=False)
class Tree:
    """A view of grown nodes. Cutting makes another view, in which each node keeps its id."""

    data: Dataset  # the training rows
    settings: Settings
    grown: Nodes
    home: Ints  # each training row's deepest grown node
    is_split: Flags  # for each grown node: whether it is a split in this view

    def __repr__(self) -> str:
        return f"<Tree for {self.data.target!r}: {self.n_leaves} leaves, depth {self.depth}>"

    @property
    def criterion(self) -> Criterion:
        return self.settings.criterion_for(self.data.task)

    @property
    def root(self) -> "Node":
        return Node(self, 0)

    @cached_property
    def holder(self) -> Ints:
        """For each grown node: itself, or the leaf of this view that hides it."""
        return self.grown.holder(self.is_split)

    @cached_property
    def leaf_ids(self) -> Ints:
        return np.flatnonzero((self.holder == np.arange(len(self.grown))) & ~self.is_split)

    @property
    def n_leaves(self) -> int:
        return len(self.leaf_ids)

    @property
    def depth(self) -> int:
        return int(self.grown.depth[self.leaf_ids].max())

    @property
    def leaves(self) -> list["Node"]:
        """From left to right."""
        return [node for node in self.walk() if node.is_leaf]

    @cached_property
    def steps(self) -> list["Step"]:
        order, _ = self.grown.examined(replace(self.settings, max_leaves=None), self.is_split)
        return [Step(Node(self, node)) for node in order]

    def node(self, node_id: int) -> "Node":
        return Node(self, int(node_id))

    def walk(self) -> Iterator["Node"]:
        """Each node, then its branches from left to right."""
        stack = [self.root]
        while stack:
            node = stack.pop()
            yield node
            stack += node.children[::-1]

    def find(self, path: Path) -> "Node | None":
        node = self.root
        for branch in path:
            if not 0 <= branch < len(node.children):
                return None
            node = node.children[branch]
        return node

    def keeping(self, splits: Flags) -> Self:
        """The view with only these of the tree's splits, and none below a cut."""
        is_split = self.is_split & splits
        shown = self.grown.holder(is_split) == np.arange(len(is_split))
        return replace(self, is_split=is_split & shown)

    def cut(self, node_ids: Iterable[int]) -> Self:
        return self.keeping(~np.isin(np.arange(len(self.grown)), list(node_ids)))

    def to_depth(self, depth: int) -> Self:
        return self.keeping(self.grown.depth < depth)

    def after_steps(self, count: int) -> Self:
        return self.cut(step.node.id for step in self.steps[count:])

    def leaf_of(self, columns: Floats) -> Ints:
        """The id of the leaf that each encoded row ends in."""
        deepest = np.zeros(columns.shape[1], dtype=np.intp)
        for rows, nodes in self.grown.descend(columns):
            deepest[rows] = nodes
        return self.holder[deepest]

    def predict(self, frame: pd.DataFrame) -> Numbers:
        """The labels as the user wrote them, or numbers."""
        predicted = self.grown.prediction[self.leaf_of(self.data.encode(frame))]
        return (
            pd.Series(self.data.classes).to_numpy()[predicted] if self.data.classes else predicted
        )

    def predict_proba(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Each class's share of the training rows in the row's leaf."""
        if not self.data.classes:
            raise InputError("A tree that predicts a number has no probabilities. Use predict.")
        leaves = self.leaf_of(self.data.encode(frame))
        shares = self.grown.value[leaves] / self.grown.size[leaves, None]
        return pd.DataFrame(shares, index=frame.index, columns=list(self.data.classes))


@dataclass(frozen=True)
class Node:
    tree: Tree
    id: int

    @property
    def is_leaf(self) -> bool:
        return not self.tree.is_split[self.id]

    @property
    def parent(self) -> "Node | None":
        return self.tree.node(self.tree.grown.parent[self.id]) if self.id else None

    @property
    def children(self) -> list["Node"]:
        first = int(self.tree.grown.first_child[self.id])
        count = 0 if self.is_leaf else int(self.tree.grown.n_children[self.id])
        return [Node(self.tree, child) for child in range(first, first + count)]

    @property
    def branch(self) -> int:
        """Which of its parent's children this is."""
        grown = self.tree.grown
        return self.id - int(grown.first_child[grown.parent[self.id]]) if self.id else 0

    @property
    def lineage(self) -> list["Node"]:
        """The nodes from the root down to this one."""
        nodes = [self]
        while parent := nodes[-1].parent:
            nodes.append(parent)
        return nodes[::-1]

    @property
    def path(self) -> Path:
        return tuple(node.branch for node in self.lineage[1:])

    @property
    def number(self) -> int:
        """As rpart counts (the children of k are 2k and 2k + 1), or else row by row."""
        if not self.tree.grown.has_binary_numbers:
            return self.id + 1
        return int("".join(map(str, (1, *self.path))), 2)

    @property
    def depth(self) -> int:
        return int(self.tree.grown.depth[self.id])

    @property
    def n_rows(self) -> int:
        return int(self.tree.grown.size[self.id])

    @property
    def rows(self) -> Ints:
        """Positions in `tree.data`."""
        return np.flatnonzero(self.tree.grown.is_within(self.tree.home, self.id))

    @property
    def counts(self) -> Ints:
        """Rows of each class; empty for regression."""
        return self.tree.grown.value[self.id] if self.tree.data.classes else np.empty(0, np.intp)

    @property
    def prediction(self) -> float:
        """The place of the commonest class in `data.classes`, or the mean."""
        return float(self.tree.grown.prediction[self.id])

    @property
    def impurity(self) -> float:
        return float(self.tree.grown.impurity[self.id])

    @property
    def gain(self) -> float:
        return float(self.tree.grown.gain[self.id])

    @property
    def rule(self) -> Rule:
        """The question that this node asks, or asked before it was cut."""
        rule: Rule = self.tree.grown.rule[self.id]
        return rule

    @property
    def feature(self) -> Feature:
        return self.tree.data.features[self.rule.feature]

    @property
    def fallback(self) -> int:
        """The branch for a row that neither the rule nor a surrogate can place."""
        return int(self.tree.grown.fallback[self.id])

    @property
    def stop(self) -> Stop:
        was_cut = self.is_leaf and self.tree.grown.n_children[self.id]
        return Stop.CUT if was_cut else Stop(self.tree.grown.stop[self.id])


@dataclass(frozen=True)
class Step:
    """One node examined: its candidates, then the rule chosen or the reason for stopping."""

    node: Node

    @property
    def rule(self) -> Rule | None:
        return None if self.node.is_leaf else self.node.rule

    @property
    def stop(self) -> Stop:
        return self.node.stop

    @property
    def candidates(self) -> Candidates:
        """Searched afresh on each use, since a large tree's would not fit in memory."""
        node, tree = self.node, self.node.tree
        min_leaf = tree.settings.rows_in_leaf(tree.data.n_rows)
        rows = tree.data.take(node.rows) if node.id else tree.data
        return Candidates.of(rows, tree.settings, min_leaf, node.prediction, node.impurity)

    @property
    def ties(self) -> list[Rule]:
        """The candidates that scored as well as the winner."""
        candidates = self.candidates
        return candidates.rules(candidates.best[1:])
