"""Send the training rows of a batch down the rules chosen for its nodes."""

from typing import NamedTuple

import numpy as np

from treecore.cart.arrays import Ints, starts_of
from treecore.cart.batch import Batch
from treecore.cart.rules import UNDECIDED, Rule, branches
from treecore.cart.settings import Settings


class Routed(NamedTuple):
    rules: list[Rule]  # with their children in the order that the settings ask for
    n_branches: Ints
    fallback: Ints  # the branch that took the most rows
    branch: Ints  # for each of the batch's rows


def route(batch: Batch, rules: list[Rule], settings: Settings) -> Routed:
    node_of = batch.node_of
    n_branches = np.array([rule.n_branches for rule in rules])
    first = starts_of(n_branches)
    branch = branches(rules, node_of, batch.data.columns, batch.rows)
    known = branch != UNDECIDED
    child = (first[node_of] + branch)[known]
    sizes = np.bincount(child, minlength=n_branches.sum())
    if settings.left_child == "low_mean":
        totals = np.bincount(child, batch.data.y[batch.rows[known]], len(sizes))
        means = totals / np.maximum(sizes, 1)
        swap = (n_branches == 2) & (means[first] >= means[first + 1])
        rules = [r.mirrored() if s else r for r, s in zip(rules, swap.tolist(), strict=True)]
        branch = np.where(swap[node_of] & known, 1 - branch, branch)
        sizes = np.bincount((first[node_of] + branch)[known], minlength=len(sizes))
    parent = np.repeat(np.arange(len(rules)), n_branches)
    place = np.arange(len(sizes)) - first[parent]
    ranked = np.lexsort((place if settings.even_children == "left" else -place, -sizes, parent))
    fallback = place[ranked[first]]
    return Routed(rules, n_branches, fallback, np.where(known, branch, fallback[node_of]))
