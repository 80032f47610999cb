import os

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.driver import CHROMIUM, launch, serving


# Not for the whole session: while Playwright runs, no other test can start an event loop.
@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        reason = "No Chromium on PATH. Install it, or name one in the CHROMIUM variable."
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="module")
def server(browser):
    with serving() as process:
        yield process


@pytest.fixture
def page(browser, server):
    """A new visitor. Any script error, server traceback or request to another host fails a test."""
    context = browser.new_context(viewport={"width": 1366, "height": 768}, base_url=server.url)
    context.set_default_timeout(30_000)
    faults, logged = [], len(server.output())

    def check_host(request):
        if not request.url.startswith(("http://127.0.0.1:", "data:", "blob:", "file:")):
            faults.append(f"asked {request.url}")

    context.on("request", check_host)
    context.on("weberror", lambda error: faults.append(str(error.error)))
    yield context.new_page()
    context.close()
    assert not faults
    output = server.output()[logged:]
    assert "Traceback" not in output, output
