"""The shape of a lesson file. docs/writing-lessons.md describes it."""

import difflib
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from treecore.cart.dataset import Task, label_text
from treecore.errors import InputError

VERSION = 1
MOST_LISTED = 80

# Up to four of these share the screen. Any other panel fills it alone.
Part = Literal["rows", "prices", "map", "tree", "candidates", "arithmetic"]
Whole = Literal[
    "prune", "validation", "depth", "grid", "matrices", "baselines", "curves", "importance",
    "resamples", "case", "rules", "printed",
]  # fmt: skip
Text = Annotated[str, Field(min_length=1)]
Cell = Annotated[str, BeforeValidator(label_text)]  # a number is taken as it is written


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)


class Setup(Strict):
    """The workspace. Whatever is left out is as the app would first choose it."""

    data: str | None = None
    target: str | None = None
    features: list[str] | None = None
    task: Task | None = None
    log_target: bool = False
    prices: dict[str, Any] | None = None
    test_share: Annotated[float, Field(ge=0, lt=1)] = 0.3
    seed: Annotated[int, Field(ge=0)] = 0
    by_date: bool = True
    preset: Literal["rpart", "scikit-learn", "ID3"] | None = None
    settings: dict[str, Any] = {}
    size_by: Literal["minimum", "one_se", "grid"] | None = None
    axes: Annotated[list[str], Field(max_length=2)] = []


class Show(Strict):
    """The picture beside the text."""

    panels: Annotated[list[Literal[Part, Whole]], Field(min_length=1, max_length=4)] = ["tree"]
    setup: str | None = None
    step: Annotated[int, Field(ge=0)] | None = None
    node: int | None = None
    feature: str | None = None
    rows: Literal["first", "twins", "unlabelled"] = "first"
    row: Annotated[int, Field(ge=1)] | None = None
    path: bool = False
    scores: bool = False
    test_rows: bool = False
    play: bool = False
    curve: Literal["roc", "lift", "gains", "profit"] = "roc"
    threshold: Annotated[float, Field(ge=0, le=1)] = 0.5

    @model_validator(mode="after")
    def _fits_one_screen(self) -> Self:
        alone = [name for name in self.panels if name in get_args(Whole)]
        if alone and len(self.panels) > 1:
            raise ValueError(f"The panel “{alone[0]}” fills the screen, so list no other with it")
        return self


class Question(Strict):
    ask: Text
    answer: Text | None = None
    choices: Annotated[list[Text], Field(min_length=2)] | None = None
    highest: Annotated[dict[str, str], Field(min_length=2)] | None = None
    lowest: Annotated[dict[str, str], Field(min_length=2)] | None = None
    tolerance: Annotated[float, Field(ge=0)] | None = None
    solution: Text

    @model_validator(mode="after")
    def _has_one_answer(self) -> Self:
        if [self.answer, self.highest, self.lowest].count(None) != 2:
            raise ValueError("Give exactly one of answer, highest and lowest")
        if self.choices and not self.answer:
            raise ValueError("Choices go with answer, not with highest or lowest")
        return self


class Stage(Strict):
    title: Text
    text: Text
    setup: str | None = None
    case: dict[str, Cell] | None = None
    positive: Cell | None = None
    payoffs: Annotated[list[float], Field(min_length=4, max_length=4)] = [1, -1, 0, 0]
    show: Show
    question: Question | None = None
    reveal: Show | None = None

    @model_validator(mode="after")
    def _reveals_an_answer(self) -> Self:
        if self.reveal and not self.question:
            raise ValueError("A reveal needs a question to wait for")
        return self


class LessonFile(Strict):
    format: int
    title: Text
    summary: Text
    setup: Setup
    setups: dict[str, Setup] = {}
    stage: Annotated[list[Stage], Field(min_length=1)]


def read_lesson_file(path: Path) -> LessonFile:
    try:
        content = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: this is not UTF-8 text. Save it as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: this is not valid TOML. {error}.") from error
    if content.get("format") != VERSION:
        raise InputError(
            f"{path}, format: this Treecore reads lessons that begin with “format = {VERSION}”. "
            "A higher number needs a newer Treecore."
        )
    try:
        return LessonFile.model_validate(content)
    except ValidationError as error:
        raise InputError("\n".join(_faults(path, error))) from error


def one_of(name: str, known: Iterable[str], noun: str) -> str:
    """The name, if it is among those known."""
    known = list(known)
    if name in known:
        return name
    if close := difflib.get_close_matches(name, known, 1):
        raise InputError(f"There is no {noun} “{name}”. Did you mean “{close[0]}”?")
    advice = f"Choose from {', '.join(known[:MOST_LISTED])}." if known else "Leave it out."
    raise InputError(f"There is no {noun} “{name}”. {advice}")


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put the place in front of any complaint."""
    try:
        yield
    except InputError as error:
        joint = ", " if isinstance(error, _Located) else ": "
        raise _Located(f"{place}{joint}{error}") from error


class _Located(InputError):
    pass


def _faults(path: Path, error: ValidationError) -> Iterator[str]:
    for fault in error.errors():
        first, *rest = fault["loc"]
        place = [str(path)]
        if first == "stage" and rest:
            place.append(f"stage {int(rest.pop(0)) + 1}")
        else:
            rest.insert(0, first)
        # Pydantic also lists the places in a list, and the members of a union that it tried.
        names = [name for name in rest if isinstance(name, str) and "[" not in name]
        place += [".".join(names)] if names else []
        message = {
            "extra_forbidden": "There is no such field. Check the spelling",
            "missing": "This field is needed. Add it",
            "literal_error": f"{fault['msg']}, not {fault['input']!r}",
        }.get(fault["type"], fault["msg"].removeprefix("Value error, "))
        yield f"{', '.join(place)}: {message}."
