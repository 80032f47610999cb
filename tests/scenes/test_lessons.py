import re
from typing import get_args

import plotly.graph_objects as go
import pytest

from tests.desks import sample, shown, uploaded, words
from tests.teach.reading import LESSONS, VERSION_1, plain
from treecore import InputError
from treecore.paths import APP_FOLDER
from treecore.scenes.exercises import ExerciseScene, ExerciseView
from treecore.scenes.guide import GuideScene, GuideView
from treecore.scenes.lesson_panels import panel_of
from treecore.scenes.worksheet import Worksheet
from treecore.teach.answers import Quantity
from treecore.teach.exercises import KINDS, pose
from treecore.teach.lesson import Lesson
from treecore.teach.lesson_file import Show, Whole

EVERY = LESSONS | {"seedlings": Lesson.read(VERSION_1)}
STAGES = [(key, place) for key, lesson in EVERY.items() for place in range(len(lesson.stages))]
# These ask the student to read the picture, so the answer has to be in it.
READ_OFF = {("4-salaries", 4)}


def guide(lesson, stage):
    return GuideScene(sample("penguins").study, GuideView(EVERY)).on_go(lesson, stage)


@pytest.mark.parametrize(("key", "place"), STAGES)
def test_a_stage_asks_before_it_reveals(key, place):
    stage, asking = EVERY[key].stages[place], guide(key, place)
    before, after = (panel_of(stage, stage.show(is_answered))[0] for is_answered in (False, True))
    assert words(before) and words(after)
    if "prices" in stage.written.show.panels:
        go.Figure(shown(before)["figures"]["prices"]["data"])
    if not stage.asked:
        return
    solution, answer = plain(stage.asked.solution), stage.asked.answer
    squeezed = "".join(solution.split())
    told = asking.on_answer(f"{key} {place}", [])
    assert squeezed not in "".join(words(asking).split())
    assert squeezed in "".join(words(told).split())
    assert "data-go" not in shown(before)["html"]
    if isinstance(answer, Quantity) and len(answer.text) > 2 and (key, place) not in READ_OFF:
        assert not re.search(rf"(?<![\d.,]){re.escape(answer.text)}(?!\d)", words(before))


def test_marks_are_kept_and_a_question_is_answered_once():
    scene = guide("1-two-colours", 3).on_answer("1-two-colours 3", ["about half"])
    assert "Type a number" in words(scene) and not scene.is_answered
    assert scene.on_answer("1-two-colours 2", ["0.5"]) is scene
    scene = scene.on_answer("1-two-colours 3", ["0.4"]).on_answer("1-two-colours 3", ["0.5"])
    assert "Not quite. The answer is 0.499" in words(scene)
    scene = scene.on_go("1-two-colours", 1).on_answer("1-two-colours 1", ["5"]).on_leave()
    assert "Continue Right: 1 of 10 questions" in words(scene)
    assert "Right:" not in words(scene.on_restart("1-two-colours").on_leave())
    with pytest.raises(InputError, match="Choose from the list"):
        scene.on_go("1-two-colours", 10)


def test_a_lessons_text_is_never_markup():
    scene = guide("seedlings", 0)
    for html in (shown(scene)["html"], shown(scene.on_leave())["html"]):
        assert "<img" not in html and "<b>in" not in html
    assert "<dfn>grew</dfn>" in shown(scene)["html"]


def test_an_exercise_is_marked_and_another_is_new():
    scene = ExerciseScene(sample("titanic").study, ExerciseView("gain"))
    exercise = scene.exercise
    assert exercise.solution[-1] not in words(scene)
    assert exercise.solution[-1] in words(wrong := scene.on_answer(scene.about, ["9"]))
    assert "✓ Right" in words(scene.on_answer(scene.about, [exercise.answer.text]))
    assert wrong.on_another().exercise != exercise and wrong.on_another().view.response is None
    tiny = ExerciseScene(uploaded("x,y / 1,a / 2,b").study, ExerciseView())
    assert "no other of this kind" in words(tiny.on_another())
    assert "does not suit this data" in words(tiny.on_kind("pruning"))


def test_the_worksheet_holds_no_answers_and_the_key_holds_them_all():
    study = sample("hitters").study
    sheet = Worksheet(study, list(KINDS), seed=4, each=2)
    questions, key = sheet.questions(), sheet.key()
    assert questions.count("<section>") == key.count("<section>") == 10
    assert "“Confusion matrix” is left out" in key
    for kind in ("impurity", "gain"):
        answer = pose(study, kind, 4).answer.text
        assert f"Answer: {answer}" in key and answer not in questions
    assert not re.search(r"<script|<link|src=|url\(|@import", questions + key)


def test_a_users_text_stays_text_on_paper():
    rows = " / ".join(f"{n},<i>{'ab'[n % 5 < 2]}</i>" for n in range(15))
    sheet = Worksheet(uploaded(f"<u>x</u>,<s>y</s> / {rows}").study, list(KINDS), 0, 1)
    for page in (sheet.questions(), sheet.key()):
        assert "&lt;u&gt;x" in page and not re.search("<[uis]>", page)


@pytest.mark.parametrize("name", [*get_args(Whole), "rows", "tree"])
def test_every_panel_draws_and_has_a_home_in_the_full_app(name):
    scene, home = panel_of(LESSONS["2-loans"].stages[7], Show(panels=[name]))
    assert words(scene)
    page = (APP_FOLDER / "pages" / f"{home.page}.py").read_text(encoding="utf-8")
    assert all(f'"{part}"' in page for part in (home.tab, home.key) if part)
