"""What the Evaluate page works out about the tree as it now stands."""

from dataclasses import dataclass, replace

import numpy as np

from treecore.cart.dataset import Dataset
from treecore.cart.prune import pruning_path
from treecore.cart.tree import Tree
from treecore.scoring.baselines import one_r, zero_r
from treecore.scoring.importance import Importance, permutation_importance
from treecore.scoring.metrics import Scores
from treecore.scoring.resamples import Resamples, resample
from treecore.work.study import Study

SIDES = ("Train", "Test")
RESAMPLES, FEWER_RESAMPLES = 24, 12
MOST_CELLS_RESAMPLED = 100_000  # rows times features, in one resample
FEWEST_ROWS_RESAMPLED = 1_000


def judged_side(study: Study) -> int:
    """The test rows, or the training rows where there are none."""
    return 1 if study.test.n_rows else 0


@dataclass(frozen=True, eq=False)
class Rival:
    name: str
    rule: tuple[str, ...]
    scores: tuple[Scores, ...]  # on the training rows and on the test rows


def rivals(study: Study) -> tuple[Rival, ...]:
    """ZeroR and OneR, or the mean and a single split."""

    def make() -> tuple[Rival, ...]:
        return tuple(
            Rival(fitted.name, fitted.rule, (fitted.score(study.train), fitted.score(study.test)))
            for fitted in (zero_r(study.train), one_r(study.train))
        )

    return study.remember("rivals", (), make)


def shuffled_importance(study: Study) -> tuple[Importance | None, ...]:
    """On the training rows and on the test rows."""

    def measure(data: Dataset) -> Importance | None:
        return permutation_importance(study.tree, data, progress=study.progress("Shuffling"))

    return study.remember(
        "shuffled", study.tree_key, lambda: (measure(study.train), measure(study.test))
    )


@dataclass(frozen=True, eq=False)
class Forest:
    resamples: Resamples
    scores: Scores  # of their vote, on the judged rows
    notes: tuple[str, ...]  # how they were made, where that differs from the student's tree


def forest(study: Study, seed: int) -> Forest:
    return study.remember("forest", (study.tree_key, seed), lambda: _forest(study, seed))


def _forest(study: Study, seed: int) -> Forest:
    train, tree, notes = study.train, study.tree, []
    size = min(
        train.n_rows, max(MOST_CELLS_RESAMPLED // len(train.features), FEWEST_ROWS_RESAMPLED)
    )
    count = RESAMPLES if size == train.n_rows else FEWER_RESAMPLES
    if size < train.n_rows:
        notes.append(
            f"To keep this quick there are only {count} resamples, each of {size:,} rows and not "
            f"{train.n_rows:,}, so their trees vary more than full-sized ones would."
        )
    progress = study.progress("Growing a tree on each resample")
    drawn = resample(train, tree.settings, count, seed, size=size, progress=progress)
    if study.workspace.own:
        notes.append("The algorithm chose all their splits; none is yours.")
    if study.workspace.by_hand or tree.n_leaves < study.grown.n_leaves:
        drawn = replace(drawn, trees=tuple(_pruned(each, tree.n_leaves) for each in drawn.trees))
        notes.append("Each is pruned, weakest link first, to no more leaves than your tree has.")
    return Forest(drawn, drawn.score((train, study.test)[judged_side(study)]), tuple(notes))


def _pruned(tree: Tree, most_leaves: int) -> Tree:
    path = pruning_path(tree)
    return path.subtree(int(np.argmax(path.leaves <= most_leaves)))
