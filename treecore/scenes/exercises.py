"""One exercise at a time, on the data that is loaded."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Self

from treecore.errors import InputError
from treecore.figures.markup import Content, Html, action, button, div, panel, span, tag, toggle
from treecore.figures.picture import Canvas
from treecore.scenes.asking import answer_form, feedback, kept_response
from treecore.scenes.scene import Scene
from treecore.teach.answers import Response, is_settled, mark
from treecore.teach.exercises import KINDS, next_seed, pose
from treecore.teach.exercises.exercise import Exercise, Listing, Sketch

LARGEST_SEED = 999_999


@dataclass(frozen=True)
class ExerciseView:
    kind: str = next(iter(KINDS))
    seed: int = 1
    response: Response | None = None
    is_last: bool = False  # the table has no other exercise of this kind


class ExerciseScene(Scene[ExerciseView]):
    kept = ("kind", "seed")

    @property
    def subject(self) -> Hashable:
        return self.study.tree_key

    @property
    def is_private(self) -> bool:
        return self.view.response is not None

    @property
    def exercise(self) -> Exercise:
        return pose(self.study, self.view.kind, self.view.seed)

    @property
    def about(self) -> str:
        return f"{self.view.kind} {self.view.seed}"

    def html(self, canvas: Canvas) -> Html:
        kinds = [
            toggle(kind.title, action("kind", kind=name), name == self.view.kind)
            for name, kind in KINDS.items()
        ]
        try:
            body = self._posed(self.exercise)
        except InputError as error:
            body = panel("This kind does not suit this data", tag("p", str(error)))
        return div("stack teaching", div("choices", kinds), body)

    def _posed(self, exercise: Exercise) -> Html:
        view, answer = self.view, exercise.answer
        is_done = is_settled(mark(answer, view.response))
        another = button("Another one", action("another"), class_="primary" if is_done else None)
        no_more = span("aside", "This tree has no other of this kind.") if view.is_last else None
        reminder = tag("details", tag("summary", "Remind me how"), tag("p", exercise.reminder))
        given = panel(
            f"{self.workspace.problem.source.title}, set {view.seed}",
            tag("p", exercise.setting),
            exhibits(exercise),
            class_="wide",
        )
        work = panel(
            "Your answer",
            answer_form(answer, view.response, exercise.ask, self.about),
            feedback(answer, view.response, solution_steps(exercise)),
            reminder,
            div("choices", another, no_more),
        )
        return div("row", given, work)

    def at(self, kind: str, seed: int) -> Self:
        if kind not in KINDS or not 0 <= seed <= LARGEST_SEED:
            raise InputError("There is no such exercise. Choose a kind from the list.")
        return self.viewing(kind=kind, seed=seed, response=None, is_last=False)

    def on_kind(self, kind: str) -> Self:
        return self.at(kind, self.view.seed)

    def on_another(self) -> Self:
        seed = next_seed(self.study, self.view.kind, self.view.seed, [self.exercise])
        return self.viewing(is_last=True) if seed is None else self.at(self.view.kind, seed)

    def on_answer(self, about: str, values: list[str]) -> Self:
        if about != self.about or is_settled(mark(self.exercise.answer, self.view.response)):
            return self
        return self.viewing(response=kept_response(values))


def exhibits(exercise: Exercise) -> Html:
    return div(
        "exhibits",
        (
            _listing(part) if isinstance(part, Listing) else div("sketch", _sketch(part))
            for part in exercise.exhibits
        ),
        tabindex=0,
    )


def solution_steps(exercise: Exercise) -> Html:
    if len(exercise.solution) == 1:
        return tag("p", exercise.solution[0])
    return tag("ol", (tag("li", line) for line in exercise.solution), class_="solution")


def _listing(listing: Listing) -> Html:
    head = tag("tr", (tag("th", name, scope="col") for name in listing.head))
    rows = (
        tag("tr", tag("th", name, scope="row"), (tag("td", cell) for cell in cells))
        for name, *cells in listing.rows
    )
    parts = tag("caption", listing.caption), tag("thead", head), tag("tbody", rows)
    return tag("table", parts, class_="exhibit")


def _sketch(sketch: Sketch) -> Content:
    box = div("knot" if sketch.children else "knot end", tag("b", sketch.title), sketch.detail)
    branches = [tag("li", span("edge", child.answer), _sketch(child)) for child in sketch.children]
    return [box, tag("ul", branches) if branches else None]
