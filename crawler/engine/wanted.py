"""One file on its way: which address to ask next, given how the last one answered."""

from collections.abc import Callable
from contextlib import suppress

from crawler.engine.downloads import download, first_request, referred, without_referer
from crawler.engine.jobs import Rejected
from crawler.engine.services import Services
from crawler.errors import Blocked, CrawlError, FetchError, Gone
from crawler.extract.landing import document_behind, picture_behind, promises_document
from crawler.extract.pictures import PICTURE_FILE
from crawler.model import Asset, Image, Request, Response
from crawler.store.results import UNFINISHED, Fetched, Outcome, StoredFile


class Wanted:
    def __init__(self, asset: Asset, keys: list[str], fetched: Fetched, page_url: str, services: Services) -> None:
        self.asset, self.keys, self.fetched = asset, keys, fetched
        self.earlier: Fetched | None = None
        self._page_url, self._services = page_url, services
        self._first = self._asked = first_request(asset, page_url)
        self._next: Request | None = self._first
        self._fallbacks = list(asset.fallback_urls)
        self._own_page = asset.own_page if isinstance(asset, Image) else None
        self._has_read_page = False
        self._reason: str | None = None  # for asking at another address than the asset's

    def fail(self, outcome: str, detail: str) -> None:
        """The first cause is the one that counts, unless a later one leaves hope."""
        if not self.fetched.detail or outcome in UNFINISHED:
            self.fetched.outcome, self.fetched.detail = outcome, detail

    def succeed(self, file: StoredFile) -> None:
        self.fetched.outcome, self.fetched.detail, self.fetched.file = Outcome.STORED, None, file
        if self._asked.url != self._first.url:
            self.fetched.url, self.fetched.detail = self._asked.url, self._reason

    async def next_response(self) -> Response | None:
        """Try the remaining ways of asking until one is answered."""
        if own_page := self._own_page:
            self._own_page = None
            await self._enlarge(own_page)
        while self._next:
            self._asked, self._next = self._next, None
            try:
                return await download(self._services.fetcher, self.asset, self._asked)
            except FetchError as error:
                self.fail(error.outcome, str(error))
                if isinstance(error, Gone):
                    self._fall_back("The original is gone, so this copy stands in for it.")
                elif isinstance(error, Blocked):
                    self._try_without_referer()
        return None

    async def reject_picture(self, response: Response, verdict: Rejected) -> None:
        self.fail(verdict.outcome, verdict.detail)
        if verdict.outcome != Outcome.NOT_AN_IMAGE:
            return
        thumbnail = next(iter(self._fallbacks), self._asked.url)
        if await self._follow(picture_behind, response, thumbnail):
            return
        if _is_page(response) and self._fallbacks and not PICTURE_FILE.search(self._asked.url):
            self._fall_back("The picture's link leads to a page with no larger copy.")  # it was only a guess
        else:
            self._try_without_referer()

    async def reject_document(self, response: Response) -> None:
        if await self._follow(document_behind, response, self._asked.url):
            return
        if self.asset.download or promises_document(self._asked.url):
            self.fail(Outcome.NOT_A_DOCUMENT, "A web page was served in place of the file.")
        else:
            self.fail(Outcome.SKIPPED, "The link leads to a web page, not a file.")

    async def _enlarge(self, own_page: str) -> None:
        """Look on a thumbnail's own page for the picture at full size."""
        try:
            response = await download(self._services.fetcher, self.asset, referred(own_page, self._page_url))
        except FetchError as error:
            if error.outcome == Outcome.FAILED:  # wait for the real thing rather than settle for a smaller copy
                self.fail(error.outcome, str(error))
                self._next = None
            return
        if response.headers.get("content-type", "").startswith("image/"):
            self._ask(response.url, own_page, f"{own_page} leads to it.")
        elif not await self._follow(picture_behind, response, self.asset.source_url):
            return
        self._fallbacks.insert(0, self.asset.source_url)

    async def _follow(self, find: Callable[[Response, str], str | None], response: Response, hint: str) -> bool:
        """Ask next for the file that a page offers. One page is as far as that goes."""
        if self._has_read_page or not _is_page(response):
            return False
        self._has_read_page = True
        with suppress(CrawlError):
            if url := await self._services.pool.run(find, response, hint):
                self._ask(url, response.url, f"The page {response.url} offers it.")
                return True
        return False

    def _fall_back(self, reason: str) -> None:
        """Never in place of a copy that the archive has already."""
        if self._fallbacks and not (self.earlier and self.earlier.file):
            self._ask(self._fallbacks.pop(0), self._page_url, reason)

    def _ask(self, url: str, page_url: str, reason: str) -> None:
        self._next, self._reason = referred(url, page_url), reason

    def _try_without_referer(self) -> None:
        """Some picture hosts refuse a foreign Referer, as others refuse to do without one."""
        if isinstance(self.asset, Image) and "referer" in self._asked.headers:
            self._next = without_referer(self._asked)


def _is_page(response: Response) -> bool:
    return "html" in response.headers.get("content-type", "")
