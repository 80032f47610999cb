"""Joining, long work, lost connections and replicas."""

import io
import os
import re
import shutil
import socket
import subprocess
import time
import zipfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
import segno
from playwright.sync_api import expect

from tests.browser.driver import choose, download, free_port, go_to, link, serving, settle, upload
from tests.classroom.student import direct
from tests.desks import mixed_frame, sample
from treecore import Settings
from treecore.work.workspace import Source

MANUAL = Path(__file__).parents[2] / "docs" / "classroom.md"
NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")


def shared_link(page):
    page.get_by_role("button", name="Share").click()
    return page.locator("[data-testid=stPopoverBody] code").inner_text()


def test_the_teacher_on_localhost_shows_an_address_that_students_can_use(page):
    with serving("--classroom", "--name", "trees.test") as server:
        page.goto(f"{server.url}/prune")
        settle(page)
        theirs = server.url.replace("127.0.0.1", "trees.test")
        shared = shared_link(page)
        assert shared == page.url.replace(server.url, theirs)
        page.get_by_role("button", name="Show the class").click()
        code = page.get_by_alt_text("A QR code")
        expect(page.locator(".joining")).to_have_text(theirs)
        expect(code).to_have_attribute("src", segno.make_qr(theirs).svg_data_uri(light="#fff"))
        settle(page)
        assert code.bounding_box()["height"] > 400
        page.get_by_text("this very page and tree").click()
        expect(code).to_have_attribute("src", segno.make_qr(shared).svg_data_uri(light="#fff"))


def test_long_work_shows_progress_and_gives_way_to_the_next_click(page, server):
    workspace = sample("iris", Settings(max_depth=2)).workspace.with_problem(
        source=Source("shape", "moons", size=1_000_000, noise=1.0),
        target="class",
        features=("x1", "x2"),
    )
    page.goto(link(server.url, workspace, "evaluate"))
    settle(page)
    page.get_by_role("button", name="Settings").click()
    page.get_by_label("Greatest depth").fill("500")
    page.get_by_label("Greatest depth").press("Enter")
    expect(page.locator(".st-key-progress")).to_contain_text("Growing the tree")
    page.keyboard.press("Escape")
    choose(page, "Data", "Iris")
    expect(page.locator(".stage")).to_contain_text("setosa")
    expect(page.get_by_role("progressbar")).to_have_count(0)


def test_a_restart_loses_nothing_that_the_address_holds(page):
    port = free_port()
    with serving(port=port) as first:
        page.goto(f"{first.url}/prune")
        settle(page)
        choose(page, "Data", "Titanic")
        page.locator("svg [data-act*=toggle]").nth(1).click()
        settle(page)
        address, shown = page.url, page.locator(".stage").inner_text()
    with serving(port=port) as second:
        expect(page.locator("[data-test-connection-state=CONNECTED]")).to_be_attached(
            timeout=90_000
        )
        settle(page)
        assert (page.url, page.locator(".stage").inner_text()) == (address, shown)
        page.locator("svg [data-act*=toggle]").nth(1).click()
        expect(page).not_to_have_url(address)
        assert "Traceback" not in second.output()


@contextmanager
def nginx(folder, site, port):
    paths = "".join(
        f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; error_log errors warn; events {}\n"
        f"http {{ access_log off; {paths}\n{site}}}"
    )
    process = subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "errors"])
    try:
        for _ in range(100):
            with socket.socket() as probe:
                if not probe.connect_ex(("127.0.0.1", port)):
                    break
            time.sleep(0.1)
        yield
    finally:
        process.kill()
        process.wait()


def visits(replica):
    with direct() as web:
        metrics = web.get(f"{replica.url}/_stcore/metrics").text
    return int(re.search(r"^active_sessions (\d+)", metrics, re.MULTILINE)[1])


def test_the_manuals_replicas_carry_an_upload_through_a_dropped_connection(page, tmp_path):
    if not NGINX:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("No nginx is installed.")
    manual, port = MANUAL.read_text(encoding="utf-8"), free_port()
    site = re.search(r"```nginx\n(.*?)```", manual, re.DOTALL)[1]
    site = site.replace("listen 80;", f"listen 127.0.0.1:{port};")
    content = mixed_frame(0, 80_000).to_csv(index=False).encode()
    with ExitStack() as running:
        replicas = []
        for usual, options in re.findall(r"treecore --no-browser --port (\d+) (.*)", manual):
            replicas.append(running.enter_context(serving(*options.split(), prefix="/trees")))
            site = site.replace(f"127.0.0.1:{usual};", f"{replicas[-1].url.split('/')[2]};")
        with nginx(tmp_path, site, port):
            page.goto(f"http://127.0.0.1:{port}/trees/data")
            settle(page)
            upload(page, "mine.csv", content)
            go_to(page, "Prune")
            expect(page.locator(".stage .scatterlayer").first).to_be_attached()
            address = page.url
        expect(page.locator("[data-test-connection-state=CONNECTED]")).to_have_count(0)
        with nginx(tmp_path, site, port):
            expect(page.locator("[data-test-connection-state=CONNECTED]")).to_be_attached()
            settle(page)
            assert shared_link(page) == address
            saved = zipfile.ZipFile(io.BytesIO(download(page, "Save my work")))
            assert saved.read("data") == content
            assert "temporary file" not in (tmp_path / "errors").read_text()

            # New students are spread over both replicas, of which only one has this student.
            with direct() as web:
                url = f"http://127.0.0.1:{port}/trees/_stcore/metrics"
                answers = [(web.cookies.clear(), web.get(url).text)[1] for _ in range(40)]
            assert {"active_sessions 1" in answer for answer in answers} == {True, False}

            next(replica for replica in replicas if visits(replica)).terminate()
            expect(page.get_by_text("its file is not")).to_be_visible()
            page.keyboard.press("Escape")
            upload(page, "mine.csv", content, page.locator("[class*=st-key-awaited]"))
            expect(page.locator(".stage svg").first).to_be_visible()
            assert page.url == address
