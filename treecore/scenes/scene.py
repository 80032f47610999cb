"""The base of every scene: a picture of the study, and what each action on it does."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Generic, Self, TypeVar

from treecore.figures.markup import Html
from treecore.figures.picture import Canvas, Picture
from treecore.work.study import Study
from treecore.work.workspace import Workspace

View = TypeVar("View")


@dataclass(frozen=True, eq=False)
class Scene(Generic[View]):
    """`view` is a frozen dataclass of what the page remembers, such as the selected node.

    An action named "x" calls `on_x`, which returns the scene as it should be afterwards.
    """

    study: Study
    view: View
    kept: ClassVar[tuple[str, ...]] = ()  # fields of the view that outlast a change of subject
    follows_pruning: ClassVar[bool] = False  # whether a cut changes the subject

    @property
    def workspace(self) -> Workspace:
        return self.study.workspace

    @property
    def subject(self) -> Hashable:
        """What the view and the actions refer to. When it changes, they are stale."""
        return self.study.tree_key if self.follows_pruning else self.study.growth_key

    def html(self, canvas: Canvas) -> Html:
        raise NotImplementedError

    def picture(self) -> Picture:
        """Cached, so that a class looking at the same thing pays for it once."""

        def draw() -> Picture:
            canvas = Canvas()
            return canvas.picture(self.html(canvas))

        key = type(self), self.workspace, self.view
        return self.study.remember("picture", key, draw, self.is_private)

    @property
    def is_private(self) -> bool:
        """Whether the view holds a student's own data, which stays out of the shared cache."""
        return False

    def viewing(self, **changes: Any) -> Self:
        return replace(self, view=replace(self.view, **changes))  # type: ignore[type-var]

    def working(self, workspace: Workspace) -> Self:
        return replace(self, study=self.study.of(workspace))

    def act(self, act: str, **arguments: Any) -> Self:
        after: Self = getattr(self, f"on_{act}")(**arguments)
        return after

    # A film is a row of pictures that the browser moves between without asking the server.

    @property
    def n_frames(self) -> int:
        return 1

    @property
    def frame(self) -> int:
        return 0

    def at_frame(self, index: int) -> Self:
        """The scene on arriving at a frame, with nothing selected."""
        return self
