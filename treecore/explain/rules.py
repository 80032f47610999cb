"""A tree as IF-THEN rules, and one row's way through it in sentences."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from treecore.cart.arrays import Flags, Floats, Ints
from treecore.cart.dataset import Dataset, Feature
from treecore.cart.rules import IS_PRESENT, UNDECIDED, Rule
from treecore.cart.tree import Node, Tree
from treecore.cart.wording import DAY, answer_text, threshold_text, value_text
from treecore.explain.arithmetic import amount, percent, prediction_text
from treecore.explain.conditions import (
    Condition,
    answers,
    branch_of,
    conditions_of,
    leaf_conditions,
    own_question,
)
from treecore.scoring.metrics import as_error, losses, outcome

Decider = Literal["answer", "learned side", "surrogate", "larger child"]


@dataclass(frozen=True)
class LeafRule:
    """Every row meets the conditions of exactly one leaf's rule."""

    leaf: int  # the node's id
    number: int  # the node's number, as it is shown
    conditions: tuple[Condition, ...]
    prediction: float  # a place in `data.classes`, or the mean
    conclusion: str  # "outcome = died"
    n_rows: int
    coverage: float  # its share of the training rows
    probability: float | None  # the predicted class's share of its rows
    test_rows: int
    test_accuracy: float | None
    test_rmse: float | None

    @property
    def premise(self) -> str:
        """The conditions, with exact thresholds."""
        return " AND ".join(_clauses(self.conditions, exact=True)) or "any row"

    @property
    def clauses(self) -> list[str]:
        """The conditions, with thresholds as short as the tree's picture has them."""
        return _clauses(self.conditions, exact=False) or ["any row"]

    @property
    def text(self) -> str:
        return f"IF {self.premise} THEN {self.conclusion}"

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences on the missing values and unseen levels that come here as well."""
        return tuple(condition.note for condition in self.conditions if condition.note)

    def matches(self, columns: Floats) -> Flags:
        """Which encoded rows meet the conditions."""
        met = np.ones(columns.shape[1], dtype=bool)
        for condition in self.conditions:
            met &= condition.holds(columns)
        return met


def leaf_rules(
    tree: Tree, test: Dataset | None = None, deepest: Ints | None = None
) -> list[LeafRule]:
    """One for each leaf, from left to right. `deepest` is that of the test rows."""
    data, count = tree.data, len(tree.grown)
    test = data.take(np.arange(0)) if test is None else test
    tested = outcome(tree, test, deepest)
    reached = np.bincount(tested.leaf, minlength=count)
    loss = np.bincount(tested.leaf, losses(test, test.y, tested.predicted), count)
    error = as_error(data, loss / np.maximum(reached, 1)).tolist()
    return [
        LeafRule(
            leaf=leaf.id,
            number=leaf.number,
            conditions=conditions,
            prediction=leaf.prediction,
            conclusion=f"{data.target} = {prediction_text(leaf)}",
            n_rows=leaf.n_rows,
            coverage=leaf.n_rows / data.n_rows,
            probability=int(leaf.counts.max()) / leaf.n_rows if data.classes else None,
            test_rows=int(reached[leaf.id]),
            test_accuracy=1 - error[leaf.id] if data.classes and reached[leaf.id] else None,
            test_rmse=error[leaf.id] if not data.classes and reached[leaf.id] else None,
        )
        for leaf, conditions in leaf_conditions(tree)
    ]


def conditions_text(node: Node) -> str:
    """The short, merged conditions that lead to any node."""
    return " and ".join(_clauses(conditions_of(node), exact=False)) or "all rows"


def rules_text(tree: Tree, test: Dataset | None = None) -> str:
    """All the rules with their figures, and the stand-in questions that they refer to."""
    lines = [
        f"Rules for {tree.data.target}. Training rows: {tree.data.n_rows:,}.",
        "Every row meets exactly one rule. A missing value or an unnamed level meets a condition",
        "only where the rule says so: it follows the side learned in training, or else the",
        "stand-in questions (surrogates) if there are any, or else the majority.",
    ]
    for rule in leaf_rules(tree, test):
        details = [*_figures(rule, test is not None and test.n_rows > 0), *rule.notes]
        lines += ["", f"Leaf {rule.number}: {rule.text}", *(f"    {line}" for line in details)]
    for node in tree.walk():
        if sentences := stand_in_sentences(node):
            lines += ["", sentences[0], *(f"    {line}" for line in sentences[1:])]
    return lines_text(lines)


def lines_text(lines: Sequence[str]) -> str:
    """The lines as a file. A line break inside a user's name cannot start a line of its own."""
    return "".join("\\n".join(line.splitlines()) + "\n" for line in lines)


def stand_in_sentences(node: Node) -> list[str]:
    """A heading, then what each of the node's surrogates decides; empty if it has none."""
    if node.is_leaf or not node.rule.surrogates:
        return []

    def claim(rule: Rule, branch: int) -> str:
        return _claim(node.tree.data.features[rule.feature], rule, branch, exact=True)

    return [
        f"Stand-in questions of node {node.number}. If {node.feature.name} gives no answer, "
        "the first line that applies decides.",
        *(
            f"If {claim(surrogate.rule, branch)}, take it that {claim(node.rule, branch)}."
            for surrogate in node.rule.surrogates
            for branch in range(surrogate.rule.n_branches)
        ),
        f"Otherwise, take it that {claim(node.rule, node.fallback)}.",
    ]


def _clauses(conditions: Sequence[Condition], exact: bool) -> list[str]:
    texts = [(c.exact_text if exact else c.text, c.has_alternatives) for c in conditions]
    return [f"({text})" if loose and len(texts) > 1 else text for text, loose in texts]


def _figures(rule: LeafRule, is_tested: bool) -> list[str]:
    figures = [f"Training rows: {rule.n_rows:,} ({percent(rule.coverage, 1)} of all)."]
    if rule.probability is not None:
        figures.append(f"Probability: {percent(rule.probability, 1)}.")
    if is_tested:
        figures.append(f"Test rows: {rule.test_rows:,}.")
    if rule.test_accuracy is not None:
        figures.append(f"Test accuracy: {percent(rule.test_accuracy, 1)}.")
    if rule.test_rmse is not None:
        figures.append(f"Test RMSE: {amount(rule.test_rmse)}.")
    return [" ".join(figures)]


@dataclass(frozen=True)
class Answer:
    """One question on a row's path."""

    node: int  # the id of the node that asks
    child: int  # the id of the node that the row goes to
    decided_by: Decider
    sentence: str


def explain_path(tree: Tree, encoded_row: Floats) -> list[Answer]:
    """The questions that one row meets. The last answer's `child` is its leaf."""
    row = np.asarray(encoded_row, dtype=float).reshape(-1, 1)
    lineage = tree.node(tree.leaf_of(row)[0]).lineage
    return [
        Answer(node.id, child.id, *_decision(node, child.branch, row))
        for node, child in pairwise(lineage)
    ]


def _decision(node: Node, branch: int, row: Floats) -> tuple[Decider, str]:
    rule, feature, features = node.rule, node.feature, node.tree.data.features
    value = float(row[rule.feature, 0])
    name, shown = feature.name, value_text(feature, value)
    side = _claim(feature, rule, branch, _needs_exact(feature, rule, value))
    if answers(own_question(rule), row)[0] != UNDECIDED:
        if math.isnan(value) and rule.threshold != IS_PRESENT:
            return "learned side", (
                f"{name} is missing, so the row takes the branch that training chose for missing "
                f"values: “{side}”."
            )
        if side == f"{name} is {shown}":
            return "answer", f"{name} is {shown}, so the row takes that branch."
        return "answer", f"{name} is {shown}, so the row takes the branch “{side}”."
    for stand_in in (surrogate.rule for surrogate in rule.surrogates):
        if answers(stand_in, row)[0] != UNDECIDED:
            other, known = features[stand_in.feature], float(row[stand_in.feature, 0])
            answer = _claim(other, stand_in, branch, _needs_exact(other, stand_in, known))
            return "surrogate", (
                f"{name} is {shown}, which this question cannot place, so a stand-in (a surrogate) "
                f"decides: {other.name} is {value_text(other, known)}, and “{answer}” leads to "
                f"the branch “{side}”."
            )
    return "larger child", (
        f"{name} is {shown}, which this question cannot place, so the row follows the majority "
        f"of the training rows down the branch “{side}”."
    )


def _claim(feature: Feature, rule: Rule, branch: int, exact: bool) -> str:
    return f"{feature.name} {answer_text(feature, rule, branch, exact)}"


def _needs_exact(feature: Feature, rule: Rule, value: float) -> bool:
    """Whether the value lies between the threshold and its short form."""
    if feature.levels or not math.isfinite(value + rule.threshold):
        return False
    if feature.kind == "date":
        short = rule.threshold // DAY * DAY
    else:
        short = float(threshold_text(feature, rule.threshold))
    return branch_of(rule._replace(threshold=short), value) != branch_of(rule, value)
