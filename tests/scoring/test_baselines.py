import numpy as np
import pandas as pd
import pytest
from sklearn.inspection import permutation_importance as their_permutation
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from tests.scoring.cases import TARGET, awkward_frame, fitted, sample
from treecore import Dataset, Settings, grow
from treecore.scoring.baselines import one_r, verdict, zero_r
from treecore.scoring.importance import impurity_importance, permutation_importance
from treecore.scoring.metrics import outcome
from treecore.scoring.resamples import resample


def test_the_titanic_lesson():
    data = sample("titanic")
    zero, one = zero_r(data), one_r(data)
    assert zero.rule == ("Always predict died.",)
    assert one.rule == ("If sex is female, predict survived.", "If sex is male, predict died.")
    assert [round(b.score(data).accuracy, 3) for b in (zero, one)] == [0.618, 0.780]
    for depth, words in ((0, "not beat ZeroR"), (1, "but not OneR"), (3, "beats both")):
        result = outcome(grow(data, Settings(max_depth=depth)), data)
        assert words in verdict(result, zero.score(data), one.score(data))


def swept(values, labels, least):
    """OneR's predictions for one numeric feature, a group of equal values at a time."""
    buckets = []
    for value in np.unique(values):
        counts = np.bincount(labels[values == value], minlength=labels.max() + 1)
        last = buckets[-1][1] if buckets else None
        if buckets and (last.max() < least or last.argmax() == counts.argmax()):
            buckets[-1] = value, last + counts
        else:
            buckets.append((value, counts))
    return [next(counts.argmax() for top, counts in buckets if v <= top) for v in values]


@pytest.mark.parametrize("seed", range(40))
def test_one_r_equals_the_plain_sweep(seed):
    random = np.random.default_rng(seed)
    x = random.integers(random.choice([1, 5, 30, 500]), size=90)
    y = (x // 10 + (random.random(90) < 0.4) * random.integers(3, size=90)) % (2 + seed % 2)
    data = Dataset.from_frame(pd.DataFrame({"x": x, "y": y}), "y")
    least = int(random.choice([1, 3, 6]))
    assert one_r(data, least).predict(data.columns).tolist() == swept(x, data.y, least)


def test_one_r_in_words_with_ranges_and_missing_values():
    frame = pd.DataFrame({"blank": np.nan, "x": [*range(18), None, None]})
    data = Dataset.from_frame(frame.assign(twin=frame.x, y=[*"aaaaaabbbbbbaaaaaacc"]), "y")
    assert one_r(data).rule == (
        "If x < 5.5, predict a.",
        "If 5.5 ≤ x < 11.5, predict b.",
        "If x ≥ 11.5, predict a.",
        "If x is missing, predict c.",
    )
    assert one_r(data).score(data).accuracy == 1


@pytest.mark.parametrize("task", ["classification", "regression"])
def test_baselines_score_new_rows_and_no_rows(task):
    data = Dataset.from_frame(awkward_frame(1, task=task), TARGET)
    new = data.encode(awkward_frame(1, task=task, new=True))
    for baseline in (zero_r(data), one_r(data)):
        predicted = baseline.predict(new)
        assert data.y.min() <= predicted.min() <= predicted.max() <= data.y.max()
        assert baseline.score(data.take(np.arange(0))).error is None


def test_regression_baselines_match_scikit_learn():
    data = sample("hitters", ["Years", "Hits"])
    stump = DecisionTreeRegressor(max_depth=1).fit(data.columns.T, data.y)
    assert np.allclose(one_r(data).predict(data.columns), stump.predict(data.columns.T))
    assert one_r(data).rule[0] == "If Years ≤ 4.5, predict 225.8."
    close = Dataset.from_frame(pd.DataFrame({"x": [0, 1], "y": [1000.1, 1000.4]}), "y")
    assert one_r(close).rule == ("If x ≤ 0.5, predict 1000.1.", "If x > 0.5, predict 1000.4.")
    assert zero_r(data).score(data).rmse == pytest.approx(data.y.std())


@pytest.mark.parametrize("model", [DecisionTreeClassifier, DecisionTreeRegressor])
def test_importance_matches_scikit_learn(model):
    random = np.random.default_rng(0)
    x = random.normal(size=(800, 4)).round(3)
    y = 2 * x[:, 0] + x[:, 1] + random.normal(size=800) / 2
    is_classes = model is DecisionTreeClassifier
    y = y > 0 if is_classes else y
    frame = pd.DataFrame(x, columns=list("abcd")).assign(d=0.0, y=y)
    data = Dataset.from_frame(frame, "y")
    tree = grow(data, Settings.sklearn(min_leaf=30)).to_depth(3)
    theirs = model(max_depth=3, min_samples_leaf=30).fit(data.columns.T, y)
    ours = impurity_importance(tree)
    assert np.allclose(ours.values, theirs.feature_importances_)
    assert ours.ranked[:2] == [0, 1]
    assert "d" in ours.unused
    scoring = "accuracy" if is_classes else "neg_root_mean_squared_error"
    shuffled = their_permutation(
        theirs, data.columns.T, y, scoring=scoring, n_repeats=30, random_state=0
    )
    values = permutation_importance(tree, data, repeats=30).values
    assert values == pytest.approx(shuffled.importances_mean, rel=0.05, abs=0.005)
    assert (values == permutation_importance(tree, data, repeats=30).values).all()
    assert permutation_importance(tree, data.take(np.arange(0))) is None
    assert not impurity_importance(tree.to_depth(0)).values.any()


def test_a_surrogate_is_not_called_unused():
    x = np.arange(100.0)
    frame = pd.DataFrame({"a": x, "twin": x, "idle": 0, "y": x > 49})
    tree = grow(Dataset.from_frame(frame, "y"), Settings.rpart())
    found = permutation_importance(tree, Dataset.from_frame(frame.assign(a=np.nan), "y"))
    assert (found.stand_ins, found.unused) == (("twin",), ("idle",))
    assert found.values[1] > 0.3


def test_resamples_differ_and_their_vote_is_the_mean():
    tree, test = fitted("hitters", Settings(min_leaf=3))
    forest = resample(tree.data, tree.settings, count=20)
    assert len(forest.roots) > 1
    assert sum(count for _, count in forest.roots) == 20
    assert forest.roots == resample(tree.data, tree.settings, count=20).roots
    each = [outcome(grow(t.data, tree.settings), test).predicted for t in forest.trees]
    assert np.allclose(forest.vote(test.columns), np.mean(each, axis=0))
    assert forest.score(test).rmse < outcome(tree, test).rmse


def test_the_vote_on_classes_averages_probabilities():
    frame = awkward_frame(2)
    data = Dataset.from_frame(frame, TARGET)
    forest = resample(data, Settings(max_depth=2), count=4)
    expected = sum(tree.predict_proba(frame) for tree in forest.trees) / 4
    assert np.allclose(forest.vote(data.columns), expected)
    assert (forest.predict(data.columns) == expected.to_numpy().argmax(axis=1)).all()
