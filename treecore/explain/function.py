"""The tree as a Python function that needs no library."""

from collections.abc import Iterator

from treecore.cart.dataset import Dataset, Feature
from treecore.cart.rules import IS_PRESENT, UNDECIDED, Rule
from treecore.cart.tree import Node, Tree
from treecore.cart.wording import value_text
from treecore.explain.conditions import codes_down

DEEPEST_NESTING = 40  # Python allows 100 indents, so deeper branches get functions of their own

_HEAD = '''"""A decision tree from Treecore.

Call predict with a dict of a row's values, by column name.
A value that is absent, None or NaN is missing.
"""
'''
_MISSING = """
def is_missing(value):
    return not isinstance(value, str) and str(value) in ("None", "nan", "NaT", "<NA>")
"""
_READERS = {
    "number": """
def number(value):
    if is_missing(value) or value == "" or not abs(float(value)) < float("inf"):
        return None
    return float(value)
""",
    "date": '''
def date(value):
    """Seconds since 1970, from a date or from text such as "2024-01-31"."""
    from datetime import datetime, timezone

    if is_missing(value) or value == "":
        return None
    moment = datetime.fromisoformat(str(value))
    return moment.replace(tzinfo=moment.tzinfo or timezone.utc).timestamp()
''',
    "category": '''
def category(value, known=None):
    """The value as text. Where the levels have an order, one that is not known is missing."""
    if is_missing(value):
        return None
    text = str(value)
    if isinstance(value, float) and value.is_integer():
        text = str(int(value))
    elif hasattr(value, "date"):
        text = text.removesuffix(" 00:00:00")
    return text if known is None or text in known else None
''',
}
_FIRST_KNOWN = '''
def first_known(*branches):
    """The node's own question decides; failing that a stand-in; failing those the majority."""
    return next(branch for branch in branches if branch is not None)
'''


def python_function(tree: Tree) -> str:
    """The source of `predict(row)`, which returns the tree's own class or number."""
    features = tree.data.features
    rules = tree.grown.rule[tree.is_split].tolist()
    stand_ins = [surrogate.rule for rule in rules for surrogate in rule.surrogates]
    used = [features[column] for column in sorted({r.feature for r in rules + stand_ins})]
    reading = [f"        {feature.name!r}: {_reading(feature)}," for feature in used]
    lines = ["", "def predict(row):", *(["    x = {", *reading, "    }"] if used else [])]
    waiting = [tree.root]
    for top in waiting:
        if top.id:
            lines += ["", "", f"def node_{top.number}(x):"]
        lines += _body(top, 1, waiting)
    kinds = {"category" if feature.kind == "ordered" else feature.kind for feature in used}
    helpers = [source for kind, source in _READERS.items() if kind in kinds]
    helpers += [_MISSING] * bool(used) + [_FIRST_KNOWN] * bool(stand_ins)
    return "\n".join([_HEAD, "\n".join(lines) + "\n", *helpers])


def _reading(feature: Feature) -> str:
    if feature.kind == "ordered":
        return f"category(row.get({feature.name!r}), {feature.levels!r})"
    return f"{feature.kind}(row.get({feature.name!r}))"


def _body(node: Node, indent: int, waiting: list[Node]) -> Iterator[str]:
    pad = "    " * indent
    if node.is_leaf:
        result = _literal(node.tree.data, node.prediction)
        yield f"{pad}return {result}  # leaf {node.number}, training rows: {node.n_rows}"
        return
    if indent > DEEPEST_NESTING:
        waiting.append(node)
        yield f"{pad}return node_{node.number}(x)"
        return
    rule, feature, children = node.rule, node.feature, node.children
    if rule.surrogates:
        yield f"{pad}branch = first_known("
        for question in (rule, *(surrogate.rule for surrogate in rule.surrogates)):
            asked = node.tree.data.features[question.feature]
            yield f"{pad}    {_branch_or_none(asked, question)},{_remark(asked, question)}"
        yield from (f"{pad}    {node.fallback},", f"{pad})")
    # Levels that no branch names must end up in the `else`.
    last = node.fallback if rule.groups and not rule.surrogates else len(children) - 1
    for branch, child in enumerate(children):
        if branch != last:
            if rule.surrogates:
                yield f"{pad}if branch == {branch}:"
            else:
                yield f"{pad}if {_test(node, branch)}:{_remark(feature, rule)}"
            yield from _body(child, indent + 1, waiting)
    yield f"{pad}else:"
    yield from _body(children[last], indent + 1, waiting)


def _test(node: Node, branch: int) -> str:
    rule, feature = node.rule, node.feature
    cell = f"x[{feature.name!r}]"
    if rule.threshold == IS_PRESENT:
        return f"{cell} is not None" if branch == rule.flipped else f"{cell} is None"
    takes_missing = branch == (node.fallback if rule.missing == UNDECIDED else rule.missing)
    if feature.levels:
        levels = [feature.levels[code] for code in sorted(codes_down(feature, rule, branch))]
        return f"{cell} in {[*levels, None] if takes_missing else levels!r}"
    guard = "is None or" if takes_missing else "is not None and"
    return f"{cell} {guard} {_first_branch(cell, rule)}"


def _branch_or_none(feature: Feature, rule: Rule) -> str:
    cell = f"x[{feature.name!r}]"
    if_missing = None if rule.missing == UNDECIDED else rule.missing
    if rule.threshold == IS_PRESENT:
        return f"{if_missing} if {cell} is None else {int(rule.flipped)}"
    if not feature.levels:
        return f"{if_missing} if {cell} is None else 0 if {_first_branch(cell, rule)} else 1"
    branch_by_level: dict[str | None, int] = {
        feature.levels[code]: branch
        for branch in range(rule.n_branches)
        for code in sorted(codes_down(feature, rule, branch))
    }
    if if_missing is not None:
        branch_by_level[None] = if_missing
    return f"{branch_by_level!r}.get({cell})"


def _first_branch(cell: str, rule: Rule) -> str:
    signs = ("<", ">=") if rule.strict else ("<=", ">")
    return f"{cell} {signs[int(rule.flipped)]} {float(rule.threshold)!r}"


def _remark(feature: Feature, rule: Rule) -> str:
    is_moment = feature.kind == "date" and rule.threshold != IS_PRESENT
    return f"  # {value_text(feature, rule.threshold)}" if is_moment else ""


def _literal(data: Dataset, prediction: float) -> str:
    label = data.classes[int(prediction)] if data.classes else prediction
    is_plain = type(label) in (bool, int, float) and abs(label) < float("inf")
    return repr(label if is_plain else str(label))
