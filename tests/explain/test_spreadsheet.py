import csv
import io

import numpy as np
import pandas as pd
import pytest

from tests.scoring.cases import TARGET, awkward_frame
from treecore import Dataset, InputError, Settings, grow
from treecore.explain.spreadsheet import csv_bytes, joined, prediction_frame


def cells(frame):
    return list(csv.reader(io.StringIO(csv_bytes(frame).decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize("dtype", ["str", "object", "category"])
@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "\r=1", "'=1", "-"])
def test_text_is_never_a_formula(text, dtype):
    frame = pd.DataFrame({text: pd.Series([text, None], dtype=dtype), "n": [1, 2]})
    assert cells(frame) == [[f"'{text}", "n"], [f"'{text}", "1"], ["", "2"]]


def test_numbers_and_ordinary_text_are_left_alone():
    frame = pd.DataFrame([[-1.5, -3, "-4", "a=b\n=c", "'tis", -np.inf]], columns=[*"aabcd", 7])
    assert cells(frame) == [[*"aabcd7"], ["-1.5", "-3", "-4", "a=b\n=c", "'tis", "'-inf"]]


def test_excel_is_told_that_it_is_utf8():
    assert csv_bytes(pd.DataFrame({"é": ["ü"]})) == b"\xef\xbb\xbf\xc3\xa9\r\n\xc3\xbc\r\n"


def with_predictions(tree, frame):
    return joined(frame, prediction_frame(tree, tree.data.encode(frame)))


def test_predictions_are_added_beside_the_users_columns():
    tree = grow(Dataset.from_frame(awkward_frame(0), TARGET), Settings(max_depth=3))
    new = awkward_frame(0, new=True).assign(leaf="mine", **{"leaf (2)": 0})
    new.index = new.index[::-1] // 2
    result = with_predictions(tree, new)
    assert result.iloc[:, : new.shape[1]].equals(new)
    assert result[f"predicted {TARGET}"].tolist() == tree.predict(new).tolist()
    assert np.allclose(result.filter(like="probability"), tree.predict_proba(new))
    leaves = tree.leaf_of(tree.data.encode(new))
    assert result["leaf (3)"].tolist() == [tree.node(leaf).number for leaf in leaves]
    assert cells(with_predictions(tree, new[:0])) == cells(result)[:1]
    with pytest.raises(InputError, match="size"):
        with_predictions(tree, new.drop(columns="size"))


def test_a_regression_has_no_probabilities():
    frame = pd.DataFrame({"x": [1, 2], "y": [-0.5, 1.5]})
    result = with_predictions(grow(Dataset.from_frame(frame, "y")), frame[["x"]])
    assert cells(result) == [["x", "predicted y", "leaf"], ["1", "-0.5", "2"], ["2", "1.5", "3"]]
