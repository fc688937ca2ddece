"""Crawling from Python."""

import asyncio
import re
import sys
import threading
from collections.abc import AsyncGenerator, AsyncIterator, Generator, Sequence
from contextlib import asynccontextmanager
from typing import Any

from crawler.engine.session import stream_records
from crawler.engine.sources import Source, for_adapter, for_urls
from crawler.errors import UsageError
from crawler.model import Record
from crawler.settings import load_settings

_RECORDS_AHEAD = 64


def crawl(*targets: str, only_new: bool = False, **options: Any) -> Generator[Record, None, None]:
    """Crawl URLs, or an adapter's name and perhaps its URL, and yield the records as they are stored.

    Records that the archive holds already come last, unless `only_new` is set. Options are those of `crawl.toml`.
    Once all records have been yielded, a run that failed or left work undone raises CrawlError.
    """
    records = acrawl(*targets, only_new=only_new, **options)

    turn = asyncio.Lock()  # after Ctrl-C, closing must wait for the cancelled step to unwind

    async def step() -> Record | None:
        async with turn:
            return await anext(records, None)

    async def close() -> None:
        async with turn:
            await records.aclose()

    # A loop on a thread of its own goes on while the caller works, and leaves a notebook's loop alone.
    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever, name="crawl", daemon=True)
    thread.start()
    try:
        while record := (pending := asyncio.run_coroutine_threadsafe(step(), loop)).result():
            yield record
    finally:
        if not sys.is_finalizing():
            pending.cancel()
            asyncio.run_coroutine_threadsafe(close(), loop).result()
            loop.call_soon_threadsafe(loop.stop)
            thread.join()
            loop.close()


async def acrawl(*targets: str, only_new: bool = False, **options: Any) -> AsyncGenerator[Record, None]:
    """As `crawl`, for use with `async for`."""
    settings = load_settings(**options)
    queue: asyncio.Queue[Record] = asyncio.Queue(_RECORDS_AHEAD)

    async def produce() -> None:
        async with _sources(targets) as sources:
            await stream_records(settings, sources, queue.put, only_new)

    producer = asyncio.create_task(produce())
    try:
        while not (producer.done() and queue.empty()):
            arrival = asyncio.create_task(queue.get())
            try:
                await asyncio.wait([arrival, producer] if queue.empty() else [arrival], return_when="FIRST_COMPLETED")
            finally:
                arrival.cancel()
            if arrival.done():
                yield arrival.result()
        await producer
    finally:
        producer.cancel()
        await asyncio.gather(producer, return_exceptions=True)


@asynccontextmanager
async def named_source(name: str, url: str | None = None) -> AsyncIterator[Source]:
    """The source for an adapter's name. The demo is served for as long as it is in use."""
    if name == "demo" and not url:
        from crawler.demo import serve

        async with serve() as address:
            yield for_adapter(name, address, site=name)
    else:
        yield for_adapter(name, url)


@asynccontextmanager
async def _sources(targets: Sequence[str]) -> AsyncIterator[list[Source]]:
    if not targets or not all(isinstance(target, str) for target in targets):
        raise UsageError("Give one or more URLs, or an adapter's name, each as a string.")
    if len(targets) <= 2 and re.fullmatch(r"(?!localhost$)[\w-]+", targets[0]):
        async with named_source(*targets) as source:
            yield [source]
    else:
        yield for_urls(targets)
