"""Running listed sources side by side, so that nothing which goes wrong with one can stop the others."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass, field, replace

from crawler.credentials import masked
from crawler.engine.handler import first_cause
from crawler.engine.routine.plan import Listed
from crawler.engine.run import SITES_AT_ONCE, Watch, run_site
from crawler.engine.services import Services, open_services
from crawler.engine.session import site_services
from crawler.engine.sources import Source
from crawler.errors import CrawlError, ExitCode
from crawler.fetch.client import open_fetcher
from crawler.model import now
from crawler.settings import Settings
from crawler.store import runs
from crawler.store.runs import Summary

Opener = Callable[[Listed], AbstractAsyncContextManager[Source]]


@dataclass(slots=True)
class Runner:
    services: Services
    open_source: Opener
    slots: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(SITES_AT_ONCE))

    async def run(self, listed: Listed, watch: Watch) -> None:
        """Adds one summary to `watch`, whatever happens. Its id is 0 if the run could not be put on record."""
        own = replace(watch, summaries=[])
        try:
            async with (
                self.slots,
                self.open_source(listed) as source,
                site_services(self.services, listed.name, listed.settings) as services,
            ):
                await run_site(services, source, own)
        except Exception as error:
            if not own.summaries:
                own.summaries.append(await self._failed_to_begin(listed, first_cause(error)))
        finally:
            watch.summaries += own.summaries

    async def _failed_to_begin(self, listed: Listed, error: BaseException) -> Summary:
        """It counts as a run, so that `crawl status` shows it and alerts tell of it."""
        archive, urls = self.services.archive, [masked(listed.url)] if listed.url else []
        verdict = str(error) if isinstance(error, CrawlError) else f"{type(error).__name__}: {error}"
        summary = Summary(0, listed.name, "", listed.adapter or "generic", urls, now(), now(), ExitCode.FAILED)
        summary.verdict = verdict
        try:
            with archive.database.site_lock(listed.name):
                summary.id = (await archive.write(runs.begin, listed.name, summary.job, summary.adapter, urls)).id
                await archive.write(runs.save, summary)
        except CrawlError:  # another process is crawling it, or the archive is out of reach
            summary.id = 0
        return summary


@asynccontextmanager
async def open_runner(settings: Settings, open_source: Opener) -> AsyncIterator[Runner]:
    async with open_fetcher(settings) as fetcher, open_services(settings, fetcher) as services:
        yield Runner(services, open_source)


async def run_listed(settings: Settings, sources: Sequence[Listed], open_source: Opener, watch: Watch) -> None:
    async with open_runner(settings, open_source) as runner, asyncio.TaskGroup() as group:
        for listed in sources:
            group.create_task(runner.run(listed, watch))
