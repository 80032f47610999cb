import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest

from tests.teach.reading import LESSONS, VERSION_1, all_words
from treecore import InputError
from treecore.teach import lesson_file
from treecore.teach.facts import FACTS
from treecore.teach.lesson import Lesson
from treecore.teach.library import check_lessons, copy_lessons, load_lessons

MANUAL = (Path(__file__).parents[2] / "docs" / "writing-lessons.md").read_text(encoding="utf-8")


@pytest.fixture
def changed(tmp_path):
    def write(old, new):
        shutil.copytree(VERSION_1.parent, tmp_path, dirs_exist_ok=True)
        text = VERSION_1.read_text(encoding="utf-8")
        assert old in text
        path = tmp_path / VERSION_1.name
        path.write_text(text.replace(old, new, 1), encoding="utf-8")
        return path

    return write


def test_a_version_1_lesson_still_reads():
    lesson = Lesson.read(VERSION_1)
    lesson.check()
    assert lesson.stages[0].asked is None
    assert [stage.asked.answer.text for stage in lesson.stages[1:]] == [
        "0.500",
        "wilted",
        "Two",
        "No",
    ]
    assert lesson.stages[1].asked.answer.accepts("0.51")
    assert "Of 12 seedlings, 6 grew. <img src=x onerror=alert(1)> stays {text}." in all_words(
        lesson
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "format = 2", "format: .*newer Treecore"),
        ("format = 1", "", "format: .*format = 1"),
        ('title = "A number"', "title = A number", "not valid TOML.*line 25"),
        ('title = "A number"', 'titel = "A number"', "stage 2, titel: There is no such field"),
        ('title = "A number"', "", "stage 2, title: This field is needed"),
        ('["map"]', '["mop"]', "stage 2, show.panels: .*'map'.*not 'mop'"),
        ('["map"]', '["map", "rules"]', "stage 2, show: .*“rules” fills the screen"),
        ('["map"]', '["prices"]', "stage 2, show.panels: .*price series"),
        ("step = 0", "step = 0, node = 2", "stage 2, show.node: .*not appeared"),
        ("step = 0", 'feature = "sun"', "stage 2, show.feature: .*“sun”"),
        ("step = 0", "row = 99", "stage 2, show.row: .*only 12 rows"),
        ("step = 1", 'setup = "stmp"', "stage 2, reveal.setup: .*mean “stump”"),
        ("{rows} rows", "{rowz} rows", "stage 2, text: .*placeholder “rowz”.*mean “rows”"),
        ("{rows} rows", "{rows.__class__}", "stage 2, text: There is no placeholder"),
        ("{rows} rows", "{rows rows", "stage 2, text: A brace has no partner"),
        ("{rows} rows", "{rows 2}", "stage 2, text: .*cannot be read"),
        ("{rows} rows", "{rows nod=2}", "stage 2, text, {rows}: .*argument “nod”"),
        ("{rows} rows", "{rows node=99}", "stage 2, text, {rows}: .*no node 99"),
        ("{rows} rows", "{answer}", "stage 2, text: .*placeholder “answer”"),
        ("{rows} rows", "{accuracy on=test}", "stage 2, text, {accuracy}: .*no test rows"),
        ("{rows} rows", "{r2}", "stage 2, text, {r2}: There is no R²"),
        ("class=grew", "class=grow", "stage 1, text, {count}: .*class “grow”"),
        ("class=grew", "", "stage 1, text, {count}: It needs “class=”"),
        ("{gain}", "{gain feature=sun}", "stage 2, question.solution, {gain}: .*“sun”"),
        ('"{impurity}"', '"0.5"', "stage 2, question.answer: .*add choices"),
        ('answer = "{impurity}"', "", "stage 2, question: Give exactly one"),
        ('answer = "No"', 'answer = "Maybe"', "stage 5, question.answer: .*“Maybe”"),
        ('"Two" = "{accuracy}"', '"Two" = "1"', "stage 4, question.highest: .*not a figure"),
        ("light = 8", "sun = 8", "stage 3, case: .*feature “sun”"),
        ("light = 8", 'light = "lots"', "stage 3, case: .*not a number"),
        ('"clay"', '"silt"', "stage 3, case: .*“silt”"),
        ('"seedlings.csv"', '"seeds.csv"', "setup, data: .*no file “seeds.csv”"),
        ('"result"', '"fate"', "setup, target: .*column “fate”"),
        ('"water"', '"watter"', "setup, features: .*mean “water”"),
        ("max_depth = 1", "depth = 1", "setups.stump, settings: .*mean “max_depth”"),
        ("max_depth = 1", "max_depth = -1", "setups.stump, settings: max_depth must be"),
        ("test_share = 0", "test_share = 30", "setup.test_share: .*less than 1"),
        ("test_share = 0", 'prices = { date = "light" }', "setup, prices: .*“price” is needed"),
    ],
)
def test_a_fault_is_named_with_its_place(changed, old, new, message):
    path = changed(old, new)
    with pytest.raises(InputError, match=f"{re.escape(str(path))}[,:] .*{message}"):
        check_lessons(path)


@pytest.mark.parametrize("name", FACTS)
def test_any_placeholder_gives_a_figure_or_a_reason_on_any_data(name):
    arguments = {
        "class": "sim", "truth": "nao", "predicted": "sim", "feature": "conta", "name": "seed",
        "column": "conta", "of": "one_r", "to": "grid", "for": "found", "cells": "1,2/3",
    }  # fmt: skip
    for key in ("2-loans", "4-salaries"):
        lesson = LESSONS[key]
        given = [f"{a}={arguments[a]}" for a in FACTS[name].arguments.split() if a in arguments]
        for text in (f"{{{name}}}", f"{{{name} {' '.join(given)}}}"):
            stage = lesson.file.stage[0].model_copy(update={"text": text})
            try:
                (paragraph,) = type(lesson.stages[0])(lesson, stage).text
            except InputError as error:
                assert str(error).startswith(f"text, {{{name}}}: ")
            else:
                assert "".join(words.text for words in paragraph)


def test_a_tables_own_text_is_never_read_as_a_placeholder(changed):
    path = changed("{count class=grew}", "{cell column=soil row=1}")
    table = path.with_suffix(".csv")
    table.write_text(table.read_text().replace("2,10,clay", "2,10,*{rows}*"))
    assert "Of 12 seedlings, *{rows}* grew" in all_words(Lesson.read(path))


def test_copies_replace_the_originals_and_are_never_overwritten(tmp_path):
    first, *_ = copy_lessons(tmp_path / "mine")
    first.write_text(first.read_text("utf-8").replace("Two colours:", "Mine:"), "utf-8")
    shutil.copytree(VERSION_1.parent, first.parent, dirs_exist_ok=True)
    lessons = load_lessons(first.parent)
    assert list(lessons) == [*LESSONS, "seedlings"]
    assert lessons[first.stem].file.title.startswith("Mine:")
    with pytest.raises(InputError, match="exists already"):
        copy_lessons(first.parent)
    assert "Mine:" in first.read_text("utf-8")


def test_a_missing_file_an_empty_folder_and_another_encoding(tmp_path):
    with pytest.raises(InputError, match="holds no lesson"):
        check_lessons(tmp_path)
    with pytest.raises(InputError, match=r"none\.toml: No such file"):
        check_lessons(tmp_path / "none.toml")
    (tmp_path / "wide.toml").write_text("format = 1", "utf-16")
    with pytest.raises(InputError, match="Save it as UTF-8"):
        check_lessons(tmp_path)


def test_the_command_copies_lessons_and_refuses_a_faulty_one(changed, tmp_path):
    def run(*arguments):
        command = [sys.executable, "-m", "treecore", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, timeout=120)

    assert run("--copy-lessons", tmp_path / "copies").returncode == 0
    assert sorted(path.stem for path in (tmp_path / "copies").iterdir()) == list(LESSONS)
    refused = run("--no-browser", "--lessons", changed("{rows} rows", "{rowz}"))
    assert refused.returncode == 1
    assert "seedlings.toml, stage 2, text:" in refused.stderr
    assert "Traceback" not in refused.stderr


def test_the_manual_names_everything_and_its_example_works(tmp_path):
    models = (lesson_file.Setup, lesson_file.Show, lesson_file.Question, lesson_file.Stage)
    names = [*FACTS, *get_args(lesson_file.Part), *get_args(lesson_file.Whole)]
    names += [name for model in models for name in model.model_fields]
    assert [name for name in names if f"`{name}`" not in MANUAL] == []
    (tmp_path / "example.toml").write_text(
        re.search(r"```toml\n(.*?)```", MANUAL, re.S)[1], "utf-8"
    )
    check_lessons(tmp_path)
