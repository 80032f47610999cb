"""All the nodes of a grown tree, as arrays. `tree.Node` is the readable face of one."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from enum import IntEnum
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np

from treecore.cart import criteria
from treecore.cart.arrays import Flags, Floats, Ints, Numbers
from treecore.cart.dataset import Dataset
from treecore.cart.rules import UNDECIDED, branches
from treecore.cart.settings import Criterion, Settings


class Stop(IntEnum):
    """Why a node is a leaf."""

    NONE = 0
    PURE = 1
    PURE_ENOUGH = 2
    DEPTH = 3
    TOO_FEW_ROWS = 4
    NO_CANDIDATE = 5  # the rows are all alike, or every cut leaves too small a child
    NO_GAIN = 6
    SMALL_GAIN = 7
    LEAF_LIMIT = 8
    COMPLEXITY = 9  # pruned by cp or ccp_alpha
    WAITING = 10  # the student is building by hand
    CUT = 11


@dataclass(frozen=True, eq=False)
class Nodes:
    """Ids rise with depth, and a node's children have consecutive ids."""

    parent: Ints  # -1 for a root
    depth: Ints
    size: Ints
    value: Numbers  # a row of class counts, or the mean
    impurity: Floats
    stop: Ints
    rule: Numbers  # Rule objects; at a leaf, the best rule that was turned down, or None
    gain: Floats
    fallback: Ints  # the branch for rows that no question can place: the largest
    by_hand: Flags

    @classmethod
    def holding(
        cls,
        y: Numbers,
        node_of: Ints,
        parent: Ints,
        depth: int,
        data: Dataset,
        criterion: Criterion,
    ) -> Self:
        """New leaves, where the row with the target `y[i]` is in the leaf `node_of[i]`."""
        count = len(parent)
        value: Numbers
        if n_classes := len(data.classes):
            value = np.bincount(node_of * n_classes + y, None, count * n_classes).reshape(count, -1)
            size = value.sum(axis=1)
            impurity = criteria.impurity(criterion, value.T, size)
        else:
            # Measuring from one of the leaf's own targets keeps a large offset out of the sums.
            size, anchor = np.bincount(node_of, minlength=count), np.empty(count)
            anchor[node_of] = y
            y = y - anchor[node_of]
            mean = np.bincount(node_of, y, count) / size
            impurity = np.bincount(node_of, (y - mean[node_of]) ** 2, count) / size
            value = anchor + mean
        return cls(
            parent=parent,
            depth=np.full(count, depth),
            size=size,
            value=value,
            impurity=impurity,
            stop=np.zeros(count, dtype=np.intp),
            rule=np.full(count, None),
            gain=np.zeros(count),
            fallback=np.zeros(count, dtype=np.intp),
            by_hand=np.zeros(count, dtype=bool),
        )

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(*(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(cls)))

    def only(self, kept: Flags) -> Self:
        """These nodes alone, numbered afresh. Each one's parent must be among them."""
        chosen: dict[str, Any] = {f.name: getattr(self, f.name)[kept] for f in fields(self)}
        new_id = np.append(np.cumsum(kept) - 1, -1)
        return replace(self, **chosen | {"parent": new_id[chosen["parent"]]})

    def __len__(self) -> int:
        return len(self.parent)

    @cached_property
    def n_children(self) -> Ints:
        return np.bincount(self.parent + 1, minlength=len(self) + 1)[1:]

    @cached_property
    def first_child(self) -> Ints:
        return np.searchsorted(self.parent, np.arange(len(self)))

    @cached_property
    def levels(self) -> list[slice]:
        """The ids at each depth below the root."""
        edges = np.searchsorted(self.depth, np.arange(1, self.depth[-1] + 2)).tolist()
        return [slice(start, end) for start, end in pairwise(edges)]

    @cached_property
    def has_binary_numbers(self) -> bool:
        return bool(self.n_children.max() <= 2 and self.depth[-1] <= 30)

    @cached_property
    def _spans(self) -> tuple[Ints, Ints]:
        """Where each node's branch begins and ends, in a walk from left to right."""
        extent = self.added_up(np.ones(len(self), dtype=np.intp))
        before = np.cumsum(extent) - extent
        begin = np.zeros(len(self), dtype=np.intp)
        for level in self.levels:
            parent = self.parent[level]
            begin[level] = begin[parent] + 1 + before[level] - before[self.first_child[parent]]
        return begin, begin + extent

    def is_within(self, nodes: Ints, top: int) -> Flags:
        """Which of `nodes` are `top` or lie below it."""
        begin, end = self._spans
        return np.asarray((begin >= begin[top]) & (begin < end[top]))[nodes]

    @cached_property
    def prediction(self) -> Numbers:
        """The commonest class (the first, on a tie), or the mean."""
        return self.value.argmax(axis=1) if self.value.ndim == 2 else self.value

    @cached_property
    def error(self) -> Floats:
        """Each node's wrong rows, or its sum of squared errors, were it a leaf."""
        if self.value.ndim == 2:
            return np.asarray(self.size - self.value.max(axis=1), dtype=float)
        return self.impurity * self.size

    def risk(self, settings: Settings) -> Floats:
        return self.error if settings.risk == "error" else self.impurity * self.size

    def holder(self, is_split: Flags) -> Ints:
        """For each node, itself if it is in a tree with these splits, or the leaf that hides it."""
        holder = np.arange(len(self))
        for level in self.levels:
            above = holder[self.parent[level]]
            holder[level] = np.where(is_split[above], holder[level], above)
        return holder

    def added_up(self, values: Numbers) -> Numbers:
        """Each node's value plus those of all the nodes below it."""
        totals = values.copy()
        for level in reversed(self.levels):
            np.add.at(totals, self.parent[level], totals[level])
        return totals

    def descend(self, columns: Floats) -> Iterator[tuple[Ints, Ints]]:
        """Send rows down from the root. At each depth: the rows that get there, and their nodes."""
        rows = np.arange(columns.shape[1])
        at = np.zeros(len(rows), dtype=np.intp)
        while len(rows):
            yield rows, at
            moving = self.n_children[at] > 0
            if not moving.all():
                rows, at = rows[moving], at[moving]
            if len(rows):
                low = at.min()
                visited = np.bincount(at - low) > 0
                rules = self.rule[np.flatnonzero(visited) + low].tolist()
                taken = branches(rules, (np.cumsum(visited) - 1)[at - low], columns, rows)
                at = self.first_child[at] + np.where(taken == UNDECIDED, self.fallback[at], taken)

    def examined(self, settings: Settings, is_split: Flags) -> tuple[list[int], list[int]]:
        """The nodes in the order of growth, and those of them that the leaf limit stops."""
        first, count = self.first_child.tolist(), self.n_children.tolist()
        drop = self.gain * self.size
        # Rounded, so that of two equal drops the earlier node goes first on every machine.
        worth = np.round(drop / (drop.max() or 1), 12).tolist()
        splits, by_hand = is_split.tolist(), self.by_hand.tolist()
        order: list[int] = []
        stopped: list[int] = []
        queue, leaves = [(False, 0.0, 0)], 1
        while queue:
            node = heapq.heappop(queue)[-1]
            order.append(node)
            if not splits[node]:
                continue
            leaves += count[node] - 1
            if settings.max_leaves and leaves > settings.max_leaves and not by_hand[node]:
                stopped.append(node)
                continue
            for child in range(first[node], first[node] + count[node]):
                # Best first settles a leaf as soon as it appears, while it is fresh in the mind.
                best = -worth[child] if splits[child] else -np.inf
                rank = {"best": best, "depth": -len(order), "breadth": 0}[settings.order]
                heapq.heappush(queue, (not by_hand[child], rank, child))
        return order, stopped
