"""Growth beside scikit-learn and rpart, on synthetic tables.

    python -m benchmarks.growth [growth] [shapes] [uses] [memory]

Each time is the least CPU time of a few turns, taken in alternation. Ours includes
`Dataset.from_frame`. rpart runs when Rscript is found, with no cross-validation, and with no
surrogates or runners-up except beside the rpart preset.
"""

import argparse
import shutil
import subprocess
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from treecore import Dataset, Settings, grow, pruning_path

TURNS = 3
TARGETS = {"2 classes": 2, "5 classes": 5, "regression": 0}
RPART = """
library(rpart)
given <- commandArgs(TRUE)
n <- as.integer(given[2:5])
table <- as.data.frame(matrix(readBin(given[1], "double", n[1] * n[2]), n[1], byrow = TRUE))
names(table)[n[2]] <- "y"
if (n[3]) table$y <- factor(table$y)
control <- rpart.control(xval = 0)
if (n[4]) control <- rpart.control(
  minsplit = 2, minbucket = 1, cp = -1e-9 * (n[4] < 30), maxdepth = n[4],
  xval = 0, maxcompete = 0, maxsurrogate = 0)
cat(min(replicate(2, sum(system.time(rpart(y ~ ., table, control = control))[1:2]))))
"""


def table(rows: int, classes: int, columns: int = 20) -> pd.DataFrame:
    """Five of the columns bear on the target, with noise. No classes means a numeric target."""
    random = np.random.default_rng(0)
    x = random.normal(size=(rows, columns))
    y = x[:, 0] + x[:, 1] * x[:, 2] + np.sin(2 * x[:, 3]) + x[:, 4] / 2
    y += random.normal(size=rows) / 2
    frame = pd.DataFrame(x).add_prefix("x")
    return pd.concat(
        [frame, pd.Series(pd.qcut(y, classes, False) if classes else y, name="y")], axis=1
    )


def with_features(frame: pd.DataFrame, change: Callable[[pd.DataFrame], Any]) -> pd.DataFrame:
    return pd.concat([change(frame.drop(columns="y")), frame["y"]], axis=1)


def least_times(*jobs: Callable[[], object]) -> list[float]:
    least = [np.inf] * len(jobs)
    began, turns = time.process_time(), 0
    while turns < TURNS or time.process_time() - began < 0.5:
        turns += 1
        for number, job in enumerate(jobs):
            start = time.process_time()
            job()
            least[number] = min(least[number], time.process_time() - start)
    return least


def has_classes(frame: pd.DataFrame) -> bool:
    return bool(frame["y"].dtype != float)


def dataset(frame: pd.DataFrame) -> Dataset:
    task = "classification" if has_classes(frame) else "regression"
    return Dataset.from_frame(frame, "y", task=task)


def reference(frame: pd.DataFrame, settings: Settings) -> Any:
    model = DecisionTreeClassifier() if has_classes(frame) else DecisionTreeRegressor()
    return model.set_params(
        criterion=settings.criterion or model.criterion,
        max_depth=settings.max_depth,
        max_leaf_nodes=settings.max_leaves,
        random_state=0,
    )


def rpart_time(frame: pd.DataFrame, depth: int) -> float:
    """Depth 0 stands for rpart's defaults."""
    if not shutil.which("Rscript"):
        return np.nan
    with tempfile.TemporaryDirectory() as folder:
        cells, script = Path(folder, "cells"), Path(folder, "time.R")
        frame.to_numpy(dtype=float).tofile(cells)
        script.write_text(RPART)
        numbers = (*frame.shape, int(has_classes(frame)), depth)
        return float(subprocess.check_output(["Rscript", script, cells, *map(str, numbers)]))


def report(name: str, ours: float, sklearn: float = np.nan, rpart: float = np.nan) -> None:
    others = (
        "" if np.isnan(theirs) else f"{theirs * 1000:,.1f} ms ({theirs / ours:.1f}×)"
        for theirs in (sklearn, rpart)
    )
    print(
        "| {:44} | {:10,.1f} ms | {:>20} | {:>20} |".format(name, ours * 1000, *others), flush=True
    )


def compare(name: str, frame: pd.DataFrame, settings: Settings, rpart: bool = False) -> None:
    # scikit-learn has no categories, so it is given their codes: a much smaller search.
    x = frame.drop(columns="y").apply(lambda c: c.factorize()[0] if c.dtype == "str" else c)
    cells, y, model = x.to_numpy(dtype=float), frame["y"].to_numpy(), reference(frame, settings)
    times = least_times(lambda: grow(dataset(frame), settings), lambda: model.fit(cells, y))
    report(name, *times, rpart_time(frame, settings.max_depth or 30) if rpart else np.nan)


def growth() -> None:
    for rows in (10_000, 100_000):
        for target, classes in TARGETS.items():
            for depth in (6, None):
                name = f"{rows:,} × 20, {target}, depth {depth or 'unlimited'}"
                # For a full regression tree, rpart's time is nearly all its table of cp values.
                compare(
                    name, table(rows, classes), Settings(max_depth=depth), bool(classes or depth)
                )
    frame = table(100_000, 2)
    (ours,) = least_times(lambda: grow(dataset(frame), Settings.rpart()))
    report("100,000 × 20, 2 classes, rpart preset", ours, rpart=rpart_time(frame, 0))


def shapes() -> None:
    frame, shallow = table(50_000, 2), Settings(max_depth=6)
    gaps = np.random.default_rng(1).random((len(frame), 20)) < 0.3

    def as_levels(count: int) -> Callable[[pd.DataFrame], Any]:
        return lambda x: x.apply(pd.qcut, q=count, labels=False).astype(str)

    compare("30 classes", table(50_000, 30), shallow)
    compare("Four decimals", with_features(frame, lambda x: x.round(4)), shallow)
    compare("Few distinct values", with_features(frame, lambda x: x.round()), shallow)
    compare("30% missing", with_features(frame, lambda x: x.mask(gaps)), shallow)
    compare("200 levels, 2 classes", with_features(frame, as_levels(200)), shallow)
    compare("12 levels, 5 classes", with_features(table(50_000, 5), as_levels(12)), shallow)
    compare("Entropy", frame, Settings("entropy", max_depth=6))
    compare("50 leaves, best first", frame, Settings(max_leaves=50))
    compare("5,000 × 500", table(5_000, 2, 500), shallow)
    compare("150 × 5, unlimited", table(150, 3, 5), Settings())
    compare("1,000 × 8, unlimited", table(1_000, 2, 8), Settings())
    chain = pd.DataFrame({"x": np.arange(2_000), "y": np.arange(2_000) % 2})
    compare("A chain 1,999 deep", chain, Settings())


def uses() -> None:
    frame = table(100_000, 2)
    x, y = frame.drop(columns="y"), frame["y"]
    for depth in (6, None):
        settings = Settings(max_depth=depth)
        tree, model = grow(dataset(frame), settings), reference(frame, settings).fit(x, y)
        times = least_times(lambda t=tree: t.predict(x), lambda m=model: m.predict(x))
        report(f"Predict 100,000 rows, {tree.n_leaves:,} leaves", *times)
    report("The root's candidates", *least_times(lambda: tree.steps[0].candidates.leaders))
    report(f"Pruning path, {tree.n_leaves:,} leaves", *least_times(lambda: pruning_path(tree)))


def memory() -> None:
    for target, classes in TARGETS.items():
        frame = table(1_000_000, classes)
        tracemalloc.start()
        start = time.process_time()
        grow(dataset(frame), Settings(max_depth=6))
        spent, peak = time.process_time() - start, tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        report(f"1,000,000 × 20, {target}: peak {peak / 1e6:.0f} MB", spent)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (growth, shapes, uses, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts), metavar="|".join(parts))
    names = parser.parse_args().parts
    print(f"| {'Work':44} | {'Treecore':>13} | {'scikit-learn':>20} | {'rpart':>20} |")
    for name in names:
        parts[name]()
