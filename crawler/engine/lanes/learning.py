"""The adapter that needs no recipe: finds out what each address is, and hands it to the lane for that kind."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing

from crawler.adapters.base import Adapter, Context
from crawler.adapters.generic import (
    Reading,
    file_record,
    is_file,
    listed,
    read_document,
    read_index,
    read_whole,
    without_repeats,
)
from crawler.adapters.pages import has_page
from crawler.adapters.recipe import PageRecipe, Recipe
from crawler.adapters.routes import match_route, route_of
from crawler.engine.lanes.exploring import Reach
from crawler.engine.lanes.lists import IsArticle, ListLane
from crawler.engine.lanes.observing import IsPlainPage, NotAnArticle, is_article
from crawler.engine.lanes.order import ListOrder
from crawler.engine.lanes.plain_pages import PlainPages
from crawler.engine.lanes.platforms import Platforms, as_teaser
from crawler.engine.lanes.site import Site
from crawler.engine.lanes.template import Template
from crawler.errors import FetchError
from crawler.model import Capture, Harvest, Request, Task
from crawler.urls import site_of

_MISSES_BEFORE_GIVING_UP = 3  # on a kind of address that has never been an article


class LearningAdapter(Adapter):
    name = "generic"
    description = "Learns any site from a few rendered pages"

    def __init__(self, written: Recipe | None = None) -> None:
        self._written = written or Recipe()
        self.url, self.zone, self.category = self._written.url, self._written.zone, self._written.category
        self.templates: dict[str, Template] = {}
        self._loading: dict[str, asyncio.Task[None]] = {}
        self._reach = Reach()

    async def open(self, context: Context) -> None:
        await super().open(context)
        self.zone = context.settings.zone or self.zone
        self.site = Site(context, self.zone, self._written)
        self._platforms, self._order, self._plain = Platforms(context), ListOrder(context), PlainPages(context)
        await self._plain.load()

    def start(self, url: str | None) -> list[Task]:
        address = super().start(url)[0].url
        self._reach.start_at(address)
        return [Task(address, data={"start": True})]

    async def harvest(self, task: Task) -> AsyncGenerator[Harvest, None]:
        source = self._teaser if "teaser" in task.data else self._harvest
        source = self._platforms.harvest if "platform" in task.data else source
        async with aclosing(source(task)) as harvests:
            async for harvest in harvests:
                await self._order.observe(task, harvest)
                self._plain.count_entries(sum(entry.kind == "item" for entry in harvest.tasks))
                yield harvest

    async def prepare(self, task: Task) -> None:
        known = as_teaser(task) if "teaser" in task.data else task
        if "platform" in known.data:
            await (await self._platforms.adapter_of(known)).prepare(known)
        if "platform" not in task.data:
            await self._template(task)

    def read(self, task: Task, capture: Capture) -> Harvest:
        if "teaser" in task.data and not (capture.html or capture.exchanges):
            task = as_teaser(task)
        if "platform" in task.data:
            return self._platforms.read(task, capture)
        if is_file(capture) and has_page(task):
            return Harvest([file_record(task, capture, self.zone)])
        if task.kind == "list":
            return read_index(capture, self.zone) or listed(capture, read_document(capture, self.zone).survey)
        return self.templates[self._name_of(task)[0]].read_again(task, capture)

    async def review(self) -> Harvest:
        """Sitemaps wait until the lists are done, because a list says more about each entry."""
        if tasks := await self._reach.put_off(self.context):
            return Harvest(tasks=tasks)
        checks = [template.final_check() for template in self.templates.values()]
        in_doubt = await asyncio.gather(self._plain.conclude(), *checks, return_exceptions=True)
        return Harvest(redo=[key for keys in in_doubt if isinstance(keys, list) for key in keys])

    def lane_for(self, task: Task) -> ListLane:
        return ListLane(self.site, task)

    def _name_of(self, task: Task) -> tuple[str, str, PageRecipe | None]:
        """The name of the task's template, its URL pattern, and the recipe file's section for it."""
        if not has_page(task):
            name = task.data["row_of"]["template"]
            rows = (each.item for each in self._written.lists if each.item and name.endswith(f" {each.items}"))
            return name, "", next(rows, None)
        written = next((page for page in self._written.pages if match_route(page.match, task.url) is not None), None)
        match = written.match if written else route_of(task.url)
        return f"page {site_of(task.url)}{match}", match, written

    async def _template(self, task: Task) -> Template:
        name, match, written = self._name_of(task)
        if name not in self.templates:
            self.templates[name] = Template(self.site, name, match, written)
            self._loading[name] = asyncio.create_task(self.templates[name].load())
        await asyncio.shield(self._loading[name])
        return self.templates[name]

    async def _is_likely_item(self, task: Task) -> bool:
        if task.kind == "list" or task.data.get("start"):
            return False
        template = await self._template(task)
        is_named = task.kind == "item" or task.data.get("indexed")
        has_hope = template.samples or template.misses < _MISSES_BEFORE_GIVING_UP or not has_page(task)
        return bool(template.recipe or (is_named and has_hope))

    async def _harvest(self, task: Task) -> AsyncGenerator[Harvest, None]:
        capture, reading = None, None
        if await self._is_likely_item(task):
            try:
                yield await self._item(task)
                return
            except NotAnArticle as other:
                capture, reading = other.capture, other.reading
        async with aclosing(self._explore(task, capture, reading)) as harvests:
            async for harvest in harvests:
                yield harvest

    async def _teaser(self, task: Task) -> AsyncGenerator[Harvest, None]:
        try:
            yield await self._item(task)
        except (FetchError, NotAnArticle):
            async with aclosing(self._platforms.harvest(as_teaser(task))) as harvests:
                async for harvest in harvests:
                    yield harvest

    async def _item(self, task: Task) -> Harvest:
        template = await self._template(task)
        if self.context.settings.render == "never" and not template.recipe:
            template.recipe = PageRecipe()
        if self._plain.are_wanted(task):
            task.data["is_wanted"] = True
        try:
            harvest = await template.read(task)
        except IsPlainPage as plain:
            released = await self._plain.set_aside(task)
            harvest = await self._item(task) if task.key in released else Harvest(skipped=str(plain))
            harvest.tasks, harvest.redo = [Task(link) for link in plain.links], harvest.redo + released
        harvest.tasks = self._reach.from_article(self.context, [link.url for link in harvest.tasks])
        return harvest

    async def _explore(
        self, task: Task, capture: Capture | None, known: Reading | None
    ) -> AsyncGenerator[Harvest, None]:
        """`known` is the reading, perhaps after rendering, of a page that has turned out not to be an article."""
        if known and known.survey.kind != "list":
            yield self._dead_end(task, known)
            return
        served = None
        if not task.data.get("steps"):
            validators = task.validators if task.data.get("index") else {}
            capture = capture or await self.context.fetcher.get(Request(task.url, headers=validators))
            if simple := await self._without_markup(task, capture):
                yield simple
                return
            served = await read_whole(self.context, capture, self.zone)
        try:
            if served and not known and is_article(task, served):
                raise IsArticle(task.url)
            async with aclosing(without_repeats(self._list(task, served))) as harvests:
                async for harvest in harvests:
                    yield harvest
        except IsArticle as article:
            if task.data.get("steps"):  # what was pressed was an entry, and not a tab
                yield Harvest(tasks=[Task(article.url)], skipped="It leads to an article.")
                return
            try:
                yield await self._item(task)
            except NotAnArticle as other:
                if known or not other.reading:
                    raise FetchError(f"{task.url} is neither clearly an article nor a list.") from None
                async with aclosing(self._explore(task, other.capture, other.reading)) as harvests:
                    async for harvest in harvests:
                        yield harvest
        except NotAnArticle as other:
            assert other.reading
            yield self._dead_end(task, other.reading)

    async def _without_markup(self, task: Task, capture: Capture) -> Harvest | None:
        """The harvest of an address that is not an ordinary page."""
        if task.data.get("start"):
            self.context.widen_scope(capture.url)
            if tasks := await self._platforms.take_over(task, capture):
                self._reach.homes = [home for home in self._reach.homes if home != task.url]
                return Harvest(tasks=tasks, is_list=True, capture=capture)
        if capture.status == 304:
            return Harvest(capture=capture)
        if task.kind != "item" and not self.context.in_scope(capture.url):
            return Harvest(skipped=f"It leads to another site, {site_of(capture.url)}.")
        if is_file(capture):
            is_wanted = task.kind == "item" or task.data.get("start") or task.data.get("indexed")
            return Harvest(
                [file_record(task, capture, self.zone)] if is_wanted else [],
                capture=capture,
                skipped="It is a file that no list names.",
            )
        return read_index(capture, self.zone) or (None if capture.html else Harvest(skipped="It is data, not a page."))

    def _dead_end(self, task: Task, reading: Reading) -> Harvest:
        if reading.survey.kind == "shell" and (task.kind == "item" or task.data.get("start")):
            raise FetchError(
                f"{task.url} shows no content" + " without a browser" * (self.context.settings.render == "never") + "."
            )
        if "item" in task.data:
            raise FetchError(f"{task.url} is in a list, but shows no article.")
        tasks = self._reach.from_page(self.context, task, reading.survey)
        return Harvest(
            tasks=tasks, is_list=bool(task.data.get("start") and tasks), skipped="It is neither an article nor a list."
        )

    async def _list(self, task: Task, served: Reading | None) -> AsyncGenerator[Harvest, None]:
        found = served.survey if served else None
        if (
            served
            and found
            and found.kind == "other"
            and (not found.scripted or self.context.settings.render == "never")
        ):
            yield self._dead_end(task, served)
            return
        lane, routes, held = self.lane_for(task), set[str](), list[Task]()
        async with aclosing(lane.pages(found)) as harvests:
            async for harvest in harvests:
                harvest.tasks = self._without_advertisements(task, harvest.tasks)
                routes.update(route_of(entry.url) for entry in harvest.tasks[-3:] if entry.kind == "item")
                while lane.surveys:
                    # A link that looks like an entry waits, since a later page will say more about it.
                    for link in self._reach.from_page(self.context, task, lane.surveys.pop()):
                        (held if route_of(link.url) in routes else harvest.tasks).append(link)
                yield harvest
        self._reach.later += held

    def _without_advertisements(self, task: Task, entries: list[Task]) -> list[Task]:
        """A few entries on other sites are advertisements; a list of nothing else is meant that way."""
        at_home = [e for e in entries if self.context.in_scope(e.url) or site_of(e.url) == site_of(task.url)]
        return at_home if 2 * len(at_home) > len(entries) else entries
