"""One worker's part in one run: the same handler and commits as a local crawl, fed with batches."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Protocol

from crawler.engine import lanes
from crawler.engine.favicons.checker import Checker
from crawler.engine.handler import Handler
from crawler.engine.loop import Progress, RunLoop
from crawler.engine.run import open_site
from crawler.engine.scope import Scope
from crawler.engine.services import Services
from crawler.engine.sources import Source
from crawler.engine.workers.link import Link
from crawler.engine.workers.messages import Order, Report
from crawler.engine.workers.pacer import SharedPacer
from crawler.fetch.client import open_fetcher
from crawler.fetch.sessions import session_path
from crawler.settings import Settings
from crawler.store.cluster import board
from crawler.store.commit import Receipt
from crawler.store.results import Claim, Outcome, Result

Post = Callable[[], Awaitable[None]]


class Shift(Protocol):
    async def read(self, claims: list[Claim], on_each: Callable[[], None]) -> None:
        """Handle and commit these tasks, or review the work if there are none."""

    async def give_up(self, claim: Claim, reason: str) -> None: ...


@asynccontextmanager
async def open_shift(link: Link, order: Order, report: Report, post: Post) -> AsyncIterator[Shift]:
    await link.check_files(order.files_mark)
    settings = Settings.model_validate(link.services.settings.model_dump() | order.options)
    sign_in = order.run.site if session_path(settings, order.run.site).exists() else None
    async with open_fetcher(settings, sign_in, SharedPacer(settings.max_rate, link)) as fetcher:
        services = replace(link.services, settings=settings, fetcher=fetcher)
        if order.adapter is None:
            yield IconShift(services, order)
            return
        adapter = lanes.for_url() if order.adapter == "generic" else lanes.for_site(order.adapter)
        source = Source(order.run.site, adapter, order.urls)
        scope = Scope(settings, source.addresses)
        await open_site(services, source, scope, report.notes)
        yield SiteShift(Handler(services, adapter, order.run, scope), link, report, post)


class IconShift:
    def __init__(self, services: Services, order: Order) -> None:
        self._checker = Checker(services, order.run)

    async def read(self, claims: list[Claim], on_each: Callable[[], None]) -> None:
        async with asyncio.TaskGroup() as group:
            for claim in claims:
                group.create_task(self._checker.work(claim)).add_done_callback(lambda _: on_each())

    async def give_up(self, claim: Claim, reason: str) -> None:
        await self._checker.give_up(claim, reason)


class SiteShift(RunLoop):
    def __init__(self, handler: Handler, link: Link, report: Report, post: Post) -> None:
        super().__init__(handler, Progress(handler.run.site, done=report.done))
        self._link, self._report, self._post, self.lists = link, report, post, report.lists
        self._list_slots = asyncio.Semaphore(self.list_limit)
        self._unrendered: set[str] = set()  # keys of the pages that were read without the browser

    async def read(self, claims: list[Claim], on_each: Callable[[], None]) -> None:
        for report in await self._link.call(board.reports_of, self.handler.run.id):
            for url in report["hosts"]:
                self.handler.scope.widen(url)
        async with asyncio.TaskGroup() as group:
            for claim in claims:
                group.create_task(self._read(claim)).add_done_callback(lambda _: on_each())
        if not claims:
            await self.review()

    async def give_up(self, claim: Claim, reason: str) -> None:
        await self.commit(
            Result(self.handler.run, claim.task, Outcome.FAILED, reason, is_list=claim.task.kind == "list")
        )

    async def _read(self, claim: Claim) -> None:
        task = claim.task
        if task.depth == 0:
            self._report.starts.append(task.key)
        self.hold(task)
        if task.kind == "list":
            async with self._list_slots:
                await self.work(claim)
        else:
            await self.work(claim)

    async def review(self) -> bool:
        """Only the worker that read the start page knows whether the crawl still wants sitemaps and the like."""
        await asyncio.gather(*map(asyncio.shield, self.scans))
        harvest = await self.handler.adapter.review()
        if harvest.tasks and not self._report.starts:
            harvest = await self.handler.adapter.review()
        self.handler.follow(harvest, result := Result(self.handler.run))
        if result.redo and self.handler.allowance is not None:
            self.handler.allowance += len(result.redo)
        is_queued = (await self.commit(result)).queued > 0
        self._report.starts.clear()
        return is_queued or (bool(harvest.tasks) and await self.review())

    async def commit(self, result: Result) -> Receipt:
        report, handler = self._report, self.handler
        report.corrected |= not self._unrendered.isdisjoint(result.redo)
        if result.task and result.entries and result.lane != "browser":
            self._unrendered.add(result.task.key)
        if (hosts := sorted(f"//{host}" for host in handler.scope.hosts)) != report.hosts:
            report.hosts = hosts
            await self._post()  # before the pages that this one leads to can reach another worker
        receipt = await super().commit(result)
        report.spent = (handler.services.settings.max_pages or 0) - (handler.allowance or 0)
        return receipt
