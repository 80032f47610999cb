"""The algorithm the slow and obvious way, sharing no arithmetic with the learner."""

import math
from collections import Counter
from itertools import combinations, pairwise, product
from statistics import fmean

import numpy as np

from treecore.cart.rules import UNDECIDED, branches


def impurity(criterion, ys):
    if criterion == "squared_error":
        mean = fmean(ys)
        return fmean((y - mean) ** 2 for y in ys)
    shares = [count / len(ys) for count in Counter(ys).values()]
    if criterion == "gini":
        return 1 - sum(share**2 for share in shares)
    return -sum(share * math.log2(share) for share in shares)


def gain_and_score(criterion, y, children):
    groups = [[y[row] for row in child] for child in children]
    everyone = [value for group in groups for value in group]
    after = sum(len(group) * impurity(criterion, group) for group in groups)
    gain = (len(everyone) * impurity(criterion, everyone) - after) / len(y)
    if criterion != "gain_ratio":
        return gain, gain
    return gain, gain / impurity("entropy", [n for n, group in enumerate(groups) for _ in group])


def partitions(feature, column, settings):
    """Every way that one feature can part the rows, each as a set of sets of rows."""
    values = sorted({value for value in column if not math.isnan(value)})
    blank = frozenset(row for row, value in enumerate(column) if math.isnan(value))

    def rows(chosen):
        return frozenset(row for row, value in enumerate(column) if value in chosen)

    if feature.kind != "category":
        lefts = [rows([value for value in values if value <= low]) for low, _ in pairwise(values)]
    elif settings.categories == "branches":
        children = {rows([value]) for value in values} | {blank}
        children.discard(frozenset())
        return {frozenset(children)} if len(children) > 1 else set()
    else:
        lefts = [rows(c) for size in range(1, len(values)) for c in combinations(values, size)]
    present = rows(values)
    if settings.missing == "surrogates":
        return {frozenset([left, present - left]) for left in lefts}
    found = {frozenset([left | blank, present - left]) for left in lefts}
    found |= {frozenset([left, (present - left) | blank]) for left in lefts}
    return found | ({frozenset([present, blank])} if present and blank else set())


def children_of(rule, data):
    """The rows that a rule sends down each branch."""
    rows = np.arange(data.n_rows)
    taken = branches([rule], np.zeros_like(rows), data.columns, rows)
    assert set(taken) - {UNDECIDED} == set(range(rule.n_branches))
    return [frozenset(rows[taken == branch].tolist()) for branch in range(rule.n_branches)]


def splits_within_limit(full, order, max_leaves):
    """The paths of the nodes of a full tree that are split, taking one at a time."""
    keys = {
        "best": lambda node: (-round(node.gain * node.n_rows, 9), node.depth, node.path),
        "depth": lambda node: node.path,
        "breadth": lambda node: (node.depth, node.path),
    }
    leaves, done = [full.root], []
    while waiting := [node for node in leaves if not node.is_leaf]:
        node = min(waiting, key=keys[order])
        leaves.remove(node)
        leaves += node.children
        if len(leaves) > max_leaves:
            break
        done.append(node.path)
    return done


def prunings(node, risk):
    """The number of leaves and the risk of every subtree that starts at the node."""
    found = [(1, risk[node.id])]
    if not node.is_leaf:
        for choice in product(*(prunings(child, risk) for child in node.children)):
            found.append(tuple(map(sum, zip(*choice, strict=True))))
    return found
