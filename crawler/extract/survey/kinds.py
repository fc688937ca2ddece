"""Article, list, shell or other: decided by what a page has of its own once its cards are set aside."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from crawler.extract.pictures import stated_size
from crawler.extract.survey.cards import Card
from crawler.extract.survey.claims import Claims
from crawler.extract.survey.dates import Dates
from crawler.extract.survey.links import Link
from crawler.extract.survey.outline import Node, Outline
from crawler.extract.survey.words import HOUSEKEEPING, LOADING, NOT_FOUND

Kind = Literal["article", "list", "other", "shell"]

# Sizes of text, by `weight`.
_SENTENCE = 40
_INTRODUCTION = 400  # what a list may say about itself
_ERROR_PAGE = 600
_ESSAY = 1200

_FEW_LINKS = 3
_BYLINE_TEXTS = 6

_NOT_PUBLISHED = re.compile(r"updated|modified|as of|today is|stand:|aktualisiert|更新|今天是", re.IGNORECASE)


@dataclass(slots=True)
class _Own:
    """What a page holds outside its furniture and its cards."""

    text: int = 0  # outside headings, links and date lines
    prose: int = 0  # the part of it that is in sentences
    lead: int = 0  # the part of that which comes before the cards
    pictures: int = 0
    files: int = 0
    links: int = 0
    has_dateline: bool = False
    is_loading: bool = False
    awaits_body: bool = False  # says so before anything that it lists

    @property
    def has_body(self) -> bool:
        return bool(self.text >= 15 or self.pictures or self.files)


def kind_of(
    outline: Outline, claims: Claims, links: list[Link], cards: list[Card], dates: Dates, *, paged: bool, scripted: bool
) -> Kind:
    own = _own_content(outline, links, cards, dates)
    if _is_error_or_sign_in(outline, own, claims, cards) or _is_about_the_site(outline, own, claims):
        return "other"
    may_grow = scripted and own.prose < _INTRODUCTION
    if (
        may_grow
        and not (paged or claims.is_index)
        and (own.awaits_body or (claims.is_article and not own.has_body and not _has_files(cards)))
    ):
        return "shell"  # whatever it lists meanwhile is further reading
    if cards:
        return "article" if _outweighs_cards(own, outline, claims, cards, paged) else "list"
    if not (may_grow and own.is_loading) and _stands_alone(own, outline, claims):
        return "article"
    return "shell" if may_grow and (own.is_loading or own.links < _FEW_LINKS) else "other"


def _stands_alone(own: _Own, outline: Outline, claims: Claims) -> bool:
    """Whether a page that lists nothing has enough to be an article."""
    if claims.is_index and not claims.is_article:
        return own.prose >= _ESSAY or (own.has_dateline and own.prose > 0)
    if claims.is_article or own.has_dateline:
        return own.has_body
    if outline.headline:
        return own.prose >= _INTRODUCTION or own.files > 0 or own.prose + 100 * own.pictures > 20 * own.links
    return own.prose >= _INTRODUCTION / 2


def _own_content(outline: Outline, links: list[Link], cards: list[Card], dates: Dates) -> _Own:
    own, headline = _Own(), outline.headline
    is_own = [not node.furniture for node in outline.nodes]
    for card in cards:
        is_own[card.node.order : card.node.last + 1] = [False] * (card.node.last + 1 - card.node.order)
    _measure_text(own, outline, cards, dates)
    nodes = [node for node in outline.nodes[headline.order if headline else 0 :] if is_own[node.order]]
    own.pictures = sum(map(_is_picture, nodes))
    own_links = [link for link in links if is_own[link.node.order]]
    own.files = sum(map(_is_file, own_links)) + sum(map(_is_viewer, nodes))
    own.links = sum(link.role == "page" for link in own_links)
    return own


def _measure_text(own: _Own, outline: Outline, cards: list[Card], dates: Dates) -> None:
    headline, carded = outline.headline, {index for card in cards for index in range(card.start, card.end)}
    starts = [card.start for card in cards if not headline or card.start > headline.start] or [len(outline.texts)]
    lead_ends = starts[len(starts) // 4]  # a few cards may come first, as a menu or a box of facts
    blocks: dict[Node | None, list[int]] = {}
    opening = _opening(outline)
    for index in range(opening, len(outline.texts)):
        text, owner = outline.texts[index], outline.owners[index]
        if owner.furniture or owner.heading or index in carded or (headline and headline.holds(owner)):
            continue
        if len(text) < 150 and LOADING.match(text):
            is_in_place_of_body = not blocks or index < opening + _BYLINE_TEXTS
            own.is_loading |= is_in_place_of_body
            own.awaits_body |= is_in_place_of_body and index < starts[0]
        elif _is_dateline(index, outline, cards, dates):
            own.has_dateline = True
        elif not owner.anchor and owner.tag not in ("button", "label"):
            blocks.setdefault(owner.block, []).append(index)
    for indexes in blocks.values():
        size = sum(outline.size(index, index + 1) for index in indexes)
        own.text += size
        if size >= _SENTENCE or (size > 10 and outline.texts[indexes[-1]].endswith((".", "。"))):
            own.prose += size
            own.lead += size * (indexes[0] < lead_ends)


def _opening(outline: Outline) -> int:
    """Where a page's own text begins: banners and tickers come before the box that the headline is in."""
    if not (headline := outline.headline):
        return 0
    after = outline.plain_size(headline.end, len(outline.texts))
    if outline.plain_size(0, headline.start) > max(_ESSAY, 2 * after):  # then it is not at the head of anything
        return 0
    return min(node.start for node in headline.lineage(3) if headline.start - node.start <= _BYLINE_TEXTS)


def _is_viewer(node: Node) -> bool:
    return node.tag in ("embed", "object") or (node.tag == "iframe" and ".pdf" in node.element.get("src", ""))


def _is_file(link: Link) -> bool:
    return bool(link.document) or (link.role == "pressable" and bool(re.search("pdf|download|下载", link.label, re.I)))


def _is_picture(node: Node) -> bool:
    return node.tag == "video" or (node.tag == "img" and (stated_size(node.element, "width") or 999) > 150)


def _is_dateline(index: int, outline: Outline, cards: list[Card], dates: Dates) -> bool:
    """A date beside the headline that neither heads a group of cards nor says when a list was last changed."""
    headline = outline.headline
    if not headline or not index < headline.end + 14 or not dates.at(index):
        return False
    if _NOT_PUBLISHED.search(outline.texts[index]):
        return False
    if not any(node.holds(outline.owners[index]) for node in headline.lineage(4) if node.tag != "html"):
        return False
    following = bisect_left(cards, index, key=lambda card: card.start)
    if following and cards[following - 1].start >= headline.end:
        return False
    heads_cards = following < len(cards) and cards[following].start == index + 1
    return not heads_cards or cards[following].role in ("picture", "document")


def _titles(outline: Outline) -> list[str]:
    headline = outline.label(outline.headline) if outline.headline else ""
    return [headline[:200], re.split(r" [|–—·-] |[_|]", outline.document_title[:200])[0]]


def _is_error_or_sign_in(outline: Outline, own: _Own, claims: Claims, cards: list[Card]) -> bool:
    if own.prose >= _ERROR_PAGE or own.has_dateline:
        return False
    shown = (text for text, owner in zip(outline.texts, outline.owners, strict=True) if not owner.furniture)
    opening = [] if cards else [text[:200] for text in islice(shown, 3)]
    if any(map(NOT_FOUND.match, _titles(outline) + opening)):
        return True
    fields = (node.element.get("type") for node in outline.pressables if not node.furniture)
    return "password" in fields and not (cards or claims.is_article or own.files) and own.prose < _INTRODUCTION / 2


def _is_about_the_site(outline: Outline, own: _Own, claims: Claims) -> bool:
    """A dated post may well be called "About" or "Privacy", so then its address has to say the same."""
    parts = re.sub(r"(?:/index)?(?:\.\w+)?/?$", "", claims.path[-200:]).split("/")
    by_path = len(parts) <= 3 and bool(HOUSEKEEPING.fullmatch(parts[-1]))
    by_title = any(map(HOUSEKEEPING.fullmatch, _titles(outline)))
    if claims.is_article or own.has_dateline:
        return by_path and by_title
    return (by_path or by_title) and not claims.is_index


def _outweighs_cards(own: _Own, outline: Outline, claims: Claims, cards: list[Card], paged: bool) -> bool:
    """Whether the cards are only an article's attachments, pictures, sections or further reading."""
    dated = _most(card.date_index is not None for card in cards)
    are_parts = _most(_is_part(card, claims.host) for card in cards)
    is_signed = own.has_dateline or (claims.is_article and outline.headline)
    if claims.is_index:
        return own.lead >= _INTRODUCTION if is_signed else own.lead >= _ESSAY and not (paged or dated)
    if own.has_dateline and own.has_body:
        return True
    if paged and (dated or not is_signed):
        return own.lead >= (_INTRODUCTION if is_signed else _ESSAY)
    if is_signed:
        return own.has_body or (not dated and (are_parts or claims.is_article)) or (are_parts and claims.is_article)
    listed = sum(outline.size(card.start, card.end) for card in cards)
    if own.prose >= _ESSAY or (own.prose >= _INTRODUCTION and (not dated or own.prose > listed)):
        return bool(own.lead) or own.prose > listed
    return _is_bare_notice(own, outline, cards, are_parts, dated)


def _is_bare_notice(own: _Own, outline: Outline, cards: list[Card], are_parts: bool, dated: bool) -> bool:
    """With no date, no metadata and little text, only the layout can tell."""
    if not (headline := outline.headline) or not own.has_body:
        return False
    story = next((node for node in headline.lineage(4) if node.tag == "article"), None)
    if story and not any(story.holds(card.node) for card in cards):
        return True
    if own.files and own.lead and outline.size(headline.start, headline.end) > _SENTENCE / 2 and not are_parts:
        return True
    if dated:
        return False
    if are_parts:
        return len(cards) < 4 or bool(story and own.prose)
    is_first = headline.order < cards[0].node.order
    return is_first and bool(own.lead and (own.files or own.pictures > 1))


def _has_files(cards: list[Card]) -> bool:
    return any(card.role in ("document", "picture") for card in cards)


def _is_part(card: Card, host: str) -> bool:
    return card.role != "page" or not (card.link and card.link.key.startswith(host + "/"))


def _most(facts: Iterable[object]) -> bool:
    truths = list(map(bool, facts))
    return 2 * sum(truths) > len(truths)
