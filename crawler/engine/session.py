"""A whole crawl as the command line and the Python API start it, with the live fetcher."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from crawler.engine.run import Watch, run_sites
from crawler.engine.services import Services, open_services
from crawler.engine.sources import Source
from crawler.fetch.client import open_fetcher
from crawler.settings import Settings


@asynccontextmanager
async def live_services(settings: Settings, site: str | None) -> AsyncIterator[Services]:
    async with open_fetcher(settings, site) as fetcher, open_services(settings, fetcher) as services:
        yield services


async def crawl_sources(settings: Settings, sources: Sequence[Source], watch: Watch) -> None:
    async with live_services(settings, sources[0].site if len(sources) == 1 else None) as services:
        await run_sites([(services, source) for source in sources], watch)
