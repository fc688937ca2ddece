"""Extracting records again from their stored captures, with no network."""

from collections.abc import AsyncGenerator
from dataclasses import replace
from typing import NoReturn

from crawler.adapters.base import Adapter
from crawler.credentials import masked
from crawler.engine.context import SiteContext
from crawler.engine.favicons.checker import SITE as FAVICONS
from crawler.engine.handler import Handler
from crawler.engine.loop import Progress
from crawler.engine.routine.plan import load_plan
from crawler.engine.run import Watch, recorded
from crawler.engine.scope import Scope
from crawler.engine.services import Services, open_services
from crawler.engine.sources import adapter_named
from crawler.errors import CrawlError, ExitCode, FetchError, SetupError, UsageError
from crawler.model import Capture
from crawler.settings import Settings
from crawler.store import captures, frontier, records, runs
from crawler.store.results import Outcome, Result, Run


class NoNetwork:
    """A Fetcher that has nothing."""

    def allow(self, url: str) -> None:
        pass

    async def check(self, url: str) -> None:
        pass

    async def send(self, *_: object, is_file: bool = False) -> NoReturn:
        raise FetchError("It is not in the archive; the next crawl will fetch it.")

    get = render = sitemaps = send

    async def walk(self, visit: object) -> AsyncGenerator[Capture, None]:
        yield await self.send(visit)

    def cookies(self, url: str) -> dict[str, str]:
        return {}


async def reprocess(settings: Settings, sites: list[str], watch: Watch) -> None:
    if sites == [FAVICONS]:
        raise UsageError("Favicons have no stored captures; `crawl favicons` checks them again.")
    plan = load_plan(settings, with_alerts=False)
    async with open_services(settings, NoNetwork()) as services:
        for site in (site for site in sites if site != FAVICONS):
            own = plan.settings_for(site).model_copy(update={"full": False, "max_pages": None})
            with services.archive.database.site_lock(site):
                await _Reprocessing(replace(services, settings=own, is_offline=True), site).run(watch)


class _Reprocessing:
    def __init__(self, services: Services, site: str) -> None:
        self._services, self._archive, self._site = services, services.archive, site
        self._scope = Scope(services.settings, [])
        self._adapters: dict[str, Adapter] = {}
        self._seen: set[str] = set()
        self._problems: list[dict[str, str]] = []

    async def run(self, watch: Watch) -> None:
        index = await self._archive.read(captures.index, self._site)
        summary = await self._archive.write(runs.begin, self._site, "", "reprocess", [])
        run, progress = Run(summary.id, self._site, ""), Progress(self._site, len(index))
        async with recorded(self._services, summary, progress, watch):
            for page_id, part, name in index:
                handler = Handler(self._services, await self._adapter(name, summary.notes), run, self._scope)
                progress.done["articles"] += await self._read(handler, page_id, part)
                progress.waiting -= 1
            await self._archive.read(runs.tally, summary)
            summary.lanes, summary.problems = {"stored capture": len(index)}, self._problems[: runs.PROBLEMS_KEPT]
            summary.counts["articles"]["failed"] = len(self._problems)
            summary.exit_code = ExitCode.UNFINISHED if self._problems else ExitCode.DONE
            if self._problems:
                summary.verdict = f"{len(self._problems)} of the pages keep their old records until the next crawl."

    async def _adapter(self, name: str, notes: list[str]) -> Adapter:
        if name not in self._adapters:
            self._adapters[name] = adapter = adapter_named(name)
            await adapter.open(SiteContext(self._services, self._site, self._scope, notes))
        return self._adapters[name]

    async def _read(self, handler: Handler, page_id: str, part: str) -> int:
        task, capture = await self._archive.read(captures.load, page_id, part)
        self._scope.widen(capture.url)
        result = Result(handler.run, task, is_list=bool(part), page_id=page_id)
        try:
            await handler.adapter.prepare(task)
            harvest = handler.adapter.read(task, capture)
            if not harvest.records:
                raise CrawlError(harvest.skipped or "The stored capture no longer gives a record.")
            harvest.capture = capture
            handler.identify(harvest)
            if not part and not await self._archive.read(records.stored_ids, [each.id for each in harvest.records]):
                raise CrawlError("The stored capture now gives a different record from the one that it gave.")
            # A row is in every capture of its list that showed it; the newest comes first.
            harvest.records = [record for record in harvest.records if record.id not in self._seen]
            self._seen.update(record.id for record in harvest.records)
            await handler.complete(harvest, result)
        except SetupError:
            raise
        except Exception as error:
            await self._give_up(page_id, task.url, handler.describe(error))
            return 0
        await self._archive.commit(result, hurry=True)
        if missing := next((entry.unfinished for entry in result.entries if entry.unfinished), None):
            await self._give_up(page_id, task.url, missing)
        return len(result.entries)

    async def _give_up(self, page_id: str, url: str, detail: str) -> None:
        self._problems.append({"url": masked(url), "outcome": Outcome.INCOMPLETE, "detail": masked(detail)})
        await self._archive.write(frontier.mark_incomplete, page_id, detail)
