"""One pass over a page, after which any element's text, links and size are a slice away."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from lxml import etree

from crawler.extract.page import CLICKABLE, HIDDEN, Element, Page
from crawler.extract.survey.words import RELATED
from crawler.urls import resolve, url_key

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_UNSEEN = frozenset({"script", "style", "template", "noscript", "svg", "head", "textarea", "datalist"})
_INLINE = frozenset(
    {"a", "span", "b", "i", "em", "strong", "u", "small", "font", "sub", "sup", "code", "time", "abbr", "mark", "cite"}
)
_FURNITURE_TAGS = frozenset({"nav", "aside", "footer", "header", "dialog", "select"})
_FURNITURE_ROLES = frozenset({"navigation", "banner", "contentinfo", "complementary", "dialog", "search", "tablist"})
_FURNITURE_NAME = re.compile(
    r"(?!(?:has|with|no|is|tag|category|layout|content|template|elementor)[-_])(?:\S*[-_])?"
    r"(?:(?:main|top|sub|side|site|left|right)?(?:nav|navbar|navigation|menu)|a?side(?:bar)?|foot(?:er)?|masthead|topbar"
    r"|breadcrumbs?|crumbs?|related\w*|recommend\w*|comments?|commentlist|cookies?|consent|gdpr|cmp|modal|popup"
    r"|share|social|newsletter"
    r"|popular|trending|tagcloud|blogroll|calendar|copyright|pagination|pager|tabs)(?:[-_]\S*)?|(?:site-|page_)?header"
)
_PRESS_ATTRIBUTES = frozenset({CLICKABLE, "onclick", "data-href", "data-url", "data-link"})
_WIDE = re.compile(r"[\u2e80-\u9fff\uac00-\ud7af]+")
_LONGEST_LABEL = 60
_LONGEST_BLURB = 1000  # of the text that a real sidebar holds


def weight(text: str) -> int:
    """Length in Latin letters' worth of meaning."""
    return len(text) if text.isascii() else len(text) + 2 * sum(map(len, _WIDE.findall(text)))


def _letters(text: str) -> str:
    return re.sub(r"\W+", "", text[:300].casefold())


@dataclass(slots=True, eq=False)
class Node:
    element: Element
    tag: str
    parent: "Node | None" = field(repr=False)
    order: int  # its place among all nodes
    start: int  # its texts are `Outline.texts[start:end]`
    path: int = 0  # equal for nodes that are reached through the same tags
    end: int = 0
    last: int = 0  # the order of its last descendant
    block: "Node | None" = field(default=None, repr=False)  # the nearest node, itself included, that is not inline
    anchor: "Node | None" = field(default=None, repr=False)  # likewise the nearest link
    heading: "Node | None" = field(default=None, repr=False)
    furniture: bool = False  # navigation, sidebars and the like
    children: list["Node"] = field(default_factory=list, repr=False)

    def holds(self, other: "Node") -> bool:
        return self.order <= other.order <= self.last

    def lineage(self, levels: int) -> list["Node"]:
        """Itself and its nearest ancestors."""
        nodes = [self]
        while len(nodes) <= levels and (parent := nodes[-1].parent):
            nodes.append(parent)
        return nodes

    @property
    def names(self) -> str:
        return f"{self.element.get('class', '')} {self.element.get('id', '')}"


@lru_cache(maxsize=4096)
def _names_furniture(names: str) -> bool:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", "-", names).lower().split()
    return any(_FURNITURE_NAME.fullmatch(word) for word in words if len(word) < _LONGEST_LABEL)


class Outline:
    def __init__(self, page: Page, title: str | None) -> None:
        self._page = page
        self.nodes: list[Node] = []
        self.texts: list[str] = []
        self.owners: list[Node] = []  # the node that each text is directly in
        self.pressables: list[Node] = []  # links, buttons and whatever else reacts to a press
        self._sizes, self._plain_sizes = [0], [0]  # running totals: all text, and text outside links
        self._walk(page.tree)
        self.document_title = " ".join((page.tree.findtext(".//title") or "").split())
        self.headline = self._find_headline(title)
        self._mark_furniture()

    def size(self, start: int, end: int) -> int:
        return self._sizes[end] - self._sizes[start]

    def plain_size(self, start: int, end: int) -> int:
        return self._plain_sizes[end] - self._plain_sizes[start]

    def label(self, node: Node) -> str:
        """A node's text, or the beginning of it."""
        return " ".join(self.texts[node.start : min(node.end, node.start + 30)])

    def within(self, node: Node, most: int = 200) -> list[Node]:
        """A node and the first of its descendants."""
        return self.nodes[node.order : min(node.last + 1, node.order + most)]

    def _walk(self, tree: Element) -> None:
        node: Node | None = None
        paths: dict[tuple[int, str], int] = {}
        walker = etree.iterwalk(tree, events=("start", "end"))
        for event, element in walker:
            if event == "start":
                if element.tag in _UNSEEN:
                    walker.skip_subtree()
                    continue
                node = self._open(element, node)
                node.path = paths.setdefault((node.parent.path if node.parent else -1, node.tag), len(paths))
                text = element.text
            else:
                if node and node.element is element:
                    node.end, node.last, node = len(self.texts), len(self.nodes) - 1, node.parent
                text = element.tail
            if text and node and (text := " ".join(text.split())):
                size = weight(text)
                self.texts.append(text)
                self.owners.append(node)
                self._sizes.append(self._sizes[-1] + size)
                self._plain_sizes.append(self._plain_sizes[-1] + (0 if node.anchor else size))

    def _open(self, element: Element, parent: Node | None) -> Node:
        tag = element.tag
        node = Node(element, tag, parent, len(self.nodes), len(self.texts))
        self.nodes.append(node)
        if parent:
            parent.children.append(node)
            node.block, node.anchor, node.heading = parent.block, parent.anchor, parent.heading
        if tag not in _INLINE:
            node.block = node
        if tag in HEADINGS:
            node.heading = node
        if tag == "a" and element.get("href") is not None:
            node.anchor = node
        if tag in ("a", "area", "button", "option", "input") or not _PRESS_ATTRIBUTES.isdisjoint(element.keys()):
            self.pressables.append(node)
        return node

    def _find_headline(self, title: str | None) -> Node | None:
        """The heading of the page itself, as opposed to the site's name or the title of something listed."""
        wanted, announced = (title or "").casefold(), self.document_title[:300].casefold()

        def rank(node: Node) -> tuple[int, bool, int]:
            text = self.label(node).casefold()
            is_echoed = (text == wanted or text in announced) and (node.tag == "h1" or weight(text) > 12)
            return is_echoed * (weight(text) + 1000 * (text == wanted)), node.tag == "h1", -node.order

        headings = (node for node in self.nodes if node.tag in HEADINGS and node.end > node.start)
        best = max((node for node in headings if not self._leads_away(node)), key=rank, default=None)
        if best and rank(best)[0]:
            return best
        for text, owner in zip(self.texts, self.owners, strict=True):
            if owner.anchor or len(text) > len(announced) + len(wanted) or owner.end - owner.start > 3:
                continue
            is_most_of_title = announced.startswith(text.casefold()) and weight(text) * 2.5 > weight(announced)
            if (is_most_of_title or text == title) and weight(text) > 12:
                return owner
        return best if best and best.tag == "h1" else None

    def _leads_away(self, heading: Node) -> bool:
        anchor = self.owners[heading.start].anchor
        if not anchor or self.plain_size(heading.start, heading.end):
            return False
        target = resolve(self._page.base_url, anchor.element.get("href"))
        if not target or url_key(target) == url_key(self._page.url):
            return False
        is_home = target.count("/") == 3 and target.endswith("/")
        # An article may link its headline to another of its own addresses.
        return is_home or _letters(self.label(heading))[:25] not in _letters(self.document_title)

    def _mark_furniture(self) -> None:
        mains = [node for node in self.nodes if node.tag == "main" or node.element.get("role") == "main"]
        main = mains[0] if mains and all(map(mains[0].holds, mains)) and not self._overshadows(mains[0]) else None
        related = self._related_boxes()
        for node in self.nodes:
            if any(map(node.holds, mains[:5])):
                continue
            node.furniture = (
                bool(node.parent and node.parent.furniture)
                or bool(main and not main.holds(node) and not self._is_masthead(node, main))
                or node in related
                or self._is_furniture(node)
            )

    def _overshadows(self, main: Node) -> bool:
        """Some templates put `main` round the headline or a teaser box, and the article outside it."""
        inside = self.size(main.start, main.end)
        outside = self.plain_size(0, len(self.texts)) - self.plain_size(main.start, main.end)
        is_streamed = main.element.find(".//template") is not None  # React sends what belongs here further down
        if is_streamed and self.headline and self.headline.order > main.last:
            return True
        return (inside > 0 or is_streamed) and outside > max(_LONGEST_BLURB, 5 * inside)

    def _is_masthead(self, node: Node, main: Node) -> bool:
        """The headline and its byline may come just before `main`."""
        if not self.headline or main.holds(self.headline):
            return False
        return node.holds(self.headline) or self.headline.order <= node.order < main.order

    def _is_furniture(self, node: Node) -> bool:
        element = node.element
        if node.last == node.order and node.start == node.end and not node.anchor:
            return False
        if node.tag in ("html", "body", "article") or (self.headline and node.holds(self.headline)):
            return False
        if node.tag in ("header", "footer") and any(above.tag in ("article", "li", "a") for above in node.lineage(3)):
            return False
        if node.tag == "aside" and ("featured" in node.names or self._is_most_of_page(node)):
            return False
        if node.tag in _FURNITURE_TAGS or element.get("role") in _FURNITURE_ROLES:
            return node.tag != "header" or not self._is_card_header(node)
        if element.get(HIDDEN) is not None and not self._is_most_of_page(node):
            return node.last - node.order < 4  # anything larger may be a closed tab of the list
        if node.tag in _INLINE or not _names_furniture(node.names):
            return False
        if re.search(r"(?:card|entry|post|item|teaser)[-_]{1,2}foot", node.names):
            return False
        return not (self._is_most_of_page(node) and re.search("side|tabs|menu", node.names, re.IGNORECASE))

    def _is_card_header(self, node: Node) -> bool:
        return node.last - node.order < 15 and any(
            below.tag in HEADINGS and below.tag != "h1" for below in self.within(node)
        )

    def _is_most_of_page(self, node: Node) -> bool:
        """A wrapper may be named after the sidebar that it makes room for."""
        total, plain = len(self.texts), self.plain_size(node.start, node.end)
        if plain * 2 > self.plain_size(0, total) and plain > _LONGEST_BLURB:
            return True
        return self.size(node.start, node.end) > 0.6 * self.size(0, total) and plain >= 0.6 * self.plain_size(0, total)

    def _related_boxes(self) -> set[Node]:
        """What stands under a heading such as "Related stories"."""
        boxes: set[Node] = set()
        for text, owner in zip(self.texts, self.owners, strict=True):
            if len(text) > 40 or owner.anchor or not RELATED.match(text) or owner.end - owner.start > 2:
                continue
            if not self.headline or owner.order <= self.headline.last:
                continue
            while owner.parent and owner.parent.end - owner.parent.start <= 2:
                owner = owner.parent
            after = self.nodes[min(owner.last + 1, len(self.nodes) - 1)]
            if owner.parent and owner.parent.start == owner.start:
                boxes.add(owner.parent)
            elif after.parent is owner.parent and after.tag != "p":
                boxes.update((owner, after))
        return boxes
