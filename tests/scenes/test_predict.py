import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from tests.desks import mixed_frame, sample, shown, uploaded, words
from treecore import InputError, Settings
from treecore.scenes.case import CaseScene, CaseView
from treecore.scenes.rules import RuleScene, RuleView
from treecore.tables.columns import ColumnChoice
from treecore.work.study import PUBLIC


def opened(name="titanic", **view):
    return CaseScene(sample(name).study, CaseView(**view))


def test_the_film_asks_one_question_a_frame_and_starts_at_the_leaf():
    scene = opened(typed=(("sex", "male"), ("pclass", "3")))
    assert (scene.frame, scene.n_frames) == (3, 4)
    assert "sex is male, so the row takes that branch." in words(scene.at_frame(0))
    assert "age is missing, so the row takes the branch that training" in words(scene.at_frame(1))
    assert "predicts died: the class of 383 of the 444 training rows in leaf 15" in words(scene)
    lit = [15 - shown(scene.at_frame(at))["html"].count('" opacity="0.3"><g') for at in range(4)]
    assert lit == [2, 3, 4, 4]
    assert scene.at_frame(3).view == scene.view


@pytest.mark.parametrize("settings", [Settings(), Settings.rpart(), Settings.id3()])
def test_a_row_ends_where_the_tree_predicts_whether_picked_or_typed(settings):
    frame = mixed_frame(1, rows=60)
    frame.insert(0, "tiny", frame.a * 1.234567891e-12)
    frame.insert(0, "when", pd.Timestamp("2020-01-02") + pd.to_timedelta(frame.b * 37, unit="h"))
    study = uploaded(frame, settings, features=tuple(frame.columns[:-1])).study
    for row, expected in enumerate(study.tree.predict(study.frame)):
        picked = CaseScene(study, CaseView()).act("row", value=str(row + 1))
        assert study.train.classes[int(picked.leaf.prediction)] == expected
        np.testing.assert_array_equal(picked.with_case(picked.case).case, picked.case)


def test_editing_a_row_makes_it_the_students_own():
    scene = opened(row=2)
    assert "That is wrong: the truth is died." in words(scene)
    edited = scene.act("type", feature=2, value=" 60 ").act("level", feature=1, value=1)
    assert dict(edited.view.typed).items() >= {("age", "60"), ("sex", "male"), ("pclass", "1")}
    assert "the truth" not in words(edited)
    assert np.isnan(edited.act("type", feature=2, value="").case[2])
    assert np.isnan(edited.act("clear").case).all()


@pytest.mark.parametrize("value", ["old", "inf", "1e999"])
def test_what_is_not_a_number_is_refused(value):
    with pytest.raises(InputError, match="For age, type one"):
        opened().act("type", feature=2, value=value)
    with pytest.raises(InputError, match="from 1 to 1,309"):
        opened().act("row", value=value)


@pytest.mark.parametrize("value", ["1e308", "-1e300", "1e-300"])
def test_a_far_value_still_has_its_place_on_the_map(value):
    figure = shown(opened().act("type", feature=2, value=value))["figures"]["map"]
    low, high = figure["layout"]["xaxis"]["range"]
    assert low < figure["data"][-1]["x"][0] == float(value) < high


def test_a_typed_case_stays_out_of_the_shared_store():
    opened().act("type", feature=2, value="123.456").picture()
    assert not any("123.456" in repr(item) or "128.38" in repr(item) for item in PUBLIC._values)


def test_a_case_typed_for_another_table_is_dropped():
    assert "Your own case" not in words(opened("iris", typed=(("sex", "male"),), row=900))


def test_moving_stays_among_rows_of_one_kind():
    scene = opened("hitters").act("group", value=2)
    for _ in range(3):
        assert pd.isna(scene.study.frame.Salary[scene.row])
        assert "truth" not in words(scene)
        scene = scene.act("move", by=-1)


def test_a_logarithm_is_undone():
    problem = {"features": ("Years", "Hits"), "log_target": True, "test_share": 0.0}
    study = sample("hitters", Settings(max_leaves=3), **problem).study
    text = words(CaseScene(study, CaseView(typed=(("Years", "2"),))))
    assert "predicts 5.107: the mean log Salary of the 90 training rows" in text
    assert "With the logarithm undone, Salary is 165." in text


def test_the_credit_rules_and_their_printed_form():
    scene = RuleScene(sample("credit", Settings.rpart(), test_share=0.0).study, RuleView())
    assert "7 salario is alto AND conta is sim ▲ sim 41.4% 41 rows 100.0%" in words(scene)
    assert "if salario is missing" not in words(scene)
    assert "salario is missing" in words(scene.act("missing"))
    assert "2) salario=baixo 31 11 nao" in words(scene.act("form", printed=True))
    assert [rule.n_rows for rule in scene.act("order", value=1).rules] == [41, 21, 18, 10, 9]


def test_choosing_a_leaf_turns_to_its_rule():
    scene = RuleScene(sample("titanic", Settings()).study, RuleView())
    last = scene.study.tree.leaves[-1]
    assert f"Show leaf {last.number} " not in shown(scene)["html"]
    assert f"Show leaf {last.number} " in shown(scene.act("select", node=last.id))["html"]


def test_a_saved_tree_has_a_legend_and_says_when_it_is_folded():
    def text(desk):
        return " ".join(ElementTree.fromstring(desk.study.tree._repr_svg_()).itertext())

    assert "Classes of outcome:" in text(sample("titanic"))
    assert "the mean Salary" in text(sample("hitters"))
    assert "folded away" not in text(sample("titanic", Settings()))
    assert "some are folded away" in text(uploaded(mixed_frame(0, 3000, classes=0), Settings()))


def test_a_notebook_needs_neither_streamlit_nor_plotly():
    code = (
        "import sys, pandas, treecore as t\n"
        "tree = t.grow(t.Dataset.from_frame(pandas.DataFrame({'x': [1, 2], 'y': [0, 1]}), 'y'))\n"
        "assert tree._repr_svg_().startswith('<svg')\n"
        "assert not {'streamlit', 'plotly'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_typed_code_for_missing_is_missing():
    codes = (ColumnChoice("x", missing_codes=("-999",)),)
    desk = uploaded("x,y / 1,a / 2,a / 3,a / -999,b / -999,b", columns=codes)
    scene = CaseScene(desk.study, CaseView())
    assert "predicts b" in words(scene.act("type", feature=0, value="-999"))
    assert "predicts a" in words(scene.act("type", feature=0, value="-998"))
