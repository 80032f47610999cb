from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.answering import give, press
from tests.browser.driver import go_to, link, serving, settle, upload
from tests.desks import sample
from tests.teach.reading import LESSONS, VERSION_1
from treecore.teach.exercises import KINDS, pose

PANEL = ".st-key-bench .stage"


@pytest.mark.parametrize("key", LESSONS)
def test_finish_a_lesson(page, key):
    lesson = LESSONS[key]
    page.goto("/lessons")
    page.get_by_role("button", name=f"Start: {lesson.file.title}").click()
    for place, stage in enumerate(lesson.stages):
        page.get_by_role("heading", name=stage.written.title, exact=True).wait_for()
        give(page, stage.asked.answer, rightly=place > 0)
        page.locator(f"{PANEL} section").first.wait_for()
        page.get_by_role(
            "button", name="Finish" if stage is lesson.stages[-1] else "Next", exact=True
        ).click()
    count = len(lesson.stages)
    page.get_by_text(f"You have finished “{lesson.file.title}”").wait_for()
    expect(page.get_by_text(f"Right: {count - 1} of {count} questions")).to_be_visible()
    page.wait_for_url(lambda url: "lesson=" not in url)


def test_the_address_keeps_the_place_and_the_panel_leaves_a_draft_alone(page):
    page.goto("/lessons?lesson=1-two-colours&stage=1")
    press(page, "Next")
    page.reload()
    page.get_by_role("heading", name="Where the counts come from").wait_for()
    page.get_by_role("textbox").fill("10/2")
    page.locator(f"{PANEL} [data-node='1']").click()
    settle(page)
    press(page, "Check")
    expect(page.locator(".feedback.right")).to_be_visible()
    page.goto("/lessons?lesson=gone&stage=1")
    expect(page.get_by_role("alert")).to_contain_text("not on this server", timeout=30_000)


def test_a_stage_opens_in_the_full_app_and_the_students_work_comes_back(page):
    page.goto("/data")
    upload(page, "mine.csv", b"height,fate\n1,a\n2,a\n3,b\n4,b\n")
    go_to(page, "Lessons")
    page.get_by_role("button", name="Start: Titanic").click()
    page.get_by_role("button", name="Stage 9:").click()
    page.get_by_role("heading", name="Lift", exact=True).wait_for()
    press(page, "Open in the full app")
    expect(page.get_by_role("dialog")).to_contain_text("“mine.csv” will be set aside")
    press(page, "Open the stage")
    page.wait_for_url("**/evaluate?**")
    page.get_by_text("is at least 90%. In the test rows this finds 66 of 150").wait_for()
    go_to(page, "Lessons")
    expect(page.get_by_role("heading", name="Lift", exact=True)).to_be_visible()
    press(page, "Bring back my work")
    page.get_by_text("All 4 training rows").wait_for()


def test_a_teachers_lesson_on_their_own_table(page):
    with serving("--lessons", VERSION_1.parent) as server:
        page.goto(f"{server.url}/lessons?lesson=seedlings&stage=1")
        page.get_by_text("<img src=x onerror=alert(1)> stays {text}.").wait_for()
        page.get_by_role("button", name="Stage 4:").click()
        page.get_by_text("Click a node to cut").wait_for()
        page.locator(f"{PANEL} [data-node='0']").click()
        press(page, "Put it back")
        expect(page.get_by_text("the words no longer match")).to_have_count(0)
        press(page, "Open in the full app")
        page.wait_for_url("**/prune?**")
        page.get_by_text("Train: 100.0% right").wait_for()
        assert "Traceback" not in server.output()


def test_exercises_and_the_worksheet(page):
    desk = sample("titanic")
    page.goto(link("", desk.workspace, "lessons") + "&exercise=gain&set=5")
    for name, kind in KINDS.items():
        page.get_by_role("button", name=kind.title).click()
        exercise = pose(desk.study, name, 5)
        page.get_by_text(exercise.ask).wait_for()
        give(page, exercise.answer)
    page.get_by_text("For teachers").click()
    for name, has_answers in (("worksheet", False), ("answer key", True)):
        with page.expect_download() as download:
            page.get_by_role("button", name=f"Download the {name}").click()
        text = Path(download.value.path()).read_text(encoding="utf-8")
        assert "Titanic, set 5" in text
        assert (exercise.solution[-1] in text) == has_answers
