import os
import runpy
import shutil
import subprocess
import sys
from datetime import date

import numpy as np
import pandas as pd
import pytest

from tests.scoring.cases import PRESETS, TARGET, awkward_frame, awkward_trees, fitted, sample
from treecore import Dataset, Settings, grow, pruning_path
from treecore.cart.rules import Rule
from treecore.explain.printed import printed_form
from treecore.explain.programs import (
    TRAINING_FILE,
    python_function,
    rpart_script,
    sklearn_script,
    training_csv,
)
from treecore.scoring.metrics import outcome

needs_r = pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")


def exported(tree):
    scope = {}
    exec(python_function(tree), scope)
    return scope["predict"]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("preset", PRESETS)
def test_the_function_gives_the_trees_predictions(preset, seed):
    for tree, new in awkward_trees(seed, PRESETS[preset]):
        predict, expected = exported(tree), tree.predict(new).tolist()
        rows = new.to_dict("records")
        assert [predict(row) for row in rows] == expected
        assert [predict({k: v for k, v in r.items() if pd.notna(v)}) for r in rows] == expected
        as_text = [{k: str(v) if pd.notna(v) else None for k, v in r.items()} for r in rows]
        assert [predict(row) for row in as_text] == expected


def test_the_function_works_at_any_depth():
    frame = pd.DataFrame({"x": range(1100), "y": [0, 1] * 550})
    tree = grow(Dataset.from_frame(frame, "y"))
    assert tree.depth > 1000
    predict = exported(tree)
    assert [predict({"x": x}) for x in frame.x] == frame.y.tolist()


def test_the_function_needs_no_library(tmp_path):
    frame = pd.DataFrame({"day": pd.to_datetime(["2020-01-01", "2020-01-05"]), "y": [True, False]})
    tree = grow(Dataset.from_frame(frame, "y"))
    assert exported(tree)({"day": date(2020, 1, 3)}) is True
    script = tmp_path / "tree.py"
    script.write_text(python_function(tree) + "print(predict({'day': '2020-01-03T01:00'}))")
    assert subprocess.check_output([sys.executable, "-S", script], text=True) == "False\n"


@pytest.fixture
def run_sklearn(tmp_path, monkeypatch):
    def run(tree):
        (tmp_path / TRAINING_FILE).write_bytes(training_csv(tree))
        (tmp_path / "fit.py").write_text(sklearn_script(tree).text, encoding="utf-8")
        monkeypatch.chdir(tmp_path)
        return runpy.run_path("fit.py")

    return run


@pytest.fixture
def run_r(tmp_path):
    def run(tree, then=""):
        (tmp_path / TRAINING_FILE).write_bytes(training_csv(tree))
        (tmp_path / "fit.R").write_text(rpart_script(tree).text + then, encoding="utf-8")
        env = os.environ | {"LC_ALL": "C.UTF-8"}
        return subprocess.check_output(["Rscript", "fit.R"], cwd=tmp_path, env=env).decode()

    return run


def views(tree):
    path = pruning_path(tree)
    return tree, path.subtree(len(path) - 3), tree.to_depth(0)


@pytest.mark.parametrize(
    ("key", "features"), [("titanic", ["sex", "age", "fare"]), ("hitters", ["Years", "Hits"])]
)
def test_the_scikit_learn_script_fits_the_same_tree(run_sklearn, key, features):
    whole, _ = fitted(key, Settings.sklearn(min_leaf=0.05), features)
    for tree in (*views(whole), whole.to_depth(2), whole.cut(s.node.id for s in whole.steps[:1])):
        scope, expected = run_sklearn(tree), outcome(tree, tree.data).predicted
        predicted = scope["model"].predict(scope["X"].to_numpy()).tolist()
        assert scope["model"].get_n_leaves() == tree.n_leaves
        if tree.data.classes:
            assert predicted == [tree.data.class_names[k] for k in expected]
        else:
            assert predicted == pytest.approx(expected)


@pytest.mark.parametrize("preset", PRESETS)
def test_the_scikit_learn_script_recovers_awkward_names(run_sklearn, preset):
    for tree, _ in awkward_trees(1, PRESETS[preset]):
        scope, data = run_sklearn(tree), tree.data
        assert scope["y"].tolist() == [data.classes[y] if data.classes else y for y in data.y]
        kind = data.features[1]
        for code, level in enumerate(kind.levels):
            assert (scope["X"][f"{kind.name} is {level}"] == (data.columns[1] == code)).all()
        assert np.array_equal(scope["X"]["size"], data.columns[2], equal_nan=True)
        assert np.allclose(scope["X"]["when"] * 86_400, data.columns[3], equal_nan=True)


@needs_r
@pytest.mark.parametrize("key", ["titanic", "hitters"])
def test_the_rpart_script_prints_the_same_tree(run_r, key):
    for tree in views(fitted(key, Settings.rpart())[0]):
        assert run_r(tree) == printed_form(tree)


@needs_r
@pytest.mark.parametrize("task", ["classification", "regression"])
def test_the_rpart_script_recovers_awkward_names(run_r, task):
    data = Dataset.from_frame(awkward_frame(1, task=task), TARGET)
    tree = grow(data, Settings(max_leaves=5, criterion="entropy" if data.classes else None))
    printed = run_r(tree, 'cat("VALUES", unlist(lapply(rows, as.numeric)))')
    values = np.array(printed.split("VALUES")[1].replace("NA", "nan").split(), dtype=float)
    is_factor = [bool(feature.levels) for feature in data.features] + [bool(data.classes)]
    expected = np.vstack([data.columns, data.y]) + np.array(is_factor)[:, None]
    assert np.allclose(values, expected.ravel(), equal_nan=True)


def test_only_the_differences_that_apply_are_stated():
    iris, titanic = sample("iris"), sample("titanic")
    assert len(rpart_script(grow(iris, Settings.rpart())).differences) == 1
    assert not any("categories" in s for s in sklearn_script(grow(iris)).differences)
    own = grow(titanic, Settings.id3(criterion="gain_ratio", max_depth=2), own={(): Rule(2, 30.0)})
    for script in (sklearn_script(own), rpart_script(own)):
        for words in ("by hand", "gain ratio", "level"):
            assert any(words in sentence for sentence in script.differences)
