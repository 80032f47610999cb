"""The list of lessons, and the words of one stage with its question."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Self

from treecore.errors import InputError
from treecore.figures.markup import Content, Html, action, button, div, join, span, tag
from treecore.figures.picture import Canvas, Picture
from treecore.scenes.asking import answer_form, feedback, kept_response
from treecore.scenes.scene import Scene
from treecore.teach.answers import Mark, Response, is_settled, mark
from treecore.teach.lesson import Lesson, LiveStage
from treecore.teach.prose import Paragraph

_SIGNS = {"right": "✓", "wrong": "✗"}
_STATES = {"right": ", answered rightly", "wrong": ", answered wrongly", "shown": ", answer shown"}


@dataclass(frozen=True)
class GuideView:
    lessons: Mapping[str, Lesson] = field(repr=False)
    lesson: str | None = None  # None at the list of lessons
    stage: int = 0
    responses: Mapping[tuple[str, int], Response] = field(default_factory=dict)
    finished: str | None = None  # the lesson that was just brought to its end


class GuideScene(Scene[GuideView]):
    """It has no use for the student's own study, and never changes it."""

    @property
    def subject(self) -> Hashable:
        return ()

    def picture(self) -> Picture:
        # Too cheap, and too personal, to be worth a place in the cache.
        canvas = Canvas()
        return canvas.picture(self.html(canvas))

    @property
    def lesson(self) -> Lesson | None:
        return self.view.lessons.get(self.view.lesson or "")

    @property
    def stage(self) -> LiveStage | None:
        return self.lesson.stages[self.view.stage] if self.lesson else None

    @property
    def is_answered(self) -> bool:
        return bool(self.lesson and is_settled(self._mark(self.lesson, self.view.stage)))

    def _mark(self, lesson: Lesson, place: int) -> Mark:
        response = self.view.responses.get((lesson.key, place))
        # An untouched stage is not worked out, so the list of lessons appears at once.
        asked = None if response is None else lesson.stages[place].asked
        return mark(asked.answer, response) if asked else "open"

    def html(self, canvas: Canvas) -> Html:
        return self._stage(self.lesson) if self.lesson else self._catalogue()

    def _catalogue(self) -> Html:
        lessons, finished = self.view.lessons, self.view.finished
        opening = (
            "Each lesson is a short walk for someone who has never seen a decision tree. Lessons "
            "bring their own data, and leave your work as it is."
        )
        if finished:
            opening = f"You have finished “{lessons[finished].file.title}”."
        cards = (self._card(number, each) for number, each in enumerate(lessons.values(), 1))
        return div(
            "stack teaching", div("sentence", opening, aria_live="polite"), div("cards", cards)
        )

    def _card(self, number: int, lesson: Lesson) -> Html:
        marks = [self._mark(lesson, place) for place in range(len(lesson.stages))]
        asking = [place for place, stage in enumerate(lesson.file.stage) if stage.question]
        waiting = [place for place in asking if not is_settled(marks[place])]
        title, status = lesson.file.title, f"Stages: {len(marks)}"
        label, act = "Start", action("go", lesson=lesson.key, stage=0)
        if len(waiting) < len(asking):
            status = f"Right: {marks.count('right')} of {len(asking)} questions"
            label, act = "Start again", action("restart", lesson=lesson.key)
            if waiting:
                label, act = "Continue", action("go", lesson=lesson.key, stage=waiting[0])
        start = button(
            label, act, aria_label=f"{label}: {title}", class_="primary" if waiting else None
        )
        return tag(
            "section",
            tag("h2", f"{number}. {title}"),
            tag("p", lesson.file.summary),
            div("choices", start, span("aside", status)),
            class_="card",
        )

    def _stage(self, lesson: Lesson) -> Html:
        place, count = self.view.stage, len(lesson.stages)
        stage, response = lesson.stages[place], self.view.responses.get((lesson.key, place))
        question = None
        if asked := stage.asked:
            ask = [_words(paragraph) for paragraph in asked.ask]
            question = join(
                answer_form(asked.answer, response, ask, self._about),
                feedback(asked.answer, response, _prose(asked.solution)),
            )
        is_last = place == count - 1
        onward = action("finish") if is_last else action("go", lesson=lesson.key, stage=place + 1)
        is_ready = self.is_answered or not asked
        return div(
            "screen teaching guide",
            div(
                "course",
                button("‹ Lessons", action("leave"), class_="quiet"),
                span("aside", lesson.file.title, title=lesson.file.title),
            ),
            tag("nav", (self._pip(lesson, at) for at in range(count)), aria_label="Stages"),
            div(
                "scroll",
                tag("h2", stage.written.title, aria_live="polite", data_seen=self._about),
                _prose(stage.text),
                question,
                tabindex=0,
            ),
            div(
                "choices",
                button(
                    "Back", action("go", lesson=lesson.key, stage=place - 1), disabled=not place
                ),
                button("Finish" if is_last else "Next", onward, class_=is_ready and "primary"),
                span("spacer"),
                button("Open in the full app", action("open"), class_="quiet"),
            ),
        )

    def _pip(self, lesson: Lesson, place: int) -> Html:
        result = self._mark(lesson, place)
        name = f"Stage {place + 1}: {lesson.file.stage[place].title}{_STATES.get(result, '')}"
        return button(
            _SIGNS.get(result, place + 1), action("go", lesson=lesson.key, stage=place),
            class_=result, aria_current=place == self.view.stage and "step",
            aria_label=name, title=name,
        )  # fmt: skip

    @property
    def _about(self) -> str:
        return f"{self.view.lesson} {self.view.stage}"

    def on_go(self, lesson: str, stage: int) -> Self:
        if lesson not in self.view.lessons or not 0 <= stage < len(
            self.view.lessons[lesson].stages
        ):
            raise InputError("That lesson or stage is not on this server. Choose from the list.")
        return self.viewing(lesson=lesson, stage=stage, finished=None)

    def on_restart(self, lesson: str) -> Self:
        others = {at: typed for at, typed in self.view.responses.items() if at[0] != lesson}
        return self.viewing(responses=others).on_go(lesson, 0)

    def on_leave(self) -> Self:
        return self.viewing(lesson=None, stage=0)

    def on_finish(self) -> Self:
        return self.viewing(finished=self.view.lesson or self.view.finished).on_leave()

    def on_answer(self, about: str, values: list[str]) -> Self:
        view = self.view
        if about != self._about or self.is_answered:
            return self
        return self.viewing(
            responses={**view.responses, (view.lesson, view.stage): kept_response(values)}
        )


def _words(paragraph: Paragraph) -> Content:
    return [tag("dfn", words.text) if words.is_term else words.text for words in paragraph]


def _prose(paragraphs: tuple[Paragraph, ...]) -> Html:
    return join(tag("p", _words(paragraph)) for paragraph in paragraphs)
