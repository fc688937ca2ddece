"""One tab: loading a page, calling its script under a deadline, and reading what it holds."""

import asyncio
import json
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from time import monotonic

from playwright.async_api import Error, Frame, Page

from crawler.errors import FetchError
from crawler.extract.payloads import decode_body, embedded_exchanges
from crawler.fetch.access import Access
from crawler.fetch.blocked import check_page
from crawler.fetch.browser.exchanges import to_exchange
from crawler.fetch.browser.faults import FULL_PAGE, Faults, Incomplete, is_same_site
from crawler.fetch.browser.gate import Gate
from crawler.fetch.browser.lessons import Lessons
from crawler.fetch.browser.meter import Meter
from crawler.fetch.browser.network import Network, may_be_data
from crawler.fetch.browser.session import Session
from crawler.fetch.headers import retry_after, shown
from crawler.model import Capture, Exchange, Json, Request
from crawler.urls import origin_of

_MOST_REDIRECTS = 10
_MOST_FRAMES = 8
_FRAME_SECONDS = 8
_NAVIGATED = re.compile("context was destroyed|Cannot find context|navigat")
_FRAME_MARK = re.compile(r"<!--crawl-frame (\d+)-->")


class Navigated(FetchError):
    """The document was replaced while we were talking to it."""


class IsFile(Exception):
    """The address leads to a download, not to a page."""


class Tab:
    def __init__(
        self,
        page: Page,
        gate: Gate,
        session: Session,
        access: Access,
        lessons: Lessons,
        faults: Faults,
        patience: float,
    ) -> None:
        self.page, self.session, self.access = page, session, access
        self.is_sound = True
        self.is_on_site = False  # it shows a page that loaded well and that nothing was done to
        self._lessons, self._faults, self._patience = lessons, faults, patience
        self._network, self._gate, self._meter = Network(page), gate, Meter(access.pacer)
        page.on("popup", _close_popup)
        self._uses_jsonp = False
        self._unread: Capture | None = None  # what the last document brought, until it is read
        self._exchanges: list[Exchange] = []

    @asynccontextmanager
    async def deadline(self, url: str) -> AsyncIterator[None]:
        """A tab that was interrupted may be in any state, so it is not used again. A host's pause is not counted."""
        loop = asyncio.get_running_loop()

        watch: asyncio.TimerHandle

        def expire() -> None:
            nonlocal watch
            if pause := self.access.pacer.pause_left(url):
                watch = loop.call_later(pause + self._patience, expire)
            else:
                timeout.reschedule(loop.time())

        watch = loop.call_later(self._patience, expire)
        try:
            async with asyncio.timeout(None) as timeout:
                yield
        except TimeoutError:
            self.is_sound = False
            raise FetchError(f"{shown(url)} was not ready within {self._patience:g} seconds.") from None
        except asyncio.CancelledError:
            self.is_sound = False
            raise
        finally:
            watch.cancel()

    async def call(self, command: str, argument: Json = None, frame: Frame | None = None) -> Json:
        """Run one of the commands in api.js."""
        url = self.page.url
        message = json.dumps({"command": command, "argument": argument, "known": self._lessons.about(url)})
        try:
            async with self.deadline(url):
                answer = json.loads(await (frame or self.page).evaluate("message => __crawl(message)", message))
        except Error as error:
            if _NAVIGATED.search(error.message):
                raise Navigated(f"{shown(url)} kept moving to other addresses.") from None
            raise
        self._lessons.add(url, answer["lessons"])
        self._meter.count(answer["sent"])
        return answer["result"]

    async def load(self, url: str) -> None:
        await self.access.admit(url)
        self._meter.begin_page(url, in_app=False)
        self.is_on_site, self._exchanges, self._gate.refusal = False, [], None
        self._network.listen(True)
        async with self.deadline(url):
            await self.session.give_cookies()
            if "#" in url and self.page.url.partition("#")[0] == url.partition("#")[0]:
                await self.page.goto("about:blank")  # or only the fragment would change
            self._network.document = None
            await self._open(url)
        await self.arrive(url)

    async def arrive(self, requested: str) -> None:
        """Wait for a new document to be ready, following any redirects that its script makes."""
        for _ in range(_MOST_REDIRECTS):
            with suppress(Navigated):
                return await self._await_document(requested)
        raise FetchError(f"{shown(requested)} keeps reloading or redirecting.")

    async def hop(self, url: str, dom: bool) -> Capture | None:
        """The page by way of the app's router, or None if that does not work here."""
        if not self.is_on_site or origin_of(self.page.url) != origin_of(url) or self.page.url == url:
            return None
        await self.access.admit(url)
        self._meter.begin_page(url, in_app=True)
        self.is_on_site = False
        self._network.listen(self._uses_jsonp)
        async with self.deadline(url):
            await self.session.give_cookies()
        has_frames = bool(self.page.main_frame.child_frames)
        try:
            report = await self.call("hop", {"url": url, "dom": dom})
        except Navigated:
            return None
        if report is None or (not self._uses_jsonp and any(map(_is_data_script, report["traffic"]))):
            return None
        self.session.wear += len(report["traffic"])
        self.access.pacer.report(url, 200, report["latency"])
        await self._keep_traffic(report)
        capture = await self.read(dom) if has_frames or self.page.main_frame.child_frames else self._capture(report)
        async with self.deadline(url):
            await self.session.take_cookies(unless_within=1)
        check_page(capture.url, 200, {}, capture.html, url)
        return capture

    async def read(self, dom: bool) -> Capture:
        """The page as it is now, with the exchanges made since the last reading."""
        report = await self._read_frame(self.page.main_frame, dom)
        async with self.deadline(self.page.url):
            await self.session.take_cookies()
        self.session.wear += self._network.requests
        self._network.requests = 0
        return self._capture(report)

    async def keep_exchanges(self) -> None:
        """Save the page's log for the next reading, before the page is left."""
        await self._read_frame(self.page.main_frame, dom=False)

    async def has_unread_data(self) -> bool:
        if self._unread:  # a document that only repeated an earlier one
            return False
        await self.keep_exchanges()
        return any(exchange.status == 200 for exchange in self._exchanges)

    def frames(self, parent: Frame | None = None) -> list[Frame]:
        """A frame's children that have a document, the site's own first."""
        children = (parent or self.page.main_frame).child_frames
        live = [frame for frame in children if frame.url.startswith(("http", "about:")) and not frame.is_detached()]
        return sorted(live, key=lambda frame: not is_same_site(frame.url, self.page.url))[:_MOST_FRAMES]

    def content_frames(self) -> list[Frame]:
        """The page, and those of its frames that are the site's own."""
        own = [frame for frame in self.frames() if is_same_site(frame.url, self.page.url)]
        return [self.page.main_frame, *own]

    async def _open(self, url: str) -> None:
        started = monotonic()
        try:
            await self.page.goto(url, wait_until="commit")
        except Error as error:
            if "Download is starting" in error.message:
                raise IsFile from None
            code = re.search(r"net::(ERR_\w+)", error.message)
            if not code and "interrupted by another navigation" not in error.message:
                raise
            self.is_sound = False  # Chromium's error page is still on its way, and would interrupt the next load
            if self._network.document is None or self._network.document.ok:
                self.access.pacer.report(url, 0, 0)
                cause = code[1].removeprefix("ERR_").replace("_", " ").lower() if code else "interrupted"
                raise Incomplete(f"{shown(url)} could not be opened in the browser: {cause}.") from None
        if document := self._network.document:
            self.access.pacer.report(url, document.status, monotonic() - started, retry_after(document.headers))
            if not self.is_sound:
                _check_document(document.url, document.status, document.headers, "", url)

    async def _await_document(self, requested: str) -> None:
        self._gate.raise_refusal()
        document = self._network.document
        if document is None:
            raise Incomplete(f"{shown(requested)} gave the browser no document.")
        content_type = document.headers.get("content-type", "")
        if "pdf" in content_type:
            raise IsFile
        source = ""
        async with self.deadline(requested):
            with suppress(Error):  # a page that redirects at once is gone before it can be read
                # Chromium has decoded it already, whatever its tags still say.
                source = (await document.body()).decode("utf-8-sig", "replace")
        if not document.ok:
            _check_document(document.url, document.status, document.headers, source, requested)
        await self._await_scripts()
        if self._network.document is not document:
            raise Navigated(f"{shown(requested)} kept moving to other addresses.")
        if not self.page.url.startswith("http"):
            raise Incomplete(f"{shown(requested)} moved to an address that could not be opened.")
        if script := self._network.failed_script:
            self._faults.check_script(self.page.url, script, await self.call("contentAmount"))
        headers = {name: value for name, value in document.headers.items() if name != "set-cookie"}
        self._unread = Capture(document.url, source=source, status=document.status, headers=headers)
        self._exchanges = [it for it in self._exchanges if not it.embedded]  # that was the last document's state
        if "json" in content_type and (data := decode_body(source.encode(), "application/json")) is not None:
            self._exchanges.append(Exchange(Request(document.url), data, document.status, headers))
        self._exchanges += embedded_exchanges(source, document.url)

    async def _await_scripts(self) -> None:
        for _ in range(_MOST_REDIRECTS):
            started = monotonic()
            await self.call("ready")
            if not await self._network.scripts_were_loading(started):
                return

    async def _read_frame(self, frame: Frame, dom: bool) -> Json:
        children = self.frames(frame)
        inner = await asyncio.gather(*(self._read_child(child, n, dom) for n, child in enumerate(children)))
        report = await self.call("report", {"dom": dom}, frame)
        await self._keep_traffic(report)
        if children:
            contents = dict(enumerate(inner))
            report["html"] = _FRAME_MARK.sub(lambda mark: contents.get(int(mark[1]), ""), report["html"])
        return report

    async def _read_child(self, frame: Frame, number: int, dom: bool) -> str:
        """A frame's content. One from another site is an advert or a widget, unless it has a page's worth of text."""
        is_own = not frame.url.startswith("http") or is_same_site(frame.url, self.page.url)
        try:
            async with asyncio.timeout(self._patience if is_own else _FRAME_SECONDS):
                holder = await frame.frame_element()
                if not await holder.evaluate("(holder, number) => __crawl.markFrame(holder, number)", number):
                    return ""
                await frame.evaluate("() => __crawl.frameReady()")
                if not is_own and await self.call("contentAmount", None, frame) < FULL_PAGE:
                    return ""
                report = await self._read_frame(frame, dom)
        except (Error, Navigated, TimeoutError):
            if is_own and not frame.is_detached():
                raise Incomplete(f"A frame of {shown(self.page.url)} could not be read.") from None
            return ""
        return f"<div data-crawl-frame>{report['html']}</div>"

    async def _keep_traffic(self, report: Json) -> None:
        self._faults.check(self.page.url, report["traffic"], report["content"])
        for entry in report["traffic"]:
            script = None
            if _is_data_script(entry):
                self._uses_jsonp = True
                async with self.deadline(self.page.url):
                    script = await self._network.script_body(entry["request"]["url"])
            if exchange := to_exchange(entry, script):
                self._exchanges.append(exchange)

    def _capture(self, report: Json) -> Capture:
        self._gate.raise_refusal()
        capture, self._unread = self._unread or Capture(""), None
        capture.url, capture.html, capture.rendered = report["url"], report["html"], True
        capture.exchanges, self._exchanges = self._exchanges, []
        return capture


async def _close_popup(popup: Page) -> None:
    with suppress(Error):
        await popup.close()


def _is_data_script(entry: Json) -> bool:
    return bool(entry["kind"] == "script" and may_be_data(entry["request"]["url"]))


def _check_document(url: str, status: int, headers: dict[str, str], html: str, requested: str) -> None:
    try:
        check_page(url, status, headers, html, requested)
    except FetchError as error:
        if type(error) is FetchError and (status >= 500 or status in (408, 429)):
            raise Incomplete(str(error), status) from None
        raise
