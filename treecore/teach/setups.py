"""From a lesson's setup to the study that it describes."""

from collections.abc import Callable, Mapping
from dataclasses import MISSING, fields, replace
from pathlib import Path
from typing import Any

from treecore.cart.settings import Settings
from treecore.errors import InputError
from treecore.scoring.tuning import Grid
from treecore.tables.prices import PriceRecipe
from treecore.tables.samples import SAMPLES
from treecore.tables.shapes import SHAPES
from treecore.teach.lesson_file import Setup, located, one_of
from treecore.work.opening import suggested_features
from treecore.work.sizing import Plan, cell_settings, untuned
from treecore.work.study import Shelf, Study, first_problem
from treecore.work.workspace import Problem, Pruning, Source, Workspace

FOLDS, GRID = 10, "wide, 5 × 5"
_PRESETS: dict[str | None, Callable[..., Settings]] = {
    None: Settings,
    "rpart": Settings.rpart,
    "scikit-learn": Settings.sklearn,
    "ID3": Settings.id3,
}


def shelf_for(data: str | None, folder: Path) -> Shelf:
    """Empty for a sample or a shape; otherwise it holds the file beside the lesson."""
    if data in SAMPLES or data in SHAPES:
        return Shelf()
    if not data or not (folder / data).is_file():
        raise InputError(
            f"There is no file “{data or ''}” beside the lesson. Name one that is, or one of "
            f"{', '.join([*SAMPLES, *SHAPES])}."
        )
    return Shelf.holding(Path(data).name, (folder / data).read_bytes())


def study_of(setup: Setup, shelf: Shelf) -> Study:
    problem = _problem(setup, shelf)
    with located("settings"):
        _check_fields(Settings, setup.settings)
        settings = _PRESETS[setup.preset](**setup.settings)
    with located("axes"):
        axes = tuple(one_of(name, problem.features, "feature") for name in setup.axes)
    study = Study(Workspace(problem, settings, axes=axes), shelf)
    if setup.size_by == "grid":
        tuned = grid(study)
        return study.of(study.workspace.with_settings(cell_settings(study, tuned, *tuned.best)))
    if setup.size_by:
        tried = Plan(settings, FOLDS, 0).along_path(study)
        subtree = tried.minimum if setup.size_by == "minimum" else tried.one_se
        return study.of(study.workspace.with_pruning(Pruning(subtree)))
    return study


def grid(study: Study) -> Grid:
    return Plan(untuned(study.workspace.settings), FOLDS, 0).over_grid(study, GRID)


def _problem(setup: Setup, shelf: Shelf) -> Problem:
    name = setup.data or ""
    source = shelf.source or Source("sample" if name in SAMPLES else "shape", name)
    with located("prices" if setup.prices else "data"):
        if setup.prices:
            _check_fields(PriceRecipe, setup.prices)
        recipe = PriceRecipe(**setup.prices) if setup.prices else None
        first = first_problem(source, shelf, prices=recipe)
    frame = Study(Workspace(first), shelf).frame
    columns = [str(column) for column in frame]
    with located("target"):
        target = one_of(setup.target or first.target, columns, "column")
    features = first.features if target == first.target else suggested_features(frame, target)
    with located("features"):
        features = tuple(one_of(each, columns, "column") for each in setup.features or features)
    return replace(
        first, target=target, features=features, task=setup.task, log_target=setup.log_target,
        test_share=setup.test_share, seed=setup.seed, by_date=setup.by_date,
    )  # fmt: skip


def _check_fields(kind: Any, given: Mapping[str, object]) -> None:
    for name in given:
        one_of(name, [field.name for field in fields(kind)], "field")
    for field in fields(kind):
        if field.default is MISSING and field.name not in given:
            raise InputError(f"The field “{field.name}” is needed. Add it.")
