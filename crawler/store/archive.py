"""The archive as an event loop sees it: one thread runs all SQL, and calls that pile up share a statement."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, asynccontextmanager, suppress
from typing import Concatenate, Generic, ParamSpec, TypeVar

from sqlalchemy import Connection

from crawler.settings import Settings
from crawler.store import media
from crawler.store.commit import Receipt, commit
from crawler.store.database import Database
from crawler.store.files import FileStore, open_files
from crawler.store.outage import Patience
from crawler.store.results import Fetched, Result

P = ParamSpec("P")
T = TypeVar("T")
R = TypeVar("R")

_COMMIT_SECONDS = 0.1


class Batcher(Generic[T, R]):
    """Hands everything that was submitted while it was busy, or within `linger` seconds, to one call."""

    def __init__(self, handle: Callable[[list[T]], Awaitable[Sequence[R]]], linger: float = 0) -> None:
        self._handle, self._linger = handle, linger
        self._waiting: list[tuple[T, asyncio.Future[R]]] = []
        self._hurry = asyncio.Event()
        self._worker: asyncio.Task[None] | None = None

    async def submit(self, item: T, *, hurry: bool = False) -> R:
        future: asyncio.Future[R] = asyncio.get_running_loop().create_future()
        self._waiting.append((item, future))
        if hurry:
            self._hurry.set()
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        return await future

    async def drain(self) -> None:
        if self._worker:
            self._hurry.set()
            await asyncio.shield(self._worker)

    async def _work(self) -> None:
        while self._waiting:
            if self._linger:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._hurry.wait(), self._linger)
            self._hurry.clear()
            batch, self._waiting = self._waiting, []
            try:
                answers = await self._handle([item for item, _ in batch])
            except Exception as error:
                for _, future in batch:
                    if not future.done():
                        future.set_exception(error)
            else:
                for (_, future), answer in zip(batch, answers, strict=True):
                    if not future.done():
                        future.set_result(answer)


class Archive:
    def __init__(self, database: Database, files: FileStore, thread: ThreadPoolExecutor) -> None:
        self.database, self.files, self._thread = database, files, thread
        self._patience = Patience()
        self._commits = Batcher[Result, Receipt](lambda results: self.write(commit, results), _COMMIT_SECONDS)
        self._downloads = Batcher[list[str], dict[str, Fetched]](self._find_downloads)

    async def read(self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await self._call(self.database.reading, lambda connection: query(connection, *args, **kwargs))

    async def write(self, change: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await self._call(self.database.writing, lambda connection: change(connection, *args, **kwargs))

    async def commit(self, result: Result, *, hurry: bool = False) -> Receipt:
        """Returns once the result is safe. With `hurry`, it does not wait for others to share the transaction."""
        return await self._commits.submit(result, hurry=hurry)

    async def drain(self) -> None:
        await self._commits.drain()

    async def earlier_downloads(self, keys: list[str]) -> dict[str, Fetched]:
        return await self._downloads.submit(keys)

    async def _find_downloads(self, requests: list[list[str]]) -> list[dict[str, Fetched]]:
        found = await self.read(media.earlier_downloads, [key for keys in requests for key in keys])
        return [found] * len(requests)

    async def _call(
        self, connect: Callable[[], AbstractContextManager[Connection]], use: Callable[[Connection], T]
    ) -> T:
        def call() -> T:
            with connect() as connection:
                return use(connection)

        return await self._patience.call(lambda: asyncio.get_running_loop().run_in_executor(self._thread, call))


@asynccontextmanager
async def open_archive(settings: Settings, *, create: bool = True) -> AsyncIterator[Archive]:
    files = open_files(settings)
    with Database(settings, create=create) as database, ThreadPoolExecutor(1, "archive") as thread:
        files.tidy()
        archive = Archive(database, files, thread)
        try:
            yield archive
        finally:
            await archive.drain()
