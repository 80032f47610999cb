"""The rows in one cell of a confusion matrix, and the leaves that they fell in."""

import numpy as np

from treecore.cart.tree import Tree
from treecore.cart.wording import value_text
from treecore.explain.arithmetic import counted
from treecore.explain.regions import features_used
from treecore.explain.rules import conditions_text
from treecore.figures.listing import listing, page_of, pager
from treecore.figures.markup import Content, Html, div, panel, shorten, span
from treecore.scoring.metrics import Outcome

ROWS_ON_A_PAGE, MOST_LEAVES, MOST_COLUMNS = 50, 30, 20


def cell_panels(
    tree: Tree, outcome: Outcome, truth: int, predicted: int, page: int, tools: Content
) -> list[Html]:
    data, rows = outcome.data, outcome.rows_in(truth, predicted)
    asked = features_used(tree)
    columns = list(dict.fromkeys([*asked, *range(len(data.features))]))[:MOST_COLUMNS]
    table = listing(
        ["Row", "Leaf", *(_short(data.features[f].name) for f in columns)],
        (
            [
                f"{data.source_rows[row] + 1:,}",
                tree.node(outcome.leaf[row]).number,
                *(_short(value_text(data.features[f], data.columns[f, row])) for f in columns),
            ]
            for row in rows[page_of(len(rows), ROWS_ON_A_PAGE, page)]
        ),
    )
    leaves, counts = np.unique(outcome.leaf[rows], return_counts=True)
    fullest = np.argsort(-counts, kind="stable")[:MOST_LEAVES]
    nodes = map(tree.node, leaves[fullest])
    places = listing(
        ["Leaf", "Its conditions", "Rows"],
        (
            [node.number, conditions_text(node), f"{count:,}"]
            for node, count in zip(nodes, counts[fullest].tolist(), strict=True)
        ),
        texts=[1],
    )
    where = f"In {counted(len(leaves), 'leaf', 'leaves')}"
    if len(fullest) < len(leaves):
        where = f"In {len(leaves):,} leaves, of which these hold the most"
    really, said = (shorten(data.class_names[k], 24) for k in (truth, predicted))
    return [
        panel(
            f"{counted(len(rows), 'row')}: really {really}, predicted {said}",
            div("scroll", table, tabindex=0),
            tools=pager(len(rows), ROWS_ON_A_PAGE, page),
        ),
        panel(where, div("scroll", places, tabindex=0), tools=tools),
    ]


def _short(text: str) -> Html:
    return span("label", shorten(text, 24), title=text)
