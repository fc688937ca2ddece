"""Finds the arrays in a list page's data whose elements are the entries that the page shows."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from crawler.adapters.calls import is_answer
from crawler.adapters.content import plain
from crawler.adapters.expressions import as_list, literal, search
from crawler.adapters.recipe import Call
from crawler.extract.page import Element
from crawler.extract.times import parse_exact
from crawler.learn import hints
from crawler.learn.addresses import is_address
from crawler.learn.endpoints import signature
from crawler.learn.paths import Flattener, Leaf, Path, last_key, names_on, spell, split_each, tag_keys, tag_of, untagged
from crawler.learn.study import Sample
from crawler.learn.templates import shared_start
from crawler.learn.view import Spot, View, fold, weight
from crawler.model import Exchange, Json
from crawler.urls import resolve

_SHORTEST_TITLE = 8
_A_LONG_RUN = 8
_CLIPPED = 24  # a card may cut its title short, but it shows this much


@dataclass
class Row:
    item: Json
    title: str
    spot: Spot
    view: View


@dataclass
class Listing:
    """`items` and `title` are expressions, over `response` or `state`, and over `item`."""

    items: str
    title: str
    exchanges: list[Exchange] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    pages: list[Sample] = field(default_factory=list)  # the sample that each exchange came in

    @property
    def is_embedded(self) -> bool:
        return self.exchanges[0].embedded

    def scope(self, exchange: Exchange) -> dict[str, Json]:
        return {"state": {exchange.name: exchange.data}} if exchange.embedded else {"response": exchange.data}

    def elements(self, exchange: Exchange) -> list[Json]:
        return list(search(self.items, self.scope(exchange)) or [])

    def take(self, sample: Sample, exchange: Exchange) -> None:
        """Add an answer, unless it was for the list that the page showed before a tab or option was chosen."""
        titles = [(item, plain(search(self.title, {"item": item}) or "")) for item in self.elements(exchange)]
        rows = [Row(item, title, spot, sample.view) for item, title in titles if (spot := locate(sample.view, title))]
        if sample.task.data.get("steps") and not self.rows and len(rows) < len(titles) / 2:
            return
        is_first = sample.task.data.get("steps") and self.pages and self.pages[-1] is sample and not self.rows
        self.exchanges, self.pages = ([], []) if is_first else (self.exchanges, self.pages)
        self.exchanges.append(exchange)
        self.pages.append(sample)
        self.rows += rows

    @cached_property
    def every_item(self) -> list[Json]:
        return [item for exchange in self.exchanges for item in self.elements(exchange)]

    @cached_property
    def _leaves(self) -> list[list[Leaf]]:
        return [Flattener([]).leaves(row.item, ("item",)) for row in self.rows]

    @property
    def may_stand_alone(self) -> bool:
        """Whether its items could be records by themselves: they are dated, or have a file or some prose."""
        values = [leaf.value for leaves in self._leaves for leaf in leaves if not isinstance(leaf.value, bool)]
        rich = [
            v
            for v in values
            if parse_exact(v) or (isinstance(v, str) and (weight(v) > 200 or ("." in v[-5:] and is_address(v))))
        ]
        return 2 * len(rich) > len(self.rows)

    @property
    def is_timeline(self) -> bool:
        """Whether its items are dated, and none is a link."""
        dated = [any(parse_exact(leaf.value) for leaf in leaves if leaf.value is not True) for leaves in self._leaves]
        return all(dated) and not any(row.spot.zone.linked for row in self.rows) and self.fills_the_page

    @property
    def fills_the_page(self) -> bool:
        """Whether it is a long run of items, each with a title or an id of its own, that make up most of the page."""
        shown = sum(len(fold(each.text_content())) for each in {row_element(row.spot.element) for row in self.rows})
        has_fields = all(len(leaves) > 2 for leaves in self._leaves)
        return len(self.rows) >= _A_LONG_RUN and has_fields and 3 * shown > 2 * len(self.rows[0].view.text)

    def varied_rows(self, least: int) -> list[Row]:
        """The first few rows, and one of each other type."""
        tags = tag_keys(self.every_item)
        by_type = {tag_of(row.item, tags): row for row in reversed(self.rows)}
        return list({id(row): row for row in [*self.rows[:least], *by_type.values()]}.values())[: 4 * least]


def locate(view: View, title: str) -> Spot | None:
    """Where an entry with this title is: its text, or the picture that has it as alt text."""
    spot = view.find(title) or (view.find(title[:_CLIPPED]) if len(title) > _CLIPPED else None)
    if spot and (spot.whole_element or weight(title) > _CLIPPED):
        return spot
    picture = next((p for p in view.pictures if p.element.get("alt") == title), None)
    return Spot(int(picture.position), picture.zone, picture.element) if picture else None


def row_element(start: Element) -> Element:
    """The entry's whole card or table row: the nearest ancestor that repeats, and is not a mere cell."""
    element = candidate = start
    while (parent := element.getparent()) is not None and parent.tag not in ("body", "html"):
        twins = [other for other in parent if other.tag == element.tag and len(other) and len(element)]
        likes = [other for other in twins if other.get("class", "").split()[:1] == element.get("class", "").split()[:1]]
        if element.tag in ("tr", "li", "article") or (len(likes) > 1 and element.tag not in ("td", "span", "p")):
            return element
        candidate = element if len(element.text_content()) < 2000 else candidate
        element = parent
    return candidate


def _sources(samples: list[Sample]) -> dict[str, list[tuple[Sample, Exchange]]]:
    sources = defaultdict(list)
    for sample in samples:
        for exchange in sample.capture.exchanges:
            if not exchange.on_click and is_answer(Call(url=""), exchange):
                sources[exchange.name if exchange.embedded else signature(exchange.request)].append((sample, exchange))
    return {str(key): found for key, found in sources.items()}


def _could_be_title(leaf: Leaf) -> bool:
    value = leaf.value
    is_text = isinstance(value, str) and 3 < weight(value) < 3000 and not is_address(value)
    return is_text and bool(split_each(leaf.path)[0]) and not parse_exact(value)


def _merit(path: Path, shown: list[tuple[str, Spot]]) -> float:
    """How much a column of visible texts looks like titles, and not like summaries, names or labels."""
    texts = {text for text, _ in shown}
    length = sum(map(weight, texts)) / len(texts)
    zones = [spot.zone for _, spot in shown]
    is_named = hints.TITLE(last_key(path))
    if length < _SHORTEST_TITLE or 2 * sum(zone.margin for zone in zones) > len(zones) or hints.ASIDE(names_on(path)):
        return 0
    if len(texts) < (1 if is_named else 2) or (length < 2 * _SHORTEST_TITLE and len(texts) < 5):
        return 0
    prominence = (sum(zone.heading for zone in zones) + sum(zone.linked for zone in zones) / 2) / len(zones)
    return len(texts) * (1 + prominence + is_named / 2 + (20 < length < 200) / 2)


def _from_arrays(found: list[tuple[Sample, Exchange]]) -> list[Listing]:
    shown: defaultdict[Path, list[tuple[str, Spot]]] = defaultdict(list)
    for sample, exchange in found:
        root = ("state", exchange.name or "") if exchange.embedded else ("response",)
        for leaf in filter(_could_be_title, Flattener([]).leaves(exchange.data, root)):
            if spot := locate(sample.view, text := plain(leaf.value)):
                shown[untagged(leaf.path)].append((text, spot))
    merits = {path: merit for path, texts in shown.items() if (merit := _merit(path, texts))}
    listings, arrays = [], list[Path]()
    for path in sorted(merits, key=lambda path: -merits[path]):
        each, rest = split_each(path)
        if not any(each[: len(other)] == other or other[: len(each)] == each for other in arrays):
            arrays.append(each)
            listings.append(Listing(spell(each), spell(("item", *rest[1:]))))
    for listing in listings:
        for sample, exchange in found:
            listing.take(sample, exchange)
    return listings


def _from_markup(found: list[tuple[Sample, Exchange]], entries: set[str]) -> list[Listing]:
    """Some lists are sent as ready-made HTML; their items are then the links in it."""
    sample, exchange = found[-1]
    for leaf in Flattener([]).leaves(exchange.data, ("response",)) if not exchange.embedded else ():
        if isinstance(leaf.value, str) and "href=" in leaf.value and not leaf.indexes:
            markup = spell(leaf.path)
            hrefs = as_list(search(f"xpath({markup}, '//a/@href')", {"response": exchange.data}))
            wanted = [href for href in hrefs if resolve(sample.view.base_url, href) in entries]
            start = "".join(shared_start(*wanted)).rstrip("0123456789")
            start = start[: max(start.rfind("/"), start.rfind("=")) + 1]
            if wanted and '"' not in start and all(href in wanted for href in hrefs if href.startswith(start)):
                links = literal(f'//a[starts-with(@href, "{start}")]/@href')
                return [Listing(f"xpath({markup}, {links})", "", [e for _, e in found], pages=[s for s, _ in found])]
    return []


def _joined(listings: list[Listing]) -> list[Listing]:
    """Answers of one shape that follow each other are one list, though each page be a file with a name of its own."""
    by_shape: dict[tuple[str, str], Listing] = {}
    apart = []
    for listing in listings:
        earlier = by_shape.setdefault((listing.items, listing.title), listing)
        if earlier is not listing and all(listing.pages[0] is not page for page in earlier.pages):
            earlier.exchanges += listing.exchanges
            earlier.pages += listing.pages
            earlier.rows += listing.rows
        else:
            apart.append(listing)
    return apart


def find_listings(samples: list[Sample], entries: set[str]) -> list[Listing]:
    """`samples` are a list's successive pages, and `entries` the addresses that their markup lists."""
    found = [
        listing
        for source in _sources(samples).values()
        for listing in _from_arrays(source) or _from_markup(source, entries)
    ]
    found = _joined([listing for listing in found if listing.exchanges])
    labels = {fold(choice.label) for choice in samples[0].capture.choices if weight(choice.label) < _CLIPPED}
    listings, covered = [], set[str]()
    for listing in sorted(found, key=lambda listing: (-len(listing.exchanges), -len(listing.rows))):
        titles = {fold(row.title) for row in listing.rows} - labels
        if not listing.title or len(titles - covered) * 2 > len(listing.rows):
            listings.append(listing)
            covered |= titles
    return listings
