"""A student's own splits. They may come from a link, so nothing about them is taken on trust."""

from collections.abc import Mapping
from numbers import Integral, Real

from treecore.cart.dataset import Dataset, Feature
from treecore.cart.rules import IS_PRESENT, UNDECIDED, Rule
from treecore.cart.tree import Path
from treecore.errors import InputError

OwnSplits = Mapping[Path, Rule]


def checked(rule: Rule, data: Dataset) -> Rule:
    """The rule as the learner would have written it."""
    if not _is_place(rule.feature, len(data.features)):
        raise InputError("One of your own splits asks about a column that is not in use. Undo it.")
    feature = data.features[rule.feature]
    n_branches = max(2, len(rule.groups))
    fits = _groups_fit(rule, feature) if rule.groups else _threshold_fits(rule, feature)
    # Only where each level has a branch may the missing values have one more.
    if not fits or not _is_place(rule.missing, n_branches + bool(rule.groups), UNDECIDED):
        raise InputError(f"Your own split does not fit the values of “{feature.name}”. Change it.")
    return rule._replace(
        threshold=Rule(0).threshold if rule.groups else float(rule.threshold),
        strict=bool(rule.strict) and feature.kind == "number",
        flipped=bool(rule.flipped) and not rule.groups,
        surrogates=(),
    )


def _is_place(value: object, end: int, start: int = 0) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool) and start <= int(value) < end


def _groups_fit(rule: Rule, feature: Feature) -> bool:
    codes = [code for group in rule.groups for code in group]
    are_levels = feature.kind == "category" and all(
        _is_place(c, len(feature.levels)) for c in codes
    )
    return (
        are_levels and len(rule.groups) > 1 and all(rule.groups) and len(set(codes)) == len(codes)
    )


def _threshold_fits(rule: Rule, feature: Feature) -> bool:
    if rule.threshold == IS_PRESENT:
        return True
    values = feature.distinct
    can_cut = feature.kind != "category" and isinstance(rule.threshold, Real) and len(values) > 0
    return bool(can_cut and values[0].item() <= rule.threshold <= values[-1].item())
