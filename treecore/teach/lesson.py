"""A lesson, and each of its stages with the figures filled in."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from treecore.errors import InputError
from treecore.teach.answers import Choice, Quantity
from treecore.teach.facts import FACTS
from treecore.teach.facts.request import (
    Request,
    Value,
    case_of,
    class_place,
    feature_place,
    numbered_node,
)
from treecore.teach.facts.table import recipe_of
from treecore.teach.lesson_file import (
    LessonFile,
    Question,
    Show,
    Stage,
    located,
    one_of,
    read_lesson_file,
)
from treecore.teach.prose import Paragraph, Placeholder, lone_placeholder, paragraphs, plain_text
from treecore.teach.setups import shelf_for, study_of
from treecore.work.lazy import cached_property
from treecore.work.study import Shelf, Study
from treecore.work.workspace import Workspace


@dataclass(frozen=True)
class Asked:
    ask: tuple[Paragraph, ...]
    answer: Quantity | Choice
    solution: tuple[Paragraph, ...]


@dataclass(frozen=True, eq=False)
class Lesson:
    """One copy serves every student."""

    path: Path
    file: LessonFile
    _workspaces: dict[str | None, tuple[Workspace, Shelf]] = field(default_factory=dict)
    _shelves: dict[str | None, Shelf] = field(default_factory=dict)

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls(path, read_lesson_file(path))

    @property
    def key(self) -> str:
        return self.path.stem

    @cached_property
    def stages(self) -> list["LiveStage"]:
        return [LiveStage(self, stage) for stage in self.file.stage]

    def study(self, name: str | None) -> Study:
        if name not in self._workspaces:
            study = self._set_up(name)
            self._workspaces[name] = study.workspace, study.shelf
        return Study(*self._workspaces[name])

    def _set_up(self, name: str | None) -> Study:
        """A named setup is the first one, with the fields that it gives replaced."""
        setup = self.file.setup
        if name is not None:
            changes = self.file.setups[one_of(name, self.file.setups, "setup")]
            setup = setup.model_copy(update=changes.model_dump(exclude_unset=True))
        if setup.data not in self._shelves:
            with located("data"):
                self._shelves[setup.data] = shelf_for(setup.data, self.path.parent)
        return study_of(setup, self._shelves[setup.data])

    def check(self) -> None:
        """Work out everything, so that a fault is found before a class finds it."""
        with located(str(self.path)):
            # The first setup need not name any data if every stage names another.
            for name in [*([None] if self.file.setup.data else []), *self.file.setups]:
                with located("setup" if name is None else f"setups.{name}"):
                    _ = self.study(name).tree
            for number, stage in enumerate(self.stages, 1):
                with located(f"stage {number}"):
                    stage.check()


@dataclass(frozen=True, eq=False)
class LiveStage:
    lesson: Lesson
    written: Stage

    @cached_property
    def text(self) -> tuple[Paragraph, ...]:
        with located("text"):
            return paragraphs(self.written.text, self._fill)

    @cached_property
    def asked(self) -> Asked | None:
        if not (question := self.written.question):
            return None
        with located("question.ask"):
            ask = paragraphs(question.ask, self._fill)
        answer = self._answer(question)

        def fill(placeholder: Placeholder) -> str:
            return answer.text if placeholder == ("answer", {}) else self._fill(placeholder)

        with located("question.solution"):
            return Asked(ask, answer, paragraphs(question.solution, fill))

    def show(self, is_answered: bool) -> Show:
        return (self.written.reveal if is_answered else None) or self.written.show

    def study(self, show: Show) -> Study:
        """At the step that is shown; by default, the end of growth."""
        study = self.lesson.study(show.setup or self.written.setup)
        last = len(study.step_order) + 1
        step = last if show.step is None else min(show.step, last)
        return study.of(replace(study.workspace, step=step))

    def check(self) -> None:
        with located("setup"):
            study = self.lesson.study(self.written.setup)
        with located("case"):
            case_of(study, self.written)
        with located("positive"):
            if self.written.positive:
                class_place(study, self.written.positive)
        _ = self.text, self.asked
        for name, show in (("show", self.written.show), ("reveal", self.written.reveal)):
            if show:
                self._check_show(name, show)

    def _check_show(self, name: str, show: Show) -> None:
        with located(f"{name}.setup"):
            study = self.study(show)
        with located(f"{name}.node"):
            if show.node is not None:
                node = numbered_node(study, show.node)
                if node.parent and node.parent.id in study.step_order[study.workspace.step :]:
                    raise InputError(f"Node {show.node} has not appeared by step {show.step}.")
        with located(f"{name}.feature"):
            if show.feature is not None:
                feature_place(study, show.feature)
        with located(f"{name}.row"):
            if show.row and show.row > len(study.frame):
                raise InputError(f"The table has only {len(study.frame):,} rows.")
        with located(f"{name}.panels"):
            if "prices" in show.panels:
                recipe_of(study)
            if "curves" in show.panels and not study.train.classes:
                raise InputError("The curves need classes, and the target is a number.")
        if show.path or "case" in show.panels:
            with located("case"):
                case_of(study, self.written)

    def _value(self, placeholder: Placeholder) -> Value:
        name, arguments = placeholder
        fact = FACTS[one_of(name, FACTS, "placeholder")]
        with located(f"{{{name}}}"):
            for argument in arguments:
                one_of(argument, [*fact.arguments.split(), "setup"], "argument")
            study = self.lesson.study(arguments.get("setup", self.written.setup))
            return fact.compute(Request(study, self.written, arguments))

    def _fill(self, placeholder: Placeholder) -> str:
        value = self._value(placeholder)
        return value if isinstance(value, str) else value.text

    def _computed(self, text: str) -> Value:
        placeholder = lone_placeholder(text)
        return self._value(placeholder) if placeholder else plain_text(text, self._fill)

    def _answer(self, question: Question) -> Quantity | Choice:
        if rivals := question.highest or question.lowest:
            with located("question.highest" if question.highest else "question.lowest"):
                return self._contest(rivals, max if question.highest else min)
        with located("question.answer"):
            value = self._computed(question.answer or "")
            if question.choices:
                options = tuple(plain_text(choice, self._fill) for choice in question.choices)
                text = value if isinstance(value, str) else value.text
                return Choice(options, (options.index(one_of(text, options, "choice")),))
            if isinstance(value, str):
                raise InputError("Give one placeholder that is a figure, or add choices.")
        if isinstance(value, Quantity) and question.tolerance is not None:
            return replace(value, tolerance=question.tolerance)
        return value

    def _contest(self, rivals: dict[str, str], best_of: Callable[[list[float]], float]) -> Choice:
        values = []
        for text in rivals.values():
            if not isinstance(value := self._computed(text), Quantity):
                raise InputError(f"“{text}” is not a figure. Give one placeholder that is.")
            values.append(value.value)
        best = best_of(values)
        return Choice(
            tuple(plain_text(option, self._fill) for option in rivals),
            tuple(at for at, value in enumerate(values) if math.isclose(value, best)),
        )
