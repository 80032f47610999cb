"""Weakest-link pruning: the cost for each leaf at which every split stops paying its way."""

import heapq

import numpy as np

from treecore.cart.arrays import Flags, Floats
from treecore.cart.nodes import Nodes

SAME_ALPHA = 1e-9  # alphas within this ratio differ only by rounding


def collapse_alphas(nodes: Nodes, is_split: Flags, risk: Floats) -> Floats:
    """For each node, the least alpha at which it is no longer split; -1 for leaves.

    A branch is worth the risk it saves, divided by the leaves it adds. Working upwards, a split
    takes in the strongest branches below it for as long as they are worth more than it is, since
    those fall only when it does. The weaker ones are pruned before it, and stay apart.
    """
    below = np.bincount(nodes.parent + 1, risk, len(nodes) + 1)[1:]
    saving = np.where(risk - below > 1e-12 * risk, risk - below, 0.0).tolist()
    added, parent = (nodes.n_children - 1).tolist(), nodes.parent.tolist()
    alphas = np.full(len(nodes), -1.0)
    waiting: dict[int, list[tuple[float, float, int]]] = {}
    for node in np.flatnonzero(is_split)[::-1].tolist():
        branches = waiting.pop(node, [])
        saved, leaves = saving[node], added[node]
        while branches and -branches[0][0] >= saved / leaves:
            _, more_saved, more_leaves = heapq.heappop(branches)
            saved, leaves = saved + more_saved, leaves + more_leaves
        alphas[node] = saved / leaves
        heapq.heappush(branches, (-saved / leaves, saved, leaves))
        siblings = waiting.get(parent[node], [])
        if len(siblings) > len(branches):
            siblings, branches = branches, siblings
        for branch in siblings:
            heapq.heappush(branches, branch)
        waiting[parent[node]] = branches
    for level in nodes.levels:
        above = alphas[nodes.parent[level]]
        np.minimum(alphas[level], above, out=alphas[level], where=above >= 0)
    return np.where(alphas < 0, -1.0, alphas / nodes.size[0])


def survives(alphas: Floats, alpha: float) -> Flags:
    """The splits that are worth more than `alpha`."""
    return alphas > alpha * (1 + SAME_ALPHA)
