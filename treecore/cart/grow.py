"""Growth: search all the open nodes of one depth, split them, and go on with their children.

A node's best split depends on its own rows alone. So the order of growth changes only the order
of the steps and, under a leaf limit, which splits are kept; `Nodes.examined` decides both.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from treecore.cart.arrays import Flags, Ints, starts_of
from treecore.cart.batch import Batch
from treecore.cart.criteria import TIE
from treecore.cart.dataset import Dataset
from treecore.cart.links import collapse_alphas, survives
from treecore.cart.nodes import Nodes, Stop
from treecore.cart.own import OwnSplits, checked
from treecore.cart.routing import route
from treecore.cart.settings import Settings
from treecore.cart.splits import Search
from treecore.cart.tree import Path, Tree
from treecore.errors import InputError

__all__ = ["OwnSplits", "Progress", "grow", "grow_each"]

Progress = Callable[[float], None]

ROWS_GROWN_TOGETHER = 30_000


def grow(
    data: Dataset,
    settings: Settings | None = None,
    *,
    own: OwnSplits | None = None,
    finish: bool = True,
    progress: Progress | None = None,
) -> Tree:
    """Grow a tree on all the rows of `data`.

    `own` gives the rule for the node at each path, whatever the limits say. The nodes on the way
    take the algorithm's choice. With `finish=False` no other node is split.
    """
    own = {path: checked(rule, data) for path, rule in (own or {}).items()}
    tree = _Growth([data], settings or Settings(), own, finish).run(progress)[0]
    if not all(map(tree.find, own)):
        raise InputError("One of your own splits is at a node that this tree lacks. Undo it.")
    return tree


def grow_each(
    data: Dataset, samples: Sequence[Ints], settings: Settings, progress: Progress | None = None
) -> list[Tree]:
    """One tree for each sample of rows. Small ones grow side by side, which is much faster."""
    at_once = max(1, ROWS_GROWN_TOGETHER // max([1, *map(len, samples)]))
    trees: list[Tree] = []
    for at in range(0, len(samples), at_once):
        parts = [data.take(rows) for rows in samples[at : at + at_once]]

        def report(share: float, done: int = at, growing: int = len(parts)) -> None:
            if progress:
                progress((done + share * growing) / len(samples))

        trees += _Growth(parts, settings, {}, True).run(report)
    return trees


class _Growth:
    """One tree for each part, grown level by level. A node's place is within its level."""

    def __init__(self, parts: list[Dataset], settings: Settings, own: OwnSplits, finish: bool):
        self.parts, self.settings, self.own, self.finish = parts, settings, own, finish
        self.sizes = np.array([part.n_rows for part in parts])
        if not self.sizes.all():
            raise InputError("There are no rows to grow a tree on. Use more of the table.")
        self.data = parts[0]
        if len(parts) > 1:
            columns, y = np.hstack([p.columns for p in parts]), np.hstack([p.y for p in parts])
            self.data = replace(parts[0], columns=columns, y=y)
        self.criterion = settings.criterion_for(self.data.task)
        self.min_leaf = np.array([settings.rows_in_leaf(part.n_rows) for part in parts])
        self.home = np.arange(len(parts)).repeat(self.sizes)  # each row's deepest node so far
        no_parent = np.full(len(parts), -1)
        roots = Nodes.holding(self.data.y, self.home, no_parent, 0, self.data, self.criterion)
        self.levels = [roots]
        self.part_of = [np.arange(len(parts))]  # for each level's nodes
        self.first_id = 0  # of the deepest level
        self.above_own = {path[:end] for path in own for end in range(len(path))}
        self.paths: dict[int, Path] = {0: ()} if own else {}  # of the deepest nodes split by hand
        # The cost of a leaf in each tree, in units of risk; negative where nothing is pruned.
        self.leaf_cost = np.maximum(
            -1.0 if settings.cp is None else settings.cp * roots.risk(settings),
            settings.ccp_alpha * self.sizes if settings.ccp_alpha else np.full(len(parts), -1.0),
        )

    def run(self, progress: Progress | None) -> list[Tree]:
        is_open = self._open_nodes()
        if not is_open.any():
            return self._trees()
        batch = Batch.of(self.data, self.sizes)
        places = np.flatnonzero(is_open)  # of the batch's nodes
        if not is_open.all():
            batch = batch.regrouped(is_open[batch.node_of] - 1, self.sizes[places])
        while len(places):
            if progress:
                by_depth = (len(self.levels) - 1) / (self.settings.max_depth or np.inf)
                progress(min(max(by_depth, 1 - len(batch.rows) / self.data.n_rows), 1.0))
            self._choose_rules(batch, places)
            batch, places = self._split(batch, places)
        return self._trees()

    def _open_nodes(self) -> Flags:
        """Give the deepest level's nodes that need no search their reason, and flag the others."""
        level, settings, part = self.levels[-1], self.settings, self.part_of[-1]
        limit = np.inf if settings.max_depth is None else settings.max_depth
        # Pruning would undo any split that cannot save a leaf's cost. But under a leaf limit
        # even such a split has its effect, by using up a leaf.
        leaf_cost = -1 if settings.max_leaves else self.leaf_cost[part]
        reasons = {
            Stop.PURE: level.impurity <= 0,
            Stop.PURE_ENOUGH: level.impurity <= settings.min_impurity * (1 + TIE),
            Stop.DEPTH: level.depth >= limit,
            Stop.TOO_FEW_ROWS: level.size < settings.min_split,
            Stop.WAITING: np.full(len(level), not self.finish),
            Stop.COMPLEXITY: level.risk(settings) <= leaf_cost,
            Stop.LEAF_LIMIT: self._past_leaf_limit(),
            Stop.NO_CANDIDATE: level.size < 2 * self.min_leaf[part],
        }
        for stop, applies in reversed(reasons.items()):
            level.stop[applies] = stop
        for place in self.paths:
            level.by_hand[place], level.stop[place] = True, Stop.NONE
        return np.asarray(level.stop == Stop.NONE)

    def _past_leaf_limit(self) -> Flags:
        """Nodes that can never be split, as the limit is reached already by earlier splits."""
        past = np.zeros(len(self.levels[-1]), dtype=bool)
        if self.settings.max_leaves and self.first_id > self.settings.max_leaves:
            everything, part_of = Nodes.joined(self.levels), np.concatenate(self.part_of)
            for part in np.unique(self.part_of[-1]):
                nodes, mine = everything.only(part_of == part), self.part_of[-1] == part
                hidden = nodes.holder(self._within_leaf_limit(nodes)) != np.arange(len(nodes))
                past[mine] = hidden[-mine.sum() :]
        return past

    def _within_leaf_limit(self, nodes: Nodes) -> Flags:
        is_split = nodes.n_children > 0
        is_split[nodes.examined(self.settings, is_split)[1]] = False
        return is_split

    def _choose_rules(self, batch: Batch, places: Ints) -> None:
        level, settings = self.levels[-1], self.settings
        search = Search.of(batch, settings, level.value[places], level.impurity[places])
        rules, gains = search.winners(self.min_leaf[self.part_of[-1][places]])
        stop = np.zeros(len(places), dtype=np.intp)
        gains[gains <= TIE] = 0
        if not self.data.classes:
            gains *= level.impurity[places]
        stop[gains < settings.min_gain * (1 - TIE)] = Stop.SMALL_GAIN
        if not settings.split_on_zero_gain:
            stop[gains == 0] = Stop.NO_GAIN
        stop[~rules.astype(bool)] = Stop.NO_CANDIDATE
        level.rule[places], level.gain[places], level.stop[places] = rules, gains, stop
        for place, path in self.paths.items():
            level.rule[place] = self.own.get(path) or level.rule[place]
            if level.rule[place]:
                level.stop[place] = Stop.NONE

    def _split(self, batch: Batch, places: Ints) -> tuple[Batch, Ints]:
        """Add the level of children. Return the batch of those that are open, and their places."""
        level = self.levels[-1]
        splits = level.stop[places] == Stop.NONE
        if not splits.any():
            return batch, places[:0]
        rules = level.rule[places]
        rules[~splits] = None
        # Swapping an own split's children would hand the splits below it to the wrong child.
        is_own = np.zeros(len(level), dtype=bool)
        is_own[[place for place, path in self.paths.items() if path in self.own]] = True
        routed = route(batch, rules.tolist(), self.settings, is_own[places])
        level.rule[places[splits]] = np.fromiter(routed.rules, dtype=object)[splits]
        level.fallback[places] = routed.fallback * splits
        count = np.zeros(len(level), dtype=np.intp)
        count[places] = routed.n_branches * splits
        moves = slice(None) if splits.all() else splits.repeat(batch.sizes)
        child_of = (starts_of(count)[places].repeat(batch.sizes) + routed.branch)[moves]
        self._add_level(batch.rows[moves], child_of, count)
        is_open = self._open_nodes()
        # Regrouping puts every first child before every second, each in its parent's turn.
        turn = np.zeros(len(level), dtype=np.intp)
        turn[places] = np.arange(len(places))
        branch = np.arange(len(is_open)) - starts_of(count).repeat(count)
        places = np.lexsort((turn.repeat(count), branch))
        places = places[is_open[places]]
        if len(places):
            lane = np.full(len(batch.rows), -1)
            lane[moves] = np.where(is_open, branch, -1)[child_of]
            batch = batch.regrouped(lane, self.levels[-1].size[places])
        return batch, places

    def _add_level(self, rows: Ints, child_of: Ints, count: Ints) -> None:
        """`count` is the number of children of each node in the deepest level."""
        level, first = self.levels[-1], starts_of(count)
        if self.paths and not np.bincount(child_of, minlength=count.sum()).all():
            raise InputError("One of your own splits would leave a branch with no rows. Undo it.")
        parent = np.arange(len(level)).repeat(count) + self.first_id
        y, depth = self.data.y[rows], len(self.levels)
        children = Nodes.holding(y, child_of, parent, depth, self.data, self.criterion)
        for place, path in self.paths.items():
            if self.own.get(path):
                mine = slice(first[place], first[place] + count[place])
                drop = level.impurity[place] - children.impurity[mine]
                gain = children.size[mine] @ drop / level.size[place]
                level.gain[place] = gain if gain > TIE * level.impurity[place] else 0.0
        self.paths = {
            int(first[place]) + branch: (*path, branch)
            for place, path in self.paths.items()
            for branch in range(count[place])
            if (*path, branch) in self.own or (*path, branch) in self.above_own
        }
        self.first_id += len(level)
        self.home[rows] = child_of + self.first_id
        self.levels.append(children)
        self.part_of.append(self.part_of[-1].repeat(count))

    def _trees(self) -> list[Tree]:
        everything, part_of = Nodes.joined(self.levels), np.concatenate(self.part_of)
        homes = np.split(self.home, self.sizes.cumsum()[:-1])
        trees = []
        for part, (data, home) in enumerate(zip(self.parts, homes, strict=True)):
            mine = part_of == part
            nodes, home = everything.only(mine), (mine.cumsum() - 1)[home]
            if self.settings.max_leaves:
                nodes, home = _cut(nodes, home, self._within_leaf_limit(nodes), Stop.LEAF_LIMIT)
            if self.leaf_cost[part] >= 0:
                is_split = nodes.n_children > 0
                alphas = collapse_alphas(
                    nodes, is_split & ~nodes.by_hand, nodes.risk(self.settings)
                )
                pays = survives(alphas, self.leaf_cost[part] / data.n_rows)
                nodes, home = _cut(nodes, home, pays | is_split & nodes.by_hand, Stop.COMPLEXITY)
            trees.append(Tree(data, self.settings, nodes, home, nodes.n_children > 0))
        return trees


def _cut(nodes: Nodes, home: Ints, is_split: Flags, reason: Stop) -> tuple[Nodes, Ints]:
    holder = nodes.holder(is_split)
    kept = holder == np.arange(len(nodes))
    stop = np.where(~is_split & (nodes.n_children > 0), reason, nodes.stop)
    return replace(nodes, stop=stop).only(kept), (kept.cumsum() - 1)[holder[home]]
