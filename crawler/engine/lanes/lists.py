"""Reads a list page by the cheapest lane that shows all of it, and learns that lane when it is not known."""

import logging
from collections import Counter
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import replace
from datetime import datetime, timedelta

from crawler.adapters.generic import entry_tasks, linked_pages, listed
from crawler.adapters.lists import ListReader, map_list
from crawler.adapters.recipe import ListRecipe
from crawler.engine.lanes.observing import NotAnArticle, steps_of
from crawler.engine.lanes.replaying import is_passing_fault
from crawler.engine.lanes.site import Site
from crawler.engine.lanes.watching import Watched, learn_cards, learn_list, watch
from crawler.errors import FetchError
from crawler.extract.survey import Survey
from crawler.learn.choices import choice_tasks
from crawler.learn.study import Sample
from crawler.model import Capture, Harvest, Json, Task, now
from crawler.urls import resolve, url_key

log = logging.getLogger(__name__)

_TRUSTED_FOR = timedelta(days=7)


class IsArticle(Exception):
    """What looked like a list before its scripts ran is an article."""

    def __init__(self, url: str) -> None:
        self.url = url


class ListLane:
    """One pass over one list. `surveys` collects what its pages link to, for the caller to follow."""

    def __init__(self, site: Site, task: Task) -> None:
        self._site, self._task = site, task
        self._memory = site.memory_key(f"list {task.key}")
        self._titles: Counter[str] = Counter()
        self.surveys: list[Survey] = []
        self.recipes: list[ListRecipe] = []
        self.samples: list[Sample] = []
        self.has_entries = False
        self._is_rendered = False
        self._cards: ListRecipe | None = None

    def row_template(self, recipe: ListRecipe) -> str:
        """The name under which this list's items are learned, if they have no pages."""
        return f"rows {url_key(self._task.url.partition('?')[0])} {recipe.items}"

    def as_markup_recipe(self) -> ListRecipe:
        steps = list(steps_of(self._task.data.get("steps", [])))
        return (self._cards or ListRecipe()).but(url=self._task.url, steps=steps, render=self._is_rendered)

    async def pages(self, served: Survey | None) -> AsyncGenerator[Harvest, None]:
        """`served` is what the page holds before any script runs."""
        site, render = self._site, self._site.context.settings.render
        plan = None if site.context.settings.full else await site.context.recall(self._memory)
        plan = plan if plan and now() - datetime.fromisoformat(plan["learned"]) < _TRUSTED_FOR else None
        is_plain = served and served.kind != "shell" and (not served.scripted or (plan and not plan["recipes"]))
        if render == "never" and not (plan and plan["recipes"]) and not (served and served.kind != "shell"):
            raise FetchError(f"{self._task.url} shows nothing without a browser, which --render never forbids.")
        if plan and plan["recipes"]:
            try:
                async with aclosing(self._by_plan(plan, served)) as harvests:
                    async for harvest in harvests:
                        yield harvest
            except FetchError as error:
                if is_passing_fault(error) or render == "never":
                    raise
                log.debug("%s must be learned again: %s", self._task.url, error)
            else:
                return
        is_fetched = render == "never" or (is_plain and render == "auto")
        async with aclosing(self._by_markup(render=False) if is_fetched else self._learning(served)) as harvests:
            async for harvest in harvests:
                yield harvest

    async def _by_plan(self, plan: Json, served: Survey | None) -> AsyncGenerator[Harvest, None]:
        self.recipes = self._written() or [ListRecipe.model_validate(recipe) for recipe in plan["recipes"]]
        self.surveys += [served] if served else []
        first = entry_tasks(served) if served else []
        async with aclosing(self._by_recipes()) as harvests:
            async for harvest in harvests:
                known = {task.key for task in harvest.tasks}
                harvest.tasks, first = [task for task in first if task.key not in known] + harvest.tasks, []
                yield harvest

    def _written(self) -> list[ListRecipe]:
        """The recipe file's own lists for this page, which a person may have corrected."""
        steps, written = list(steps_of(self._task.data.get("steps", []))), self._site.written
        here = [r for r in written.lists if url_key(resolve(self._task.url, r.url) or "") == url_key(self._task.url)]
        is_allowed = self._site.context.settings.render != "always" and self._task.attempt == 0
        return [recipe for recipe in here if recipe.items and recipe.steps == steps and is_allowed]

    async def _by_recipes(self) -> AsyncGenerator[Harvest, None]:
        site = self._site
        for recipe in self.recipes:
            row_of = {"template": self.row_template(recipe), "steps": self._task.data.get("steps", [])}
            task, is_empty = replace(self._task, data=self._task.data | {"list": row_of}), True
            async with aclosing(
                ListReader(recipe, task, site.context.fetcher, site.caller, site.zone).pages()
            ) as harvests:
                async for harvest in harvests:
                    if harvest.cut_short and "no address" in harvest.cut_short:
                        raise FetchError(harvest.cut_short, 200)
                    is_empty = is_empty and not harvest.tasks
                    self.has_entries |= not is_empty
                    harvest.newest_first = harvest.newest_first and recipe is self.recipes[-1]
                    harvest.total = harvest.total if recipe is self.recipes[-1] else None
                    for entry in harvest.tasks if not recipe.link else ():
                        self._titles[entry.data.get("title", "")] += 1
                        entry.data["is_twin"] = self._titles[entry.data.get("title", "")] > 1
                    yield harvest
            if is_empty and recipe is self.recipes[0]:
                raise FetchError(f"The list at {task.url} gave no entries.", 200)

    async def _by_markup(self, *, render: bool) -> AsyncGenerator[Harvest, None]:
        steps = steps_of(self._task.data.get("steps", []))
        async with aclosing(
            linked_pages(self._site.context, self._task.url, self._site.zone, render=render, steps=steps)
        ) as pages:
            async for capture, found in pages:
                self.surveys.append(found)
                yield self._listed(capture, found)

    def _listed(self, capture: Capture, found: Survey) -> Harvest:
        harvest = listed(capture, found)
        self.has_entries |= bool(harvest.tasks or harvest.records)
        self._is_rendered = capture.rendered
        if self._cards and (entries := map_list(self._cards, self._task, capture, self._site.zone).tasks):
            harvest.tasks += entries
            self.has_entries = True
        elif found.pressable > len(found.entries) + len(found.rows):
            harvest.cut_short = f"{found.pressable} entries open only when pressed, and no data tells where they lead."
        elif found.has_more_control and self._site.context.settings.render == "never":
            harvest.cut_short = "Its further pages need the browser, which --render never forbids."
        return harvest

    async def _learning(self, served: Survey | None) -> AsyncGenerator[Harvest, None]:
        site, task = self._site, self._task
        async with site.watching:
            watched = await watch(site, task, served)
            opening, found = watched.samples[0].capture, watched.readings[0].survey
            if found.kind == "article" and not watched.is_listing:
                raise IsArticle(opening.url)
            self.recipes = self._written() or ([] if watched.is_as_served else await learn_list(site, task, watched))
            self._cards = None if self.recipes else await learn_cards(site, task, watched)
        self.surveys.append(found)
        self.samples = watched.samples
        mapped = [
            t for r in self.recipes for s in watched.samples for t in map_list(r, task, s.capture, site.zone).tasks
        ]
        shown = [entry for reading in watched.readings for entry in entry_tasks(reading.survey)]
        is_list = found.kind == "list" or bool(self.recipes)
        titles = [entry.data.get("title", "") for entry in mapped + shown]
        choices = choice_tasks(task, opening.choices, titles) if is_list or task.data.get("start") else []
        if not is_list and not choices:
            raise NotAnArticle(opening, watched.readings[0])
        # A list that has no second page yet cannot show how it pages, so it is watched again next time.
        await self._remember(not choices and (self._is_paged or (watched.is_as_served and not self.recipes)))
        # The markup may have entries that the data lacks, such as pinned ones or a first page sent as HTML.
        known = {entry.key for entry in mapped}
        extra = choices + [entry for entry in shown if entry.key not in known and self.recipes]
        async with aclosing(self._as_learned(watched)) as harvests:
            async for harvest in harvests:
                harvest.tasks, extra = extra + harvest.tasks, []
                yield harvest

    @property
    def _is_paged(self) -> bool:
        return any(recipe.paging or recipe.render for recipe in self.recipes)

    async def _remember(self, is_lasting: bool) -> None:
        plan = {"learned": now().isoformat(), "recipes": [recipe.written() for recipe in self.recipes]}
        await self._site.context.remember(self._memory, plan if is_lasting else None)

    async def _as_learned(self, watched: Watched) -> AsyncGenerator[Harvest, None]:
        """By the recipes as far as they go, and otherwise by the markup."""
        context = self._site.context
        if self.recipes:
            try:
                async with aclosing(self._by_recipes()) as harvests:
                    async for harvest in harvests:
                        yield harvest
                if watched.has_ended or self._is_paged:
                    return
            except FetchError as error:
                if is_passing_fault(error) or not watched.readings[0].survey.entries:
                    raise
                context.note(f"The list at {self._task.url} went back to the browser: {error}")
                await self._remember(False)
        is_plain = watched.is_as_served and context.settings.render == "auto"
        async with aclosing(self._by_markup(render=not is_plain)) as harvests:
            async for harvest in harvests:
                if self.recipes:  # they have given its rows, and told where its cards lead
                    harvest.records, harvest.cut_short = [], None
                yield harvest
