"""A seeded walk over whatever can be clicked or typed in, menus and dialogs included.

Set WALK_CLICKS and WALK_SEED for a longer or a different walk.
"""

import os
import random
from contextlib import suppress

import pytest
from playwright.sync_api import Error, expect

from tests.browser.driver import link, settle
from tests.desks import sample

CLICKS, SEED = int(os.environ.get("WALK_CLICKS", 25)), os.environ.get("WALK_SEED", "0")
TYPED = ["", "0", "1", "2", "7", "-5", "0.5", "99", "no number"]
FIELDS = ":is(button, input, select, textarea, summary):not([type=file], :disabled)"
MENU = f":is([data-testid=stPopoverBody], [role=dialog]) {FIELDS}"
# Each kind is as likely as the next, however many of it the page has.
KINDS = [
    "[data-testid=stTopNavLink]",
    "[role=tab]",
    f".st-key-toolbar {FIELDS}",
    f"[data-testid=stMain] {FIELDS}:not(.stage *, .st-key-toolbar *)",
    f".stage {FIELDS}",
    ".stage :is(svg [data-act], .nsewdrag, button)",
]


def use(page, control, chance):
    kind = control.evaluate("(it) => it.role === 'combobox' ? it.role : it.type")
    if kind == "select-one":
        control.select_option(index=chance.randrange(control.locator("option").count()))
    elif kind == "range":
        control.press(chance.choice(["ArrowRight", "ArrowLeft", "Home", "End"]))
    elif kind in ("text", "number", "textarea"):
        control.press("ControlOrMeta+a")
        page.keyboard.type(chance.choice(TYPED))
        page.keyboard.press("Enter")
    else:
        control.click()
        if kind == "combobox":
            options = page.get_by_role("listbox").get_by_role("option")
            options.first.wait_for()
            chance.choice(options.all()).click()


@pytest.mark.parametrize("name", ["titanic", "moons"])
def test_no_click_fails_and_the_address_keeps_up(page, server, name):
    chance, used = random.Random(name + SEED), 0
    page.goto(link(server.url, sample(name).workspace))
    page.on("filechooser", lambda chooser: None)
    for _ in range(CLICKS):
        page.set_default_timeout(30_000)
        settle(page)
        page.set_default_timeout(2_000)
        in_menu = page.locator(f"{MENU}:visible").count() and chance.random() < 0.75
        if not in_menu:
            page.keyboard.press("Escape")
        offered = [page.locator(f"{kind}:visible") for kind in ([MENU] if in_menu else KINDS)]
        # A control may be covered, or gone by the time it is reached.
        with suppress(Error, IndexError, ValueError):
            controls = chance.choice([each for each in offered if each.count()])
            use(page, controls.nth(chance.randrange(controls.count())), chance)
            used += 1
        expect(page.get_by_text("Something went wrong")).to_have_count(0)
    assert used > CLICKS / 2

    page.set_default_timeout(30_000)
    settle(page)
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Prune", exact=True).click()
    page.get_by_role("tab", name="Cut by hand").click()
    settle(page)
    in_hand = page.locator(".drawing").text_content()
    page.reload()
    expect(page.locator(".drawing")).to_have_text(in_hand)
