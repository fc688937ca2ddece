"""The Fetcher: the only way that anything reaches a site. Fixtures replace it whole."""

from collections.abc import AsyncGenerator
from dataclasses import dataclass
from typing import Protocol

from crawler.model import Capture, Request, Response, Step


@dataclass(frozen=True, slots=True)
class Visit:
    """What to do with a page in the browser."""

    url: str
    steps: tuple[Step, ...] = ()
    thorough: bool = False  # scroll through it, open "read more", press pictures and list its choices
    downloads: bool = False  # press its download buttons; with `thorough`, also turn the pages of its text
    in_app: bool = False  # get there through the router of a tab that is already on the site
    dom: bool = True  # False skips the snapshot, for callers that read only the exchanges
    advance: Step | None = None  # how `walk` gets the next page; None finds out


class Fetcher(Protocol):
    """Each call obeys robots.txt, the address guard and the host's pace, retries faults, and raises FetchError."""

    def allow(self, url: str) -> None:
        """Declare a URL that the user named. Only such hosts, on any port, may be private or loopback addresses."""

    async def check(self, url: str) -> None:
        """Raise Disallowed if robots.txt forbids this URL, without requesting it."""

    async def send(self, request: Request, *, is_file: bool = False) -> Response:
        """One HTTP request, answered with 2xx or 304. Files have a higher size limit than pages."""

    async def get(self, request: Request) -> Capture:
        """As `send`, decoded: a data body is the one exchange; a document is `html`, with its embedded state."""

    async def render(self, visit: Visit) -> Capture:
        """The page once its steps are done and its content is there."""

    def walk(self, visit: Visit) -> AsyncGenerator[Capture, None]:
        """A list's first page, then each page that scrolling, "load more" or "next" brings, until it ends.

        Each Capture holds only the exchanges made since the one before.
        """

    async def sitemaps(self, url: str) -> list[str]:
        """The sitemaps that robots.txt names for this URL's host."""

    def cookies(self, url: str) -> dict[str, str]:
        """The cookies that a request to this URL would carry."""
