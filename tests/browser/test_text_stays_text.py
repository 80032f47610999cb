"""A table whose every name and value looks like markup, a template or a formula, on every page."""

import csv
import io
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.driver import download, go_to, open_tab, settle, upload

# Each holds "zq", so that it can be found wherever it ends up. Addresses are on our own server.
TEXTS = [
    "<b>zq</b>%{y}",
    "<img src=/zq onerror=window.zq=1>",
    '<a href="/zq">zq</a>',
    "![zq](/zq) [zq](/zq)",
    "$zq^2$ **zq** :red[zq]",
    "zq\"'`\\ &amp;",
    "=1+1+zq",
    "<15.75 zq",
]
FILE_NAME = "<img src=zq> ![zq](zq) $zq$ **zq**.csv"
TARGET = "=zq<i>%{x}</i>"

FAULTS = """() => {
  const ours = (selector) => [...document.querySelectorAll(selector)]
    .filter((element) => element.textContent.includes("zq"));
  const faults = [
    ...document.querySelectorAll("img[src*=zq], a[href$='/zq'], [onerror], .katex, mjx-container"),
    ...ours("[data-testid=stMarkdownContainer], a, i, em, strong, .js-plotly-plot tspan[style]"),
    ...ours("b").filter((element) => element.textContent === "zq"),
    // Escaped twice, or not at all.
    ...ours("text, option, span, td, th, h2, p")
      .filter((element) => /&lt;|&quot;|&amp;amp;|`\\\\ &(?!amp|a?m?…)/.test(element.textContent)),
  ];
  return window.zq ? ["a script ran"] : faults.map((element) => element.outerHTML.slice(0, 200));
}"""
HOVER = """async ([plot, curveNumber]) => {
  Plotly.Fx.hover(plot, [{curveNumber, pointNumber: 0}]);
  await new Promise((done) => setTimeout(done, 60));  // Plotly hovers at most every 50 ms
  return plot.querySelector(".hoverlayer").textContent;
}"""


def hostile_table():
    random = np.random.default_rng(0)
    kind = np.arange(240) % len(TEXTS)
    frame = pd.DataFrame({name: random.normal(size=len(kind)).round(2) for name in TEXTS})
    frame[TEXTS[0]] += kind
    frame[TEXTS[1]] = np.array(TEXTS)[(kind + (random.random(len(kind)) < 0.4)) % len(TEXTS)]
    frame[TARGET] = np.array(TEXTS)[kind]
    frame.loc[:3, TARGET] = None
    return frame.to_csv(index=False).encode()


@pytest.fixture
def hostile(page):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto("/data")
    settle(page)
    upload(page, FILE_NAME, hostile_table())
    yield page
    assert not [url for url in asked if url.endswith("/zq")]


def check(page):
    """Look at the page, and at what each chart says under the pointer. Returns the hovers."""
    assert not page.evaluate(FAULTS)
    assert "Something went wrong" not in page.inner_text("body")
    hovers = []
    for plot in page.locator(".js-plotly-plot").element_handles():
        for trace in range(min(plot.evaluate("(plot) => plot.data.length"), len(TEXTS))):
            hovers.append(page.evaluate(HOVER, [plot, trace]))
            assert not page.evaluate(FAULTS)
    return hovers


def press_each_kind_of_toggle(page):
    """Whatever is a click away. Yields after each press."""
    pressed = set()
    while len(pressed) < 5:
        offered = page.locator('.stage button[aria-pressed="false"][data-act]:visible')
        kinds = offered.evaluate_all("(all) => all.map((one) => JSON.parse(one.dataset.act).act)")
        fresh = [at for at, kind in enumerate(kinds) if kind not in pressed]
        if not fresh:
            return
        pressed.add(kinds[fresh[0]])
        offered.nth(fresh[0]).click()
        settle(page)
        yield


def test_on_every_page_and_tab(hostile):
    page, seen, hovers = hostile, "", []
    for name in ("Data", "Grow", "Prune", "Evaluate", "Predict", "Lessons"):
        go_to(page, name)
        if name == "Grow":
            page.keyboard.press("ArrowRight")
            settle(page)
        for tab in page.get_by_role("tab").all_inner_texts() or [None]:
            if tab:
                open_tab(page, tab)
            hovers += check(page)
            seen += page.text_content("body")
            for _ in press_each_kind_of_toggle(page):
                assert not page.evaluate(FAULTS), (name, tab)
                seen += page.text_content("body")
    expect(page.get_by_role("combobox", name="Data").first).to_have_value(
        f"{FILE_NAME} (your file)"
    )
    for text in (*TEXTS, TARGET):
        assert text in seen
    for text in TEXTS:
        assert any(f"{TARGET}: {text}" in hover for hover in hovers)


def test_in_every_download(hostile):
    page = hostile
    go_to(page, "Predict")
    open_tab(page, "Many rows")
    upload(page, FILE_NAME, hostile_table())
    expect(page.get_by_text(f"240 rows from “{FILE_NAME}”")).to_be_visible()
    check(page)
    tables = [download(page, "Download with predictions")]

    open_tab(page, "Take it away")
    for name in ("tree", "map"):
        drawing = ElementTree.fromstring(download(page, f"Save the {name} as SVG"))
        assert not {e.tag.split("}")[1] for e in drawing.iter()} & {"a", "b", "i", "img", "script"}
        assert set(TEXTS) <= {text.strip() for text in drawing.itertext()}
    files = {}
    for kind, name in {
        "Rules": "rules.txt",
        "R's printed form": "tree.txt",
        "Python function": "predict.py",
        "rpart script": "fit_tree.R",
        "scikit-learn script": "fit_tree.py",
    }.items():
        page.get_by_text(kind, exact=True).click()
        settle(page)
        check(page)
        files[name] = download(page, f"Download {name}").decode()
        assert TEXTS[0] in files[name]
    tables.append(download(page, "Download training_rows.csv"))

    for table in tables:
        cells = {cell for row in csv.reader(io.StringIO(table.decode("utf-8-sig"))) for cell in row}
        assert {f"'{t}" if t[0] == "=" else t for t in (*TEXTS, TARGET)} <= cells
        assert not any(cell.startswith(("=", "'-")) for cell in cells)
        assert any(cell.startswith("-") for cell in cells)
    program = {}
    exec(files["predict.py"], program)
    predicted = pd.read_csv(io.BytesIO(tables[0]))[f"predicted {TARGET}"].str.removeprefix("'")
    rows = pd.read_csv(io.BytesIO(hostile_table())).to_dict("records")
    assert list(map(program["predict"], rows)) == predicted.tolist()


def test_in_menus_and_in_pages_that_leave_the_app(hostile, tmp_path):
    page = hostile
    go_to(page, "Grow")
    page.keyboard.press("ArrowRight")
    for name in ("See all", "Settings", "Share"):
        page.keyboard.press("Escape")
        page.get_by_role("button", name=name).click()
        settle(page)
        assert not page.evaluate(FAULTS), name
    files = {"animation": download(page, "Download this animation")}
    page.keyboard.press("Escape")
    go_to(page, "Lessons")
    open_tab(page, "Exercises")
    page.get_by_text("For teachers").click()
    settle(page)
    for name in ("worksheet", "answer key"):
        files[name] = download(page, f"Download the {name}")
    for name, content in files.items():
        (tmp_path / f"{name}.html").write_bytes(content)
        page.goto((tmp_path / f"{name}.html").as_uri())
        page.keyboard.press("ArrowRight")
        expect(page.locator(".stage")).to_contain_text(TEXTS[0])
        check(page)
