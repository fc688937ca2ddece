"""Where to go from a page, apart from its entries: sections, feeds and sitemaps, as far as the crawl's start allows."""

import re
from dataclasses import replace
from urllib.parse import urlsplit

from crawler.adapters.base import Context
from crawler.adapters.generic import read_index
from crawler.errors import FetchError
from crawler.extract.survey import Survey
from crawler.model import Request, Task
from crawler.urls import origin_of, url_key

_HOME = re.compile(r"/((index|default|home)(\.\w+)?)?", re.IGNORECASE)
_LINKS_REMEMBERED = 50_000


def is_home(url: str) -> bool:
    parts = urlsplit(url)
    return bool(_HOME.fullmatch(parts.path)) and not parts.query and not parts.fragment.strip("/!")


class Reach:
    """A home page means the whole site; any other start means only what it lists."""

    def __init__(self) -> None:
        self.is_whole_site = False
        self.homes: list[str] = []  # those whose sitemaps have yet to be read
        self.later: list[Task] = []
        self._offered: set[str] = set()

    def start_at(self, url: str) -> None:
        if is_home(url):
            self.is_whole_site = True
            self.homes.append(url)

    def from_article(self, context: Context, links: list[str]) -> list[Task]:
        return self._new(context, links) if self.is_whole_site else []

    def from_page(self, context: Context, task: Task, found: Survey) -> list[Task]:
        is_start = bool(task.data.get("start"))
        if self.is_whole_site:
            feeds = self._new(context, found.feeds[:is_start])
            return self._new(context, found.subsections + found.links) + [_as_index(feed) for feed in feeds]
        if is_start and found.kind == "other":  # a section's front page means the section
            return self._new(context, [link for link in found.links if link.startswith(task.url.rstrip("/"))])
        return self._new(context, found.subsections)

    async def put_off(self, context: Context) -> list[Task]:
        """What had to wait until the lists were done."""
        homes, later, self.homes, self.later = self.homes, self.later, [], []
        return later + [_as_index(Task(url)) for home in homes for url in await _sitemaps_of(context, home)]

    def _new(self, context: Context, urls: list[str]) -> list[Task]:
        """Navigation repeats on every page; the frontier need not hear of it each time."""
        if len(self._offered) > _LINKS_REMEMBERED:
            self._offered.clear()
        tasks = [Task(url) for url in urls if url_key(url) not in self._offered and context.in_scope(url)]
        self._offered.update(task.key for task in tasks)
        return tasks


def _as_index(task: Task) -> Task:
    return replace(task, kind="list", data={"index": True})


async def _sitemaps_of(context: Context, home: str) -> list[str]:
    usual = f"{origin_of(home)}/sitemap.xml"
    try:
        if named := await context.fetcher.sitemaps(home):
            return named
        return [usual] if read_index(await context.fetcher.get(Request(usual)), None) else []
    except FetchError:
        return []
