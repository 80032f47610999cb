"""The five lessons say what the textbooks say, and what scikit-learn finds."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score, r2_score, roc_auc_score, root_mean_squared_error

from tests.teach.reading import LESSONS, all_words, plain
from treecore.explain.printed import printed_form
from treecore.paths import DATASETS
from treecore.teach.answers import Quantity

FIGURES = {
    "1-two-colours": [
        "outlook 0.247, humidity 0.152, windy 0.048 and temperature 0.029",
        "one of 5,", "Overcast days are 100%", "23 points, 11 blue and 12 red",
        "1 − (11/23)² − (12/23)² = 0.499", "5 points, 100% red", "“x ≤ 5.4”",
        "“x ≤ −3.75”, divides the remaining 15 points into 1 blue + 2 red, and 10 blue + 2 red",
    ],
    "2-loans": [
        "29 ÷ 99 = 29.3%", "as 9 lines", "31 rows (n)", "11 of them (loss)", "20 ÷ 21", "22) = 10%",
    ],
    "3-titanic": [
        "“died” for all 1,309 passengers, and is right for 61.8%", "is right for 78%",
        "72.7% of the women", "for 263 passengers", "5% of the training rows, which is 46",
    ],
    "4-salaries": [
        "322 − 59 = 263", "“Years ≤ 4.5”", "“Hits ≤ 117.5”", "on 75% of the players", "keep 25%",
        "90, 90 and 83 players, with means of 5.107, 5.998 and 6.740", "into 10 parts",
        "25 pairs, with depths from 1 to 15 and cp from 1e-10 to 0.1",
    ],
    "5-market": ["The tree does not beat ZeroR", "horizon, 20 days", "log_return has 0%"],
}  # fmt: skip
# The prose around an answer explains it, so a change of answer needs the prose read again.
ANSWERS = {
    "1-two-colours": "yes|5|temperature|0.499|y ≤ 5.4|0|3|3|100%|2",
    "2-loans": "29.3%|nao|5|1|95.2%|The old one, from 99 rows|No|55.6%|10%",
    "3-titanic": "sex|sex|age > 9.5|No|The unlimited tree|Pruning|94.4%|30%|2.37|75%",
    "4-salaries": "263|Years|92.1|Years > 4.5|6.74|Small: 3 leaves|0.41|20|4|"
    "Its cross-validated RMSE, 340",
    "5-market": "-1|0.2186|20|2,612|0.009|log_return|No|Shuffled|81.1%",
}
# Numbers that define a term, or that the question itself supplies.
GIVEN = {
    "1-two-colours": {"0", "0.5", "1", "3"},
    "2-loans": {"0", "1", "2", "3", "5", "22"},
    "3-titanic": {"0.5", "1", "2", "30", "70", "90"},
    "4-salaries": {"0", "1", "9", "150"},
    "5-market": {"0", "0.5", "1"},
}


@pytest.mark.parametrize("key", FIGURES)
def test_figures_and_answers(key):
    lesson = LESSONS[key]
    lesson.check()
    assert 6 <= len(lesson.stages) <= 10
    words = all_words(lesson)
    assert [figure for figure in FIGURES[key] if figure not in words] == []
    answers = [stage.asked.answer for stage in lesson.stages]
    assert "|".join(answer.text for answer in answers) == ANSWERS[key]
    assert all(answer.accepts(answer.text) for answer in answers if isinstance(answer, Quantity))


@pytest.mark.parametrize("key", FIGURES)
def test_no_result_is_written_by_hand(key):
    for stage in LESSONS[key].file.stage:
        question = stage.question
        prose = re.sub(r"\{.*?\}", "", " ".join([stage.text, question.ask, question.solution]))
        assert set(re.findall(r"\d+(?:\.\d+)?", prose)) <= GIVEN[key]
        assert question.choices is None


@pytest.mark.parametrize("key", FIGURES)
def test_a_stage_says_two_or_three_sentences(key):
    for stage in LESSONS[key].stages:
        assert len(re.findall(r"[.?](?: |$)", plain(stage.text))) in (2, 3), stage.written.title


def test_the_loan_tree_is_rparts():
    printed = printed_form(LESSONS["2-loans"].study(None).tree)
    assert re.findall(r"(\d+)\) (\S+) +(\d+) +(\d+) (\w+)", printed) == [
        tuple(line.split())
        for line in (
            "1 root 99 29 sim", "2 salario=baixo 31 11 nao", "4 montante=alto,medio 21 1 nao",
            "5 montante=baixo 10 0 sim", "3 salario=alto 68 9 sim", "6 conta=nao 27 9 sim",
            "12 montante=alto 9 0 nao", "13 montante=baixo,medio 18 0 sim", "7 conta=sim 41 0 sim",
        )
    ]  # fmt: skip


def held_back(key, setup):
    study = LESSONS[key].study(setup)
    rows = study.frame.iloc[study.test.source_rows]
    return study.tree, rows, rows[study.workspace.problem.target]


def test_titanic_scores_match_scikit_learn_and_pandas():
    words = all_words(LESSONS["3-titanic"])
    tree, rows, truth = held_back("3-titanic", "pruned")
    chance = tree.predict_proba(rows)["survived"]
    assert f"accuracy of {accuracy_score(truth, tree.predict(rows)):.1%}" in words
    assert f"{roc_auc_score(truth == 'survived', chance):.3f} here" in words
    lift = (truth[chance >= 0.9] == "survived").mean() / (truth == "survived").mean()
    assert f"≈ {lift:.2f}." in words
    profit = np.where(truth[chance >= 0.75] == "survived", 1, -3).sum()
    assert f"that choice earns {profit}." in words
    people = pd.read_csv(DATASETS / "titanic.csv")
    trained = people.iloc[tree.data.source_rows]
    fates = trained.groupby(list(people.columns[:-1]), dropna=False)["outcome"].transform("nunique")
    assert f"There are {(fates > 1).sum()} passengers" in words
    unknown = people[(people["sex"] == "male") & people["age"].isna()]
    assert f"{(unknown['outcome'] == 'survived').mean():.1%} of men of unknown age" in words


def test_the_final_fit_matches_scikit_learns_scores():
    tree, rows, truth = held_back("4-salaries", "final")
    rmse, r2 = (score(truth, tree.predict(rows)) for score in (root_mean_squared_error, r2_score))
    assert f"test RMSE is {rmse:.0f}, with an R² of {r2:.2f}" in all_words(LESSONS["4-salaries"])


def test_the_market_lesson_tells_the_truth_about_the_prices():
    lesson, prices = LESSONS["5-market"], pd.read_csv(DATASETS / "euro_dollar.csv")
    date, price = prices.iloc[60]
    assert plain(lesson.stages[0].asked.ask).startswith(
        f"On {date} the price was {price}. At the horizon it was {prices.iloc[80, 1]}."
    )
    window = prices.iloc[:61, 1].to_numpy()
    efficiency = abs(window[-1] - window[0]) / np.abs(np.diff(window)).sum()
    assert lesson.stages[1].asked.answer.value == pytest.approx(efficiency)
    by_date, shuffled = (
        (tree.predict(rows) == truth).mean()
        for tree, rows, truth in (held_back("5-market", name) for name in ("deep", "shuffled"))
    )
    assert by_date < 0.52 < 0.65 < shuffled
    said = f"scores {shuffled:.1%} and seems to beat ZeroR; by date it scores {by_date:.1%}"
    assert said in all_words(lesson)
    with_return, without = (lesson.study(name).tree for name in (None, "no_return"))
    assert with_return.home.tolist() == without.home.tolist()
