"""An article out of a page that no adapter describes."""

from datetime import datetime

from crawler.extract.authors import split_authors
from crawler.extract.content import render
from crawler.extract.language import guess_language
from crawler.extract.page import Page, decode_html, squeeze
from crawler.extract.times import default_zone, find_times, parse_time
from crawler.model import Record
from crawler.urls import clean_url


def extract_article(
    html: str | bytes, url: str, *, captured_at: datetime | None = None, zone: str | None = None
) -> Record:
    """The article in a document. Nothing is fetched, so its pictures and attachments stay pending."""
    page = Page(decode_html(html) if isinstance(html, bytes) else html, url)
    return read_article(page, captured_at=captured_at, zone=zone)


def read_article(page: Page, *, captured_at: datetime | None = None, zone: str | None = None) -> Record:
    headline = next(page.tree.iter("h1"), None)
    root = page.tree if headline is None else headline.getparent()
    bylines = root.xpath("./*[@class='byline' or @class='meta' or @class='info']")
    body = render([root], page.base_url, {headline, *bylines, *root.iter("aside", "nav", "footer")})
    record = Record(url=clean_url(page.url), text=body.text, markdown=body.markdown, crawled_at=captured_at)
    record.images, record.attachments, record.language = body.images, body.attachments, guess_language(body.text)
    record.title = None if headline is None else squeeze(headline.text_content())
    zone = zone or default_zone(page.url, record.language)
    for byline in bylines[:1]:
        text = byline.text_content()
        times = find_times(text, now=captured_at, zone=zone)
        stated = byline.xpath("string(.//time/@datetime)")
        record.set_published(parse_time(stated, zone=zone) or next(iter(times), None))
        record.authors = split_authors(text.replace(times[0].raw if times else "", "").strip(" ·"))
    return record


def next_page(page: Page) -> str | None:
    return None


def join_pages(records: list[Record]) -> Record:
    return records[0]
