"""A node's candidates as a table for people to read."""

import numpy as np
import pandas as pd

from treecore.cart.candidates import Candidates
from treecore.explain.arithmetic import IMPURITY_NAMES, amount

MOST_ROWS = 10_000


def candidate_frame(candidates: Candidates, feature: int | None) -> pd.DataFrame:
    """Best first. The index is each candidate's own."""
    indices = np.arange(len(candidates))[
        slice(None) if feature is None else candidates.spans[feature]
    ]
    best = indices[np.argsort(-candidates.score[indices], kind="stable")[:MOST_ROWS]]
    frame = candidates.to_frame(best).drop(columns=["threshold", "allowed"])
    for name in frame.filter(like="child_"):
        frame[name] = [" | ".join(map(_child_text, children[:12])) for children in frame[name]]
    impurity = IMPURITY_NAMES[candidates.settings.criterion_for(candidates.data.task)]
    headings = {
        "gain_ratio": "gain ratio",
        "child_rows": "rows in each child",
        "child_impurities": f"{impurity} of each child",
        "child_counts": "class counts in each child",
        "child_means": "mean of each child",
        "why_not": "why it is not allowed",
    }
    return frame.drop(columns=["why_not"] if candidates.allowed[best].all() else []).rename(
        columns=headings
    )


def _child_text(value: float | list[int]) -> str:
    return " · ".join(map(str, value)) if isinstance(value, list) else amount(value)
