"""What a student does, from upload to confusion matrix, and how the stage behaves meanwhile."""

import re
from dataclasses import replace

from playwright.sync_api import expect

from tests.browser.driver import choose, go_to, link, serving, settle, upload
from tests.desks import sample
from treecore import Settings
from treecore.paths import DATASETS

TITANIC = (DATASETS / "titanic.csv").read_bytes()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    settle(page)


def matrices(page):
    expect(page.locator(".matrix")).to_have_count(2)
    cells = [table.locator("tbody td").all_inner_texts() for table in page.locator(".matrix").all()]
    return [list(map(int, counts)) for counts in cells]


def position(page):
    return page.locator(".position").first


def test_upload_step_cut_and_read_the_matrices(page):
    page.goto("/data")
    settle(page)
    upload(page, "titanic.csv", TITANIC)
    go_to(page, "Grow")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".sentence")).to_contain_text("916 rows and Gini 0.472")
    expect(page.locator(".sentence")).to_contain_text("“sex is female” lowers it most")
    page.keyboard.press("End")
    expect(page.locator(".node")).to_have_count(15)
    go_to(page, "Prune")
    before = matrices(page)
    page.locator('[data-node="2"]').click()
    expect(page.locator(".node")).to_have_count(9)
    after = matrices(page)
    assert [sum(counts) for counts in after] == [916, 393]
    assert after[0] != before[0]
    assert after[1] != before[1]
    go_to(page, "Evaluate")
    assert matrices(page) == after
    go_to(page, "Prune")
    page.locator('[data-node="2"]').click()
    expect(page.locator(".node")).to_have_count(15)


def test_keys_play_and_scrub_from_the_start_and_the_page_fits(page):
    page.goto("/")
    expect(position(page)).to_have_text("Start")
    page.keyboard.press("Space")
    expect(position(page)).to_contain_text("Step 2 of")
    page.keyboard.press("Space")
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    page.get_by_role("slider", name="Step").fill("11")
    expect(position(page)).to_contain_text("Step 11 of")
    for _ in range(9):
        page.keyboard.press("ArrowLeft")
    settle(page)
    expect(position(page)).to_contain_text("Step 2 of")
    expect(page).to_have_url(re.compile("step=2"))
    main = page.get_by_test_id("stMain")
    assert main.evaluate("main => main.scrollHeight - main.clientHeight") == 0


def test_zoom_survives_a_step_and_nothing_is_redrawn_from_scratch(page):
    page.goto("/")
    settle(page)
    box = page.locator("[data-figure=map] .nsewdrag").bounding_box()
    page.mouse.move(box["x"] + 100, box["y"] + 50)
    page.mouse.down()
    page.mouse.move(box["x"] + 300, box["y"] + 200, steps=5)
    page.mouse.up()
    page.get_by_role("button", name="Zoom in").click()
    settle(page)
    state = """() => [
      document.querySelector("[data-figure=map]")._fullLayout.xaxis.range,
      document.querySelector("[data-zoom]").getAttribute("viewBox"),
      (document.querySelector(".point").mark ??= Math.random()),
    ]"""
    before = page.evaluate(state)
    assert before[0][1] - before[0][0] < 20
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    settle(page)
    assert page.evaluate(state) == before
    assert page.locator(".point.faded").count() == 91


def test_lowering_the_depth_brings_a_zoomed_tree_back_into_view(page, server):
    page.goto(link(server.url, replace(sample("titanic", Settings()).workspace, step=9999)))
    press(page, "Unfold")
    assert page.locator(".node").count() > 300
    for _ in range(6):
        page.get_by_role("button", name="Zoom in").click()
    page.get_by_role("button", name="Settings").click()
    page.get_by_label("Greatest depth").fill("1")
    page.keyboard.press("Enter")
    expect(page.locator(".node")).to_have_count(3)
    expect(page.get_by_role("button", name="Settings: depth 1")).to_be_visible()
    expect(page.get_by_label("Greatest depth")).to_be_focused()
    panel = page.locator(".drawing").bounding_box()
    for box in (node.bounding_box() for node in page.locator(".node").all()):
        assert panel["x"] <= box["x"] <= panel["x"] + panel["width"] - box["width"]
        assert panel["y"] <= box["y"] <= panel["y"] + panel["height"] - box["height"]


def test_a_candidate_from_the_table_or_the_curve_reaches_the_arithmetic(page, server):
    page.goto(link(server.url, replace(sample("two_colours", test_share=0.0).workspace, step=1)))
    page.locator(".small-chart .area").click(position={"x": 20, "y": 20})
    expect(page.locator(".sentence")).to_contain_text(re.compile("“y ≤ -6.* ranks"))
    page.get_by_role("button", name="See all").click()
    settle(page)
    table = page.get_by_test_id("stDataFrame").bounding_box()
    page.mouse.click(table["x"] + 16, table["y"] + 35 * 2.5, delay=60)
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.locator(".sentence")).to_contain_text("ranks 2 of")


def test_an_own_split_and_a_cut_come_back_from_the_address(page):
    page.goto("/")
    press(page, "Your turn")
    page.get_by_role("slider", name="Where to cut").focus()
    page.keyboard.press("ArrowRight")
    page.locator("[data-figure=map] .nsewdrag").click(position={"x": 300, "y": 30})
    settle(page)
    mine = page.get_by_role("heading", name="Your split").inner_text().split("≤ ")[1]
    for name in ("Check my split", "Keep mine", "Let the algorithm finish"):
        press(page, name)
    expect(page.get_by_role("heading", name="Scoreboard")).to_be_visible()
    go_to(page, "Prune")
    whole = page.locator(".node").count()
    page.locator('[data-node="1"]').click()
    settle(page)
    cut = page.locator(".drawing").text_content()
    assert f"≤ {mine}" in cut
    page.reload()
    expect(page.locator(".drawing")).to_have_text(cut)
    page.go_back()
    expect(page.locator(".node")).to_have_count(whole)
    page.go_forward()
    expect(page.locator(".drawing")).to_have_text(cut)


def test_an_upload_comes_back_from_the_same_file_or_from_saved_work(page):
    page.goto("/data")
    settle(page)
    upload(page, "mine.csv", TITANIC)
    go_to(page, "Prune")
    page.locator('[data-node="1"]').click()
    settle(page)
    wanted = matrices(page)
    page.reload()
    expect(page.get_by_text("choose the same file")).to_be_visible()
    upload(page, "renamed.csv", TITANIC)
    assert matrices(page) == wanted
    page.get_by_role("button", name="Share").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Save my work").first.click()
    saved = download.value.path().read_bytes()

    page.goto("/prune")
    page.get_by_role("button", name="Share").click()
    upload(page, "a.treecore", saved[:-40])
    expect(page.get_by_role("alert")).to_contain_text("damaged")
    upload(page, "a.treecore", saved)
    assert matrices(page) == wanted


def test_the_downloaded_animation_plays_with_no_server(page, tmp_path):
    page.goto("/")
    choose(page, "Data", "Tennis")
    page.get_by_role("button", name="Share").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download this animation").first.click()
    download.value.save_as(tmp_path / "tree.html")
    page.goto((tmp_path / "tree.html").as_uri())
    page.context.set_offline(True)
    page.keyboard.press("ArrowRight")
    expect(page.locator(".sentence")).to_contain_text("“outlook is overcast”")
    expect(page.locator(".point")).to_have_count(14)
    expect(page.get_by_text("contains the plotted rows")).to_be_visible()


def test_a_file_on_the_command_line_opens_on_every_page(page):
    with serving(DATASETS / "iris.csv") as server:
        for name in ("", "prune", "evaluate"):
            page.goto(f"{server.url}/{name}")
            expect(page.locator(".stage").first).to_contain_text("versicolor")
