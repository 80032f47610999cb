"""A printed question must part the rows as the real one does."""

import numpy as np
import pandas as pd
import pytest

from tests.cart.tables import dataset, tree_of
from treecore import Settings, grow
from treecore.cart.wording import answer_text, number_text, rule_text, threshold_text

RANDOM = np.random.default_rng(0)
COLUMNS = {
    "plain": RANDOM.normal(size=200),
    "close": 1e6 + RANDOM.random(200) * 1e-6,
    "every size": RANDOM.normal(size=200) * 10.0 ** RANDOM.integers(-30, 30, 200),
    "adjacent floats": 1 + np.arange(200) * np.finfo(float).eps,
    "days": pd.to_datetime(RANDOM.integers(-400, 400, 200), unit="D"),
    "moments": pd.to_datetime(RANDOM.integers(0, 5_000_000, 200), unit="s"),
}


@pytest.mark.parametrize("left_child", ["yes", "low_mean"])
@pytest.mark.parametrize("name", COLUMNS)
def test_a_printed_threshold_sends_every_row_the_same_way(name, left_child):
    x = pd.Series(COLUMNS[name])
    data = dataset(pd.DataFrame({"x": x, "y": ["a", "b"] * 100}))
    candidates = grow(data, Settings(max_depth=0, left_child=left_child)).steps[0].candidates
    (feature,), (column,) = data.features, data.columns
    assert len(candidates) == x.nunique() - 1
    for rule in candidates.rules(np.arange(len(candidates))):
        text = threshold_text(feature, rule.threshold)
        printed = float(text) if feature.kind == "number" else pd.Timestamp(text)
        goes_low = np.less if rule.strict else np.less_equal
        assert (goes_low(x, printed) == goes_low(column, rule.threshold)).all()


def test_each_branch_has_its_answer():
    def answers(settings, x, y):
        root = tree_of(settings, x=x, y=list(y)).root
        texts = [answer_text(root.feature, root.rule, child.branch) for child in root.children]
        return [rule_text(root.feature, root.rule), *texts]

    assert answers(None, [1, 2, None], "aba") == ["x ≤ 1.5 or missing", "≤ 1.5 or missing", "> 1.5"]
    assert answers(Settings.rpart(min_split=2), [1, 2], "ba") == ["x ≥ 1.5", "≥ 1.5", "< 1.5"]
    assert answers(None, list("uvw"), "aba") == ["x is v", "is v", "is u or w"]
    branches = answers(Settings.id3(), ["u", "v", None], "abc")
    assert branches == ["x (3 branches)", "is u", "is v", "is missing"]


def test_rounding_keeps_whole_digits():
    assert [number_text(value, 3) for value in (123456.7, 0.012345, -0.0)] == [
        "123457",
        "0.0123",
        "0",
    ]
