"""Rules in words."""

import math
from datetime import datetime, timedelta

import numpy as np

from treecore.cart.dataset import Feature
from treecore.cart.rules import IS_PRESENT, Rule

DAY = 86_400


def number_text(value: float, digits: int | None = None) -> str:
    """The number to so many significant digits, or exactly; whole digits are never dropped."""
    if value and not 1e-9 <= abs(value) < 1e15:
        return repr(float(value)) if digits is None else f"{value:.{digits}g}"
    if digits is not None:
        digits = max(digits, len(str(int(abs(value)))))
    return np.format_float_positional(value + 0.0, digits, fractional=False, trim="-")


def value_text(feature: Feature, value: float) -> str:
    """A cell as the user would write it."""
    if math.isnan(value):
        return "missing"
    if feature.kind == "number":
        return number_text(value)
    if feature.kind == "date":
        moment = datetime(1970, 1, 1) + timedelta(seconds=float(value))
        return moment.isoformat(" ").removesuffix(" 00:00:00")
    return feature.levels[int(value)] if value >= 0 else "a new level"


def threshold_text(feature: Feature, threshold: float, exact: bool = False) -> str:
    """A short form that sends every row of the table the same way as the threshold does."""
    if feature.kind == "ordered":
        return value_text(feature, math.floor(threshold))
    if exact:
        return value_text(feature, threshold)
    values = feature.distinct
    place = int(np.searchsorted(values, threshold))
    low = values[place - 1] if place else -math.inf
    high = values[place] if place < len(values) else math.inf
    if feature.kind == "date":
        midnight = threshold // DAY * DAY
        return value_text(feature, midnight if low <= midnight and threshold < high else threshold)
    whole = number_text(threshold)
    if high == threshold or len(whole.strip("-0.")) <= 7:
        return whole
    rounded = (number_text(threshold, digits) for digits in range(4, 17))
    return next((text for text in rounded if low < float(text) < high), whole)


def answer_text(feature: Feature, rule: Rule, branch: int, exact: bool = False) -> str:
    """What is true of the feature down one branch: "≤ 4.5", "is sunny or rainy", "is missing"."""
    is_low = branch == rule.flipped
    if rule.threshold == IS_PRESENT:
        return "is present" if is_low else "is missing"
    if not rule.groups:
        sign = ("<" if is_low else "≥") if rule.strict else ("≤" if is_low else ">")
        answer = f"{sign} {threshold_text(feature, rule.threshold, exact)}"
    elif branch < len(rule.groups):
        answer = "is " + " or ".join(feature.levels[code] for code in rule.groups[branch])
    else:
        return "is missing"
    return f"{answer} or missing" if branch == rule.missing else answer


def rule_text(feature: Feature, rule: Rule) -> str:
    """The question whose "yes" is the first branch, or the branches if there are more than two."""
    if rule.n_branches > 2:
        return f"{feature.name} ({rule.n_branches} branches)"
    return f"{feature.name} {answer_text(feature, rule, 0)}"
