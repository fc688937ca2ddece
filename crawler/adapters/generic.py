"""Reads pages that no recipe describes: articles, lists, feeds, sitemaps and bare files."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import unquote, urlsplit

from crawler.adapters.base import Context
from crawler.errors import FetchError
from crawler.extract.article import join_pages, next_page, read_article
from crawler.extract.documents import document_of
from crawler.extract.feeds import read_feed
from crawler.extract.page import Element, Page
from crawler.extract.sitemaps import read_sitemap
from crawler.extract.survey import Survey, survey
from crawler.extract.times import parse_time
from crawler.fetch.fetcher import Visit
from crawler.model import Attachment, Capture, Exchange, Harvest, Image, Record, Request, Step, Task
from crawler.urls import clean_url, resolve, site_of, url_key

MOST_ARTICLE_PAGES = 100
_CONTINUATION, _FRAME = "continuation", "frame"
_BARE = 200  # with less text than this, the article may be in a frame


@dataclass
class Reading:
    article: Record
    survey: Survey
    wanted: Exchange | None  # a further part of the article that has yet to be fetched


def _frames(page: Page) -> list[tuple[Element, str]]:
    """The frames that show another page of the same site."""
    sources = (
        (frame, resolve(page.base_url, frame.get("src") or "about:")) for frame in page.tree.iter("iframe", "frame")
    )
    return [
        (f, url)
        for f, url in sources
        if url and site_of(url) == site_of(page.url) and not document_of(f, page.base_url, "")
    ]


def _with_frames(capture: Capture) -> Page:
    """The page with its fetched frames in place, as the browser's snapshot has them."""
    page = Page(capture.html, capture.url)
    fetched = {exchange.request.url: exchange.data for exchange in capture.exchanges if exchange.name == _FRAME}
    for frame, url in _frames(page) if fetched else ():
        if fetched.get(url) and (body := Page(fetched[url], url).tree.find("body")) is not None:
            body.make_links_absolute(url, handle_failures="ignore")
            body.tag, body.tail = "div", frame.tail
            frame.getparent().replace(frame, body)
    return page


def read_document(capture: Capture, zone: str | None) -> Reading:
    pages = [_with_frames(capture)]
    pages += [Page(e.data, e.request.url) for e in capture.exchanges if e.name == _CONTINUATION]
    articles = [read_article(page, captured_at=capture.captured_at, zone=zone) for page in pages]
    found = survey(pages[0], articles[0], captured_at=capture.captured_at, zone=zone)
    article = join_pages(articles) if len(pages) > 1 else articles[0]
    parts = [exchange.request.url for exchange in capture.exchanges if exchange.name in (_FRAME, _CONTINUATION)]
    files = [
        url for asset in (*article.images, *article.attachments) for url in (asset.source_url, *asset.fallback_urls)
    ]
    own = set(map(url_key, [capture.url, *parts, *files]))
    found.links = [link for link in found.links if url_key(link) not in own]
    is_bare = len(article.text) < _BARE and found.kind != "list" and not capture.rendered
    further = [(url, _FRAME) for _, url in _frames(pages[0])] if is_bare else []
    further += [(url, _CONTINUATION)] if found.kind == "article" and (url := next_page(pages[-1]) or "") else []
    wanted = (Exchange(Request(url), "", name=name) for url, name in further if url_key(url) not in own)
    return Reading(article, found, next(wanted, None) if len(parts) < MOST_ARTICLE_PAGES else None)


async def read_whole(context: Context, capture: Capture, zone: str | None) -> Reading:
    """As `read_document`, in a worker. An article's frames and further pages are fetched, and kept in its capture."""
    while True:
        parts = [exchange for exchange in capture.exchanges if exchange.name in (_FRAME, _CONTINUATION)]
        slim = Capture(capture.url, capture.html, parts, captured_at=capture.captured_at, rendered=capture.rendered)
        reading = await context.offload(read_document, slim, zone)
        if not (part := reading.wanted):
            return reading
        fetcher, request = context.fetcher, Request(part.request.url, headers={"referer": capture.url})
        try:
            part.data = (await (fetcher.render(Visit(request.url)) if capture.rendered else fetcher.get(request))).html
        except FetchError as error:
            if part.name != _FRAME or not error.final:
                raise
        capture.exchanges.append(part)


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
