"""Every choice that shapes a tree. A preset only fills these in."""

import math
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, Literal, Self, get_args, get_origin, get_type_hints

import numpy as np

from treecore.cart.arrays import Flags
from treecore.cart.dataset import Dataset, Task
from treecore.errors import InputError

Criterion = Literal["gini", "entropy", "gain_ratio", "squared_error"]


@dataclass(frozen=True)
class Settings:
    criterion: Criterion | None = None  # None: Gini for classes, squared error for numbers
    max_depth: int | None = None  # the root is at depth 0
    max_leaves: int | None = None
    min_split: int = 2  # rows that a node needs before it may split
    min_leaf: int | float = 1  # rows in each child: a count, or below 1 a share of all rows
    min_gain: float = 0.0
    min_impurity: float = 0.0  # a node this pure is a leaf
    order: Literal["best", "depth", "breadth"] = "best"
    split_on_zero_gain: bool = False
    # "ordered" tries only the cuts along the levels' order, for two classes or a number.
    categories: Literal["subsets", "ordered", "branches"] = "subsets"
    missing: Literal["learn", "surrogates"] = "learn"
    # "low_mean" asks x < t, and puts the child with the lower mean or class on the left.
    left_child: Literal["yes", "low_mean"] = "yes"
    even_children: Literal["left", "right"] = "left"  # which of two equal children is "larger"
    risk: Literal["error", "impurity"] = "error"  # what pruning weighs against the leaves
    cp: float | None = None  # prune at this cost for each leaf, as a share of the root's risk
    ccp_alpha: float = 0.0  # prune at this cost for each leaf, in risk for each row

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                named = ", ".join(repr(choice) for choice in choices if choice)
                raise InputError(f"{name} must be one of {named}, not {getattr(self, name)!r}.")
        for name, (kind, least) in _LEAST.items():
            value = getattr(self, name)
            if value is None and name in ("max_depth", "max_leaves", "cp"):
                continue
            if not isinstance(value, kind) or not least <= value < math.inf:
                noun = "a whole number" if kind is Integral else "a number"
                raise InputError(f"{name} must be {noun} of at least {least}, not {value!r}.")
        if self.min_leaf == 0 or (self.min_leaf > 1 and self.min_leaf % 1):
            raise InputError("min_leaf must be a count of rows, or a share between 0 and 1.")

    @classmethod
    def rpart(cls, **changes: Any) -> Self:
        """R's rpart. As there, giving only one of min_split and min_leaf sets the other."""
        preset: dict[str, Any] = {
            "max_depth": 30,
            "min_split": 20,
            "min_leaf": 7,
            "cp": 0.01,
            "order": "depth",
            "categories": "ordered",
            "missing": "surrogates",
            "left_child": "low_mean",
        }
        given = cls(**changes)
        if "min_split" in changes:
            preset["min_leaf"] = round(given.min_split / 3)
        elif "min_leaf" in changes and given.min_leaf >= 1:
            preset["min_split"] = 3 * int(given.min_leaf)
        return cls(**preset | changes)

    @classmethod
    def sklearn(cls, **changes: Any) -> Self:
        preset: dict[str, Any] = {
            "order": "best" if changes.get("max_leaves") else "depth",
            "split_on_zero_gain": True,
            "even_children": "right",
            "risk": "impurity",
        }
        return cls(**preset | changes)

    @classmethod
    def id3(cls, **changes: Any) -> Self:
        preset: dict[str, Any] = {
            "criterion": "entropy",
            "categories": "branches",
            "order": "depth",
        }
        return cls(**preset | changes)

    def criterion_for(self, task: Task) -> Criterion:
        criterion = self.criterion or ("squared_error" if task == "regression" else "gini")
        if (criterion == "squared_error") != (task == "regression"):
            raise InputError(f"The criterion “{criterion}” does not suit {task}. Leave it unset.")
        return criterion

    def asks_less_than(self, data: Dataset) -> Flags:
        """The features whose questions are "x < t", and not "x ≤ t"."""
        if self.left_child == "yes":
            return np.zeros(len(data.features), dtype=bool)
        return np.array([feature.kind == "number" for feature in data.features])

    def rows_in_leaf(self, n_rows: int) -> int:
        # The rounding keeps 7% of 100 rows from becoming 8.
        rows = self.min_leaf if self.min_leaf >= 1 else round(self.min_leaf * n_rows, 9)
        return max(1, math.ceil(rows))


_CHOICES = {"criterion": (None, *get_args(Criterion))} | {
    name: get_args(hint)
    for name, hint in get_type_hints(Settings).items()
    if get_origin(hint) is Literal
}
_LEAST: dict[str, tuple[Any, int]] = {
    "max_depth": (Integral, 0),
    "max_leaves": (Integral, 1),
    "min_split": (Integral, 2),
    "min_leaf": (Real, 0),
    "min_gain": (Real, 0),
    "min_impurity": (Real, 0),
    "cp": (Real, 0),
    "ccp_alpha": (Real, 0),
}
