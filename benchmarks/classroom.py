"""A class on one process, beside the baseline: python -m benchmarks.classroom

Each student acts every two seconds on a sample and a seed of their own: a cut, a setting, a step or
a change of page. A time runs from the action to the end of the server's answer. All on loopback.
"""

import argparse
import asyncio
import itertools
import random
import time
from collections import defaultdict
from contextlib import suppress

import numpy as np
import pandas as pd
import psutil

from benchmarks.baseline import BASELINE
from tests.browser.driver import serving
from tests.classroom.student import visiting
from treecore.work.study import Study

PAUSE_SECONDS = 2
SETTLE_SECONDS = 0.18  # as in stage.js
SAMPLES = ("penguins", "titanic", "hitters", "iris")
PAGES = ("", "prune", "", "prune", "evaluate", "predict", "data")
SEEDS = itertools.count(1)


def large_csv(rows, seed=0):
    numbers = np.random.default_rng(seed)
    frame = pd.DataFrame(numbers.normal(size=(rows, 20)).round(3)).add_prefix("x")
    score = frame["x0"] + frame["x1"] * frame["x2"] + numbers.normal(size=rows)
    return frame.assign(label=np.where(score > 0, "yes", "no")).to_csv(index=False).encode()


async def work(student, dice):
    """Do one thing, and say what."""
    roll = dice.random()
    if student.page not in ("", "prune") or roll < 0.2:
        await student.go_to(dice.choice([page for page in PAGES if page != student.page]))
        return "page"
    if roll < 0.45:
        if not any(kind == "number_input" for kind, _ in student.elements):
            await student.set("settings", bool_value=True)
            return "menu"
        depths = {2, 3, 4, 5, 6} - {student.workspace.settings.max_depth}
        await student.set("max_depth", double_value=dice.choice(sorted(depths)))
        return "setting"
    if any(kind == "number_input" for kind, _ in student.elements):
        await student.set("settings", bool_value=False)
        return "menu"
    if student.page == "prune":
        await student.act(dice.choice(student.offered("toggle")))
        return "cut"
    await student.act({"act": "seek"}, (student.stage["index"] + 1) % student.stage["count"])
    return "step"


async def step_baseline(student, dice):
    await student.set("next", trigger_value=True)
    return "step"


async def attend(url, act, start, end, is_alone, times, errors):
    seed = next(SEEDS)
    dice = random.Random(seed)
    workspace = Study.of_sample(SAMPLES[seed % len(SAMPLES)]).workspace.with_problem(seed=seed)
    await asyncio.sleep(dice.uniform(0, 0.6) * (start - time.monotonic()))
    async with visiting(url, workspace, dice.choice(["", "prune"]) * (act is work)) as student:
        due = start + dice.uniform(0, PAUSE_SECONDS) * (not is_alone)
        while due < end:
            # Like the browser, fetch the coming frames. An action that falls due waits for that.
            while student.stage and student.lacks_frames:
                if not is_alone and time.monotonic() + SETTLE_SECONDS > due:
                    break
                await asyncio.sleep(0 if is_alone else SETTLE_SECONDS)
                await student.act({"act": "seek"})
            if is_alone:  # once the server is idle, a longer pause would change nothing
                due = time.monotonic() + 0.05
            await asyncio.sleep(due - time.monotonic())
            kind = await act(student, dice)
            times[kind].append(1000 * (time.monotonic() - due))
            errors += student.errors
            pause = 0 if is_alone else PAUSE_SECONDS * dice.uniform(0.75, 1.25)
            due = max(due + pause, time.monotonic())


async def hog(url, content):
    """Upload a large file, grow it deep, tune it on a grid and download it, again and again."""
    for _ in range(20):
        async with visiting(url, page="data") as student:
            await student.upload("table", "large.csv", content)
            assert student.workspace.problem.source.kind == "file", student.errors
            await student.go_to("")
            await student.set("settings", bool_value=True)
            await student.set("max_depth", double_value=12)
            await student.set("share", bool_value=True)
            await student.prepare_download("Save my work")
            await student.go_to("prune")
            await student.set("prune tab", string_value="Tune depth and cp")
            for start in student.offered("start"):
                await student.act(start)


async def lesson(name, server, students, seconds, act=work, is_alone=False, hogs=()):
    """`is_alone` has the students come one after another."""
    times, errors, logged = defaultdict(list), [], len(server.output())
    start = time.monotonic() + (0 if is_alone else 8)
    process = psutil.Process(server.pid)

    async def in_turn():
        for _ in range(students):
            now = time.monotonic()
            await attend(server.url, act, now, now + seconds / students, True, times, errors)

    def together():
        for _ in range(students):
            yield attend(server.url, act, start, start + seconds, False, times, errors)

    visits = asyncio.gather(*([in_turn()] if is_alone else together()), return_exceptions=True)
    await asyncio.sleep(start - time.monotonic())
    used = sum(process.cpu_times()[:2])
    heavy = [asyncio.create_task(hog(server.url, content)) for content in hogs]
    errors += [repr(failure) for failure in await visits if failure]
    used = sum(process.cpu_times()[:2]) - used
    for task in heavy:
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task
    errors += ["traceback"] * server.output()[logged:].count("Traceback")
    every = np.concatenate(list(times.values()))
    median, p95 = np.percentile(every, [50, 95])
    print(
        f"{name:34}{len(every):8}{median:8.0f}{p95:8.0f}{every.max():8.0f}"
        f"{1000 * used / len(every):8.1f}{len(errors):8}   "
        + ", ".join(f"{kind} {np.percentile(times[kind], 95):.0f}" for kind in sorted(times)),
        *errors[:3],
        flush=True,
    )
    return p95


async def main(students, seconds, parts):
    headings = ("actions", "median", "p95", "worst", "CPU", "errors")
    print(f"{'ms':34}{''.join(f'{word:>8}' for word in headings)}   p95 of each kind")
    with serving("--upload-limit", 20) as server:
        for sample in SAMPLES:  # so that the first row does not pay for imports and reading
            async with visiting(server.url, Study.of_sample(sample).workspace) as first:
                for page in PAGES:
                    await first.go_to(page)
        if "alone" in parts:
            alone = await lesson("A student alone", server, 12, seconds, is_alone=True)
        crowd = await lesson(f"{students} students", server, students, seconds)
        if "heavy" in parts:
            files = [large_csv(100_000, seed) for seed in range(3)]
            await lesson("... and 1 on 100,000 x 20", server, students, seconds, hogs=files[:1])
            await lesson("... and 3 on 100,000 x 20", server, students, seconds, hogs=files)
    if "alone" in parts:
        print(f"p95 in the class is {crowd / alone:.1f} times a student's alone")
    if "baseline" in parts:
        with serving(command=BASELINE) as server:
            await lesson("Baseline, alone", server, 1, 8, step_baseline, is_alone=True)
            baseline = await lesson(
                f"Baseline, {students}", server, students, seconds, step_baseline
            )
        print(f"The baseline's p95 is {baseline / crowd:.0f} times the class's")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=60)
    parser.add_argument("--seconds", type=int, default=30)
    everything = ["alone", "heavy", "baseline"]
    parser.add_argument("--parts", nargs="*", choices=everything, default=everything)
    asyncio.run(main(**vars(parser.parse_args())))
