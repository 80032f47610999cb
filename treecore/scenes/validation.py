"""Cross-validated error along the pruning path, and the next weakest link."""

from typing import Self

from treecore.cart.nodes import Stop
from treecore.cart.settings import Settings
from treecore.explain.arithmetic import counted
from treecore.explain.narration import question
from treecore.figures.errors import (
    error_layout,
    error_line,
    leaves_axis,
    subtree_near,
    subtrees_drawn,
)
from treecore.figures.markup import (
    Content,
    Html,
    action,
    button,
    div,
    panel,
    shorten,
    span,
    tag,
    toggle,
)
from treecore.figures.picture import Canvas, Figure
from treecore.figures.validation import (
    LOWEST,
    SIMPLEST,
    error_name,
    error_text,
    level_line,
    link_working,
    marker,
    path_table,
    validated_line,
)
from treecore.scenes.sizing import SizingScene
from treecore.scoring.validation import CrossValidation, Link, weakest_link
from treecore.work.lazy import cached_property
from treecore.work.sizing import (
    algorithms,
    has_own_splits,
    limit_reached,
    place_on_path,
    unlimited,
    without_weakest_link,
)

MOST_ROWS_LISTED = 100


class ValidationScene(SizingScene):
    @property
    def tried_settings(self) -> Settings:
        return self.workspace.settings

    @cached_property
    def result(self) -> CrossValidation:
        return self.plan.along_path(self.study)

    @cached_property
    def place(self) -> int | None:
        return place_on_path(self.study)

    def results(self, canvas: Canvas) -> tuple[str, Content]:
        links = weakest_link(self.study.tree)
        drawing = self.drawing(ringed=links[0].node if links else None)
        return self._sentence(), [
            self.coverage(is_cut_by_hand=self.place is None),
            div("row even", self._path_panel(canvas), drawing),
            div("row fitted", self._picks(), self._link_panel(links)),
        ]

    def _leaves(self, place: int) -> str:
        return counted(int(self.result.path.leaves[place]), "leaf", "leaves")

    def _error(self, place: int) -> str:
        return error_text(self.study.train, self.result.error[place])

    def _sentence(self) -> str:
        result, name = self.result, error_name(self.study.train)
        if len(result.path) == 1:
            return "The algorithm's tree is a single leaf, so there is only one size to try."
        lowest, simplest = self._leaves(result.minimum), self._leaves(result.one_se)
        if result.minimum == result.one_se:
            return f"Scored on rows held out in turn, the {name} is lowest with {lowest}."
        return (
            f"Scored on rows held out in turn, the {name} is lowest with {lowest}, "
            f"and about as low with {simplest}."
        )

    def offer(self) -> Content:
        depth, limit = self.workspace.settings.max_depth, limit_reached(self.study.grown)
        if limit is None:
            return None
        reasons = {
            Stop.DEPTH: f"Growth stopped at depth {depth}, so no larger tree is tried.",
            Stop.LEAF_LIMIT: "Growth stopped at the limit on leaves, so no larger tree is tried.",
            Stop.COMPLEXITY: "Settings has pruned this tree already, so no larger one is tried.",
        }
        hint = "Lift the limits on depth and leaves, and the cost of a leaf"
        grow = button("Grow it out fully", action("grow_fully"), title=hint)
        return div("offer", reasons[limit], grow)

    def _path_panel(self, canvas: Canvas) -> Html:
        result, name = self.result, error_name(self.study.train)
        note = f"{self.method(result.n_folds)} A bar is one standard error each way."
        if self.view.shows_table:
            kept = (result.minimum, result.one_se, self.place or 0)
            places = subtrees_drawn(len(result.path), *kept, most=MOST_ROWS_LISTED)
            body = path_table(
                result, places, self.place, lambda at: self._use(at, self._leaves(at))
            )
            note = "cp is the cost for each leaf that prunes to this size; the root's error is 1."
            if self.workspace.settings.risk == "impurity":
                note = "alpha is the cost for each leaf, in impurity, that prunes to this size."
            if len(places) < len(result.path):
                note = f"{note} {len(places):,} of the {len(result.path):,} sizes are listed."
        else:
            # A stray click must not undo work done by hand.
            act = None if self.place is None else action("size")
            body = canvas.figure("path", self._curve(), data_act=act)
        return panel(
            f"Cross-validated {name} at each size",
            body,
            div("aside", note),
            self.offer(),
            tools=toggle("Table", action("table"), self.view.shows_table),
        )

    def _curve(self) -> Figure:
        result, leaves = self.result, self.result.path.leaves
        drawn = subtrees_drawn(len(leaves), result.minimum, result.one_se, self.place or 0)
        points = [(LOWEST, "lowest", result.minimum), (SIMPLEST, "simplest", result.one_se)]
        if self.place is not None:
            points.append(("○", "this tree", self.place))
        traces = [
            error_line("train", leaves[drawn], result.train_error[drawn]),
            validated_line(leaves[drawn], result.error[drawn], result.std_error[drawn]),
            level_line("lowest + one standard error", [1, leaves[0]], result.ceiling)
            | {"showlegend": False},
            *(marker(mark, name, leaves[at], result.error[at]) for mark, name, at in points),
        ]
        return Figure(
            traces,
            error_layout(self.study.train, leaves_axis(int(leaves[0]))),
            f"Training and cross-validated error against the number of leaves. {self._sentence()}",
        )

    def _use(self, place: int, name: str) -> Html:
        label = "Replace mine" if has_own_splits(self.workspace) else "Use this"
        return self.use(name, action("subtree", place=place), place == self.place, label)

    def _picks(self) -> Html:
        result, data = self.result, self.study.train
        spread, ceiling = (
            error_text(data, e) for e in (result.std_error[result.minimum], result.ceiling)
        )
        luck = f"The minimum. Luck could move it by about {spread} (its standard error)."
        rule = f"The smallest tree within one standard error of it: at most {ceiling} (dashed)."
        picks = (
            (LOWEST, "Lowest", result.minimum, luck),
            (SIMPLEST, "Simplest", result.one_se, rule),
        )
        lines = (
            [
                div(
                    "",
                    tag(
                        "b",
                        f"{mark} {name}: {self._leaves(at)}, {error_name(data)} {self._error(at)}",
                    ),
                    div("aside", why),
                ),
                self._use(at, name.lower()),
            ]
            for mark, name, at, why in picks
        )
        return panel("Two ways to choose, from the training rows alone", div("picks", lines))

    def _link_panel(self, links: tuple[Link, ...]) -> Html:
        title, tree = "The weakest link", self.study.tree
        if not links:
            return panel(
                title, div("aside", "This tree is a single leaf: no branch is left to cut.")
            )
        asked = shorten(question(tree.data, tree.node(links[0].node).rule), 40)
        said = f"The ringed branch, “{asked}”, does least for its leaves, so it goes next."
        if len(links) > 1:
            said = f"{len(links):,} branches tie for doing least. The ringed one is “{asked}”."
        cut = button("Cut it" if len(links) == 1 else "Cut them", action("cut"))
        return panel(title, span("aside", said), link_working(tree, links[0]), tools=cut)

    def on_table(self) -> Self:
        return self.viewing(shows_table=not self.view.shows_table)

    def on_subtree(self, place: int) -> Self:
        return self.applying(algorithms(self.workspace, self.workspace.settings, place))

    def on_size(self, x: float, y: float) -> Self:
        return self.on_subtree(subtree_near(self.result.path.leaves, x))

    def on_cut(self) -> Self:
        return self.applying(without_weakest_link(self.study))

    def on_grow_fully(self) -> Self:
        return self.applying(self.workspace.with_settings(unlimited(self.workspace.settings)))
