"""Seeded exercises on whatever data is loaded."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from treecore.errors import InputError
from treecore.teach.exercises import splitting, trees
from treecore.teach.exercises.exercise import Exercise
from treecore.work.study import Study


class Kind(NamedTuple):
    title: str
    pose: Callable[[Study, np.random.Generator], Exercise]


KINDS = {
    "impurity": Kind("A node's impurity", splitting.impurity),
    "gain": Kind("A split's gain", splitting.gain),
    "winner": Kind("Which split wins?", splitting.winner),
    "landing": Kind("Where does it land?", trees.landing),
    "confusion": Kind("Confusion matrix", trees.confusion),
    "pruning": Kind("What is pruned next?", trees.pruning),
}
LOOK_AHEAD = 12  # sets tried in search of an exercise that has not been seen


def pose(study: Study, kind: str, seed: int) -> Exercise:
    """Raises InputError, saying why, if this data cannot give one of this kind."""
    random = np.random.default_rng([seed, list(KINDS).index(kind)])
    return study.remember(
        "exercise", (study.tree_key, kind, seed), lambda: KINDS[kind].pose(study, random)
    )


def next_seed(study: Study, kind: str, seed: int, seen: list[Exercise]) -> int | None:
    """The next set whose exercise is a new one; None if a small table has no more to give."""
    for later in range(seed + 1, seed + 1 + LOOK_AHEAD):
        try:
            if pose(study, kind, later) not in seen:
                return later
        except InputError:
            continue
    return None


def several(study: Study, kind: str, seed: int, count: int) -> list[Exercise]:
    """Up to `count` different exercises, of which the first is that of `seed`."""
    found = [pose(study, kind, seed)]
    while len(found) < count and (later := next_seed(study, kind, seed, found)) is not None:
        seed = later
        found.append(pose(study, kind, seed))
    return found
