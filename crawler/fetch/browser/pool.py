"""Lends tabs, and replaces tabs, contexts and browsers that have died, hung or grown."""

import asyncio
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager, suppress

from playwright.async_api import Error

from crawler.fetch.access import Access
from crawler.fetch.browser.chromium import Chromium
from crawler.fetch.browser.faults import Faults
from crawler.fetch.browser.gate import Gate
from crawler.fetch.browser.lessons import Lessons
from crawler.fetch.browser.session import ContextHook, Session
from crawler.fetch.browser.tab import Tab
from crawler.fetch.executable import find_browser
from crawler.settings import Settings
from crawler.urls import origin_of

MOST_WEAR = 2500
_CONTEXTS_A_BROWSER = 10
_IDLE_SECONDS = 8
_OPEN_SECONDS = 20
_CLOSE_SECONDS = 5


class Pool:
    def __init__(self, settings: Settings, access: Access, on_context: ContextHook | None) -> None:
        self._settings, self._access, self._on_context = settings, access, on_context
        self._lessons = Lessons()
        self._faults = Faults(access.pacer, self._lessons)
        self._turns = asyncio.Semaphore(settings.tabs)
        self._opening = asyncio.Lock()
        self._idle: dict[Tab, asyncio.TimerHandle] = {}
        self._session: Session | None = None
        self._sessions: set[Session] = set()
        self._browsers: dict[Chromium, int] = {}  # with the number of contexts that each has had
        self._closing: set[asyncio.Task[None]] = set()

    @asynccontextmanager
    async def tab(self, url: str) -> AsyncIterator[Tab]:
        """One of `settings.tabs`, for the length of a page."""
        async with self._turns, self.extra_tab(url) as tab:
            yield tab

    @asynccontextmanager
    async def extra_tab(self, url: str) -> AsyncIterator[Tab]:
        """A tab that takes no turn from the others: a list holds its tab while it waits for its own items."""
        tab = await self._take(url)
        try:
            yield tab
        except Error:
            tab.is_sound = False
            raise
        except Exception as error:
            if type(error) is not Exception:
                raise
            tab.session.chromium.kill()  # Playwright raises a bare Exception once its driver is gone
            raise Error(str(error)) from None
        finally:
            if self._is_fit(tab) and len(self._idle) < self._settings.tabs:
                self._idle[tab] = asyncio.get_running_loop().call_later(_IDLE_SECONDS, self._retire, tab)
            else:
                self._discard(tab)

    async def close(self) -> None:
        for timer in self._idle.values():
            timer.cancel()
        for task in self._closing:
            task.cancel()
        await asyncio.gather(*self._closing, return_exceptions=True)
        await asyncio.gather(*(chromium.close() for chromium in self._browsers))
        self._browsers.clear()

    async def _take(self, url: str) -> Tab:
        while self._idle:
            on_site = [tab for tab in self._idle if origin_of(tab.page.url) == origin_of(url)]
            tab = (on_site or list(self._idle))[-1]
            self._idle.pop(tab).cancel()
            if self._is_fit(tab):
                return tab
            self._discard(tab)
        async with self._opening:
            session = await self._current_session()
            session.tabs += 1
        try:
            async with _killing_on_failure(session.chromium, _OPEN_SECONDS):
                page = await session.context.new_page()
                gate = await Gate.open(page, self._access.robots)
        except BaseException:
            session.tabs -= 1
            raise
        return Tab(page, gate, session, self._access, self._lessons, self._faults, self._settings.page_timeout)

    def _is_fit(self, tab: Tab) -> bool:
        return tab.is_sound and tab.session is self._session and _is_fresh(tab.session)

    async def _current_session(self) -> Session:
        if self._session and _is_fresh(self._session):
            return self._session
        usable = (it for it, contexts in self._browsers.items() if it.is_alive and contexts < _CONTEXTS_A_BROWSER)
        chromium = next(usable, None)
        if chromium is None:
            chromium = await Chromium.start(find_browser(self._settings), await self._access.proxy_url())
        self._browsers[chromium] = self._browsers.get(chromium, 0) + 1
        async with _killing_on_failure(chromium, _OPEN_SECONDS):
            self._session = await Session.open(chromium, self._access, self._faults, self._on_context)
        self._sessions.add(self._session)
        self._in_background(self._close_unused())
        return self._session

    def _retire(self, tab: Tab) -> None:
        """An idle page goes on polling its site, and holds a process's worth of memory."""
        del self._idle[tab]
        self._discard(tab)

    def _discard(self, tab: Tab) -> None:
        self._in_background(self._close_tab(tab))

    async def _close_tab(self, tab: Tab) -> None:
        try:
            await asyncio.wait_for(tab.page.close(), _CLOSE_SECONDS)
        except Exception:  # Playwright raises a bare Exception once its driver is gone
            # The tab will go with its context. The other tabs are spared if the browser still answers.
            tab.session.wear = MOST_WEAR
            await _or_kill(tab.session.chromium, tab.session.context.cookies())
        tab.session.tabs -= 1
        await self._close_unused()

    async def _close_unused(self) -> None:
        for session in [it for it in self._sessions if it is not self._session and not it.tabs]:
            if session in self._sessions:
                self._sessions.remove(session)
                await _or_kill(session.chromium, session.context.close())
        async with self._opening:
            for chromium in self._browsers.keys() - {session.chromium for session in self._sessions}:
                await chromium.close()
                del self._browsers[chromium]

    def _in_background(self, work: Awaitable[None]) -> None:
        task = asyncio.ensure_future(work)
        self._closing.add(task)
        task.add_done_callback(self._closing.discard)


def _is_fresh(session: Session) -> bool:
    return session.chromium.is_alive and session.wear < MOST_WEAR


@asynccontextmanager
async def _killing_on_failure(chromium: Chromium, seconds: float) -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(seconds):
            yield
    except Exception as error:
        if not isinstance(error, TimeoutError | Error) and type(error) is not Exception:
            raise
        chromium.kill()
        raise Error("The browser stopped answering") from None


async def _or_kill(chromium: Chromium, call: Awaitable[object]) -> None:
    with suppress(Error):
        async with _killing_on_failure(chromium, _CLOSE_SECONDS):
            await call
