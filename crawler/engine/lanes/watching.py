"""Watches a list in the browser for a few pages, and finds the cheapest recipes that list the same entries."""

import asyncio
import logging
from contextlib import aclosing
from dataclasses import dataclass, field, replace

from crawler.adapters.generic import Reading, read_whole
from crawler.adapters.lists import ListReader, map_list
from crawler.adapters.recipe import ListRecipe
from crawler.engine.lanes.exploring import is_home
from crawler.engine.lanes.observing import steps_of, view_of
from crawler.engine.lanes.replaying import is_passing_fault, with_cause
from crawler.engine.lanes.site import Site
from crawler.errors import FetchError
from crawler.extract.survey import Survey
from crawler.fetch.fetcher import Visit
from crawler.learn.cards import find_cards
from crawler.learn.links import Led, Links, explain_links, page_link
from crawler.learn.listings import Listing, Row, find_listings
from crawler.learn.lists import list_recipes, window_for
from crawler.learn.rows import way_in
from crawler.learn.study import Sample
from crawler.learn.windows import filter_steps
from crawler.model import Capture, Step, Task
from crawler.urls import clean_url, url_key

log = logging.getLogger(__name__)

PAGES_WATCHED = 3
_MOST_ADVANCES = 12  # a recycled list may take many scrolls to ask for its next page
_ROWS_PRESSED = 2


@dataclass
class Watched:
    samples: list[Sample] = field(default_factory=list)
    readings: list[Reading] = field(default_factory=list)
    has_ended: bool = False
    is_listing: bool = False  # whatever its markup suggests
    is_as_served: bool = False  # its scripts add no entries or further pages, at first or on scrolling and pressing


def _shows_the_same(served: Survey, rendered: Survey) -> bool:
    def entries(found: Survey) -> set[str]:
        addresses = [*(entry.url for entry in found.entries), *found.next_pages]
        return set(map(url_key, addresses)) | {row.key or row.url for row in found.rows}

    return served.kind == rendered.kind and entries(rendered) <= entries(served) and not rendered.pressable


async def watch(site: Site, task: Task, served: Survey | None) -> Watched:
    watched, fetcher = Watched(), site.context.fetcher

    async def add(capture: Capture) -> None:
        reading = await read_whole(site.context, capture, site.zone)
        watched.samples.append(Sample(task, capture, view_of(capture, reading.article)))
        watched.readings.append(reading)

    visit = Visit(task.url, steps_of(task.data.get("steps", [])), thorough=True)
    async with aclosing(fetcher.walk(visit)) as captures:
        async for capture in captures:
            await add(capture)
            answered = 1 + sum(bool(sample.capture.exchanges) for sample in watched.samples[1:])
            is_prose = watched.readings[0].survey.kind == "article"
            watched.is_listing = watched.is_listing or (is_prose and _has_listing(watched))
            is_leaf = is_prose and not watched.is_listing
            if is_leaf or answered >= PAGES_WATCHED or len(watched.samples) > _MOST_ADVANCES:
                return watched
    watched.is_as_served = served is not None and all(_shows_the_same(served, r.survey) for r in watched.readings)
    while (links := watched.readings[-1].survey.next_pages) and not watched.is_as_served:
        if len(watched.samples) >= PAGES_WATCHED:
            break
        await add(await fetcher.render(Visit(links[0])))
    watched.has_ended = not links
    return watched


def _has_listing(watched: Watched) -> bool:
    """News flashes, or long teasers that are not links, read like an article. Their data shows them to be a list."""
    is_dated = watched.readings[0].article.published_at is not None and not is_home(watched.samples[0].task.url)
    listings = find_listings(watched.samples[:1], set())
    return any(listing.is_timeline or (listing.fills_the_page and not is_dated) for listing in listings)


async def _pressed(site: Site, task: Task, row: Row, *, files: bool = False) -> Led | None:
    """Where pressing an entry leads, if that is to a page or, with `files`, to a file."""
    steps = (*steps_of(task.data.get("steps", [])), Step("seek", f"text={row.title}"))
    if not (step := way_in(row.view, row.title)):
        return None
    try:
        capture = await site.context.fetcher.render(Visit(task.url, (*steps, step), dom=False))
    except FetchError as error:
        if is_passing_fault(error) and error.status:
            raise
        return None  # an advertisement, say, that leads where we may not go
    if capture.downloads:
        request = capture.downloads[0].request
        return (row.item, request.url) if files and request.method == "GET" else None
    return None if clean_url(capture.url) == clean_url(row.view.base_url) else (row.item, capture.url)


async def _where_entries_lead(site: Site, task: Task, listing: Listing) -> list[Led]:
    if not listing.title:
        return []
    led = [(row.item, url) for row in listing.rows if (url := page_link(row))]
    if 2 * len(led) > len(listing.rows):
        return led
    rows = listing.varied_rows(_ROWS_PRESSED)
    return [found for found in await asyncio.gather(*(_pressed(site, task, row) for row in rows)) if found]


async def _keys_given(site: Site, task: Task, recipes: list[ListRecipe], wanted: set[str]) -> set[str]:
    keys: set[str] = set()
    for recipe in recipes:
        pages = 0
        async with aclosing(ListReader(recipe, task, site.context.fetcher, site.caller, site.zone).pages()) as harvests:
            async for harvest in harvests:
                keys |= {entry.key for entry in harvest.tasks}
                pages += 1
                if wanted <= keys or pages > _MOST_ADVANCES:
                    break
    return keys


async def _with_window(site: Site, task: Task, recipe: ListRecipe, listing: Listing) -> ListRecipe:
    """If the page has a date filter, the recipe uses it to reach entries past any cap on results."""
    page = listing.pages[0]
    dated = map_list(recipe, task, page.capture, site.zone).tasks if recipe.request and recipe.published else []
    until = dated[len(dated) // 2].published_at if dated else None
    if not until or not (steps := filter_steps(page.view, until.date())):
        return recipe
    try:
        capture = await site.context.fetcher.render(Visit(task.url, (*recipe.steps, *steps), dom=False))
    except FetchError as error:
        if is_passing_fault(error) and error.status:
            raise
        return recipe
    return recipe.but(window=window_for(recipe, listing, replace(page, capture=capture), until.date()))


async def _cheapest(
    site: Site, task: Task, watched: Watched, listing: Listing, links: Links | None
) -> list[ListRecipe]:
    *fast, in_browser = list_recipes(watched.samples[0], listing, links)
    answered = replace(watched.samples[0].capture, exchanges=listing.exchanges)
    captures = [page.capture for page in listing.pages] if listing.is_embedded else [answered]
    wanted = {t.key for each in captures for t in map_list(in_browser.recipes[0], task, each, site.zone).tasks}
    reason = "its paging could not be explained"
    is_paged = not watched.has_ended or len(watched.samples) > 1
    for option in fast if site.context.settings.render != "always" else ():
        recipes, unexplained = option.recipes, option.unexplained
        try:
            if wanted <= await _keys_given(site, task, recipes, wanted):
                return [*recipes[:-1], await _with_window(site, task, recipes[-1], listing)]
            reason = "its API gave other entries than the page showed"
        except FetchError as error:
            reason = str(error).rstrip(".")
        reason = with_cause(reason, unexplained)
        log.debug("%s: %s", task.url, reason)
    if is_paged and site.context.settings.render == "auto":
        site.context.note(f"The list at {task.url} stays in the browser: {reason}.")
    return in_browser.recipes


async def learn_cards(site: Site, task: Task, watched: Watched) -> ListRecipe | None:
    """A recipe for the entries that open only when pressed, read from the markup of any page of the list."""
    opening, found = watched.samples[0], watched.readings[0].survey
    if found.pressable <= len(found.entries) + len(found.rows) or not (cards := find_cards(opening.view)):
        return None
    led = await asyncio.gather(*(_pressed(site, task, row, files=True) for row in cards.rows[: _ROWS_PRESSED + 1]))
    return cards.recipe([each for each in led if each], opening.capture.url)


async def learn_list(site: Site, task: Task, watched: Watched) -> list[ListRecipe]:
    """Recipes for each listing that the page's data explains."""
    entries = {entry.url for reading in watched.readings for entry in reading.survey.entries}
    recipes: list[ListRecipe] = []
    listings = await asyncio.to_thread(find_listings, watched.samples, entries)
    for listing in listings:
        led = await _where_entries_lead(site, task, listing)
        links = (
            explain_links(listing, led, watched.samples[0].capture.url)
            if led
            else None
            if listing.title
            else Links("item")
        )
        # Beside a longer list, entries that lead nowhere we know of are only a ranking or a ticker.
        is_main = len(listing.rows) == max(len(each.rows) for each in listings)
        if links or (not led and listing.may_stand_alone and (is_main or not recipes)):
            recipes += await _cheapest(site, replace(task, data=task.data | {"list": {}}), watched, listing, links)
    return recipes
