"""A whole crawl with the live fetcher, as the command line and the Python API start it."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace

from crawler.engine.run import Watch, run_sites
from crawler.engine.services import Services, open_services
from crawler.engine.sources import Source
from crawler.errors import CrawlError, ExitCode
from crawler.fetch.client import open_fetcher
from crawler.fetch.sessions import session_path
from crawler.model import Record
from crawler.settings import Settings
from crawler.store import reading
from crawler.store.database import batched

_READ_AT_ONCE = 100


@asynccontextmanager
async def live_sites(settings: Settings, sources: Sequence[Source]) -> AsyncIterator[list[tuple[Services, Source]]]:
    async with AsyncExitStack() as stack:
        shared = await stack.enter_async_context(open_fetcher(settings))
        services = await stack.enter_async_context(open_services(settings, shared))
        yield [(await stack.enter_async_context(site_services(services, one.site, settings)), one) for one in sources]


@asynccontextmanager
async def site_services(shared: Services, site: str, settings: Settings) -> AsyncIterator[Services]:
    """Sites share everything, except that one with a saved sign-in or its own network settings gets its own fetcher."""
    is_signed_in = session_path(settings, site).exists()
    if is_signed_in or _network(settings) != _network(shared.settings):
        async with open_fetcher(settings, site if is_signed_in else None) as fetcher:
            yield replace(shared, settings=settings, fetcher=fetcher)
    else:
        yield replace(shared, settings=settings)


def _network(settings: Settings) -> object:
    return settings.max_rate, settings.proxy, settings.render == "never"


async def crawl_sources(settings: Settings, sources: Sequence[Source], watch: Watch) -> None:
    async with live_sites(settings, sources) as sites:
        await run_sites(sites, watch)


async def stream_records(
    settings: Settings, sources: Sequence[Source], deliver: Callable[[Record], Awaitable[None]], only_new: bool
) -> None:
    """Crawl, and deliver each record once it is whole. Those that never become whole are delivered at the end."""
    delivered: dict[str, int] = {}
    async with live_sites(settings, sources) as sites:
        archive = sites[0][0].archive

        async def send(ids: list[str], only_complete: bool = True) -> None:
            for batch in batched(ids, _READ_AT_ONCE):
                for record in map(Record.model_validate, await archive.read(reading.with_ids, batch)):
                    version = hash((record.fingerprint, *record.authors, record.published_at))
                    if (record.complete or not only_complete) and delivered.get(record.id) != version:
                        delivered[record.id] = version
                        await deliver(record)

        watch = Watch(on_stored=send)
        await run_sites(sites, watch)
        for summary in watch.summaries:
            ids = await archive.read(reading.ids_reached, summary.job, summary.id if only_new else None)
            await send([record_id for record_id in ids if record_id not in delivered], only_complete=False)
    for summary in watch.summaries:
        if summary.exit_code:
            error = CrawlError(f"{summary.site}: {summary.verdict}")
            error.exit_code = ExitCode(summary.exit_code)
            raise error
