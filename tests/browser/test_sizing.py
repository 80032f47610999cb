from playwright.sync_api import expect

from tests.browser.driver import go_to, link, settle
from tests.desks import sample


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    settle(page)


def test_a_size_is_chosen_by_cross_validation_and_then_by_tuning(page, server):
    page.goto(link(server.url, sample("hitters").workspace, "prune"))
    open_tab(page, "Cross-validate")
    page.get_by_label("Folds").fill("5")
    page.keyboard.press("Enter")
    expect(page.get_by_text("into 5 parts")).to_be_visible()
    page.get_by_role("button", name="Grow it out fully").click()
    settle(page)
    page.get_by_role("button", name="Use this: simplest").click()
    expect(page.get_by_role("button", name="In use: simplest")).to_be_visible()
    leaves = page.get_by_text("Simplest:").inner_text().split(": ")[1].split(",")[0]
    open_tab(page, "Cut by hand")
    expect(page.locator(".position")).to_have_text(leaves)
    open_tab(page, "Tune depth and cp")
    page.get_by_role("button", name="Depth 2, cp 0.01:").click()
    expect(page.get_by_text("Test RMSE")).to_be_visible()
    expect(page.get_by_role("button", name="Settings: depth 2")).to_be_visible()
    go_to(page, "Grow")
    go_to(page, "Prune")
    expect(page.get_by_text("Test RMSE")).to_be_visible()
    expect(page.get_by_label("Folds")).to_have_value("5")
