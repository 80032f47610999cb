from playwright.sync_api import expect

from tests.browser.driver import choose, go_to, settle, upload
from treecore.paths import DATASETS

PORTUGUESE = "salário;empréstimo\n1,5;não\n2,25;não\n3,5;sim\n4,75;sim\n".encode("cp1252")


def arrive(page):
    page.goto("/data")
    settle(page)
    return page.locator(".sentence")


def test_a_windows_file_with_semicolons_grows_a_tree(page):
    summary = arrive(page)
    upload(page, "crédito.csv", PORTUGUESE)
    expect(summary).to_contain_text("Predict “empréstimo” from 1 feature, with 4 rows.")
    page.get_by_role("button", name="Next: grow the tree").click()
    page.get_by_role("button", name="Last").click()
    for text in ("salário?", "não", "sim"):
        expect(page.locator(".drawing")).to_contain_text(text)
    go_to(page, "Data")
    expect(summary).to_contain_text("empréstimo")


def test_an_unusable_file_gets_a_sentence_and_a_second_chance(page):
    summary = arrive(page)
    upload(page, "odd.csv", b"x;y\n1;a\n2;b\n".decode().encode("utf-32-be"))
    expect(page.get_by_role("alert")).to_be_visible()
    expect(summary).to_contain_text("Predict “species” from 2 features")
    encoding = page.get_by_role("combobox", name="Encoding")
    encoding.fill("utf-32-be")
    page.get_by_role("option", name="utf-32-be").click()
    page.get_by_role("button", name="Read again").click()
    expect(summary).to_contain_text("Predict “y” from 1 feature, with 2 rows.")


def test_an_upload_and_its_choices_survive_page_changes(page):
    summary = arrive(page)
    upload(page, "mine.csv", (DATASETS / "titanic.csv").read_bytes())
    page.get_by_role("checkbox", name="Use fare").click()
    page.get_by_label("Kind of pclass").select_option(label="category")
    page.get_by_label("Test share").fill("20")
    page.keyboard.press("Enter")
    expect(page.get_by_text("1,047 rows train the tree")).to_be_visible()
    page.get_by_label("Kind of sex").select_option(label="number")
    expect(page.get_by_role("alert")).to_contain_text("“sex” holds no numbers")
    expect(page.get_by_label("Kind of sex")).to_have_value("2")
    go_to(page, "Prune")
    go_to(page, "Data")
    expect(summary).to_contain_text("from 6 features, with 1,309 rows")
    expect(page.get_by_label("Kind of pclass").locator("option:checked")).to_have_text("category")
    expect(page.get_by_label("Test share")).to_have_value("20")


def test_pasted_cells_and_a_shape(page):
    summary = arrive(page)
    page.get_by_role("button", name="Paste cells").click()
    page.get_by_label("Copy the cells").fill("size\tkind\n1\tp\n2\tq\n3\tq")
    page.get_by_role("button", name="Use these cells").click()
    expect(summary).to_contain_text("Predict “kind” from 1 feature, with 3 rows.")
    page.keyboard.press("Escape")
    choose(page, "Or choose a sample", "Moons (synthetic)")
    page.get_by_role("spinbutton", name="Rows", exact=True).fill("60")
    page.keyboard.press("Enter")
    expect(summary).to_contain_text("with 60 rows")
