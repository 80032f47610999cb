"""Surrogate splits: other questions that send a node's rows the way its own question does."""

import numpy as np

from treecore.cart.arrays import Flags, Ints, first_best
from treecore.cart.batch import Batch, Runs
from treecore.cart.cuts import RuleMaker, subset_rule, thresholds
from treecore.cart.leaders import Leaders
from treecore.cart.rules import Rule, Surrogate
from treecore.cart.tallies import Target

MOST_SURROGATES = 5


def with_surrogates(batch: Batch, rules: list[Rule], branch: Ints, strict: Flags) -> list[Rule]:
    """Give each two-way rule its best stand-ins. `branch` is where it sends the batch's rows.

    A stand-in must agree on more rows than sending them all down the larger branch would.
    """
    is_two_way = np.array([rule.n_branches == 2 for rule in rules])
    sides = np.zeros((2, batch.data.n_rows), dtype=np.intp)
    sides[:, batch.rows] = goes = (branch == np.array([[0], [1]])) & is_two_way[batch.node_of]
    sent = np.array([np.bincount(batch.node_of[side], minlength=len(rules)) for side in goes])
    leaders = Leaders(batch)
    for categories in (False, True):
        for runs in batch.runs(Target(sides), categories):
            best, maker = _by_level(runs) if categories else _by_threshold(runs, strict)
            shares = best / np.maximum(sent.sum(axis=0), 1)[runs.node]
            leaders.add(runs.feature, runs.node, best, shares, np.arange(len(best)), maker)
    agreed, nodes = leaders.score, np.arange(len(rules))
    agreed[[rule.feature for rule in rules], nodes] = 0
    ranked = np.argsort(-agreed, axis=0, kind="stable")[:MOST_SURROGATES]
    rank, node = np.nonzero(agreed[ranked, nodes] > sent.max(axis=0))
    stand_ins, agreements = leaders.chosen(ranked[rank, node], node)
    found: list[list[Surrogate]] = [[] for _ in rules]
    for at, rule, agreement in zip(node, stand_ins, agreements.tolist(), strict=True):
        found[at].append(Surrogate(rule, agreement))
    return [rule._replace(surrogates=tuple(best)) for rule, best in zip(rules, found, strict=True)]


def _by_threshold(runs: Runs, strict: Flags) -> tuple[Ints, RuleMaker]:
    """For each group: the most rows that a threshold agrees on, with two or more on each side."""
    total = runs.left[:, runs.last] - runs.blank[0]
    rows, low = total.sum(axis=0).repeat(runs.width), runs.left[0] + runs.left[1]
    same = runs.left[0] - runs.left[1] + total[1].repeat(runs.width)
    agreed = np.maximum(same, rows - same) * ((low >= 2) & (rows - low >= 2))
    best, places = first_best(agreed, runs.width, 0)
    flipped, plain_rules = best > same[places], thresholds(runs, strict).rules

    def rules(groups: Ints) -> list[Rule]:
        pairs = zip(plain_rules(places[groups]), flipped[groups].tolist(), strict=True)
        return [rule._replace(flipped=flip) for rule, flip in pairs]

    return best, rules


def _by_level(runs: Runs) -> tuple[Ints, RuleMaker]:
    """For each group: the rows agreed on when each level goes the way that most of its rows do."""
    codes = runs.value(np.arange(len(runs.left_rows)))
    sums = runs.each[0] * np.isfinite(codes)
    total = np.add.reduceat(sums, runs.first, axis=1)
    agreed = np.add.reduceat(sums.max(axis=0), runs.first)

    def rule(g: int) -> Rule:
        span = slice(runs.first[g], runs.last[g] + 1)
        first, second = sums[:, span]
        goes_first = first >= second if total[0, g] > total[1, g] else first > second
        sides = (codes[span][(first + second > 0) & side] for side in (goes_first, ~goes_first))
        return subset_rule(runs.feature[g], *sides)

    # As in rpart, a feature whose levels disagree on fewer than two rows is passed over.
    agreed *= total.sum(axis=0) - agreed >= 2
    return agreed, lambda groups: [rule(g) for g in groups]
