"""Carrying a lesson's stage to the student's own desk, and bringing their own work back."""

from dataclasses import dataclass, replace
from typing import Self

from treecore.work.desk import Desk
from treecore.work.study import Shelf, Study
from treecore.work.workspace import Workspace


@dataclass
class Handover:
    at: Desk
    handed: Workspace | None = None  # the last stage that was opened
    set_aside: tuple[Workspace, Shelf] | None = None

    @classmethod
    def of(cls, at: Desk) -> Self:
        handover: Self = at.views.setdefault("handover", cls(at))
        return handover

    @property
    def has_work(self) -> bool:
        """Whether the desk holds anything but what the app or a lesson put there."""
        untouched = filter(None, (Desk.first().workspace, self.handed))
        return replace(self.at.workspace, step=0) not in (replace(w, step=0) for w in untouched)

    @property
    def would_set_aside(self) -> bool:
        """Tinkering with a lesson's own tree does not displace what was set aside before it."""
        source = self.at.workspace.problem.source
        is_tinkering = self.handed is not None and source == self.handed.problem.source
        return self.has_work and not (self.set_aside and is_tinkering)

    def open(self, study: Study) -> None:
        at, file = self.at, study.shelf.source
        # A desk holds one file, so a lesson's own takes the place of an upload.
        displaces = bool(file and at.shelf.source and not at.shelf.has(file))
        is_kept = self.would_set_aside or (displaces and not self.set_aside)
        before = at.workspace, at.shelf
        at.change(study.workspace, Shelf.holding(file.name, study.shelf.content) if file else None)
        self.handed = at.workspace
        if is_kept:
            self.set_aside = before

    def bring_back(self) -> None:
        """Anything done in the meantime is set aside in exchange."""
        if self.set_aside:
            workspace, shelf = self.set_aside
            meanwhile = (self.at.workspace, self.at.shelf) if self.has_work else None
            self.at.change(workspace, shelf if shelf.source else None)
            self.set_aside, self.handed = meanwhile, None
