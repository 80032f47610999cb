"""Exercises on one node: its impurity, a split's gain, and which split wins."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from string import ascii_uppercase

import numpy as np
from numpy.random import Generator

from treecore.cart.arrays import Ints
from treecore.cart.rules import branches
from treecore.cart.tree import Node, Step
from treecore.cart.wording import answer_text, number_text
from treecore.errors import InputError
from treecore.explain.arithmetic import (
    IMPURITY_NAMES,
    Working,
    amount,
    decimals_for,
    fixed,
    group_of,
    work_out,
)
from treecore.explain.sums import gain_sum, impurity_sum, ratio_sum, weighted_sum
from treecore.teach.answers import Choice, Quantity
from treecore.teach.exercises.exercise import Exercise, Listing
from treecore.teach.exercises.material import LONGEST_ANSWER, MOST_BRANCHES, mixed_nodes
from treecore.work.study import Study

# Rounding along the way moves a result by up to this share of the node's impurity.
SLACK = 0.012
_IMPURITY_METHODS = {
    "Gini": "Gini is 1 minus the sum of the squares of the classes' shares.",
    "entropy": "Entropy, in bits, is the sum of −p × log₂(p) over each class's share p.",
    "variance": "Variance is the sum of the squared distances from the mean, divided by the number "
    "of rows.",
}
_GAIN_METHOD = (
    "A split's gain is the node's impurity minus its branches' impurities, each weighted by its "
    "share of the rows."
)
_RATIO_METHOD = "Its gain ratio is the gain divided by the entropy of the branches' sizes."


def impurity(study: Study, random: Generator) -> Exercise:
    if (node := next(mixed_nodes(study, random), None)) is None:
        raise InputError("The target's values are too close together to work by hand. Rescale it.")
    name, group = IMPURITY_NAMES[node.tree.criterion], group_of(node.tree, node.rows)
    decimals = decimals_for(group.impurity)
    return Exercise(
        _origin(study, node),
        (Listing("The node", _head(node), (_line(node, "All rows", node.rows),)),),
        f"What is this node's {name}? Give at least two significant digits.",
        Quantity.measure(group.impurity, fixed(group.impurity, decimals)),
        (_impurity_line(node, "The node", node.rows, decimals),),
        _IMPURITY_METHODS[name],
    )


def gain(study: Study, random: Generator) -> Exercise:
    for node in mixed_nodes(study, random):
        for working in _splits(study, node, random):
            # A smaller gain could not be told from 0, given the slack.
            if working.gain > 4 * SLACK * node.impurity:
                score, decimals = _score(node, working), _decimals(node)
                slack = SLACK * node.impurity * score / working.gain
                return Exercise(
                    _origin(study, node),
                    (_split_listing(node, working, "The split"),),
                    f"What is this split's {_score_name(node)}? Keep three digits as you work.",
                    Quantity(score, fixed(score, decimals), slack),
                    (
                        _impurity_line(node, "The node", node.rows, decimals),
                        *_split_lines(node, working, decimals),
                    ),
                    _method(node),
                )
    raise InputError(
        "No split of these rows gains enough to be worth working out. Choose other features on "
        "the Data page."
    )


def winner(study: Study, random: Generator) -> Exercise:
    for node in mixed_nodes(study, random):
        rivals: list[Working] = []
        for working in _splits(study, node, random):
            if len(rivals) < (3 if node.tree.data.classes else 2) and all(
                _is_clear(node, working, rival) for rival in rivals
            ):
                rivals.append(working)
        if len(rivals) > 1:
            return _contest(study, node, [rivals[at] for at in random.permutation(len(rivals))])
    raise InputError(
        "These rows offer no two splits with clearly different gains. Add a feature on the Data "
        "page."
    )


def _contest(study: Study, node: Node, rivals: Sequence[Working]) -> Exercise:
    names = tuple(f"Split {letter}" for letter in ascii_uppercase[: len(rivals)])
    best = int(np.argmax([_score(node, working) for working in rivals]))
    decimals, score_name = _decimals(node), _score_name(node)
    solution = [_impurity_line(node, "The node", node.rows, decimals)]
    for name, working in zip(names, rivals, strict=True):
        solution.append("\n".join([name, *_split_lines(node, working, decimals)]))
    return Exercise(
        _origin(study, node),
        tuple(_split_listing(node, w, name) for name, w in zip(names, rivals, strict=True)),
        f"Which of these splits has the highest {score_name}?",
        Choice(names, (best,)),
        (*solution, f"{names[best]} has the highest {score_name}."),
        _method(node),
    )


def _splits(study: Study, node: Node, random: Generator) -> Iterator[Working]:
    """Some of the features' best splits, then others; each places every row and is easy to read."""
    is_own = node.tree.grown is study.tree.grown
    candidates = study.candidates(node) if is_own else Step(node).candidates
    allowed = np.flatnonzero(candidates.allowed)
    leaders = random.permutation(np.array(candidates.leaders[:6], dtype=np.intp))
    others = random.choice(allowed, min(len(allowed), 12), replace=False)
    for rule in candidates.rules(np.append(leaders, others)) if len(allowed) else []:
        if rule.n_branches <= MOST_BRANCHES:
            working = work_out(node, rule)
            longest = max(len(label) for label, _ in _branches(node, working))
            name = node.tree.data.features[rule.feature].name
            if not working.left_out and longest - len(name) <= LONGEST_ANSWER:
                yield working


def _branches(node: Node, working: Working) -> list[tuple[str, Ints]]:
    data, rule, rows = node.tree.data, working.rule, node.rows
    feature = data.features[rule.feature]
    taken = branches([rule], np.zeros_like(rows), data.columns, rows)
    return [
        (f"{feature.name} {answer_text(feature, rule, branch)}", rows[taken == branch])
        for branch in range(rule.n_branches)
    ]


def _is_ratio(node: Node) -> bool:
    return node.tree.criterion == "gain_ratio"


def _score(node: Node, working: Working) -> float:
    return working.gain_ratio if _is_ratio(node) else working.gain


def _score_name(node: Node) -> str:
    if _is_ratio(node):
        return "gain ratio"
    return f"gain in {IMPURITY_NAMES[node.tree.criterion]}"


def _decimals(node: Node) -> int:
    return max(decimals_for(node.impurity), 3 if node.tree.data.classes else 0)


def _is_clear(node: Node, one: Working, other: Working) -> bool:
    return abs(_score(node, one) - _score(node, other)) > 3 * SLACK * node.impurity


def _method(node: Node) -> str:
    sentences = [_IMPURITY_METHODS[IMPURITY_NAMES[node.tree.criterion]], _GAIN_METHOD]
    return " ".join([*sentences, _RATIO_METHOD] if _is_ratio(node) else sentences)


def _origin(study: Study, node: Node) -> str:
    target = node.tree.data.target
    if node.tree.grown is study.tree.grown:
        return f"Node {node.number} of the tree for “{target}” holds {node.n_rows:,} rows."
    if node.tree.data.classes:
        return f"Suppose that a node holds these {node.n_rows} training rows, drawn at random."
    return (
        f"Suppose that a node holds these {node.n_rows} training rows, drawn at random. Take "
        f"their values of “{target}” as they are printed."
    )


def _head(node: Node) -> tuple[str, ...]:
    data = node.tree.data
    if not data.classes:
        return "", data.target, "rows"
    return "", *(data.class_names[k] for k in np.flatnonzero(node.counts)), "rows"


def _line(node: Node, label: str, rows: Ints) -> tuple[str, ...]:
    if not node.tree.data.classes:
        return label, ";  ".join(_values(node, rows)), str(len(rows))
    counts = group_of(node.tree, rows).counts
    return label, *(f"{counts[k]:,}" for k in np.flatnonzero(node.counts)), f"{len(rows):,}"


def _values(node: Node, rows: Ints) -> list[str]:
    return [number_text(value).replace("-", "−") for value in np.sort(node.tree.data.y[rows])]


def _split_listing(node: Node, working: Working, caption: str) -> Listing:
    lines = [_line(node, label, rows) for label, rows in _branches(node, working)]
    return Listing(caption, _head(node), (*lines, _line(node, "The whole node", node.rows)))


def _impurity_line(node: Node, label: str, rows: Ints, decimals: int) -> str:
    tree, group = node.tree, group_of(node.tree, rows)
    name = IMPURITY_NAMES[tree.criterion]
    if group.impurity == 0:
        return f"{label}: all alike, so {name} = 0."
    if tree.data.classes:
        return f"{label}: {name} = {impurity_sum(tree, group, decimals)}."
    mean = fixed(group.mean, decimals_for(group.impurity**0.5) + 1)
    mean = mean.rstrip("0").rstrip(".") if "." in mean and "e" not in mean else mean
    gaps = np.abs(np.sort(tree.data.y[rows]) - group.mean)
    squares = " + ".join(f"{amount(round(gap, decimals + 6))}²" for gap in gaps.tolist())
    variance = fixed(group.impurity, decimals)
    return f"{label}: mean {mean}, so variance = ({squares}) ÷ {group.rows} ≈ {variance}."


def _split_lines(node: Node, working: Working, decimals: int) -> list[str]:
    lines = [_impurity_line(node, *branch, decimals) for branch in _branches(node, working)]
    lines += [
        f"Weighted by rows: {weighted_sum(working, decimals)}.",
        f"Gain: {gain_sum(working, decimals)}.",
    ]
    if _is_ratio(node):
        sizes = replace(
            working.parent,
            counts=tuple(child.rows for child in working.children),
            impurity=working.split_information,
        )
        lines += [
            f"Entropy of the branches' sizes: {impurity_sum(node.tree, sizes, decimals)}.",
            f"Gain ratio: {ratio_sum(working, decimals)}.",
        ]
    return lines
