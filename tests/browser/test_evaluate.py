from playwright.sync_api import expect

from tests.browser.driver import go_to, link, open_tab, settle
from tests.desks import sample


def test_a_cell_opens_and_the_threshold_moves_the_matrices(page):
    page.goto(link("", sample("titanic").workspace, "evaluate"))
    page.locator(".test").get_by_role("button", name="really died, predicted survived").click()
    listed = page.get_by_role("region", name="26 rows: really died, predicted survived")
    expect(listed.locator("tbody tr")).to_have_count(26)

    open_tab(page, "ROC, lift and profit")
    page.get_by_role("button", name="Profit", exact=True).click()
    page.get_by_role("slider", name="Threshold").press("Home")
    expect(page.locator(".test tbody td")).to_have_text(["150", "0", "243", "0"])
    page.get_by_label("Found", exact=True).fill("10")
    page.keyboard.press("Enter")
    expect(page.locator(".test header")).to_contain_text(f"profit {150 * 10 - 243:,}")

    go_to(page, "Grow")
    go_to(page, "Evaluate")
    settle(page)
    expect(page.get_by_label("Found", exact=True)).to_have_value("10")
