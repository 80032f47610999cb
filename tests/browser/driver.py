"""Start the app on loopback and use it through Chromium. The benchmarks use this too."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from urllib.parse import urlencode

from treecore.work.keeping import to_link

CHROMIUM = os.environ.get("CHROMIUM") or next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(*arguments, port=None, command=None, prefix="", env=None):
    """Run `treecore` from an empty folder. Yields the process, with its `url` and `output()`."""
    port = port or free_port()
    command = command or [sys.executable, "-m", "treecore", "--no-browser", "--port"]
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("a+") as log:
        process = subprocess.Popen(
            [*command, str(port), *map(str, arguments)],
            cwd=folder,
            stdout=log,
            stderr=log,
            env=os.environ | (env or {}),
        )
        process.url = f"http://127.0.0.1:{port}{prefix}"
        process.output = lambda: (log.seek(0), log.read())[1]
        try:
            _wait_until_up(process)
            yield process
        finally:
            process.terminate()
            try:
                process.wait(10)
            except subprocess.TimeoutExpired:
                process.kill()


def _wait_until_up(process):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(600):
        assert process.poll() is None, process.output()
        try:
            direct.open(f"{process.url}/_stcore/health", timeout=2).close()
            return
        except OSError:
            time.sleep(0.1)
    raise TimeoutError(process.output())


def launch(playwright):
    return playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


def link(url, workspace, page=""):
    return f"{url}/{page}?{urlencode(to_link(workspace))}"


def settle(page):
    """Wait until the server has finished and nothing has changed for a moment."""
    page.wait_for_selector(".st-key-toolbar [data-testid=stPopoverButton]", state="attached")
    page.evaluate(
        """() => new Promise((done) => {
          let timer;
          const check = () => {
            const state = document.querySelector("[data-testid=stApp]").dataset.testScriptState;
            const isLoading = [...document.querySelectorAll("[data-testid^=stBidiComponent]")]
              .some((part) => !part.querySelector(".stage > *") || !window.Plotly);
            if (state !== "notRunning" || isLoading) return restart();
            watcher.disconnect();
            done();
          };
          const restart = () => { clearTimeout(timer); timer = setTimeout(check, 350); };
          const watcher = new MutationObserver(restart);
          watcher.observe(document.body, {subtree: true, childList: true, attributes: true});
          setTimeout(done, 60000);
          restart();
        })"""
    )


def go_to(page, name):
    page.get_by_role("link", name=name, exact=True).click()
    settle(page)


def choose(page, label, option):
    """Pick from one of Streamlit's select boxes."""
    box = page.get_by_role("combobox", name=label).first
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)


def upload(page, name, content, within=None):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    with page.expect_response(lambda response: "upload_file" in response.url):
        (within or page).locator("input[type=file]").first.set_input_files(file)
    settle(page)


def open_tab(page, name):
    page.get_by_role("tab", name=name, exact=True).click()
    settle(page)


def download(page, button):
    """The bytes that a button saves."""
    with page.expect_download() as saving:
        page.get_by_role("button", name=button).click()
    return saving.value.path().read_bytes()
