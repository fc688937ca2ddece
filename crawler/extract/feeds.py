"""RSS, Atom and JSON Feed, as one list of entries."""

import re
from dataclasses import dataclass, field
from html import escape
from io import BytesIO

from crawler.extract.authors import split_authors
from crawler.extract.page import parse_html, squeeze
from crawler.extract.times import parse_time
from crawler.model import Capture, Json, Moment
from crawler.urls import resolve

_ROOT = re.compile(
    r"(?:[^<]++|<\?[^>]*+>|<!--.*?-->|<!DOCTYPE[^>\[]*+(?:\[.*?\]\s*)?>)*+<(?:\w+:)?(?:rss|feed|RDF)[\s>]", re.DOTALL
)
_ESCAPED_OR_BARE = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!#?\w{1,32};)", re.DOTALL)
_ADDRESS = re.compile(r"https?://\S+|/\S*")


@dataclass(frozen=True, slots=True)
class Enclosure:
    url: str
    mime_type: str = ""


@dataclass(slots=True)
class FeedEntry:
    url: str | None  # None for an entry with no page of its own
    title: str | None = None
    authors: list[str] = field(default_factory=list)
    published: Moment | None = None
    updated: str | None = None  # as written; it serves only to notice a change
    content_html: str = ""  # not sanitised
    summary: str = ""  # HTML too
    enclosures: list[Enclosure] = field(default_factory=list)


@dataclass(slots=True)
class Feed:
    title: str | None
    entries: list[FeedEntry]
    next_url: str | None = None
    language: str | None = None


def read_feed(capture: Capture, *, zone: str | None = None) -> Feed | None:
    """None when the capture is not a feed. `zone` is for times that name none."""
    text = capture.source or capture.html  # a browser shows XML through a viewer of its own
    if root := _ROOT.match(text[:10_000]):
        # The prolog is left out, and with it any entities that the document defines.
        return _xml_feed(text[text.rfind("<", 0, root.end()) :], _Fields(capture, zone))
    match capture.data:
        case {"version": str(version), "items": list()} if "jsonfeed.org" in version:
            return _json_feed(capture.data, _Fields(capture, zone))
        case _:
            return None


@dataclass(frozen=True, slots=True)
class _Fields:
    """Reads single values, whatever type the feed gave them."""

    capture: Capture
    zone: str | None

    def url(self, link: Json) -> str | None:
        return resolve(self.capture.url, link) if _text(link) else None

    def page(self, link: Json, identifier: Json) -> str | None:
        return self.url(link) or (self.url(identifier) if _ADDRESS.fullmatch(_text(identifier)) else None)

    def time(self, value: Json) -> Moment | None:
        return parse_time(value, now=self.capture.captured_at, zone=self.zone) if _text(value) else None

    def enclosures(self, files: Json, address: str, kind: str) -> list[Enclosure]:
        found = {url: _text(file.get(kind)) for file in _objects(files) if (url := self.url(file.get(address)))}
        return [Enclosure(url, mime_type) for url, mime_type in found.items()]


def _text(value: Json) -> str:
    return value.strip() if isinstance(value, str) else ""


def _objects(values: Json) -> list[dict[str, Json]]:
    return [value for value in values if isinstance(value, dict)] if isinstance(values, list) else []


def _names(people: Json) -> list[str]:
    return list(dict.fromkeys(name for person in _objects(people) for name in split_authors(_text(person.get("name")))))


def _xml_feed(text: str, fields: _Fields) -> Feed | None:
    import feedparser

    # After one bare ampersand feedparser falls back to a loose parser, which reads `&copy=1` in a link as a sign.
    text = _ESCAPED_OR_BARE.sub(lambda match: match[1] or "&amp;", text)
    parsed = feedparser.parse(
        BytesIO(text.encode(errors="replace")),  # bytes alone would be taken for a file name
        response_headers={"content-type": "application/xml; charset=utf-8"},
        sanitize_html=False,
        resolve_relative_uris=False,
    )
    if not parsed.get("version") and not parsed.entries:
        return None
    head = parsed.feed
    later = [link.get("href") for link in head.get("links", []) if link.get("rel") in ("next", "prev-archive")]
    inherited = _names(head.get("authors")) if parsed.get("version", "").startswith("atom") else []
    entries = [_xml_entry(dict(entry), inherited, fields) for entry in parsed.entries]
    return Feed(_title(head), entries, fields.url(later[0]) if later else None, head.get("language"))


def _xml_entry(entry: dict[str, Json], inherited_authors: list[str], fields: _Fields) -> FeedEntry:
    links = _objects(entry.get("links"))
    pages = [link.get("href") for link in links if link.get("rel") == "alternate"]
    files = [link for link in links if link.get("rel") == "enclosure"]
    files += [{"href": media.get("url"), "type": media.get("type")} for media in _objects(entry.get("media_content"))]
    return FeedEntry(
        url=fields.page(entry.get("link") if pages else None, entry.get("id") if entry.get("link") else None),
        title=_title(entry),
        authors=_names(entry.get("authors")) or inherited_authors,
        published=fields.time(entry.get("published") or entry.get("updated")),
        updated=entry.get("updated"),
        content_html=max(map(_markup, entry.get("content", [])), key=len, default=""),
        summary=_markup(entry.get("summary_detail", {})),
        enclosures=fields.enclosures(files, "href", "type"),
    )


def _markup(detail: dict[str, Json]) -> str:
    value = _text(detail.get("value"))
    return _paragraphs(value) if detail.get("type") == "text/plain" else value


def _paragraphs(text: str) -> str:
    return "".join(f"<p>{escape(part.strip())}</p>" for part in re.split(r"\n\s*\n", text) if part.strip())


def _title(item: dict[str, Json]) -> str | None:
    return squeeze(parse_html(f"<body>{_markup(item.get('title_detail', {}))}").text_content()) or None


def _json_feed(data: dict[str, Json], fields: _Fields) -> Feed:
    def authors(owner: dict[str, Json]) -> list[str]:
        return _names(owner.get("authors") or [owner.get("author")])

    entries = [
        FeedEntry(
            url=fields.page(item.get("url"), item.get("id")),
            title=_text(item.get("title")) or None,
            authors=authors(item) or authors(data),
            published=fields.time(item.get("date_published")),
            updated=_text(item.get("date_modified")) or None,
            content_html=_text(item.get("content_html")) or _paragraphs(_text(item.get("content_text"))),
            summary=_paragraphs(_text(item.get("summary"))),
            enclosures=fields.enclosures(item.get("attachments"), "url", "mime_type"),
        )
        for item in _objects(data["items"])
    ]
    title, language = _text(data.get("title")) or None, _text(data.get("language")) or None
    return Feed(title, entries, fields.url(data.get("next_url")), language)
