"""Each exercise is solved as a student would solve it: from what is shown, and nothing else."""

import math
import re
from statistics import pvariance

import pandas as pd
import pytest

from tests.desks import mixed_frame, sample, uploaded
from treecore import InputError, Settings
from treecore.scoring.validation import weakest_link
from treecore.tables.columns import ColumnChoice
from treecore.teach.exercises import KINDS, pose, several

DESKS = {
    "penguins": lambda: sample("penguins"),
    "titanic, rpart": lambda: sample("titanic", Settings.rpart()),
    "titanic, scikit-learn": lambda: sample("titanic", Settings.sklearn(criterion="entropy")),
    "tennis, ID3": lambda: sample("tennis", Settings.id3()),
    "tennis, gain ratio": lambda: sample("tennis", Settings.id3(criterion="gain_ratio")),
    "hitters": lambda: sample("hitters"),
    "log hitters, rpart": lambda: sample("hitters", Settings.rpart(), log_target=True),
    "a single leaf": lambda: sample("iris", Settings(max_depth=0)),
    "prices": lambda: sample("euro_dollar"),
    "30 classes": lambda: uploaded(mixed_frame(1, rows=300, classes=30)),
    "holes and a number": lambda: uploaded(mixed_frame(2, classes=0), Settings.id3(criterion=None)),
}
SEEDS = range(6)


@pytest.fixture(scope="module", params=DESKS)
def study(request):
    return DESKS[request.param]().study


def number(text):
    return float(text.replace(",", "").replace("−", "-"))


def entropy(counts):
    return -sum(n / sum(counts) * math.log2(n / sum(counts)) for n in counts if n)


def impurity_of(line, criterion):
    _, *cells, _ = line
    if criterion == "squared_error":
        return pvariance(map(number, cells[0].split(";")))
    counts = list(map(number, cells))
    return (
        1 - sum((n / sum(counts)) ** 2 for n in counts) if criterion == "gini" else entropy(counts)
    )


def score_of(listing, criterion):
    *children, whole = listing.rows
    sizes = [number(line[-1]) for line in children]
    assert sum(sizes) == number(whole[-1])
    after = sum(n * impurity_of(c, criterion) for n, c in zip(sizes, children, strict=True))
    gain = impurity_of(whole, criterion) - after / sum(sizes)
    return gain / entropy(sizes) if criterion == "gain_ratio" else gain


def holds(answer, value):
    if value == "missing":
        return answer.endswith("missing")
    sign, _, rest = answer.removesuffix(" or missing").partition(" ")
    if sign == "is":
        return rest == "present" or value in rest.split(" or ")
    low, high = number(value), number(rest)
    return {"≤": low <= high, "<": low < high, ">": low > high, "≥": low >= high}[sign]


def descend(sketch):
    yield sketch
    for child in sketch.children:
        yield from descend(child)


@pytest.mark.parametrize("seed", SEEDS)
def test_impurity_gain_and_winner(study, seed):
    criterion = study.tree.criterion
    node, split, contest = (pose(study, kind, seed) for kind in ("impurity", "gain", "winner"))
    for exercise, value in (
        (node, impurity_of(node.exhibits[0].rows[0], criterion)),
        (split, score_of(split.exhibits[0], criterion)),
    ):
        assert exercise.answer.value == pytest.approx(value)
        assert exercise.answer.accepts(exercise.answer.text)
        assert exercise.answer.text in exercise.solution[-1]
        assert not any(map(exercise.answer.accepts, ("0", str(value * 1.3))))
    scores = [score_of(listing, criterion) for listing in contest.exhibits]
    assert contest.answer.right == (scores.index(max(scores)),)
    assert sorted(scores)[-1] > 1.02 * sorted(scores)[-2]


@pytest.mark.parametrize("seed", SEEDS)
def test_landing(study, seed):
    exercise = pose(study, "landing", seed)
    row, at = dict(exercise.exhibits[0].rows), exercise.exhibits[1]
    assert set(row.values()) != {"missing"}
    while at.children:
        (at,) = (child for child in at.children if holds(child.answer, row[at.title[:-1]]))
    assert exercise.answer.text == at.title


@pytest.mark.parametrize("seed", SEEDS)
def test_confusion(study, seed):
    if not study.train.classes:
        with pytest.raises(InputError, match="is a number"):
            pose(study, "confusion", seed)
        return
    exercise = pose(study, "confusion", seed)
    pairs, names = [line[1:] for line in exercise.exhibits[0].rows], exercise.answer.names
    assert exercise.answer.cells == tuple(pairs.count((a, b)) for a in names for b in names)
    assert 0 < sum(exercise.answer.cells) == len(pairs) <= 10


@pytest.mark.parametrize("seed", SEEDS)
def test_pruning(study, seed):
    exercise, costs = pose(study, "pruning", seed), {}
    for branch in descend(exercise.exhibits[0]):
        if branch.children:
            own, *below = (
                number(n.detail.split()[1])
                for n in descend(branch)
                if n is branch or not n.children
            )
            costs[branch.title.split(":")[0]] = (own - sum(below)) / (len(below) - 1)
    assert [name for name in costs if costs[name] < min(costs.values()) + 1e-9] == [
        exercise.answer.text
    ]


def test_the_weakest_branch_is_the_one_that_the_app_prunes():
    study = sample("credit", Settings.rpart(), test_share=0).study
    whole = next(e for e in several(study, "pruning", 0, 5) if "is the tree" in e.setting)
    (link,) = weakest_link(study.tree)
    splits = [node.id for node in study.tree.walk() if not node.is_leaf]
    assert whole.answer.right == (splits.index(link.node),)


def test_a_seed_gives_the_same_exercise_and_a_sheet_repeats_none():
    first, second = (uploaded(mixed_frame(3)).study for _ in range(2))
    for kind in KINDS:
        found = several(first, kind, 7, 3)
        assert found == several(second, kind, 7, 3)
        assert len(set(found)) == 3


@pytest.mark.parametrize("kind", KINDS)
def test_one_class_says_why_it_has_no_exercise(kind):
    study = uploaded("x,y / 1,a / 2,a / 3,a", target="y", features=("x",)).study
    with pytest.raises(InputError, match="same “y”"):
        pose(study, kind, 0)


@pytest.mark.parametrize("kind", ["gain", "winner", "landing", "pruning"])
def test_a_feature_that_never_varies_says_why(kind):
    study = uploaded("x,y / 1,a / 1,b / 1,a / 1,b", features=("x",)).study
    with pytest.raises(InputError, match="Data page"):
        pose(study, kind, 0)


def test_an_identifier_with_a_branch_for_each_row_is_kept_off_the_page():
    frame = pd.DataFrame({"id": [f"p{n}" for n in range(60)], "x": range(60)})
    frame["y"] = ["ab"[n // 7 % 2] for n in range(60)]
    study = uploaded(frame, Settings.id3(), features=("id", "x")).study
    assert len(study.tree.root.children) > 30
    assert all(len(pose(study, "gain", seed).exhibits[0].rows) <= 5 for seed in SEEDS)


def test_a_question_on_ordered_levels_gives_their_order():
    sizes = ["low", "medium", "high"]
    frame = pd.DataFrame({"size": sizes * 4, "y": list("aab") * 4})
    choice = ColumnChoice("size", "ordered", order=tuple(sizes))
    exercise = pose(uploaded(frame, columns=(choice,)).study, "landing", 0)
    assert re.search("least to most.*low, medium, high", exercise.setting)
