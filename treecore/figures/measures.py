"""The figures that sum up a set of predictions, each with what it means."""

from collections.abc import Sequence

import numpy as np

from treecore.explain.arithmetic import amount, fixed, percent
from treecore.figures.listing import listing
from treecore.figures.markup import Content, Html, div, span, tag
from treecore.figures.palette import COLOURS, Palette
from treecore.figures.picture import Figure, axis, level_line
from treecore.figures.plane_map import MOST_POINTS
from treecore.scoring.metrics import Ratio, Scores, class_scores

_CLASS_MEASURES = (
    ("Precision", "of the rows predicted so, how many really are"),
    ("Recall", "of the rows that really are, how many were found"),
    ("F1", "the two in one figure"),
)


def headline(scores: Scores, is_test: bool) -> Html:
    """Accuracy and error rate, or RMSE, MAE and R², for at least one row."""
    rows, right = scores.data.n_rows, scores.n_correct
    if interval := scores.accuracy_interval:
        low, high = (percent(end) for end in interval)
        return div(
            "measures",
            _measure("Accuracy", percent(right / rows, 1), f"{right:,} of {rows:,} right"),
            _measure("Error rate", percent(1 - right / rows, 1), f"{rows - right:,} wrong"),
            _measure("95% interval", f"{low} to {high}", "plausible accuracy on new rows")
            if is_test
            else None,
        )
    explained = _measure("R²", "undefined", "the actual values are all the same")
    if scores.r2 is not None:
        meaning = "1 is perfect, 0 is like the mean"
        explained = _measure("R²", fixed(round(scores.r2, 3), 3), meaning)
    return div(
        "measures",
        _measure("RMSE", amount(scores.rmse or 0.0), "big errors count for more"),
        _measure("MAE", amount(scores.mae or 0.0), "the average error"),
        explained,
    )


def _measure(name: str, value: str, meaning: str) -> Html:
    return div("measure", div("", name, " ", tag("b", value)), div("aside", meaning))


def class_score_table(scores: Scores, palette: Palette, is_worked: bool) -> Html:
    rows: list[list[Content]] = []
    reasons: list[str] = []
    for place, each in enumerate(class_scores(scores.confusion, palette.names)):
        hits = each.precision.numerator
        called, actual = each.precision.denominator, each.recall.denominator
        worked = (
            (each.precision, f"{hits:,} ÷ {called:,}"),
            (each.recall, f"{hits:,} ÷ {actual:,}"),
            (each.f1, f"2 × {hits:,} ÷ ({called:,} + {actual:,})"),
        )
        rows.append([palette.label(place), *(_ratio(r, is_worked and sum_) for r, sum_ in worked)])
        reasons += filter(None, (ratio.why_undefined for ratio, _ in worked))
    heads = [[tag("b", name), div("", meaning)] for name, meaning in _CLASS_MEASURES]
    notes = (div("aside meaning", reason) for reason in reasons)
    return div("scroll", listing(["Class", *heads], rows), notes, tabindex=0)


def _ratio(ratio: Ratio, arithmetic: str | bool) -> Html:
    text = "undefined" if ratio.value is None else percent(ratio.value, 1)
    working = span("formula", f"{arithmetic} = ") if arithmetic else None
    return span("label", working, text, title=ratio.why_undefined or None)


def residual_plot(scores: Scores, beside: Sequence[Scores]) -> Figure:
    """On the same scale as the plots `beside` it."""
    count = scores.data.n_rows
    rows = np.random.default_rng(0).choice(count, min(count, MOST_POINTS), replace=False)
    reach = 1.08 * max(float(np.abs(other.residuals).max(initial=0)) for other in beside) or 1.0
    sample = f" ({len(rows):,} of {count:,} rows drawn)" if len(rows) < count else ""
    points = {
        "type": "scatter",
        "mode": "markers",
        "x": scores.predicted[rows],
        "y": scores.residuals[rows],
        "marker": {"color": COLOURS[0], "opacity": 0.6, "size": 6},
        "hovertemplate": "predicted %{x}<br>residual %{y}<extra></extra>",
    }
    layout = {
        "xaxis": axis(f"predicted: each column of points is a leaf{sample}"),
        "yaxis": axis("residual", range=[-reach, reach]),
        "shapes": [level_line(0, width=1, dash="dash")],
    }
    low, high = amount(scores.residuals.min()), amount(scores.residuals.max())
    return Figure([points], layout, f"Residuals against predictions, from {low} to {high}.")
