"""The submitter's side of the queue: sends one run's batches, and returns those whose worker is gone."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic

from sqlalchemy import Connection

from crawler.engine.workers.link import Link
from crawler.engine.workers.messages import Batch, Order, Report
from crawler.errors import CrawlError, SetupError
from crawler.store import frontier
from crawler.store.cluster import board, jobs
from crawler.store.database import batched
from crawler.store.results import Claim

_POLL_SECONDS = 0.15
_CLOSE_SECONDS = 1
_UNHELD_SECONDS = 4  # longer than a worker takes to say that it holds a job, or to reconnect


@dataclass(slots=True)
class Sent:
    lists: int = 0  # start pages count as lists
    items: int = 0
    reviewer: str | None = None
    is_queued: bool = True


class Dealer:
    def __init__(self, link: Link, order: Order, say: Callable[[str], None]) -> None:
        self._link, self._archive, self.order, self._say = link, link.services.archive, order, say
        self.sent: dict[int, Sent] = {}  # jobs that have not ended
        self.reports: list[Report] = []
        self.workers: dict[str, list[int]] = {}  # those alive, with the jobs that they hold
        self._missed_since: dict[int | str, float] = {}
        self._has_warned = False

    @property
    def room(self) -> int:
        """How many more batches to queue: enough that no worker waits, and few enough to follow the frontier."""
        return 2 + 3 * len(self.workers) - sum(sent.is_queued for sent in self.sent.values())

    async def deal(self, lists: int, items: int, size: int) -> None:
        """Send up to so many lists, one to a job, and so many other pages, `size` to a job."""
        if max(lists, items) > 0:
            self.sent |= await self._archive.write(self._deal, lists, items, size)

    async def ask_for_review(self, worker: str) -> None:
        job = await self._archive.write(self._send, [], worker)
        self.sent[job] = Sent(reviewer=worker)

    async def look(self) -> None:
        """Wait a moment, then catch up with the workers."""
        await asyncio.sleep(_POLL_SECONDS)
        states, self.workers, self.reports = await self._link.call(self._observe)
        for report in self.reports:
            if report.failure:
                raise CrawlError(f"Worker {report.worker} cannot go on. {report.failure}")
        self.sent = {job: sent for job, sent in self.sent.items() if job in states}
        for job, sent in self.sent.items():
            sent.is_queued = states[job] == "todo"
        await self._recover()

    async def aclose(self) -> None:
        """If the database is out of reach, the next process to open it clears the queue."""
        with suppress(SetupError, TimeoutError):
            await asyncio.wait_for(self._link.call(jobs.withdraw, self.order.run.id), _CLOSE_SECONDS)

    def is_gone(self, worker: str) -> bool:
        return monotonic() - self._missed_since.get(worker, monotonic()) > _UNHELD_SECONDS

    async def _recover(self) -> None:
        """Absence is timed here, not by heartbeats alone, which all look stale after the database has been down."""
        held = {job for in_hand in self.workers.values() for job in in_hand}
        missed: list[int | str] = [job for job, sent in self.sent.items() if not sent.is_queued and job not in held]
        missed += [name for name in ("", *(report.worker for report in self.reports)) if not self._answers(name)]
        self._missed_since = {each: self._missed_since.get(each, monotonic()) for each in missed}
        for job, sent in list(self.sent.items()):
            if sent.reviewer and self.is_gone(sent.reviewer):
                await self._link.call(jobs.drop, job)
            elif monotonic() - self._missed_since.get(job, monotonic()) > _UNHELD_SECONDS:
                await self._link.call(jobs.requeue, job)
                del self._missed_since[job]
        if self.is_gone("") and not self._has_warned:
            self._say("No worker is running; start one with `crawl worker` and the same --database and --files.")
        self._has_warned = self.is_gone("")

    def _answers(self, worker: str) -> bool:
        """The empty name stands for any worker."""
        return worker in self.workers if worker else bool(self.workers)

    def _observe(self, connection: Connection) -> tuple[dict[int, str], dict[str, list[int]], list[Report]]:
        """Jobs first: a worker reports before its job ends, so no job is seen ended without its report."""
        run_id, states = self.order.run.id, jobs.states(connection, list(self.sent))
        if not board.open_runs(connection, [run_id]):
            raise CrawlError("Another run took over this site while the database was down.")
        reports = [Report.model_validate(report) for report in board.reports_of(connection, run_id)]
        return states, board.jobs_in_hand(connection), reports

    def _deal(self, connection: Connection, lists: int, items: int, size: int) -> dict[int, Sent]:
        claims = frontier.take(connection, self.order.run, lists, items)
        alone = [claim for claim in claims if self._may_be_long(claim)]
        rest = batched((claim for claim in claims if not self._may_be_long(claim)), size)
        sent = {self._send(connection, [claim]): Sent(lists=1) for claim in alone}
        return sent | {self._send(connection, batch): Sent(items=len(batch)) for batch in rest}

    def _may_be_long(self, claim: Claim) -> bool:
        return claim.task.kind == "list" or (claim.task.kind == "page" and claim.task.depth == 0)

    def _send(self, connection: Connection, claims: list[Claim], queue: str = jobs.SHARED_QUEUE) -> int:
        return jobs.send(connection, self.order.run.id, Batch(order=self.order, claims=claims).model_dump_json(), queue)
