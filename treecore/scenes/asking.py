"""A question with its boxes or buttons and its verdict, as lessons and exercises both put it."""

from treecore.figures.markup import Content, Html, action, button, div, join, span, tag
from treecore.teach.answers import Answer, Choice, Matrix, Quantity, Response, is_settled, mark

LONGEST_TYPED = 30


def answer_form(answer: Answer, response: Response | None, ask: Content, about: str) -> Html:
    """It calls `on_answer(about, values)`. `about` tells this question from the one before."""
    is_done = is_settled(mark(answer, response))
    give_up = button(
        "Show me", action("answer", about=about, values=[]), class_="quiet", hidden=is_done
    )
    if isinstance(answer, Choice):
        controls = div("choices", _options(answer, response, about, is_done), give_up)
    else:
        if isinstance(answer, Quantity):
            typed = response[0] if response else ""
            boxes = _box(about, "Your answer", typed, is_done, placeholder="A number")
        else:
            boxes = _matrix_boxes(answer, response, about, is_done)
        check = tag("button", "Check", type="submit", class_="primary", hidden=is_done)
        controls = div("choices", boxes, check, give_up)
    return tag(
        "form", tag("p", ask, class_="ask"), controls,
        data_submit=action("answer", about=about), class_="question", autocomplete="off",
    )  # fmt: skip


def feedback(answer: Answer, response: Response | None, solution: Content) -> Html:
    result = mark(answer, response)
    shown = "in the matrix above" if isinstance(answer, Matrix) else f"“{answer.text}”"
    shown = answer.text if isinstance(answer, Quantity) else shown
    verdict = {
        "open": "",
        "unreadable": "Type a number, such as 0.5, 50% or 1/2.",
        "right": f"✓ Right: {shown}." if isinstance(answer, Quantity) else "✓ Right.",
        "wrong": f"✗ Not quite. The answer is {shown}.",
        "shown": f"The answer is {shown}.",
    }[result]
    return div(
        f"feedback {result}",
        tag("p", verdict, class_="verdict") if verdict else None,
        solution if is_settled(result) else None,
        aria_live="polite",
        data_seen=verdict and result,
    )


def kept_response(values: list[str]) -> Response:
    return tuple(str(value)[:LONGEST_TYPED] for value in values)


def matrix_table(names: tuple[str, ...], cells: list[Content]) -> Html:
    size = len(names)
    head = tag("tr", tag("td"), (tag("th", f"predicted {name}", scope="col") for name in names))
    rows = (
        tag(
            "tr",
            tag("th", f"truly {name}", scope="row"),
            (tag("td", cell) for cell in cells[at * size : (at + 1) * size]),
        )
        for at, name in enumerate(names)
    )
    return tag("table", tag("thead", head), tag("tbody", rows), class_="exhibit to-fill")


def _options(answer: Choice, response: Response | None, about: str, is_done: bool) -> list[Html]:
    buttons = []
    for place, option in enumerate(answer.options):
        is_chosen = response == (str(place),)
        sign = "✓ " if is_done and place in answer.right else "✗ " if is_chosen else ""
        # Not `disabled`, which would drop the keyboard's focus.
        state = {"aria_disabled": is_done and "true", "aria_pressed": str(is_chosen).lower()}
        act = action("answer", about=about, values=[str(place)])
        buttons.append(button([sign, option], act, **state))
    return buttons


def _box(name: str, label: str, typed: str, is_done: bool, **more: object) -> Html:
    return tag(
        "input", type="text", name=name, value=typed, aria_label=label, readonly=is_done,
        maxlength=LONGEST_TYPED, **more,
    )  # fmt: skip


def _matrix_boxes(answer: Matrix, response: Response | None, about: str, is_done: bool) -> Html:
    typed = response or ("",) * len(answer.cells)
    labels = [f"truly {real}, predicted {said}" for real in answer.names for said in answer.names]
    cells: list[Content] = []
    for label, text, count, is_right in zip(
        labels, typed, answer.cells, answer.right_cells(typed), strict=True
    ):
        note = None
        if is_done:
            note = span("correction", "✓" if response and is_right else f"→ {count}")
        cells.append(join(_box(about, label, text, is_done, inputmode="numeric"), note))
    # On a phone, three classes are wider than the screen, so they scroll.
    return div("exhibits", matrix_table(answer.names, cells))
