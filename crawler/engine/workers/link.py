"""A process's way into the cluster: the archive, and a second line to the database for what must not wait."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from typing import Concatenate, ParamSpec, TypeVar
from uuid import uuid4

from sqlalchemy import Connection

from crawler.engine.services import Services, open_services
from crawler.errors import SetupError, UsageError
from crawler.fetch.client import open_fetcher
from crawler.settings import Settings
from crawler.store import memory
from crawler.store.cluster import jobs
from crawler.store.outage import Patience

P = ParamSpec("P")
T = TypeVar("T")

_MARK_FILE = "archive-id"


class Link:
    def __init__(self, services: Services, thread: ThreadPoolExecutor) -> None:
        self.services, self._thread, self._patience = services, thread, Patience()

    async def call(self, use: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """A transaction that does not queue behind the archive's writers, for pacing and heartbeats."""

        def transact() -> T:
            with self.services.archive.database.reading() as connection, connection.begin():
                return use(connection, *args, **kwargs)

        return await self._patience.call(lambda: asyncio.get_running_loop().run_in_executor(self._thread, transact))

    async def mark_files(self) -> str:
        """Leave a mark among the files, by which workers can tell that they store theirs in the same place."""
        mark = await self.services.archive.write(_archive_id)
        await self.services.archive.files.put(_MARK_FILE, mark.encode())
        return mark

    async def check_files(self, mark: str) -> None:
        with suppress(FileNotFoundError):
            if await self.services.archive.files.get(_MARK_FILE) == mark.encode():
                return
        raise SetupError("It keeps its files in another place; give every machine the same --files.")


@asynccontextmanager
async def open_link(settings: Settings) -> AsyncIterator[Link]:
    if not (settings.database or "").startswith("postgres"):
        raise UsageError("Workers share a PostgreSQL database; name it with --database postgresql://user@host/name.")
    for library in ("procrastinate", "psycopg"):  # they would log every try during an outage
        logging.getLogger(library).setLevel(logging.CRITICAL)
    with ThreadPoolExecutor(1, "link") as thread:
        async with open_fetcher(settings) as fetcher, open_services(settings, fetcher) as services:
            await services.archive.write(jobs.prepare)
            yield Link(services, thread)


def _archive_id(connection: Connection) -> str:
    mark: str = memory.recall(connection, "", _MARK_FILE) or uuid4().hex
    memory.remember(connection, "", _MARK_FILE, mark)
    return mark
