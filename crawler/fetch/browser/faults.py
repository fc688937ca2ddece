"""Which failed requests of a page are tried again, and which of them spoil the page."""

import asyncio
import random
from urllib.parse import urlsplit

from crawler.errors import FetchError
from crawler.fetch.browser.lessons import Lessons
from crawler.fetch.headers import retry_after, shown
from crawler.fetch.pacer import Pacer
from crawler.model import Json

TRIES = 6
_TRIES_FOR_STRANGERS = 3


class Incomplete(FetchError):
    """The page was served, but something that it needs was not. Loading it again may help."""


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
        if lesson in ("broken", "lingers"):
            return False
        is_needed = lesson == "feeds" or is_same_site(url, page_url)
        if is_needed:
            self._pacer.report(url, fault["status"], 0, retry_after({"retry-after": fault["retryAfter"] or ""}))
        if attempts >= (TRIES if is_needed else _TRIES_FOR_STRANGERS):
            return False
        await back_off(attempts)
        try:
            await self._pacer.wait(url)
        except FetchError:
            return False
        return True

    def check(self, page_url: str, traffic: list[Json], is_bare: bool) -> None:
        """Raise if the page lacks data. An endpoint that has never worked is excused when the page has content."""
        lessons = self._lessons.about(page_url)
        for entry in traffic:
            url, status = entry["request"]["url"], entry["status"]
            if not entry["failed"] or any(_makes_up_for(entry, other) for other in traffic):
                continue
            if is_bare or lessons.get(entry["endpoint"]) == "feeds" or status == 429 or entry["onClick"]:
                outcome = f"answered {status}" if status else "could not be loaded"
                raise Incomplete(f"{shown(page_url)} needs {shown(url)}, which {outcome}.", status or None)
            self._lessons.add(page_url, {entry["endpoint"]: "broken"})

    def check_script(self, page_url: str, url: str, is_bare: bool) -> None:
        """A script of the site's own did not load. One that fails twice, on pages with content, is excused."""
        key = f"script {url.partition('?')[0]}"
        has_failed_before = key in self._lessons.about(page_url)
        self._lessons.add(page_url, {key: "broken"})
        if is_bare or not has_failed_before:
            raise Incomplete(f"{shown(page_url)} needs the script {shown(url)}, which could not be loaded.")


def _makes_up_for(failed: Json, other: Json) -> bool:
    """Whether the page itself tried again, and had better luck."""
    return bool(other["status"] == 200 and other["request"] == failed["request"])
