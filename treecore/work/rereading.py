"""Reading a file again with other options, whether it is open or was refused."""

from contextlib import suppress
from dataclasses import replace

from treecore.errors import InputError
from treecore.tables.columns import apply_choices
from treecore.tables.table import ReadOptions, Table
from treecore.work.choosing import suggested
from treecore.work.desk import Desk
from treecore.work.opening import suggested_features
from treecore.work.study import Shelf
from treecore.work.workspace import Source, Workspace


def table_if_readable(desk: Desk, shelf: Shelf, source: Source) -> Table | None:
    """A refused file may have been read, and only then found to be of no use."""

    def attempt() -> Table | None:
        with suppress(InputError):
            return shelf.table(source, desk.report)
        return None

    return shelf.store.get("readable", source, attempt)


def read_refused(desk: Desk, options: ReadOptions) -> None:
    assert desk.refused and desk.refused.source
    source = replace(desk.refused.source, reading=options)
    desk.refused = replace(desk.refused, source=source)
    desk.open(source, desk.refused)


def read_again(desk: Desk, options: ReadOptions) -> None:
    """The student's choices stay if the columns keep their names and the choices still fit."""
    source = replace(desk.workspace.problem.source, reading=options)
    if list(desk.shelf.table(source, desk.report).frame) == list(desk.study.table.frame):
        with suppress(InputError):
            desk.change(_carried_over(desk, source))
            return
    desk.open(source)


def _carried_over(desk: Desk, source: Source) -> Workspace:
    problem = desk.workspace.problem
    if problem.prices:
        return desk.workspace.with_problem(source=source)
    # A column that was off only for being misread comes on.
    frame = apply_choices(desk.shelf.table(source, desk.report).frame, problem.columns)
    mended = set(suggested_features(frame, problem.target)) - set(suggested(desk.study))
    features = tuple(str(name) for name in frame if name in mended or name in problem.features)
    return desk.workspace.with_problem(source=source, features=features)
