"""Exercises on a whole tree: following a row, counting mistakes, and pruning."""

import math
from collections.abc import Callable, Sequence
from string import ascii_uppercase

import numpy as np
from numpy.random import Generator

from treecore.cart.arrays import Floats
from treecore.cart.tree import Node, Tree
from treecore.cart.wording import value_text
from treecore.errors import InputError
from treecore.explain.arithmetic import (
    IMPURITY_NAMES,
    amount,
    counted,
    decimals_for,
    fixed,
    prediction_text,
)
from treecore.explain.rules import explain_path
from treecore.teach.answers import Choice, Matrix
from treecore.teach.exercises.exercise import Exercise, Listing, Sketch
from treecore.teach.exercises.material import branch_text, check_variety, origin, small_trees
from treecore.work.study import Study

ROWS_TALLIED = 10
CLASSES_TALLIED = 3


def landing(study: Study, random: Generator) -> Exercise:
    for tree in small_trees(study, random, most_leaves=6):
        # Choosing the leaf first keeps the largest from being the answer nearly every time.
        leaf = tree.leaves[random.integers(tree.n_leaves)]
        row = tree.data.columns[:, random.choice(leaf.rows)]
        path = explain_path(tree, row)
        if np.isnan(row[_asked(tree)]).all():
            continue  # a row of blanks leaves nothing to compare
        # The sketch shows neither stand-in questions nor which child is the larger.
        if all(answer.decided_by in ("answer", "learned side") for answer in path):
            letters = _lettered(tree.leaves, "Leaf")
            ending = f"The row lands in {letters[leaf.id]}, which predicts {prediction_text(leaf)}."
            return Exercise(
                " ".join([origin(study, tree), *_orders(tree)]),
                (_row_listing(tree, row), _sketch(tree.root, letters, _prediction)),
                "In which leaf does this row land?",
                Choice(tuple(letters.values()), (list(letters).index(leaf.id),)),
                (*(answer.sentence for answer in path), ending),
                "Start at the left. At each question, take the branch that is true of the row.",
            )
    raise InputError(
        "These features give no tree with a question that fits on a page. Choose other features "
        "on the Data page."
    )


def confusion(study: Study, random: Generator) -> Exercise:
    data = study.train
    if not data.classes:
        raise InputError(
            f"A confusion matrix counts classes, and “{data.target}” is a number. Choose a target "
            "with classes on the Data page."
        )
    check_variety(data)
    train, test = study.outcomes(study.tree)
    scores = test if test.data.n_rows >= ROWS_TALLIED else train
    truth, predicted = scores.data.y, scores.predicted
    # Starting from a mistake, if there is one, puts something off the diagonal.
    wrong = random.permutation(np.flatnonzero(truth != predicted))
    wanted = [*truth[wrong[:1]], *predicted[wrong[:1]], *random.permutation(np.unique(data.y))]
    classes = sorted(list(dict.fromkeys(map(int, wanted)))[:CLASSES_TALLIED])
    fits = np.isin(truth, classes) & np.isin(predicted, classes)
    mistakes = wrong[fits[wrong]][: random.integers(3, 6)]
    hits = random.permutation(np.flatnonzero(fits & (truth == predicted)))
    rows = random.permutation(np.append(mistakes, hits)[:ROWS_TALLIED])
    names = data.class_names
    pairs = [(int(truth[row]), int(predicted[row])) for row in rows]
    cells = {
        (real, said): [str(at) for at, pair in enumerate(pairs, 1) if pair == (real, said)]
        for real in classes
        for said in classes
    }
    lines = tuple((str(at), names[real], names[said]) for at, (real, said) in enumerate(pairs, 1))
    kind = "test" if scores is test else "training"
    return Exercise(
        f"The tree predicted “{data.target}” for these {kind} rows. They were picked for practice, "
        "so they do not show how good it is.",
        (Listing("The predictions", ("Row", "Truth", "Predicted"), lines),),
        "Fill in the confusion matrix.",
        Matrix(tuple(names[k] for k in classes), tuple(map(len, cells.values()))),
        tuple(
            f"Truly {names[real]}, predicted {names[said]}: {counted(len(found), 'row')}"
            + (f" (no. {', '.join(found)})." if found else ".")
            for (real, said), found in cells.items()
        ),
        "Each row adds one to the cell in the line of its true class and the column of its "
        "predicted class.",
    )


def pruning(study: Study, random: Generator) -> Exercise:
    for tree in small_trees(study, random, most_leaves=int(random.integers(4, 7))):
        if tree.is_split.sum() > 1 and (exercise := _weakest(study, tree)):
            return exercise
    raise InputError(
        "These rows give no tree in which one of several branches is clearly the weakest. Grow a "
        "larger tree in Settings, or add a feature on the Data page."
    )


def _weakest(study: Study, tree: Tree) -> Exercise | None:
    """None if two branches are as weak as each other, or nearly."""
    risk = tree.grown.risk(tree.settings)
    is_counted = bool(tree.data.classes) and tree.settings.risk == "error"
    # Four digits are enough to work with, so a large sum is given in larger units.
    unit = 1 if is_counted or risk[0] < 10_000 else 10 ** (int(math.log10(risk[0])) - 3)
    decimals = 0 if is_counted else decimals_for(risk[0] / unit / 10)
    risk = (risk / unit).round(decimals)
    splits = [node for node in tree.walk() if not node.is_leaf]
    letters, costs, solution = _lettered(splits, "Branch"), [], []
    for node in splits:
        below = risk[[leaf.id for leaf in tree.leaves if node in leaf.lineage]]
        added, saved = max(0.0, round(risk[node.id] - below.sum(), decimals)), len(below) - 1
        costs.append(added / saved)
        leaves = " + ".join(fixed(part, decimals) for part in below)
        solution.append(
            f"{letters[node.id]}: cutting adds {fixed(risk[node.id], decimals)} − ({leaves}) = "
            f"{fixed(added, decimals)} and saves {counted(saved, 'leaf', 'leaves')}, so it costs "
            f"{amount(costs[-1])} for each leaf."
        )
    least, runner_up = sorted(costs)[:2]
    if runner_up <= 1.05 * least + (0 if is_counted else 5 * 10.0**-decimals):
        return None
    weakest = costs.index(least)
    meaning = "the number of training rows that it would get wrong as a leaf"
    if not tree.data.classes:
        meaning = "the sum of squared errors that it would have as a leaf"
    elif not is_counted:
        meaning = f"its {IMPURITY_NAMES[tree.criterion]} times its number of rows"
    return Exercise(
        f"{origin(study, tree)} A node's error here is {meaning}."
        + (f" Errors are in units of {unit:,}." if unit > 1 else ""),
        (_sketch(tree.root, letters, lambda node: f"error {fixed(risk[node.id], decimals)}"),),
        "Which branch does weakest-link pruning cut next?",
        Choice(tuple(letters.values()), (weakest,)),
        (*solution, f"{letters[splits[weakest].id]} costs least for each leaf, so it goes next."),
        "Cutting a branch turns its first node into a leaf. The weakest link adds the least error "
        "for each leaf that it saves.",
    )


def _lettered(nodes: Sequence[Node], noun: str) -> dict[int, str]:
    return {n.id: f"{noun} {letter}" for n, letter in zip(nodes, ascii_uppercase, strict=False)}


def _prediction(node: Node) -> str:
    return f"predicts {prediction_text(node)}" if node.is_leaf else ""


def _sketch(node: Node, letters: dict[int, str], detail: Callable[[Node], str]) -> Sketch:
    parts = [letters.get(node.id), None if node.is_leaf else f"{node.feature.name}?"]
    return Sketch(
        branch_text(node),
        ": ".join(filter(None, parts)) or "Leaf",
        detail(node),
        tuple(_sketch(child, letters, detail) for child in node.children),
    )


def _asked(tree: Tree) -> list[int]:
    return sorted({rule.feature for rule in tree.grown.rule[tree.is_split]})


def _orders(tree: Tree) -> list[str]:
    """A question such as "≤ mild" cannot be answered without knowing the order."""
    asked = (tree.data.features[feature] for feature in _asked(tree))
    return [
        f"From least to most, {feature.name} runs: {', '.join(feature.levels)}."
        for feature in asked
        if feature.kind == "ordered"
    ]


def _row_listing(tree: Tree, row: Floats) -> Listing:
    features = tree.data.features
    cells = tuple((features[f].name, value_text(features[f], row[f])) for f in _asked(tree))
    return Listing("The row", ("Feature", "Value"), cells)
