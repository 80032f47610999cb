import io

import numpy as np
import pandas as pd
import pytest

from tests.desks import sample, uploaded
from treecore import InputError, Settings
from treecore.explain.spreadsheet import csv_bytes
from treecore.paths import DATASETS
from treecore.tables.columns import ColumnChoice
from treecore.tables.prices import PriceRecipe
from treecore.work.exports import preparation_notes
from treecore.work.new_rows import Upload, predict_unanswered, predict_upload
from treecore.work.study import PUBLIC, first_problem
from treecore.work.workspace import Source, Workspace

SIZES = "size;kind / 1,5;small / 2,5;small / 7,5;big / 8,5;big"


def predicted(desk, text):
    content = text.replace(" / ", "\n").encode()
    return predict_upload(desk.study, Upload(Source.of_file("new.csv", content), content))


def test_new_rows_are_read_as_the_training_file_was():
    result = predicted(uploaded(SIZES), "note;Size / =1+1;1,250 / b;9,0 / c;")
    saved = pd.read_csv(io.BytesIO(csv_bytes(result.frame)))
    assert saved["predicted kind"].tolist()[:2] == ["small", "big"]
    assert saved.iloc[0].tolist() == ["'=1+1", 1.25, "small", 1.0, 0.0, 1.0, 2]
    assert result.preview(2).columns[0] == "predicted kind"


def test_a_missing_column_is_named():
    with pytest.raises(InputError, match="“flipper_length_mm”"):
        predicted(sample("penguins"), "bill_length_mm,other / 40,1")


def test_known_answers_are_scored_and_new_levels_are_named():
    rows = "outlook,temperature,humidity,windy,play / overcast,hot,high,TRUE,yes / "
    rows += "overcast,hot,high,TRUE,no / foggy,hot,high,TRUE,"
    notes = " ".join(predicted(sample("tennis", Settings.id3()), rows).notes)
    assert "On the 2 rows with a known answer, accuracy is 50.0%." in notes
    assert "never seen: “outlook”" in notes


def test_missing_value_codes_apply_but_the_download_keeps_them():
    table = "x,y / 1,a / 2,a / 8,b / 9,b / -999,b"
    desk = uploaded(table, columns=(ColumnChoice("x", missing_codes=("-999",)),))
    frame = predicted(desk, "x,z / -999,1 / -998,1").frame
    assert (frame.x.tolist(), frame["predicted y"].tolist()) == ([-999, -998], ["b", "a"])
    assert "-999" in preparation_notes(desk.study)[0]


def test_a_log_target_comes_back_on_its_own_scale():
    desk = uploaded("x,y / 1,1 / 1,100 / 2,1000.5 / 2,1000.5", log_target=True)
    result = predicted(desk, "x,y / 1,0")
    assert result.frame.iloc[0].tolist() == pytest.approx([1, 0, 10, np.log(10), 2])
    assert "the RMSE is 10." in result.notes[0]


def test_rows_with_no_target_are_offered():
    study = sample("hitters").study
    frame = predict_unanswered(study).frame
    assert len(frame) == 59
    blank = study.frame.iloc[frame.row - 1]
    assert blank.Salary.isna().all()
    assert frame["predicted Salary"].tolist() == study.tree.predict(blank).tolist()
    assert predict_unanswered(sample("titanic").study) is None


def test_the_latest_prices_get_a_prediction_and_a_confidence():
    desk, recipe = sample("euro_dollar"), PriceRecipe("date", "usd_per_eur")
    source = desk.workspace.problem.source
    desk.change(Workspace(first_problem(source, desk.shelf, prices=recipe)))
    latest = predict_unanswered(desk.study).frame
    assert latest.date.tolist() == desk.study.table.frame.date.tolist()[-5:]
    assert latest.confidence.tolist() == desk.study.tree.predict_proba(latest).max(axis=1).tolist()
    lines = (DATASETS / "euro_dollar.csv").read_text().splitlines()
    again = predicted(desk, "\n".join([lines[0], *lines[-40:]])).frame
    assert again.leaf.tolist()[-5:] == latest.leaf.tolist()


def test_uploaded_rows_never_enter_the_shared_store():
    desk = sample("penguins")
    _ = desk.study.tree
    before = set(PUBLIC._values)
    predicted(desk, "bill_length_mm,flipper_length_mm / 40,200")
    assert set(PUBLIC._values) == before
