"""Dated news items that are shown whole in their list."""

from crawler.extract.survey.cards import Card
from crawler.extract.survey.dates import CLOCK, Dates
from crawler.extract.survey.outline import Outline, weight

_SHORTEST_FLASH = 25
_MOST_TEXTS = 24


def find_flashes(outline: Outline, dates: Dates, cards: list[Card]) -> list[Card]:
    """Runs of boxes that each hold a time and a piece of news, and lead nowhere."""
    groups: dict[int, list[Card]] = {}
    covered, carded = -1, {index for card in cards for index in range(card.start, card.end)}
    for node in outline.nodes:
        if (
            node.order <= covered
            or node.furniture
            or node.block is not node
            or not 2 <= node.end - node.start <= _MOST_TEXTS
        ):
            continue
        if not node.parent or len(node.parent.children) < 2 or (outline.headline and node.holds(outline.headline)):
            continue
        if outline.plain_size(node.start, node.end) < _SHORTEST_FLASH or not carded.isdisjoint(
            range(node.start, node.end)
        ):
            continue
        stamps = [n for n in range(node.start, node.end) if CLOCK.fullmatch(outline.texts[n]) or dates.at(n)]
        if not stamps or stamps[-1] - stamps[0] > 1 or (stamps[0] - node.start >= 2 and node.end - stamps[-1] >= 3):
            continue
        if any(weight(outline.texts[n]) >= _SHORTEST_FLASH for n in range(node.start, node.end) if n not in stamps):
            groups.setdefault(node.path, []).append(Card(node, "flash", node.start, node.end, date_index=stamps[0]))
            covered = node.last
    flashes = max(groups.values(), key=len, default=[])
    if len(flashes) < 3:
        return []
    _date_flashes(flashes, outline, dates)
    return flashes


def _date_flashes(flashes: list[Card], outline: Outline, dates: Dates) -> None:
    """A flash that shows only the time of day takes its day from the heading above it."""
    day, read_to = "", max(0, flashes[0].start - 3)
    for card in flashes:
        assert card.date_index is not None
        for index in range(max(read_to, card.start - 3), card.start):
            day = heading.raw if (heading := dates.at(index)) and heading.precision == "day" else day
        stamp, read_to = outline.texts[card.date_index], card.end
        is_bare = CLOCK.fullmatch(stamp) and not outline.owners[card.date_index].element.get("datetime")
        card.published = dates.parse(f"{day} {stamp}".strip()) if is_bare else dates.at(card.date_index)
