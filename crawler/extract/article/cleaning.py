"""What to leave out of the body."""

import re
from itertools import takewhile

from crawler.extract.article.body import SENTENCE, style_of, usual_style
from crawler.extract.article.files import documents_in, is_content_picture, pictures_in
from crawler.extract.article.furniture import Role
from crawler.extract.article.outline import Node, Outline
from crawler.extract.article.phrases import ends_sentence, invites, is_byline, is_control, points_elsewhere
from crawler.extract.content import BLOCKS, HEADINGS, is_data_table
from crawler.extract.page import marks_of

_COLLAPSED = re.compile(r"collaps|expand|accordion|tab|panel|page|full|rest|remain|answer|content|text|body")


class Cleaner:
    """Fills `omitted` with each element to leave out, and the parts of it that are content all the same."""

    def __init__(self, outline: Outline, headline: Node | None, body: Node) -> None:
        self.outline, self.headline, self.body = outline, headline, body
        self.omitted: dict[Node, list[Node]] = {}
        self._usual = usual_style(outline, body)
        self._title = outline.text_of(headline) if headline else None

    def clean(self) -> dict[Node, list[Node]]:
        pending = list(self.body.children)
        for node in pending:
            if self._is_furniture(node):
                self.omitted[node] = self._worth_keeping(node)
            elif node.tag != "pre" and not (node.tag == "table" and is_data_table(node.element)):
                pending += node.children
        self._trim_start()
        self._trim_end()
        self._drop_repeats()
        return self.omitted

    def _is_furniture(self, node: Node) -> bool:
        if node.holds(self.headline):
            return node is self.headline
        if node.is_picture:
            return not is_content_picture(node, self.outline)
        if node.role > Role.BODY:
            return not self._is_in_sentence(node) and not self._is_misnamed(node)
        if not node.size:
            return False
        if node.hidden and not self._is_collapsed_text(node):
            return True
        if node.link is node and node.block is not node:
            return self._is_loose_link(node)
        if node.tag == "form":
            return node.prose < self.body.prose / 3
        return node.block is node and (self._is_links(node) or self._is_stock_phrase(node))

    def _worth_keeping(self, node: Node) -> list[Node]:
        if node.role is Role.FOREIGN or node is self.headline:
            return []
        kept = list(documents_in(node, self.outline))
        if node.role is Role.MEDIA or (node.role <= Role.BODY and node.hidden):
            kept += pictures_in(node, self.outline)
        if node.role is Role.MEDIA or re.search("embed|tweet|twitter", marks_of(node.element)):
            kept += (inner for inner in self.outline.within(node) if inner.tag == "blockquote")  # a quoted post
        outermost: list[Node] = []
        for part in sorted(kept, key=lambda inner: inner.start):
            if not (outermost and outermost[-1].holds(part)):
                outermost.append(part)
        return outermost

    def _is_in_sentence(self, node: Node) -> bool:
        """A date, a name or a link keeps its place in running text, whatever its class."""
        if node.tag in BLOCKS or not node.parent or node.role is Role.FOREIGN:
            return False
        line = node.parent.block
        is_word = node.role is Role.LABEL or (node.tag == "a" and bool((node.element.tail or "").strip()))
        return is_word and (line.value >= SENTENCE or (line.own_size > 0 and line.tag in {"p", "li", *HEADINGS}))

    def _is_misnamed(self, node: Node) -> bool:
        """A good part of the article, in its usual paragraphs, outweighs the name of the box that holds it."""
        if node.role is Role.FOREIGN or node.tag in ("aside", "footer", "figcaption") or node.links > node.size / 5:
            return False
        inside = self.outline.unfurnished(node.start + 1, node.end)
        alike = sum(inner.value for inner in inside if style_of(inner)[:2] == self._usual[:2])
        is_folded = "more" in marks_of(node.element) and not node.links
        return alike > (0 if is_folded else max(600, self.body.prose / 3))

    def _is_collapsed_text(self, node: Node) -> bool:
        """The folded rest of an article, as opposed to a message that a script may show."""
        paragraphs = [inner for inner in self.outline.within(node) if inner.value >= SENTENCE]
        is_dialog = any(inner.tag in ("button", "input") for inner in self.outline.within(node))
        if not is_dialog and any(style_of(inner)[:2] == self._usual[:2] for inner in paragraphs):
            return True
        is_named = bool(_COLLAPSED.search(marks_of(node.element))) or node.tag not in BLOCKS
        in_details = node.parent is not None and node.parent.tag == "details"
        return in_details or (is_named and (bool(paragraphs) or ends_sentence(self.outline.text_of(node))))

    def _is_loose_link(self, link: Node) -> bool:
        """A link that stands between the paragraphs, and not in one."""
        holder = link.block
        stands_alone = holder.own_links == holder.own_size < holder.size
        is_card = any(inner.is_picture for inner in self.outline.within(link))
        return (stands_alone or is_card) and link.tag == "a" and not any(pictures_in(link, self.outline))

    def _is_links(self, node: Node) -> bool:
        if node.links <= 0.75 * node.size or node.prose >= SENTENCE or any(pictures_in(node, self.outline)):
            return False
        text = self.outline.text_of(node)
        if node.tag == "p" and node.own_links < node.own_size - 5 and ends_sentence(text):
            return False
        return not text.startswith(("http", "www.")) and not any(documents_in(node, self.outline))

    def _is_stock_phrase(self, node: Node) -> bool:
        if node.size > 400 or node.size > 0.5 * self.body.size:
            return False
        if not node.own_size:  # a box is judged by its first line
            lines = (inner for inner in self.outline.within(node) if inner.own_size)
            return bool(node.links) and points_elsewhere(next(lines, node).own_text)
        text = node.own_text
        is_pointer = points_elsewhere(text) and (bool(node.links) or node.size < 40)
        return text == self._title or is_control(text) or is_pointer or (bool(node.links) and invites(text))

    def _remaining(self) -> list[Node]:
        nodes = self.outline.without(self.body.start, self.body.end, self.omitted.__contains__)
        return [node for node in nodes if node.own_size and node is not self.body and node.size < 2 * node.own_size]

    def _trim_start(self) -> None:
        """Breadcrumbs and kickers stand before the headline, and bylines before the first paragraph."""
        for block in self._remaining()[:12]:
            if self.headline and block.end < self.headline.start:
                self.omitted[block] = list(pictures_in(block, self.outline))
            elif block.value >= SENTENCE:
                break
            elif not self.body.holds(self.headline) and block.size < self.body.size and is_byline(block.own_text):
                self.omitted[block] = []

    def _trim_end(self) -> None:
        """After the last paragraph, a pointer to other articles ends the article, and a heading over nothing goes."""
        last = max((block.end for block in self._remaining() if block.value >= SENTENCE), default=self.body.start)
        after = self.outline.nodes[last + 1 : self.body.end + 1]
        kept = list(takewhile(lambda node: not (node.own_size and points_elsewhere(node.own_text)), after))
        self.omitted.update({node: [] for node in after[len(kept) :]})
        shown = self.outline.without(last + 1, self.body.end, self.omitted.__contains__)
        ending = [node for node in shown if node.own_size or node.is_picture] if self.body.prose else []
        self.omitted.update({node: [] for node in takewhile(lambda node: node.tag in HEADINGS, reversed(ending))})

    def _drop_repeats(self) -> None:
        """A pull quote or a second layout says a paragraph again in another style. A refrain has the same one."""
        first: dict[str, Node] = {}
        for block in self._remaining():
            if block.own_size >= SENTENCE and style_of(first.setdefault(block.own_text, block)) != style_of(block):
                self.omitted[block] = list(pictures_in(block, self.outline))
