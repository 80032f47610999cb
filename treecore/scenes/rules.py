"""The tree as IF-THEN rules, or as R prints it, beside the tree itself."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from treecore.explain.arithmetic import amount, counted, percent, prediction_text
from treecore.explain.printed import printed_form
from treecore.explain.rules import LeafRule, leaf_rules, stand_in_sentences
from treecore.figures.listing import listing, page_of, pager
from treecore.figures.markup import Content, Html, action, chooser, div, panel, span, tag, toggle
from treecore.figures.picture import Canvas
from treecore.figures.tree_layout import Room
from treecore.scenes.panels import TreeScene, TreeView, sentence
from treecore.work.lazy import cached_property

ROOM = Room(levels=4, across=8)
RULES_ON_A_PAGE, LINES_ON_A_PAGE = 40, 300

_ORDERS: dict[str, Callable[[LeafRule], float]] = {
    "Left to right": lambda rule: 0,
    "Most rows first": lambda rule: -rule.n_rows,
    "Surest first": lambda rule: -(rule.probability or 0),
}


@dataclass(frozen=True)
class RuleView(TreeView):
    as_printed: bool = False  # R's printed form, in place of the rules
    shows_missing: bool = False  # where missing values and new levels go, under every rule
    order: int = 0
    page: int = 0


class RuleScene(TreeScene[RuleView]):
    kept = (*TreeScene.kept, "as_printed", "shows_missing")
    follows_pruning = True

    @cached_property
    def rules(self) -> list[LeafRule]:
        study = self.study
        rules = study.remember(
            "rules", study.tree_key, lambda: leaf_rules(study.tree, study.test, study.test_home)
        )
        return sorted(rules, key=list(_ORDERS.values())[self.view.order])

    def html(self, canvas: Canvas) -> Html:
        tree, view = self.study.tree, self.view
        node = tree.node(view.node or 0)
        drawing = self.tree_panel(
            tree,
            tree,
            ROOM,
            focus=(node.parent or node).id if node.is_leaf else node.id,
            ringed=view.node,
            lit=[each.id for each in node.lineage] if view.node and node.is_leaf else (),
            on_click=lambda clicked: action("select", node=clicked.id),
        )
        return div(
            "screen",
            div(
                "bar",
                sentence(self._sentence()),
                toggle("Rules", action("form", printed=False), not view.as_printed),
                toggle("As R prints it", action("form", printed=True), view.as_printed),
            ),
            div("row", self._printed() if view.as_printed else self._rules(), drawing),
        )

    def _sentence(self) -> str:
        if not self.view.as_printed:
            return (
                "Each leaf is one rule: the answers on the way to it. Every row meets exactly one."
            )
        if self.palette.names:
            return (
                "A line is a node: its number, its condition, its rows, how many of them it gets "
                "wrong, its class, and each class's share. A star marks a leaf."
            )
        return (
            "A line is a node: its number, its condition, its rows, their sum of squares, and "
            "their mean. A star marks a leaf."
        )

    def _printed(self) -> Html:
        study = self.study
        lines = study.remember("printed", study.tree_key, lambda: printed_form(study.tree))
        count = lines.count("\n")
        shown = page_of(count, LINES_ON_A_PAGE, self.view.page)
        text = "\n".join(lines.split("\n")[shown.start : shown.stop])
        return panel(
            "R's printed form",
            div("scroll", tag("pre", text), tabindex=0),
            tools=pager(count, LINES_ON_A_PAGE, self.view.page),
            class_="rules",
        )

    def _rules(self) -> Html:
        rules, has_classes = self.rules, bool(self.palette.names)
        shown = [rules[at] for at in page_of(len(rules), RULES_ON_A_PAGE, self.view.page)]
        heads = ["Leaf", "IF", "THEN", "Coverage", *["Probability"] * has_classes]
        if self.study.test.n_rows:
            heads.append("Test accuracy" if has_classes else "Test RMSE")
        orders = list(enumerate(_ORDERS))[: 3 if has_classes else 2]
        return panel(
            f"{counted(len(rules), 'rule')} for {self.study.train.target}",
            div(
                "scroll",
                listing(heads, map(self._line, shown), [1, 2]),
                self._foot(),
                tabindex=0,
            ),
            tools=[
                pager(len(rules), RULES_ON_A_PAGE, self.view.page),
                toggle("Where blanks go", action("missing"), self.view.shows_missing),
                chooser("Order of the rules", action("order"), orders, self.view.order),
            ],
            class_="rules",
        )

    def _line(self, rule: LeafRule) -> list[Content]:
        is_chosen = rule.leaf == self.view.node
        number = toggle(
            rule.number, action("select", node=rule.leaf), is_chosen,
            aria_label=f"Show leaf {rule.number} in the tree",
        )  # fmt: skip
        conditions = [
            [tag("b", " AND ") if at else None, span("", text)]
            for at, text in enumerate(rule.clauses)
        ]
        has_notes = rule.notes and (is_chosen or self.view.shows_missing)
        notes = div("aside", " ".join(rule.notes)) if has_notes else None
        leaf = self.study.tree.node(rule.leaf)
        said = self.palette.label(int(rule.prediction), 16) if self.palette.names else None
        cells: list[Content] = [number, [conditions, notes], said or prediction_text(leaf)]
        cells.append(_figure(percent(rule.coverage, 1), counted(rule.n_rows, "row")))
        if rule.probability is not None:
            cells.append(percent(rule.probability, 1))
        if rule.test_accuracy is not None:
            cells.append(_figure(percent(rule.test_accuracy, 1), counted(rule.test_rows, "row")))
        elif rule.test_rmse is not None:
            cells.append(_figure(amount(rule.test_rmse), counted(rule.test_rows, "row")))
        elif self.study.test.n_rows:
            cells.append(span("aside label", "no test rows"))
        return cells

    def _foot(self) -> list[Html]:
        """The stand-in questions on the way to the chosen leaf, which its rule refers to."""
        tree = self.study.tree
        lines = ["Coverage is a rule's share of the training rows."]
        if self.palette.names:
            lines.append("Probability is the share of its rows that have its class.")
        if tree.settings.missing == "surrogates" and self.view.shows_missing:
            lines.append("Click a leaf's number to see the stand-in questions on the way to it.")
        stand_ins = (
            " ".join(stand_in_sentences(n)) for n in tree.node(self.view.node or 0).lineage
        )
        return [div("aside meaning", line) for line in (" ".join(lines), *stand_ins) if line]

    def on_missing(self) -> Self:
        return self.viewing(shows_missing=not self.view.shows_missing)

    def on_select(self, node: int) -> Self:
        if node == self.view.node:
            return self.viewing(node=None)
        places = (at for at, rule in enumerate(self.rules) if rule.leaf == node)
        place = None if self.view.as_printed else next(places, None)
        page = self.view.page if place is None else place // RULES_ON_A_PAGE
        return self.viewing(node=node, page=page)

    def on_form(self, printed: bool) -> Self:
        return self.viewing(as_printed=printed, page=0)

    def on_order(self, value: int) -> Self:
        return self.viewing(order=value, page=0)

    def on_page(self, page: int) -> Self:
        return self.viewing(page=page)


def _figure(value: str, rows: str) -> Content:
    return [value, div("aside label", rows)]
