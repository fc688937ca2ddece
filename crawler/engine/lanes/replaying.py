"""Reads an item by a learned recipe, and proves a recipe by doing so on pages that the browser has shown."""

import asyncio
from dataclasses import dataclass, field, replace

from crawler.adapters.generic import Reading, is_file, read_whole
from crawler.adapters.pages import fetch_page, lane_of, map_page, scope_of, with_clicks_made
from crawler.adapters.recipe import PageRecipe
from crawler.channels.document import identify
from crawler.engine.lanes.observing import IsPlainPage, NotAnArticle, is_article, refuse_if_plain
from crawler.engine.lanes.site import Site
from crawler.errors import FetchError
from crawler.fetch.headers import download_name
from crawler.learn.audit import differences, unsigned
from crawler.learn.page import record_of
from crawler.learn.shapes import LINK, surprises
from crawler.learn.study import Sample
from crawler.model import Download, Harvest, Record, Request, Task


@dataclass
class Attempt:
    harvest: Harvest
    doubts: list[str] = field(default_factory=list)
    reading: Reading | None = None
    is_certain: bool = False  # the browser could add nothing: it made this record, or the page has no scripts


def is_passing_fault(error: FetchError) -> bool:
    """As opposed to an answer, which may mean that the recipe is wrong."""
    return type(error) is FetchError and (not error.status or error.status >= 500 or error.status in (408, 429))


def with_cause(refusal: str, unexplained: list[str]) -> str:
    """A replay that was turned down most likely lacked the parts that we could not explain."""
    is_likely = unexplained and "robots.txt" not in refusal
    return f"only its script can make {', '.join(unexplained)} ({refusal})" if is_likely else refusal


async def attempt(site: Site, recipe: PageRecipe, task: Task) -> Attempt:
    capture = await fetch_page(recipe, task, site.context.fetcher, site.caller)
    harvest = Harvest(capture=capture, lane=lane_of(recipe))
    if capture.status == 304:
        return Attempt(harvest)
    if is_file(capture):
        raise NotAnArticle(capture)
    reading = await read_whole(site.context, capture, site.zone) if recipe.is_generic and capture.html else None
    scope = scope_of(recipe, task, capture)
    record = map_page(recipe, task, capture, scope, reading.article if reading else None, site.zone)
    harvest.records = [record]
    is_static = reading is not None and not reading.survey.scripted and not recipe.requests
    result = Attempt(harvest, reading=reading, is_certain=is_static)
    if reading and recipe.has_generic_body and not is_article(task, reading):
        if reading.survey.kind != "shell" and not capture.rendered:
            raise NotAnArticle(capture, reading)
        result.doubts = ["no article"]
        return result
    if reading:
        refuse_if_plain(task, record, reading)
    if recipe.proven:
        result.doubts = [d for d in surprises(recipe, scope, capture, record) if not is_static or d.startswith(LINK)]
    return result


async def as_observed(site: Site, recipe: PageRecipe, sample: Sample) -> Harvest:
    """The sample's own record, from what the browser captured."""
    capture = await with_clicks_made(recipe, sample.task, sample.capture, site.caller)
    record = record_of(recipe, replace(sample, capture=capture), site.zone)
    return Harvest([record], capture=capture, lane="browser" if capture.rendered else "html")


async def replay(site: Site, recipe: PageRecipe, sample: Sample) -> Attempt | str:
    """The sample's item by way of the recipe, or why that does not give what the browser gave."""
    try:
        result = await attempt(site, recipe, replace(sample.task, validators={}))
        (record,) = result.harvest.records
        if wrong := differences(
            (await as_observed(site, recipe, sample)).records[0], record, is_generic=recipe.has_generic_body
        ):
            return f"its {' and '.join(wrong)} came out differently"
        enlarged = {unsigned(url) for url in sample.capture.enlarged.values()}
        if any(call.on_click for call in recipe.requests.values()) and not enlarged <= {
            unsigned(image.source_url) for image in record.images
        }:
            return "its full-size pictures did not come"
        return result if await _downloads_work(site, record, sample) else "its downloads gave other files"
    except (NotAnArticle, IsPlainPage):
        return "no article came"
    except FetchError as error:
        return str(error).rstrip(".")


async def _downloads_work(site: Site, record: Record, sample: Sample) -> bool:
    """Whether the files behind the page's buttons can be had without pressing them. They are kept for the record."""
    pressed = [download.body for download in sample.capture.downloads if download.body]
    unfetched = [file for file in record.attachments if not (file.download and file.download.body)]
    if not pressed or not unfetched:
        return len(record.attachments) >= len(set(pressed))
    requests = [
        f.download.request if f.download else Request(f.source_url, headers={"referer": record.url}) for f in unfetched
    ]
    responses = await asyncio.gather(*(site.context.fetcher.send(request, is_file=True) for request in requests))
    for file, request, response in zip(unfetched, requests, responses, strict=True):
        file.download = Download(request, filename=download_name(response) or file.filename, body=response.body)
    # Some sites stamp each copy, so the bytes need not be the same.
    sizes = [len(response.body) for response in responses if identify(response.body, None)]
    return all(any(abs(size - len(body)) <= len(body) / 50 for size in sizes) for body in pressed)
