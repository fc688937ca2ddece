"""What the platform adapters share: tasks that name their step, and captures that gather several answers."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import replace
from urllib.parse import urlencode

from crawler.adapters.base import Adapter
from crawler.errors import Blocked, Disallowed, FetchError, Gone
from crawler.extract.sitemaps import Location, read_sitemap
from crawler.extract.times import parse_exact
from crawler.fetch.fetcher import Visit
from crawler.fetch.headers import shown
from crawler.model import Capture, Exchange, Harvest, Json, Request, Task
from crawler.urls import url_key
from site_adapters._records import extract_page

CLOSED = (Blocked, Disallowed, Gone)  # answers that asking again will not change


class Platform(Adapter):
    """A task of step `x` is fetched by `fetch_x`, or else by a plain GET, and is mapped by `read_x`.

    A crawl begins with the step `start`. Each task carries all that its step needs, so a later run can take it up.
    """

    lane = "api"

    def start(self, url: str | None) -> list[Task]:
        return [self.list_task(task.url, "start") for task in super().start(url)]

    def list_task(self, url: str, step: str, **data: Json) -> Task:
        key = " ".join([self.name, step, url_key(url), *map(str, data.values())])
        return Task(url, "list", {"step": step, **data}, key)

    def item_task(self, url: str, step: str, stamp: str | None = None, published: str = "", **data: Json) -> Task:
        moment = parse_exact(published)
        key = f"{self.name} {url_key(url)}"  # not the bare URL's, which the start of a `crawl url` may hold
        return Task(url, "item", {"step": step, **data}, key, stamp=stamp, published_at=moment.utc if moment else None)

    async def fetch(self, task: Task) -> Capture:
        capture: Capture = await getattr(self, f"fetch_{task.data['step']}", super().fetch)(task)
        if task.kind == "list":  # a later run reads it beside the start page, whose redirect is not known yet
            self.context.widen_scope(capture.url if task.data["step"] == "start" else task.url)
        return capture

    def read(self, task: Task, capture: Capture) -> Harvest:
        harvest: Harvest = getattr(self, f"read_{task.data['step']}")(task, capture)
        return harvest

    async def harvest(self, task: Task) -> AsyncGenerator[Harvest, None]:
        async with aclosing(super().harvest(task)) as harvests:
            async for harvest in harvests:
                if harvest.capture and harvest.capture.html and not harvest.capture.rendered:
                    harvest.lane = "html"
                yield harvest

    async def get(self, url: str) -> Capture:
        return await self.context.fetcher.get(Request(url))

    async def ask(self, url: str, **parameters: object) -> Capture:
        """An API's answer, which must be JSON."""
        capture = await self.get(with_query(url, **parameters))
        if capture.html or not isinstance(capture.data, dict | list):
            raise FetchError(f"{shown(capture.url)} did not answer with JSON.", capture.status)
        return capture

    async def fetch_page(self, task: Task) -> Capture:
        """An item's own page, through the browser if it is empty without."""
        render = self.context.settings.render
        if render != "always":
            capture = await self.get(task.url)
            if render == "never" or not capture.html or extract_page(capture)[1] != "shell":
                return capture
        return await self.context.fetcher.render(Visit(task.url, thorough=True))

    async def sitemaps(self, url: str) -> list[str]:
        """The addresses in a sitemap index."""
        index = read_sitemap(await self.get(url))
        return [sitemap.url for sitemap in index.sitemaps] if index else []

    def read_sitemap(self, task: Task, capture: Capture) -> Harvest:
        tasks = [self.item_task(page.url, "page", page.lastmod) for page in sitemap_pages(capture)]
        return Harvest(tasks=tasks, newest_first=False)


def sitemap_pages(capture: Capture) -> list[Location]:
    if not (sitemap := read_sitemap(capture)):
        raise FetchError(f"{shown(capture.url)} is not a sitemap.", capture.status)
    return sitemap.pages


def with_query(url: str, **parameters: object) -> str:
    """Parameters that are None are left out."""
    query = urlencode({name: value for name, value in parameters.items() if value is not None}, safe=",:")
    return url + ("&" if "?" in url else "?") + query if query else url


def next_page(task: Task, **position: Json) -> Task:
    return replace(task, data=task.data | position, validators={})


def attach(capture: Capture, name: str, data: Json) -> Capture:
    """Keep what further requests found with the capture, so that reading it needs nothing else."""
    capture.exchanges.append(Exchange(Request(capture.url), data, name=name))
    return capture


def attached(capture: Capture, name: str) -> Json:
    return next((part.data for part in capture.exchanges if part.name == name and not part.embedded), None)
