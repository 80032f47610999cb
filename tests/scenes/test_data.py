import re
from contextlib import suppress

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

from tests.awkward_desks import DESKS
from tests.desks import mixed_frame, sample, shown, uploaded, words
from treecore import InputError
from treecore.scenes.data import KINDS, DataScene, DataView


def opened(desk):
    return DataScene(desk.study, DataView())


def test_rows_with_no_target_and_missing_cells_are_counted():
    assert "Rows set aside for having no “Salary”: 59." in words(opened(sample("hitters")))
    assert "0.1667 to 80 263" in words(opened(sample("titanic")))


def test_it_says_why_a_column_is_off_suspect_or_not_the_target():
    frame = mixed_frame(0).assign(same=1, note=[f"n{row}" for row in range(150)])
    frame.insert(0, "copy", frame["y"])
    said = words(opened(uploaded(frame)))
    assert "Predict “y”" in said and "The last column is not the target. “note”" in said
    assert "Every row has the same value" in said and "gives away the target" in said


def test_an_order_given_by_the_student_is_the_one_that_the_tree_cuts_along():
    scene = opened(uploaded("c,y / ant,p / bee,q / cat,p"))
    scene = scene.act("kind", name="c", value=KINDS.index("ordered"))
    assert scene.study.tree.n_leaves == 3
    scene = scene.act("place", name="c", at=0, value=1)
    assert scene.study.train.features[0].levels == ("bee", "ant", "cat")
    assert scene.study.tree.n_leaves == 2


def test_ignoring_a_column_switches_it_off_and_a_kind_switches_it_on():
    start = opened(sample("titanic"))
    off = start.act("kind", name="age", value=KINDS.index("ignore"))
    assert "age" not in off.problem.features
    assert off.act("kind", name="age", value=KINDS.index("number")).workspace == start.workspace
    assert off.act("alone", name="sex").act("suggested").workspace == start.workspace


def test_text_lost_in_making_a_column_numbers_is_counted():
    scene = opened(uploaded("x,y / 1,p / few,q / many,p / lots,q / 2,p"))
    scene = scene.act("kind", name="x", value=KINDS.index("number"))
    assert "have made missing: 3." in words(scene)


def test_the_task_and_the_logarithm():
    scene = opened(sample("titanic")).act("target", value=0)
    assert scene.study.train.classes == (1, 2, 3)
    logged = scene.act("task", value=1).act("log")
    assert np.unique(logged.study.train.y) == pytest.approx(np.log([1, 2, 3]))
    assert logged.act("task", value=0).study.train.classes == (1, 2, 3)


@pytest.mark.parametrize("act, value", [("share", 100), ("share", -1), ("seed", 1.5)])
def test_a_number_out_of_range_gets_a_sentence(act, value):
    with pytest.raises(InputError, match="must be a whole number from 0"):
        opened(sample("iris")).act(act, value=value)


def test_the_euro_opens_as_a_price_series_split_by_date():
    scene = opened(sample("euro_dollar")).act("horizon", value=20).act("rule", value=2)
    scene = scene.act("margin", value=1.1)
    assert "more than 1.1% higher or lower" in words(scene)
    assert "gap between them: 20." in words(scene)
    assert "can promise more" in words(scene.act("by_date"))
    assert scene.act("series").problem.target == "usd_per_eur"


def test_any_table_with_a_date_and_a_price_can_be_a_series():
    days = pd.date_range("2024-01-01", periods=60)
    frame = pd.DataFrame({"Day": days, "Close": np.arange(60) + 5.5, "Volume": 99 - np.arange(60)})
    scene = opened(uploaded(frame)).act("series")
    assert scene.study.train.classes == (1,)
    assert scene.act("price", value=1).study.train.classes == (-1,)
    assert "price series" not in words(opened(sample("iris")))


def test_a_wide_table_is_paged_searched_and_sifted():
    frame = pd.DataFrame(np.random.default_rng(0).random((40, 120)).round(2)).add_prefix("v")
    frame["v77"], frame["y"] = 3, ["p", "q"] * 20
    scene = opened(uploaded(frame))
    assert "columns 1 to 40 of 121" in words(scene)
    assert shown(scene)["html"].count('role="checkbox"') == 40
    assert "columns 121 to 121 of 121" in words(scene.act("page", to=9))
    assert scene.act("search", value="V11").found == ["v11", *(f"v11{k}" for k in range(10))]
    assert "No column matches" in words(scene.act("search", value="z"))
    assert scene.act("flagged").found == ["v77"]


def test_the_preview_reaches_the_last_row():
    said = words(opened(sample("titanic")).act("side", rows=True).act("row_page", to=26))
    assert "rows 1,301 to 1,309 of 1,309" in said


@pytest.mark.parametrize("name", DESKS)
def test_every_column_of_an_awkward_table_can_be_shown_as_every_kind(name):
    start = opened(DESKS[name]())
    for figure in shown(start)["figures"].values():
        go.Figure(figure["data"], figure["layout"])  # raises at anything Plotly does not know
    scenes = [start.act("side", rows=True), start.act("column", name=start.problem.target)]
    for kind in ("number", "category", "ordered"):
        with suppress(InputError):
            scene = start.act("kind", name=start.problem.features[0], value=KINDS.index(kind))
            scenes += [scene] if scene.study.holdout else []
    for scene in scenes:
        assert not re.search(r"\b(nan|inf|None|NaT)\b", words(scene))
