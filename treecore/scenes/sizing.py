"""What the cross-validated views of the Prune page share: the folds, the wait, and applying."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import ClassVar, Self

from treecore.cart.settings import Settings
from treecore.errors import InputError
from treecore.explain.arithmetic import counted
from treecore.figures.fields import number_field, whole
from treecore.figures.markup import Content, Html, action, button, div, panel
from treecore.figures.picture import Canvas
from treecore.figures.tree_layout import Room
from treecore.scenes.panels import TreeScene, TreeView, sentence
from treecore.work.sizing import Plan, has_own_splits
from treecore.work.workspace import Workspace

ROOM, ROOM_FOR_FEW = Room(levels=4, across=8), Room(levels=7, across=10)
MOST_FOLDS = 100


@dataclass(frozen=True)
class SizingView(TreeView):
    folds: int = 10
    seed: int = 0
    shows_table: bool = False
    grid: int = 0
    started: tuple[Hashable, ...] = ()  # the long jobs that the student has asked for
    changes: tuple[tuple[Workspace, Workspace], ...] = ()  # for undo: before, and after


class SizingScene(TreeScene[SizingView]):
    kept: ClassVar[tuple[str, ...]] = ("folds", "seed", "shows_table", "grid", "started", "changes")

    @property
    def subject(self) -> Hashable:
        return type(self).__name__, self.study.tree_key

    @property
    def tried_settings(self) -> Settings:
        """Less whatever this view varies, so that applying a result does not make it stale."""
        raise NotImplementedError

    def results(self, canvas: Canvas) -> tuple[str, Content]:
        """The sentence at the top, and what goes under it."""
        raise NotImplementedError

    def offer(self) -> Content:
        """Anything that is worth settling before a long job."""
        return None

    @property
    def plan(self) -> Plan:
        return Plan(self.tried_settings, self.view.folds, self.view.seed)

    @property
    def job(self) -> Hashable:
        return type(self).__name__, self.workspace.problem, self.plan

    def html(self, canvas: Canvas) -> Html:
        if not self.plan.is_quick(self.study) and self.job not in self.view.started:
            said, body = "This table is large, so cross-validation waits for you.", self._waiting()
        else:
            try:
                said, body = self.results(canvas)
            except InputError as error:
                said, body = str(error), None
        return div("screen", div("bar", sentence(said), self._controls()), body)

    def _waiting(self) -> Content:
        train = self.study.train
        size = (
            f"It grows a tree for each of {self.view.folds} folds, from {train.n_rows:,} rows and "
            f"{counted(len(train.features), 'feature')}. Fewer folds are quicker."
        )
        start = button("Start cross-validation", action("start"), class_="primary")
        return panel("Before it starts", self.offer(), div("offer", size, start))

    def _controls(self) -> Html:
        view, is_dated = self.view, self.study.train.times is not None
        parts = "How many parts the training rows are dealt into"
        deal = "Another seed deals the rows into other folds"
        return div(
            "entries",
            number_field("Folds", action("folds"), view.folds, 2, hint=parts),
            None if is_dated else number_field("Seed", action("seed"), view.seed, 0, hint=deal),
            button("Undo", action("undo"), disabled=not self._can_undo),
        )

    @property
    def _can_undo(self) -> bool:
        """Not once the tree has been changed somewhere else."""
        changes = self.view.changes
        return bool(changes) and self.study.of(changes[-1][1]).tree_key == self.study.tree_key

    def drawing(self, ringed: int | None = None) -> Html:
        tree, focus = self.study.tree, ringed if self.view.node is None else self.view.node
        room = ROOM_FOR_FEW if tree.n_leaves <= ROOM_FOR_FEW.across else ROOM
        return self.tree_panel(tree, tree, room, focus=focus or 0, ringed=ringed)

    def method(self, n_folds: int) -> str:
        if self.study.train.times is not None:
            return (
                f"Cross-validation scores {counted(n_folds, 'period')} of the training rows "
                "(folds), each with a tree grown on the dates before it."
            )
        return (
            f"Cross-validation deals the training rows into {n_folds} parts (folds), and scores "
            "each with a tree grown on the others."
        )

    def coverage(self, is_cut_by_hand: bool) -> Content:
        """What the figures leave out, since no fold can repeat what was done by hand."""
        if has_own_splits(self.workspace):
            return div(
                "caution",
                "These figures are for trees that the algorithm grows alone. They do not cover "
                "your own splits, which no fold can repeat: judge those on the test rows. "
                "Using a tree from here replaces yours; Undo brings it back.",
            )
        if is_cut_by_hand:
            return div(
                "caution",
                "These figures are for the algorithm's trees. They do not cover the tree that you "
                "cut by hand. Using a tree from here replaces your cuts; Undo brings them back.",
            )
        return None

    def use(self, name: str, act: str, is_in_use: bool, label: str = "Use this") -> Html:
        """`name` tells the button from its neighbours, for a screen reader."""
        text = "✓ In use" if is_in_use else label
        return button(text, act, aria_label=f"{text}: {name}", aria_pressed=str(is_in_use).lower())

    def applying(self, workspace: Workspace) -> Self:
        if workspace == self.workspace:
            return self
        changes = (*self.view.changes[-30:], (self.workspace, workspace))
        return self.working(workspace).viewing(changes=changes, node=None)

    def on_undo(self) -> Self:
        if not self._can_undo:
            return self
        *earlier, (before, _) = self.view.changes
        return self.working(before).viewing(changes=tuple(earlier), node=None)

    def on_start(self) -> Self:
        return self.viewing(started=(*self.view.started[-5:], self.job))

    def on_folds(self, value: float) -> Self:
        return self.viewing(folds=whole(value, "number of folds", 2, MOST_FOLDS))

    def on_seed(self, value: float) -> Self:
        return self.viewing(seed=whole(value, "seed", 0))
