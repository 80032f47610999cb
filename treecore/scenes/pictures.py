"""The whole tree and the map, to save as images."""

from treecore.figures.markup import Html, div, panel, tag
from treecore.figures.picture import Canvas
from treecore.figures.tree_svg import TreeDrawing
from treecore.scenes.panels import TreeScene, TreeView


class PictureScene(TreeScene[TreeView]):
    follows_pruning = True

    def html(self, canvas: Canvas) -> Html:
        tree = self.study.tree
        drawing = div("drawing", TreeDrawing(tree, tree, with_legend=True).svg())
        plane = self.map_panel(
            canvas, tree.root, self.plane(tree.root), is_focused=False, tools=_savers("map")
        )
        whole = panel("The tree", drawing, tools=_savers("tree"))
        return div("screen", div("row", whole, plane), style="--room:calc(100vh - 170px)")


def _savers(name: str) -> list[Html]:
    return [
        tag(
            "button", f"↓ {kind}", type="button", class_="primary",
            data_save=f"{name}.{kind.lower()}", aria_label=f"Save the {name} as {kind}",
        )
        for kind in ("SVG", "PNG")
    ]  # fmt: skip
