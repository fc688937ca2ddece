"""Which parts of the page, in and beside the body, make up the article."""

from dataclasses import dataclass, field

from crawler.extract.article.body import kept_blocks
from crawler.extract.article.furniture import Role
from crawler.extract.article.outline import Node, Outline
from crawler.extract.article.phrases import is_boilerplate, is_byline, opens_appendix
from crawler.extract.content import HEADINGS, is_data_table
from crawler.extract.documents import DOCUMENT_TAGS, document_of
from crawler.extract.page import Element
from crawler.extract.pictures import PICTURE_TAGS, opens_picture

_STANDFIRST = 70  # the least size of a summary between the headline and the body


@dataclass(slots=True)
class Selection:
    roots: list[Element] = field(default_factory=list)
    skip: set[Element] = field(default_factory=set)


def select(outline: Outline, headline: Node | None, body: Node) -> Selection:
    return _Selector(outline, headline, body).selection()


class _Selector:
    def __init__(self, outline: Outline, headline: Node | None, body: Node) -> None:
        self.outline, self.body = outline, body
        self.headline = headline if headline and headline.start <= body.end else None
        self.dropped: set[Node] = set()

    def selection(self) -> Selection:
        self._drop_furniture()
        self._trim()
        roots = [*self._lead(), self.body]
        return Selection([node.element for node in roots], {node.element for node in self.dropped})

    def _drop_furniture(self) -> None:
        pending = list(self.body.children)
        for node in pending:
            if self._is_furniture(node):
                self.dropped.add(node)
            elif not (node.tag == "table" and is_data_table(node.element)) and node.tag != "pre":
                pending += node.children

    def _is_furniture(self, node: Node) -> bool:
        if node is self.headline:
            return True
        if node.holds(self.headline):
            return False
        if node.tag in PICTURE_TAGS:
            return not self._is_content_picture(node)
        if node.role > Role.BODY:
            return not self._in_sentence(node)
        if node.block is not node or not node.size:
            return False
        if node.hidden and node.prose < 80:
            return True
        if node.tag == "form" and node.prose < self.body.prose / 3:
            return True
        if node.own_size and node.size < 400 and is_boilerplate(node.own_text):
            return True
        return node.links > 0.75 * node.size and node.prose < 80 and not self._documents_in(node)

    def _in_sentence(self, node: Node) -> bool:
        return (
            node.tag in ("a", "span", "time", "em", "strong", "b", "i")
            and node.role is Role.LABEL
            and bool(node.parent and node.parent.block.value >= 80)
        )

    def _documents_in(self, node: Node) -> list[Node]:
        base_url = self.outline.page.base_url
        return [
            inner
            for inner in self.outline.within(node)
            if inner.tag in DOCUMENT_TAGS and document_of(inner.element, base_url, self.outline.text_of(inner))
        ]

    def _is_content_picture(self, node: Node) -> bool:
        if node.role > Role.BODY:
            return False
        return not node.link or node.link.tag != "a" or opens_picture(node.link.element)

    def _is_dropped(self, node: Node) -> bool:
        return not self.dropped.isdisjoint(node.lineage())

    def _trim(self) -> None:
        blocks = [block for block in kept_blocks(self.outline, self.body) if not self._is_dropped(block)]
        for block in blocks:
            if block.size > block.own_size * 2:
                continue
            if (self.headline and block.start < self.headline.start and not block.holds(self.headline)) or is_byline(
                block.own_text
            ):
                self.dropped.add(block)
            elif block.value >= 80:
                break
        for block in reversed(blocks):
            if block.tag in HEADINGS or opens_appendix(block.own_text) or is_byline(block.own_text):
                self.dropped.add(block)
            else:
                break

    def _lead(self) -> list[Node]:
        if not self.headline or self.body.holds(self.headline):
            return []
        frame = next(above for above in self.body.lineage() if above.holds(self.headline))
        lead, position = [], self.headline.end + 1
        while position < self.body.start:
            node = self.outline.nodes[position]
            position += 1
            if node.holds(self.body):
                continue
            if node.role > Role.BODY:
                position = node.end + 1
            elif node.tag in PICTURE_TAGS and self._is_content_picture(node):
                lead.append(node)
            elif node.value >= _STANDFIRST and node.size < 2 * node.own_size and not is_byline(node.own_text):
                lead.append(node)
                position = node.end + 1
        return lead
