"""The tree as R prints one from rpart."""

from collections.abc import Sequence

import numpy as np

from treecore.cart.rules import IS_PRESENT
from treecore.cart.tree import Node, Tree
from treecore.cart.wording import threshold_text
from treecore.explain.conditions import codes_down
from treecore.explain.rules import lines_text

DIGITS = 7  # R's default
MANY_CLASSES = 5  # from here on, R gives probabilities two digits


def printed_form(tree: Tree) -> str:
    """Where rpart has no such split, the label is in its style: `x<=1.5`, `or NA`, `is.na(x)`."""
    nodes, data = list(tree.walk()), tree.data
    numbers = [str(node.number) for node in nodes]
    width = max(map(len, numbers))
    errors = _aligned([_rounded(tree.grown.error[node.id]) for node in nodes])
    values = (
        _class_columns(tree, nodes)
        if data.classes
        else _aligned([_rounded(n.prediction) for n in nodes])
    )
    heading = "loss, yval, (yprob)" if data.classes else "deviance, yval"
    lines = [f"n= {data.n_rows} ", "", f"node), split, n, {heading}"]
    lines += ["      * denotes terminal node", ""]
    lines += [
        f"{'  ' * node.depth}{number:>{width}}) {_split(node)} {node.n_rows} {error} {value} "
        + ("*" if node.is_leaf else " ")
        for node, number, error, value in zip(nodes, numbers, errors, values, strict=True)
    ]
    return lines_text(lines)


def _class_columns(tree: Tree, nodes: list[Node]) -> list[str]:
    names = [tree.data.class_names[int(node.prediction)] for node in nodes]
    shares = [share for node in nodes for share in (node.counts / node.n_rows).tolist()]
    count = len(tree.data.classes)
    texts = _aligned(shares) if count < MANY_CLASSES else [f"{share:.2g}" for share in shares]
    return [
        f"{name} ({' '.join(texts[at * count : (at + 1) * count])})"
        for at, name in enumerate(names)
    ]


def _split(node: Node) -> str:
    parent = node.parent
    if parent is None:
        return "root"
    rule, feature, branch = parent.rule, parent.feature, node.branch
    is_low = branch == rule.flipped
    if rule.threshold == IS_PRESENT:
        return f"!is.na({feature.name})" if is_low else f"is.na({feature.name})"
    if not feature.levels:
        sign = ("< " if is_low else ">=") if rule.strict else ("<=" if is_low else "> ")
        label = f"{feature.name}{sign}{_threshold(parent)}"
    elif codes := sorted(codes_down(feature, rule, branch)):
        label = f"{feature.name}={','.join(feature.levels[code] for code in codes)}"
    else:
        return f"is.na({feature.name})"
    return f"{label} or NA" if branch == rule.missing else label


def _threshold(node: Node) -> str:
    """R's seven digits, unless they would send a row of the table the wrong way."""
    feature, rule = node.feature, node.rule
    text = f"{rule.threshold:.{DIGITS}g}"
    rounded, real = np.searchsorted(
        feature.distinct, [float(text), rule.threshold], side="left" if rule.strict else "right"
    )
    if feature.kind == "number" and rounded == real:
        return text
    return threshold_text(feature, rule.threshold, exact=True)


def _rounded(value: float) -> float:
    return float(f"{value:.{DIGITS}g}")


def _aligned(values: Sequence[float]) -> list[str]:
    """R's `format`: one width and one number of decimals, enough for each value's seven digits."""
    decimals = digits = 0
    for text in {f"{value:.{DIGITS - 1}e}" for value in values}:
        mantissa, exponent = text.split("e")
        after_point = len(mantissa.rstrip("0").partition(".")[2])
        digits, decimals = max(digits, after_point), max(decimals, after_point - int(exponent))
    fixed = [f"{value:.{decimals}f}" for value in values]
    scientific = [f"{value:.{digits}e}" for value in values]
    texts = min(fixed, scientific, key=lambda column: max(map(len, column)))
    width = max(map(len, texts))
    return [text.rjust(width) for text in texts]
