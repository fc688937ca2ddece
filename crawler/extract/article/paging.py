"""Articles that run over several pages."""

import re
from itertools import dropwhile
from typing import NamedTuple, TypeVar
from urllib.parse import urlsplit

from crawler.extract.page import Element, Page, squeeze
from crawler.model import Asset, Record
from crawler.urls import clean_url, resolve, site_of

AssetT = TypeVar("AssetT", bound=Asset)

_NEXT_PAGE = re.compile(
    r"next page|nächste seite|page suivante|página siguiente|pagina successiva|下一?[页頁]|次のページ", re.I
)
_NEXT = re.compile(r"\W*(?:next|weiter|suivant|siguiente|continue|次へ|[>›»→])\W*", re.I)
_PAGE_PARAMETER = re.compile(r"(?:page|paged|pg|pn|seite|pagina|page_?(?:no|num|number|index))=(\d{1,3})", re.I)
_PAGE_IN_PATH = re.compile(r"([/_,-](?:(?:page|seite|p)[/_-]?)?)(\d{1,2})$", re.I)
_EXTENSION = re.compile(r"(?:/index)?\.\w{2,5}$|/$")


class _Reading(NamedTuple):
    stem: str
    number: int | None
    mark: str  # "page" where the address names the number as one, or else the character before it


def next_page(page: Page) -> str | None:
    """This same article's next page: a link to this address with the following page number."""
    here = _readings(page.url)
    for link in page.tree.iter("a", "link"):
        href = link.get("href", "")
        if "#comment" in href or not (kind := _kind_of(link)) or not (url := resolve(page.base_url, href)):
            continue
        if any(_follows(there, own, kind) for there in _readings(url)[1:] for own in here):
            return url
    return None


def _follows(there: _Reading, here: _Reading, kind: str) -> bool:
    if there.stem != here.stem:
        return False
    if there.mark == "-" and kind == "next":  # as in a series, or a second article with the same slug
        return False
    if here.number is None:
        return there.number == 2 or (there.number == 1 and there.mark == "_")  # some systems count on from zero
    # From /news/7 to /news/8 is another article, because the stem names none.
    return there.number == here.number + 1 and (there.mark == "page" or _names_article(there.stem))


def _kind_of(link: Element) -> str | None:
    label = squeeze(link.text_content())
    names = f"{label} {link.get('title', '')} {link.get('aria-label', '')}"
    if re.fullmatch(r"\W*\d\d?\W*", label) or (len(label) < 40 and _NEXT_PAGE.search(names)):
        return "page"
    return "next" if "next" in link.get("rel", "") or _NEXT.fullmatch(label) else None


def _readings(url: str) -> list[_Reading]:
    """The ways to read an address. In the first, it has no page number."""
    parts = urlsplit(clean_url(url))
    path = site_of(url) + _EXTENSION.sub("", parts.path)
    pairs = sorted(filter(None, parts.query.split("&")))

    def stem(path: str, without: str = "") -> str:
        return f"{path}?{'&'.join(pair for pair in pairs if pair != without)}#{parts.fragment}"

    readings = [_Reading(stem(path), None, "")]
    for pair in filter(None, map(_PAGE_PARAMETER.fullmatch, pairs)):
        readings.append(_Reading(stem(path, pair[0]), int(pair[1]), "page"))
    if match := _PAGE_IN_PATH.search(path):
        mark = match[1] if len(match[1]) == 1 else "page"
        readings.append(_Reading(stem(path[: match.start()].removesuffix("/index")), int(match[2]), mark))
    return readings


def _names_article(stem: str) -> bool:
    """Whether the last part of a path is an article's own id or slug, as opposed to a section or a date."""
    last = stem.partition("?")[0].partition("/")[2].rpartition("/")[2]
    is_date = re.search(r"(?:19|20)\d\d-?(?:[01]\d-?(?:[0-3]\d)?)?$", last)
    return not is_date and bool(re.search(r"\d{3}|\w-\w+-\w", last))


def join_pages(records: list[Record]) -> Record:
    """One record from an article's pages, in order. What every page repeats, such as the summary, appears once."""
    first = records[0]
    joined = {
        "text": _join([record.text for record in records]),
        "markdown": _join([record.markdown for record in records]),
        "images": _once([image for record in records for image in record.images]),
        "attachments": _once([file for record in records for file in record.attachments]),
        "authors": next((record.authors for record in records if record.authors), []),
        "aliases": [url for url in dict.fromkeys(u for r in records for u in (r.url, *r.aliases)) if url != first.url],
        "complete": all(record.complete for record in records),
    }
    return first.model_copy(update=joined)


def _join(pages: list[str]) -> str:
    """Only an opening that repeats the first page's is dropped; a refrain further down is the author's."""
    blocks = pages[0].split("\n\n")
    opening = set(blocks)
    for page in pages[1:]:
        blocks += dropwhile(opening.__contains__, page.split("\n\n"))
    return "\n\n".join(filter(None, blocks))


def _once(assets: list[AssetT]) -> list[AssetT]:
    first: dict[str, AssetT] = {}
    for asset in assets:
        first.setdefault(asset.source_url, asset)
    return list(first.values())
