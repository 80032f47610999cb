"""The map and the tree, as panels that several pages show, and the actions that go with them."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self, TypeVar

import numpy as np

from treecore.cart.arrays import Floats
from treecore.cart.rules import Rule
from treecore.cart.tree import Node, Tree
from treecore.cart.wording import value_text
from treecore.explain.arithmetic import work_out
from treecore.explain.regions import Axis, Box, Plane, features_used, typical_row
from treecore.figures.markup import (
    Content,
    Html,
    action,
    button,
    chooser,
    div,
    panel,
    span,
    tag,
    toggle,
)
from treecore.figures.matrices import score_text
from treecore.figures.palette import Palette
from treecore.figures.picture import Canvas
from treecore.figures.plane_map import PlaneMap, Points
from treecore.figures.tree_layout import EVERYTHING, Room
from treecore.figures.tree_svg import TreeDrawing
from treecore.scenes.scene import Scene
from treecore.work.study import Study

LONG_SENTENCE = 270  # characters that fit two lines at full size


@dataclass(frozen=True)
class TreeView:
    node: int | None = None  # selected
    shows_test: bool = False
    is_unfolded: bool = False


View = TypeVar("View", bound=TreeView)


class TreeScene(Scene[View]):
    """A scene with the map and the tree in it."""

    kept: ClassVar[tuple[str, ...]] = ("shows_test", "is_unfolded")

    @property
    def palette(self) -> Palette:
        return Palette.of(self.study.train)

    def plane(self, node: Node, showing: int | None = None, case: Floats | None = None) -> Plane:
        """The slice through a node or a case. `showing` is a feature that must be on an axis."""
        chosen, features = self.study.axes, self.study.train.features
        if showing is not None and showing not in chosen:
            chosen = (showing, chosen[1])
        axes = (Axis.of(f, features[f], None if case is None else case[f]) for f in chosen)
        return Plane(tuple(axes), typical_row(node) if case is None else case)

    def map_panel(
        self,
        canvas: Canvas,
        node: Node,
        plane: Plane,
        *,
        is_focused: bool = True,
        cut: Rule | None = None,
        rival: Rule | None = None,
        case: Floats | None = None,
        tools: Content = None,
        **attributes: object,
    ) -> Html:
        """The map of `node.tree`. When focused, the node is outlined and other rows fade."""
        tree, study = node.tree, self.study
        drawing = plane_map(study, tree, plane, self.view.shows_test, node if is_focused else None)
        drawing = replace(
            drawing,
            cut=_borders(plane, node, cut),
            rival_cut=_borders(plane, node, rival),
            case=case,
        )
        is_slice = bool(set(features_used(tree)) - {along.index for along in plane.axes})
        regrow = button(
            "Grow on these two",
            action("two_features", first=plane.axes[0].index, second=plane.axes[-1].index),
            title="Use only the map's two features, so that the map shows the whole tree",
        )
        caption = span("", drawing.caption, title=drawing.caption)
        return panel(
            "The map",
            canvas.figure("map", drawing.figure(), **attributes),
            div("caption", caption, regrow if is_slice else None),
            tools=[self._map_tools(plane), tools],
        )

    def _map_tools(self, plane: Plane) -> Content:
        names = list(enumerate(feature.name for feature in self.study.train.features))
        tools: list[Content] = []
        if len(names) > 2:
            tools += [
                [
                    span("aside", arrow, aria_hidden="true"),
                    chooser(label, action("axis", side=side), names, along.index),
                ]
                for side, (arrow, label, along) in enumerate(
                    zip("↔↕", ("Across the map", "Up the map"), plane.axes, strict=True)
                )
            ]
        if self.study.test.n_rows:
            hint = "Draw the test rows too, as hollow marks"
            tools.append(toggle("Test rows", action("test_rows"), self.view.shows_test, title=hint))
        return tools

    def tree_panel(
        self, tree: Tree, whole: Tree, room: Room, tools: Content = None, **look: Any
    ) -> Html:
        """`look` goes to TreeDrawing."""
        drawing = TreeDrawing(
            tree, whole, room, on_unfold=lambda node: action("select", node=node.id), **look
        )
        unfold = None
        if drawing.is_partial:
            unfold = toggle(
                "Unfold", action("unfold"), self.view.is_unfolded, title="Show every branch"
            )
            drawing = replace(drawing, room=EVERYTHING) if self.view.is_unfolded else drawing
        above = drawing.top.parent
        up = button("↑ Up", action("select", node=above.id)) if above else None
        zooms = [
            tag("button", text, type="button", data_zoom_by=factor, aria_label=label, title=label)
            for text, factor, label in (
                ("−", "0.7", "Zoom out"),
                ("+", "1.4", "Zoom in"),
                ("Fit", "0", "Fit to view"),
            )
        ]
        legend = self.palette.legend(tree.data.target)
        return panel(
            "The tree",
            div("drawing", drawing.svg()),
            tools=[legend, span("spacer"), up, unfold, zooms, tools],
            class_="wide",
        )

    def scores(self, tree: Tree) -> Html:
        train, test = self.study.outcomes(tree)
        name = "Accuracy" if tree.data.classes else "RMSE"
        on_test = ["test", tag("b", score_text(test))] if test.data.n_rows else "(no test rows)"
        return div("scores", f"{name}: train", tag("b", score_text(train)), on_test)

    def on_select(self, node: int) -> Self:
        return self.viewing(node=node)

    def on_test_rows(self) -> Self:
        return self.viewing(shows_test=not self.view.shows_test)

    def on_unfold(self) -> Self:
        return self.viewing(is_unfolded=not self.view.is_unfolded)

    def on_axis(self, side: int, value: int) -> Self:
        chosen = list(self.study.axes)
        if chosen[1 - side] == value:
            chosen.reverse()
        chosen[side] = value
        return self.working(replace(self.workspace, axes=self._names(*chosen)))

    def on_two_features(self, first: int, second: int) -> Self:
        names = self._names(first, second)
        return self.working(replace(self.workspace.with_problem(features=names), axes=names))

    def _names(self, *features: int) -> tuple[str, ...]:
        return tuple(self.study.train.features[feature].name for feature in features)


def sentence(text: str) -> Html:
    size = "sentence long" if len(text) > LONG_SENTENCE else "sentence"
    return div(size, text, aria_live="polite")


def plane_map(
    study: Study, tree: Tree, plane: Plane, shows_test: bool = False, focus: Node | None = None
) -> PlaneMap:
    """Rows are solid only where the rectangle under them is the leaf that they really fall in."""
    datasets = (study.train, study.test)[: 1 + shows_test]
    on_axes = [along.index for along in plane.axes]
    # An axis stretched to hold a student's own case is nobody else's business.
    is_usual = all(along == Axis.of(along.index, along.feature) for along in plane.axes)
    points = study.remember(
        "points",
        (shows_test, *((along.index, along.present, along.missing) for along in plane.axes)),
        lambda: Points.of(datasets, plane.axes, Palette.of(study.train)),
        is_private=not is_usual,
    )
    others = [feature for feature in features_used(tree) if feature not in on_axes]
    solid = []
    for data, rows in zip(datasets, points.rows, strict=True):
        columns = data.columns[:, rows]
        leaf = tree.holder[tree.home[rows]] if data is tree.data else tree.leaf_of(columns)
        is_solid = tree.grown.is_within(leaf, focus.id if focus else 0)
        # A surrogate can make a row's leaf depend on a feature that no node asks about.
        if others or tree.settings.missing == "surrogates":
            is_solid &= leaf == tree.leaf_of(plane.columns(columns[on_axes]))
        solid.append(is_solid)
    features, notes = study.train.features, []
    if others:
        held = ", ".join(
            f"{features[f].name} = {value_text(features[f], plane.fixed[f])}" for f in others
        )
        notes.append(f"A slice (faded rows lie elsewhere) at {held}.")
    elif not all(map(np.all, solid)):
        notes.append("Faded rows are in other nodes.")
    if len(points.rows[0]) < study.train.n_rows:
        notes.insert(0, f"{len(points.rows[0]):,} of {study.train.n_rows:,} rows are drawn.")
    return PlaneMap(
        tree, plane, points, solid, focus.id if focus else None, caption=" ".join(notes)
    )


def _borders(plane: Plane, node: Node, rule: Rule | None) -> list[Box]:
    """The lines that a rule draws across a node's region."""
    if rule is None:
        return []
    is_own = not node.is_leaf and rule is node.rule
    fallback = node.fallback if is_own else work_out(node, rule).largest
    above = node.tree.keeping(
        np.isin(np.arange(len(node.tree.grown)), [n.id for n in node.lineage[:-1]])
    )
    return plane.divide([(plane.regions(above).get(node.id, []), rule, fallback)])[0].borders
