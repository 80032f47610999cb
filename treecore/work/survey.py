"""What each column holds, and how its values go with the target. Counts use every row."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from treecore.cart.arrays import Floats, Ints
from treecore.cart.dataset import Dataset, Feature, label_text
from treecore.cart.wording import DAY, number_text, value_text
from treecore.tables.kinds import kind_of
from treecore.tables.profile import ColumnProfile, profile_columns
from treecore.work.choosing import suggested
from treecore.work.study import Study

MOST_BARS = 20
MOST_LEVELS = 12  # each with a bar of its own
PROFILED_TOGETHER = 25


@dataclass(frozen=True, eq=False)
class Distribution:
    """Bars for the rows that have a target. The last bar holds those that lack this column."""

    labels: tuple[str, ...]
    counts: Ints  # a row for each bar and a column for each class; one column for regression
    means: Floats  # of the target in each bar; empty for classes
    edges: tuple[str, ...]  # around the bars, if they are stretches of a scale
    summary: str


def profiles(study: Study, names: list[str]) -> list[ColumnProfile]:
    """Of these columns alone, so that a page of a very wide table is quick."""
    frame, target = study.frame, study.workspace.problem.target

    def profile(some: list[str]) -> dict[str, ColumnProfile]:
        # A column is judged by whether it comes first, and whether there are better ones.
        beside = dict.fromkeys([frame.columns[0], *suggested(study)[:1], target, *some])
        return study.outline.remember(
            "profiles",
            tuple(some),
            lambda: {each.name: each for each in profile_columns(frame[list(beside)], target)},
        )

    found: dict[str, ColumnProfile] = {}
    for start in range(0, len(names), PROFILED_TOGETHER):
        study.report("Looking at the columns", start / len(names))
        found |= profile(names[start : start + PROFILED_TOGETHER])
    return [found[name] for name in names]


def answers(study: Study) -> Dataset:
    """The target of every row that has one, in training or not."""
    problem = study.workspace.problem

    def encode() -> Dataset:
        pair = study.frame[[problem.features[0], problem.target]]
        return Dataset.from_frame(pair, problem.target, task=study.train.task, time=False)

    return study.outline.remember("answers", (), encode)


def distribution(study: Study, name: str) -> Distribution:
    def count() -> Distribution:
        data = answers(study)
        return distribution_of(study.frame[name].iloc[data.source_rows], data)

    return study.outline.remember("distribution", name, count)


def distribution_of(cells: pd.Series, data: Dataset) -> Distribution:
    """`cells` has a value for each row of `data`."""
    edges: list[str] = []
    if (kind := kind_of(cells)) == "category":
        bars, labels, summary = _by_level(cells)
    else:
        feature = Feature(str(cells.name), kind)
        bars, labels, edges, summary = _by_value(feature, feature.encode(cells))
    bars = np.where(bars < 0, len(labels), bars)
    count, width = len(labels) + 1, len(data.classes) or 1
    places = bars * width + data.y if data.classes else bars
    counts = np.bincount(places, minlength=count * width).reshape(count, width)
    means = np.empty(0)
    if not data.classes:
        means = np.bincount(bars, data.y, count) / np.maximum(counts[:, 0], 1)
    return Distribution((*labels, "missing"), counts, means, tuple(edges), summary)


def _by_level(cells: pd.Series) -> tuple[Ints, list[str], str]:
    levels = cells.astype("category").cat.remove_unused_categories().cat
    codes, count = levels.codes.to_numpy(np.intp), len(levels.categories)
    shown = np.arange(count)
    if count > MOST_LEVELS or not levels.ordered:
        sizes = np.bincount(codes[codes >= 0], minlength=count)
        shown = np.argsort(-sizes, kind="stable")[:MOST_LEVELS]
        shown = np.sort(shown) if levels.ordered else shown
    labels = [label_text(level) for level in levels.categories[shown]]
    summary = (" < " if levels.ordered else ", ").join(labels)
    bar_of = np.append(np.full(count, len(shown)), -1)
    bar_of[shown] = np.arange(len(shown))
    if count > MOST_LEVELS:
        labels.append(f"{count - MOST_LEVELS:,} more")
        summary = f"{count:,} values: {summary} …"
    return bar_of[codes], labels, summary


def _by_value(feature: Feature, values: Floats) -> tuple[Ints, list[str], list[str], str]:
    is_missing = np.isnan(values)
    distinct = np.unique(values[~is_missing])

    def text(value: float) -> str:
        return number_text(value, 5) if feature.kind == "number" else value_text(feature, value)

    if len(distinct) <= MOST_LEVELS:
        bars, edges = np.searchsorted(distinct, values), []
        labels = [value_text(feature, value) for value in distinct]
    else:
        bounds = _bounds(float(distinct[0]), float(distinct[-1]), feature.kind == "date")
        # With so few bounds, counting those passed is six times as quick as searching for them.
        bars = (values >= bounds[1:-1, None]).sum(axis=0, dtype=np.uint8).astype(np.intp)
        edges = [value_text(feature, bound) for bound in bounds]
        labels = [f"{low} to under {high}" for low, high in pairwise(edges)]
    summary = ", ".join(map(text, distinct[:2]))
    if len(distinct) > 2:
        summary = f"{text(distinct[0])} to {text(distinct[-1])}"
    return np.where(is_missing, -1, bars), labels, edges, summary


def _bounds(low: float, high: float, is_date: bool) -> Floats:
    """Round values, evenly spaced, from `low` or below to above `high`."""
    least = max(high / MOST_BARS - low / MOST_BARS, abs(high) * 1e-12, 1e-300)
    if is_date:
        unit = DAY if least > DAY / 2 else 1
        step = float(math.ceil(least / unit) * unit)
        start = low // unit * unit
        return start + step * np.arange((high - start) // step + 2, dtype=float)
    power = math.floor(math.log10(least))
    times = next(times for times in (1, 2, 5, 10) if times * 10.0**power >= least)
    first = math.floor(low / (times * 10.0**power)) - 1
    # Written out and read back, so that three steps of 0.1 are the 0.3 in the student's file.
    bounds = np.array([float(f"{(first + k) * times}e{power}") for k in range(MOST_BARS + 5)])
    return bounds[bounds.searchsorted(low, "right") - 1 : bounds.searchsorted(high, "right") + 1]
