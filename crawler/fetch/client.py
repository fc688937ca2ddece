"""The live Fetcher: plain HTTP, and a browser that starts only when a page needs it."""

from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from contextlib import aclosing, asynccontextmanager, contextmanager
from functools import partial
from typing import TYPE_CHECKING

from crawler.errors import Disallowed, FetchError
from crawler.fetch.access import Access
from crawler.fetch.blocked import SignInNeeded, check_page
from crawler.fetch.decoding import to_capture
from crawler.fetch.fetcher import Fetcher, Visit
from crawler.fetch.headers import shown
from crawler.fetch.pacer import Pacer
from crawler.fetch.redirects import follow, web_url
from crawler.model import Capture, Request, Response
from crawler.settings import Settings
from crawler.urls import site_of

if TYPE_CHECKING:
    from crawler.fetch.browser import Browser


@asynccontextmanager
async def open_fetcher(
    settings: Settings, site: str | None = None, pacer: Pacer | None = None
) -> AsyncIterator[Fetcher]:
    """`site` names the saved sign-in to use, if there is one."""
    async with aclosing(LiveFetcher(settings, site, Access(settings, site, pacer))) as fetcher:
        yield fetcher


class LiveFetcher:
    """It closes the `access` and the `browser` that it is given."""

    def __init__(self, settings: Settings, site: str | None, access: Access, browser: "Browser | None" = None) -> None:
        self._settings, self._site = settings, site
        self.access, self._browser = access, browser

    def allow(self, url: str) -> None:
        self.access.allow(url)

    async def check(self, url: str) -> None:
        try:
            await self.access.robots.check(url)
        except FetchError as error:  # nothing is asked of this origin, so its being down need not stop an API elsewhere
            if isinstance(error, Disallowed):
                raise

    async def send(self, request: Request, *, is_file: bool = False) -> Response:
        with self._noticing_expiry(request.url):
            response = await self._fetch(request, is_file)
            if "html" in response.headers.get("content-type", ""):
                _check(request, response)
            return response

    async def get(self, request: Request) -> Capture:
        with self._noticing_expiry(request.url):
            return to_capture(request, await self._fetch(request, is_file=False))

    async def render(self, visit: Visit) -> Capture:
        with self._noticing_expiry(visit.url):
            return await self._browser_for(visit).render(visit)

    async def walk(self, visit: Visit) -> AsyncGenerator[Capture, None]:
        with self._noticing_expiry(visit.url):
            async with aclosing(self._browser_for(visit).walk(visit)) as captures:
                async for capture in captures:
                    yield capture

    async def sitemaps(self, url: str) -> list[str]:
        return await self.access.robots.sitemaps(web_url(url))

    def cookies(self, url: str) -> dict[str, str]:
        return {cookie["name"]: cookie["value"] for cookie in reversed(self.access.jar.for_url(url))}

    async def aclose(self) -> None:
        try:
            if self._browser:
                await self._browser.close()
        finally:
            await self.access.close()

    async def _fetch(self, request: Request, is_file: bool) -> Response:
        response = await follow(request, partial(self.access.send, is_file=is_file))
        if response.status >= 300 and response.status != 304:
            _check(request, response)
            raise FetchError(f"{shown(response.url)} answered {response.status} with nowhere to go.", response.status)
        return response

    def _browser_for(self, visit: Visit) -> "Browser":
        if self._settings.render == "never":
            raise FetchError(f"{shown(visit.url)} needs the browser, which `--render never` forbids.")
        if self._browser is None:
            from crawler.fetch.browser import Browser

            self._browser = Browser(self._settings, self.access)
        return self._browser

    @contextmanager
    def _noticing_expiry(self, url: str) -> Iterator[None]:
        try:
            yield
        except SignInNeeded as error:
            if notice := self.access.sign_ins.expiry_notice(site_of(url), self._site):
                raise SignInNeeded(f"{notice} ({str(error).rstrip('.')}).", error.status) from None
            raise


def _check(request: Request, response: Response) -> None:
    start = response.body[:500_000].decode("utf-8", "replace")
    try:
        check_page(response.url, response.status, response.headers, start, request.url)
    except SignInNeeded as error:
        error.page = response
        raise
