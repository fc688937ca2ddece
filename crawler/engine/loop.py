"""The run loop: keeps one site's frontier flowing through the handler until nothing is left."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import aclosing, suppress
from dataclasses import dataclass, field

from crawler.engine.handler import Handler
from crawler.errors import CrawlError
from crawler.model import Task
from crawler.store import frontier
from crawler.store.commit import Receipt
from crawler.store.results import UNFINISHED, Claim, Outcome, Result, StoredFile

ITEMS_AT_ONCE = 64
GIVE_UP_AFTER = 300  # failures in a row: the site is down, or has shut us out
_REVIEWS = 50
_POLL_SECONDS = 0.25  # for tasks whose back-off has ended


@dataclass(slots=True)
class Progress:
    """Running figures, for display only."""

    site: str
    waiting: int = 0
    done: Counter[str] = field(default_factory=Counter)  # pages, articles, pictures, pdfs, failed
    scans: int = 0
    is_running: bool = True


Stored = Callable[[list[str]], Awaitable[None]]


class RunLoop:
    """`run` alternates `drain` and `review`; `drain` gives each claim to `work`, which passes its results to `commit`.

    A distributed run splits these: the submitter replaces the first two, and each worker calls `work` itself.
    """

    def __init__(self, handler: Handler, progress: Progress, on_stored: Stored | None = None) -> None:
        self.handler, self.progress, self._on_stored = handler, progress, on_stored
        self.archive = handler.services.archive
        settings = handler.services.settings
        # Under a rate cap, more in flight would only leave each article half done for longer.
        self._item_limit = min(ITEMS_AT_ONCE, max(16, int(settings.max_rate))) if settings.max_rate else ITEMS_AT_ONCE
        self.list_limit = max(1, settings.tabs - 1)  # a list may hold a tab, and one must be left for items
        self._items: dict[str, Task] = {}
        self._lists: set[str] = set()
        self._wake = asyncio.Event()
        self._failures_in_a_row = 0
        self.scans: set[asyncio.Task[str | None]] = set()
        self.lists: Counter[str] = Counter()  # outcomes in this run
        self.reached_limit = False

    async def run(self) -> None:
        self.progress.waiting = await self.archive.read(frontier.waiting, self.handler.run)
        for _ in range(_REVIEWS):
            await self.drain()
            if not await self.review():
                return
        await self.drain()

    def read_scan(self, file: StoredFile) -> None:
        job = self.handler.services.ocr.add(file, self.handler.run.id)
        if job not in self.scans:
            self.scans.add(job)
            self.progress.scans += 1
            job.add_done_callback(self._scan_ended)

    def _scan_ended(self, job: asyncio.Task[str | None]) -> None:
        self.progress.scans -= 1
        if not job.cancelled() and not job.exception() and job.result() is None:
            self.scans.discard(job)

    async def drain(self) -> None:
        running: set[asyncio.Task[None]] = set()
        async with asyncio.TaskGroup() as group:
            while not self.is_at_limit():
                self._wake.clear()
                for claim in await self._take():
                    running.add(job := group.create_task(self.work(claim)))
                    job.add_done_callback(running.discard)
                is_idle = not self._items and not self._lists and not self._wake.is_set()
                if is_idle and not await self.archive.read(frontier.waiting, self.handler.run):
                    return
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._wake.wait(), _POLL_SECONDS)
            for job in running:
                job.cancel()
        self.reached_limit = await self.archive.read(frontier.waiting, self.handler.run) > 0

    def is_at_limit(self) -> bool:
        allowance = self.handler.allowance
        return allowance is not None and allowance <= 0 and not self._items and not self.handler.rows_in_hand

    async def _take(self) -> list[Claim]:
        lists = self.list_limit - len(self._lists)
        # Pages that turn out to be lists give up their places, up to a point.
        items = self._item_limit - len(self._items) - max(0, len(self._lists) - self._item_limit)
        if (allowance := self.handler.allowance) is not None:
            items = min(items, allowance - len(self._items))
        if max(lists, items) <= 0:
            return []
        claims = await self.archive.write(frontier.take, self.handler.run, lists, items)
        for claim in claims:
            self.hold(claim.task)
        return claims

    def hold(self, task: Task) -> None:
        """Count a task as being read, until its outcome is committed."""
        if task.kind == "list":
            self._lists.add(task.key)
        else:
            self._items[task.key] = task

    async def work(self, claim: Claim) -> None:
        key = claim.task.key
        async with aclosing(self.handler.handle(claim)) as results:
            async for result in results:
                if result.is_list and key in self._items:
                    del self._items[key]
                    self._lists.add(key)
                await self.commit(result)

    async def review(self) -> bool:
        result = Result(self.handler.run)
        self.handler.follow(await self.handler.adapter.review(), result)
        if result.redo and self.handler.allowance is not None:  # what is in doubt is read again, limit or not
            self.handler.allowance = max(self.handler.allowance, 0) + len(result.redo)
        return (await self.commit(result)).queued > 0 and not self.is_at_limit()

    async def commit(self, result: Result) -> Receipt:
        for task in result.tasks:
            if task.data and (reading := self._items.get(task.key)):
                reading.data.update(task.data | reading.data)
        is_last = result.outcome is not None and len(self._items) <= 1
        receipt = await self.archive.commit(result, hurry=result.is_list or is_last or not result.task)
        if result.task and result.outcome:
            self._items.pop(result.task.key, None)
            self._lists.discard(result.task.key)
        self._count(result, receipt)
        for file in result.files:
            if file.needs_ocr:
                self.read_scan(file)
        self._wake.set()
        if self._on_stored and receipt.changed:
            await self._on_stored(receipt.changed)
        return receipt

    def _count(self, result: Result, receipt: Receipt) -> None:
        progress, handler = self.progress, self.handler
        progress.waiting += receipt.queued
        if result.outcome in (Outcome.FAILED, Outcome.BLOCKED):
            self._failures_in_a_row += 1
            if self._failures_in_a_row == GIVE_UP_AFTER:
                raise CrawlError(f"Gave up after {GIVE_UP_AFTER} failures in a row. The last: {result.detail}")
        else:
            self._failures_in_a_row = 0
        if result.retry_at or receipt.doubted:
            return
        for entry in result.entries:
            progress.done.update(articles=1, pictures=len(entry.record.images), pdfs=len(entry.record.attachments))
        if result.outcome:
            progress.waiting -= 1
            progress.done.update(pages=1, failed=result.outcome in UNFINISHED)
            if result.is_list:
                self.lists[result.outcome] += 1
            elif result.entries and handler.allowance is not None:
                handler.allowance -= 1
