"""Lessons to test with, and their words as plain text."""

from pathlib import Path

from treecore.teach.library import load_lessons

VERSION_1 = Path(__file__).parent / "version_1" / "seedlings.toml"
LESSONS = load_lessons()


def plain(paragraphs):
    return " ".join("".join(words.text for words in paragraph) for paragraph in paragraphs)


def all_words(lesson):
    parts = [
        (stage.text, *((stage.asked.ask, stage.asked.solution) if stage.asked else ()))
        for stage in lesson.stages
    ]
    return " ".join(plain(part) for stage in parts for part in stage)
