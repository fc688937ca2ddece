"""`crawl watch`: each source on its schedule. The archive says when it last ran, so a restart loses nothing."""

import asyncio
import gc
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime
from time import monotonic

from crawler.engine.routine.follow_up import follow_up, prepare
from crawler.engine.routine.plan import Listed, Plan, load_plan
from crawler.engine.routine.running import Opener, open_runner
from crawler.engine.run import Watch
from crawler.errors import CrawlError
from crawler.model import now
from crawler.settings import SETTINGS_FILE, Settings
from crawler.store import runs
from crawler.store.database import Database, has_archive
from crawler.store.runs import Summary

_TICK_SECONDS = 0.5  # looking at the clock, rather than sleeping until a time, survives a suspended laptop
_RETRY_SECONDS = 60


def last_runs(settings: Settings) -> dict[str, Summary]:
    """Each site's last crawl that ran to its end. One that was interrupted is still due."""
    if not has_archive(settings):
        return {}
    with Database(settings) as database, database.reading() as connection:
        return {summary.site: summary for summary in runs.latest(connection, runs.ENDED_CRAWL)}


def due_at(source: Listed, last: Summary | None) -> datetime | None:
    """None for a source that has never run, which is due at once."""
    if not last or not last.finished_at:
        return None
    return source.schedule.due(last.started_at, last.finished_at, source.settings.clock_zone())


class Watcher:
    def __init__(
        self,
        plan: Plan,
        open_source: Opener,
        on_run: Callable[[Summary, datetime | None], None],
        log: Callable[[str], None],
    ) -> None:
        self._plan, self._open_source, self._on_run, self._log = plan, open_source, on_run, log
        self._due: dict[str, datetime | None] = {}
        self._running: set[str] = set()
        self._ended: list[Summary] = []
        self._stamp = _stamp()

    async def run(self) -> None:
        """Until it is cancelled."""
        await self._adopt(self._plan)
        count = len(self._plan.sources)
        self._log(f"Watching {count:,} source{'s' * (count != 1)}, {len(self._ready()):,} due now. Ctrl-C stops.")
        async with asyncio.TaskGroup() as group:
            group.create_task(self._follow_up())
            while True:
                try:
                    if self._ready():
                        await self._work()
                        gc.collect()
                    await self._tick()
                except CrawlError as error:  # the database is down, say
                    self._log(f"{error} Trying again in a minute.")
                    await asyncio.sleep(_RETRY_SECONDS)

    async def _work(self) -> None:
        """The browser and the worker processes last only for as long as some source is running."""
        settings = self._plan.settings
        async with open_runner(settings, self._open_source) as runner, asyncio.TaskGroup() as group:

            async def run_source(source: Listed) -> None:
                watch = Watch()
                await runner.run(source, watch)
                self._finish(source, watch.summaries[0])

            while _archive_of(self._plan.settings) == _archive_of(settings) and (self._ready() or self._running):
                for source in self._ready():
                    self._running.add(source.name)
                    group.create_task(run_source(source))
                await self._tick()

    def _ready(self) -> list[Listed]:
        moment = now()
        idle = (source for source in self._plan.sources.values() if source.name not in self._running)
        return [source for source in idle if (self._due[source.name] or moment) <= moment]

    def _finish(self, source: Listed, summary: Summary) -> None:
        self._due[source.name] = due = due_at(self._plan.sources.get(source.name, source), summary)
        self._running.remove(source.name)
        self._ended.append(summary)
        self._on_run(summary, due)

    async def _tick(self) -> None:
        await asyncio.sleep(_TICK_SECONDS)
        if (stamp := _stamp()) != self._stamp:
            is_edit, self._stamp = stamp[0] != self._stamp[0], stamp
            try:
                await self._adopt(load_plan(self._plan.settings.reloaded()))
            except CrawlError as error:
                self._log(f"{error} Going on with the earlier settings.")
            else:
                if is_edit:
                    self._log(f"Read {SETTINGS_FILE} again.")

    async def _adopt(self, plan: Plan) -> None:
        sources = plan.all_sources()
        await prepare(plan)
        last = last_runs(plan.settings)
        self._plan, self._due = plan, {source.name: due_at(source, last.get(source.name)) for source in sources}

    async def _follow_up(self) -> None:
        """Apart from the crawls, so that a slow receiver holds up no source."""
        retry_at = 0.0
        while True:
            if self._ended or monotonic() >= retry_at:
                ended, self._ended = self._ended, []
                try:
                    for note in await follow_up(self._plan, ended):
                        self._log(note.text)
                except CrawlError as error:
                    self._log(str(error))
                retry_at = monotonic() + _RETRY_SECONDS
            await asyncio.sleep(_TICK_SECONDS)


def _stamp() -> tuple[int, date]:
    """Changes when the file does, and each day, because `since = "7d"` moves with the date."""
    with suppress(OSError):
        return SETTINGS_FILE.stat().st_mtime_ns, date.today()
    return 0, date.today()


def _archive_of(settings: Settings) -> object:
    return settings.data, settings.database, settings.files
