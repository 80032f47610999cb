"""The server's memory over 500 visits with uploads: python -m benchmarks.classroom_memory

Each visitor uploads a file of their own, grows, prunes and saves, then leaves. So that the run
takes minutes, the server waits 5 seconds for them to come back, where it would wait 120.
"""

import argparse
import asyncio

import psutil

from benchmarks.classroom import large_csv
from tests.browser.driver import serving
from tests.classroom.student import direct, visiting

TOGETHER = 5
ROUND = 50
GRACE_SECONDS = 5


async def visit(url, number, table):
    async with visiting(url, page="data") as student:
        await student.upload("table", "mine.csv", f"column {number} ".encode() + table)
        assert student.workspace.problem.source.kind == "file"
        await student.go_to("")
        await student.go_to("prune")
        await student.set("share", bool_value=True)
        saved = await student.prepare_download("Save my work")
        with direct() as web:
            (await asyncio.to_thread(web.get, saved)).raise_for_status()
        assert not student.errors, student.errors


async def main(visits, rows):
    table = large_csv(rows)
    patience = {"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": str(GRACE_SECONDS)}
    with serving("--upload-limit", 20, env=patience) as server:
        process = psutil.Process(server.pid)
        print(f"Each upload is {len(table) / 2**20:.1f} MB.\n{'visits':>8}{'MB':>8}{'files':>8}")

        def show(done, note=""):
            megabytes = process.memory_info().rss >> 20
            print(f"{done:8}{megabytes:8}{process.num_fds():8}  {note}", flush=True)

        for done in range(0, visits, TOGETHER):
            if done % ROUND == 0:
                show(done)
            await asyncio.gather(*(visit(server.url, done + n, table) for n in range(TOGETHER)))
        show(visits)
        await asyncio.sleep(3 * GRACE_SECONDS)
        show(visits, "once all have left")
        assert "Traceback" not in server.output(), server.output()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visits", type=int, default=500)
    parser.add_argument("--rows", type=int, default=5_000)
    asyncio.run(main(**vars(parser.parse_args())))
