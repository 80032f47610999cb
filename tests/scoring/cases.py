"""Tables and trees that the tests of scoring and of exports share."""

import numpy as np
import pandas as pd

from treecore import Dataset, Settings, grow, train_test_split
from treecore.cart.rules import Rule
from treecore.paths import DATASETS
from treecore.tables.samples import SAMPLES

PRESETS = {
    "default": Settings(),
    "sklearn": Settings.sklearn(),
    "rpart": Settings.rpart(min_split=6, cp=0.0),
    "id3": Settings.id3(),
    "id3 with surrogates": Settings.id3(missing="surrogates"),
}
NUMBER, CATEGORY, TARGET = 'say "hi"\nthere', "it's\\ a\r\n{name}", '=y """'
LEVELS = ["=1+1", "'=quoted", 'two\nlines"', "NA", "é\\'", "-5", "@at"]
SIZES = pd.CategoricalDtype(["small", "medium", "large", "+huge"], ordered=True)


def sample(key, features=None):
    return Dataset.from_frame(pd.read_csv(DATASETS / f"{key}.csv"), SAMPLES[key].target, features)


def fitted(key, settings, features=None):
    """A tree on a sample's training rows, and the test rows."""
    train, test, _ = train_test_split(sample(key, features))
    return grow(train, settings), test


def awkward_frame(seed, n_rows=120, task="classification", new=False):
    """Every kind of column, blanks, and names that need escaping. `new` adds unseen levels."""
    random = np.random.default_rng(seed + 1000 * new)
    level = random.integers(len(LEVELS) + new, size=n_rows)
    number = random.normal(size=n_rows) + level / 3
    size = np.clip(np.round(number + random.normal(size=n_rows) / 2), 0, 3).astype(int)
    hours = np.round(3 * number + random.normal(size=n_rows)) * 24
    hours += new * random.integers(4, size=n_rows) * 6
    signal = number + level % 3 + random.normal(size=n_rows)
    frame = pd.DataFrame(
        {
            NUMBER: number,
            CATEGORY: np.array([*LEVELS, "unseen"])[level],
            "size": pd.Categorical.from_codes(size, dtype=SIZES),
            "when": pd.Timestamp("2024-03-01") + pd.to_timedelta(hours, unit="h"),
            "count": random.integers(9, size=n_rows) / 2 if new else size + level % 2,
            "flag": pd.array(signal + random.normal(size=n_rows) > 2, dtype="boolean"),
        }
    )
    if new:
        frame["size"] = frame["size"].astype(object).mask(random.random(n_rows) < 0.1, "tiny")
    # Some columns are complete in training, so that no side is learned for their blanks.
    shares = np.full(6, 0.35) if new else random.choice([0, 0.1, 0.3], size=6)
    frame = frame.mask(random.random(frame.shape) < shares)
    classes = np.array(["-low", 'mid"\n', "high'"])[np.digitize(signal, [1.2, 2.8])]
    frame[TARGET] = classes if task == "classification" else signal
    return frame


def awkward_trees(seed, settings):
    """Whole, cut, half-grown and hand-split trees, each with new rows to try it on."""
    for task in ("classification", "regression"):
        if task == "regression" and settings.criterion:
            continue
        data = Dataset.from_frame(awkward_frame(seed, task=task), TARGET, time=False)
        new = awkward_frame(seed, 150, task, new=True)
        tree = grow(data, settings)
        own = grow(data, settings, own={(): Rule(0, 1.0)}).to_depth(4)
        for view in (tree, tree.after_steps(4), tree.cut([1]), tree.to_depth(0), own):
            yield view, new
