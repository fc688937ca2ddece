"""Finding one site's icon: the one that a browser's tab would show, or failing that the best one it offers."""

import math
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from crawler.engine.downloads import download
from crawler.engine.favicons.inspection import Inspected, Inspector
from crawler.errors import Disallowed, FetchError, OverLimit, SetupError
from crawler.extract import icons
from crawler.extract.icons import Candidate, Declarations
from crawler.extract.page import decode_html
from crawler.fetch.blocked import SignInNeeded
from crawler.fetch.fetcher import Fetcher, Visit
from crawler.model import Asset, Request, Response, Task
from crawler.urls import origin_of, site_of

_FRESH = {"cache-control": "no-cache"}
_TRIED_OF_A_KIND = 6
_SCRIPTS_READ = 4
_PAGES_READ = 3


@dataclass(frozen=True, slots=True)
class Found:
    candidate: Candidate
    data: bytes
    inspected: Inspected

    @property
    def side(self) -> float:
        file = self.inspected.icon.original
        return math.inf if file.mime_type == "image/svg+xml" else min(file.width or 0, file.height or 0)


class Search:
    def __init__(self, fetcher: Fetcher, inspector: Inspector, render: str) -> None:
        self._fetcher, self._inspector, self._render = fetcher, inspector, render
        self._tried: set[str] = set()
        self._doubt: FetchError | None = None  # the first fault that may be hiding an icon

    async def find(self, task: Task) -> Found | None:
        """None means that the site has no icon. FetchError means that we cannot tell."""
        self._fetcher.allow(task.url)
        async with aclosing(self._candidates(task)) as kinds:
            async for candidates in kinds:
                if found := await self._largest(candidates):
                    return found
        if self._doubt:
            raise self._doubt
        return None

    async def _candidates(self, task: Task) -> AsyncGenerator[list[Candidate], None]:
        """One kind after another, so that nothing is asked for once a better kind has given an icon."""
        url, page = await self._front_page(task)
        origins, spares, last = [origin_of(url)], list[Candidate](), None
        for _ in range(_PAGES_READ):
            onward = f"{origin_of(url)}/"
            if page:
                last = html, final_url = decode_html(page.body, page.headers.get("content-type", "")), page.url
                declared = icons.declared_icons(html, final_url)
                if self._render == "always" or icons.inline_script_sets_icon(html):
                    declared = await self._rendered(final_url) or declared
                yield declared.of("link")
                yield declared.of("touch")
                yield await self._in_manifest(declared)
                self._tried.add(final_url)
                origins.insert(0, origin_of(final_url))
                spares, onward = spares + declared.of("spare"), declared.refresh or onward
            if onward in self._tried:
                break
            url, page = onward, await self._get(onward)
        for origin in origins:
            yield [Candidate(f"{origin}/favicon.ico", "root")]
        yield spares
        if last and await self._has_icon_script(*last) and (rendered := await self._rendered(last[1])):
            yield rendered.icons

    async def _front_page(self, task: Task) -> tuple[str, Response | None]:
        """The first spelling of the site's address at which a server answers, and its page if it gives one."""
        silence = None
        for url in _spellings(task):
            try:
                self._tried.add(url)
                return url, await self._send(url)
            except FetchError as error:
                if error.status or error.final:
                    self._note(error)
                    return url, None
                silence = silence or error
        assert silence
        self._note(silence)
        return task.url, None

    async def _largest(self, candidates: list[Candidate]) -> Found | None:
        """Declared sizes say what is worth asking for; decoded sizes decide."""
        best: Found | None = None
        for candidate in sorted(candidates, key=lambda candidate: -candidate.side)[:_TRIED_OF_A_KIND]:
            if best and best.side >= candidate.side:
                break
            response = None if candidate.url in self._tried else await self._get(candidate.url)
            if response and (inspected := await self._inspector.inspect(response.body)):
                found = Found(candidate, response.body, inspected)
                best = found if not best or found.side > best.side else best
        return best

    async def _in_manifest(self, declared: Declarations) -> list[Candidate]:
        response = await self._get(declared.manifest) if declared.manifest else None
        return icons.manifest_icons(response.body, response.url or declared.base_url) if response else []

    async def _has_icon_script(self, html: str, url: str) -> bool:
        """Reading a few scripts costs far less than rendering every page that lacks an icon."""
        own_first = sorted(icons.script_addresses(html, url), key=lambda script: site_of(script) != site_of(url))
        for script in own_first[:_SCRIPTS_READ]:
            with suppress(FetchError):
                if icons.names_icon((await self._send(script)).body.decode(errors="replace")):
                    return True
        return False

    async def _rendered(self, url: str) -> Declarations | None:
        try:
            capture = await self._fetcher.render(Visit(url))
        except (FetchError, SetupError) as error:  # a machine with no browser can still do the other sites
            self._note(error if isinstance(error, FetchError) else FetchError(str(error)))
            return None
        return icons.declared_icons(capture.html, capture.url)

    async def _get(self, url: str) -> Response | None:
        self._tried.add(url)
        try:
            return await self._send(url)
        except FetchError as error:
            self._note(error)
            return None

    async def _send(self, url: str) -> Response:
        request = Request(url, headers=_FRESH)
        try:
            if url.startswith("data:"):
                return await download(self._fetcher, Asset(source_url=url), request)
            return await self._fetcher.send(request)
        except SignInNeeded as error:
            if error.page:  # a sign-in page shows the site's icon like any other
                return error.page
            raise

    def _note(self, error: FetchError) -> None:
        if not error.final or isinstance(error, Disallowed | OverLimit):
            self._doubt = self._doubt or error


def _spellings(task: Task) -> list[str]:
    """A bare host may answer on either scheme, and the domains in rankings often only under `www`."""
    if task.key.startswith(("http://", "https://")):
        return [task.url]
    scheme, _, rest = task.url.partition("://")
    urls = [task.url, f"{'http' if scheme == 'https' else 'https'}://{rest}"]
    is_domain = scheme == "https" and not urlsplit(task.url).port and not rest.startswith("www.")
    return [*urls, f"https://www.{rest}"] if is_domain else urls
