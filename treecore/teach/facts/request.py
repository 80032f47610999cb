"""What a placeholder asks for, with its arguments checked against the study."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from treecore.cart.arrays import Floats
from treecore.cart.dataset import UNSEEN
from treecore.cart.tree import Node
from treecore.errors import InputError
from treecore.scoring.metrics import Outcome
from treecore.teach.answers import Choice, Quantity
from treecore.teach.lesson_file import Stage, one_of
from treecore.work.cases import check_typed, encode_typed, typed_number
from treecore.work.judging import judged_side
from treecore.work.study import Study

Value = Quantity | Choice | str


@dataclass(frozen=True, eq=False)
class Request:
    study: Study
    stage: Stage
    arguments: Mapping[str, str]

    def text(self, name: str) -> str:
        if name not in self.arguments:
            raise InputError(f"It needs “{name}=”. Add it.")
        return self.arguments[name]

    def number(self, name: str, default: float | None = None) -> float:
        if default is not None and name not in self.arguments:
            return default
        if not math.isfinite(value := typed_number(self.text(name))):
            raise InputError(f"“{name}” must be a number, not “{self.text(name)}”.")
        return value

    def place(self, name: str, count: int, default: int | None = None) -> int:
        """An argument that counts from 1, as an index."""
        value = self.number(name, default)
        if value % 1 or not 1 <= value <= count:
            raise InputError(f"“{name}” must be a whole number from 1 to {count:,}.")
        return int(value) - 1

    def label(self, name: str = "class") -> int:
        return class_place(self.study, self.text(name))

    @property
    def feature(self) -> int:
        return feature_place(self.study, self.text("feature"))

    @property
    def node(self) -> Node:
        """The root, unless one is named; `node=case` is the leaf that the stage's case reaches."""
        if self.arguments.get("node") == "case":
            return case_leaf(self.study, self.stage)
        return numbered_node(self.study, self.number("node", 1))

    @property
    def split(self) -> Node:
        if (node := self.node).is_leaf:
            raise InputError(f"Node {node.number} is a leaf, so it has no split. Name another.")
        return node

    @property
    def side(self) -> int:
        """The test rows if there are any, unless `on` says otherwise."""
        if "on" not in self.arguments:
            return judged_side(self.study)
        side = int(one_of(self.text("on"), ("train", "test"), "set of rows") == "test")
        if side and not self.study.test.n_rows:
            raise InputError("This setup has no test rows. Raise its test_share.")
        return side

    @property
    def outcome(self) -> Outcome:
        return self.study.outcomes(self.study.tree)[self.side]


class Fact(NamedTuple):
    compute: Callable[[Request], Value]
    arguments: str = ""  # the names of those that it takes, with spaces between


def class_place(study: Study, name: str) -> int:
    names = study.train.class_names
    if not names:
        raise InputError("This needs classes, and the target is a number.")
    return names.index(one_of(name, names, "class"))


def feature_place(study: Study, name: str) -> int:
    names = study.workspace.problem.features
    return names.index(one_of(name, names, "feature"))


def numbered_node(study: Study, number: float) -> Node:
    for node in study.tree.walk():
        if node.number == number:
            return node
    raise InputError(
        f"The tree has no node {number:g}. In the app, point at a node to see its number."
    )


def case_of(study: Study, stage: Stage) -> Floats:
    """The stage's case, or else the table's last row."""
    data = study.train
    if stage.case is None:
        return data.encode(study.frame.iloc[-1:])[:, 0]
    case = encode_typed(data, tuple(stage.case.items()))
    for name, text in stage.case.items():
        feature = data.features[place := feature_place(study, name)]
        if not feature.levels:
            check_typed(feature, text)
        elif text and (case[place] == UNSEEN or np.isnan(case[place])):
            one_of(text, feature.levels, f"level of {name} called")
    return case


def case_leaf(study: Study, stage: Stage) -> Node:
    return study.tree.node(study.tree.leaf_of(case_of(study, stage)[:, None])[0])


def picked(options: tuple[str, ...], *places: int) -> Choice:
    return Choice(options, tuple(map(int, places)))


def yes_or_no(truth: bool) -> Choice:
    return picked(("Yes", "No"), 0 if truth else 1)
