"""`--distributed`: a run like any other, except that workers read its pages."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import aclosing
from dataclasses import replace
from time import monotonic

from crawler.engine.favicons.checker import for_icons
from crawler.engine.favicons.run import Deliver, collect
from crawler.engine.handler import Handler
from crawler.engine.loop import Progress, RunLoop, Stored
from crawler.engine.run import Watch, run_sites
from crawler.engine.sources import Source
from crawler.engine.workers.dealer import Dealer
from crawler.engine.workers.link import open_link
from crawler.engine.workers.messages import Order, Report, crawl_options
from crawler.settings import Settings
from crawler.store import frontier, media
from crawler.store.cluster import claims
from crawler.store.results import Run

Say = Callable[[str], None]

_PAGES_A_BATCH = 16
_ICONS_A_BATCH = 100
_LISTS_A_WORKER = 2
_LEARNING_SECONDS = 15
_LAST_EDITION = 3
_COUNT_SECONDS = 2


async def submit_sources(
    settings: Settings, sources: Sequence[Source], watch: Watch, say: Say, own: Mapping[str, Settings] = {}
) -> None:
    """`own` has the settings of sites that have their own."""
    async with open_link(settings) as link:
        mark, urls = await link.mark_files(), {source.site: source.urls for source in sources}

        def make_loop(handler: Handler, progress: Progress, _: Stored | None) -> RunLoop:
            run, name, options = handler.run, handler.adapter.name, crawl_options(handler.services.settings)
            order = Order(run=run, adapter=name, urls=urls[run.site], options=options, files_mark=mark)
            return DealingLoop(handler, progress, Dealer(link, order, say))

        sites = [(replace(link.services, settings=own.get(source.site, settings)), source) for source in sources]
        await run_sites(sites, watch, make_loop)


async def submit_icons(settings: Settings, sites: Iterable[str], deliver: Deliver, watch: Watch, say: Say) -> None:
    async with open_link(settings) as link:
        mark, options = await link.mark_files(), crawl_options(for_icons(settings))

        async def deal(run: Run) -> None:
            dealer = Dealer(link, Order(run=run, adapter=None, urls=[], options=options, files_mark=mark), say)
            async with aclosing(dealer):
                while True:
                    await dealer.look()
                    await dealer.deal(0, dealer.room * _ICONS_A_BATCH, _ICONS_A_BATCH)

        await collect(link.services, sites, deliver, watch, deal)


class DealingLoop(RunLoop):
    def __init__(self, handler: Handler, progress: Progress, dealer: Dealer) -> None:
        super().__init__(handler, progress)
        self._dealer = dealer
        self._started = self._counted = monotonic()
        self._read_again: set[tuple[str, int]] = set()

    async def run(self) -> None:
        async with aclosing(self._dealer):
            await super().run()
        for note in (note for report in self._dealer.reports for note in report.notes):
            self.handler.adapter.context.note(note)
        for file in await self.archive.read(media.awaiting_ocr, self.handler.run.site):  # what lost workers left
            self.read_scan(file)

    async def drain(self) -> None:
        dealer = self._dealer
        while True:
            await self._look()
            if self.is_at_limit():
                break
            await dealer.deal(self._lists_wanted(), self._items_wanted(), _PAGES_A_BATCH)
            if not dealer.sent and not await self._is_work_waiting():
                break
        self.reached_limit = await self._is_work_waiting()

    async def review(self) -> bool:
        """Each worker has read pages by its own copy of the recipes, so each checks its own."""
        dealer = self._dealer
        while any(
            report.worker not in dealer.workers and not dealer.is_gone(report.worker) for report in self._current
        ):
            await self._look()
        for report in self._current:
            if report.worker in dealer.workers:
                await dealer.ask_for_review(report.worker)
        while any(sent.reviewer for sent in dealer.sent.values()):
            await self._look()
        return await self._is_work_waiting() and not self.is_at_limit()

    async def _look(self) -> None:
        await self._dealer.look()
        reports = self._dealer.reports
        self.lists = sum((report.lists for report in reports), Counter())
        self.progress.done = sum((report.done for report in reports), Counter())
        if monotonic() - self._counted > _COUNT_SECONDS:
            self._counted = monotonic()
            await self._is_work_waiting()
        if len(reports) > 1 and any(report.corrected for report in self._current):
            await self._start_afresh()
        for report in reports:
            await self._replace_starter(report)

    async def _start_afresh(self) -> None:
        """A recipe that proved wrong on one worker was wrong on all, and none knows what the others read with it."""
        order = self._dealer.order
        if order.edition == _LAST_EDITION:
            self.handler.adapter.context.note("The site kept changing during the crawl; --full checks every page.")
            return
        await self.archive.write(claims.doubt_articles, self.handler.run)
        order.edition += 1

    async def _replace_starter(self, report: Report) -> None:
        """What a start page told its adapter is lost with that adapter, so another reads it again."""
        is_lost = self._dealer.is_gone(report.worker) or report.edition < self._dealer.order.edition
        if report.starts and is_lost and (report.worker, report.edition) not in self._read_again:
            self._read_again.add((report.worker, report.edition))
            await self.archive.write(frontier.doubt, self.handler.run, report.starts)

    @property
    def _current(self) -> list[Report]:
        return [report for report in self._dealer.reports if report.edition == self._dealer.order.edition]

    @property
    def _items_out(self) -> int:
        return sum(sent.items for sent in self._dealer.sent.values())

    @property
    def _allowance(self) -> int | None:
        limit = self.handler.allowance
        return None if limit is None else limit - sum(report.spent for report in self._current)

    def is_at_limit(self) -> bool:
        return self._allowance is not None and self._allowance <= 0 and not self._items_out

    def _lists_wanted(self) -> int:
        dealer = self._dealer
        return _LISTS_A_WORKER * max(len(dealer.workers), 1) - sum(sent.lists for sent in dealer.sent.values())

    def _items_wanted(self) -> int:
        """One batch goes ahead, so that one worker learns the site and the rest recall what it learned."""
        wanted = self._dealer.room * _PAGES_A_BATCH
        if not self.progress.done["articles"] and monotonic() - self._started < _LEARNING_SECONDS:
            wanted = min(wanted, _PAGES_A_BATCH - self._items_out)
        return wanted if self._allowance is None else min(wanted, self._allowance - self._items_out)

    async def _is_work_waiting(self) -> bool:
        self.progress.waiting = await self.archive.read(frontier.waiting, self.handler.run)
        return self.progress.waiting > 0
