"""Keep a long-running server quick, and free what visitors leave behind."""

import asyncio
import gc
import sys
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import asynccontextmanager
from typing import Any, TypeVar

import pyarrow as pa
import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit.runtime import Runtime
from streamlit.runtime.app_session import AppSession

from treecore.tables.limits import ALLOWANCE, MAX_MEGABYTES
from treecore.work.turns import TURNS

Result = TypeVar("Result")

SWEEP_SECONDS = 10
OPEN_FILES = 10_240  # the most that every macOS grants
# A click waits this long for Python's lock, many times over, while long work runs beside it.
SWITCH_SECONDS = 0.0005


@asynccontextmanager
async def housekeeping() -> AsyncIterator[None]:
    ALLOWANCE.megabytes = min(st.get_option("server.maxUploadSize"), MAX_MEGABYTES)
    # Starlette would move any upload past 1 MB to a temporary file.
    MultiPartParser.spool_max_size = sys.maxsize
    _allow_open_files()
    sys.setswitchinterval(SWITCH_SECONDS)
    asyncio.get_running_loop().set_default_executor(_TakingTurns())
    # The collector then no longer walks everything that was imported, nor many times in a click.
    gc.freeze()
    gc.set_threshold(10_000)
    sweeping = asyncio.create_task(_sweep())
    yield
    sweeping.cancel()


def _allow_open_files() -> None:
    """Streamlit holds four for each student, and macOS starts a program with room for 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


class _TakingTurns(ThreadPoolExecutor):
    """Where Streamlit makes downloads."""

    def submit(self, job: Callable[..., Result], /, *args: Any, **named: Any) -> Future[Result]:
        return super().submit(TURNS.taking()(job), *args, **named)


async def _sweep() -> None:
    """Streamlit drops an expired session, but leaves its uploads until the collector finds it."""
    runtime = Runtime.instance()
    known: set[AppSession] = set()
    # Streamlit removes a prepared download once anybody at all has clicked twice, which in a class
    # is before the browser has fetched it. So it is removed after two sweeps instead.
    remove_downloads = runtime.media_file_mgr.remove_orphaned_files
    runtime.media_file_mgr.remove_orphaned_files = lambda: None  # type: ignore[method-assign]
    while True:
        await asyncio.sleep(min(SWEEP_SECONDS, st.get_option("server.disconnectedSessionTTL")))
        # Listing them is also what makes them expire.
        present = {info.session for info in runtime._session_mgr.list_sessions()}
        has_gone = _close(known - present)
        known = present
        remove_downloads()
        if has_gone:
            gc.collect()
            pa.default_memory_pool().release_unused()


def _close(sessions: set[AppSession]) -> bool:
    for session in sessions:
        session.shutdown()
        session.session_state.clear()
    return bool(sessions)
