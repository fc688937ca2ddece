"""Which failed requests of a page are tried again, and which of them spoil the page."""

import asyncio
import random
import re
from urllib.parse import urlsplit

from crawler.errors import FetchError
from crawler.fetch.browser.lessons import Lessons
from crawler.fetch.headers import retry_after, shown
from crawler.fetch.pacer import Pacer
from crawler.model import Json

_TRIES = 6
_TRIES_FOR_EXTRAS = 3
_PAGES_BEFORE_BROKEN = 3
FULL_PAGE, _EMPTY_PAGE = 200, 60  # characters of content, as settle.js counts them
_BEACON = re.compile(r"[/_.-](logs?|event|analytics|metrics|stats?|views?|hits?|count(er)?|impressions?)(/\*)?/? ")


class Incomplete(FetchError):
    """The page, or something that it needs, did not arrive. It is worth loading up to `loads` times."""

    def __init__(self, message: str, status: int | None = None, loads: int = _TRIES) -> None:
        super().__init__(message, status)
        self.loads = loads


async def back_off(attempts: int) -> None:
    await asyncio.sleep(0.01 * 2**attempts * random.uniform(0.5, 1.5))


def is_same_site(url: str, page_url: str) -> bool:
    """Whether one host is the other, or under it, or its sibling, as `api.` is to `www.`."""
    host, page_host = (urlsplit(each).hostname or "" for each in (url, page_url))
    labels = page_host.split(".")
    has_parent = len(labels) > 2 and not labels[-1].isdigit() and (len(labels) > 3 or len(labels[-2]) > 3)
    parent = ".".join(labels[1:]) if has_parent or labels[0] == "www" else page_host
    return host == parent or host.endswith(f".{parent}")


class Faults:
    def __init__(self, pacer: Pacer, lessons: Lessons) -> None:
        self._pacer, self._lessons = pacer, lessons

    async def may_retry(self, page_url: str, fault: Json) -> bool:
        """Called by the page's hooks. Returns once the request may be sent again."""
        url, attempts = fault["url"], fault["attempts"]
        lesson = self._lessons.about(page_url).get(fault["endpoint"])
        if lesson in ("broken", "polls") and not fault["caused"]:
            return False
        matters = lesson == "feeds" or (is_same_site(url, page_url) and not _BEACON.search(fault["endpoint"]))
        if matters:
            self._pacer.report(url, fault["status"], 0, retry_after({"retry-after": fault["retryAfter"] or ""}))
        if attempts >= (_TRIES if matters else _TRIES_FOR_EXTRAS):
            return False
        await back_off(attempts)
        try:
            await self._pacer.wait(url)
        except FetchError:
            return False
        return True

    def check(self, page_url: str, traffic: list[Json], content: int) -> None:
        """Raise if the page lacks data."""
        for entry in traffic:
            if not entry["failed"] or any(_makes_up_for(entry, other) for other in traffic):
                continue
            if self._is_needed(page_url, entry, content):
                url, status = entry["request"]["url"], entry["status"]
                outcome = f"answered {status}" if status else "could not be loaded"
                raise Incomplete(f"{shown(page_url)} needs {shown(url)}, which {outcome}.", status or None, loads=2)
            self._lessons.add(page_url, {entry["endpoint"]: "broken"})

    def check_script(self, page_url: str, url: str, content: int) -> None:
        """A script of the site's own did not load. A page with content is loaded again a few times, then excused."""
        key = f"script {url.partition('?')[0]}"
        if content >= FULL_PAGE and self._lessons.count_failure(page_url, f"{page_url} {key}") > _TRIES_FOR_EXTRAS:
            self._lessons.add(page_url, {key: "broken"})
        if self._lessons.about(page_url).get(key) != "broken":
            raise Incomplete(f"{shown(page_url)} needs the script {shown(url)}, which could not be loaded.")

    def _is_needed(self, page_url: str, entry: Json, content: int) -> bool:
        """Without ever having seen its answer, we can judge an endpoint only by what the page lacks."""
        endpoint, request = entry["endpoint"], entry["request"]
        lesson = self._lessons.about(page_url).get(endpoint)
        if lesson == "feeds":
            return True
        if lesson == "polls" or _BEACON.search(endpoint):
            return False
        if not is_same_site(request["url"], page_url):
            return lesson != "broken" and content < _EMPTY_PAGE
        if entry["wasAllThatHappened"]:
            return True
        if lesson == "broken":
            return False
        if content < FULL_PAGE or entry["status"] == 429:
            return True
        is_page_data = entry["isAboutPage"] and request["method"] == "GET"
        return is_page_data and self._lessons.count_failure(page_url, endpoint) <= 2 * _PAGES_BEFORE_BROKEN


def _makes_up_for(failed: Json, other: Json) -> bool:
    """Whether the page itself tried again, and had better luck."""
    return bool(other["status"] == 200 and other["request"] == failed["request"])
