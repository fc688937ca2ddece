"""When the article was published."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta

from crawler import model
from crawler.extract.article.furniture import Role
from crawler.extract.article.metadata import Metadata
from crawler.extract.article.outline import Node, Outline
from crawler.extract.page import marks_of
from crawler.extract.times import find_times, parse_exact
from crawler.model import Moment

_PUBLISHED_TAGS = (
    "article:published_time", "og:article:published_time", "og:published_time", "datepublished", "article:published",
    "article.published", "published_time", "pubdate", "publishdate", "publish-date", "publish_date", "pub_date",
    "publication_date", "parsely-pub-date", "sailthru.date", "citation_publication_date", "citation_date",
    "dc.date.issued", "dcterms.issued", "cxenseparse:publishtime", "cxenseparse:recs:publishtime", "og:release_date",
    "firstpublishedtime", "bytedance:published_time",
)  # fmt: skip
_VAGUE_TAGS = ("date", "dc.date", "dcterms.date", "dcterms.created", "dc.date.created", "datecreated")
_CHANGED = re.compile(r"updat|modifi|aktualis|geändert|mis à jour|actualiz|aggiorn|edited|更新|修改|수정", re.I)
_IN_URL = re.compile(r"(?<!\d)((?:19|20)\d\d)([/-]?)([01]\d)(?:\2|/)([0-3]\d)(?!\d)")
_IN_SCRIPT = re.compile(
    r'"(?:date_?published|published_?(?:at|time|date)|pub(?:lish|lication)?_?(?:date|time))": ?"([^"]{8,40})"', re.I
)


class _Reader:
    def __init__(self, now: datetime | None, zone: str, language: str | None) -> None:
        self.now, self.zone, self.language = now or model.now(), zone, language

    def read(self, text: str) -> list[Moment]:
        exact = parse_exact(text, self.zone)
        found = [exact] if exact else find_times(text, now=self.now, zone=self.zone, language=self.language)
        return [moment for moment in found if moment.utc <= self.now + timedelta(days=2) and moment.utc.year > 1970]


def find_published(
    outline: Outline, metadata: Metadata, labels: list[Node], *, now: datetime | None, zone: str, language: str | None
) -> Moment | None:
    """The most trustworthy statement gives the day; a more exact one on the same day may refine it."""
    reader = _Reader(now, zone, language)
    declared = [*metadata.stated("datePublished"), *metadata.tags(*_PUBLISHED_TAGS)]
    moments = [moment for text in declared for moment in reader.read(text)]
    if not any(not moment.zone_assumed for moment in moments[:1]):
        moments += _shown(outline, labels, reader)
        moments += (moment for text in _hints(outline, metadata) for moment in reader.read(text))
    if not moments:
        return None
    same = (moment for moment in moments if _refines(moment, moments[0]))
    return max(
        same, key=lambda moment: (moment.precision in ("minute", "second"), not moment.zone_assumed), default=moments[0]
    )


def _refines(moment: Moment, first: Moment) -> bool:
    gap = (moment.utc - first.utc).total_seconds()
    if first.precision in ("minute", "second"):
        return abs(gap) <= 14 * 3600 and (gap + 60) % 1800 < 120  # the same time, with its zone stated
    return -12 * 3600 <= gap < 36 * 3600 if not moment.zone_assumed else 0 <= gap < 24 * 3600


def _shown(outline: Outline, labels: list[Node], reader: _Reader) -> list[Moment]:
    published: list[Moment] = []
    changed: list[Moment] = []
    for label in labels:
        text = outline.text_of(label)
        for node in outline.within(label):
            element = node.element
            stated = element.get("datetime") or (
                element.get("content") or element.get("title") if node.role is Role.LABEL else None
            )
            if stated:
                marks = marks_of(element)
                (changed if _CHANGED.search(marks) and "publish" not in marks else published).extend(
                    reader.read(stated)
                )
        for moment in reader.read(text):
            before = text[: max(0, text.find(moment.raw))][-25:]
            (changed if _CHANGED.search(before) else published).append(moment)
        if published:
            break
    return published + changed


def _hints(outline: Outline, metadata: Metadata) -> Iterator[str]:
    yield from metadata.stated("dateCreated")
    yield from metadata.tags(*_VAGUE_TAGS)
    if match := _IN_URL.search(outline.page.url):
        yield f"{match[1]}-{match[3]}-{match[4]}"
