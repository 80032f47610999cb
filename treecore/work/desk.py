"""One student's visit: the work in hand, and the only place where it changes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from treecore.errors import InputError
from treecore.work.keeping import SAVED_WORK_SUFFIX, from_file, from_link
from treecore.work.study import CLASS_MEGABYTES, Report, Shelf, Study, first_problem, quietly
from treecore.work.workspace import Source, Workspace


@dataclass
class Desk:
    """A change that raises InputError leaves everything as it was."""

    workspace: Workspace
    shelf: Shelf
    report: Report
    awaited: Workspace | None = None  # from a link, until its file is uploaded again
    refused: Shelf | None = None  # a file that did not open, which a reading option may cure
    views: dict[str, Any] = field(default_factory=dict)  # what each page remembers for itself

    @classmethod
    def first(cls) -> Self:
        """What a new visitor sees."""
        study = Study.of_sample("penguins")
        return cls(study.workspace, study.shelf, quietly)

    @classmethod
    def handout(cls, name: str, content: bytes) -> Self:
        """A teacher's file, which is read once for the whole class."""
        desk = cls.first()
        desk.open_file(name, content)
        desk.shelf = replace(desk.shelf, class_store=desk.shelf.store)
        desk.shelf.store.resize(CLASS_MEGABYTES)
        return desk

    def handed_out(self, report: Report) -> Self:
        shelf = Shelf(self.shelf.source, self.shelf.content, class_store=self.shelf.class_store)
        return type(self)(self.workspace, shelf, report)

    @property
    def study(self) -> Study:
        return Study(self.workspace, self.shelf, self.report)

    def change(self, workspace: Workspace, shelf: Shelf | None = None) -> None:
        study = Study(workspace, shelf or self.shelf, self.report)
        criterion = workspace.settings.criterion
        if criterion and (criterion == "squared_error") == bool(study.train.classes):
            settings = replace(workspace.settings, criterion=None)
            study = study.of(replace(workspace, settings=settings))
        # Reading these raises if the table or the student's own splits cannot be used.
        _ = study.grown if workspace.own else study.holdout
        if replace(workspace, step=0, axes=()) != replace(self.workspace, step=0, axes=()):
            self.awaited = None
        source = workspace.problem.source
        if shelf or source != self.workspace.problem.source:
            self.refused = None
        self.workspace, self.shelf = study.workspace, study.shelf
        if source.kind == "file" and source != self.shelf.source:
            # Coming back to the file after a sample, it is read as it last was.
            self.shelf = replace(self.shelf, source=source)

    def open(self, source: Source, shelf: Shelf | None = None) -> None:
        problem = first_problem(source, shelf or self.shelf, self.report)
        self.change(Workspace(problem, self.workspace.settings), shelf)

    def upload(self, name: str, content: bytes) -> None:
        shelf = self.refused = Shelf.holding(name, content)  # until it has opened
        assert shelf.source
        if self.awaited and shelf.has(self.awaited.problem.source):
            self.change(self.awaited, shelf)
        else:
            self.open(shelf.source, shelf)
        self.awaited = None

    def resume(self, content: bytes) -> None:
        """Put back the work in a link, given the file that it was made from."""
        source = (self.awaited or self.workspace).problem.source
        if Source.of_file(source.name, content).digest != source.digest:
            raise InputError(
                f"That is not the same file as “{source.name}”, or it has changed since. "
                "Choose the original, or start afresh."
            )
        self.upload(source.name, content)

    def open_link(self, query: Mapping[str, str]) -> None:
        workspace = from_link(query)
        if self.shelf.has(workspace.problem.source):
            self.change(workspace)
            self.awaited = None
        else:
            self.awaited = workspace

    def open_file(self, name: str, content: bytes) -> None:
        """Open a table, or saved work."""
        if name.lower().endswith(SAVED_WORK_SUFFIX):
            self.change(*from_file(content))
            self.awaited = None
        else:
            self.upload(name, content)
