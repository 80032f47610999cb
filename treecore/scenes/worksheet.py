"""Exercises on paper: a worksheet and its answer key, each one self-contained HTML file."""

from collections.abc import Sequence
from dataclasses import dataclass

from treecore.errors import InputError
from treecore.figures.markup import Content, Html, div, span, tag
from treecore.figures.web_files import web_file
from treecore.scenes.asking import matrix_table
from treecore.scenes.exercises import exhibits, solution_steps
from treecore.teach.answers import Choice, Matrix, Quantity
from treecore.teach.exercises import KINDS, several
from treecore.teach.exercises.exercise import Exercise
from treecore.work.lazy import cached_property
from treecore.work.study import Study


@dataclass(frozen=True, eq=False)
class Worksheet:
    study: Study
    kinds: Sequence[str]
    seed: int
    each: int  # exercises of each kind
    has_reminders: bool = True

    @cached_property
    def _posed(self) -> tuple[list[tuple[str, Exercise]], list[str]]:
        """The exercises with their titles, and a sentence for each kind that falls short."""
        exercises, notes = [], []
        for kind in self.kinds:
            title = KINDS[kind].title
            try:
                found = several(self.study, kind, self.seed, self.each)
            except InputError as error:
                notes.append(f"“{title}” is left out. {error}")
                continue
            exercises += [(title, exercise) for exercise in found]
            if len(found) < self.each:
                notes.append(f"This tree gives only {len(found)} of the kind “{title}”.")
        return exercises, notes

    @property
    def notes(self) -> list[str]:
        return self._posed[1]

    @property
    def is_empty(self) -> bool:
        return not self._posed[0]

    def questions(self) -> str:
        sections = [
            [
                tag("p", exercise.setting),
                exhibits(exercise),
                tag("p", exercise.ask, class_="ask"),
                tag("p", exercise.reminder, class_="aside") if self.has_reminders else None,
                _blank(exercise),
            ]
            for _, exercise in self._posed[0]
        ]
        return self._page("Worksheet", tag("p", "Name: ", span("blank")), sections)

    def key(self) -> str:
        sections = [
            [tag("p", exercise.ask), _filled(exercise), solution_steps(exercise)]
            for _, exercise in self._posed[0]
        ]
        notes = [tag("p", note, class_="aside") for note in self.notes]
        return self._page("Answer key", notes, sections)

    def _page(self, name: str, preface: Content, sections: Sequence[Content]) -> str:
        title = f"{name}: {self.study.workspace.problem.source.title}, set {self.seed}"
        numbered = (
            tag("section", tag("h2", f"{number}. {heading}"), section)
            for number, ((heading, _), section) in enumerate(
                zip(self._posed[0], sections, strict=True), 1
            )
        )
        head = [
            Html('<meta charset="utf-8"><meta name="viewport" content="width=device-width">'),
            tag("title", title),
            tag("style", Html(web_file("stage.css"))),
        ]
        sheet = div("teaching", tag("h1", title), preface, numbered)
        body = tag("body", sheet, class_="stage paper")
        return "<!doctype html>" + tag("html", tag("head", head), body, lang="en")


def _blank(exercise: Exercise) -> Html:
    answer = exercise.answer
    if isinstance(answer, Matrix):
        return matrix_table(answer.names, [""] * len(answer.cells))
    if isinstance(answer, Choice):
        return div("room", (span("option", f"☐ {option}") for option in answer.options))
    return div("room", "Answer: ", span("blank"))


def _filled(exercise: Exercise) -> Html:
    answer = exercise.answer
    if isinstance(answer, Matrix):
        return matrix_table(answer.names, list(answer.cells))
    text = f"Answer: {answer.text}"
    if isinstance(answer, Quantity):
        text = f"Answer: {answer.text} (allow {answer.tolerance:.2g} either way)"
    return tag("p", text, class_="ask")
