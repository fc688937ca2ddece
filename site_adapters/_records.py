"""Making records, for the platform adapters."""

from collections.abc import Callable, Sequence

from crawler.extract.article import read_article
from crawler.extract.content import read_html, render
from crawler.extract.language import guess_language
from crawler.extract.markdown import destination
from crawler.extract.page import Page, parse_html, squeeze
from crawler.extract.survey import Kind, survey
from crawler.model import Capture, Image, Record


def plain(html: str | None) -> str:
    """A title or caption, without its markup."""
    return squeeze(read_html(html, "").text) if html else ""


def record_of(url: str, title: str | None, html: str, furniture: Sequence[str] = ()) -> Record:
    """`furniture` names the classes of the parts that are not content."""
    body = parse_html(f"<body>{html}")
    content = render([body], url, {part: [] for name in furniture for part in body.find_class(name)})
    return Record(
        url=url,
        title=title or None,
        language=guess_language(content.text),
        text=content.text,
        markdown=content.markdown,
        images=content.images,
        attachments=content.attachments,
    )


def is_empty(record: Record) -> bool:
    return not (record.text or record.images or record.attachments)


def extract_page(capture: Capture, zone: str | None = None) -> tuple[Record, Kind]:
    """What generic extraction makes of a page, and what kind of page it takes it for."""
    page = Page(capture.html, capture.url)
    record = read_article(page, captured_at=capture.captured_at, zone=zone)
    return record, survey(page, record, zone=zone).kind


def use_originals(record: Record, originals_of: Callable[[Image], Sequence[str]]) -> None:
    """Ask first for the addresses that `originals_of` gives. The copies in the body are left to fall back on."""
    pictures: dict[str, Image] = {}
    for image in record.images:
        shown = image.source_url
        image.source_url, *image.fallback_urls = dict.fromkeys([*originals_of(image), shown, *image.fallback_urls])
        image.own_page = image.own_page if image.source_url == shown else None
        record.markdown = record.markdown.replace(destination(shown), destination(image.source_url))
        first = pictures.setdefault(image.source_url, image)  # a featured picture is often in the body too
        first.alt, first.caption = first.alt or image.alt, first.caption or image.caption
        first.credit = first.credit or image.credit
    record.images = list(pictures.values())
