"""Article, list, shell or other: decided by what a page has of its own once its cards are set aside."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from typing import Literal

from crawler.extract.page import Page
from crawler.extract.pictures import stated_size
from crawler.extract.survey.cards import Card
from crawler.extract.survey.dates import Dates
from crawler.extract.survey.links import Link, split_key
from crawler.extract.survey.outline import Node, Outline, weight
from crawler.extract.survey.words import HOUSEKEEPING, LOADING, NOT_FOUND
from crawler.urls import url_key

Kind = Literal["article", "list", "other", "shell"]

# Sizes of text, by `weight`.
_SENTENCE = 40
_INTRODUCTION = 400  # what a list may say about itself
_ESSAY = 1200

_HOME = re.compile(r"/(?:[a-z]{2}(?:-[a-z]{2})?/?)?(?:(?:index|default|home)(?:\.\w+)?)?", re.IGNORECASE)
_LIST_PATH = re.compile(
    r"/(?:(?:tags?|categor(?:y|ies)|kategorie|topics?|authors?|sections?)/[^/]+|page/\d+|(?:19|20)\d\d(?:/\d\d)?"
    r"|archives?|news|blog|posts|articles|stories|latest|press(?:-releases)?|publications|list(?:[_-]\d+)*(?:\.\w+)?)/?$"
)
_ARTICLE_TYPE = re.compile(r'"@type"\s*:\s*\[?\s*"\w{0,30}(?:Article|Posting)"')
_LIST_TYPE = re.compile(r'"@type"\s*:\s*\[?\s*"(?:CollectionPage|SearchResultsPage|ProfilePage)"')
_ARTICLE_META = frozenset({"article:published_time", "articletitle", "citation_title", "datepublished"})
_NOT_PUBLISHED = re.compile(r"updated|modified|as of|today is|stand:|aktualisiert|更新|今天是", re.IGNORECASE)
_ERROR_PAGE = 600


@dataclass(slots=True)
class _Own:
    """What a page holds outside its furniture and its cards."""

    text: int = 0  # outside headings, links and date lines
    prose: int = 0  # the part of it that is in sentences
    lead: int = 0  # the part of that which comes before the cards
    pictures: int = 0
    files: int = 0
    has_dateline: bool = False
    is_loading: bool = False

    @property
    def has_body(self) -> bool:
        return bool(self.text >= 15 or self.pictures or self.files)


def kind_of(
    page: Page, outline: Outline, links: list[Link], cards: list[Card], dates: Dates, *, paged: bool, scripted: bool
) -> Kind:
    host, path, query = split_key(url_key(page.url))
    is_home = bool(_HOME.fullmatch(path)) and not query
    is_index = is_home or (bool(_LIST_PATH.search(path)) and not re.search(r"\d{2}", query))
    declared = _declares_article(page) and not is_home
    own = _own_content(outline, links, cards, dates)
    if _is_housekeeping(outline, path, own, declared or own.has_dateline, bool(cards)):
        return "other"
    if cards and not _outweighs_cards(own, outline, cards, host, declared, paged, is_index):
        return "list"
    if scripted and own.prose < _INTRODUCTION and (own.is_loading or not own.has_body):
        return "shell"
    if is_index and not declared:
        return "article" if own.prose >= _ESSAY or (own.has_dateline and own.prose and outline.headline) else "other"
    if (declared or own.has_dateline) and own.has_body:
        return "article"
    if own.prose >= (_SENTENCE if outline.headline else _INTRODUCTION / 2) or (
        outline.headline and (own.files or own.pictures)
    ):
        return "article"
    return "shell" if scripted else "other"


def _declares_article(page: Page) -> bool:
    """`og:type` is no evidence: many sites call every page an article."""
    linked = "".join(script.text or "" for script in page.tree.iter("script") if "ld+json" in script.get("type", ""))
    if _LIST_TYPE.search(linked) and not _ARTICLE_TYPE.search(linked):
        return False
    names = (meta.get("property") or meta.get("name") or "" for meta in page.tree.iter("meta"))
    return 0 < len(_ARTICLE_TYPE.findall(linked)) < 3 or any(name.lower() in _ARTICLE_META for name in names)


def _own_content(outline: Outline, links: list[Link], cards: list[Card], dates: Dates) -> _Own:
    own, headline = _Own(), outline.headline
    carded_texts, carded_nodes = bytearray(len(outline.texts)), bytearray(len(outline.nodes))
    for card in cards:
        carded_texts[card.start : card.end] = b"\1" * (card.end - card.start)
        carded_nodes[card.node.order : card.node.last + 1] = b"\1" * (card.node.last + 1 - card.node.order)
    blocks: dict[Node | None, int] = {}
    for index, (text, owner) in enumerate(zip(outline.texts, outline.owners, strict=True)):
        if carded_texts[index] or owner.furniture or owner.heading or (headline and headline.holds(owner)):
            continue
        if len(text) < 150 and LOADING.match(text):
            own.is_loading = True
        elif _is_dateline(index, outline, cards, dates):
            own.has_dateline = True
        elif not owner.anchor and owner.tag not in ("button", "label"):
            blocks[owner.block] = blocks.get(owner.block, 0) + weight(text)
    first_card = next((card.node.order for card in cards if not headline or card.node.order > headline.order), None)
    own.text = sum(blocks.values())
    own.prose = sum(size for size in blocks.values() if size >= _SENTENCE)
    own.lead = sum(
        size
        for block, size in blocks.items()
        if size >= _SENTENCE and block and (first_card is None or block.order < first_card)
    )
    nodes = [node for node in outline.nodes[headline.order if headline else 0 :] if not node.furniture]
    own.pictures = sum(_is_picture(node) for node in nodes if not carded_nodes[node.order])
    own.files = sum(
        1 for link in links if _is_file(link) and not link.node.furniture and not carded_nodes[link.node.order]
    )
    own.files += sum(
        node.tag in ("embed", "object") or ".pdf" in node.element.get("src", "")
        for node in nodes
        if node.tag in ("embed", "object", "iframe")
    )
    return own


def _is_file(link: Link) -> bool:
    return bool(link.document) or (link.role == "pressable" and bool(re.search("pdf|download|下载", link.label, re.I)))


def _is_picture(node: Node) -> bool:
    return node.tag == "video" or (node.tag == "img" and (stated_size(node.element, "width") or 999) > 150)


def _is_dateline(index: int, outline: Outline, cards: list[Card], dates: Dates) -> bool:
    """A date beside the headline that neither heads a group of cards nor says when a list was last changed."""
    headline = outline.headline
    if not headline or not headline.start - 4 <= index < headline.end + 14 or not dates.at(index):
        return False
    if _NOT_PUBLISHED.search(outline.texts[index]):
        return False
    following = bisect_left(cards, index, key=lambda card: card.start)
    if following and cards[following - 1].start >= headline.end:
        return False
    heads_cards = following < len(cards) and cards[following].start == index + 1
    return not heads_cards or cards[following].role in ("picture", "document")


def _is_housekeeping(outline: Outline, path: str, own: _Own, is_dated: bool, has_cards: bool) -> bool:
    titles = [
        outline.label(outline.headline) if outline.headline else "",
        re.split(r" [|–—·-] |[_|]", outline.document_title)[0],
    ]
    if own.prose < _ERROR_PAGE and not is_dated:
        opening = [text for text, owner in zip(outline.texts, outline.owners, strict=True) if not owner.furniture][:2]
        if any(NOT_FOUND.match(text[:200]) for text in titles + opening):
            return True
        asks_password = any(
            node.element.get("type") == "password" and not node.furniture for node in outline.pressables
        )
        if asks_password and not has_cards and own.prose < _INTRODUCTION / 2:
            return True
    last_part = re.sub(r"(?:/index)?(?:\.\w+)?/?$", "", path[-200:]).rpartition("/")[2]
    by_path, by_title = bool(HOUSEKEEPING.fullmatch(last_part)), any(HOUSEKEEPING.fullmatch(title) for title in titles)
    if has_cards and not own.prose and re.match("search|suche", last_part) and not by_title:
        return False
    return (by_path and by_title) or (not is_dated and (by_title or (by_path and path.strip("/").count("/") < 2)))


def _outweighs_cards(
    own: _Own, outline: Outline, cards: list[Card], host: str, declared: bool, paged: bool, is_index: bool
) -> bool:
    """Whether the cards are only an article's attachments, pictures, sections or further reading."""
    headline = outline.headline
    parts = [card for card in cards if card.role != "page" or not (card.link and card.link.key.startswith(host + "/"))]
    dated = sum(bool(card.published) for card in cards) * 2 > len(cards)
    are_parts = len(parts) * 2 > len(cards)
    if is_index and (paged or dated or own.lead < _ESSAY) and not (declared and own.lead >= _INTRODUCTION):
        return False
    if paged and dated and own.lead < _INTRODUCTION and not (own.has_dateline and own.has_body):
        return False
    if (declared and headline) or own.has_dateline:
        return own.has_body or (are_parts and (declared or not dated)) or (declared and not dated and not paged)
    if paged:
        return own.lead >= _ESSAY
    listed = sum(outline.size(card.start, card.end) for card in cards)
    if own.prose >= _ESSAY or (own.prose >= _INTRODUCTION and (not dated or own.prose > listed)):
        return bool(own.lead) or own.prose > listed
    if not headline or not own.has_body:
        return False
    story = next((node for node in headline.lineage(4) if node.tag == "article"), None)
    if story and not any(story.holds(card.node) for card in cards):
        return True
    if are_parts:
        return not dated and (len(cards) < 4 or (bool(story) and own.prose > 0))
    return (
        bool(own.files or own.pictures > 1)
        and headline.order < cards[0].node.order
        and len(outline.label(headline)) > 8
    )
