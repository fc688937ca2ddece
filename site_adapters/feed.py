"""RSS, Atom and JSON Feed. An entry that is only a teaser is completed from its own page."""

import re
from dataclasses import replace

from crawler.errors import AdapterError, FetchError
from crawler.extract.feeds import FeedEntry, read_feed
from crawler.extract.page import Page
from crawler.extract.pictures import PICTURE_FILE
from crawler.extract.survey import survey
from crawler.model import Attachment, Capture, Harvest, Image, Record, Request, Task
from crawler.store.values import digest
from site_adapters._platform import Platform
from site_adapters._records import extract_page, is_empty, record_of

_CUT_OFF = re.compile(
    r"(?:…|\.\.\.)\W{0,3}$|\[(?:…|\.\.\.)\]|(?:read|continue|keep) (?:more|reading|on\b|the (?:full|rest))"
    r"|weiterlesen|lire la suite|leer más|阅读全文|查看全文|続きを読む",
    re.IGNORECASE,
)
# Characters below which a text may be a teaser that does not say so. Some feeds put whole articles in the summary.
_SHORT_CONTENT, _SHORT_SUMMARY = 500, 2000
_DOCUMENT_TYPE = re.compile(r"application/(?:pdf|msword|zip|epub|vnd\.(?:ms-|openxmlformats|oasis))")


class Feed(Platform):
    description = "An RSS, Atom or JSON feed, or a page that names one, with teasers completed"

    async def fetch_start(self, task: Task) -> Capture:
        capture = await self.context.fetcher.get(Request(task.url, headers=task.validators))
        if capture.status == 304 or read_feed(capture):
            return capture
        feeds = survey(Page(capture.html, capture.url), Record(url=capture.url)).feeds
        # Without its headers, or the feed's ETag and date would next be sent to the page.
        return replace(await self.get(feeds[0]), headers={}) if feeds else capture

    def read_start(self, task: Task, capture: Capture) -> Harvest:
        if not (feed := read_feed(capture, zone=self.context.settings.zone)):
            raise AdapterError(f"{task.url} is not a feed, and names none.")
        harvest = Harvest(next=self.list_task(feed.next_url, "start") if feed.next_url else None)
        for entry in feed.entries:
            record = _record(entry, capture.url)
            record.language = record.language or (feed.language or "").partition("-")[0].lower() or None
            if not entry.url:
                harvest.records.append(record)
                continue
            step = "teaser" if _is_teaser(entry, record.text) else "entry"
            stamp = digest(entry.updated or "", record.title or "", record.text)
            given = record.model_dump(mode="json", exclude_defaults=True)
            harvest.tasks.append(item := self.item_task(entry.url, step, stamp, record=given))
            item.published_at = record.published_at
        return harvest

    async def fetch_entry(self, task: Task) -> Capture:
        return Capture(task.url)

    def read_entry(self, task: Task, capture: Capture) -> Harvest:
        return Harvest([Record(**task.data["record"])])

    async def fetch_teaser(self, task: Task) -> Capture:
        try:
            return await self.fetch_page(task)
        except FetchError as error:
            self.context.note(f"Only the feed's teaser was kept: {error}")
            return Capture(task.url, status=410 if error.final else 0)

    def read_teaser(self, task: Task, capture: Capture) -> Harvest:
        record = Record(**task.data["record"])
        if capture.downloads and not capture.html:  # the entry links straight to a file
            download = capture.downloads[0]
            if capture.headers.get("content-type", "").startswith("image/"):
                record.images.append(Image(source_url=task.url, download=download))
            else:
                record.attachments.append(Attachment(source_url=task.url, download=download))
            return Harvest([record])
        article, kind = extract_page(capture, self.context.settings.zone)
        is_less = len(article.text) < len(record.text) / 2 and not (article.images or article.attachments)
        if is_empty(article) or is_less or kind in ("list", "shell"):
            record.complete, record.is_final = False, capture.status != 0
            return Harvest([record])
        return Harvest([_completed(record, article)])


def _record(entry: FeedEntry, feed_url: str) -> Record:
    record = record_of(entry.url or feed_url, entry.title, entry.content_html or entry.summary)
    record.authors = entry.authors
    record.set_published(entry.published)
    for file in entry.enclosures:
        if file.mime_type.startswith("image/") or PICTURE_FILE.search(file.url):
            record.images.append(Image(source_url=file.url))
        elif _DOCUMENT_TYPE.match(file.mime_type) or file.url.lower().endswith(".pdf"):
            record.attachments.append(Attachment(source_url=file.url))
    if not entry.url:
        record.key = digest(entry.title or record.text, entry.published.raw if entry.published else "")
        record.url = next((file.source_url for file in (*record.attachments, *record.images)), feed_url)
    return record


def _is_teaser(entry: FeedEntry, text: str) -> bool:
    return len(text) < (_SHORT_CONTENT if entry.content_html else _SHORT_SUMMARY) or bool(_CUT_OFF.search(text[-250:]))


def _completed(teaser: Record, article: Record) -> Record:
    """The page has the body; the feed is surer of the title, authors and time. Its pictures are mostly thumbnails."""
    stated = ["url", *(name for name in ("title", "authors") if getattr(teaser, name))]
    if teaser.published_at:
        stated += ["published_at", "published_raw", "published_precision", "zone_assumed"]
    files = {"images": article.images or teaser.images, "attachments": article.attachments + teaser.attachments}
    return article.model_copy(update={name: getattr(teaser, name) for name in stated} | files)
