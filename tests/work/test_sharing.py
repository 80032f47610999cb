"""Many students on one process: turns, locks and the weight of what is kept."""

import gc
import threading
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import treecore
from tests.desks import mixed_frame, sample, uploaded
from treecore import Settings
from treecore.scenes.prune import PruneScene, PruneView
from treecore.scenes.turn import TurnScene, TurnView
from treecore.work import turns
from treecore.work.desk import Desk
from treecore.work.store import weight
from treecore.work.study import quietly


def until(condition):
    for _ in range(10_000):
        if condition():
            return
        time.sleep(0.001)
    pytest.fail("It never happened.")


@pytest.mark.parametrize(
    ("deference", "order"), [(60, ["a", "b", "long"]), (-60, ["long", "a", "b"])]
)
def test_long_work_lets_quick_work_pass_until_it_is_due(monkeypatch, deference, order):
    for name, value in {"SLICE": -1, "STUCK": 60, "DEFERENCE": deference}.items():
        monkeypatch.setattr(turns, f"{name}_SECONDS", value)
    monkeypatch.setattr(turns, "CROWDED_WAITS", 2)
    monkeypatch.setattr(turns, "CROWDED_SECONDS", 60)
    line, done = turns.Turns(), []
    with ThreadPoolExecutor() as pool, line.taking():
        assert not line.is_crowded
        for count, name in enumerate("ab", 1):
            pool.submit(line.taking()(done.append), name)
            until(lambda count=count: len(line._line) == count)
        assert not done
        line.give_way()
        done.append("long")
    assert done == order
    assert line.is_crowded


def test_work_that_never_gives_way_or_that_fails_holds_nobody_up():
    line = turns.Turns()
    with ThreadPoolExecutor() as pool, line.taking():
        assert pool.submit(line.taking()(lambda: "passed")).result(10) == "passed"
    with pytest.raises(ZeroDivisionError), line.taking():
        _ = 1 / 0
    assert line._holder is None


def test_one_students_growing_tree_does_not_lock_anothers():
    started, may_finish = threading.Event(), threading.Event()
    slow = uploaded(mixed_frame(0), Settings())
    slow.report = lambda task, done: (started.set(), may_finish.wait(20))
    with ThreadPoolExecutor() as pool:
        pool.submit(lambda: slow.study.grown)
        assert started.wait(10)
        try:
            assert pool.submit(lambda: sample("iris").study.grown).result(10).n_leaves > 1
        finally:
            may_finish.set()


def test_nothing_that_may_be_slow_uses_the_property_that_locks():
    package = Path(treecore.__file__).parent
    files = [
        f for part in ("work", "scenes", "teach", "ui") for f in (package / part).rglob("*.py")
    ]
    for file in files:
        for line in file.read_text(encoding="utf-8").splitlines():
            is_locking = line.startswith("from functools") and "cached_property" in line
            assert not is_locking, f"{file} should import it from treecore.work.lazy"


def test_a_handout_is_shared_but_what_a_student_adds_is_not():
    handout = Desk.handout("a.csv", mixed_frame(0).to_csv(index=False).encode())
    first, second = handout.handed_out(quietly), handout.handed_out(quietly)
    assert first.study.grown is second.study.grown
    assert first.study.remember("typed", (), lambda: 1, is_private=True) == 1
    assert second.study.remember("typed", (), lambda: 2, is_private=True) == 2
    first.upload("b.csv", mixed_frame(1).to_csv(index=False).encode())
    assert first.shelf.store_for(first.workspace.problem.source) is first.shelf.store


def test_the_store_counts_at_least_the_memory_that_it_really_holds():
    def work(seed):
        desk = uploaded(mixed_frame(seed, 3000), Settings(max_depth=6))
        TurnScene(desk.study, TurnView()).at_frame(2).picture()
        PruneScene(desk.study, PruneView()).picture()
        return desk.shelf.store

    work(0)
    tracemalloc.start()
    store = work(1)
    gc.collect()
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < store._values.currsize < 4 * held
    assert weight(np.zeros(100_000)[:1]) > 800_000
