"""`crawl worker`: takes batches from the queue, for any run, until it is stopped."""

import asyncio
import logging
import os
import socket
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import procrastinate
from procrastinate.jobs import Job
from procrastinate.manager import JobManager

from crawler.engine.favicons.checker import SITES_AT_ONCE
from crawler.engine.handler import first_cause
from crawler.engine.loop import ITEMS_AT_ONCE
from crawler.engine.workers.link import Link, open_link
from crawler.engine.workers.messages import Batch, Order, Report
from crawler.engine.workers.shifts import Shift, open_shift
from crawler.errors import CrawlError, SetupError
from crawler.settings import Settings
from crawler.store.cluster import board, claims, jobs, paces
from crawler.store.cluster.connector import PatientConnector

log = logging.getLogger(__name__)

MAX_ATTEMPTS = 5
_BEAT_SECONDS = 1
_PRUNE_SECONDS = 30
_CAPPED_ITEMS_AT_ONCE = 16  # more would only wait for the host's pace
_OPTIONS: dict[str, Any] = {
    "concurrency": SITES_AT_ONCE,  # `_Intake` sets the real limit, in pages
    "delete_jobs": "always",
    "fetch_job_polling_interval": 0.2,
    "install_signal_handlers": False,
    "shutdown_graceful_timeout": 0.5,
    "stalled_worker_timeout": 3600,  # the submitter returns lost jobs long before
}


@dataclass(slots=True)
class _Duty:
    order: Order
    report: Report
    stack: AsyncExitStack = field(default_factory=AsyncExitStack)
    opening: asyncio.Lock = field(default_factory=asyncio.Lock)
    shift: Shift | None = None
    running: set[asyncio.Task[None]] = field(default_factory=set)
    pages_in_hand: int = 0

    @property
    def load(self) -> float:
        """The share of the worker that this run takes up."""
        of_site = _CAPPED_ITEMS_AT_ONCE if self.order.options["max_rate"] else ITEMS_AT_ONCE
        return self.pages_in_hand / (of_site if self.order.adapter else SITES_AT_ONCE)


class _Intake(JobManager):
    """Takes a job only when there is room for its pages. A limit on jobs would let one slow page idle a batch."""

    has_room: Callable[[], bool]

    async def fetch_job(self, *arguments: Any, **options: Any) -> Job | None:
        await asyncio.sleep(0)  # lets the job before this one count its pages
        return await super().fetch_job(*arguments, **options) if self.has_room() else None


async def serve(settings: Settings, say: Callable[[str], None]) -> None:
    async with open_link(settings) as link:
        await Worker(link, say).run()


class Worker:
    def __init__(self, link: Link, say: Callable[[str], None]) -> None:
        self._link, self._say = link, say
        self.name = f"{socket.gethostname()[:60]}:{os.getpid()}:{uuid4().hex[:4]}"
        self._duties: dict[tuple[int, int], _Duty] = {}  # by run and edition
        self._jobs: set[int] = set()
        self._pages = 0

    async def run(self) -> None:
        database = self._link.services.archive.database
        app = procrastinate.App(connector=PatientConnector(database))
        app.job_manager = intake = _Intake(app.connector)
        intake.has_room = lambda: sum(duty.load for duty in self._duties.values()) < 1
        # `retry` returns the jobs of a worker that is stopped.
        app.task(name=jobs.TASK, pass_context=True, retry=True)(self._take)
        try:
            async with app.open_async(), asyncio.TaskGroup() as group:
                group.create_task(self._keep_in_touch())
                group.create_task(self._prune())
                self._say(f"Worker {self.name} is waiting for work from {database.name}.")
                await app.run_worker_async(queues=[jobs.SHARED_QUEUE, self.name], name=self.name, **_OPTIONS)
                raise SetupError(f"Lost the queue in {database.name}.")
        except ExceptionGroup as errors:
            raise first_cause(errors) from None
        finally:
            for key in list(self._duties):
                await self._end(key)
            with suppress(SetupError, TimeoutError):
                await asyncio.wait_for(self._link.call(board.leave, self.name), _BEAT_SECONDS)

    async def _take(self, context: procrastinate.JobContext, run_id: int, batch: str) -> None:
        work, job_id = Batch.model_validate_json(batch), context.job.id or 0
        key, left = (run_id, work.order.edition), len(work.claims)
        duty = self._duties.setdefault(key, _Duty(work.order, Report(worker=self.name, edition=key[1])))

        def count_page() -> None:
            nonlocal left
            left, duty.pages_in_hand, self._pages = left - 1, duty.pages_in_hand - 1, self._pages + 1

        duty.pages_in_hand += left
        duty.running.add(running := asyncio.create_task(self._do(duty, work, context.job.attempts, count_page)))
        self._jobs.add(job_id)
        try:
            await asyncio.wait([running])  # a run that ends cancels it, and the job is then done
        finally:
            running.cancel()
            await asyncio.wait([running])
            duty.running.discard(running)
            duty.pages_in_hand -= left
            self._jobs.discard(job_id)

    async def _do(self, duty: _Duty, batch: Batch, attempts: int, count_page: Callable[[], None]) -> None:
        run, archive = batch.order.run, self._link.services.archive
        try:
            if duty.report.failure or not await self._link.call(board.open_runs, [run.id]):
                return
            shift = await self._shift(duty)
            undone = await archive.read(claims.still_taken, run, batch.claims) if attempts else batch.claims
            if attempts >= MAX_ATTEMPTS:
                for claim in undone:
                    await shift.give_up(claim, f"{attempts} workers stopped while they held it.")
            elif undone or not batch.claims:
                await shift.read(undone, count_page)
        except Exception as raised:
            error = first_cause(raised)
            log.debug("A batch of %s failed", run.site, exc_info=error)
            duty.report.failure = str(error) if isinstance(error, CrawlError) else f"{type(error).__name__}: {error}"
            self._say(f"Error: {run.site}: {duty.report.failure}")
        await self._post()

    async def _shift(self, duty: _Duty) -> Shift:
        async with duty.opening:
            if not duty.shift:
                opening = open_shift(self._link, duty.order, duty.report, self._post)
                duty.shift = await duty.stack.enter_async_context(opening)
                self._say(f"Joined run {duty.order.run.id} of {duty.order.run.site}.")
            return duty.shift

    async def _post(self) -> None:
        reports = {(run, f"{self.name} {edition}"): duty.report for (run, edition), duty in self._duties.items()}
        await self._link.call(board.post, {key: report.model_dump() for key, report in reports.items()})

    async def _keep_in_touch(self) -> None:
        while True:
            sites = sorted({duty.order.run.site for duty in self._duties.values()})
            await self._link.call(board.beat, self.name, self._pages, sites, sorted(self._jobs))
            if keys := list(self._duties):
                await self._post()
                still_open = await self._link.call(board.open_runs, [run for run, _ in keys])
                for run, edition in keys:
                    is_outdated = (run, edition + 1) in keys and not self._duties[run, edition].running
                    if run not in still_open or is_outdated:
                        await self._end((run, edition))
            await asyncio.sleep(_BEAT_SECONDS)

    async def _prune(self) -> None:
        while True:
            await self._link.call(paces.prune)
            await asyncio.sleep(_PRUNE_SECONDS)

    async def _end(self, key: tuple[int, int]) -> None:
        duty = self._duties.pop(key)
        for running in duty.running:
            running.cancel()
        await asyncio.gather(*duty.running, return_exceptions=True)
        await duty.stack.aclose()
