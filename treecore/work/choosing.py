"""Changes to the problem, each of which keeps the student's other choices where it can."""

from dataclasses import replace
from typing import Any

from treecore.errors import InputError
from treecore.tables.columns import ColumnChoice, apply_choices
from treecore.tables.notes import quoted
from treecore.tables.prices import FEATURES, PriceRecipe
from treecore.work.opening import opening_problem, suggested_features
from treecore.work.study import Study
from treecore.work.workspace import Problem, Workspace


def choice_of(problem: Problem, name: str) -> ColumnChoice:
    return next((choice for choice in problem.columns if choice.name == name), ColumnChoice(name))


def suggested(study: Study) -> tuple[str, ...]:
    """Every feature that there is no reason to leave out."""
    problem = study.workspace.problem
    if problem.prices:
        return FEATURES
    return study.outline.remember(
        "suggested", (), lambda: suggested_features(study.frame, problem.target)
    )


def with_features(study: Study, names: set[str]) -> Workspace:
    """They keep the table's order, which decides ties between splits."""
    if not names:
        raise InputError("A tree needs at least one feature. Switch another on first.")
    features = tuple(str(name) for name in study.frame if name in names)
    return study.workspace.with_problem(features=features)


def with_target(study: Study, target: str) -> Workspace:
    """The old target takes the new one's place as a feature, unless that was left out by choice."""
    problem = study.workspace.problem
    if target == problem.target:
        return study.workspace
    usable = suggested_features(apply_choices(study.table.frame, problem.columns), target)
    names = set(problem.features) - {target}
    was_left_out = target in suggested(study) and target not in problem.features
    if problem.target in usable and not was_left_out:
        names.add(problem.target)
    features = tuple(str(name) for name in study.frame if name in (names or usable))
    return study.workspace.with_problem(
        target=target, features=features, task=None, log_target=False
    )


def with_column(study: Study, name: str, **changes: Any) -> Workspace:
    """`changes` are fields of the column's `ColumnChoice`."""
    problem = study.workspace.problem
    choice = replace(choice_of(problem, name), **changes)
    columns = tuple(other for other in problem.columns if other.name != name)
    columns += (choice,) if choice != ColumnChoice(name) else ()
    workspace = study.workspace.with_problem(columns=columns)
    if name == problem.target and "kind" in changes:
        return workspace.with_problem(task=None, log_target=False)
    return workspace


def with_missing_code(study: Study, name: str, code: str) -> Workspace:
    choice = choice_of(study.workspace.problem, name)
    order = tuple(level for level in choice.order if level.casefold() != code.casefold())
    workspace = with_column(study, name, missing_codes=(*choice.missing_codes, code), order=order)
    cells = study.table.frame[[name]]
    before, after = (
        apply_choices(cells, [ColumnChoice(name, missing_codes=codes)])[name].count()
        for codes in (choice.missing_codes, (*choice.missing_codes, code))
    )
    if before == after:
        raise InputError(
            f"No cell of {quoted(name)} holds {quoted(code)}. Type it as the column shows it."
        )
    return workspace


def with_prices(study: Study, recipe: PriceRecipe | None) -> Workspace:
    """Take the table as a price series, or with None as it is."""
    problem = study.workspace.problem
    if recipe and problem.prices:
        return study.workspace.with_problem(prices=recipe)
    frame = apply_choices(study.table.frame, problem.columns)
    fresh = opening_problem(problem.source, frame, recipe)
    return study.workspace.with_problem(
        target=fresh.target, features=fresh.features, task=None, log_target=False, prices=recipe
    )
