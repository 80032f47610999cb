"""The wheel holds the whole app, under one name."""

import asyncio
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

from tests.browser.driver import serving
from tests.classroom.student import direct, visiting
from treecore.figures.web_files import NAMES


async def visit_every_page(url):
    async with visiting(url) as student:
        assert len(student.page_hashes) == 6
        for page in list(student.page_hashes):
            await student.go_to(page)
            assert student.stage, page
            assert not student.errors, page


def test_every_page_works_from_the_wheel_alone(tmp_path):
    builder = WheelBuilder(str(Path(__file__).parents[2]))
    [wheel] = builder.build(directory=str(tmp_path), versions=["standard"])
    installed = tmp_path / "installed"
    zipfile.ZipFile(wheel).extractall(installed)
    assert [path.name for path in installed.iterdir() if path.suffix != ".dist-info"] == [
        "treecore"
    ]
    with serving(env={"PYTHONPATH": str(installed)}) as server, direct() as web:
        asyncio.run(visit_every_page(server.url))
        for name in NAMES:
            assert "immutable" in web.get(f"{server.url}/stage/any/{name}").headers["Cache-Control"]
        # It is the unpacked wheel that is running, and not the checkout.
        (installed / "treecore/_app/pages/prune.py").write_text("raise SystemError('unpacked')")
        asyncio.run(arrive(server.url))
        assert "SystemError: unpacked" in server.output()


async def arrive(url):
    async with visiting(url, page="prune"):
        pass
