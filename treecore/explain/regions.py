"""The rectangles that a tree cuts from the plane of two features.

Boxes are cut at the rules' thresholds, and each piece is then sent down the tree by the code that
makes predictions. So a box cannot disagree with what the tree says of a point inside it.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from treecore.cart.arrays import Floats
from treecore.cart.dataset import Feature
from treecore.cart.rules import UNDECIDED, Rule, branches
from treecore.cart.tree import Node, Tree

Span = tuple[float, float]
Box = tuple[Span, ...]  # a span on each axis


@dataclass(frozen=True)
class Axis:
    """A feature laid along a line: levels are bands one wide, and missing values have a strip."""

    index: int
    feature: Feature
    present: Span
    missing: Span | None

    @classmethod
    def of(cls, index: int, feature: Feature, including: float | None = None) -> "Axis":
        """`including` is a further value that must have a place, such as a new case's."""
        has_missing = np.isnan(feature.column).any() or (
            including is not None and math.isnan(including)
        )
        if feature.levels:
            low, high = -0.5, len(feature.levels) - 0.5
        else:
            values = feature.distinct[[0, -1]].tolist() if len(feature.distinct) else [0.0]
            values += [] if including is None or math.isnan(including) else [including]
            margin = (max(values) / 25 - min(values) / 25) or max(abs(values[0]) / 100, 0.5)
            low, high = min(values) - margin, max(values) + margin
        tenth = high / 10 - low / 10
        strip = (low - 0.8 * tenth, low - 0.12 * tenth) if has_missing else None
        return cls(index, feature, (low, high), strip)

    @property
    def spans(self) -> list[Span]:
        return [self.present, self.missing] if self.missing else [self.present]

    @property
    def extent(self) -> Span:
        return (self.missing or self.present)[0], self.present[1]

    def value_at(self, position: float) -> float:
        if position < self.present[0]:
            return math.nan
        return round(position) if self.feature.levels else position

    def edges(self, rules: Sequence[Rule]) -> list[float]:
        """Wherever one of the rules might change its answer, in order."""
        edges = set()
        for rule in rules:
            if rule.feature == self.index:
                for group in rule.groups:
                    # A run of neighbouring levels has edges only at its two ends.
                    edges |= {code - 0.5 for code in group} ^ {code + 0.5 for code in group}
                # Ordered levels are whole bands, even where the threshold falls on one.
                is_band = self.feature.levels and math.isfinite(rule.threshold)
                edges.add(math.floor(rule.threshold) + 0.5 if is_band else rule.threshold)
        return sorted(edge for edge in edges if self.present[0] < edge < self.present[1])


class Division(NamedTuple):
    parts: list[tuple[Box, int]]  # each with its branch
    borders: list[Box]  # lines: boxes with no width on one axis


@dataclass(frozen=True, eq=False)
class Plane:
    """One or two axes, with every other feature held at its value in `fixed`."""

    axes: tuple[Axis, ...]
    fixed: Floats

    def columns(self, on_axes: Floats) -> Floats:
        """Whole encoded rows, given their values on the axes."""
        columns = np.repeat(self.fixed[:, None], on_axes.shape[1], axis=1)
        columns[[axis.index for axis in self.axes]] = on_axes
        return columns

    def regions(self, tree: Tree) -> dict[int, list[Box]]:
        """The boxes of each node that this plane passes through."""
        regions: dict[int, list[Box]] = {0: list(product(*(axis.spans for axis in self.axes)))}
        level = [tree.root]
        while level := [node for node in level if not node.is_leaf]:
            jobs = [(regions[node.id], node.rule, node.fallback) for node in level]
            for node, division in zip(level, self.divide(jobs), strict=True):
                first = int(tree.grown.first_child[node.id])
                for box, branch in division.parts:
                    regions.setdefault(first + branch, []).append(box)
            level = [child for node in level for child in node.children if child.id in regions]
        return regions

    def divide(self, jobs: Sequence[tuple[list[Box], Rule, int]]) -> list[Division]:
        """Divide each job's boxes by its rule and fallback branch."""
        pieces = [
            (job, piece)
            for job, (boxes, rule, _) in enumerate(jobs)
            for piece in self._pieces(boxes, rule)
        ]
        divisions = [Division([], []) for _ in jobs]
        if not pieces:
            return divisions
        centres = [
            [axis.value_at(low / 2 + high / 2) for axis, (low, high) in self._along(piece)]
            for _, piece in pieces
        ]
        asked = np.array([job for job, _ in pieces])
        columns = self.columns(np.array(centres).T)
        taken = branches([rule for _, rule, _ in jobs], asked, columns, np.arange(len(asked)))
        for (job, piece), branch in zip(pieces, taken.tolist(), strict=True):
            _add(divisions[job], piece, jobs[job][2] if branch == UNDECIDED else branch)
        return divisions

    def leaf_at(self, tree: Tree, position: Sequence[float]) -> Node:
        values = [[axis.value_at(at)] for axis, at in zip(self.axes, position, strict=False)]
        return tree.node(tree.leaf_of(self.columns(np.array(values)))[0])

    def _along(self, box: Box) -> Iterator[tuple[Axis, Span]]:
        return zip(self.axes, box, strict=True)

    def _pieces(self, boxes: list[Box], rule: Rule) -> Iterator[Box]:
        rules = [rule, *(surrogate.rule for surrogate in rule.surrogates)]
        edges = [axis.edges(rules) for axis in self.axes]
        for box in boxes:
            along = list(map(_cut, box, edges))
            # Whole strips across the rule's own axis come in turn, so that they can join up again.
            if len(along) == 2 and rule.feature == self.axes[1].index:
                yield from (piece[::-1] for piece in product(*along[::-1]))
            else:
                yield from product(*along)


def _cut(span: Span, edges: list[float]) -> list[Span]:
    inside = edges[bisect_right(edges, span[0]) : bisect_left(edges, span[1])]
    return list(pairwise([span[0], *inside, span[1]])) if inside else [span]


def _add(division: Division, box: Box, branch: int) -> None:
    """Add a piece, joining it to the one before where that is a neighbour on the same branch."""
    parts = division.parts
    while parts and parts[-1][1] == branch and _border(parts[-1][0], box):
        box = tuple((old[0], new[1]) for old, new in zip(parts.pop()[0], box, strict=True))
    if parts and (border := _border(parts[-1][0], box)):
        division.borders.append(border)
    parts.append((box, branch))


def _border(before: Box, after: Box) -> Box | None:
    """The side that two boxes share in full, if any."""
    differing = [axis for axis in range(len(before)) if before[axis] != after[axis]]
    if len(differing) != 1 or before[differing[0]][1] != after[differing[0]][0]:
        return None
    edge = after[differing[0]][0]
    return tuple((edge, edge) if axis == differing[0] else span for axis, span in enumerate(after))


def typical_row(node: Node) -> Floats:
    """One of the node's own rows, near its middle, so that a slice there meets the node."""
    data, rows = node.tree.data, node.rows
    columns = data.columns[:, rows[:: 1 + len(rows) // 500]]
    distance = np.zeros(columns.shape[1])
    for feature in features_used(node.tree):
        values = columns[feature]
        _, code, count = np.unique(values, return_inverse=True, return_counts=True)
        if data.features[feature].kind == "category":
            distance += 1 - count[code] / count.max()
        else:
            middle_rank = np.cumsum(count) - count / 2
            distance += np.abs(middle_rank[code] / len(values) - 0.5)
        distance += np.isnan(values)
    return np.asarray(columns[:, distance.argmin()])


def features_used(tree: Tree) -> list[int]:
    return sorted({rule.feature for rule in tree.grown.rule[tree.is_split]})
