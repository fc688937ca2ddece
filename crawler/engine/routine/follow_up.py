"""What follows a run: the day's CSV, and alerts."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass

from crawler.engine.alerts import raise_alerts, sending
from crawler.engine.routine.plan import Plan
from crawler.errors import CrawlError
from crawler.store import alerts
from crawler.store.archive import Archive, open_archive
from crawler.store.export.daily import write_days
from crawler.store.runs import Summary


@dataclass(frozen=True, slots=True)
class Note:
    text: str
    is_trouble: bool = False


async def prepare(plan: Plan) -> None:
    """Before crawling: refuse addresses that could never be sent to, and mark where alerts begin."""
    if plan.receivers:
        await sending.check(plan.receivers)
        async with open_archive(plan.settings) as archive:
            await archive.write(alerts.begin)


async def follow_up(plan: Plan, summaries: Sequence[Summary]) -> list[Note]:
    """With no summaries, it only sends what is waiting."""
    notes: list[Note] = []
    ended = [summary for summary in summaries if summary.id]
    if ended and plan.settings.daily_csv:
        async with _noting_trouble(plan, notes) as archive:
            written = await asyncio.to_thread(write_days, archive.database, plan.settings, ended)
            notes += [Note(f"Updated {path}.") for path in written]
    if plan.receivers:
        async with _noting_trouble(plan, notes) as archive:
            for summary in ended:
                await asyncio.to_thread(raise_alerts, archive.database, plan.receivers, summary)
            deliveries = await sending.send_waiting(archive, plan.receivers)
            notes += [Note(str(delivery), bool(delivery.error)) for delivery in deliveries]
    return notes


@asynccontextmanager
async def _noting_trouble(plan: Plan, notes: list[Note]) -> AsyncIterator[Archive]:
    async with open_archive(plan.settings) as archive:
        try:
            yield archive
        except CrawlError as error:
            notes.append(Note(str(error), is_trouble=True))
