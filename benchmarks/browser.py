"""Click to paint in Chromium, beside the baseline app; and upload to the first painted step.

Usage: python -m benchmarks.browser
"""

import io
import statistics
import tempfile
import time
from pathlib import Path

import matplotlib.figure
import numpy as np
import pandas as pd
from matplotlib.backends.backend_agg import FigureCanvasAgg
from playwright.sync_api import sync_playwright
from sklearn.tree import DecisionTreeClassifier, plot_tree

from benchmarks.baseline import BASELINE
from tests.browser.driver import launch, link, serving, settle
from tests.desks import sample
from treecore import Settings

ROUNDS = 12

# Does `act`, waits until every watched element has changed its text, then waits for the paint.
TIMED = """([act, watched]) => new Promise((done) => {
  const texts = () => [...document.querySelectorAll(watched)].map((part) => part.textContent);
  const before = texts();
  const find = (selector) => document.querySelector(selector);
  const click = (what) => find(what).dispatchEvent(new MouseEvent("click", {bubbles: true}));
  const watcher = new MutationObserver(() => {
    const now = texts();
    if (now.length !== before.length || now.some((text, at) => text === before[at])) return;
    watcher.disconnect();
    requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
  });
  watcher.observe(document.body, {subtree: true, childList: true, characterData: true});
  const start = performance.now();
  new Function("find", "click", act)(find, click);
})"""
SLIDE = """const slider = find(".stage input[type=range]");
slider.value = (+slider.value + 1) % (+slider.max + 1);
slider.dispatchEvent(new Event("input", {bubbles: true}));"""
CUT = """const nodes = [...document.querySelectorAll(".stage svg [data-act*=toggle]")];
const fresh = nodes.findLast((node) => !(window.cut ??= new Set()).has(node.dataset.act));
cut.add(fresh.dataset.act);
fresh.dispatchEvent(new MouseEvent("click", {bubbles: true}));"""
ACTIONS = {
    "a step": ("", "click('[data-go=next]')"),
    "a cut": ("prune", CUT),
    "a threshold": ("evaluate", SLIDE),
    "a changed setting": ("", "click('[data-testid=stNumberInputStepUp]')"),
}


def clicks(browser, ours, baseline):
    """Titanic has 916 training rows, as the baseline has 900. No picture is seen twice."""
    theirs = browser.new_page(viewport={"width": 1366, "height": 768})
    theirs.goto(baseline.url)
    theirs.wait_for_function("document.querySelectorAll('.gtitle').length === 3")
    for seed, (name, (path, act)) in enumerate(ACTIONS.items(), start=1):
        depth = {"a threshold": 7, "a changed setting": 1}.get(name, 4)
        workspace = sample("titanic", Settings(max_depth=depth), seed=seed).workspace
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto(link(ours.url, workspace, path) + ("&step=end" if "setting" in name else ""))
        settle(page)
        if "setting" in name:
            page.get_by_role("button", name="Settings").click()
        if "threshold" in name:
            page.get_by_role("tab", name="ROC, lift and profit").click()
        settle(page)
        mine, base = [], []
        for _ in range(ROUNDS):
            page.wait_for_timeout(600)
            mine.append(page.evaluate(TIMED, [act, ".stage"]))
            page.wait_for_timeout(600)
            base.append(theirs.evaluate(TIMED, ["click('.st-key-next button')", ".gtitle"]))
        report(name, statistics.median(mine), statistics.median(base))
        page.close()
    theirs.close()


def uploads(browser, ours):
    mine, theirs = [], []
    for seed in range(5):
        random = np.random.default_rng(seed)
        x = random.normal(size=(100_000, 20)).round(4)
        signal = x[:, 0] * x[:, 1] + x[:, 2] + random.normal(size=len(x))
        frame = pd.DataFrame(x).add_prefix("x").assign(y=np.where(signal > 0, "yes", "no"))
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "large.csv"
            frame.to_csv(file, index=False)
            mine.append(upload_to_step(browser, ours, file))
            theirs.append(in_a_notebook(file))
    report("upload 100,000 x 20", statistics.median(mine), statistics.median(theirs))


def upload_to_step(browser, ours, file):
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.goto(f"{ours.url}/data")
    settle(page)
    start = time.perf_counter()
    page.locator("input[type=file]").first.set_input_files(file)
    page.wait_for_function("document.querySelector('.st-key-source input').value.includes('large')")
    page.evaluate("document.querySelector('header a[href$=\"/\"]').click()")
    page.wait_for_function("document.querySelector('.point')")
    page.keyboard.press("ArrowRight")
    page.wait_for_function("document.querySelector('.position').textContent.includes('Step 1')")
    elapsed = time.perf_counter() - start
    page.close()
    return 1000 * elapsed


def in_a_notebook(file):
    """The same rows, share for training and depth as the app starts with."""
    start = time.perf_counter()
    train = pd.read_csv(file).sample(frac=0.7, random_state=0)
    model = DecisionTreeClassifier(max_depth=3).fit(train.iloc[:, :-1], train["y"])
    figure = matplotlib.figure.Figure(figsize=(12, 6))
    FigureCanvasAgg(figure)
    plot_tree(model, filled=True, ax=figure.subplots())
    figure.savefig(io.BytesIO(), format="png")
    return 1000 * (time.perf_counter() - start)


def report(name, mine, theirs):
    print(f"{name:22} {mine:6.0f} ms   beside {theirs:6.0f} ms   {theirs / mine:4.1f}x", flush=True)


if __name__ == "__main__":
    with sync_playwright() as playwright, serving() as ours, serving(command=BASELINE) as baseline:
        chromium = launch(playwright)
        clicks(chromium, ours, baseline)
        uploads(chromium, ours)
