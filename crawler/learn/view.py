"""What a rendered page shows, and where. This is the evidence that mappings are found from and checked against."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from lxml import etree

from crawler.extract.content import BLOCKS, HEADINGS, UNREAD
from crawler.extract.page import CLICKABLE, HIDDEN, Element, marks_of
from crawler.learn.addresses import PICTURE_FILE
from crawler.model import Record
from crawler.urls import resolve

_MARGINS = re.compile(r"\b(side(bar)?|related|recommend\w*|comments?|menu|breadcrumbs?)\b")
_CARD_TEXT = 12  # something pressable with more text than this is a card, not a picture that enlarges


def fold(text: str) -> str:
    """Letters and digits only, since rendering changes spacing, quotes and case."""
    return re.sub(r"[\W_]+", "", text).casefold()


def weight(text: str) -> int:
    """Length, with a Chinese character counted as the three letters that it is roughly worth."""
    return len(text.encode(errors="replace"))


@dataclass(frozen=True, slots=True)
class Zone:
    """What surrounds a piece of the page."""

    margin: bool = False  # navigation, sidebar, footer
    linked: bool = False
    caption: bool = False
    heading: bool = False
    hidden: bool = False


@dataclass(frozen=True, slots=True)
class Spot:
    start: int
    zone: Zone
    element: Element
    whole_block: bool = False
    whole_element: bool = False


@dataclass(slots=True)
class Picture:
    urls: list[str]  # every size that the page declares for it
    position: float
    zone: Zone
    element: Element
    in_article: bool = False


@dataclass
class View:
    """`seen` is what generic extraction made of the same markup."""

    roots: Sequence[Element]
    base_url: str
    seen: Record
    pictures: list[Picture] = field(default_factory=list, init=False)
    links: dict[str, Spot] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        self._runs: list[Spot] = []
        self._found: dict[str, Spot | None] = {}
        self._block_edges, self._element_edges = {0}, {0}
        self._length, pieces = 0, list[str]()
        for root in self.roots:
            pieces += self._walk(root)
        self.text = "".join(pieces)
        self._starts = [run.start for run in self._runs]
        for image in self.seen.images:
            sizes = [image.source_url, *image.fallback_urls]
            holders = [p for p in self.pictures if not set(sizes).isdisjoint(p.urls)]
            if holder := min(holders, key=lambda p: (p.zone.margin, p.zone.linked), default=None):
                holder.urls, holder.in_article = sizes, True

    @cached_property
    def article_text(self) -> str:
        return fold(self.seen.text)

    def find(self, text: str) -> Spot | None:
        """The most prominent place where this text is shown."""
        folded = fold(text)
        if folded not in self._found:
            self._found[folded] = max(self._occurrences(folded) if folded else (), key=_prominence, default=None)
        return self._found[folded]

    def _occurrences(self, folded: str) -> Iterator[Spot]:
        start = -1
        for _ in range(20):
            if (start := self.text.find(folded, start + 1)) < 0:
                return
            run, ends = self._runs[bisect_right(self._starts, start) - 1], {start, start + len(folded)}
            yield Spot(start, run.zone, run.element, ends <= self._block_edges, ends <= self._element_edges)

    def _walk(self, root: Element) -> Iterator[str]:
        zones = [Zone()]
        walker = etree.iterwalk(root, events=("start", "end"))
        for event, element in walker:
            self._element_edges.add(self._length)
            if element.tag in BLOCKS or element.tag == "br" or element is root:
                self._block_edges.add(self._length)
            if event == "end":
                zones.pop()
                if element is not root:
                    yield self._add_text(element.tail, zones[-1], element.getparent())
                continue
            zones.append(Zone() if element is root else _zone_of(element, zones[-1]))
            if element.tag in UNREAD or element.tag == "noscript":
                walker.skip_subtree()
                continue
            if element.tag == "img":
                self._add_picture(element, zones[-1])
            elif element.tag == "a" and (url := resolve(self.base_url, element.get("href") or "about:blank")):
                self.links.setdefault(url, Spot(self._length, zones[-1], element))
            yield self._add_text(element.text, zones[-1], element)

    def _add_text(self, text: str | None, zone: Zone, element: Element) -> str:
        if folded := fold(text or ""):
            self._runs.append(Spot(self._length, zone, element))
            self._length += len(folded)
        return folded

    def _add_picture(self, img: Element, zone: Zone) -> None:
        holder = img.getparent()
        sources = [img, *(holder.iter("source") if holder is not None and holder.tag == "picture" else ())]
        written = [value for s in sources for name, value in s.items() if re.search("src|original|full|zoom", name)]
        written += [
            link.get("href", "") for link in img.iterancestors("a") if PICTURE_FILE.search(link.get("href", ""))
        ]
        addresses = [
            word.rstrip(",") for value in written for word in value.split() if "/" in word or "." in word[-6:-2]
        ]
        urls = [url for address in addresses if (url := resolve(self.base_url, address))]
        position = self._length - 0.5 + len(self.pictures) / 10_000
        self.pictures.append(Picture(list(dict.fromkeys(urls)), position, zone, img))


def _prominence(spot: Spot) -> tuple[bool, ...]:
    zone = spot.zone
    return not zone.margin, spot.whole_block, spot.whole_element, not zone.hidden, zone.heading, not zone.linked


def _zone_of(element: Element, outer: Zone) -> Zone:
    tag, marks = element.tag, marks_of(element)
    is_frame = tag in ("header", "footer") and next(element.iterancestors("article", "main"), None) is None
    is_margin = tag in ("nav", "aside") or is_frame or (tag not in ("html", "body") and _MARGINS.search(marks))
    is_link = tag == "a" and not PICTURE_FILE.search(href := element.get("href", "#")) and href != "#"
    is_card = (tag == "button" or CLICKABLE in element.attrib) and weight(fold(element.text_content())) > _CARD_TEXT
    return Zone(
        margin=outer.margin or bool(is_margin and element.find(".//h1") is None),
        linked=outer.linked or is_link or is_card,
        caption=outer.caption or tag == "figcaption" or "caption" in marks,
        heading=outer.heading or tag in HEADINGS,
        hidden=outer.hidden or HIDDEN in element.attrib,
    )
