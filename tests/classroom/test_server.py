"""What a running server lets in, lets out, and keeps."""

import asyncio
import sys
import time
from contextlib import AsyncExitStack
from pathlib import Path

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.browser.driver import serving
from tests.classroom.student import direct, visiting
from treecore.paths import APP_FOLDER
from treecore.work.study import Study
from treecore.work.workspace import Source

WATCHED = [sys.executable, str(Path(__file__).with_name("watched.py")), "--no-browser", "--port"]
CARELESS_CONFIG = """
[server]
address = "0.0.0.0"
enableCORS = false
enableXsrfProtection = false
enableAgentApi = true
[browser]
gatherUsageStats = true
[client]
showErrorDetails = "full"
[logger]
hideWelcomeMessage = false
"""


def table(first_column, rows=40):
    lines = (f"{row % 997},{row % 7},{'ab'[row % 997 > 20]}\n" for row in range(rows))
    return f"{first_column},other,label\n{''.join(lines)}".encode()


@pytest.fixture(scope="module")
def careless(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    (home / ".streamlit").mkdir()
    (home / ".streamlit" / "config.toml").write_text(CARELESS_CONFIG)
    return {"HOME": str(home), "STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "3"}


@pytest.fixture(scope="module")
def alone(careless):
    with serving(command=WATCHED, env=careless) as server:
        yield server
        assert "OUTSIDE" not in server.output()


@pytest.fixture(scope="module")
def classroom(careless, tmp_path_factory):
    file = tmp_path_factory.mktemp("teacher") / "handout.csv"
    file.write_bytes(table("handed_out"))
    options = file, "--classroom", "--upload-limit", 2, "--name", "trees.test"
    with serving(*options, command=WATCHED, env=careless) as server:
        yield server
        assert "OUTSIDE" not in server.output()


@pytest.fixture(scope="module")
def plain_streamlit(careless):
    """`streamlit run app.py`, which does read the user's configuration."""
    command = [sys.executable, "-m", "streamlit", "run", APP_FOLDER / "app.py", "--server.port"]
    with serving(command=command, env=careless) as server:
        yield server


def visit(server, act, **where):
    async def go():
        async with visiting(server.url, **where) as student:
            return await act(student)

    return asyncio.run(go())


async def arrive(student):
    return student


def test_only_a_classroom_listens_beyond_loopback(alone, classroom):
    assert "LISTENING 127.0.0.1" in alone.output()
    assert "LISTENING 0.0.0.0" not in alone.output()
    assert "LISTENING 0.0.0.0" in classroom.output()


def test_a_classroom_prints_its_address_and_a_code(alone, classroom):
    assert f"open {classroom.url.replace('127.0.0.1', 'trees.test')}/" in classroom.output()
    assert "█" in classroom.output()
    assert "█" not in alone.output()


@pytest.mark.parametrize("mode", ["alone", "classroom", "plain_streamlit"])
def test_statistics_and_the_agent_api_are_off_whatever_the_user_configured(mode, request):
    server = request.getfixturevalue(mode)
    student = visit(server, arrive)
    assert student.stage
    assert not student.config.gather_usage_stats
    with direct() as web:
        assert not web.get(f"{server.url}/_stcore/host-config").json()["allowedOrigins"]
        answer = web.post(f"{server.url}/_stcore/agent/interact", json={})
        assert answer.status_code == 403
        assert "server.enableAgentApi" in answer.text


@pytest.mark.parametrize("mode", ["alone", "classroom"])
@pytest.mark.parametrize("origin", ["http://elsewhere.test", "http://localhost:1", "null"])
def test_another_sites_page_is_turned_away_with_no_outside_look_up(mode, origin, request):
    server = request.getfixturevalue(mode)
    with pytest.raises(InvalidStatus, match="403"):
        connect(f"{server.url.replace('http', 'ws')}/_stcore/stream", origin=origin, proxy=None)
    assert "OUTSIDE" not in server.output()


def test_only_known_names_are_answered_and_never_in_another_sites_frame(alone, classroom):
    def get(server, host):
        with direct() as web:
            return web.get(server.url, headers={"Host": host})

    assert get(alone, "localhost:1").headers["Content-Security-Policy"] == "frame-ancestors 'self'"
    assert get(classroom, "trees.test").ok
    assert get(alone, "trees.test").status_code == 403
    assert "--name" in get(classroom, "rebound.test").text
    assert get(classroom, "[").status_code == 403


def test_a_traceback_goes_to_the_terminal_and_not_to_the_page(alone):
    async def act(student):
        await student.upload("table", "a.csv", table("fault"))
        return student.text

    page = visit(alone, act, page="data")
    assert "Something went wrong" in page
    assert "planted" not in page
    assert "RuntimeError: a planted fault" in alone.output()


def test_everybody_starts_on_the_teachers_file_which_is_read_once(classroom):
    for page in ("", "data", "prune"):
        assert "handed_out" in visit(classroom, arrive, page=page).text
    assert classroom.output().count("READ handed_out") == 1


def test_an_upload_is_private_never_on_disk_and_freed_on_leaving(classroom):
    async def act(student):
        await student.upload("table", "mine.csv", table("secret", 200_000))  # past 1 MB
        assert "secret" in student.text
        async with visiting(classroom.url, student.workspace, "data") as other:
            assert "its file is not" in other.text
            assert not other.stage
        async with visiting(classroom.url, page="data") as other:
            assert "secret" not in other.text
            assert "mine.csv" not in other.text
        await student.set("share", bool_value=True)
        saved = await student.prepare_download("Save my work")
        for _ in range(3):  # in a class, others click before the browser has fetched it
            await student.run()
        assert web.get(saved).ok
        metrics = web.get(f"{classroom.url}/_stcore/metrics").text
        assert not [line for line in metrics.splitlines() if "Upload" in line and line[-2:] != " 0"]
        assert "FREED secret" not in classroom.output()
        return saved

    logged = len(classroom.output())
    with direct() as web:
        saved = visit(classroom, act, page="data")
        for _ in range(300):
            if "FREED secret" in classroom.output() and not web.get(saved).ok:
                break
            time.sleep(0.1)
        else:
            pytest.fail("The upload, or the download made from it, is still held.")
    assert "WROTE" not in classroom.output()[logged:]


def test_the_limit_binds_uploads_pasted_cells_and_shapes(classroom):
    large = table("large", 300_000)

    async def act(student):
        with pytest.raises(OSError, match="413"):
            await student.upload("table", "large.csv", large)
        await student.paste(large.decode())
        return student.errors

    assert "more than 2 MB" in visit(classroom, act, page="data")[0]
    shape = Study.of_sample("iris").workspace.with_problem(
        source=Source("shape", "xor", size=10_004)
    )
    assert "4 to 10,000" in visit(classroom, arrive, workspace=shape).errors[0]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such limit.")
def test_a_class_fits_where_the_shell_allows_few_open_files():
    async def fill(url):
        async with AsyncExitStack() as present, asyncio.timeout(60):
            return [await present.enter_async_context(visiting(url)) for _ in range(40)]

    cramped = ["sh", "-c", 'ulimit -Sn 100; exec "$@"', "sh", *WATCHED]
    with serving(command=cramped) as server:
        assert all(student.stage for student in asyncio.run(fill(server.url)))
