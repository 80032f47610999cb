"""Answer a lesson's or an exercise's question in the browser."""

from tests.browser.driver import settle
from treecore.teach.answers import Choice, Matrix


def give(page, answer, rightly=True):
    form = page.locator("form.question")
    if isinstance(answer, Choice):
        places = (at for at in range(len(answer.options)) if (at in answer.right) == rightly)
        form.get_by_role("button", name=answer.options[next(places)], exact=True).click()
    else:
        typed = answer.cells if isinstance(answer, Matrix) else [answer.text]
        for at, text in enumerate(typed):
            form.get_by_role("textbox").nth(at).fill(str(text) if rightly else "77777")
        page.keyboard.press("Enter")
    page.wait_for_selector(".feedback.right" if rightly else ".feedback.wrong")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    settle(page)
