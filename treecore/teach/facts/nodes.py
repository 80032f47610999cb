"""Facts about the tree, its nodes and their candidate splits."""

import math

import numpy as np

from treecore.cart.candidates import Candidates
from treecore.cart.rules import UNDECIDED, Rule
from treecore.cart.tree import Node
from treecore.cart.wording import answer_text, rule_text
from treecore.errors import InputError
from treecore.explain.arithmetic import (
    Working,
    amount,
    decimals_for,
    fixed,
    group_of,
    prediction_text,
    work_out,
)
from treecore.explain.rules import conditions_text
from treecore.explain.sums import gain_sum, impurity_sum, weighted_sum
from treecore.teach.answers import Quantity
from treecore.teach.facts.request import Fact, Request, Value, picked


def _decimals(request: Request) -> int:
    return decimals_for(request.node.impurity)


def _in_impurity(request: Request, value: float) -> Quantity:
    """With the digits that the panels print, and no stricter than those digits allow."""
    decimals = _decimals(request)
    tolerance = max(Quantity.measure(value).tolerance, 1.5 * 10.0**-decimals if value else 0)
    return Quantity(value, fixed(value, decimals), tolerance)


def _share(request: Request) -> Value:
    node = request.node
    is_named = "class" in request.arguments
    label = request.label() if is_named or not len(node.counts) else int(node.prediction)
    return Quantity.share(int(node.counts[label]) / node.n_rows)


def _count(request: Request) -> Value:
    label = request.label()
    return Quantity.count(int(request.node.counts[label]))


def _prediction(request: Request) -> Value:
    node, names = request.node, request.study.train.class_names
    if names:
        return picked(names, int(node.prediction))
    spread = math.sqrt(node.tree.root.impurity)
    return Quantity(node.prediction, prediction_text(node), spread / 50)


def _unlogged(request: Request) -> Value:
    if not request.study.workspace.problem.log_target:
        raise InputError("This needs a setup with log_target = true.")
    return Quantity.measure(math.exp(request.node.prediction))


def _mistakes(request: Request) -> Value:
    node = request.node
    if not len(node.counts):
        raise InputError("This needs classes, and the target is a number.")
    return Quantity.count(node.n_rows - int(node.counts.max()))


def _numeric(request: Request) -> Node:
    if request.study.train.classes:
        raise InputError("This needs a target that is a number.")
    return request.node


def _mean(request: Request) -> Value:
    """With one more digit than the tree shows."""
    mean = _numeric(request).prediction
    return Quantity.measure(mean, fixed(mean, decimals_for(abs(mean)) + 1))


def _squares(request: Request) -> Value:
    node = _numeric(request)
    return Quantity.measure(node.impurity * node.n_rows)


def _candidates(request: Request) -> Candidates:
    candidates = request.study.candidates(request.node)
    if not len(candidates.best):
        raise InputError(f"Node {request.node.number} has no allowed split. Name another.")
    return candidates


def _rule(request: Request) -> Rule:
    """The node's split, or the best on `feature`, or that feature's nearest to `near`."""
    node = request.node
    if "feature" not in request.arguments and not node.is_leaf:
        return node.rule
    candidates = _candidates(request)
    if "feature" not in request.arguments:
        return candidates.rule(candidates.best[0])
    feature = request.feature
    leader = next((at for at in candidates.leaders if candidates.feature[at] == feature), None)
    if leader is None:
        raise InputError(f"That feature has no allowed split at node {node.number}.")
    if "near" not in request.arguments or candidates.data.features[feature].kind == "category":
        return candidates.rule(leader)
    near, rules = (
        request.number("near"),
        candidates.rules(np.flatnonzero(candidates.feature == feature)),
    )
    return min(rules, key=lambda rule: abs(rule.threshold - near))


def _working(request: Request) -> Working:
    return work_out(request.node, _rule(request))


def _split_text(request: Request) -> Value:
    rule = _rule(request)
    return rule_text(request.study.train.features[rule.feature], rule).replace(" -", " −")


def _ranked_feature(request: Request) -> Value:
    candidates = _candidates(request)
    leaders = np.array(candidates.leaders)
    at = leaders[request.place("rank", len(leaders), 1)]
    tied = leaders[np.abs(candidates.score[leaders] - candidates.score[at]) <= candidates.tolerance]
    return picked(request.study.workspace.problem.features, *candidates.feature[tied])


def _candidate_count(request: Request) -> Value:
    candidates = request.study.candidates(request.node)
    if "feature" in request.arguments:
        return Quantity.count(int((candidates.feature == request.feature).sum()))
    return Quantity.count(len(candidates))


def _missing_branch(request: Request) -> Value:
    node = request.split
    rule, unsaid = node.rule, node.rule._replace(missing=UNDECIDED)
    if rule.missing == UNDECIDED or rule.n_branches > 2:
        raise InputError(f"Node {node.number} learned no side for missing values. Name another.")
    sides = (f"{node.feature.name} {answer_text(node.feature, unsaid, side)}" for side in (0, 1))
    return picked(tuple(sides), rule.missing)


def _squares_saved(request: Request) -> Value:
    saved = _working(request).gain * request.node.n_rows
    # The sums that it is worked from are printed to three digits.
    slack = Quantity.measure(request.node.impurity * request.node.n_rows).tolerance / 5
    return Quantity(saved, amount(saved), slack)


def _impurity_sum(request: Request) -> Value:
    node = request.node
    return str(impurity_sum(node.tree, group_of(node.tree, node.rows), _decimals(request)))


_SPLIT = "node feature near"
FACTS = {
    "leaves": Fact(lambda r: Quantity.count(r.study.tree.n_leaves)),
    "nodes": Fact(
        lambda r: Quantity.count(r.study.tree.n_leaves + int(r.study.tree.is_split.sum()))
    ),
    "depth": Fact(lambda r: Quantity.count(r.study.tree.depth)),
    "smallest_rows": Fact(lambda r: Quantity.count(min(n.n_rows for n in r.study.tree.leaves))),
    "rows": Fact(lambda r: Quantity.count(r.node.n_rows), "node"),
    "count": Fact(_count, "class node"),
    "share": Fact(_share, "class node"),
    "mistakes": Fact(_mistakes, "node"),
    "prediction": Fact(_prediction, "node"),
    "mean": Fact(_mean, "node"),
    "unlogged": Fact(_unlogged, "node"),
    "conditions": Fact(lambda r: conditions_text(r.node), "node"),
    "impurity": Fact(lambda r: _in_impurity(r, r.node.impurity), "node"),
    "impurity_sum": Fact(_impurity_sum, "node"),
    "squares": Fact(_squares, "node"),
    "candidates": Fact(_candidate_count, "node feature"),
    "best_feature": Fact(_ranked_feature, "node rank"),
    "split": Fact(_split_text, _SPLIT),
    "weighted": Fact(lambda r: _in_impurity(r, _working(r).after), _SPLIT),
    "weighted_sum": Fact(lambda r: str(weighted_sum(_working(r), _decimals(r))), _SPLIT),
    "gain": Fact(lambda r: _in_impurity(r, _working(r).gain), _SPLIT),
    "gain_sum": Fact(lambda r: str(gain_sum(_working(r), _decimals(r))), _SPLIT),
    "squares_saved": Fact(_squares_saved, _SPLIT),
    "missing_branch": Fact(_missing_branch, "node"),
}
