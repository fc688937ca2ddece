"""The live Fetcher, keeping a note of each call."""

import json
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing, contextmanager
from typing import TYPE_CHECKING

from crawler.errors import FetchError
from crawler.fetch.access import Access
from crawler.fetch.client import LiveFetcher
from crawler.fetch.cookies import Cookie
from crawler.fetch.fetcher import Visit
from crawler.model import Capture, Json, Request, Response
from crawler.replay.calls import Call, Kind, write_capture, write_request, write_response, write_visit
from crawler.replay.redaction import Redactor
from crawler.settings import Settings

if TYPE_CHECKING:
    from crawler.replay.browser import RecordingAccess


class Recorder(LiveFetcher):
    """With `browser`, a visit is kept as the browser's own traffic instead of as the Capture that came of it."""

    def __init__(self, settings: Settings, site: str, *, browser: bool) -> None:
        self.calls: list[Call] = []
        self._first_cookies: list[Cookie] = []  # the site may renew them as we go
        self._traffic: RecordingAccess | None = None
        self._proxy = settings.proxy or ""
        if browser:
            from crawler.replay import browser as replay

            self._traffic = replay.RecordingAccess(settings, site, self.calls)
            super().__init__(settings, site, self._traffic, self._traffic.browser)
        else:
            super().__init__(settings, site, Access(settings, site))

    @property
    def storage(self) -> Json:
        """What the browser's pages could read of the sign-in when they began."""
        return self._traffic and self._traffic.storage

    async def send(self, request: Request, *, is_file: bool = False) -> Response:
        with self._noting("send", write_request(request)) as call:
            response = await super().send(request, is_file=is_file)
            call.answer = write_response(response, as_file=False)
            return response

    async def file(self, request: Request) -> Response:
        """A record's picture or document, of which only the hash is kept."""
        with self._noting("file", write_request(request)) as call:
            response = await super().send(request, is_file=True)
            call.answer = write_response(response, as_file=True)
            return response

    async def get(self, request: Request) -> Capture:
        with self._noting("get", write_request(request)) as call:
            capture = await super().get(request)
            call.answer = write_capture(capture)
            return capture

    async def render(self, visit: Visit) -> Capture:
        with self._noting("render", write_visit(visit)) as call:
            capture = await super().render(visit)
            call.answer = await self._written(capture)
            return capture

    async def walk(self, visit: Visit) -> AsyncGenerator[Capture, None]:
        with self._noting("walk", write_visit(visit)) as call:
            call.answer = []
            async with aclosing(super().walk(visit)) as captures:
                async for capture in captures:
                    call.answer.append(await self._written(capture))
                    yield capture

    async def sitemaps(self, url: str) -> list[str]:
        with self._noting("sitemaps", {"url": url}) as call:
            call.answer = await super().sitemaps(url)
            return list(call.answer)

    def cookies(self, url: str) -> dict[str, str]:
        with self._noting("cookies", {"url": url}) as call:
            call.answer = super().cookies(url)
            return dict(call.answer)

    def note_sign_in(self, redactor: Redactor) -> None:
        """Tell of the secrets that no call shows: cookies, the browser's storage and the proxy's password."""
        for cookie in (*self._first_cookies, *self.access.export_cookies()):
            redactor.note_stored(cookie["name"], cookie["value"])
        for origin in (self.access.storage_state or {}).get("origins", ()):
            redactor.note_stored("", json.dumps(origin.get("indexedDB", [])))
            for entry in origin.get("localStorage", ()):
                redactor.note_stored(entry["name"], entry["value"])
        redactor.note_text(self._proxy)

    def allow(self, url: str) -> None:
        super().allow(url)
        self._first_cookies = self.access.export_cookies()

    async def _written(self, capture: Capture) -> Json:
        if self._traffic:
            await self._traffic.settle()
        return write_capture(capture)

    @contextmanager
    def _noting(self, kind: Kind, request: dict[str, Json]) -> Iterator[Call]:
        call = Call(kind=kind, request=request)
        self.calls.append(call)
        try:
            yield call
        except FetchError as error:
            call.fail(error)
            raise
