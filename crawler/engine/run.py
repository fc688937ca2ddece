"""Running sites: one from its lock to its summary, and several side by side."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from crawler.credentials import without_login
from crawler.engine.context import SiteContext
from crawler.engine.handler import Handler, first_cause
from crawler.engine.loop import Progress, RunLoop, Stored
from crawler.engine.scope import Scope
from crawler.engine.services import Services
from crawler.engine.sources import Source
from crawler.engine.verdict import judge
from crawler.errors import AdapterError, CrawlError, ExitCode, SetupError
from crawler.model import Task, now
from crawler.settings import Settings
from crawler.store import frontier, media, runs
from crawler.store.results import Run
from crawler.store.runs import Summary
from crawler.store.search import index
from crawler.store.values import digest
from crawler.urls import url_key

SITES_AT_ONCE = 8

MakeLoop = Callable[[Handler, Progress, Stored | None], RunLoop]


@dataclass(slots=True)
class Watch:
    """How a caller follows runs. A summary is added even when its run is cancelled."""

    progress: list[Progress] = field(default_factory=list)
    summaries: list[Summary] = field(default_factory=list)
    on_stored: Stored | None = None  # given the ids of new and changed records, once they are committed


async def run_sites(sites: Sequence[tuple[Services, Source]], watch: Watch, make_loop: MakeLoop = RunLoop) -> None:
    """One site's failure does not stop the rest."""
    slots = asyncio.Semaphore(SITES_AT_ONCE)

    async def run_in_turn(services: Services, source: Source) -> None:
        async with slots:
            try:
                await run_site(services, source, watch, make_loop)
            except CrawlError as error:  # it could not begin
                if len(sites) == 1 or isinstance(error, SetupError):
                    raise
                failed = Summary(0, source.site, "", source.adapter.name, [], now(), now(), error.exit_code)
                failed.verdict = str(error)
                watch.summaries.append(failed)

    try:
        async with asyncio.TaskGroup() as group:
            for services, source in sites:
                group.create_task(run_in_turn(services, source))
    except ExceptionGroup as errors:
        raise first_cause(errors) from None


async def run_site(services: Services, source: Source, watch: Watch, make_loop: MakeLoop = RunLoop) -> Summary:
    archive, settings, adapter = services.archive, services.settings, source.adapter
    with archive.database.site_lock(source.site):
        notes: list[str] = []
        scope = Scope(settings, source.addresses)
        starts = await open_site(services, source, scope, notes)
        job = _job(source, settings)
        summary = await archive.write(runs.begin, source.site, job, adapter.name, source.shown_addresses)
        summary.notes, run = notes, Run(summary.id, source.site, job, settings.full)
        progress = Progress(source.site)
        loop = make_loop(Handler(services, adapter, run, scope), progress, watch.on_stored)
        async with recorded(services, summary, progress, watch):
            await archive.write(frontier.reopen, run, starts)
            unread = await archive.read(media.awaiting_ocr, source.site, settings.full)
            await loop.run()
            for file in unread:  # only now, since the crawl may have had to bring the file back
                loop.read_scan(file)
            await _conclude(services, run, loop, summary)
        return summary


async def open_site(services: Services, source: Source, scope: Scope, notes: list[str]) -> list[Task]:
    """Make the adapter ready, and return its start tasks."""
    for url in source.addresses:
        services.fetcher.allow(url)
    await source.adapter.open(SiteContext(services, source.site, scope, notes))
    return _starts(source, scope)


@asynccontextmanager
async def recorded(services: Services, summary: Summary, progress: Progress, watch: Watch) -> AsyncIterator[None]:
    """Save the summary however the block ends. A CrawlError ends only this site's run; a SetupError ends all."""
    watch.progress.append(progress)
    try:
        yield
        await services.archive.write(index.index_batch)  # so that a search has nothing left to write
        summary.finished_at = now()
        await services.archive.write(runs.save, summary)
    except (Exception, asyncio.CancelledError) as raised:
        error = first_cause(raised)
        await _break_off(services, summary, error)
        if not isinstance(error, CrawlError) or isinstance(error, SetupError):
            raise error from None
    finally:
        progress.is_running = False
        watch.summaries.append(summary)


def _starts(source: Source, scope: Scope) -> list[Task]:
    """The fetcher has taken any password, so no task, Referer or record need carry it."""
    given: Sequence[str | None] = list(map(without_login, source.urls)) or [None]
    starts = [task for url in given for task in source.adapter.start(url)]
    if not starts:
        raise AdapterError(f"The {source.adapter.name} adapter gave no page to start from.")
    for task in starts:
        task.url = without_login(task.url)
        scope.widen(task.url)
    return starts


def _job(source: Source, settings: Settings) -> str:
    """Filters count, because a list that was read through one says nothing about what it left out."""
    filters = (sorted(settings.include), sorted(settings.exclude), settings.since and settings.since.isoformat())
    return digest(source.site, source.adapter.name, *sorted(map(url_key, source.addresses)), repr(filters))


async def _conclude(services: Services, run: Run, loop: RunLoop, summary: Summary) -> None:
    archive, settings = services.archive, services.settings
    unread = [reason for job in list(loop.scans) if (reason := await asyncio.shield(job))]
    await archive.drain()
    await archive.read(runs.tally, summary)
    pages = await archive.read(runs.page_outcomes, run)
    is_filtered = bool(settings.since or settings.exclude)
    summary.exit_code, summary.verdict = judge(summary, pages, loop.lists, is_filtered)
    if loop.reached_limit:
        summary.notes.append("Stopped at --max-pages; the same command goes on from here.")
    if unread and summary.exit_code == ExitCode.DONE:
        summary.exit_code = ExitCode.UNFINISHED
        summary.verdict = f"{len(unread)} of the scanned PDFs could not be read: {unread[0]}"


async def _break_off(services: Services, summary: Summary, error: BaseException) -> None:
    if isinstance(error, Exception):
        summary.exit_code, summary.verdict = getattr(error, "exit_code", ExitCode.FAILED), str(error)
    else:
        summary.exit_code, summary.verdict = ExitCode.INTERRUPTED, "Interrupted; the same command goes on from here."
    summary.finished_at = now()
    try:
        await services.archive.drain()
        await services.archive.read(runs.tally, summary)
        await services.archive.write(runs.save, summary)
    except SetupError:  # the disk is full, say; the next run closes this one
        if not isinstance(error, SetupError):
            raise
