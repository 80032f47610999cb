"""Confusion matrices, and their counterpart for numbers: predicted against actual."""

from collections.abc import Callable

import numpy as np

from treecore.cart.arrays import Ints
from treecore.explain.arithmetic import amount, percent
from treecore.figures.markup import Html, div, tag, toggle
from treecore.figures.palette import COLOURS, Palette
from treecore.figures.picture import Figure, axis
from treecore.figures.plane_map import MOST_POINTS
from treecore.scoring.metrics import Scores

MOST_CLASSES_NAMED = 6  # above this, column heads stand upright


def confusion_table(
    confusion: Ints,
    palette: Palette,
    as_shares: bool = False,
    on_click: Callable[[int, int], str] | None = None,
    chosen: tuple[int, int] | None = None,
    labels: list[Html] | None = None,
) -> Html:
    """Rows are the truth. Right answers lie on the diagonal, in bold."""
    count = len(confusion)
    labels = labels or [palette.label(k, 14) for k in range(count)]
    rows = []
    for truth, counts in enumerate(confusion.tolist()):
        total, cells = sum(counts), []
        for predicted, number in enumerate(counts):
            text = (percent(number / total) if total else "–") if as_shares else f"{number:,}"
            story = (
                f"{number:,} really {palette.names[truth]}, predicted {palette.names[predicted]}"
            )
            if on_click and number:
                is_chosen = chosen == (truth, predicted)
                text = toggle(text, on_click(truth, predicted), is_chosen, aria_label=story)
            kind = "right" if truth == predicted else "wrong" if number else "none"
            style = f"--share:{number / total:.2f}" if number else None
            cells.append(tag("td", text, class_=kind, style=style, title=story if number else None))
        side = tag("th", div("", "Truth"), rowspan=count, class_="side") if not truth else None
        rows.append(tag("tr", side, tag("th", labels[truth], scope="row"), cells))
    corner = tag("td", colspan=2)
    head = [
        tag("tr", corner, tag("th", "Predicted", colspan=count, class_="over")),
        tag("tr", corner, (tag("th", label, scope="col") for label in labels)),
    ]
    size = "matrix many" if count > MOST_CLASSES_NAMED else "matrix"
    return div("scroll", tag("table", tag("thead", head), tag("tbody", rows), class_=size))


def score_text(scores: Scores, decimals: int = 1) -> str:
    """The accuracy, or the RMSE."""
    if scores.error is None:
        return "no rows"
    return amount(scores.error) if scores.accuracy is None else percent(scores.accuracy, decimals)


def predicted_against_actual(scores: Scores, palette: Palette) -> Figure:
    actual, count = scores.data.y, scores.data.n_rows
    rows = np.random.default_rng(0).choice(count, min(count, MOST_POINTS), replace=False)
    low, high = actual.min(initial=palette.low), actual.max(initial=palette.high)
    sample = f" ({len(rows):,} of {count:,} rows drawn)" if len(rows) < count else ""
    points = {
        "type": "scatter",
        "mode": "markers",
        "x": actual[rows],
        "y": scores.predicted[rows],
        "marker": {"color": COLOURS[0], "opacity": 0.6, "size": 6},
        "hovertemplate": "actual %{x}<br>predicted %{y}<extra></extra>",
    }
    ends = [float(low), float(high)]
    exact = {"type": "scatter", "mode": "lines", "x": ends, "y": ends, "hoverinfo": "skip"}
    return Figure(
        [points, exact | {"line": {"width": 1, "dash": "dash"}}],
        {"xaxis": axis(f"actual{sample}"), "yaxis": axis("predicted")},
        f"Predicted against actual {scores.data.target}. On the dashed line they are equal.",
    )
