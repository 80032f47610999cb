"""Predictions for many rows at once: an uploaded file, or the rows that had no target."""

import io
from dataclasses import dataclass

import numpy as np
import pandas as pd

from treecore.cart.arrays import Floats
from treecore.cart.dataset import UNSEEN, label_text
from treecore.explain.arithmetic import amount, counted, percent
from treecore.explain.spreadsheet import joined, prediction_frame
from treecore.tables.columns import apply_choices
from treecore.tables.notes import quoted_list
from treecore.tables.read import read_like
from treecore.tables.table import Table
from treecore.work.cases import rows_without_target
from treecore.work.study import Study
from treecore.work.workspace import Source


@dataclass(frozen=True, eq=False)
class Upload:
    source: Source
    content: bytes


@dataclass(frozen=True, eq=False)
class Predicted:
    frame: pd.DataFrame  # the rows, then the columns that the tree adds
    n_added: int
    columns: Floats  # the rows, encoded
    notes: tuple[str, ...]

    def preview(self, most: int) -> pd.DataFrame:
        """The first rows, with the tree's answers in front, where they are seen at once."""
        shown = self.frame.iloc[:most, np.roll(np.arange(self.frame.shape[1]), self.n_added)]
        for name, moments in shown.select_dtypes("datetime").items():
            if moments.equals(moments.dt.normalize()):
                shown[name] = moments.dt.date
        return shown


def predict_unanswered(study: Study) -> Predicted | None:
    """None if every row has a target."""
    rows, problem = rows_without_target(study), study.workspace.problem
    if not len(rows):
        return None
    prepared = study.frame.iloc[rows]
    if problem.prices:
        notes = [
            "These are the latest dates. Their class lies in the future, so only the tree has one.",
            problem.prices.meaning,
        ]
    else:
        notes = [f"These rows had no “{problem.target}”, so the tree has never seen them."]
    written = prepared
    if not problem.prices:
        written = joined(study.table.frame.iloc[rows], pd.DataFrame({"row": rows + 1}))
    return _predicted(study, written.drop(columns=problem.target), prepared, notes)


def predict_upload(study: Study, upload: Upload) -> Predicted:
    """Whatever the tree was grown on, these rows go only in the student's own store."""
    problem = study.workspace.problem

    def read() -> Table:
        file = io.BytesIO(upload.content)
        return read_like(file, study.table, progress=study.progress("Reading"))

    def predict() -> Predicted:
        table = study.remember("new table", upload.source, read, is_private=True)
        # The target is not needed, and a value with no logarithm must not stop the predictions.
        unneeded = [problem.target] if problem.log_target else []
        prepared = study.prepared(table.frame.drop(columns=unneeded, errors="ignore"))
        written = prepared if problem.prices else table.frame
        return _predicted(study, written, prepared, list(map(str, table.notes)))

    return study.remember("new rows", (study.tree_key, upload.source), predict, is_private=True)


def _predicted(
    study: Study, written: pd.DataFrame, prepared: pd.DataFrame, notes: list[str]
) -> Predicted:
    tree, problem = study.tree, study.workspace.problem
    columns = tree.data.encode(prepared)
    added = prediction_frame(tree, columns)
    said = added.iloc[:, 0]
    if problem.log_target:
        said = said.map(np.exp)
        added.insert(0, f"predicted {problem.target}", said)
        notes.append(
            f"The tree predicts the logarithm of {problem.target}. Undoing it gives the leaf's "
            "geometric mean, which tends to lie below its ordinary mean."
        )
    if tree.data.classes:
        added.insert(1, "confidence", added.iloc[:, 1:-1].max(axis=1))
        notes.append(
            "Confidence is the predicted class's share of the training rows in the leaf. "
            "It is often higher than the share of new rows that come out right."
        )
    if new := [
        feature.name
        for feature, values in zip(tree.data.features, columns, strict=True)
        if feature.levels and (values == UNSEEN).any()
    ]:
        notes.append(
            f"These columns hold levels that the tree has never seen: {quoted_list(new)}. "
            "Tick a row to see how it is placed."
        )
    if problem.target in written:
        answers = apply_choices(written[[problem.target]], problem.columns)[problem.target]
        notes[:0] = _score(study, answers.reset_index(drop=True), said)
    return Predicted(joined(written, added), added.shape[1], columns, tuple(notes))


def _score(study: Study, answers: "pd.Series[float]", said: "pd.Series[float]") -> list[str]:
    """How the tree does on the new rows that come with their answer."""
    if not study.train.classes:
        answers = pd.to_numeric(answers, errors="coerce").replace([np.inf, -np.inf], np.nan)
    known = answers.notna()
    if not known.any():
        return []
    rows = counted(int(known.sum()), "row")
    if study.train.classes:
        truth, guess = (cells[known].astype(object).map(label_text) for cells in (answers, said))
        return [
            f"On the {rows} with a known answer, accuracy is {percent((truth == guess).mean(), 1)}."
        ]
    rmse = float(np.sqrt(((answers[known] - said[known]) ** 2).mean()))
    return [f"On the {rows} with a known answer, the RMSE is {amount(rmse)}."]
