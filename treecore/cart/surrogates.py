"""Surrogate splits: other questions that send a node's rows the way its own question does."""

from collections.abc import Iterator

import numpy as np

from treecore.cart.arrays import Ints, running_totals
from treecore.cart.batch import Batch, Runs, Target
from treecore.cart.rules import UNDECIDED, Rule, Surrogate, midpoints

MOST_SURROGATES = 5


def with_surrogates(batch: Batch, rules: list[Rule], branch: Ints, strict: bool) -> list[Rule]:
    """Give each two-way rule its best stand-ins. `branch` is where it sends the batch's rows.

    A stand-in must agree on more rows than sending them all down the larger branch would.
    """
    data = batch.data
    is_two_way = np.array([rule.n_branches == 2 for rule in rules])
    sides = np.zeros((2, data.n_rows))
    sides[:, batch.rows] = (branch == np.array([[0], [1]])) & is_two_way[batch.node_of]
    sent = np.array([np.bincount(batch.node_of, side[batch.rows]) for side in sides])
    target, majority = Target(weights=tuple(sides)), sent.max(axis=0)
    named = np.array([feature.kind == "category" for feature in data.features])
    found: list[list[tuple[float, Rule]]] = [[] for _ in rules]
    for features, search in ((~named, _by_threshold), (named, _by_level)):
        for runs in batch.runs(np.flatnonzero(features), target):
            for node, agreed, rule in search(runs, majority[runs.node], strict):
                if rule.feature != rules[node].feature:
                    found[node].append((agreed, rule))
    ranked = (sorted(f, key=lambda p: (-p[0], p[1].feature))[:MOST_SURROGATES] for f in found)
    return [
        rule._replace(surrogates=tuple(Surrogate(r, agreed / asked) for agreed, r in best))
        for rule, best, asked in zip(rules, ranked, sent.sum(axis=0).tolist(), strict=True)
    ]


def _by_threshold(runs: Runs, majority: Ints, strict: bool) -> Iterator[tuple[int, float, Rule]]:
    low = running_totals(runs.sums * np.isfinite(runs.value), runs.first, runs.width)
    high = np.repeat(low[:, runs.last], runs.width, axis=1) - low
    same, flipped = low[0] + high[1], low[1] + high[0]
    agreed = np.maximum(same, flipped) * (np.minimum(low.sum(axis=0), high.sum(axis=0)) >= 2)
    most = np.maximum.reduceat(agreed, runs.first)
    tops = np.flatnonzero(agreed == np.repeat(most, runs.width))
    groups = np.flatnonzero(most > majority)
    at = tops[np.searchsorted(tops, runs.first[groups])]
    cuts = midpoints(runs.value[at], runs.value[at + 1], strict).tolist()
    for g, cut, flip in zip(groups, cuts, (flipped[at] > same[at]).tolist(), strict=True):
        rule = Rule(int(runs.feature[g]), cut, UNDECIDED, strict, flipped=flip)
        yield runs.node[g], float(most[g]), rule


def _by_level(runs: Runs, majority: Ints, strict: bool) -> Iterator[tuple[int, float, Rule]]:
    sums = runs.sums * np.isfinite(runs.value)
    total = np.add.reduceat(sums, runs.first, axis=1)
    agreed = np.add.reduceat(sums.max(axis=0), runs.first)
    # As in rpart, levels that disagree on fewer than two rows are passed over.
    for g in np.flatnonzero((agreed > majority) & (total.sum(axis=0) - agreed >= 2)):
        span = slice(runs.first[g], runs.last[g] + 1)
        (first, second), codes = sums[:, span], runs.value[span]
        goes_first = first >= second if total[0, g] > total[1, g] else first > second
        sides = (codes[(first + second > 0) & side] for side in (goes_first, ~goes_first))
        groups = tuple(tuple(map(int, side.tolist())) for side in sides)
        yield runs.node[g], float(agreed[g]), Rule(int(runs.feature[g]), groups=groups)
