from dataclasses import replace

from tests.desks import mixed_frame, sample, uploaded
from tests.teach.reading import LESSONS, VERSION_1
from treecore import Settings
from treecore.teach.handover import Handover
from treecore.teach.lesson import Lesson
from treecore.work.desk import Desk

LOANS, TITANIC = (LESSONS[key].study(None) for key in ("2-loans", "3-titanic"))


def test_an_untouched_desk_has_nothing_to_lose():
    handover = Handover.of(desk := Desk.first())
    desk.change(replace(desk.workspace, step=3))
    for study in (LOANS, TITANIC):
        assert not handover.has_work
        handover.open(study)
    assert (desk.workspace, handover.set_aside) == (TITANIC.workspace, None)


def test_work_and_its_upload_outlast_several_lessons():
    handover = Handover.of(desk := uploaded(mixed_frame(0), Settings(max_depth=5)))
    workspace, content = desk.workspace, desk.shelf.content
    handover.open(LOANS)
    assert desk.shelf.content == content
    desk.change(desk.workspace.with_settings(Settings()))
    assert handover.has_work and not handover.would_set_aside
    handover.open(Lesson.read(VERSION_1).study(None))
    assert desk.study.train.n_rows == 12
    handover.bring_back()
    assert (desk.workspace, desk.shelf.content, handover.set_aside) == (workspace, content, None)


def test_an_upload_that_is_not_in_use_is_kept_from_a_lessons_own_file():
    handover = Handover.of(desk := uploaded(mixed_frame(0)))
    content = desk.shelf.content
    desk.change(Desk.first().workspace)
    handover.open(Lesson.read(VERSION_1).study(None))
    handover.bring_back()
    assert desk.shelf.content == content


def test_new_work_is_set_aside_in_its_turn():
    handover = Handover.of(desk := sample("iris"))
    handover.open(LOANS)
    desk.change(later := sample("hitters").workspace)
    handover.open(TITANIC)
    handover.bring_back()
    assert desk.workspace == later


def test_bringing_work_back_loses_nothing_done_since():
    handover = Handover.of(desk := sample("iris"))
    first = desk.workspace
    handover.open(LOANS)
    desk.upload("later.csv", b"x,y\n1,a\n2,b\n")
    handover.bring_back()
    assert desk.workspace == first
    handover.bring_back()
    assert (desk.study.train.n_rows, handover.set_aside[0]) == (2, first)
