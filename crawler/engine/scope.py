"""Which pages belong to a crawl: hosts, the user's patterns and dates, and limits on endless sites."""

import re
from collections import Counter
from datetime import datetime
from fnmatch import fnmatchcase
from urllib.parse import unquote, urlsplit

from crawler.credentials import secrets_in
from crawler.model import Task, now
from crawler.settings import Settings
from crawler.store.results import Outcome, Refusal
from crawler.urls import site_of

MAX_DEPTH = 5000
MAX_BARREN = 12
MAX_URL_LENGTH = 4000
MAX_REPEATED_SEGMENT = 4
_MONTH = re.compile(r"(?<![\w.])(2[01]\d\d)[-/](?:0?[1-9]|1[0-2])(?!\w)|\byear=(\d{4})(?!\d)")


class Scope:
    def __init__(self, settings: Settings, start_urls: list[str]) -> None:
        self._settings = settings
        self.hosts = set(map(site_of, start_urls))
        self.secrets = secrets_in(start_urls)

    def widen(self, url: str) -> None:
        self.hosts.add(site_of(url))

    def __contains__(self, url: str) -> bool:
        return self._is_ours(url) and not self.excluding(url)

    def excluding(self, url: str) -> str | None:
        """The --exclude pattern that this URL matches."""
        return _matching(url, self._settings.exclude)

    def is_too_old(self, published: datetime | None) -> bool:
        since = self._settings.since
        return bool(since and published and published.timestamp() < since.timestamp())

    def refusal(self, task: Task, barren: int, *, any_host: bool) -> Refusal | None:
        """Why a task that a page gave is not to be queued."""
        if pattern := self.excluding(task.url):
            return Refusal(task, Outcome.EXCLUDED, f"It matches --exclude {pattern}.")
        if not any_host and not self._is_ours(task.url):
            return Refusal(task, Outcome.OUT_OF_SCOPE, "It is on another host; --include would take it in.")
        if task.kind != "list" and self.is_too_old(task.published_at):
            return Refusal(task, Outcome.TOO_OLD, "It was published before --since.")
        if reason := _endless(task, barren):
            return Refusal(task, Outcome.OVER_LIMIT, reason)
        return None

    def _is_ours(self, url: str) -> bool:
        return site_of(url) in self.hosts or bool(_matching(url, self._settings.include))


def _matching(url: str, patterns: list[str]) -> str | None:
    """A pattern is a piece of the URL or, if it has a star, a glob that reaches the end of the URL or its path."""
    for pattern in patterns:
        for text in (url, unquote(url), url.partition("?")[0]):
            if pattern in text or ("*" in pattern and fnmatchcase(text, f"*{pattern}")):
                return pattern
    return None


def _endless(task: Task, barren: int) -> str | None:
    if task.depth > MAX_DEPTH:
        return f"It is more than {MAX_DEPTH} links from the start."
    if len(task.url) > MAX_URL_LENGTH:
        return f"Its address is longer than {MAX_URL_LENGTH} characters."
    if task.kind == "item":
        return None
    if barren > MAX_BARREN:
        return f"The {MAX_BARREN} pages that led to it showed no article."
    segments = Counter(part for part in urlsplit(task.url).path.split("/") if part and not part.isdigit())
    if segments and max(segments.values()) > MAX_REPEATED_SEGMENT:
        return "Its path repeats itself."
    if barren > 1 and any(int(month or year) > now().year + 1 for month, year in _MONTH.findall(task.url)):
        return "It is a calendar page for a year that has not begun."
    return None
