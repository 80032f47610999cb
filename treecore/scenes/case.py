"""One case's way down the tree: a film with a frame for each question, and one for the leaf."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from treecore.cart.arrays import Floats, Ints
from treecore.cart.dataset import UNSEEN, label_text
from treecore.cart.tree import Node
from treecore.cart.wording import number_text
from treecore.errors import InputError
from treecore.explain.arithmetic import amount, counted, percent, prediction_text
from treecore.explain.regions import features_used
from treecore.explain.rules import Answer, explain_path
from treecore.figures.case_form import BLANK, case_form
from treecore.figures.listing import listing, meter
from treecore.figures.markup import Content, Html, action, button, chooser, div, panel, span, tag
from treecore.figures.picture import Canvas
from treecore.figures.tree_layout import Room
from treecore.scenes.panels import TreeScene, TreeView, sentence
from treecore.scenes.transport import transport
from treecore.work.cases import (
    Typed,
    as_typed,
    check_typed,
    encode_typed,
    means_missing,
    rows_without_target,
    typed_number,
    typed_value,
)
from treecore.work.lazy import cached_property

ROOM = Room(levels=4, across=8)


@dataclass(frozen=True)
class CaseView(TreeView):
    row: int | None = None  # a position in the study's frame; by default the first test row
    typed: Typed = ()  # used in place of the row, as in (("sex", "female"), ("age", "30"))
    step: int | None = None  # the question being asked; None at the leaf


class CaseScene(TreeScene[CaseView]):
    kept = (*TreeScene.kept, "row", "typed")
    follows_pruning = True

    @property
    def is_private(self) -> bool:
        return bool(self.view.typed)

    @property
    def is_typed(self) -> bool:
        names = [name for name, _ in self.view.typed]
        return bool(names) and all(name in self.study.frame for name in names)

    @cached_property
    def groups(self) -> dict[str, Ints]:
        """The kinds of row that there are to pick from."""
        study = self.study
        groups = {
            "Test row": study.test.source_rows,
            "Training row": study.train.source_rows,
            "Row with no target": rows_without_target(study),
        }
        return {name: rows for name, rows in groups.items() if len(rows)}

    @property
    def row(self) -> int:
        row = self.view.row
        is_there = row is not None and row < len(self.study.frame)
        return row or 0 if is_there else int(next(iter(self.groups.values()))[0])

    @cached_property
    def case(self) -> Floats:
        data = self.study.train
        if self.is_typed:
            return encode_typed(data, self.view.typed)
        return data.encode(self.study.frame.iloc[[self.row]])[:, 0]

    @cached_property
    def answers(self) -> list[Answer]:
        return explain_path(self.study.tree, self.case)

    @property
    def leaf(self) -> Node:
        return self.study.tree.node(self.answers[-1].child if self.answers else 0)

    @property
    def n_frames(self) -> int:
        return len(self.answers) + 1

    @property
    def frame(self) -> int:
        last = len(self.answers)
        return last if self.view.step is None else min(self.view.step, last)

    def at_frame(self, index: int) -> Self:
        return self.viewing(step=index if index < len(self.answers) else None, node=None)

    def html(self, canvas: Canvas) -> Html:
        tree, lineage = self.study.tree, self.leaf.lineage
        node = lineage[self.frame]
        position = (
            "The leaf" if node.is_leaf else f"Question {self.frame + 1} of {len(self.answers)}"
        )
        focus = (node.parent or node) if node.is_leaf else node
        drawing = self.tree_panel(
            tree,
            tree,
            ROOM,
            focus=focus.id if self.view.node is None else self.view.node,
            ringed=node.id,
            lit=[each.id for each in lineage[: self.frame + 2]],
        )
        asked = None if node.is_leaf else node.rule.feature
        form = panel(
            "The case",
            self._picker(),
            case_form(tree.data, self.case, features_used(tree), asked),
            tools=button("Clear", action("clear"), title="Leave every value blank"),
        )
        return div(
            "screen",
            div("bar", transport(self.frame, self.n_frames, position)),
            sentence(self._conclusion() if node.is_leaf else self.answers[self.frame].sentence),
            div(
                "row",
                div("beside case", form, self._prediction(node)),
                drawing,
                self._map(canvas, node, asked),
            ),
        )

    def _map(self, canvas: Canvas, node: Node, asked: int | None) -> Html:
        plane = self.plane(node, asked, self.case)
        for along in plane.axes:
            if along.feature.levels and self.case[along.index] == UNSEEN:
                reason = f"The map has no place for this case's new level of {along.feature.name}."
                return panel("The map", div("empty", reason))
        cut = None if node.is_leaf else node.rule
        return self.map_panel(canvas, node, plane, cut=cut, case=self.case)

    def _picker(self) -> Html:
        names = list(self.groups)
        group = self._group
        chosen = BLANK if self.is_typed or group is None else names.index(group)
        own = "Your own case" if self.is_typed else "Row in the gap"
        options = [*([(BLANK, own)] if chosen == BLANK else []), *enumerate(names)]
        return div(
            "picker",
            chooser("Kind of row", action("group"), options, chosen),
            button("‹", action("move", by=-1), aria_label="Previous row", title="Previous row"),
            tag(
                "input", type="text", inputmode="numeric", aria_label="Row number",
                value="" if self.is_typed else self.row + 1, placeholder="row",
                data_act=action("row"),
            ),
            button("›", action("move", by=1), aria_label="Next row", title="Next row"),
        )  # fmt: skip

    @property
    def _group(self) -> str | None:
        return next((name for name, rows in self.groups.items() if self.row in rows), None)

    def _conclusion(self) -> str:
        leaf, data, problem = self.leaf, self.study.train, self.workspace.problem
        said, rows = prediction_text(leaf), counted(leaf.n_rows, "training row")
        if data.classes:
            votes = int(leaf.counts.max())
            sentences = [
                f"The tree predicts {said}: the class of {votes:,} of the {rows} in leaf "
                f"{leaf.number} ({percent(votes / leaf.n_rows)})."
            ]
            if leaf.n_rows == 1:
                sentences = [
                    f"The tree predicts {said}: the class of the only training row in leaf "
                    f"{leaf.number}, which is thin evidence."
                ]
            if (leaf.counts == votes).sum() > 1:
                sentences.append("That is a tie, which goes to the class listed first.")
        else:
            sentences = [
                f"The tree predicts {said}: the mean {data.target} of the {rows} in leaf "
                f"{leaf.number}."
            ]
        if problem.log_target:
            original = amount(math.exp(leaf.prediction))
            sentences.append(f"With the logarithm undone, {problem.target} is {original}.")
        return " ".join([*sentences, self._truth()]).strip()

    def _truth(self) -> str:
        data = self.study.train
        if self.is_typed or self._group == "Row with no target":
            return ""
        actual = self.study.frame[self.workspace.problem.target].iloc[self.row]
        if self.workspace.problem.log_target:
            return f"The truth is {number_text(math.exp(actual), 6)}."
        if not data.classes:
            return f"The truth is {number_text(actual, 6)}."
        if label_text(actual) == prediction_text(self.leaf):
            return "That is right."
        return f"That is wrong: the truth is {label_text(actual)}."

    def _prediction(self, node: Node) -> Html:
        rows = counted(node.n_rows, "training row")
        title = f"Leaf {node.number}: {rows}" if node.is_leaf else f"So far: {rows}"
        lines: list[list[Content]]
        if self.palette.names:
            heads = ["Class", "Probability"]
            lines = [
                [self.palette.label(k, 14), meter(share, percent(share))]
                for k in np.argsort(-node.counts, kind="stable").tolist()
                if (share := node.counts[k] / node.n_rows) or len(node.counts) <= 4
            ]
        else:
            heads, values = ["", span("", self.study.train.target)], node.tree.data.y[node.rows]
            low, high = (amount(end, np.ptp(values)) for end in (values.min(), values.max()))
            lines = [["Mean", tag("b", prediction_text(node))], ["Range", f"{low} to {high}"]]
        table = div("scroll", listing(heads, lines, texts=[1]), tabindex=0)
        return panel(title, table, class_="belief")

    def _at_row(self, row: int) -> Self:
        return self.viewing(row=int(row), typed=(), step=None, node=None)

    def with_case(self, case: Floats) -> Self:
        return self.viewing(typed=as_typed(self.study.train, case), step=None, node=None)

    def on_group(self, value: int) -> Self:
        return self if value == BLANK else self._at_row(list(self.groups.values())[value][0])

    def on_move(self, by: int) -> Self:
        """To the next row of the same kind."""
        rows = self.groups.get(self._group or "", np.arange(len(self.study.frame)))
        return self._at_row(rows[(np.searchsorted(rows, self.row) + by) % len(rows)])

    def on_row(self, value: str) -> Self:
        number, count = typed_number(value), len(self.study.frame)
        if not 1 <= number <= count or number % 1:
            raise InputError(f"There is no row “{value}”. Type a number from 1 to {count:,}.")
        return self._at_row(int(number) - 1)

    def on_type(self, feature: int, value: str) -> Self:
        data = self.study.train
        check_typed(data.features[feature], value)
        case = self.case.copy()
        is_code = means_missing(self.study, data.features[feature], value)
        case[feature] = math.nan if is_code else typed_value(data.features[feature], value)
        return self.with_case(case)

    def on_level(self, feature: int, value: int) -> Self:
        case = self.case.copy()
        case[feature] = math.nan if value == BLANK else value
        return self.with_case(case)

    def on_clear(self) -> Self:
        return self.with_case(np.full_like(self.case, math.nan))
