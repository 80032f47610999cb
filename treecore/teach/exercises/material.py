"""Nodes and trees that are small enough to work by hand.

They come from the student's own tree where they can, and else from a few rows drawn at random.
"""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from treecore.cart.dataset import Dataset
from treecore.cart.grow import grow
from treecore.cart.tree import Node, Tree
from treecore.cart.wording import answer_text
from treecore.errors import InputError
from treecore.work.study import Study

MOST_CLASSES = 4
MOST_BRANCHES = 4
LONGEST_ANSWER = 90  # characters
TRIES = 40


def check_variety(data: Dataset) -> None:
    if not np.ptp(data.y):
        raise InputError(
            f"Every training row has the same “{data.target}”, so there is nothing to separate. "
            "Choose another target on the Data page."
        )


def mixed_nodes(study: Study, random: Generator) -> Iterator[Node]:
    """Impure nodes with a few classes, or with a few numbers."""
    tree, data = study.tree, study.train
    check_variety(data)
    if data.classes:
        grown = tree.grown
        kinds = (grown.value > 0).sum(axis=1)
        is_shown = tree.holder == np.arange(len(grown))
        # The impurity of an almost pure node is too near 0 to tell a right answer from a guess.
        fits = is_shown & (kinds <= MOST_CLASSES) & (grown.impurity > 0.1) & (grown.size >= 5)
        yield from map(tree.node, random.permutation(np.flatnonzero(fits))[:8])
    for _ in range(TRIES):
        root = sample_tree(study, random, 10 if data.classes else 6, depth=0).root
        if root.impurity > 0:
            yield root


def small_trees(study: Study, random: Generator, most_leaves: int) -> Iterator[Tree]:
    """Trees with at least one question."""
    check_variety(study.train)
    own = (_top_of(study.tree, random, most_leaves) for _ in range(TRIES))
    sampled = (sample_tree(study, random, 12, depth=3) for _ in range(TRIES))
    yield from (tree for tree in own if tree.n_leaves > 1)
    tops = (_top_of(tree, random, most_leaves) for tree in sampled)
    yield from (tree for tree in tops if tree.n_leaves > 1)


def origin(study: Study, tree: Tree) -> str:
    """A sentence on where a small tree came from."""
    if tree.grown is not study.tree.grown:
        return f"This tree was grown on {tree.data.n_rows:,} training rows drawn at random."
    if tree.n_leaves < study.tree.n_leaves:
        return f"This is the top of the tree for “{tree.data.target}”, cut back to fit the page."
    return f"This is the tree for “{tree.data.target}”."


def sample_tree(study: Study, random: Generator, size: int, depth: int) -> Tree:
    """It follows the conventions in Settings, but not the limits, which would stop it at once."""
    data = study.train
    rows = np.arange(data.n_rows)
    if data.classes:
        kept = random.permutation(np.unique(data.y))[: MOST_CLASSES - 1]
        rows = rows[np.isin(data.y, kept)]
    # One row unlike the first keeps a rare class or value from being missed every time.
    drawn = random.choice(rows, min(size, len(rows)), replace=False)
    if not np.ptp(data.y[drawn]):
        drawn[-1] = random.choice(rows[data.y[rows] != data.y[drawn[0]]])
    sample = data.take(np.sort(drawn))
    if not data.classes:
        # The sums are then done on exactly the numbers that are printed.
        decimals = 2 - math.floor(math.log10(np.ptp(sample.y)))
        sample = replace(sample, y=sample.y.round(decimals))
    settings = replace(
        study.workspace.settings, max_depth=depth, max_leaves=None, min_split=2, min_leaf=1,
        min_gain=0.0, min_impurity=0.0, cp=None, ccp_alpha=0.0,
    )  # fmt: skip
    return grow(sample, settings)


def branch_text(node: Node) -> str:
    """The answer that leads to a node from its parent."""
    parent = node.parent
    return answer_text(parent.feature, parent.rule, node.branch) if parent else ""


def _top_of(tree: Tree, random: Generator, most_leaves: int) -> Tree:
    """A random subtree that shares the root."""
    kept = np.zeros(len(tree.grown), dtype=bool)
    waiting, leaves = [tree.root], 1
    while waiting:
        node = waiting.pop(random.integers(len(waiting)))
        children = node.children
        if not 0 < len(children) <= min(MOST_BRANCHES, most_leaves - leaves + 1):
            continue
        if node.depth < 3 and all(len(branch_text(child)) <= LONGEST_ANSWER for child in children):
            kept[node.id] = True
            waiting += children
            leaves += len(children) - 1
    return tree.keeping(kept)
