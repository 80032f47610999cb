"""One plain sentence or two for each step of growth."""

import textwrap

from treecore.cart.candidates import Candidates
from treecore.cart.dataset import Dataset
from treecore.cart.nodes import Stop
from treecore.cart.rules import Rule
from treecore.cart.tree import Node, Tree
from treecore.cart.wording import rule_text
from treecore.explain.arithmetic import (
    IMPURITY_NAMES,
    counted,
    decimals_for,
    fixed,
    percent,
    prediction_text,
)

IMPURITY_MEANINGS = {
    "gini": "Gini is the chance that two rows drawn from the node, with the first put back, differ "
    "in class. It is 0 when they are all of one class.",
    "entropy": "Entropy is how unsure we are of a row's class, in bits. It is 0 when the rows are "
    "all of one class, and 1 for an even mix of two.",
    "squared_error": "Variance is the sum of the rows' squared distances from their mean, divided "
    "by the number of rows. It is 0 when they are all equal.",
}
IMPURITY_MEANINGS["gain_ratio"] = IMPURITY_MEANINGS["entropy"]


def question(data: Dataset, rule: Rule) -> str:
    return textwrap.shorten(rule_text(data.features[rule.feature], rule), 90, placeholder=" …")


def gain_decimals(candidates: Candidates) -> int:
    """Enough to tell each feature's best apart."""
    return decimals_for(candidates.impurity, candidates.score[candidates.leaders[:6]].tolist())


def opening_sentence(tree: Tree) -> str:
    root = tree.root
    return (
        f"All {counted(root.n_rows, 'training row')} start in one node, which can only predict "
        f"{prediction_text(root)} for them all. Press Play to watch the tree find better questions."
    )


def closing_sentence(tree: Tree, is_pruned: bool, by_hand: bool) -> str:
    leaves = counted(tree.n_leaves, "leaf", "leaves")
    if by_hand:
        return f"Your tree has {leaves}. Take another turn, or click a leaf first to choose where."
    if is_pruned:
        return f"Growth ended with {leaves}. The other pages use this tree as you have pruned it."
    return f"The tree is finished, with {leaves}. Click a node to see it again, or go on to Prune."


def step_sentence(node: Node, candidates: Candidates, by_student: bool = False) -> str:
    if node.is_leaf:
        return _leaf_sentence(node, candidates)
    tree, decimals = node.tree, gain_decimals(candidates)
    name, asked = IMPURITY_NAMES[tree.criterion], question(tree.data, node.rule)
    gain, tried = fixed(node.gain, decimals), counted(len(candidates), "possible split")
    sentences = [f"This node has {node.n_rows:,} rows and {name} {fixed(node.impurity, decimals)}."]
    if by_student:
        sentences.append(f"You chose “{asked}”, which lowers it by {gain}.")
    elif node.gain <= candidates.tolerance:
        sentences.append(f"No split lowers it, but these settings split anyway, on “{asked}”.")
    elif tree.criterion == "gain_ratio":
        sentences.append(f"Of {tried}, “{asked}” has the best gain ratio, and lowers it by {gain}.")
    else:
        sentences.append(f"Of {tried}, “{asked}” lowers it most: by {gain}.")
    if len(candidates.best) > 1 and not by_student:
        sentences.append(_tie_sentence(candidates))
    if tree.data.classes and len({child.prediction for child in node.children}) == 1:
        same = prediction_text(node.children[0])
        sentences.append(
            f"Every branch predicts {same}, but they are purer, so their probabilities differ."
            if node.gain > candidates.tolerance
            else f"Every branch still predicts {same}."
        )
    if len(tree.data.classes) > 2:
        sentences += candidates.notes[:1]
    return " ".join(sentences)


def preview_sentence(candidates: Candidates, index: int, decimals: int) -> str:
    asked, score = question(candidates.data, candidates.rule(index)), candidates.score[index]
    name = "gain ratio" if candidates.settings.criterion == "gain_ratio" else "gain"
    start = f"“{asked}” has a {name} of {fixed(score, decimals)}"
    if not candidates.allowed[index]:
        return f"{start}, but it is not allowed: a leaf needs {candidates.min_leaf:,} rows."
    if (rank := candidates.rank_of(score)) == 1:
        return f"{start}, and no candidate does better."
    best = fixed(candidates.score[candidates.best[0]], decimals)
    return f"{start}, which ranks {rank:,} of {candidates.allowed.sum():,}. The best has {best}."


def surrogate_sentence(data: Dataset, rule: Rule) -> str:
    stand_ins = ", then ".join(
        f"“{question(data, surrogate.rule)}” (agrees {percent(surrogate.agreement)})"
        for surrogate in rule.surrogates
    )
    name = data.features[rule.feature].name
    return (
        stand_ins and f"Where {name} is missing, stand-in questions (surrogates) ask {stand_ins}."
    )


def _tie_sentence(candidates: Candidates) -> str:
    winner, rival = candidates.rules(candidates.best[:2])
    reason = "the first column wins"
    if winner.feature == rival.feature:
        is_lower = winner.threshold < rival.threshold
        reason = "the lower threshold wins" if is_lower else "the first one tried wins"
    other, more = question(candidates.data, rival), len(candidates.best) - 2
    if more:
        return f"It ties with “{other}” and {more:,} more; {reason}."
    return f"It ties with “{other}”; {reason}."


def _leaf_sentence(node: Node, candidates: Candidates) -> str:
    tree, settings = node.tree, node.tree.settings
    rows, name = counted(node.n_rows, "row"), IMPURITY_NAMES[tree.criterion]
    decimals, answer = gain_decimals(candidates), prediction_text(node)
    if node.stop == Stop.WAITING:
        return f"This leaf has {rows} and predicts {answer}. Take your turn to split it."
    penalty = "cp" if settings.cp is not None else "alpha"
    reasons = {
        Stop.PURE: f"This node is pure ({rows}, one answer), so there is nothing left to separate.",
        Stop.PURE_ENOUGH: (
            f"This node's {name}, {fixed(node.impurity, decimals)}, is within the "
            f"{settings.min_impurity:g} that Settings calls low enough."
        ),
        Stop.DEPTH: f"This node is at depth {node.depth}, the limit in Settings.",
        Stop.TOO_FEW_ROWS: (
            f"This node has {rows}; a split needs {settings.min_split:,}. "
            "Lower “Rows to split” in Settings to go on."
        ),
        Stop.NO_CANDIDATE: (
            f"Every split of these {rows} leaves a child with fewer than {candidates.min_leaf:,}. "
            "Lower “Rows in a leaf” in Settings to go on."
            if len(candidates)
            else f"These {rows} are alike in every feature, so no question can separate them."
        ),
        Stop.NO_GAIN: f"No allowed split lowers the {name} of these {rows}, so growth stops.",
        Stop.SMALL_GAIN: (
            f"The best split gains {fixed(node.gain, decimals)}, and Settings asks for at least "
            f"{settings.min_gain:g}."
        ),
        Stop.LEAF_LIMIT: f"A split here would pass the limit of {settings.max_leaves} leaves.",
        Stop.COMPLEXITY: (
            f"Splitting these {rows} saves too little to pay for a leaf ({penalty} in Settings)."
        ),
        Stop.CUT: "This branch has been pruned.",
    }
    if not tree.data.classes:
        verdict = f"It becomes a leaf that predicts its mean, {answer}."
    elif (node.counts == node.counts.max()).sum() > 1:
        verdict = f"It becomes a leaf. Its classes tie, so it predicts the first of them, {answer}."
    else:
        verdict = f"It becomes a leaf that predicts {answer}."
    return f"{reasons[node.stop]} {verdict}"
