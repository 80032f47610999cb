"""Guided lessons, and exercises on the student's own data."""

from treecore.ui.exercises import exercises
from treecore.ui.lesson_address import EXERCISES, LESSONS, TAB_KEY, read_place, write_place
from treecore.ui.lessons import guided_lessons
from treecore.ui.tabs import lazy_tabs

read_place()
lazy_tabs(TAB_KEY, {LESSONS: guided_lessons, EXERCISES: exercises})
write_place()
