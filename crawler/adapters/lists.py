"""Runs a list recipe: turns its pages, over HTTP or in the browser, and maps their items to Tasks."""

import hashlib
import re
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass
from datetime import datetime, timedelta

from crawler.adapters.caller import Caller
from crawler.adapters.calls import answers, build_requests, elements
from crawler.adapters.content import plain, urls
from crawler.adapters.expressions import Scope, as_list, as_text, evaluate, first, with_element
from crawler.adapters.generic import is_descending
from crawler.adapters.pages import moment_of
from crawler.adapters.paging import first_page, following_page
from crawler.adapters.recipe import Call, ListRecipe
from crawler.adapters.scope import bind, given_scope
from crawler.errors import FetchError
from crawler.fetch.fetcher import Fetcher, Visit
from crawler.model import Capture, Harvest, Json, Task
from crawler.urls import url_key

_MOST_EMPTY_PAGES = 5
_PAST_THE_END = (200, 400, 404, 410, 416, 422)


def header_links(headers: dict[str, str]) -> dict[str, str]:
    """The addresses in a Link header, by their `rel`."""
    return {rel: url for url, rel in re.findall(r"""<([^>]*)>[^,]*?rel=["']?([\w-]+)""", headers.get("link", ""))}


def list_scopes(recipe: ListRecipe, task: Task, capture: Capture) -> list[Scope]:
    """One scope for each answer in the capture: a single scroll may bring several pages."""
    scope = bind(recipe.requests, given_scope("*", task, capture), capture)
    if not recipe.request:
        return [scope | {"response": capture.html or capture.data}]
    found = [exchange for exchange in capture.exchanges if exchange.name == "response"]
    found = found or answers(recipe.request.but(when="`false`"), scope, capture.url, capture.exchanges)
    return [scope | {"response": exchange.data, "links": header_links(exchange.headers)} for exchange in found]


def _digest(value: Json) -> str:
    return hashlib.sha256(as_text(value).encode()).hexdigest()[:16]


def _entry(recipe: ListRecipe, task: Task, capture: Capture, scope: Scope, zone: str | None) -> Task | None:
    data = {"item": scope["item"]}
    if title := first(evaluate(recipe.title, scope)):
        data["title"] = plain(title)
    stamp = as_list(evaluate(recipe.stamp, scope))
    if recipe.link:
        link = first(urls(recipe.link, scope, capture.url))
        if not link:
            return None
        entry = Task(link, "item", data)
    else:
        name = first(evaluate(recipe.key, scope)) or _digest(scope["item"])
        key = f"{url_key(task.url.partition('?')[0])}#{name}"
        entry = Task(task.url, "item", data | {"row_of": task.data.get("list")}, key)
        stamp = stamp or [scope["item"]]
    moment = moment_of(evaluate(recipe.published, scope), capture, zone)
    if moment:
        entry.data["published"] = moment.raw
    entry.published_at, entry.stamp = moment.utc if moment else None, _digest(stamp) if stamp else None
    entry.depth = task.depth + 1
    return entry


def map_list(recipe: ListRecipe, task: Task, capture: Capture, zone: str | None) -> Harvest:
    harvest = Harvest(capture=capture, is_list=True, lane="browser" if capture.rendered else "api")
    for scope in list_scopes(recipe, task, capture):
        for item in elements(recipe.items, scope):
            if entry := _entry(recipe, task, capture, with_element(scope, "item", item), zone):
                harvest.tasks.append(entry)
            elif recipe.proven and evaluate(recipe.title, {"item": item}):
                harvest.cut_short = f"an entry has no address: {as_text(item)[:100]}"
        total = str(first(evaluate(recipe.total, scope)))
        harvest.total = int(total) if total.isdigit() else None
    times = [entry.published_at for entry in harvest.tasks if entry.published_at]
    harvest.newest_first = is_descending(times)
    return harvest


@dataclass
class ListReader:
    recipe: ListRecipe
    task: Task
    fetcher: Fetcher
    caller: Caller
    zone: str | None

    async def pages(self) -> AsyncGenerator[Harvest, None]:
        async with aclosing(self._in_browser() if self.recipe.render else self._over_http()) as harvests:
            async for harvest in harvests:
                yield harvest

    async def _in_browser(self) -> AsyncGenerator[Harvest, None]:
        recipe = self.recipe
        visit = Visit(self.task.url, tuple(recipe.steps), dom="document" in recipe.names, advance=recipe.advance)
        has_more = False
        async with aclosing(self.fetcher.walk(visit)) as captures:
            async for capture in captures:
                if scopes := list_scopes(recipe, self.task, capture):
                    has_more = self._has_more(scopes[-1]) is True
                    yield map_list(recipe, self.task, capture, self.zone)
        if has_more:
            yield Harvest(is_list=True, lane="browser", cut_short="the site says there is more, but shows no way to it")

    def _has_more(self, scope: Scope) -> bool | None:
        return bool(evaluate(self.recipe.more, scope)) if self.recipe.more else None

    async def _over_http(self) -> AsyncGenerator[Harvest, None]:
        recipe, seen = self.recipe, set[str]()
        needs_page = recipe.request and recipe.names & {"state", "document"}
        page = (
            await self.fetcher.get(build_requests(Call(url=self.task.url), {}, self.task.url)[0])
            if needs_page
            else None
        )
        scope = given_scope("*", self.task, page)
        call, until, oldest, total = recipe.request, None, None, None
        # A day to spare at first, since we know neither the site's zone nor whether its bound is inclusive.
        spare_days = 1
        while True:
            known = len(seen)
            async with aclosing(self._turn_pages(call, scope, until)) as harvests:
                async for harvest in harvests:
                    harvest.total = total = max(total or 0, harvest.total or 0) if until else harvest.total
                    harvest.cut_short = None if recipe.window and not harvest.tasks else harvest.cut_short
                    oldest = min(filter(None, [oldest, *(entry.published_at for entry in harvest.tasks)]), default=None)
                    seen.update(entry.key for entry in harvest.tasks)
                    yield harvest
            spare_days = 1 if len(seen) > known else spare_days - 1
            if not recipe.window or not oldest or spare_days < 0:
                return
            call, until = recipe.window.request, oldest + timedelta(days=spare_days)

    async def _turn_pages(
        self, call: Call | None, base: Scope, until: datetime | None
    ) -> AsyncGenerator[Harvest, None]:
        recipe, seen = self.recipe, set[str]()
        paging = first_page(recipe.paging, base)
        if until and recipe.window:
            paging["until"] = _written(until, recipe.window.format)
        is_promised, is_full, largest, empty_pages = True, True, 0, 0
        while True:
            try:
                capture = await self._fetch(call, base | {"paging": paging})
            except FetchError as error:
                # Many APIs answer the page after the last with an error; with status 200 it could be a fault.
                if is_promised or error.status not in _PAST_THE_END or (error.status == 200 and is_full):
                    raise
                return
            harvest = map_list(recipe, self.task, capture, self.zone)
            if not (scopes := list_scopes(recipe, self.task, capture)):
                raise FetchError(f"The request for the list at {self.task.url} lacks a value that it needs.", 200)
            scope = scopes[0] | {"paging": paging}
            new = {entry.key for entry in harvest.tasks} - seen
            has_more, following = self._has_more(scope), following_page(recipe.paging, paging, scope)
            # A page may be empty because all on it was withdrawn; a fresh cursor or a flag then says to go on.
            empty_pages = 0 if new else empty_pages + 1
            has_cursor = any(pager.next for pager in recipe.paging.values())
            is_gap = not harvest.tasks and (has_more or has_cursor) and empty_pages <= _MOST_EMPTY_PAGES
            goes_on = bool(following) and has_more is not False and bool(new or is_gap)
            if not new and seen and is_promised and not goes_on and (harvest.tasks or has_more is not False):
                harvest.cut_short = harvest.cut_short or "the site promised another page, but it held nothing new"
            if new or not (seen or goes_on) or harvest.cut_short:
                yield harvest
            if not following or not goes_on:
                return
            seen |= new
            largest = max(largest, len(harvest.tasks))
            paging, is_promised = following, bool(has_more)
            is_full = len(harvest.tasks) == largest and len(seen) != harvest.total

    async def _fetch(self, call: Call | None, scope: Scope) -> Capture:
        url = self.task.url
        if call:
            return Capture(
                url, exchanges=await self.caller.call_all(self.recipe.requests | {"response": call}, scope, url)
            )
        requests = build_requests(Call(url=self.recipe.url if "{{" in self.recipe.url else url), scope, url)
        return await self.fetcher.get(requests[0] if requests else build_requests(Call(url=url), {}, url)[0])


def _written(moment: datetime, form: str) -> str | int:
    scale = {"seconds": 1, "milliseconds": 1000}.get(form)
    return int(moment.timestamp()) * scale if scale else moment.strftime(form)
