"""Finds what a page lists: links that are reached through the same tags, each with the card that surrounds it."""

import re
from bisect import bisect_left
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from crawler.extract.page import Element
from crawler.extract.survey.dates import Dates
from crawler.extract.survey.links import Link, Role, split_key
from crawler.extract.survey.outline import HEADINGS, Node, Outline, weight
from crawler.extract.survey.words import GENERIC_LABEL, MORE
from crawler.model import Moment

_NAMES_YEAR = re.compile(r"\d{4}|\d+[./-]\d+[./-]\d|ago|前|昨|today|yesterday", re.IGNORECASE)
_LISTED_ROLES = ("page", "document", "picture", "pressable")
_SHORTEST_TITLE = 14
_LONG_TITLE = 20
_LONGEST_TEASER = 600
_LONG_INDEX = 10  # this many links make a list even when their labels are single words
_MOST_LINKS_IN_ROW = 6
_DEEPEST_CARD = 10


@dataclass(slots=True, eq=False)
class Card:
    node: Node
    role: Role | Literal["flash"]
    start: int  # its texts, which in a flat list run on past the node
    end: int
    link: Link | None = None
    title: str = ""
    published: Moment | None = None
    date_index: int | None = None
    files: list[Link] = field(default_factory=list)


def find_cards(outline: Outline, links: list[Link], dates: Dates, expects_list: bool) -> list[Card]:
    """Groups compete, so that the authors and tags on a card do not become entries themselves."""
    candidates = [link for link in links if _may_be_listed(link, outline)]
    groups: dict[tuple[int, Role], list[Link]] = {}
    for link in _without_side_labels(candidates):
        groups.setdefault((link.node.path, link.role), []).append(link)
    titled = {link.key: link.node.order for link in candidates if weight(link.label) >= _LONG_TITLE}
    titles = sorted(titled.values())
    cards: list[Card] = []
    claimed = bytearray(len(outline.nodes))
    listed: set[str] = set()
    for group in sorted(groups.values(), key=_prominence, reverse=True):
        members = [link for link in group if not claimed[link.node.order] and link.key not in listed]
        found = [card for card in _cards_of(members, titles, outline, dates) if not _overlaps(card.node, claimed)]
        if found and _is_listing(found, outline, alone_will_do=expects_list or len(cards) > 1):
            cards += found
            listed.update(card.link.key for card in found if card.link and card.link.key)
            for card in found:
                last = max(card.node.last, outline.owners[card.end - 1].order if card.end > card.start else 0)
                claimed[card.node.order : last + 1] = b"\1" * (last + 1 - card.node.order)
    _attach_files(cards, [link for link in links if link.document])
    first_of_each = {card.link.key or id(card) if card.link else id(card): card for card in reversed(cards)}
    return list(first_of_each.values())


def without_side_column(cards: list[Card], headline: Node | None) -> list[Card]:
    """A sidebar need not say that it is one. It follows the box that holds the headline and most of the cards."""
    orders = [card.node.order for card in cards]
    for box in headline.lineage(_DEEPEST_CARD) if headline else ():
        first, beyond = bisect_left(orders, box.order), bisect_left(orders, box.last + 1)
        if beyond - first > len(cards) / 2:
            paths = {card.node.path for card in cards[first:beyond]}
            return cards[:beyond] + [card for card in cards[beyond:] if card.node.path in paths]
    return cards


def _without_side_labels(links: list[Link]) -> list[Link]:
    """Leave out the short link to a section or department that shares a row with an entry's title."""
    rows: dict[Node | None, list[Link]] = {}
    for link in links:
        if link.role == "page" and link.label:
            row = next((node for node in link.node.lineage(3) if node.tag in ("li", "tr")), link.node.block)
            rows.setdefault(row, []).append(link)
    labels = set()
    for row_links in rows.values():
        if 1 < len(row_links) <= _MOST_LINKS_IN_ROW:
            longest = max(weight(link.label) for link in row_links)
            labels |= {link for link in row_links if weight(link.label) < min(_LONG_TITLE, longest * 0.6)}
    return [link for link in links if link not in labels]


def _overlaps(node: Node, claimed: bytearray) -> bool:
    return claimed.find(1, node.order, node.last + 1) >= 0


def _may_be_listed(link: Link, outline: Outline) -> bool:
    node, block = link.node, link.node.block
    if link.role not in _LISTED_ROLES or node.furniture or node.tag == "option" or not block:
        return False
    if link.role == "page" and (link.is_taxonomy or split_key(link.key)[1:] == ("/", "")):
        return False
    if link.role == "pressable" and weight(link.label) < _SHORTEST_TITLE:
        return False
    if link.role == "picture" and not any(below.tag == "img" for below in outline.within(node, 8)):
        return False
    return not _is_in_sentence(node, block, outline) or (link.role == "document" and block.tag == "li")


def _is_in_sentence(node: Node, block: Node, outline: Outline) -> bool:
    before = node.start > block.start and outline.owners[node.start - 1].block is block
    if before and weight(outline.texts[node.start - 1]) > 35 and not _beside_break(node.element.getprevious()):
        return not GENERIC_LABEL.fullmatch(outline.label(node))
    has_tail = len((node.element.tail or "").strip()) > 40
    return block.tag == "p" and has_tail


def _beside_break(element: Element | None) -> bool:
    return element is not None and element.tag == "br" and not (element.tail or "").strip()


def _is_heading(node: Node) -> bool:
    return bool(node.heading) or any(child.tag in HEADINGS for child in node.children)


def _prominence(group: list[Link]) -> tuple[bool, float]:
    sizes = {link.key or id(link): min(max(weight(link.label), 8), 100) for link in group}
    is_titled = _is_heading(group[0].node) and len(sizes) > 1 and group[0].role != "pressable"
    return is_titled, sum(sizes.values()) * len(sizes) / len(group) * (0.1 if group[0].role == "pressable" else 1)


def _cards_of(links: list[Link], titles: list[int], outline: Outline, dates: Dates) -> list[Card]:
    seeds: list[tuple[Node, Link]] = []
    for link in links:
        if seeds and seeds[-1][0].holds(link.node):
            continue
        if not seeds or not link.key or link.key != seeds[-1][1].key:  # a picture and a title may share one address
            seeds.append((_row_of_files(link, links, outline) if link.document else link.node, link))
        elif len(link.label) > len(seeds[-1][1].label):
            seeds[-1] = link.node, link
    cards = []
    for position, (node, link) in enumerate(seeds):
        others = [other for other, _ in seeds[max(0, position - 1) : position + 2] if other is not node]
        box = _widest(node, others, titles, outline)
        cards.append(Card(box, link.role, box.start, box.end, link))
    _spread_flat(cards, outline, dates)
    for card in cards:
        if dated := dates.first(card.start, card.end):
            card.date_index, moment = dated
            # An archive that shows only "03-14" may mean any year.
            card.published = moment if moment.precision != "day" or _NAMES_YEAR.search(moment.raw) else None
        card.title = _title(card, outline)
    return cards


def _row_of_files(link: Link, group: list[Link], outline: Outline) -> Node:
    """One entry may offer several files, such as a report and its tables."""
    is_unnamed = GENERIC_LABEL.fullmatch(link.label)
    for node in link.node.lineage(4):
        if node.tag in ("tr", "li") or (is_unnamed and outline.plain_size(node.start, node.end) >= _SHORTEST_TITLE):
            first, beyond = (bisect_left(group, at, key=lambda x: x.node.order) for at in (node.order, node.last + 1))
            is_page = outline.headline and node.holds(outline.headline)
            return node if beyond - first <= _MOST_LINKS_IN_ROW and not is_page else link.node
    return link.node


def _widest(node: Node, others: list[Node], titles: list[int], outline: Outline) -> Node:
    """The largest box round a link that holds no neighbour, no list of its own and not the page's headline."""
    barriers = [*others, *([outline.headline] if outline.headline else [])]
    lineage = node.lineage(_DEEPEST_CARD)
    if not others:  # nothing marks where a lone card ends, apart from its tag
        lineage = lineage[: next((n + 1 for n, box in enumerate(lineage) if box.tag in ("article", "li", "tr")), 3)]
    for box in lineage[1:]:
        if box.tag in ("body", "main") or any(map(box.holds, barriers)):
            break
        if outline.plain_size(box.start, box.end) > _LONGEST_TEASER and not _opens_with_title(box, lineage[0], outline):
            break  # an article's body, which happens to hold the link
        is_mostly_links = outline.size(box.start, box.end) > 2 * outline.plain_size(box.start, box.end)
        if is_mostly_links and bisect_left(titles, box.last + 1) - bisect_left(titles, box.order) > 3:
            break
        node = box
    return node


def _opens_with_title(box: Node, link: Node, outline: Outline) -> bool:
    is_titled = weight(outline.label(link)) >= _SHORTEST_TITLE
    if (is_titled or _is_heading(link)) and outline.plain_size(box.start, link.start) < 4 * _LONG_TITLE:
        return True
    return bool(outline.owners[box.start].heading) and not link.heading


def _spread_flat(cards: list[Card], outline: Outline, dates: Dates) -> None:
    """In a list with no box round each entry, give every link the dates and teasers that lie between the links."""
    flat = [card for card in cards if card.node.tag in HEADINGS or card.node.tag in ("a", "dt", "dd")]
    if len(flat) < 2 or not (parent := flat[0].node.parent) or any(card.node.parent is not parent for card in flat):
        return
    first, last = flat[0], flat[-1]
    gaps = [after.start - before.end for before, after in pairwise(flat)]
    if min(gaps) > 0:
        dates_lead = first.start > parent.start and dates.at(first.start - 1) and dates.at(flat[1].start - 1)
        for card, gap in zip(flat, [*gaps, min(max(gaps), parent.end - last.end + bool(dates_lead))], strict=True):
            card.start, card.end = card.start - bool(dates_lead), card.end + gap - bool(dates_lead)


def _title(card: Card, outline: Outline) -> str:
    assert card.link
    node = card.link.node
    inside = outline.within(card.node, 60)
    is_named = not GENERIC_LABEL.fullmatch(card.link.label) and not MORE.fullmatch(card.link.label)
    is_named = is_named and not (card.date_index == node.start and node.end - node.start == 1)
    if is_named and (node.heading or not node.children):
        return card.link.label
    if heading := next((below for below in inside if below.tag in HEADINGS and below.end > below.start), None):
        return outline.label(heading)
    span = range(node.start, node.end) if is_named else range(card.start, min(card.end, card.start + 30))
    lines: dict[Node | None, list[str]] = {}
    for index in span:
        if index != card.date_index and not GENERIC_LABEL.fullmatch(outline.texts[index]):
            lines.setdefault(outline.owners[index].block, []).append(outline.texts[index])
    texts = [" ".join(parts) for parts in lines.values()]
    described = [node.element.get("title", ""), *(below.element.get("alt", "") for below in inside)]
    if card.node.tag == "tr":
        texts.sort(key=weight, reverse=True)
    return next((text for text in texts if weight(text) >= _SHORTEST_TITLE), "") or next(
        filter(None, texts + described), ""
    )


def _is_listing(cards: list[Card], outline: Outline, alone_will_do: bool) -> bool:
    """Entries, and not a menu, a row of tags or a lone link."""
    first = cards[0]
    assert first.link
    if len(cards) == 1:
        is_entry = _is_heading(first.link.node) or first.date_index is not None or first.node.tag == "li"
        stands_for_page = not outline.headline and _is_heading(first.link.node)  # a list's last page, with one post
        return bool((alone_will_do or stands_for_page) and is_entry and weight(first.title) >= _SHORTEST_TITLE)
    if first.role == "pressable":
        return len(cards) > 2 and len({card.title for card in cards}) > 2
    if first.role != "page" or len(cards) >= _LONG_INDEX:
        return True
    return 2 * sum(
        weight(card.title) >= _SHORTEST_TITLE
        or card.date_index is not None
        or (_is_heading(first.link.node) and outline.plain_size(card.start, card.end) > _LONG_TITLE)
        or any(below.tag == "img" for below in outline.within(card.node, 10))
        for card in cards
    ) > len(cards)


def _attach_files(cards: list[Card], files: list[Link]) -> None:
    for card in cards:
        first, beyond = (
            bisect_left(files, at, key=lambda x: x.node.order) for at in (card.node.order, card.node.last + 1)
        )
        card.files = files[first:beyond]
