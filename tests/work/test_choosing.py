"""How a table opens, and how the choices about it follow one another."""

import io

import numpy as np
import pandas as pd
import pytest

from tests.desks import mixed_frame, sample, uploaded
from treecore import InputError
from treecore.tables.table import ReadOptions
from treecore.work.choosing import with_column, with_features, with_missing_code, with_target
from treecore.work.rereading import read_again, read_refused
from treecore.work.survey import distribution, profiles
from treecore.work.workspace import Source

ROWS = range(600)
UNFIT = {
    "town": [f"town {row % 150}" for row in ROWS],
    "comment": [f"what the customer said on call {row} was long" for row in ROWS],
    "customer_id": list(ROWS),
    "day": pd.date_range("2020-01-01", periods=600),
    "blank": [None] * 600,
    "remark": ["check", "check", "late", *[None] * 597],
}


@pytest.mark.parametrize("name", UNFIT)
def test_a_last_column_that_cannot_be_predicted_is_passed_over(name):
    desk = uploaded(mixed_frame(0, rows=600).assign(**{name: UNFIT[name]}))
    assert desk.workspace.problem.target == "y"
    assert desk.study.tree.n_leaves > 1


@pytest.mark.parametrize(
    "table", ["x,y / 1,a / 2,b", "x,y / 1,a / 2,a", "x,y / a,1 / b,2 / a,3", "x,y / a,0.5 / b,0.7"]
)
def test_a_small_or_constant_last_column_is_still_the_target(table):
    assert uploaded(table).workspace.problem.target == "y"


def test_a_table_with_nothing_to_predict_is_refused_and_the_work_stays():
    desk = sample("titanic")
    before = desk.workspace
    content = pd.DataFrame(UNFIT)[["town", "comment"]].to_csv(index=False).encode()
    with pytest.raises(InputError, match="No column can be predicted"):
        desk.upload("words.csv", content)
    assert desk.workspace == before


def test_changing_the_target_and_back_restores_the_features():
    for name, other in (("titanic", "fare"), ("penguins", "sex"), ("penguins", "bill_length_mm")):
        study = sample(name).study
        problem = study.workspace.problem
        changed = study.of(with_target(study, other))
        assert other not in changed.workspace.problem.features
        assert changed.train.target == other
        assert with_target(changed, problem.target).problem == problem


def test_the_old_target_becomes_a_feature_and_its_logarithm_is_dropped():
    study = sample("hitters", log_target=True).study
    problem = with_target(study, "League").problem
    assert "Salary" in problem.features and not problem.log_target


def test_the_last_feature_cannot_be_switched_off():
    with pytest.raises(InputError, match="at least one feature"):
        with_features(sample("iris").study, set())


def test_a_code_becomes_missing_and_one_that_is_absent_is_refused():
    study = uploaded("t,y / 1,a / -200,b / 3,a / -200,b").study
    assert study.of(with_missing_code(study, "t", "−200")).frame["t"].isna().sum() == 2
    with pytest.raises(InputError, match="No cell of “t” holds “-20”"):
        with_missing_code(study, "t", "-20")


def test_a_refused_file_opens_once_its_separator_is_given():
    desk = sample("iris")
    with pytest.raises(InputError):
        desk.upload("odd.txt", b"x~y\n1~a\n2~b\n")
    with pytest.raises(InputError):
        read_refused(desk, ReadOptions(separator="|"))
    assert desk.workspace.problem.source.name == "iris"
    read_refused(desk, ReadOptions(separator="~"))
    assert desk.refused is None
    desk.open(Source("sample", "tennis"))
    desk.open(desk.shelf.source)
    assert desk.study.frame["x"].tolist() == [1, 2]


def test_reading_again_keeps_the_choices_while_the_columns_stay():
    desk = uploaded("a;b;y / 1.976;1;p / 2.500;2;q / 3.100;3;p", features=("a",), seed=7)
    read_again(desk, ReadOptions(decimal=","))
    assert desk.study.frame["a"].tolist() == [1976, 2500, 3100]
    assert (desk.workspace.problem.features, desk.workspace.problem.seed) == (("a",), 7)
    read_again(desk, ReadOptions(header_row=0))
    assert len(desk.study.frame) == 4


def test_another_sheet_opens_on_its_own_columns():
    book = io.BytesIO()
    with pd.ExcelWriter(book) as writer:
        mixed_frame(0).to_excel(writer, sheet_name="First", index=False)
        pd.DataFrame({"u": [1, 2], "v": ["p", "q"]}).to_excel(
            writer, sheet_name="Next", index=False
        )
    desk = sample("iris")
    desk.upload("book.xlsx", book.getvalue())
    read_again(desk, ReadOptions(sheet="Next"))
    assert desk.workspace.problem.target == "v"


def test_bars_count_what_pandas_counts():
    study = sample("titanic").study
    frame = study.frame
    ports = distribution(study, "embarked")
    expected = pd.crosstab(frame["embarked"].astype(object).fillna("missing"), frame["outcome"])
    assert ports.counts.tolist() == expected.loc[list(ports.labels)].to_numpy().tolist()
    ages = distribution(study, "age")
    bands = pd.cut(frame["age"], list(map(float, ages.edges)), right=False)
    expected = frame.groupby([bands, "outcome"], observed=False).size().unstack()
    assert ages.counts[:-1].tolist() == expected.to_numpy().tolist()
    assert ages.counts[-1].sum() == 263


@pytest.mark.parametrize("scale, offset", [(0.1, 0), (1e-9, 0), (1, 1e15), (1e300, 0), (-3, 0)])
def test_every_value_lies_within_its_bars_edges(scale, offset):
    values = np.array([float(f"{k * scale + offset:.17g}") for k in range(30)])
    study = uploaded(pd.DataFrame({"x": values, "y": ["p", "q"] * 15})).study
    spread = distribution(study, "x")
    edges = np.array(spread.edges, dtype=float)
    assert edges[0] <= values.min() and values.max() < edges[-1]
    expected = np.histogram(study.frame["x"].astype(float), edges)[0]
    assert spread.counts[:-1].sum(axis=1).tolist() == expected.tolist()


def test_a_bar_holds_the_mean_of_a_numeric_target():
    study = sample("hitters").study
    spread = distribution(study, "League")
    means = study.frame.groupby("League")["Salary"].mean()
    assert spread.means[:2] == pytest.approx(means[list(spread.labels[:2])].to_numpy())


def test_a_column_is_judged_alike_alone_and_with_the_rest():
    study = uploaded(mixed_frame(0, rows=600).assign(**UNFIT)).study
    names = list(study.frame)
    assert [profiles(study, [name])[0] for name in names] == profiles(study, names)


def test_a_kind_put_back_leaves_no_trace():
    study = sample("titanic").study
    changed = study.of(with_column(study, "pclass", kind="category"))
    assert changed.train.features[0].levels == ("1", "2", "3")
    assert with_column(changed, "pclass", kind=None) == study.workspace
