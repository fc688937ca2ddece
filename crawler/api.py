"""Crawling from Python."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from crawler.engine.sources import Source, for_adapter


@asynccontextmanager
async def named_source(name: str, url: str | None) -> AsyncIterator[Source]:
    """The source for an adapter's name. The demo is served for as long as it is in use."""
    if name == "demo" and not url:
        from crawler.demo import serve

        async with serve() as address:
            yield for_adapter(name, address, site=name)
    else:
        yield for_adapter(name, url)
