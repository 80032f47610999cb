"""Growth: search all the open nodes of one depth, split them, and go on with their children.

A node's best split depends on its own rows alone. So the order of growth changes only the order
of the steps and, under a leaf limit, which splits are kept; `Nodes.examined` decides both.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from treecore.cart.arrays import Flags, Floats, Ints, starts_of
from treecore.cart.batch import Batch
from treecore.cart.candidates import target_of
from treecore.cart.criteria import TIE
from treecore.cart.dataset import Dataset
from treecore.cart.links import collapse_alphas, survives
from treecore.cart.nodes import Nodes, Stop
from treecore.cart.routing import route
from treecore.cart.rules import Rule
from treecore.cart.settings import Settings
from treecore.cart.splits import Search
from treecore.cart.tree import Path, Tree
from treecore.errors import InputError

Progress = Callable[[float], None]
OwnSplits = Mapping[Path, Rule | None]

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

    `own` gives the rule for the node at each path, whatever the limits say; None there stands for
    the algorithm's choice. With `finish=False` no other node is split.
    """
    return _Growth([data], settings or Settings(), own or {}, finish).run(progress)[0]


def grow_each(
    data: Dataset, samples: Sequence[Ints], settings: Settings, progress: Progress | None = None
) -> list[Tree]:
    """One tree for each sample of rows. Small ones grow side by side, which is much faster."""
    at_once = max(1, ROWS_GROWN_TOGETHER // max(map(len, samples)))
    trees: list[Tree] = []
    for at in range(0, len(samples), at_once):
        parts = [data.take(rows) for rows in samples[at : at + at_once]]

        def report(share: float, done: int = at, growing: int = len(parts)) -> None:
            if progress:
                progress((done + share * growing) / len(samples))

        trees += _Growth(parts, settings, {}, True).run(report)
    return trees


class _Growth:
    def __init__(self, parts: list[Dataset], settings: Settings, own: OwnSplits, finish: bool):
        self.parts, self.settings, self.own, self.finish = parts, settings, own, finish
        self.data = parts[0]
        if len(parts) > 1:
            columns, y = np.hstack([p.columns for p in parts]), np.hstack([p.y for p in parts])
            self.data = replace(parts[0], columns=columns, y=y)
        self.criterion = settings.criterion_for(self.data.task)
        self.sizes = np.array([part.n_rows for part in parts])
        self.min_leaf = np.array([settings.rows_in_leaf(part.n_rows) for part in parts])
        self.home = np.repeat(np.arange(len(parts)), self.sizes)  # each row's deepest node so far
        rows, no_parent = np.arange(self.data.n_rows), np.full(len(parts), -1)
        roots = Nodes.holding(self.data, self.criterion, rows, self.home, no_parent, 0)
        self.levels, self.roots = [roots], [np.arange(len(parts))]
        self.first_id = 0  # of the deepest level
        self.batch_place = np.arange(len(parts))  # of each deepest node's parent
        self.leads_to_own = {path[:end] for path in own for end in range(len(path) + 1)}
        self.paths: dict[int, Path] = {0: ()} if own else {}  # of such nodes in the deepest level
        # The cost of a leaf in each tree, in units of risk; negative where nothing is pruned.
        self.leaf_cost = np.maximum(
            -1.0 if settings.cp is None else settings.cp * roots.risk(settings),
            settings.ccp_alpha * self.sizes if settings.ccp_alpha else np.full(len(parts), -1.0),
        )

    def run(self, progress: Progress | None) -> list[Tree]:
        batch, place = Batch.of(self.data, self.sizes), np.arange(len(self.parts))
        lane = np.zeros(len(place), dtype=np.intp)  # each new node's branch
        while len(place := self._open_nodes()):
            level = self.levels[-1]
            lane_of = np.full(len(level), -1)
            lane_of[place] = lane[place]
            if self.first_id or len(place) < len(level):
                # Rows that ended higher up have ids below this level's, and leave the batch.
                at = self.home[batch.rows] - self.first_id
                lanes = np.where(at < 0, -1, lane_of[np.maximum(at, 0)])
                place = place[np.lexsort((self.batch_place[place], lane[place]))]
                batch = batch.regrouped(lanes, level.size[place])
            if progress:
                by_depth = (len(self.levels) - 1) / (self.settings.max_depth or np.inf)
                progress(max(by_depth, 1 - len(batch.rows) / self.data.n_rows))
            self._choose_rules(batch, place)
            if (level.stop != Stop.NONE).all():
                break
            lane = self._split(batch, place)
        return self._trees()

    def _open_nodes(self) -> Ints:
        """Mark the deepest level's nodes that need no search, and return the others."""
        level, settings = self.levels[-1], self.settings
        limit = np.inf if settings.max_depth is None else settings.max_depth
        reasons = {
            Stop.PURE: level.impurity <= 0,
            Stop.PURE_ENOUGH: level.impurity <= settings.min_impurity * (1 + TIE),
            Stop.DEPTH: level.depth >= limit,
            Stop.TOO_FEW_ROWS: level.size < settings.min_split,
            Stop.WAITING: np.full(len(level), not self.finish),
            Stop.COMPLEXITY: level.risk(settings) <= self.leaf_cost[self.roots[-1]],
            Stop.LEAF_LIMIT: self._past_leaf_limit(),
        }
        for stop, applies in reversed(reasons.items()):
            level.stop[applies] = stop
        level.by_hand[list(self.paths)] = True
        level.stop[level.by_hand] = Stop.NONE
        return np.flatnonzero(level.stop == Stop.NONE)

    def _past_leaf_limit(self) -> Flags:
        """Nodes that can never be split, as the limit is reached already by better splits."""
        level = self.levels[-1]
        past = np.zeros(self.first_id + len(level), dtype=bool)
        if self.settings.max_leaves:
            everything, root = Nodes.joined(self.levels), np.concatenate(self.roots)
            for number in range(len(self.parts)):
                nodes = everything.only(root == number)
                kept = self._within_leaf_limit(nodes)
                past[root == number] = nodes.holder(kept) != np.arange(len(nodes))
        return past[self.first_id :]

    def _within_leaf_limit(self, nodes: Nodes) -> Flags:
        is_split = nodes.n_children > 0
        if self.settings.max_leaves:
            is_split[nodes.examined(self.settings, is_split)[1]] = False
        return is_split

    def _choose_rules(self, batch: Batch, place: Ints) -> None:
        level, settings = self.levels[-1], self.settings
        target = target_of(batch, level.value[place], level.impurity[place])
        search = Search(batch, target, settings, self.min_leaf[self.roots[-1][place]])
        rules, gains = search.winners()
        level.rule[place] = np.fromiter(rules, dtype=object, count=len(rules))
        # For a numeric target the search measures gain as a share of the node's impurity.
        level.gain[place] = gains if self.data.classes else gains * level.impurity[place]
        stop = np.zeros(len(place), dtype=np.intp)
        if settings.min_gain:
            stop[level.gain[place] < settings.min_gain * (1 - TIE)] = Stop.SMALL_GAIN
        if not settings.split_on_zero_gain:
            stop[gains <= TIE] = Stop.NO_GAIN
        stop[[rule is None for rule in rules]] = Stop.NO_CANDIDATE
        level.stop[place] = stop
        for node, path in self.paths.items():
            if own := self.own.get(path):
                level.rule[node], level.stop[node] = own, Stop.NONE

    def _split(self, batch: Batch, place: Ints) -> Ints:
        """Add the level of children, and return the branch that each of them is on."""
        level = self.levels[-1]
        splitting = level.stop[place] == Stop.NONE
        if not splitting.all():
            batch = batch.regrouped(splitting[batch.node_of] - 1, batch.sizes[splitting])
            place = place[splitting]
        routed = route(batch, level.rule[place].tolist(), self.settings)
        level.rule[place] = np.fromiter(routed.rules, dtype=object, count=len(place))
        level.fallback[place] = routed.fallback
        count = np.zeros(len(level), dtype=np.intp)
        count[place] = routed.n_branches
        first, parent = starts_of(count), np.repeat(np.arange(len(level)), count)
        child_of = first[place][batch.node_of] + routed.branch
        if not np.bincount(child_of, minlength=len(parent)).all():
            raise InputError("That split leaves a branch with no rows. Move the cut.")
        children = Nodes.holding(
            self.data,
            self.criterion,
            batch.rows,
            child_of,
            parent + self.first_id,
            len(self.levels),
        )
        for node, path in self.paths.items():
            if self.own.get(path):
                mine = parent == node
                after = children.size[mine] @ children.impurity[mine] / level.size[node]
                level.gain[node] = max(level.impurity[node] - after, 0.0)
        self.paths = {
            int(first[node]) + branch: (*path, branch)
            for node, path in self.paths.items()
            for branch in range(count[node])
            if (*path, branch) in self.leads_to_own
        }
        position = np.zeros(len(level), dtype=np.intp)
        position[place] = np.arange(len(place))
        self.batch_place = position[parent]
        self.first_id += len(level)
        self.home[batch.rows] = child_of + self.first_id
        self.levels.append(children)
        self.roots.append(self.roots[-1][parent])
        return np.arange(len(parent)) - first[parent]

    def _trees(self) -> list[Tree]:
        everything, root = Nodes.joined(self.levels), np.concatenate(self.roots)
        homes = np.split(self.home, np.cumsum(self.sizes)[:-1])
        trees = []
        for number, (data, home) in enumerate(zip(self.parts, homes, strict=True)):
            mine = root == number
            nodes, home = everything.only(mine), (np.cumsum(mine) - 1)[home]
            if self.settings.max_leaves:
                nodes, home = _cut(nodes, home, self._within_leaf_limit(nodes), Stop.LEAF_LIMIT)
            if self.leaf_cost[number] >= 0:
                is_split = nodes.n_children > 0
                alphas: Floats = collapse_alphas(nodes, is_split, nodes.risk(self.settings))
                pays = survives(alphas, self.leaf_cost[number] / data.n_rows)
                nodes, home = _cut(nodes, home, pays | is_split & nodes.by_hand, Stop.COMPLEXITY)
            trees.append(Tree(data, self.settings, nodes, home, nodes.n_children > 0))
        return trees


def _cut(nodes: Nodes, home: Ints, is_split: Flags, reason: Stop) -> tuple[Nodes, Ints]:
    holder = nodes.holder(is_split)
    kept = holder == np.arange(len(nodes))
    stop = np.where(~is_split & (nodes.n_children > 0), reason, nodes.stop)
    return replace(nodes, stop=stop).only(kept), (np.cumsum(kept) - 1)[holder[home]]
