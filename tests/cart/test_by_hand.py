"""Small cases whose answers can be worked on paper, and the trees of the lessons."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from tests.cart.tables import dataset, question, sample, tree_of
from treecore import Dataset, Settings, grow, pruning_path
from treecore.cart.nodes import Stop

# The example that docs/how-it-works.md works through.
EXAM = {"hours": [1, 2, 3, 4, 5, 6], "y": ["fail", "fail", "pass", "fail", "pass", "pass"]}
XOR = {"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "y": list("nyyn")}


def test_the_manuals_example():
    tree = tree_of(**EXAM)
    frame = tree.steps[0].candidates.to_frame()
    assert tree.root.impurity == 0.5
    assert frame["threshold"].tolist() == [1.5, 2.5, 3.5, 4.5, 5.5]
    assert frame["gain"].tolist() == approx([0.1, 0.25, 1 / 18, 0.25, 0.1])
    assert [rule.threshold for rule in tree.steps[0].ties] == [4.5]
    splits = [step.node for step in tree.steps if step.rule]
    assert list(map(question, splits)) == ["hours ≤ 2.5", "hours ≤ 4.5", "hours ≤ 3.5"]
    assert [node.gain for node in splits] == approx([0.25, 0.125, 0.5])
    path = pruning_path(tree).to_frame()
    assert path["leaves"].tolist() == [4, 2, 1]
    assert path["alpha"].tolist() == approx([0, 1 / 12, 1 / 3])
    assert path["cp"].tolist() == approx([0, 1 / 6, 2 / 3])
    assert path["train_error"].tolist() == approx([0, 1 / 6, 1 / 2])


def test_entropy_is_in_bits():
    root = tree_of(Settings("entropy"), **EXAM).root
    assert (root.impurity, root.gain) == approx((1, 1 - 4 / 6 * 0.811278), abs=1e-6)


def test_a_numeric_target():
    tree = tree_of(Settings(max_depth=1), x=[1, 2, 3, 4], y=[1.0, 3.0, 10.0, 14.0])
    assert (tree.root.impurity, tree.root.gain) == approx((27.5, 25))
    assert [(leaf.prediction, leaf.impurity) for leaf in tree.leaves] == [(2, 1), (12, 4)]


@pytest.mark.parametrize(
    ("limit", "stop", "leaves"),
    [
        ({"max_depth": 1}, Stop.DEPTH, 2),
        ({"max_leaves": 3}, Stop.LEAF_LIMIT, 3),
        ({"min_split": 5}, Stop.TOO_FEW_ROWS, 2),
        ({"min_split": 4}, Stop.TOO_FEW_ROWS, 3),
        ({"min_leaf": 2}, Stop.NO_CANDIDATE, 3),
        ({"min_leaf": 0.5}, Stop.NO_CANDIDATE, 2),
        ({"min_gain": 0.25}, Stop.SMALL_GAIN, 2),
        ({"min_impurity": 0.375}, Stop.PURE_ENOUGH, 2),
        ({"cp": 1 / 6}, Stop.COMPLEXITY, 2),
        ({"ccp_alpha": 1 / 3}, Stop.COMPLEXITY, 1),
    ],
)
def test_each_limit_stops_growth_and_is_named(limit, stop, leaves):
    tree = tree_of(Settings(**limit), **EXAM)
    assert tree.n_leaves == leaves
    assert {leaf.stop for leaf in tree.leaves} - {Stop.PURE} == {stop}


def test_zero_gain_stops_unless_asked():
    assert tree_of(**XOR).root.stop == Stop.NO_GAIN
    assert tree_of(Settings.sklearn(), **XOR).n_leaves == 4


def test_cuts_are_views_that_keep_their_ids():
    tree = tree_of(**EXAM)
    node = tree.find((1,))
    cut = tree.cut([node.id])
    assert (cut.n_leaves, cut.node(node.id).stop, cut.find((1, 0))) == (2, Stop.CUT, None)
    assert cut.predict(pd.DataFrame({"hours": [2.5, 4]})).tolist() == ["fail", "pass"]
    assert [tree.after_steps(count).n_leaves for count in range(8)] == [1, 2, 2, 3, 3, 4, 4, 4]


def test_values_that_training_never_saw_go_to_the_larger_child():
    new = pd.DataFrame({"x": [None]})
    assert tree_of(x=[1, 2, 3], y=list("abb")).predict(new) == ["b"]
    assert tree_of(x=[1, 2], y=list("ab")).predict(new) == ["a"]
    assert tree_of(Settings.sklearn(), x=[1, 2], y=list("ab")).predict(new) == ["b"]
    tree = tree_of(x=["u", None, "v", "v", "v"], y=list("aabbb"))
    assert tree.predict(pd.DataFrame({"x": ["new", None]})).tolist() == ["b", "a"]


def test_tennis_with_id3():
    tree = grow(dataset(sample("tennis")), Settings.id3())
    gains = tree.steps[0].candidates.to_frame().set_index("feature")["gain"].round(3)
    assert dict(gains) == {
        "outlook": 0.247,
        "temperature": 0.029,
        "humidity": 0.152,
        "windy": 0.048,
    }
    assert tree.root.feature.levels == ("overcast", "rainy", "sunny")
    overcast, rainy, sunny = tree.root.children
    assert (overcast.is_leaf, overcast.counts.tolist()) == (True, [0, 4])
    assert (rainy.feature.name, sunny.feature.name, tree.n_leaves) == ("windy", "humidity", 5)


def root_with_identifier(name, criterion):
    frame = sample(name)
    frame.insert(0, "id", [f"row {number}" for number in frame.index])
    return grow(dataset(frame), Settings.id3(criterion=criterion)).root.feature.name


def test_gain_ratio_cures_the_identifier_trap_only_with_enough_rows():
    assert root_with_identifier("credit", "entropy") == "id"
    assert root_with_identifier("credit", "gain_ratio") == "salario"
    # On 14 days the identifier's ratio is 0.940 / log2(14) = 0.247, and the outlook's 0.156.
    assert root_with_identifier("tennis", "gain_ratio") == "id"
    tennis = grow(dataset(sample("tennis")), Settings.id3(criterion="gain_ratio"))
    assert tennis.steps[0].candidates.score.round(3).tolist() == [0.156, 0.019, 0.152, 0.049]


def test_two_colours():
    tree = grow(dataset(sample("two_colours")), Settings(max_depth=3))
    assert (tree.root.counts.tolist(), round(tree.root.impurity, 3)) == ([11, 12], 0.499)
    asked = [question(node) for node in tree.walk() if not node.is_leaf]
    assert asked == ["y ≤ 5.4", "x ≤ 5.4", "x ≤ -3.75"]
    assert [leaf.counts.tolist() for leaf in tree.leaves[:2]] == [[1, 2], [10, 2]]
    assert [leaf.counts[0] for leaf in tree.leaves[2:]] == [0, 0]


def test_credit_with_the_rpart_preset():
    tree = grow(dataset(sample("credit")), Settings.rpart())
    found = [(n.number, question(n), n.n_rows, n.n_rows - n.counts.max()) for n in tree.walk()]
    assert found == [
        (1, "salario is baixo", 99, 29),
        (2, "montante is alto or medio", 31, 11),
        (4, None, 21, 1),
        (5, None, 10, 0),
        (3, "conta is nao", 68, 9),
        (6, "montante is alto", 27, 9),
        (12, None, 9, 0),
        (13, None, 18, 0),
        (7, None, 41, 0),
    ]


def test_hitters_with_three_leaves():
    frame = sample("hitters").assign(Salary=lambda table: np.log(table["Salary"]))
    tree = grow(Dataset.from_frame(frame, "Salary", ["Years", "Hits"]), Settings(max_leaves=3))
    assert [question(step.node) for step in tree.steps if step.rule] == [
        "Years ≤ 4.5",
        "Hits ≤ 117.5",
    ]
    leaves = [(leaf.n_rows, round(leaf.prediction, 3)) for leaf in tree.leaves]
    assert leaves == [(90, 5.107), (90, 5.998), (83, 6.740)]
    assert "59" in tree.data.notes[0]
