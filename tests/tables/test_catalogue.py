"""The samples and shapes that come with the app."""

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsClassifier

from tests.tables.reading import cells
from treecore.errors import InputError
from treecore.paths import DATASETS
from treecore.tables.profile import profile_columns
from treecore.tables.samples import SAMPLES, load_sample
from treecore.tables.shapes import SHAPES, make_shape


def test_every_file_is_listed_and_credited():
    assert set(SAMPLES) == {path.stem for path in DATASETS.glob("*.csv")}
    assert next(iter(SAMPLES)) == "penguins"
    credits = (DATASETS / "SOURCES.md").read_text(encoding="utf-8")
    for sample in SAMPLES.values():
        assert f"`{sample.key}.csv`" in credits
        assert sample.synthetic == ("synthetic" in sample.description)


@pytest.mark.parametrize("key", SAMPLES)
def test_samples_read_as_pandas_reads_them(key):
    table, sample = load_sample(key), SAMPLES[key]
    dates = ["date"] if key == "euro_dollar" else None
    expected = pd.read_csv(DATASETS / f"{key}.csv", dtype={"windy": str}, parse_dates=dates)
    assert cells(table.frame) == cells(expected)
    assert table.notes == ()
    assert table.frame.columns[-1] == sample.target
    assert set(sample.features or ()) <= set(table.frame)
    assert not any(
        each.off_reason or each.warning for each in profile_columns(table.frame, sample.target)
    )


@pytest.mark.parametrize("key", SHAPES)
def test_shapes_are_seeded_and_say_they_are_synthetic(key):
    table = make_shape(key, 120, 0.2, seed=1)
    assert len(table.frame) == 120 and "synthetic" in table.notes[0]
    assert table.frame.equals(make_shape(key, 120, 0.2, seed=1).frame)
    assert not table.frame.equals(make_shape(key, 120, 0.2, seed=2).frame)


@pytest.mark.parametrize("key", [key for key in SHAPES if key != "sine"])
def test_noise_blurs_classes_that_are_otherwise_clear(key):
    def accuracy(noise):
        train, test = (make_shape(key, 400, noise, seed).frame for seed in (0, 1))
        model = KNeighborsClassifier().fit(train[["x1", "x2"]], train["class"])
        return model.score(test[["x1", "x2"]], test["class"])

    assert accuracy(0) > 0.95 > accuracy(1) > 0.5


def test_a_sine_without_noise():
    frame = make_shape("sine", 50, 0, 0).frame
    assert np.allclose(frame["y"], np.sin(frame["x"]), atol=0.001)


@pytest.mark.parametrize("size", [4, 50, 203])
def test_no_first_cut_of_xor_gains_but_cutting_at_zero_solves_it(size):
    frame = make_shape("xor", size, 0, 3).frame
    for axis in ("x1", "x2"):
        counts = pd.crosstab(frame[axis], frame["class"])
        assert counts["A"].equals(counts["B"])
    assert ((frame["x1"] * frame["x2"] > 0) == (frame["class"] == "A")).all()


@pytest.mark.parametrize(
    "arguments", [("star", 50, 0, 0), ("xor", 3, 0, 0), ("xor", 50, 1.5, 0), ("xor", 50, 0, -1)]
)
def test_impossible_shapes(arguments):
    with pytest.raises(InputError, match="Choose"):
        make_shape(*arguments)


def test_an_unknown_sample():
    with pytest.raises(InputError, match="penguins"):
        load_sample("../penguins")
