"""The ROC, gains, lift and profit curves, each with the point that a threshold leads to."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from treecore.cart.arrays import Floats
from treecore.figures.errors import error_line
from treecore.figures.picture import Figure, Spec, axis
from treecore.scoring.curves import Curves, Payoffs

MOST_POINTS_DRAWN = 400
CALLED = "rows called positive"


class Kind(NamedTuple):
    title: str
    across: str
    up: str
    meaning: str


KINDS = {
    "roc": Kind(
        "ROC",
        "false positive rate",
        "true positive rate",
        "Positives found against false alarms: the top left is best. "
        "AUC is the area under the curve, from 0.5 for guessing to 1.",
    ),
    "gains": Kind(
        "Gains",
        CALLED,
        "positives found",
        "Take the likeliest rows first: how soon are the positives found?",
    ),
    "lift": Kind(
        "Lift",
        CALLED,
        "lift",
        "A lift of 2 means twice as many positives as in rows picked at random.",
    ),
    "profit": Kind(
        "Profit",
        CALLED,
        "profit per 100 rows",
        "What acting on the rows called positive would earn, at your values.",
    ),
}


def curve_points(kind: str, curves: Curves, payoffs: Payoffs) -> tuple[Floats, Floats] | None:
    """None where the curve is undefined."""
    across = curves.false_positive_rate if kind == "roc" else curves.share_called
    up = curves.lift if kind == "lift" else curves.true_positive_rate
    if kind == "profit":
        up = 100 * curves.profit(payoffs) / max(curves.n_rows, 1)
    return None if across is None or up is None else (across, up)


def curve_figure(
    kind: str, sides: Mapping[str, Curves], payoffs: Payoffs, threshold: float, has_key: bool
) -> Figure | None:
    """`sides` are named "train" and "test"."""
    traces: list[Spec] = []
    now: list[tuple[float, float]] = []
    guess: list[float] = []
    for name, curves in sides.items():
        if points := curve_points(kind, curves, payoffs):
            across, up = points
            traces += _lines(kind, name, across, up)
            at = curves.point_at(threshold)
            now += [(float(across[at]), float(up[at]))] if np.isfinite(up[at]) else []
            guess = [1.0, 1.0] if kind == "lift" else up[[0, -1]].tolist()
    if not traces:
        return None
    guessing = {
        "type": "scatter", "mode": "lines", "name": "guessing", "x": [0, 1], "y": guess,
        "line": {"width": 1, "dash": "dash"}, "hoverinfo": "skip",
    }  # fmt: skip
    ring = {
        "type": "scatter", "mode": "markers", "name": "threshold", "hoverinfo": "skip",
        "x": [x for x, _ in now], "y": [y for _, y in now], "cliponaxis": False,
        "marker": {"symbol": "circle-open", "size": 16, "line": {"width": 3}},
    }  # fmt: skip
    shares = {"tickformat": ".0%", "hoverformat": ".1%", "range": [-0.03, 1.03]}
    upright = shares if kind in ("roc", "gains") else {"hoverformat": ".2f", "rangemode": "tozero"}
    named = KINDS[kind]
    layout = {
        "xaxis": axis(named.across, fixedrange=True, **shares),
        "yaxis": axis(named.up, fixedrange=True, **upright),
        "showlegend": has_key,
        "legend": {"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom"},
    }
    places = " and ".join(f"{y:.3g} at {x:.0%}" for x, y in now) or "no point"
    description = f"{named.title}: {named.up} against {named.across}. At this threshold: {places}."
    return Figure([guessing, *traces, ring], layout, description)


def _lines(kind: str, name: str, across: Floats, up: Floats) -> list[Spec]:
    drawn = np.unique(np.linspace(0, len(up) - 1, MOST_POINTS_DRAWN).round().astype(np.intp))
    line: Spec = error_line(name, across[drawn], up[drawn]) | {
        "hovertemplate": "%{y} at %{x}<extra>" + name + "</extra>",
    }
    if kind != "lift":
        return [line]
    # Part of a leaf finds its fair share of the leaf's positives, which bends the lift.
    fine = np.union1d(np.linspace(0.005, 1, 200), across[drawn][1:])
    found = np.interp(fine, across, np.nan_to_num(up) * across)
    bent = error_line(name, fine, found / fine) | {"hoverinfo": "skip"}
    marker = line["marker"] | {"color": line["line"]["color"]}
    marks = line | {"mode": "markers", "showlegend": False, "marker": marker}
    return [bent, marks] if "markers" in line["mode"] else [bent]
