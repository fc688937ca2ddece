"""Makes samples: one item as a person would see it, with everything that its page fetched."""

from dataclasses import replace

from crawler.adapters.content import add_linked_documents, own_links
from crawler.adapters.generic import Reading, is_file, read_whole
from crawler.adapters.pages import has_page
from crawler.adapters.routes import route_of
from crawler.engine.lanes.site import Site
from crawler.errors import FetchError
from crawler.extract.page import Page
from crawler.extract.survey.links import is_safe_to_open
from crawler.fetch.fetcher import Visit
from crawler.learn.rows import row_sample, way_in
from crawler.learn.study import Sample
from crawler.learn.view import View, fold
from crawler.model import Capture, Record, Request, Step, Task

_LONGEST_PLAIN_PAGE = 2500
_ROUTES_TRIED = 8
_MEDIA = ("image/", "audio/", "video/")


class NotAnArticle(Exception):
    """The address is a list, a file or something else. `capture` is how it was served."""

    def __init__(self, capture: Capture, reading: Reading | None = None) -> None:
        self.capture, self.reading = capture, reading
        self.is_dead_end = reading is not None and reading.survey.kind != "list"


class IsPlainPage(Exception):
    """The page has a little text, but no date, and no list names it."""

    def __init__(self, links: list[str]) -> None:
        super().__init__("It is short and undated, and no list names it.")
        self.links = links


def refuse_if_plain(task: Task, record: Record, reading: Reading) -> None:
    is_asked_for = task.kind == "item" or task.data.get("start") or task.data.get("is_wanted")
    if not (is_asked_for or record.published_at or record.attachments or len(record.text) > _LONGEST_PLAIN_PAGE):
        raise IsPlainPage(reading.survey.links)


def is_article(task: Task, reading: Reading) -> bool:
    """A list's word counts for something: what it names, and the page then heads, is an item."""
    kind, article = reading.survey.kind, reading.article
    if kind in ("article", "shell"):
        return kind == "article"
    is_as_listed = "item" in task.data and fold(task.data.get("title", "?")) == fold(article.title or "")
    has_content = bool(article.text or article.images or article.attachments)
    return is_as_listed and (kind == "other" or len(article.text) > 500) and has_content


def view_of(capture: Capture, seen: Record) -> View:
    page = Page(capture.html, capture.url)
    return View([page.tree], page.base_url, seen)


def steps_of(data: list[dict[str, str]]) -> tuple[Step, ...]:
    return tuple(Step(**step) for step in data)  # type: ignore[arg-type]


async def observe(site: Site, task: Task) -> Sample:
    return await (_observe_page if has_page(task) else _observe_row)(site, task)


async def _observe_page(site: Site, task: Task) -> Sample:
    context = site.context
    served = capture = await context.fetcher.get(Request(task.url))
    if is_file(served) or not served.html:
        raise NotAnArticle(served)
    as_served = reading = await read_whole(context, served, site.zone)
    if context.settings.render == "always" or reading.survey.scripted:
        capture = await context.fetcher.render(Visit(task.url, thorough=True, downloads=True))
        reading = await read_whole(context, capture, site.zone)
    if not is_article(task, reading):
        raise NotAnArticle(served, reading)
    refuse_if_plain(task, reading.article, reading)
    routes = await _document_routes(site, reading.article)
    for article in (reading.article, as_served.article):
        add_linked_documents(article, routes)
    text = fold(as_served.article.text)
    shown = [fold(line) for line in reading.article.text.splitlines()]
    is_whole = sum(len(line) for line in shown if line in text) >= 0.9 * sum(map(len, shown))
    is_served = is_whole and is_article(task, as_served)
    return Sample(task, capture, view_of(capture, reading.article), as_served.article if is_served else None, routes)


async def _document_routes(site: Site, article: Record) -> list[str]:
    """A link need not say that it leads to a file, so one of each kind in the body is tried."""
    links = {route_of(link): link for link in own_links(article) if is_safe_to_open(link)}
    for route, link in [(route, link) for route, link in links.items() if route not in site.is_document][
        :_ROUTES_TRIED
    ]:
        try:
            capture = await site.context.fetcher.get(Request(link, headers={"referer": article.url}))
        except FetchError as error:
            if not error.final and (error.status or 500) >= 500:
                raise
            continue
        site.is_document[route] = is_file(capture) and not capture.headers.get("content-type", "").startswith(_MEDIA)
    return [route for route in links if site.is_document.get(route)]


async def _observe_row(site: Site, task: Task) -> Sample:
    """The list is brought to the item's row, and then once more to press it."""
    fetcher, title = site.context.fetcher, task.data.get("title")
    if not title or task.data.get("is_twin"):
        raise FetchError(f"An entry of {task.url} cannot be told from the others on the page.")
    visit = Visit(task.url, (*steps_of(task.data["row_of"]["steps"]), Step("seek", f"text={title}")))
    before = await fetcher.render(visit)
    step = way_in(view_of(before, Record(url=task.url)), title)
    after = await fetcher.render(replace(visit, steps=(*visit.steps, step))) if step else before
    return row_sample(task, before, after)
