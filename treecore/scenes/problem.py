"""What to predict, and which rows to hold back: the upper half of the Data page."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any, Self, TypeVar, get_args

import numpy as np

from treecore.cart.dataset import Task
from treecore.explain.arithmetic import counted
from treecore.figures.fields import list_field, number_field, tick, whole
from treecore.figures.markup import Content, Html, action, div, panel, span
from treecore.figures.palette import Palette
from treecore.scenes.scene import Scene
from treecore.tables.columns import apply_choices
from treecore.tables.kinds import kind_of
from treecore.tables.notes import quoted, quoted_list
from treecore.tables.prices import PriceColumns, PriceRecipe, price_columns, price_notes
from treecore.work.choosing import with_prices, with_target
from treecore.work.lazy import cached_property
from treecore.work.opening import doubt_as_target
from treecore.work.survey import answers
from treecore.work.workspace import Problem

View = TypeVar("View")

TASKS: tuple[Task, ...] = get_args(Task)
RULES = {"up": "up or not", "margin": "up by a margin", "trend": "trending or sideways"}


class ProblemScene(Scene[View]):
    @property
    def problem(self) -> Problem:
        return self.workspace.problem

    @property
    def subject(self) -> Hashable:
        return self.problem.source, self.problem.prices is None

    @cached_property
    def names(self) -> list[str]:
        return [str(name) for name in self.study.frame]

    @cached_property
    def palette(self) -> Palette:
        return Palette.of(self.study.train)

    @cached_property
    def price_options(self) -> PriceColumns | None:
        """None unless the table has a date and a price."""
        study, choices = self.study, self.problem.columns
        return study.outline.remember(
            "price columns", (), lambda: price_columns(apply_choices(study.table.frame, choices))
        )

    def target_panel(self) -> Html:
        recipe, options = self.problem.prices, self.price_options
        as_series = None
        if options or recipe:
            hint = "Predict where a price goes next from how it has moved"
            as_series = tick("As a price series", action("series"), bool(recipe), title=hint)
        fields = (
            self._price_fields(recipe, options) if recipe and options else self._target_fields()
        )
        return panel(
            "What to predict",
            div("entries", fields),
            div("notes", self._tally(), self._price_notes(recipe) if recipe else self._notes()),
            tools=as_series,
            class_="wider",
        )

    def _target_fields(self) -> Content:
        problem, task = self.problem, self.study.train.task
        target = list_field(
            "Target", action("target"), self.names, self.names.index(problem.target)
        )
        if kind_of(self.study.frame[problem.target]) != "number":
            return target
        tasks = ("classes (classification)", "a number (regression)")
        hint = "Predict its natural logarithm, so that a few very large values count for less"
        log = tick("Logarithm", action("log"), problem.log_target, title=hint)
        return [
            target,
            list_field("Task", action("task"), tasks, TASKS.index(task)),
            log if task == "regression" else None,
        ]

    def _tally(self) -> Html:
        data = answers(self.study)
        if not data.classes:
            return Palette.of(data).legend(self.study.train.target)
        counts = np.bincount(data.y).tolist()
        tally = (
            span("label", self.palette.label(k), span("aside", f" ({n:,})"))
            for k, n in enumerate(counts)
        )
        return div("legend", tally, tabindex=0)

    def _notes(self) -> Content:
        study, data, last = self.study, answers(self.study), self.names[-1]
        notes = list(study.train.notes)
        if self.problem.target != last and (
            doubt := study.outline.remember("doubt", (), lambda: doubt_as_target(study.frame, last))
        ):
            notes.insert(0, f"The last column is not the target. {doubt}")
        cautions = []
        if len(data.classes) == 1:
            cautions.append(
                "Every row has the same class, so the tree is one leaf. Choose another target."
            )
        elif data.classes and (
            lone := [data.class_names[k] for k in np.flatnonzero(np.bincount(data.y) == 1)]
        ):
            cautions.append(f"One row is too few both to learn and to test: {quoted_list(lone)}.")
        return [(div("aside", note) for note in notes), (div("caution", c) for c in cautions)]

    def _price_fields(self, recipe: PriceRecipe, options: PriceColumns) -> Content:
        columns = (("Date", "date", options.dates), ("Price", "price", options.prices))
        fields: list[Content] = [
            list_field(label, action(act), names, names.index(getattr(recipe, act)))
            for label, act, names in columns
            if len(names) > 1 and getattr(recipe, act) in names
        ]
        back, ahead = (
            "How many dates the features look back",
            "How many dates the class looks ahead",
        )
        fields += [
            number_field("Window", action("window"), recipe.window, 2, hint=back),
            number_field("Horizon", action("horizon"), recipe.horizon, 1, hint=ahead),
            list_field("Class", action("rule"), RULES.values(), list(RULES).index(recipe.rule)),
        ]
        if recipe.rule != "up":
            margin = 100 * recipe.margin
            fields.append(number_field("Margin", action("margin"), margin, 0, "%", step=0.1))
        return fields

    def _price_notes(self, recipe: PriceRecipe) -> Content:
        frame = apply_choices(self.study.table.frame, self.problem.columns)
        window = (
            f"The features describe {quoted(recipe.price)} over the last {recipe.window:,} moves."
        )
        notes = " ".join(price_notes(frame, recipe))
        return [div("", f"{window} {recipe.meaning}"), div("aside", notes)]

    def holdout_panel(self) -> Html:
        problem, study = self.problem, self.study
        is_by_date = study.train.times is not None
        has_dates = is_by_date or not problem.by_date
        hint = "Another seed draws other rows; the same seed always draws the same ones"
        share = number_field("Test share", action("share"), 100 * problem.test_share, 0, "%")
        seed = number_field("Seed", action("seed"), problem.seed, 0, hint=hint)
        by_date = tick("By date", action("by_date"), is_by_date, title="Test on the latest rows")
        caution = (
            "Rows drawn at random let the tree learn from the days around each test row, so the "
            "test score can promise more than the future will give."
        )
        return panel(
            "Rows held back to test",
            div("entries", share, None if is_by_date else seed),
            div(
                "notes",
                div("aside", study.holdout.note),
                div("caution", caution) if has_dates and not is_by_date else None,
            ),
            tools=by_date if has_dates else None,
        )

    def summary(self) -> str:
        target, rows = quoted(self.study.train.target), counted(answers(self.study).n_rows, "row")
        features = counted(len(self.problem.features), "feature")
        return f"Predict {target} from {features}, with {rows}."

    def _with(self, **changes: Any) -> Self:
        return self.working(self.workspace.with_problem(**changes))

    def _with_recipe(self, **changes: Any) -> Self:
        assert self.problem.prices
        return self._with(prices=replace(self.problem.prices, **changes))

    def on_target(self, value: int) -> Self:
        return self.working(with_target(self.study, self.names[value]))

    def on_task(self, value: int) -> Self:
        return self._with(task=TASKS[value], log_target=False)

    def on_log(self) -> Self:
        return self._with(log_target=not self.problem.log_target)

    def on_share(self, value: float) -> Self:
        return self._with(test_share=whole(value, "test share", 0, 90) / 100)

    def on_seed(self, value: float) -> Self:
        return self._with(seed=whole(value, "seed", 0))

    def on_by_date(self) -> Self:
        return self._with(by_date=not self.problem.by_date)

    def on_series(self) -> Self:
        options, recipe = self.price_options, None
        if options and not self.problem.prices:
            recipe = PriceRecipe(options.dates[0], options.prices[0])
        return self.working(with_prices(self.study, recipe))

    def on_date(self, value: int) -> Self:
        assert self.price_options
        return self._with_recipe(date=self.price_options.dates[value])

    def on_price(self, value: int) -> Self:
        assert self.price_options
        return self._with_recipe(price=self.price_options.prices[value])

    def on_window(self, value: float) -> Self:
        return self._with_recipe(window=whole(value, "window", 2, 10_000))

    def on_horizon(self, value: float) -> Self:
        return self._with_recipe(horizon=whole(value, "horizon", 1, 10_000))

    def on_rule(self, value: int) -> Self:
        return self._with_recipe(rule=list(RULES)[value])

    def on_margin(self, value: float) -> Self:
        return self._with_recipe(margin=round(value / 100, 12))
