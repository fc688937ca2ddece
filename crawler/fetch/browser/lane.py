"""Visits, from start to Capture."""

from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager

from playwright.async_api import Error

from crawler.errors import FetchError
from crawler.fetch.access import Access
from crawler.fetch.blocked import check_page
from crawler.fetch.browser.actions import advance, do_step, request_file
from crawler.fetch.browser.exploring import press_and_survey, reveal
from crawler.fetch.browser.faults import Incomplete, back_off
from crawler.fetch.browser.pool import Pool
from crawler.fetch.browser.session import ContextHook
from crawler.fetch.browser.tab import IsFile, Navigated, Tab
from crawler.fetch.fetcher import Visit
from crawler.fetch.headers import shown
from crawler.model import Capture, Request
from crawler.settings import Settings


class Browser:
    """Starts Chromium when the first page is asked for. `on_context` is awaited with each new browser context."""

    def __init__(self, settings: Settings, access: Access, on_context: ContextHook | None = None) -> None:
        self._pool = Pool(settings, access, on_context)

    async def render(self, visit: Visit) -> Capture:
        attempts = 0
        while True:
            attempts += 1
            try:
                with _browser_errors(visit.url):
                    async with self._pool.tab(visit.url) as tab:
                        return await _visit(tab, visit)
            except (Incomplete, Navigated) as error:
                await _wait_or_give_up(error, attempts)

    async def walk(self, visit: Visit) -> AsyncGenerator[Capture, None]:
        attempts, has_begun = 0, False
        while True:
            attempts += 1
            try:
                with _browser_errors(visit.url):
                    async with self._pool.extra_tab(visit.url) as tab:
                        first = await _visit(tab, visit)
                        has_begun, tab.is_on_site = True, False
                        yield first
                        documents = {await tab.call("beginWalk")} if first.rendered else set()
                        while documents and await advance(tab, visit.advance, documents):
                            yield await tab.read(visit.dom)
                        # This also raises if what looked like the end of the list was a failed request.
                        if documents and await tab.has_unread_data():
                            yield await tab.read(visit.dom)
                        return
            except (Incomplete, Navigated) as error:
                if has_begun:
                    raise
                await _wait_or_give_up(error, attempts)

    async def close(self) -> None:
        await self._pool.close()


async def _visit(tab: Tab, visit: Visit) -> Capture:
    may_hop = visit.in_app and not visit.steps and not visit.thorough
    try:
        capture = (may_hop and await tab.hop(visit.url, visit.dom)) or await _load(tab, visit)
    except IsFile:
        download = await request_file(tab, Request(visit.url))
        return Capture(visit.url, downloads=[download] if download else [])
    await press_and_survey(tab, visit, capture)
    tab.is_on_site = not (visit.steps or visit.thorough)
    return capture


async def _load(tab: Tab, visit: Visit) -> Capture:
    await tab.load(visit.url)
    downloads = [download for step in visit.steps for download in await do_step(tab, step)]
    if visit.thorough:
        await reveal(tab, is_item=visit.downloads)
    capture = await tab.read(visit.dom)
    check_page(capture.url, capture.status, capture.headers, capture.html or capture.source, visit.url)
    capture.downloads = downloads
    return capture


async def _wait_or_give_up(error: FetchError, attempts: int) -> None:
    if attempts >= (error.loads if isinstance(error, Incomplete) else 2):
        raise error
    await back_off(attempts)


@contextmanager
def _browser_errors(url: str) -> Iterator[None]:
    try:
        yield
    except Error as error:
        reason = error.message.partition("\n")[0].rpartition(": ")[2].rstrip(".")
        raise Incomplete(f"The browser failed on {shown(url)}: {reason}.", loads=3) from None
