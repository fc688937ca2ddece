"""What the page's hooks cannot see: documents, the bodies of JSONP scripts, and scripts that are imported."""

import asyncio
import re
from contextlib import suppress
from time import monotonic

from playwright.async_api import Error, Page, Request, Response

from crawler.fetch.browser.faults import is_same_site

_CODE = re.compile(r"([.-](?=\w*\d)[\w-]{8,}|\.min|\.chunk|\.bundle)\.m?js(\?|$)|/(_next/static|_nuxt|_app)/")
_SCRIPT_SECONDS = 10


def may_be_data(script_url: str) -> bool:
    """Built bundles are not worth reading."""
    return not _CODE.search(script_url)


class Network:
    """Listening costs several messages for each request, so it is switched off for in-app navigation."""

    def __init__(self, page: Page) -> None:
        self.document: Response | None = None
        self.failed_script: str | None = None
        self.requests = 0
        self._page = page
        self._is_listening = False
        self._scripts: dict[str, Response] = {}
        self._loading: set[Request] = set()
        self._all_loaded = asyncio.Event()
        self._loaded_at = 0.0

    def listen(self, wanted: bool) -> None:
        if wanted != self._is_listening:
            self._is_listening = wanted
            switch = self._page.on if wanted else self._page.remove_listener
            for event, handler in (
                ("request", self._on_request),
                ("response", self._on_response),
                ("requestfinished", self._on_end),
                ("requestfailed", self._on_failure),
            ):
                switch(event, handler)  # type: ignore[call-overload]

    async def script_body(self, url: str) -> bytes | None:
        response = self._scripts.pop(url, None)
        with suppress(Error):
            return await response.body() if response else None
        return None

    async def scripts_were_loading(self, since: float) -> bool:
        """Wait for the site's own scripts. True means that one arrived late enough to start more work."""
        if self._loading:
            self._all_loaded.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._all_loaded.wait(), _SCRIPT_SECONDS)
            self._loading.clear()
        return self._loaded_at > max(since, monotonic() - 0.03)

    def _on_request(self, request: Request) -> None:
        self.requests += 1
        if request.resource_type == "script" and is_same_site(request.url, self._page.url):
            self._loading.add(request)

    def _on_response(self, response: Response) -> None:
        request = response.request
        if request.resource_type == "document" and request.frame is self._page.main_frame:
            if not 300 <= response.status < 400:
                self.document, self.failed_script = response, None
                self._scripts.clear()
                self._loading.clear()
        elif request.resource_type == "script":
            if response.ok and may_be_data(response.url):
                self._scripts[_first_url(request)] = response
            if response.ok and self.failed_script == request.url:
                self.failed_script = None
            elif request in self._loading and (response.status >= 500 or response.status == 429):
                self.failed_script = request.url

    def _on_failure(self, request: Request) -> None:
        if request in self._loading and re.search("CONNECTION|EMPTY_RESP|LENGTH|CHUNKED|TUNNEL", request.failure or ""):
            self.failed_script = request.url
        self._on_end(request)

    def _on_end(self, request: Request) -> None:
        if request in self._loading:
            self._loading.remove(request)
            self._loaded_at = monotonic()
            if not self._loading:
                self._all_loaded.set()


def _first_url(request: Request) -> str:
    return _first_url(request.redirected_from) if request.redirected_from else request.url
