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
    """The sites share everything, except that one with a saved sign-in gets a fetcher of its own."""
    async with AsyncExitStack() as stack:
        shared = await stack.enter_async_context(open_fetcher(settings))
        services = await stack.enter_async_context(open_services(settings, shared))
        sites = []
        for source in sources:
            is_signed_in = session_path(settings, source.site).exists()
            fetcher = await stack.enter_async_context(open_fetcher(settings, source.site)) if is_signed_in else shared
            sites.append((replace(services, fetcher=fetcher), source))
        yield sites


async def crawl_sources(settings: Settings, sources: Sequence[Source], watch: Watch) -> None:
    async with live_sites(settings, sources) as sites:
        await run_sites(sites, watch)


async def stream_records(
    settings: Settings, sources: Sequence[Source], deliver: Callable[[Record], Awaitable[None]], only_new: bool
) -> None:
    """Crawl, and deliver each record once it is whole. Those that never become whole are delivered at the end."""
    delivered: dict[str, str | None] = {}
    async with live_sites(settings, sources) as sites:
        archive = sites[0][0].archive

        async def send(ids: list[str], only_complete: bool = True) -> None:
            for batch in batched(ids, _READ_AT_ONCE):
                for record in map(Record.model_validate, await archive.read(reading.with_ids, batch)):
                    if (record.complete or not only_complete) and delivered.get(record.id) != record.fingerprint:
                        delivered[record.id] = record.fingerprint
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
