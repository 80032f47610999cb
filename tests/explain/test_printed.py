from pathlib import Path

import pandas as pd
import pytest

from tests.scoring.cases import PRESETS, awkward_trees, sample
from treecore import Dataset, Settings, grow
from treecore.explain.printed import printed_form
from treecore.paths import DATASETS

RECORDED = Path(__file__).parent / "rpart"


@pytest.mark.parametrize("key", ["credit", "titanic", "iris", "hitters"])
def test_it_is_what_r_prints(key):
    tree = grow(sample(key), Settings.rpart())
    assert printed_form(tree) == (RECORDED / f"{key}.txt").read_text()


def test_many_classes_get_short_probabilities_as_in_r():
    frame = pd.read_csv(DATASETS / "hitters.csv")
    data = Dataset.from_frame(frame.assign(Years=frame.Years.clip(upper=6)), "Years", ["CAtBat"])
    assert printed_form(grow(data, Settings.rpart())) == (RECORDED / "many_classes.txt").read_text()


def test_splits_that_r_does_not_have():
    frame = pd.DataFrame({"x": [1.00000001, 1, None, 1.00000003], "y": [*"aaab"]})
    text = printed_form(grow(Dataset.from_frame(frame, "y")))
    assert "2) x<=1.00000002 or NA 3 0 a" in text
    assert "3) x> 1.00000002 1 0 b" in text


@pytest.mark.parametrize("preset", PRESETS)
def test_one_line_for_each_node_whatever_the_names(preset):
    for tree, _ in awkward_trees(0, PRESETS[preset]):
        lines = printed_form(tree).splitlines()[5:]
        assert [int(line.split(")")[0]) for line in lines] == [n.number for n in tree.walk()]
        assert sum(line.endswith("*") for line in lines) == tree.n_leaves
