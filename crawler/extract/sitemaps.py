"""Sitemaps and sitemap indexes, as XML or as plain lists of addresses."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import unescape

from crawler.errors import OverLimit
from crawler.model import Capture
from crawler.urls import resolve, url_key

MAX_ENTRIES = 500_000  # ten times what the protocol allows, because sites do overstep it

_ROOT = re.compile(r"(?:[^<]++|<\?[^>]*+>|<!--.*?-->|<!DOCTYPE[^>]*+>)*+<([\w.-]++:)?(?:urlset|sitemapindex)\b", re.S)
_TEXT = r"(?:<!\[CDATA\[([^<]*?)\]\]>|([^<]*+))"
_ADDRESS = re.compile(r"https?://\S+")


@dataclass(frozen=True, slots=True)
class Location:
    url: str
    lastmod: str | None = None


@dataclass(slots=True)
class Sitemap:
    pages: list[Location] = field(default_factory=list)
    sitemaps: list[Location] = field(default_factory=list)


def read_sitemap(capture: Capture) -> Sitemap | None:
    """None when the capture is not a sitemap. Raises OverLimit past MAX_ENTRIES."""
    text = capture.html or (capture.data if isinstance(capture.data, str) else "")
    text = capture.source or text  # a browser shows XML through a viewer of its own
    root = _ROOT.match(text[:10_000])
    entries = _xml_entries(text, root[1] or "") if root else _text_entries(text)
    sitemap, seen = Sitemap(), {url_key(capture.url)}
    for count, (kind, address, lastmod) in enumerate(entries):
        if count >= MAX_ENTRIES:
            raise OverLimit(f"The sitemap {capture.url} has more than {MAX_ENTRIES:,} entries.")
        url = resolve(capture.url, address) if address else None
        if url and (key := url_key(url)) not in seen:
            seen.add(key)
            (sitemap.pages if kind == "url" else sitemap.sitemaps).append(Location(url, lastmod))
    return sitemap if root or sitemap.pages else None


def _xml_entries(text: str, prefix: str) -> Iterator[tuple[str, str, str | None]]:
    """Scanned, not parsed: a recovering XML parser drops part of each address that has a bare `&`.

    Only tags with the root's own prefix count, which leaves out `image:loc` and its like.
    """
    tags = re.compile(
        rf"<!--.*?(?:-->|\Z)|<(/?){re.escape(prefix)}(url|sitemap|loc|lastmod)(?:\s[^<>]*+)?>\s*+{_TEXT}", re.S
    )
    fields: dict[str, str] = {}
    for match in tags.finditer(text):
        closing, name, literal, escaped = match.groups()
        if name in ("url", "sitemap"):
            if closing:
                yield name, fields.get("loc", ""), fields.get("lastmod") or None
            fields = {}
        elif name and not closing:
            fields.setdefault(name, (literal or _unescape(escaped or "")).strip())


def _unescape(text: str) -> str:
    """Only whole entities: `&copy=1` in an address is a parameter."""
    return re.sub(r"&#?\w{1,8};", lambda entity: unescape(entity[0]), text)


def _text_entries(text: str) -> Iterator[tuple[str, str, None]]:
    if _ADDRESS.match(text[:1000].lstrip("\ufeff \t\r\n")):
        lines = [line.strip() for line in text.lstrip("\ufeff").splitlines() if line.strip()]
        addresses = [line for line in lines if _ADDRESS.fullmatch(line)]
        if len(addresses) * 2 > len(lines):
            yield from (("url", address, None) for address in addresses)
