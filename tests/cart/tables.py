"""Tables to grow on, and a plain description of a tree to compare."""

from pathlib import Path

import numpy as np
import pandas as pd

from treecore import Dataset, grow
from treecore.cart.wording import rule_text

ROOT = Path(__file__).parents[2]


def sample(name):
    return pd.read_csv(ROOT / "datasets" / f"{name}.csv")


def dataset(frame, task=None):
    """The last column is the target."""
    return Dataset.from_frame(frame, frame.columns[-1], task=task)


def tree_of(settings=None, **columns):
    return grow(dataset(pd.DataFrame(columns)), settings)


def random_frame(seed, classes, rows=60, missing=0.15, levels=5):
    """Synthetic, with every kind of feature. No classes means a numeric target."""
    random = np.random.default_rng(seed)
    smooth, (few, level, rank) = random.normal(size=rows), random.integers(0, 4, (3, rows))
    level = (level + random.integers(0, levels, rows) ** 2) % levels
    frame = pd.DataFrame(
        {
            "smooth": smooth,
            "level": [f"l{code:02}" for code in level],
            "few": few,
            "rank": pd.Categorical.from_codes(rank, ["low", "mid", "high", "top"], ordered=True),
            "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(0, 9, rows), "D"),
            "flag": random.choice(["no", "yes"], rows),
        }
    )
    gaps = random.random(frame.shape) < missing * random.integers(0, 2, frame.shape[1])
    y = smooth + level % 2 + (few == rank) + random.normal(size=rows)
    labels = [f"c{k:02}" for k in pd.qcut(y, classes, False)] if classes else y.round(seed % 3)
    return frame.mask(gaps).assign(y=labels)


def random_data(seed, classes, **shape):
    task = "classification" if classes else "regression"
    return dataset(random_frame(seed, classes, **shape), task)


def question(node):
    return None if node.is_leaf else rule_text(node.feature, node.rule)


def outline(tree):
    return {
        node.path: (question(node), node.n_rows, node.counts.tolist(), round(node.prediction, 9))
        for node in tree.walk()
    }
