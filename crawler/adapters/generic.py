"""Reads pages that no recipe describes: articles, lists, feeds, sitemaps and bare files."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import unquote, urlsplit

from crawler.adapters.base import Context
from crawler.extract.article import join_pages, next_page, read_article
from crawler.extract.feeds import read_feed
from crawler.extract.page import Page
from crawler.extract.sitemaps import read_sitemap
from crawler.extract.survey import Survey, survey
from crawler.extract.times import parse_time
from crawler.fetch.fetcher import Visit
from crawler.model import Attachment, Capture, Exchange, Harvest, Image, Record, Request, Step, Task
from crawler.urls import clean_url, url_key

MOST_ARTICLE_PAGES = 100
_CONTINUATION = "continuation"


@dataclass
class Reading:
    article: Record
    survey: Survey
    next_page: str | None


def read_document(capture: Capture, zone: str | None, page: Page | None = None) -> Reading:
    page = page or Page(capture.html, capture.url)
    article = read_article(page, captured_at=capture.captured_at, zone=zone)
    found = survey(page, article, captured_at=capture.captured_at, zone=zone)
    pages, articles = [page], [article]
    for exchange in capture.exchanges:
        if exchange.name == _CONTINUATION:
            pages.append(Page(exchange.data, exchange.request.url))
            articles.append(read_article(pages[-1], captured_at=capture.captured_at, zone=zone))
    own = {url_key(each.url) for each in pages}
    found.links = [link for link in found.links if url_key(link) not in own]
    following = next_page(pages[-1]) if found.kind == "article" else None
    is_new = following and url_key(following) not in own and len(pages) < MOST_ARTICLE_PAGES
    return Reading(join_pages(articles) if len(pages) > 1 else article, found, following if is_new else None)


async def read_whole(context: Context, capture: Capture, zone: str | None) -> Reading:
    """As `read_document`, in a worker. An article's further pages are fetched and kept in its capture."""
    while True:
        documents = [exchange for exchange in capture.exchanges if exchange.name == _CONTINUATION]
        slim = Capture(capture.url, capture.html, documents, captured_at=capture.captured_at)
        reading = await context.offload(read_document, slim, zone)
        if not (url := reading.next_page):
            return reading
        fetcher = context.fetcher
        further = await (fetcher.render(Visit(url)) if capture.rendered else fetcher.get(Request(url)))
        capture.exchanges.append(Exchange(Request(url), further.html, name=_CONTINUATION))


def is_file(capture: Capture) -> bool:
    return bool(capture.downloads) and not capture.html and not capture.exchanges


def file_record(task: Task, capture: Capture, zone: str | None) -> Record:
    """An address that turned out to be a file is a record, with what its list said about it."""
    download = capture.downloads[0]
    name = download.filename or unquote(urlsplit(task.url).path.rpartition("/")[2])
    record = Record(url=clean_url(task.url), title=task.data.get("title") or name or None)
    record.set_published(parse_time(task.data.get("published", ""), now=capture.captured_at, zone=zone))
    if capture.headers.get("content-type", "").startswith("image/"):
        record.images = [Image(source_url=task.url, download=download)]
    else:
        record.attachments = [Attachment(source_url=task.url, filename=download.filename, download=download)]
    return record


def entry_tasks(found: Survey) -> list[Task]:
    tasks = []
    for entry in found.entries:
        data = {"title": entry.title} | ({"published": entry.published.raw} if entry.published else {})
        tasks.append(Task(entry.url, "item", data, published_at=entry.published.utc if entry.published else None))
    return tasks


def listed(capture: Capture, found: Survey) -> Harvest:
    """What a list page's markup lists."""
    harvest = Harvest(found.rows, entry_tasks(found), is_list=True, capture=capture)
    harvest.lane = "browser" if capture.rendered else "html"
    times = [*filter(None, [task.published_at for task in harvest.tasks] + [row.published_at for row in found.rows])]
    harvest.newest_first = is_descending(times)
    return harvest


def is_descending(times: list[datetime]) -> bool:
    """Judged from the middle down, because the top of a list may be pinned."""
    return len(times) < 2 or times[len(times) // 2 - 1] >= times[-1]


def read_index(capture: Capture, zone: str | None) -> Harvest | None:
    """The entries of a sitemap or a feed, or None if the capture is neither."""
    if sitemap := read_sitemap(capture):
        tasks = [Task(each.url, "list", {"index": True}, stamp=each.lastmod) for each in sitemap.sitemaps]
        tasks += [Task(each.url, "page", {"indexed": True}, stamp=each.lastmod) for each in sitemap.pages]
        return Harvest(tasks=tasks, is_list=True, newest_first=False, capture=capture)
    if feed := read_feed(capture, zone=zone):
        tasks = [
            Task(
                e.url,
                "item",
                {"title": e.title or ""},
                stamp=e.updated,
                published_at=e.published.utc if e.published else None,
            )
            for e in feed.entries
            if e.url
        ]
        return Harvest(tasks=tasks, is_list=True, capture=capture)
    return None


async def linked_pages(
    context: Context,
    url: str,
    zone: str | None,
    *,
    render: bool,
    steps: tuple[Step, ...] = (),
    advance: Step | None = None,
) -> AsyncGenerator[tuple[Capture, Survey], None]:
    """Each page of a list, by its own links and, in the browser, by scrolling and pressing."""
    waiting, known = [url], {url_key(url)}
    while waiting:
        address = waiting.pop(0)
        async with aclosing(_captures(context, Visit(address, steps, advance=advance), render)) as captures:
            async for capture in captures:
                found = (
                    await context.offload(
                        read_document, Capture(capture.url, capture.html, captured_at=capture.captured_at), zone
                    )
                ).survey
                yield capture, found
                known.add(url_key(capture.url))
                further = [link for link in found.next_pages if url_key(link) not in known]
                known.update(map(url_key, further))
                waiting += further
        steps = ()


async def _captures(context: Context, visit: Visit, render: bool) -> AsyncGenerator[Capture, None]:
    if not render:
        yield await context.fetcher.get(Request(visit.url))
        return
    async with aclosing(context.fetcher.walk(visit)) as captures:
        async for capture in captures:
            yield capture


async def without_repeats(harvests: AsyncGenerator[Harvest, None]) -> AsyncGenerator[Harvest, None]:
    """A growing page shows its old entries again; each is passed on once, and a page with none is dropped."""
    seen: set[str] = set()
    is_first = True
    async with aclosing(harvests):
        async for harvest in harvests:
            harvest.tasks = list({task.key: task for task in harvest.tasks if task.key not in seen}.values())
            harvest.records = [record for record in harvest.records if (record.key or record.url) not in seen]
            seen.update([task.key for task in harvest.tasks], [record.key or record.url for record in harvest.records])
            if is_first or harvest.tasks or harvest.records or harvest.cut_short:
                yield harvest
            is_first = False
