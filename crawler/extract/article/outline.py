"""A page measured in one pass: how much text each element holds, and how much of it is links."""

import re
from collections.abc import Callable, Iterator

from lxml import etree

from crawler.extract.article.furniture import Role, role_of
from crawler.extract.content import BLOCKS, HEADINGS, UNREAD
from crawler.extract.page import CLICKABLE, HIDDEN, Element, Page, squeeze
from crawler.extract.pictures import PICTURE_TAGS
from crawler.urls import resolve, site_of

_CLOSED = UNREAD | {"iframe", "object"}
_LONGEST_LINK = 600
_HIDING_CLASS = re.compile(r"(?:^|\s)(?:hidden|hide|d-none|is-hidden)(?:\s|$)")
_SHOWING_CLASS = re.compile(r"(?:sm|md|lg|xl)[:-](?:block|flex|inline|grid)")  # on wider screens
_HIDING_STYLE = re.compile(r"display:\s*none|visibility:\s*hidden")


class Node:
    """An element's measures. Sizes are UTF-8 bytes, so that a Chinese character weighs about what its meaning does."""

    __slots__ = (
        "block", "children", "element", "end", "hidden", "link", "links", "own_links", "own_size", "parent", "parts",
        "prose", "role", "size", "start", "tag", "value",
    )  # fmt: skip

    def __init__(self, element: Element, parent: "Node | None", start: int) -> None:
        self.element, self.parent = element, parent
        self.tag: str = element.tag
        self.start = self.end = start  # its descendants are the nodes after `start`, up to and with `end`
        self.children: list[Node] = []
        self.role = role_of(element)
        self.hidden: bool = (parent is not None and parent.hidden) or _is_hidden(element)
        self.link: Node | None = self if _is_link(element) else parent.link if parent else None
        is_block = self.tag in BLOCKS or self.role > Role.BODY or self.tag == "button"
        self.block: Node = self if is_block or not parent else parent.block
        self.parts: list[str] = []  # a block's own text, without that of the blocks inside it
        self.own_size = self.own_links = self.size = self.links = 0
        self.value = self.prose = 0.0  # how much its own text, and all that it holds, reads like an article

    @property
    def own_text(self) -> str:
        return squeeze("".join(self.parts))

    @property
    def is_picture(self) -> bool:
        """A `picture` counts only while it has no `img` to stand for it."""
        return self.tag in PICTURE_TAGS and (self.tag != "picture" or self.element.find(".//img") is None)

    def holds(self, other: "Node | None") -> bool:
        return other is not None and self.start <= other.start <= self.end

    def lineage(self) -> Iterator["Node"]:
        """Itself, then its ancestors."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    def add_text(self, text: str) -> None:
        block = self.block
        block.parts.append(text)
        if not text.isspace():
            size = len(squeeze(text).encode())
            block.own_size += size
            self.size += size
            if self.link:
                block.own_links += size
                self.links += size


class Outline:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.nodes = _measure(page.tree)
        self.blocks = [node for node in self.nodes if node.own_size]

    def within(self, node: Node) -> list[Node]:
        return self.nodes[node.start : node.end + 1]

    def without(self, start: int, end: int, unwanted: Callable[[Node], bool], *, tops: bool = False) -> Iterator[Node]:
        """The nodes from `start` to `end`, passing over all that an unwanted one holds. `tops` yields that one."""
        while start <= end:
            node = self.nodes[start]
            is_unwanted = unwanted(node)
            start = (node.end if is_unwanted else start) + 1
            if tops or not is_unwanted:
                yield node

    def unfurnished(self, start: int, end: int) -> Iterator[Node]:
        return self.without(start, end, lambda node: node.role > Role.BODY)

    def leads_on(self, link: Node) -> bool:
        """Whether a link leads to another page of this site."""
        target = resolve(self.page.base_url, link.element.get("href", "/"))
        return target is not None and site_of(target) == site_of(self.page.url) and target != self.page.url

    def text_of(self, node: Node) -> str:
        """What a reader sees in a small element, with a line for each block."""
        parts = []
        for event, element in (walker := etree.iterwalk(node.element, events=("start", "end"))):
            parts.append("\n" if element.tag in BLOCKS or element.tag == "br" else "")
            if event == "end":
                parts.append("" if element is node.element else (element.tail or "").replace("\n", " "))
            elif element.tag in _CLOSED:
                walker.skip_subtree()
            else:
                parts.append((element.text or "").replace("\n", " "))
        return "\n".join(filter(None, map(squeeze, "".join(parts).split("\n"))))


def _measure(tree: Element) -> list[Node]:
    node = Node(tree, None, 0)
    nodes = [node]
    walker = etree.iterwalk(tree, events=("start", "end"))
    next(walker)
    for event, element in walker:
        if event == "start":
            if element.tag in _CLOSED:
                walker.skip_subtree()
                if element.tag in UNREAD:
                    continue
            parent, node = node, Node(element, node, len(nodes))
            parent.children.append(node)
            nodes.append(node)
            if node.tag == "br":
                node.add_text(" ")
            elif (text := element.text) and node.tag not in ("iframe", "noscript"):
                node.add_text(text)
            continue
        if element is node.element:
            node.end = len(nodes) - 1
            if node.parent:
                node.parent.size += node.size
                node.parent.links += node.links
                node = node.parent
        if tail := element.tail:
            node.add_text(tail)
    return nodes


def _is_link(element: Element) -> bool:
    """An unclosed link or a click handler may hold the whole article, which does not make that a menu."""
    if element.tag != "a":
        return element.get(CLICKABLE) is not None and len(element.text_content()) < _LONGEST_LINK
    href = element.get("href")
    is_permalink = href is not None and href.startswith("#") and element.getparent().tag in HEADINGS
    return href is not None and not is_permalink and (len(element) < 3 or len(element.text_content()) < _LONGEST_LINK)


def _is_hidden(element: Element) -> bool:
    if element.get(HIDDEN) is not None or element.get("hidden") is not None:
        return not element.get("id", "").startswith("S:")  # React streams content in such boxes, and then moves it
    if (names := element.get("class")) and _HIDING_CLASS.search(names) and not _SHOWING_CLASS.search(names):
        return True
    return bool((style := element.get("style")) and _HIDING_STYLE.search(style))
