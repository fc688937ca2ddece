"""`crawl discover`: learns a site from a small part of it, and stores nothing but the recipe."""

import asyncio
from collections.abc import Callable
from contextlib import aclosing
from dataclasses import dataclass, field
from typing import TypeVar

from crawler.adapters.recipe import ListRecipe, PageRecipe, Recipe
from crawler.engine.lanes.learning import LearningAdapter
from crawler.engine.lanes.lists import ListLane
from crawler.engine.lanes.template import Template
from crawler.engine.scope import Scope
from crawler.errors import CrawlError, FetchError
from crawler.fetch.client import open_fetcher
from crawler.fetch.fetcher import Fetcher
from crawler.learn.edits import stamped
from crawler.learn.page import record_of
from crawler.learn.roles import EndpointRow, endpoint_rows, unused_values
from crawler.model import Json, Record, Task
from crawler.settings import Settings
from crawler.urls import origin_of, site_of

T = TypeVar("T")

_MOST_PAGES = 30  # lists and other pages that are opened
_PAGES_OF_A_LIST = 3
_ITEMS_OF_A_LIST = 40  # enough to meet the less common kinds of article
_MOST_ITEMS = 160


@dataclass
class Discovery:
    recipe: Recipe
    endpoints: list[EndpointRow]
    sample: Record
    unused: dict[str, str]
    notes: list[str]


@dataclass
class _Scratch:
    """A Context that keeps nothing."""

    fetcher: Fetcher
    settings: Settings
    scope: Scope
    notes: list[str] = field(default_factory=list)

    async def offload(self, function: Callable[..., T], /, *args: object) -> T:
        return function(*args)

    async def recall(self, name: str) -> Json:
        return None

    async def remember(self, name: str, value: Json) -> None:
        pass

    def in_scope(self, url: str) -> bool:
        return url in self.scope

    def widen_scope(self, url: str) -> None:
        self.scope.widen(url)

    def note(self, message: str) -> None:
        self.notes += [] if message in self.notes else [message]


class _Explorer(LearningAdapter):
    def __init__(self) -> None:
        super().__init__()
        self.lanes: list[ListLane] = []
        self.failure: FetchError | None = None

    def lane_for(self, task: Task) -> ListLane:
        self.lanes.append(super().lane_for(task))
        return self.lanes[-1]

    async def explore(self, url: str) -> None:
        pages = self.start(url)
        known, room = {task.key for task in pages}, _MOST_ITEMS
        for _ in range(_MOST_PAGES):
            if not pages:
                break
            found = [task for task in await self._follow(pages.pop(0)) if task.key not in known]
            known.update(task.key for task in found)
            pages += [task for task in found if task.kind != "item" and self.context.in_scope(task.url)]
            items = [task for task in found if task.kind == "item"][: min(_ITEMS_OF_A_LIST, room)]
            room -= len(items)
            await asyncio.gather(*map(self._follow, items))

    async def _follow(self, task: Task) -> list[Task]:
        found, pages = list[Task](), 0
        try:
            async with aclosing(self.harvest(task)) as harvests:
                async for harvest in harvests:
                    if platform := next((t.data["platform"] for t in harvest.tasks if "platform" in t.data), None):
                        raise CrawlError(f"This site needs no recipe; use: crawl site {platform} {task.url}")
                    found, pages = found + harvest.tasks, pages + 1
                    if pages == _PAGES_OF_A_LIST:
                        break
        except FetchError as error:
            self.failure = self.failure or error
        return found


def _portable(template: Template, origin: str) -> PageRecipe:
    recipe = template.best_so_far
    assert recipe
    requests = {name: call.but(url=call.url.removeprefix(origin)) for name, call in recipe.requests.items()}
    return stamped(recipe.but(requests=requests))


def _lists(explorer: _Explorer, origin: str) -> list[ListRecipe]:
    lists = []
    for lane in (lane for lane in explorer.lanes if lane.has_entries):
        for recipe in lane.recipes or [lane.as_markup_recipe()]:
            rows = None if recipe.link else explorer.templates.get(lane.row_template(recipe))
            item = _portable(rows, origin) if rows and rows.best_so_far else None
            lists.append(recipe.but(url=recipe.url.removeprefix(origin), item=item))
    return lists


async def discover(url: str, name: str, settings: Settings) -> Discovery:
    explorer, origin = _Explorer(), origin_of(url)
    async with open_fetcher(settings, name) as fetcher:
        fetcher.allow(url)
        context = _Scratch(fetcher, settings, Scope(settings, [url]))
        await explorer.open(context)
        await explorer.explore(url)
    templates = [template for template in explorer.templates.values() if template.best_so_far and template.samples]
    if not templates:
        raise explorer.failure or CrawlError(f"No articles were found at {url}, so there is nothing to write.")
    lists = _lists(explorer, origin)
    pages = [page for template in templates if (page := _portable(template, origin)).match]
    recipe = Recipe(description=site_of(url), url=url, zone=settings.zone, learned=True, list=lists, page=pages)
    samples = [s for lane in explorer.lanes for s in lane.samples] + [s for each in templates for s in each.samples]
    sections = [*lists, *pages, *(each.item for each in lists if each.item)]
    main = max(templates, key=lambda template: len(template.samples))
    assert main.best_so_far
    records = [(record_of(main.best_so_far, sample, settings.zone), sample) for sample in main.samples]
    record, sample = max(records, key=lambda pair: (bool(pair[0].attachments), len(pair[0].images)))
    return Discovery(
        recipe, endpoint_rows(sections, samples), record, unused_values(main.best_so_far, sample), context.notes
    )
