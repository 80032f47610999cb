import numpy as np
import pytest

from tests.desks import mixed_frame, sample, shown, uploaded, words
from treecore import Settings
from treecore.explain.arithmetic import decimals_for, percent, work_out
from treecore.scenes.candidate_table import candidate_frame
from treecore.scenes.grow import GrowScene, GrowView


def at(desk, frame):
    return GrowScene(desk.study, GrowView()).at_frame(frame)


def test_the_first_step_of_two_colours_matches_hand_arithmetic():
    text = words(at(sample("two_colours", test_share=0.0), 1))
    assert "23 rows and Gini 0.499" in text
    assert "“y ≤ 5.4” lowers it most: by 0.127" in text
    assert "1 − (11/18)² − (7/18)² = 0.475" in text
    assert "18/23 × 0.475 + 5/23 × 0 = 0.372" in text
    assert "train 69.6%" in text  # 11 blue on one side and 5 red on the other, of 23


def test_gains_are_hidden_until_the_node_is_examined():
    text = words(at(sample("two_colours", test_share=0.0), 0))
    assert "0.499" in text
    assert "0.127" not in text


@pytest.mark.parametrize(
    ("table", "settings", "frame", "sentence"),
    [
        ("a,b,y / 0,0,no / 1,1,yes", None, 1, "It ties with “b ≤ 0.5”; the first column wins."),
        ("x,y / 0,a / 0.0000001,b", None, 1, "“x ≤ 0.00000005”"),
        ("x,y / 1,a / 2,a / ,b / ,b", None, 1, "“x is present”"),
        ("c,y / a,0 / a,0 / b,1 / b,1", None, 1, "“c is a”"),
        ("x,y / 1,a / 1,a / 2,a / 2,a / 2,b", None, 1, "Every branch predicts a, but"),
        ("x,y / 1,a / 1,b / 2,a / 2,b", None, 1, "No allowed split lowers the Gini"),
        ("x,y / 1,a / 1,b / 2,a / 2,b", Settings.sklearn(), 1, "these settings split anyway"),
        ("x,y / 1,a / 1,b / 2,c", None, 2, "alike in every feature"),
        ("x,y / 1,a / 1,b / 2,c", None, 2, "Its classes tie"),
        ("x,y / 1,a / 2,b / 3,b", Settings(min_leaf=2), 1, "a child with fewer than 2"),
        ("x,y / 1,a / 2,b / 3,b", Settings(min_gain=0.5), 1, "gains 0.444, and Settings asks"),
        ("x,y / 1,a / 2,b / 3,b", Settings(max_leaves=1), 1, "limit of 1"),
    ],
)
def test_a_step_says_what_happened(table, settings, frame, sentence):
    assert sentence in words(at(uploaded(table, settings), frame))


def test_tennis_under_rpart_explains_its_bare_root():
    text = words(at(sample("tennis", Settings.rpart()), 1))
    assert "14 rows; a split needs 20. Lower “Rows to split”" in text


@pytest.mark.parametrize("classes", [0, 2, 3])
@pytest.mark.parametrize("preset", [Settings, Settings.rpart, Settings.id3])
def test_the_arithmetic_reaches_the_gain_that_the_search_found(classes, preset):
    tree = uploaded(mixed_frame(3, classes=classes), preset(max_depth=2)).study.grown
    for step in tree.steps[:3]:
        candidates = step.candidates
        worked = [
            work_out(step.node, rule).gain for rule in candidates.rules(np.arange(len(candidates)))
        ]
        assert worked == pytest.approx(candidates.gain.tolist(), abs=1e-10)


def test_choosing_a_candidate_previews_its_cut_even_off_the_axes():
    scene = at(sample("titanic"), 1).act("feature", feature=5)
    layout = shown(scene)["figures"]["map"]["layout"]
    assert layout["xaxis"]["title"]["text"] == "fare"
    assert layout["shapes"][-1]["line"]["dash"] == "dash"
    assert f"M{scene.rule.threshold}," in layout["shapes"][-1]["path"]
    assert "The arithmetic: fare ≤" in words(scene)


def test_clicking_a_rectangle_selects_its_leaf():
    scene = at(sample("two_colours", test_share=0.0), 99).act("point", x=0.0, y=7.0)
    assert scene.node.counts.tolist() == [0, 5]
    assert "This node is pure (5 rows" in words(scene)


def test_the_table_lists_every_candidate_and_why_some_are_barred():
    scene = at(uploaded("x,y / 1,a / 2,a / 3,b / 4,b", Settings(min_leaf=2)), 1)
    frame = candidate_frame(scene.candidates, None)
    assert frame["rule"].tolist() == ["x ≤ 2.5", "x ≤ 1.5", "x ≤ 3.5"]
    assert frame["class counts in each child"].iloc[1] == "1 · 0 | 1 · 2"
    assert frame["why it is not allowed"].tolist() == ["", *["A leaf needs 2 rows."] * 2]


def test_digits_tell_close_figures_apart():
    assert decimals_for(0.5, [0.2, 0.1]) == 3
    assert decimals_for(0.5, [0.20001, 0.20004]) == 5
    assert (percent(0.9996), percent(1.0), percent(0.0004)) == ("99.96%", "100%", "0.04%")
