"""What kind of page this is and where it leads, for sites that no adapter describes."""

from dataclasses import dataclass, field
from datetime import datetime

from crawler.extract.page import Page
from crawler.extract.survey.cards import find_cards, without_side_column
from crawler.extract.survey.claims import claims_of
from crawler.extract.survey.dates import Dates
from crawler.extract.survey.flashes import find_flashes
from crawler.extract.survey.kinds import Kind, kind_of
from crawler.extract.survey.links import feeds_of, further_links, sort_links
from crawler.extract.survey.outline import Outline
from crawler.extract.survey.paging import find_paging, has_more_control, subsections_of
from crawler.extract.survey.rows import row_of
from crawler.extract.survey.scripting import is_scripted
from crawler.extract.times import default_zone
from crawler.model import Moment, Record

__all__ = ["Entry", "Kind", "Survey", "survey"]


@dataclass(frozen=True, slots=True)
class Entry:
    url: str
    title: str
    published: Moment | None = None


@dataclass(slots=True)
class Survey:
    """Only a list has entries, rows, further pages and subsections. No address is in two of the fields."""

    kind: Kind
    entries: list[Entry] = field(default_factory=list)  # they may be on other sites
    rows: list[Record] = field(default_factory=list)  # entries with no page of their own
    pressable: int = 0  # entries that open when pressed, but are not links
    next_pages: list[str] = field(default_factory=list)  # nearest first
    subsections: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)  # on any site: scope is the caller's business
    feeds: list[str] = field(default_factory=list)
    scripted: bool = False
    has_more_control: bool = False


def survey(page: Page, article: Record, *, captured_at: datetime | None = None, zone: str | None = None) -> Survey:
    """`article` is what `read_article` made of the page, whether or not it turns out to be one."""
    outline, claims = Outline(page, article.title), claims_of(page)
    links = sort_links(page, outline)
    zone = zone or default_zone(page.url, article.language)
    dates = Dates(outline, captured_at or article.crawled_at, zone, article.language)
    paging = find_paging(page, outline, links)
    unpaged = [link for link in links if link.key not in paging.keys]
    cards = find_cards(outline, unpaged, dates, expects_list=paging.is_paged or claims.is_index)
    cards = sorted(cards + find_flashes(outline, dates, cards), key=lambda card: card.node.order)
    scripted = is_scripted(page)
    kind = kind_of(outline, claims, links, cards, dates, paged=paging.is_paged, scripted=scripted)
    result = Survey(kind, feeds=feeds_of(page, links), scripted=scripted, has_more_control=has_more_control(outline))
    taken: list[str] = []
    if kind == "list":
        cards = cards if claims.is_home else without_side_column(cards, outline.headline)
        result.entries = [Entry(c.link.url, c.title, c.published) for c in cards if c.link and c.role == "page"]
        result.rows = [row_of(c, page, outline, article.language) for c in cards if c.role not in ("page", "pressable")]
        result.pressable = sum(card.role == "pressable" for card in cards)
        taken = [entry.url for entry in result.entries] + paging.earlier + paging.further
        result.next_pages, result.subsections = paging.further, subsections_of(page, links, taken)
    result.links = further_links(page, links, taken + result.subsections + result.feeds)
    return result
