"""Desks with trees of every awkward kind."""

import numpy as np
import pandas as pd

from tests.desks import mixed_frame, sample, uploaded
from treecore import Settings
from treecore.work.workspace import OwnSplit


def by_hand():
    desk = sample("penguins")
    own = OwnSplit((), "bill_length_mm", 50.0, by_student=True)
    desk.change(desk.workspace.with_own((own,), by_hand=True))
    return desk


def dated():
    frame = mixed_frame(2, classes=2)
    frame.insert(0, "day", pd.date_range("2020-01-01", periods=len(frame)))
    frame.loc[100:, "y"] = "k0"
    return uploaded(frame, features=("day", "c"))


DESKS = {
    "regression with surrogates": lambda: uploaded(mixed_frame(0, classes=0), Settings.rpart()),
    "thirty classes": lambda: uploaded(mixed_frame(0, classes=30), Settings(max_depth=5)),
    "one class": lambda: uploaded(mixed_frame(0, classes=1)),
    "one value": lambda: uploaded(mixed_frame(0).assign(y=2.5)),
    "no test rows, many children": lambda: sample("tennis", Settings.id3()),
    "a single leaf": lambda: sample("iris", Settings(max_depth=0)),
    "one number": lambda: sample("hitters", features=("Years",)),
    "one category": lambda: uploaded(mixed_frame(0), features=("c",)),
    "no gain": lambda: uploaded(
        "a,b,y / 0,0,p / 0,1,q / 1,0,q / 1,1,p", Settings.sklearn(max_depth=1)
    ),
    "an empty feature": lambda: uploaded(mixed_frame(0).assign(a=np.nan), features=("a", "c")),
    "dates, and a test set of one class": dated,
    "by hand": by_hand,
}
