"""A pool of plain subprocesses, so that a job that hangs or crashes costs only itself, and scripts need no guard."""

import asyncio
import os
import pickle
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Self, TypeVar

from crawler.engine.worker import HEADER, kill_group
from crawler.errors import CrawlError

T = TypeVar("T")

DEADLINE_SECONDS = 60
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OMP_THREAD_LIMIT", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class WorkerLost(CrawlError):
    """The job ran past its deadline, or its process died."""


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Pool:
    """Processes start when jobs need them, or on `warm`."""

    def __init__(self, size: int, preload: Sequence[str] = ()) -> None:
        self._preload = preload
        self._slots = asyncio.Semaphore(size)
        self._idle: list[Process] = []
        self._processes: set[Process] = set()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.gather(*map(self._end, list(self._processes)))

    async def warm(self) -> None:
        """Let one process load its libraries while the first pages are fetched."""
        async with self._slots:
            if not self._processes:
                self._idle.append(await self._start())

    async def run(self, function: Callable[..., T], /, *args: object, seconds: float = DEADLINE_SECONDS) -> T:
        """Call a module-level function in a worker. Its exceptions are raised here."""
        async with self._slots:
            request = pickle.dumps((function, args, seconds), pickle.HIGHEST_PROTOCOL)
            process = await self._live_process()
            try:
                async with asyncio.timeout(seconds):
                    succeeded, value = await _exchange(process, request)
            except BaseException as error:
                await self._end(process)
                if isinstance(error, TimeoutError):
                    raise WorkerLost(f"Reading it took more than {seconds:g} seconds.") from None
                if isinstance(error, EOFError | ConnectionError):
                    raise WorkerLost("The process that was reading it crashed.") from None
                raise
            self._idle.append(process)
        if not succeeded:
            raise value
        answer: T = value
        return answer

    async def _live_process(self) -> Process:
        while self._idle:
            if (process := self._idle.pop()).returncode is None:
                return process
            await self._end(process)
        return await self._start()

    async def _start(self) -> Process:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "crawler.engine.worker", str(os.getpid()), *self._preload),
            stdin=PIPE,
            stdout=PIPE,
            env=os.environ | _ONE_THREAD | {"PYTHONPATH": os.pathsep.join(path or "." for path in sys.path)},
            start_new_session=True,  # Ctrl-C is for the parent to handle
            limit=1 << 22,
        )
        self._processes.add(process)
        return process

    async def _end(self, process: Process) -> None:
        if process.returncode is None:
            kill_group(process.pid)
        with suppress(OSError, RuntimeError):
            if process.stdin:
                process.stdin.close()
            await process.communicate()
        self._processes.discard(process)


async def _exchange(process: Process, request: bytes) -> Any:
    assert process.stdin and process.stdout
    if process.stdin.is_closing():
        raise ConnectionError
    process.stdin.writelines((HEADER.pack(len(request)), request))
    (size,) = HEADER.unpack(await process.stdout.readexactly(HEADER.size))
    return pickle.loads(await process.stdout.readexactly(size))
