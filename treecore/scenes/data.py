"""The Data page's screen: the problem above, and the table's columns and rows below."""

from dataclasses import dataclass
from typing import ClassVar, Self

from treecore.figures.cells import cells_table
from treecore.figures.distributions import distribution_figure, spark
from treecore.figures.fields import field, tick
from treecore.figures.markup import (
    Content,
    Html,
    action,
    button,
    chooser,
    div,
    panel,
    shorten,
    span,
    tag,
    toggle,
)
from treecore.figures.picture import Canvas
from treecore.scenes.panels import sentence
from treecore.scenes.problem import ProblemScene
from treecore.tables.kinds import kind_of
from treecore.tables.prices import DATE
from treecore.tables.profile import ColumnProfile
from treecore.work.choosing import (
    choice_of,
    suggested,
    with_column,
    with_features,
    with_missing_code,
)
from treecore.work.lazy import cached_property
from treecore.work.survey import distribution, profiles

COLUMNS_ON_A_PAGE, ROWS_ON_A_PAGE = 40, 50
MOST_LEVELS_ORDERED = 30  # by hand
KINDS = ("date", "number", "category", "ordered", "ignore")
PRICE_COLUMNS = {
    DATE: "It puts the rows in order.",
    "return": "The change over the window, as a share of its first price.",
    "volatility": "How much the moves in the window vary (their standard deviation).",
    "efficiency": "The net move over the sum of all the moves: 1 for a straight run.",
    "log_return": "The return as a logarithm. It sorts the rows as the return does.",
}


@dataclass(frozen=True)
class DataView:
    column: str | None = None  # selected
    shows_rows: bool = False
    search: str = ""
    only_flagged: bool = False
    page: int = 0  # of columns
    row_page: int = 0


class DataScene(ProblemScene[DataView]):
    kept: ClassVar[tuple[str, ...]] = tuple(DataView.__annotations__)

    @property
    def is_wide(self) -> bool:
        return len(self.names) > COLUMNS_ON_A_PAGE

    @cached_property
    def found(self) -> list[str]:
        if not self.is_wide:
            return self.names
        wanted = self.view.search.casefold()
        names = [name for name in self.names if wanted in name.casefold()]
        if self.view.only_flagged:
            return [p.name for p in profiles(self.study, names) if p.warning or p.off_reason]
        return names

    def html(self, canvas: Canvas) -> Html:
        paging, shown = _paged(
            "page", "columns", len(self.found), self.view.page, COLUMNS_ON_A_PAGE
        )
        names = self.found[shown]
        below = self._rows(names, paging) if self.view.shows_rows else self._columns(names, paging)
        return div(
            "screen",
            div(
                "bar",
                sentence(self.summary()),
                button("Next: grow the tree →", action("grow"), class_="primary"),
            ),
            div("row fitted", self.target_panel(), self.holdout_panel()),
            div("row", below, None if self.view.shows_rows else self._detail(canvas, names)),
        )

    def _table_panel(self, table: Content, foot: Content) -> Html:
        view, frame = self.view, self.study.frame
        tools: list[Content] = [
            toggle(
                f"Columns ({len(self.names):,})", action("side", rows=False), not view.shows_rows
            ),
            toggle(f"Rows ({len(frame):,})", action("side", rows=True), view.shows_rows),
        ]
        if self.is_wide:
            search = tag(
                "input", type="text", value=view.search, placeholder="Find a column",
                aria_label="Find a column", data_act=action("search"),
            )  # fmt: skip
            hint = "Only the columns with a warning, or a reason to be off"
            tools[:0] = [
                search,
                toggle("Flagged", action("flagged"), view.only_flagged, title=hint),
            ]
        body = table if self.found else div("aside", "No column matches.")
        return panel(
            "The table",
            div("scroll", body, tabindex=0),
            div("caption", foot),
            tools=tools,
            class_="wider",
        )

    def _rows(self, names: list[str], paging: Content) -> Html:
        frame = self.study.frame
        rows, shown = _paged("row_page", "rows", len(frame), self.view.row_page, ROWS_ON_A_PAGE)
        table = cells_table(frame.iloc[shown][names], range(shown.start + 1, shown.stop + 1))
        note = span("", "The rows as the tree sees them, after your choices.")
        return self._table_panel(table, [note, span("spacer"), paging, rows])

    def _columns(self, names: list[str], paging: Content) -> Html:
        spread = "By class" if self.palette.names else "Spread"
        heads = (
            tag("th", head, scope="col", class_=None if head == "Missing" else "text")
            for head in ("Use", "Column", "Kind", "Values", "Missing", spread)
        )
        selected = self._selected(names)
        rows = (self._line(each, each.name == selected) for each in profiles(self.study, names))
        table = tag(
            "table", tag("thead", tag("tr", heads)), tag("tbody", rows), class_="listing columns"
        )
        note = span("", "The tree may ask about each ticked column (a feature).")
        reset = None
        if self.problem.features != suggested(self.study):
            hint = "Tick every column that there is no reason to leave out"
            reset = button("Use all suitable", action("suggested"), title=hint)
        glimpse = div("glimpse", cells_table(self.study.frame[:5][names], range(1, 6)), tabindex=0)
        foot = [None if paging else note, reset, span("spacer"), paging]
        return self._table_panel([table, glimpse], foot)

    def _selected(self, names: list[str]) -> str:
        wanted = [self.view.column, *(name for name in self.problem.features if name in names)]
        return next((name for name in wanted if name in self.names), self.problem.target)

    def _line(self, column: ColumnProfile, is_selected: bool) -> Content:
        name, is_target = column.name, column.name == self.problem.target
        is_used, spread = name in self.problem.features, distribution(self.study, name)
        use = tick(None, action("use", name=name), is_used, aria_label=f"Use {name}")
        select, values = action("column", name=name), shorten(spread.summary, 120)
        state = f"{'chosen' * is_selected} {'off' * (not is_used and not is_target)}"
        line = tag(
            "tr",
            tag("td", span("aside", "target") if is_target else use, class_="text"),
            tag(
                "th", toggle(shorten(name, 80), select, is_selected, title=name),
                scope="row", class_="text clipped",
            ),
            tag("td", self._kind(column, is_used or is_target), class_="text"),
            tag("td", values, class_="text clipped", title=values),
            tag("td", f"{column.missing:,}"),
            tag("td", spark(spread, self.palette)),
            class_=state, data_act=select,
        )  # fmt: skip
        reason = PRICE_COLUMNS.get(name) if self.problem.prices else column.off_reason
        if is_target and self.problem.log_target:
            reason = "These values are its natural logarithms."
        is_doubtful = is_used and column.off_reason
        remarks = [
            div("caution" if is_doubtful else "aside", reason) if reason else None,
            div("caution", column.warning) if column.warning else None,
        ]
        if not any(remarks):
            return line
        cell = tag("td", remarks, colspan=5, class_="text")
        return [line, tag("tr", tag("td"), cell, class_=f"remark {state}")]

    def _kind(self, column: ColumnProfile, is_in_use: bool) -> Content:
        if self.problem.prices:
            return column.kind
        has_dates = kind_of(self.study.table.frame[column.name]) == "date"
        end = -1 if column.name == self.problem.target else None
        kinds = list(enumerate(KINDS))[0 if has_dates else 1 : end]
        chosen = KINDS.index(column.kind if is_in_use else "ignore")
        return chooser(f"Kind of {column.name}", action("kind", name=column.name), kinds, chosen)

    def _detail(self, canvas: Canvas, names: list[str]) -> Html:
        name, problem = self._selected(names), self.problem
        figure = distribution_figure(distribution(self.study, name), self.palette, name)
        alone = None
        if name != problem.target and problem.features != (name,):
            hint = "Grow the tree on this one feature"
            alone = button("Use alone", action("alone", name=name), title=hint)
        tint = None if self.palette.names else div("aside", "A bar's colour is its mean target.")
        return panel(
            shorten(name, 80),
            canvas.figure("distribution", figure),
            tint,
            None if problem.prices else [self._order(name), self._codes(name)],
            tools=alone,
            class_="detail",
        )

    def _levels(self, name: str) -> list[str]:
        return [str(level) for level in self.study.frame[name].cat.categories]

    def _order(self, name: str) -> Content:
        if choice_of(self.problem, name).kind != "ordered":
            return None
        levels = self._levels(name)
        if len(levels) > MOST_LEVELS_ORDERED:
            return div("aside", "So many values go in order of number, or else of the alphabet.")
        options = list(enumerate(shorten(level, 18) for level in levels))
        places = (
            field(
                "<" if at else None,
                chooser(f"Place {at + 1}", action("place", name=name, at=at), options, at),
            )
            for at in range(len(levels))
        )
        return div("entries", span("", "Order, lowest first:"), places)

    def _codes(self, name: str) -> Content:
        codes = choice_of(self.problem, name).missing_codes
        entry = tag(
            "input", type="text", value="", placeholder="such as −200",
            data_act=action("code", name=name),
        )  # fmt: skip
        chips = (
            button(f"{shorten(code, 16)} ×", action("uncode", name=name, code=code),
                   aria_label=f"Stop treating {code} as missing")
            for code in codes
        )  # fmt: skip
        lost = int(self.study.table.frame[name].count() - self.study.frame[name].count())
        note = div("aside", f"Cells that your choices have made missing: {lost:,}.")
        return [
            div("entries", field("A code that means missing", entry), chips),
            note if lost else None,
        ]

    def on_side(self, rows: bool) -> Self:
        return self.viewing(shows_rows=rows)

    def on_search(self, value: str) -> Self:
        return self.viewing(search=value.strip(), page=0, column=None)

    def on_flagged(self) -> Self:
        return self.viewing(only_flagged=not self.view.only_flagged, page=0, column=None)

    def on_page(self, to: int) -> Self:
        return self.viewing(page=to, column=None)

    def on_row_page(self, to: int) -> Self:
        return self.viewing(row_page=to)

    def on_column(self, name: str) -> Self:
        return self.viewing(column=name)

    def _using(self, names: set[str]) -> Self:
        return self.working(with_features(self.study, names - {self.problem.target}))

    def on_use(self, name: str) -> Self:
        return self._using(set(self.problem.features) ^ {name}).on_column(name)

    def on_alone(self, name: str) -> Self:
        return self._using({name})

    def on_suggested(self) -> Self:
        return self._using(set(suggested(self.study)))

    def on_kind(self, name: str, value: int) -> Self:
        kind, features = KINDS[value], set(self.problem.features)
        if kind == "ignore":
            return self._using(features - {name}).on_column(name)
        is_as_read = kind == kind_of(self.study.table.frame[name])
        order = choice_of(self.problem, name).order if kind == "ordered" else ()
        study = self._using(features | {name}).study
        changed = with_column(study, name, kind=None if is_as_read else kind, order=order)
        return self.working(changed).on_column(name)

    def on_place(self, name: str, at: int, value: int) -> Self:
        levels = self._levels(name)
        levels.insert(at, levels.pop(value))
        return self.working(with_column(self.study, name, order=tuple(levels)))

    def on_code(self, name: str, value: str) -> Self:
        code = value.strip()
        return self.working(with_missing_code(self.study, name, code)) if code else self

    def on_uncode(self, name: str, code: str) -> Self:
        codes = tuple(c for c in choice_of(self.problem, name).missing_codes if c != code)
        return self.working(with_column(self.study, name, missing_codes=codes))


def _paged(act: str, noun: str, count: int, page: int, size: int) -> tuple[Content, slice]:
    """The controls that turn the pages, if there are several, and what this page holds."""
    last = max(count - 1, 0) // size
    page = min(page, last)
    shown = slice(page * size, min(page * size + size, count))
    controls = [
        button("‹", action(act, to=page - 1), disabled=not page, aria_label=f"Earlier {noun}"),
        span("", f"{noun} {shown.start + 1:,} to {shown.stop:,} of {count:,}"),
        button("›", action(act, to=page + 1), disabled=page == last, aria_label=f"Later {noun}"),
    ]
    return controls if last else None, shown
