"""Runs a page recipe: gets an item's Capture by the recipe's lane, and maps it to a Record."""

from dataclasses import replace

from crawler.adapters.caller import Caller
from crawler.adapters.calls import build_requests
from crawler.adapters.content import fill_content, plain
from crawler.adapters.expressions import Scope, as_list, evaluate, first
from crawler.adapters.recipe import Call, PageRecipe
from crawler.adapters.scope import bind, given_scope
from crawler.extract.authors import split_authors
from crawler.extract.language import guess_language
from crawler.extract.times import default_zone, parse_time
from crawler.fetch.fetcher import Fetcher, Visit
from crawler.model import Capture, Json, Lane, Moment, Record, Request, Task
from crawler.urls import clean_url


def has_page(task: Task) -> bool:
    """False for an item that is only a row of its list."""
    return "row_of" not in task.data


def lane_of(page: PageRecipe) -> Lane:
    return "browser" if page.render else "html" if page.needs_document and not page.requests else "api"


async def fetch_page(page: PageRecipe, task: Task, fetcher: Fetcher, caller: Caller) -> Capture:
    if page.render:
        presses = page.render == "thorough" or any(part.builtin == "downloads" for part in page.content)
        needs_dom = page.is_generic or "document" in page.names
        visit = Visit(
            task.url, tuple(page.steps), page.render == "thorough", presses, page.render == "in_app", needs_dom
        )
        capture = await fetcher.render(visit)
        if not visit.thorough and _lacks_an_answer(page, task, capture):
            capture = await fetcher.render(replace(visit, thorough=True, downloads=True))
        return await with_clicks_made(page, task, capture, caller)
    capture = Capture(task.url)
    if page.needs_document and has_page(task):
        capture = await fetcher.get(Request(task.url, headers={} if page.requests else task.validators))
    if page.requests:
        capture.exchanges += await caller.call_all(page.requests, given_scope(page.match, task, capture), capture.url)
        capture.headers = {}  # the document's validators say nothing about the data
    return capture


def _lacks_an_answer(page: PageRecipe, task: Task, capture: Capture) -> bool:
    """Whether the page's data calls for a request that it makes only once a reader scrolls or opens something."""
    scope = scope_of(page, task, capture)
    awaited = (
        call
        for name, call in page.requests.items()
        if not (call.shared or call.on_click or call.optional or scope[name] is not None)
    )
    return any(build_requests(call, scope, capture.url) for call in awaited)


async def with_clicks_made(page: PageRecipe, task: Task, capture: Capture, caller: Caller) -> Capture:
    """A rendered page has made its own requests. Those that wait for a click are ours to make, with their tokens."""
    waiting = [call for call in page.requests.values() if call.on_click]
    waiting += [part.file for part in page.content if isinstance(part.file, Call)]
    names = {name for call in waiting for name in call.names}
    calls = {name: call for name, call in page.requests.items() if call.on_click or (call.shared and name in names)}
    if not calls:
        return capture
    made = await caller.call_all(calls, scope_of(page, task, capture), capture.url)
    return replace(capture, exchanges=[exchange for exchange in capture.exchanges if not exchange.on_click] + made)


def scope_of(page: PageRecipe, task: Task, capture: Capture) -> Scope:
    scope = bind(page.requests, given_scope(page.match, task, capture), capture)
    if isinstance(scope["item"], str) and not has_page(task):
        scope["document"] = scope["item"]
    return scope


def names_of(value: Json) -> list[str]:
    return list(dict.fromkeys(name for member in as_list(value) for name in split_authors(plain(member))))


def moment_of(value: Json, capture: Capture, zone: str | None, language: str | None = None) -> Moment | None:
    value = first(value)
    if not isinstance(value, str | int | float) or not value:
        return None
    zone = zone or default_zone(capture.url, language)
    raw = plain(value) if isinstance(value, str) else value
    return parse_time(raw, now=capture.captured_at, zone=zone, language=language)


def map_page(
    page: PageRecipe, task: Task, capture: Capture, scope: Scope, generic: Record | None, zone: str | None
) -> Record:
    """`generic` is what generic extraction found; it stands in for whatever the recipe leaves out."""
    fields = page.fields
    record = generic.model_copy() if generic else Record(url=clean_url(capture.url if capture.html else task.url))
    fill_content(record, page, scope, capture, generic)
    if title := first(evaluate(fields.title or "", scope)):
        record.title = plain(title)
    record.authors = names_of(evaluate(fields.authors or "", scope)) or (record.authors if fields.authors != "" else [])
    language = first(evaluate(fields.language, scope))
    record.language = (
        str(language) if language else record.language or guess_language(record.text or record.title or "")
    )
    record.set_published(moment_of(evaluate(fields.published or "", scope), capture, zone, record.language))
    if category := first(evaluate(fields.category, scope)):
        record.category = plain(category)
    record.extra = record.extra | {name: evaluate(expression, scope) for name, expression in fields.extra.items()}
    if not has_page(task):
        record.key, record.url = task.key, _lasting_address(page, record) or clean_url(task.url)
    return record


def _lasting_address(page: PageRecipe, record: Record) -> str | None:
    if not record.attachments:
        return record.images[0].source_url if record.images else None
    file = record.attachments[0]
    is_ticketed = any(call.on_click for call in page.requests.values())
    return None if is_ticketed or (file.download and file.download.request.method != "GET") else file.source_url
