"""Send the training rows of a batch down the rules chosen for its nodes."""

from typing import NamedTuple

import numpy as np

from treecore.cart.arrays import Flags, Ints, first_best, starts_of
from treecore.cart.batch import Batch
from treecore.cart.rules import IS_PRESENT, UNDECIDED, Rule, branches
from treecore.cart.settings import Settings
from treecore.cart.surrogates import with_surrogates

_ALL_ONE_WAY = Rule(0, IS_PRESENT, missing=0)


class Routed(NamedTuple):
    rules: list[Rule]  # with their children in the order that the settings ask for
    n_branches: Ints
    fallback: Ints  # the branch that took the most rows
    branch: Ints  # for each of the batch's rows


def route(batch: Batch, chosen: list[Rule | None], settings: Settings, is_fixed: Flags) -> Routed:
    """The answers for nodes that have no rule mean nothing. A fixed rule keeps its sides."""
    rules = [rule or _ALL_ONE_WAY for rule in chosen]
    node_of, columns = batch.node_of, batch.data.columns
    n_branches = np.array([rule.n_branches for rule in rules])
    branch = branches(rules, node_of, columns, batch.rows)
    if settings.left_child == "low_mean":
        rules, branch = _low_mean_first(batch, rules, (n_branches == 2) & ~is_fixed, branch)
    fallback = _largest(node_of, branch, n_branches, settings)
    if settings.missing == "surrogates":
        rules = with_surrogates(batch, rules, branch, settings.asks_less_than(batch.data))
        lost = np.flatnonzero(branch == UNDECIDED)
        branch[lost] = branches(rules, node_of[lost], columns, batch.rows[lost])
        # rpart sends stranded training rows after the majority of those that could answer, and
        # new rows to the larger child. Where the two differ, the training rows decide.
        has_stranded = np.bincount(node_of[branch == UNDECIDED], minlength=len(rules)) > 0
        fallback = np.where(has_stranded, fallback, _largest(node_of, branch, n_branches, settings))
    branch = np.where(branch == UNDECIDED, fallback[node_of], branch)
    return Routed(rules, n_branches, fallback, branch)


def _low_mean_first(
    batch: Batch, rules: list[Rule], may_swap: Flags, branch: Ints
) -> tuple[list[Rule], Ints]:
    node_of, y = batch.node_of, batch.data.y[batch.rows]
    y = y - y[starts_of(batch.sizes)][node_of]
    sides = (branch == 0, branch == 1)
    sums, rows = ([np.bincount(node_of, side * values) for side in sides] for values in (y, 1))
    # Multiplied out, so that equal means compare as equal.
    swap = may_swap & (sums[0] * rows[1] >= sums[1] * rows[0])
    rules = [r.mirrored() if s else r for r, s in zip(rules, swap.tolist(), strict=True)]
    return rules, np.where(swap[node_of] & (branch != UNDECIDED), 1 - branch, branch)


def _largest(node_of: Ints, branch: Ints, n_branches: Ints, settings: Settings) -> Ints:
    first = starts_of(n_branches)
    sizes = np.bincount((first[node_of] + branch)[branch != UNDECIDED], minlength=n_branches.sum())
    if settings.even_children == "left":
        return first_best(sizes, n_branches, 0)[1] - first
    return len(sizes) - 1 - first_best(sizes[::-1], n_branches[::-1], 0)[1][::-1] - first
