"""Handling one task: from the adapter's harvests to results that are ready to commit."""

import asyncio
import logging
import re
from collections.abc import AsyncGenerator
from contextlib import aclosing
from datetime import UTC, timedelta

from crawler.adapters.base import Adapter
from crawler.credentials import public_url
from crawler.engine.assets import FileWork
from crawler.engine.keywords import categorise
from crawler.engine.listing import ListPass
from crawler.engine.scope import Scope
from crawler.engine.services import Services
from crawler.errors import CrawlError, Disallowed, FetchError, SetupError, UsageError
from crawler.model import Capture, Harvest, Record, Task, now
from crawler.store import records
from crawler.store.results import UNFINISHED, Claim, Entry, Outcome, Refusal, Result, Run
from crawler.store.values import fingerprint, record_id
from crawler.urls import clean_url

log = logging.getLogger(__name__)

RETRY_SECONDS = (0.5, 2, 5, 10)
_MAX_ITEM_PAGES = 200
_RECORDS_AT_ONCE = 32
_LINK_TARGET = re.compile(r"\]\(http[^\s)]+")
_CONDITIONS = {"etag": "if-none-match", "last-modified": "if-modified-since"}


class Handler:
    """Holds no queue, so a local run and a distributed worker can both feed it."""

    def __init__(self, services: Services, adapter: Adapter, run: Run, scope: Scope) -> None:
        self.services, self.adapter, self.run, self.scope = services, adapter, run, scope
        self.allowance = services.settings.max_pages  # how many more articles may be read
        self.rows_in_hand = 0  # records from list pages whose files are on their way
        self._record_slots = asyncio.Semaphore(_RECORDS_AT_ONCE)
        self._has_succeeded = False

    async def handle(self, claim: Claim) -> AsyncGenerator[Result, None]:
        """A result for each page of a list, then one with the task's outcome. Commit each before asking for more.

        Only a fault that ends the whole run is raised.
        """
        task, is_list = claim.task, claim.task.kind == "list"
        try:
            async with aclosing(self._read(claim)) as results:
                async for result in results:
                    is_list, self._has_succeeded = result.is_list, True
                    yield self._with_retry(result, is_transient=result.outcome == Outcome.INCOMPLETE)
        except Exception as raised:
            error = first_cause(raised)
            if isinstance(error, SetupError | UsageError):
                raise error from None
            log.debug("%s failed", task.url, exc_info=error)
            outcome = error.outcome if isinstance(error, FetchError) else Outcome.FAILED
            is_transient = isinstance(error, FetchError) and outcome == Outcome.FAILED and self._has_succeeded
            yield self._with_retry(Result(self.run, task, outcome, self.describe(error), is_list=is_list), is_transient)

    def follow(self, harvest: Harvest, result: Result, barren: int = 0) -> None:
        """Put the harvest's tasks, or the reasons for refusing them, into the result."""
        parent = result.task
        is_fruitful = harvest.records or any(task.kind == "item" for task in harvest.tasks)
        result.barren = 0 if is_fruitful else barren + 1
        result.redo += [key for key in harvest.redo if not parent or key != parent.key]
        is_start = parent is not None and parent.depth == 0
        for task in harvest.tasks:
            task.depth = task.depth or (parent.depth if parent else 0) + 1
            # What an adapter or a start page names as an item is wanted, as a feed's entries on another host are.
            any_host = task.kind == "item" and (is_start or bool(self.adapter.url))
            if refusal := self.scope.refusal(task, result.barren, any_host=any_host):
                result.refused.append(refusal)
            else:
                result.tasks.append(task)

    async def complete(self, harvest: Harvest, result: Result) -> None:
        """Fetch the files of the harvest's records, and put the records into the result."""
        assert result.task
        page_url = harvest.capture.url if harvest.capture and not result.is_list else None
        wanted = [record for record in harvest.records if not self.scope.is_too_old(record.published_at)]
        if result.is_list:
            wanted = await self._permitted([r for r in wanted if not self.scope.excluding(r.url)], result)
            wanted = await self._within_allowance(wanted, harvest)
            self.rows_in_hand += len(wanted)
            try:
                async with asyncio.TaskGroup() as group:
                    jobs = [group.create_task(self._row_entry(record, result)) for record in wanted]
            finally:
                self.rows_in_hand -= len(wanted)
            result.entries += [job.result() for job in jobs]
        else:
            for record in wanted:
                await self._check_own_page(record)
                referer = page_url if harvest.lane != "api" and page_url else record.url
                result.entries.append(await self._entry(record, referer, result))

    def identify(self, harvest: Harvest) -> None:
        captured_at = harvest.capture.captured_at if harvest.capture else now()
        for record in harvest.records:
            record.url, record.site, record.crawled_at = clean_url(record.url), self.run.site, captured_at
            record.id, record.category = record_id(self.run.site, record), record.category or self.adapter.category
            categorise(record, self.services.settings.categories, self.services.settings.category)
            record.published_at = record.published_at and record.published_at.astimezone(UTC)

    async def _read(self, claim: Claim) -> AsyncGenerator[Result, None]:
        task = claim.task
        if task.kind == "item" and task.url in self.scope:  # an adapter may go straight to an API instead
            await self.services.fetcher.check(task.url)
        async with aclosing(self.adapter.harvest(task)) as harvests:
            parts: list[Harvest] = []
            async for harvest in harvests:
                if task.kind == "list" or harvest.is_list:
                    async with aclosing(self._read_list(claim, harvest, harvests)) as results:
                        async for result in results:
                            yield result
                    return
                parts.append(harvest)
                if len(parts) == _MAX_ITEM_PAGES:
                    break
        yield await self._item_result(claim, parts)

    async def _item_result(self, claim: Claim, parts: list[Harvest]) -> Result:
        result = Result(
            self.run, claim.task, Outcome.SKIPPED, "No article was found on it.", is_list=claim.task.kind == "list"
        )
        for harvest in parts:
            self.identify(harvest)
            self.follow(harvest, result, claim.barren)
            await self.complete(harvest, result)
            result.lane, result.detail = harvest.lane, harvest.skipped or result.detail
            result.capture = harvest.capture or result.capture
        if result.capture and result.capture.status == 304:
            result.outcome, result.detail, result.validators = Outcome.STORED, "Not modified.", claim.task.validators
        elif missing := _missing(result.entries):
            result.outcome, result.detail = Outcome.INCOMPLETE, missing
        elif result.entries:
            result.outcome, result.detail = Outcome.STORED, None
            if all(entry.record.complete for entry in result.entries):
                result.validators = _validators(result.capture)
        elif any(harvest.records for harvest in parts):
            result.outcome, result.detail = Outcome.TOO_OLD, "It was published before --since."
        return result

    async def _read_list(
        self, claim: Claim, first: Harvest, rest: AsyncGenerator[Harvest, None]
    ) -> AsyncGenerator[Result, None]:
        listing, page, missing = ListPass(claim.watermark, self.scope), claim.task, None
        harvest: Harvest | None = first
        while harvest:
            result = Result(self.run, claim.task, is_list=True, capture=harvest.capture, captured_for=page)
            self.identify(harvest)
            self.follow(harvest, result, claim.barren)
            await self.complete(harvest, result)
            missing, page = missing or _missing(result.entries), harvest.next or claim.task
            yield result
            lane, skipped = harvest.lane, harvest.skipped
            harvest = await anext(rest, None) if listing.goes_on(harvest, _validators(harvest.capture)) else None
        await rest.aclose()
        end = Result(self.run, claim.task, Outcome.LISTED, is_list=True, lane=lane)
        if missing:
            end.outcome, end.detail = Outcome.INCOMPLETE, missing
        elif shortfall := listing.shortfall():
            end.outcome, end.detail = Outcome.CUT_SHORT, shortfall
        elif listing.is_empty:
            end.outcome, end.detail = Outcome.EMPTY, skipped or "The list has no entries."
        else:
            end.watermark = listing.watermark()
        yield end

    async def _permitted(self, rows: list[Record], result: Result) -> list[Record]:
        permitted = []
        for row in rows:
            try:
                await self._check_own_page(row)
                permitted.append(row)
            except Disallowed as error:
                result.refused.append(Refusal(Task(row.url, "item"), Outcome(error.outcome), str(error)))
        return permitted

    async def _check_own_page(self, record: Record) -> None:
        """What robots.txt keeps a browser from is not taken through an API or a feed either."""
        files = (*record.images, *record.attachments)
        is_file = record.key and any(clean_url(file.source_url) == record.url for file in files)
        if not is_file and record.url in self.scope:
            await self.services.fetcher.check(record.url)

    async def _within_allowance(self, rows: list[Record], harvest: Harvest) -> list[Record]:
        """Rows that are stored already cost nothing, so that a rerun with --max-pages gets further."""
        if self.allowance is None or not rows:
            return rows
        stored = await self.services.archive.read(records.stored_ids, [row.id for row in rows])
        new = [row.id for row in rows if row.id not in stored]
        allowed = set(new[: max(self.allowance, 0)])
        self.allowance -= len(allowed)
        if len(allowed) < len(new):
            harvest.cut_short = "--max-pages was reached."
        return [row for row in rows if row.id in stored or row.id in allowed]

    async def _row_entry(self, record: Record, result: Result) -> Entry:
        assert result.task
        async with self._record_slots:
            return await self._entry(record, result.task.url if record.key else record.url, result)

    async def _entry(self, record: Record, referer: str, result: Result) -> Entry:
        entry = await FileWork(self.services, self.scope, record, referer, result).run()
        _hide_credentials(record, self.scope.secrets)
        record.fingerprint = fingerprint(record)
        return entry

    def _with_retry(self, result: Result, is_transient: bool) -> Result:
        """Faults that tend to pass get every round; refusals and broken adapters get one more try."""
        assert result.task
        delays = RETRY_SECONDS if is_transient else RETRY_SECONDS[:1]
        if result.outcome in UNFINISHED and result.task.attempt < len(delays):
            result.retry_at = now() + timedelta(seconds=delays[result.task.attempt])
        return result

    def describe(self, error: BaseException) -> str:
        if isinstance(error, CrawlError):
            return str(error)
        return f"The {self.adapter.file or self.adapter.name} adapter raised {type(error).__name__}: {error}"


def first_cause(error: BaseException) -> BaseException:
    """Task groups wrap what their tasks raise."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return error


def _hide_credentials(record: Record, known: set[str]) -> None:
    record.url, record.aliases = public_url(record.url, known), [public_url(url, known) for url in record.aliases]
    for asset in (*record.images, *record.attachments):
        asset.source_url = public_url(asset.source_url, known)
    record.markdown = _LINK_TARGET.sub(lambda target: public_url(target[0], known), record.markdown)


def _missing(entries: list[Entry]) -> str | None:
    return next((entry.unfinished for entry in entries if entry.unfinished), None)


def _validators(capture: Capture | None) -> dict[str, str]:
    """A rendered page's headers speak only for its shell."""
    if not capture or capture.rendered:
        return {}
    return {condition: capture.headers[name] for name, condition in _CONDITIONS.items() if name in capture.headers}
