"""When the article was published."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice

from crawler.extract.article.files import is_caption
from crawler.extract.article.furniture import Role
from crawler.extract.article.labels import Labels
from crawler.extract.article.metadata import Metadata
from crawler.extract.article.outline import Node, Outline
from crawler.extract.article.phrases import PUBLISHING, ends_sentence, is_byline
from crawler.extract.page import marks_of
from crawler.extract.times import find_times, parse_exact
from crawler.model import Moment

_PUBLISHED_TAGS = (
    "article:published_time", "og:article:published_time", "og:published_time", "article:published", "published_time",
    "article.published", "pubdate", "publishdate", "publish-date", "publish_date", "pub_date", "publication_date",
    "parsely-pub-date", "sailthru.date", "citation_publication_date", "citation_date", "dc.date.issued",
    "dcterms.issued", "cxenseparse:publishtime", "cxenseparse:recs:publishtime", "og:release_date",
    "firstpublishedtime", "datepublished",
)  # fmt: skip
_VAGUE_TAGS = ("date", "dc.date", "dcterms.date", "dcterms.created", "dc.date.created", "datecreated")
_CHANGED = re.compile(r"updat|modifi|aktualis|änder|bearbeitet|à jour|actualiz|aggiorn|edited|更新|修改|수정", re.I)
_ANOTHER_DATE = re.compile(r"\b(?:clos(?:es|ing)|deadline|expir\w+|due|effective|valid)\b|截止|有效期|生效|开标", re.I)
_IN_URL = re.compile(r"(?<!\d)((?:19|20)\d\d)([/-]?)([01]\d)(?:\2|/)([0-3]\d)(?!\d)")
_IN_SCRIPT = re.compile(r'"(?:datePublished|published_?[aA]t|pub(?:lish|lished|lication)?_?[dD]ate)": ?"([^"]{8,40})"')
_DATELINE_END = re.compile(r"\s?[|–—:)）/电讯]|\s-+\s|\.?\s[A-ZÄÖÜ][a-zäöü]")
_PUBLISHED_MARK = re.compile(r"publish|pub-?date|(?:entry|post|article|news)[-_]*date|date-header")
_YEAR = re.compile(r"\d{4}|\d[./-]\d\d?[./-]\d\d")
_CLOCKED = ("minute", "second")


@dataclass(frozen=True, slots=True)
class Clock:
    """What is needed to read this page's times."""

    now: datetime
    zone: str
    language: str | None

    def read(self, texts: Iterable[str]) -> list[Moment]:
        """The times in these texts at which an article can have been published."""
        moments: list[Moment] = []
        for text in texts:
            exact = parse_exact(text, self.zone)
            moments += [exact] if exact else find_times(text, now=self.now, zone=self.zone, language=self.language)
        return [moment for moment in moments if moment.utc < self.now + timedelta(days=2) and moment.utc.year != 1970]


def find_published(outline: Outline, metadata: Metadata, labels: Labels, clock: Clock) -> Moment | None:
    """The most trustworthy statement gives the day; a more exact one that agrees with it may replace it."""
    moments = clock.read([*metadata.stated("datePublished"), *metadata.tags(*_PUBLISHED_TAGS)])
    if moments and not moments[0].zone_assumed:
        return moments[0]
    above, changed = _shown(outline, labels.above, clock)
    below, changed_below = _shown(outline, (line for line in labels.below if _is_signature(line, outline)), clock)
    hinted = clock.read(_hints(outline, metadata))
    # A date without its year, or counted from today, is right only if the capture time is.
    moments += sorted(above + hinted, key=lambda moment: not _YEAR.search(moment.raw))
    moments += _in_dateline(labels.paragraphs[:2], clock) + below
    moments = moments or clock.read(_in_scripts(outline)) or changed or changed_below or _elsewhere(outline, clock)
    if not (moments := moments or _sole_date(outline, labels.others, clock)):
        return None
    agreeing = [moments[0], *(moment for moment in moments if _agrees(moment, moments[0]))]
    return max(agreeing, key=lambda moment: (moment.precision in _CLOCKED, not moment.zone_assumed))


def _agrees(moment: Moment, first: Moment) -> bool:
    gap = (moment.utc - first.utc).total_seconds()
    if first.precision in _CLOCKED:
        return abs(gap) <= 14 * 3600 and (gap + 60) % 1800 < 120  # the same time in another zone
    slack = 0 if moment.zone_assumed else 12 * 3600
    return -slack <= gap < 24 * 3600 + slack


def _shown(outline: Outline, lines: Iterable[Node], clock: Clock) -> tuple[list[Moment], list[Moment]]:
    """The times in the first line that says when the article appeared, and any that say when it was changed."""
    published: list[Moment] = []
    changed: list[Moment] = []
    for line in lines:
        for moment, is_change in _in_line(line, outline, clock):
            (changed if is_change else published).append(moment)
        if published:
            break
    return published, changed


def _is_signature(line: Node, outline: Outline) -> bool:
    """Below the article, dates are also found in references and announcements."""
    text = outline.text_of(line)
    return line.role is Role.LABEL or bool(PUBLISHING.search(text)) or is_byline(text.rstrip("."))


def _in_line(line: Node, outline: Outline, clock: Clock) -> Iterator[tuple[Moment, bool]]:
    text = outline.text_of(line)
    for node in outline.within(line):
        element = node.element
        may_state = node.role is Role.LABEL or element.tag == "abbr" or _YEAR.match(element.get("title", ""))
        stated = element.get("datetime") or (may_state and (element.get("content") or element.get("title")))
        if stated:
            marks = marks_of(element)
            context = outline.text_of(node.parent) if node is line and node.parent and node.parent.size < 100 else text
            lead_in = context.partition(outline.text_of(node) or "\0")[0][-25:] + outline.text_of(node)[:15]
            is_change = "publish" not in marks and bool(_CHANGED.search(f"{marks} {lead_in}"))
            yield from ((moment, is_change) for moment in clock.read([stated]))
    is_label = line.role is Role.LABEL or bool(PUBLISHING.search(text))
    if not is_label and ((is_caption(line) and not text[:1].isdigit()) or (line.size > 60 and ends_sentence(text))):
        return  # a caption or a sentence tells when something happened
    term = line.element.getprevious() if line.element.tag in ("dd", "td") else None
    rest = text
    for moment in clock.read([text]):
        lead_in, _, after = rest.partition(moment.raw)  # a label speaks only for the time that follows it
        rest = after or rest
        if _ANOTHER_DATE.search(lead_in[-25:] or ("" if term is None else term.text_content())):
            continue
        if re.search(r"\d", moment.raw) or line.role is Role.LABEL or len(text) < 12:  # not "USA Today"
            yield moment, bool(_CHANGED.search(lead_in[-25:]))


def _in_dateline(paragraphs: list[Node], clock: Clock) -> list[Moment]:
    """As in "Berlin, 25 January 2022 – The ministry…"."""
    openings = (paragraph.own_text[:60] for paragraph in paragraphs)
    return [
        moment
        for opening in openings
        for moment in clock.read([opening])
        if _YEAR.search(moment.raw) and _DATELINE_END.match(opening.partition(moment.raw)[2])
    ]


def _hints(outline: Outline, metadata: Metadata) -> Iterator[str]:
    yield from metadata.stated("dateCreated")
    if match := _IN_URL.search(outline.page.url):
        yield f"{match[1]}-{match[3]}-{match[4]}"
    yield from metadata.tags(*_VAGUE_TAGS)


def _elsewhere(outline: Outline, clock: Clock) -> list[Moment]:
    """Anywhere on the page, a time that is marked as that of publication counts if it is the only one."""
    nodes = outline.without(0, len(outline.nodes) - 1, lambda node: node.role is Role.FOREIGN)
    marked = [node for node in nodes if node.size < 120 and _marks_publication(node)][:5]
    moments = [moment for node in marked for moment, _ in _in_line(node, outline, clock)]
    return _if_one_day(moments)


def _sole_date(outline: Outline, lines: Iterable[Node], clock: Clock) -> list[Moment]:
    """A date on a line of its own, if the page has no other and it is not today's."""
    dated = (line for line in lines if _YEAR.search(line.own_text) and _is_signature(line, outline))
    moments = [moment for line in islice(dated, 5) for moment, _ in _in_line(line, outline, clock)]
    return _if_one_day([moment for moment in moments if moment.utc < clock.now - timedelta(days=2)])


def _if_one_day(moments: list[Moment]) -> list[Moment]:
    return moments if all(abs(moment.utc - moments[0].utc) < timedelta(days=1) for moment in moments) else []


def _marks_publication(node: Node) -> bool:
    return bool(_PUBLISHED_MARK.search(marks_of(node.element)) or (node.own_size and PUBLISHING.search(node.own_text)))


def _in_scripts(outline: Outline) -> set[str]:
    """Trusted only when the scripts name a single time; several belong to a list of articles."""
    stated = {time for script in outline.page.tree.iter("script") for time in _IN_SCRIPT.findall(script.text or "")}
    return stated if len(stated) == 1 else set()
