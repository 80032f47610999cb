"""Facts about how good the tree is."""

import numpy as np

from treecore.cart.arrays import Floats
from treecore.cart.dataset import Dataset
from treecore.errors import InputError
from treecore.explain.arithmetic import amount, fixed
from treecore.scoring.baselines import beats, one_r, verdict
from treecore.scoring.curves import Curves, Payoffs, curves
from treecore.scoring.importance import impurity_importance
from treecore.scoring.metrics import Scores
from treecore.teach.answers import Quantity
from treecore.teach.facts.request import Fact, Request, Value, class_place, picked, yes_or_no
from treecore.teach.lesson_file import one_of
from treecore.teach.setups import grid
from treecore.work.judging import forest, rivals

MODELS = ("zero_r", "one_r", "tree")


def _scores(request: Request, model: str = "") -> Scores:
    place = MODELS.index(one_of(model or request.arguments.get("of", "tree"), MODELS, "model"))
    return request.outcome if place == 2 else rivals(request.study)[place].scores[request.side]


def _defined(value: float | None, name: str) -> float:
    if value is None:
        raise InputError(f"There is no {name} for this kind of target, or for these rows.")
    return value


def _as_error(data: Dataset, error: float) -> Quantity:
    return Quantity.share(error) if data.classes else Quantity.measure(error)


def _wrong(request: Request) -> Value:
    scores = _scores(request)
    _defined(scores.accuracy, "count of wrong rows")
    return Quantity.count(scores.data.n_rows - scores.n_correct)


def _confusion(request: Request) -> Value:
    cell = request.label("truth"), request.label("predicted")
    return Quantity.count(int(request.outcome.confusion[cell]))


def _confusion_share(request: Request) -> Value:
    counts = request.outcome.confusion[request.label("truth")]
    if not counts.any():
        raise InputError("None of these rows is of that class. Name another.")
    return Quantity.share(counts[request.label("predicted")] / counts.sum())


def _matrix_error(request: Request) -> Value:
    """Of a matrix that the lesson itself gives."""
    try:
        rows = [[int(cell) for cell in row.split(",")] for row in request.text("cells").split("/")]
        matrix = np.array(rows)
        return Quantity.share(1 - int(matrix.trace()) / int(matrix.sum()))
    except (ValueError, ZeroDivisionError) as error:
        raise InputError("Write the counts row by row, as in cells=5,3/0,22.") from error


def _r2(request: Request) -> Value:
    value = _defined(_scores(request).r2, "R²")
    return Quantity(value, fixed(value, 2), 0.01)


def _one_r_feature(request: Request) -> Value:
    study, names = request.study, request.study.workspace.problem.features
    name = study.remember("one r feature", (), lambda: one_r(study.train).feature)
    if name is None:
        raise InputError("No single split helps on these rows, so there is no such feature.")
    return picked(names, names.index(name))


def _curves(request: Request) -> Curves:
    study, names = request.study, request.study.train.class_names
    positive = class_place(study, request.stage.positive or (names[-1] if names else ""))
    found = curves(study.tree, request.outcome, positive)
    if found.why_undefined:
        raise InputError(found.why_undefined)
    return found


def _at(request: Request, curve: str) -> float:
    """A curve of `Curves`, at the point that `threshold` leads to."""
    found = _curves(request)
    value = float(getattr(found, curve)[found.point_at(request.number("threshold", 0.5))])
    if np.isnan(value):
        raise InputError("No row reaches this threshold. Lower it.")
    return value


def _profits(request: Request) -> Floats:
    return _curves(request).profit(Payoffs(*request.stage.payoffs))


def _profit(request: Request) -> Value:
    total = _profits(request)[_curves(request).point_at(request.number("threshold", 0.5))]
    return Quantity(total, amount(total), Quantity.measure(total).tolerance / 10)


def _payoff(request: Request) -> Value:
    outcomes = ("found", "false_alarm", "missed", "rightly_left")
    place = outcomes.index(one_of(request.text("for"), outcomes, "outcome"))
    return Quantity.measure(request.stage.payoffs[place])


def _important(request: Request) -> Value:
    importance = impurity_importance(request.study.tree)
    place = importance.ranked[request.place("rank", len(importance.features), 1)]
    tied = np.flatnonzero(np.isclose(importance.values, importance.values[place]))
    return picked(importance.features, *tied)


def _importance(request: Request) -> Value:
    return Quantity.share(impurity_importance(request.study.tree).values[request.feature])


def _roots(request: Request) -> list[tuple[str | None, int]]:
    return forest(request.study, 0).resamples.roots


def _root_count(request: Request) -> Value:
    name = request.study.train.features[request.feature].name
    return Quantity.count(dict(_roots(request)).get(name, 0))


def _grid_depth(request: Request) -> Value:
    tuned = grid(request.study)
    return picked(tuple(map(str, tuned.depths)), tuned.best[0])


def _grid_figure(request: Request, figure: str) -> Value:
    tuned = grid(request.study)
    return _as_error(request.study.train, float(getattr(tuned, figure)[tuned.best]))


def _error_gap(request: Request) -> Value:
    """How far the test error is from a forecast of it."""
    study = request.study
    train, test = (_defined(each.error, "error") for each in study.outcomes(study.tree))
    if one_of(request.text("to"), ("train", "grid"), "forecast") == "train":
        return _as_error(study.train, abs(test - train))
    return _as_error(study.train, abs(test - float(grid(study).error[grid(study).best])))


def _grid_range(values: tuple[float, ...]) -> str:
    return f"{values[0]:g} to {values[-1]:g}"


def _fold_rows(request: Request) -> Value:
    rows = request.study.train.n_rows / grid(request.study).n_folds
    return Quantity(rows, f"{round(rows):,}", 1.0)


_MODEL, _POINT = "on of", "on threshold"
FACTS = {
    "accuracy": Fact(lambda r: Quantity.share(_defined(_scores(r).accuracy, "accuracy")), _MODEL),
    "error": Fact(lambda r: _as_error(r.study.train, _defined(_scores(r).error, "error")), _MODEL),
    "wrong": Fact(_wrong, _MODEL),
    "r2": Fact(_r2, _MODEL),
    "spread": Fact(lambda r: Quantity.measure(float(r.outcome.data.y.std())), "on"),
    "confusion": Fact(_confusion, "truth predicted on"),
    "confusion_share": Fact(_confusion_share, "truth predicted on"),
    "matrix_error": Fact(_matrix_error, "cells"),
    "is_perfect": Fact(lambda r: yes_or_no(r.outcome.error == 0), "on"),
    "beats": Fact(lambda r: yes_or_no(beats(r.outcome, _scores(r, r.text("of")))), _MODEL),
    "verdict": Fact(lambda r: verdict(r.outcome, _scores(r, "zero_r"), _scores(r, "one_r")), "on"),
    "one_r_feature": Fact(_one_r_feature),
    "found": Fact(lambda r: Quantity.count(int(_at(r, "tp"))), _POINT),
    "false_alarms": Fact(lambda r: Quantity.count(int(_at(r, "fp"))), _POINT),
    "found_share": Fact(lambda r: Quantity.share(_at(r, "true_positive_rate")), _POINT),
    "false_alarm_share": Fact(lambda r: Quantity.share(_at(r, "false_positive_rate")), _POINT),
    "called_share": Fact(lambda r: Quantity.share(_at(r, "share_called")), _POINT),
    "lift": Fact(lambda r: Quantity.measure(_at(r, "lift")), _POINT),
    "auc": Fact(lambda r: Quantity.measure(_defined(_curves(r).auc, "AUC")), "on"),
    "profit": Fact(_profit, _POINT),
    "payoff": Fact(_payoff, "for"),
    "important_feature": Fact(_important, "rank"),
    "importance": Fact(_importance, "feature"),
    "resamples": Fact(lambda r: Quantity.count(sum(count for _, count in _roots(r)))),
    "root_count": Fact(_root_count, "feature"),
    "roots_agree": Fact(lambda r: yes_or_no(len(_roots(r)) == 1)),
    "folds": Fact(lambda r: Quantity.count(grid(r.study).n_folds)),
    "fold_rows": Fact(_fold_rows),
    "grid_cells": Fact(lambda r: Quantity.count(grid(r.study).error.size)),
    "grid_depths": Fact(lambda r: _grid_range(grid(r.study).depths)),
    "grid_cps": Fact(lambda r: _grid_range(grid(r.study).cps)),
    "grid_depth": Fact(_grid_depth),
    "grid_error": Fact(lambda r: _grid_figure(r, "error")),
    "error_gap": Fact(_error_gap, "to"),
    "grid_std_error": Fact(lambda r: _grid_figure(r, "std_error")),
}
