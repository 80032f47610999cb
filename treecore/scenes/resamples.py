"""Would another sample give another tree? Resamples side by side, and their averaged vote."""

from dataclasses import dataclass, replace
from typing import Self

from treecore.cart.tree import Tree
from treecore.explain.arithmetic import counted
from treecore.explain.regions import Plane
from treecore.figures.listing import listing, meter, page_of, pager
from treecore.figures.markup import Html, action, button, div, panel, shorten, span, toggle
from treecore.figures.matrices import score_text
from treecore.figures.picture import Canvas, Figure
from treecore.figures.plane_map import PlaneMap
from treecore.figures.resample_maps import miniature, vote_map
from treecore.figures.tree_layout import Room
from treecore.figures.tree_svg import TreeDrawing
from treecore.scenes.panels import TreeScene, TreeView, plane_map, sentence
from treecore.scoring.metrics import outcome
from treecore.work.judging import Forest, forest, judged_side
from treecore.work.lazy import cached_property

ON_A_PAGE = 3
ROOM = Room(levels=3, across=6)


@dataclass(frozen=True)
class ResampleView(TreeView):
    shows_vote: bool = False
    seed: int = 0
    page: int = 0


class ResampleScene(TreeScene[ResampleView]):
    kept = ("shows_vote", "seed")
    follows_pruning = True

    @cached_property
    def forest(self) -> Forest:
        return forest(self.study, self.view.seed)

    @cached_property
    def shared_plane(self) -> Plane:
        return self.plane(self.study.tree.root)

    def html(self, canvas: Canvas) -> Html:
        view, trees = self.view, self.forest.resamples.trees
        shown = page_of(len(trees), ON_A_PAGE, view.page)
        if view.shows_vote:
            panels = self._vote(canvas)
        else:
            named = [
                ("Your tree", self.study.tree),
                *((f"Resample {n + 1}", trees[n]) for n in shown),
            ]
            panels = [self._small(canvas, at, *each) for at, each in enumerate(named)]
        controls = div(
            "bar",
            toggle("Side by side", action("vote", on=False), not view.shows_vote),
            toggle("Their vote", action("vote", on=True), view.shows_vote),
            span("spacer"),
            self.palette.legend(self.study.train.target),
            span("spacer"),
            None if view.shows_vote else pager(len(trees), ON_A_PAGE, view.page),
            button("Draw again", action("again")),
        )
        return div(
            "screen",
            controls,
            sentence(self._vote_sentence() if view.shows_vote else self._sentence()),
            div("row", panels),
            div("aside", " ".join(self.forest.notes)) if self.forest.notes else None,
        )

    def _sentence(self) -> str:
        resamples = self.forest.resamples
        (root, times), count = resamples.roots[0], len(resamples.trees)
        opening = (
            "Would another sample give another tree? A resample draws training rows at random, "
            "some twice and some never."
        )
        if root is None:
            return f"{opening} Of {count} such trees, {times} ask nothing at all."
        return f"{opening} Of {count} such trees, {times} start with {shorten(root, 30)}."

    def _vote_sentence(self) -> str:
        return (
            f"Averaging the {len(self.forest.resamples.trees)} trees' answers smooths out the "
            "accidents of any one sample. This is bagging. A random forest does the same, and also "
            "lets each split choose from only a few of the features."
        )

    def _map(self, tree: Tree) -> PlaneMap:
        return replace(plane_map(self.study, tree, self.shared_plane), colours=self.palette)

    def _score(self, text: str) -> Html:
        side = ("train", "test")[judged_side(self.study)]
        measure = "accuracy" if self.palette.names else "RMSE"
        return span("label", f"{side} {measure} {text}")

    def _tree_score(self, tree: Tree) -> Html:
        return self._score(score_text(outcome(tree, self.forest.scores.data)))

    def _small(self, canvas: Canvas, place: int, title: str, tree: Tree) -> Html:
        drawing = TreeDrawing(tree, tree, ROOM, colours=self.palette, least_view=(300, 220))
        plane = self._map(tree)
        return panel(
            title,
            div("drawing", drawing.svg()),
            _captioned(canvas, f"map {place}", miniature(plane), plane.caption),
            tools=self._tree_score(tree),
        )

    def _vote(self, canvas: Canvas) -> list[Html]:
        resamples, single = self.forest.resamples, self._map(self.study.tree)
        count = len(resamples.trees)
        roots = listing(
            ["Feature", f"Trees, of {count}"],
            (
                [span("", shorten(name or "no question", 22), title=name), meter(n / count, n)]
                for name, n in resamples.roots
            ),
            texts=[1],
        )
        return [
            panel(
                "Your tree alone",
                _captioned(canvas, "single", single.figure(), single.caption),
                tools=self._tree_score(self.study.tree),
            ),
            panel(
                f"The vote of {counted(count, 'tree')}",
                _captioned(canvas, "vote", *vote_map(single, resamples)),
                tools=self._score(score_text(self.forest.scores)),
            ),
            panel("What they ask first", div("scroll", roots, tabindex=0), class_="roots"),
        ]

    def on_vote(self, on: bool) -> Self:
        return self.viewing(shows_vote=on)

    def on_again(self) -> Self:
        return self.viewing(seed=self.view.seed + 1, page=0)

    def on_page(self, page: int) -> Self:
        return self.viewing(page=page)


def _captioned(canvas: Canvas, name: str, figure: Figure, caption: str) -> list[Html]:
    return [canvas.figure(name, figure), div("aside footnote", caption, title=caption)]
