"""Cross-validation and tuning against scikit-learn's GridSearchCV and rpart, on the same folds.

    python -m benchmarks.validation

Times are the least CPU time of several interleaved runs on one core.
It fails if a target is missed.
"""

import shutil
import subprocess
import sys
import time
from collections.abc import Callable

import numpy as np
import pandas as pd
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from treecore import Dataset, Settings, cross_validate
from treecore.paths import DATASETS
from treecore.scoring.folds import make_folds
from treecore.scoring.tuning import CPS, DEPTHS, tune

REPEATS = 3
R_TIMER = """
library(rpart)
rows <- read.csv(commandArgs(TRUE)[1], stringsAsFactors = TRUE, na.strings = "")
rows <- rows[!is.na(rows[[ncol(rows)]]), ]
formula <- reformulate(".", names(rows)[ncol(rows)])
job <- function() for (depth in as.integer(commandArgs(TRUE)[-1]))
  rpart(formula, rows, minsplit = 2, minbucket = 1, cp = 0, maxdepth = depth, xval = 10)
cat(min(replicate(5, sum(system.time(job())[1:2]))))
"""


def load(name: str, target: str) -> Dataset:
    return Dataset.from_frame(pd.read_csv(DATASETS / f"{name}.csv"), target)


def cpu_seconds(job: Callable[[], object]) -> float:
    start = time.process_time()
    job()
    return time.process_time() - start


def rpart_time(name: str, depths: tuple[int, ...]) -> str:
    """One cross-validated fit for each depth, which covers every cp."""
    if not shutil.which("Rscript"):
        return "not installed"
    command = ["Rscript", "-", str(DATASETS / f"{name}.csv"), *map(str, depths)]
    return f"{float(subprocess.check_output(command, input=R_TIMER, text=True)) * 1000:.0f} ms"


def compare(
    title: str, data: Dataset, ours: Callable[[], object], search: GridSearchCV, target: int
) -> bool:
    # Level codes stand in for categories, which is the least work that scikit-learn can be given.
    jobs = ours, lambda: search.fit(data.columns.T, data.y)
    mine, theirs = np.min([[cpu_seconds(job) for job in jobs] for _ in range(REPEATS)], axis=0)
    print(f"{title}\n  Treecore      {mine * 1000:.0f} ms")
    print(f"  GridSearchCV  {theirs * 1000:.0f} ms ({theirs / mine:.1f}×; the target is {target}×)")
    return bool(theirs / mine >= target)


def main() -> int:
    titanic, hitters = load("titanic", "outcome"), load("hitters", "Salary")
    settings = Settings.sklearn()
    alphas = np.unique(cross_validate(titanic, settings).path.alpha)
    path_is_fast = compare(
        f"Titanic: 10 folds, {len(alphas)} alphas",
        titanic,
        lambda: cross_validate(titanic, settings).to_frame(),
        GridSearchCV(DecisionTreeClassifier(), {"ccp_alpha": alphas}, cv=make_folds(titanic)),
        target=5,
    )
    print(f"  rpart         {rpart_time('titanic', (30,))}")
    grid = {"max_depth": DEPTHS, "ccp_alpha": np.array(CPS) * hitters.y.var()}
    grid_is_fast = compare(
        "Hitters: 10 folds, 5 depths × 5 values of cp",
        hitters,
        lambda: tune(hitters, settings).to_frame(),
        GridSearchCV(DecisionTreeRegressor(), grid, cv=make_folds(hitters), refit=False),
        target=2,
    )
    print(f"  rpart         {rpart_time('hitters', DEPTHS)}")
    return 0 if path_is_fast and grid_is_fast else 1


if __name__ == "__main__":
    sys.exit(main())
