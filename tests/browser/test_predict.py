import io
from xml.etree import ElementTree

import pandas as pd
from PIL import Image
from playwright.sync_api import expect

from tests.browser.driver import download, link, open_tab, settle, upload
from tests.desks import sample


def test_a_case_is_typed_and_then_followed_question_by_question(page):
    page.goto(link("", sample("titanic").workspace, "predict"))
    sentence = page.locator(".sentence")
    page.get_by_role("combobox", name="sex", exact=True).select_option(label="male")
    expect(sentence).to_contain_text("predicts survived")
    page.get_by_role("textbox", name="age").fill("")
    page.keyboard.press("Enter")
    expect(sentence).to_contain_text("predicts died")
    page.get_by_role("button", name="First (Home)").click()
    page.keyboard.press("ArrowRight")
    expect(sentence).to_contain_text("age is missing")
    page.get_by_role("textbox", name="age").fill("old")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("“old” is not a number")


def test_new_rows_come_back_with_predictions_and_pictures_are_saved(page):
    page.goto(link("", sample("penguins").workspace, "predict"))
    open_tab(page, "Many rows")
    upload(page, "new.csv", b"flipper_length_mm,bill_length_mm\n185,37\n225,50\n")
    upload(page, "short.csv", b"flipper_length_mm,x\n185,1\n")
    expect(page.get_by_role("alert")).to_contain_text("“bill_length_mm”")
    saved = pd.read_csv(io.BytesIO(download(page, "Download with predictions")))
    assert saved["predicted species"].tolist() == ["Adelie", "Gentoo"]
    page.get_by_test_id("stDataFrame").click(position={"x": 16, "y": 88})
    expect(page.locator(".sentence")).to_contain_text("predicts Gentoo")

    open_tab(page, "Take it away")
    settle(page)
    for name in ("tree", "map"):
        drawing = ElementTree.fromstring(download(page, f"Save the {name} as SVG"))
        assert {"Chinstrap", "bill_length_mm"} <= {t.strip(" ?") for t in drawing.itertext()}
        image = Image.open(io.BytesIO(download(page, f"Save the {name} as PNG"))).convert("RGBA")
        colours = {colour for _, colour in image.getcolors(1 << 24)}
        assert image.getpixel((0, 0)) == (255, 255, 255, 255)
        assert any(red > 200 and blue < 60 for red, _, blue, _ in colours)  # Chinstrap's orange
