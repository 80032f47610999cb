import operator
import re

import numpy as np
import pandas as pd
import pytest

from tests.scoring.cases import (
    CATEGORY,
    LEVELS,
    NUMBER,
    PRESETS,
    SIZES,
    TARGET,
    awkward_frame,
    awkward_trees,
    fitted,
    sample,
)
from treecore import Dataset, Settings, grow
from treecore.explain.rules import conditions_text, explain_path, leaf_rules, rules_text
from treecore.scoring.metrics import outcome

SIGNS = {"<": operator.lt, "≤": operator.le, ">": operator.gt, "≥": operator.ge}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("preset", PRESETS)
def test_each_row_meets_the_rule_of_its_leaf_and_no_other(preset, seed):
    for tree, new in awkward_trees(seed, PRESETS[preset]):
        columns = np.hstack([tree.data.encode(new), tree.data.columns])
        leaf = tree.leaf_of(columns)
        rules = leaf_rules(tree)
        assert [rule.leaf for rule in rules] == [node.id for node in tree.leaves]
        for rule in rules:
            assert (rule.matches(columns) == (leaf == rule.leaf)).all()
            assert len({c.column for c in rule.conditions}) == len(rule.conditions)
        assert sum(line.startswith("Leaf") for line in rules_text(tree).splitlines()) == len(rules)


def plain(frame):
    """The table with one-word names and levels, so that a test can read sentences about it."""
    frame = frame.rename(columns={NUMBER: "amount", CATEGORY: "kind"})
    return frame.replace({"kind": {level: f"k{i}" for i, level in enumerate(LEVELS)}})


def is_true(claim, row):
    """Read a condition as a person would."""
    name = next(word for word in claim.split() if word in row)
    value = row[name]
    if pd.isna(value) or (name == "size" and value not in SIZES.categories):
        return claim.endswith("missing")
    claim = claim.removesuffix(" or missing")
    if claim.startswith(f"{name} is "):
        return claim.endswith("present") or str(value) in claim.split(" is ")[1].split(" or ")
    read = {"when": pd.Timestamp, "size": SIZES.categories.get_loc}.get(name, float)
    parts = re.split(" ([<≤>≥]) ", claim)
    terms = [read(value if part == name else part) for part in parts[::2]]
    return all(SIGNS[sign](*terms[i : i + 2]) for i, sign in enumerate(parts[1::2]))


def is_noted(condition, row):
    name = condition.feature.name
    listed = re.search(f"{name} is ([^,.]+)", condition.note)
    value = str(row[name]) if pd.notna(row[name]) else "missing"
    value = "a new level" if value in ("unseen", "tiny") else value
    return bool(listed) and value in listed[1].split(" or ")


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("preset", PRESETS)
def test_the_words_are_true(preset, seed):
    data = Dataset.from_frame(plain(awkward_frame(seed)), TARGET)
    tree, new = grow(data, PRESETS[preset]), plain(awkward_frame(seed, 80, new=True))
    columns, rows = data.encode(new), new.to_dict("records")
    for condition in {c for rule in leaf_rules(tree) for c in rule.conditions}:
        for row, holds in zip(rows, condition.holds(columns), strict=True):
            if not (condition.detours and is_noted(condition, row)):
                assert holds == (is_true(condition.exact_text, row) or is_noted(condition, row))
    for row, encoded, leaf in zip(rows, columns.T, tree.leaf_of(columns), strict=True):
        path = explain_path(tree, encoded)
        assert [0, *(answer.child for answer in path)] == [n.id for n in tree.node(leaf).lineage]
        for answer in path:
            for claim in re.findall("“(.*?)”", answer.sentence)[:1]:
                assert is_true(claim, row) == (answer.decided_by != "larger child"), answer


def test_the_loan_rules_and_their_figures():
    rules = leaf_rules(grow(sample("credit"), Settings.rpart()))
    assert [rule.number for rule in rules] == [4, 5, 12, 13, 7]
    first = rules[0]
    assert first.text == "IF salario is baixo AND (montante is alto or medio) THEN emprestimo = nao"
    assert (first.coverage, first.probability, first.test_accuracy) == (21 / 99, 20 / 21, None)


@pytest.mark.parametrize("key", ["titanic", "hitters"])
def test_each_rule_is_scored_on_the_test_rows_that_meet_it(key):
    tree, test = fitted(key, Settings(min_leaf=4))
    for rule in leaf_rules(tree, test):
        met = outcome(tree, test.take(np.flatnonzero(rule.matches(test.columns))))
        expected = met.data.n_rows, met.accuracy, met.rmse
        assert (rule.test_rows, rule.test_accuracy, rule.test_rmse) == pytest.approx(expected)


def test_conditions_on_one_feature_merge():
    tree = grow(Dataset.from_frame(pd.DataFrame({"x": range(6), "y": [*"aabbaa"]}), "y"))
    assert [conditions_text(node) for node in tree.walk()] == [
        "all rows",
        "x ≤ 1.5",
        "x > 1.5",
        "1.5 < x ≤ 3.5",
        "x > 3.5",
    ]


def test_a_threshold_gains_digits_only_for_a_value_that_needs_them():
    tree = grow(Dataset.from_frame(pd.DataFrame({"x": [0, 0.246913578], "y": [*"ab"]}), "y"))
    assert "“x > 0.1235”" in explain_path(tree, [0.2])[0].sentence
    assert "“x > 0.123456789”" in explain_path(tree, [0.12346])[0].sentence


@pytest.mark.parametrize(
    ("settings", "blanks", "decider"),
    [
        (Settings(max_depth=1), ["sex"], "larger child"),
        (Settings(max_depth=2), ["age"], "learned side"),
        (Settings.rpart(max_depth=1), ["sex"], "surrogate"),
        (Settings.rpart(max_depth=1), [], "answer"),
    ],
)
def test_the_path_says_what_decided(settings, blanks, decider):
    data = sample("titanic")
    row = np.where([f.name in blanks for f in data.features], np.nan, data.columns[:, 1])
    assert explain_path(grow(data, settings), row)[-1].decided_by == decider
