"""The parts of an article that stand outside its body: the summary and lead picture, a gallery, attachments."""

from collections.abc import Iterator

from crawler.extract.article.files import documents_in, is_caption, is_document, is_picture_beside
from crawler.extract.article.furniture import Role
from crawler.extract.article.outline import Node, Outline
from crawler.extract.article.phrases import ATTACHMENTS, invites, is_byline, points_elsewhere
from crawler.extract.content import HEADINGS
from crawler.extract.page import marks_of

_SUMMARY = 70  # the least size of a summary between the headline and the body
_NEAR = 200  # how much other text may lie between the article and a picture or document of its own


class Surroundings:
    def __init__(self, outline: Outline, headline: Node | None, body: Node) -> None:
        self.outline, self.body = outline, body
        self.headline = headline if headline and headline.start < body.start else None
        shared = next(above for above in body.lineage() if above.holds(self.headline or body))
        self.frame = next((above for above in shared.lineage() if _is_lone_article(above, shared)), shared)

    def before(self) -> list[Node]:
        if not self.headline:
            return []
        between = list(self._shown(self.headline.end + 1, self.body.start - 1))
        summaries = self._summaries(between)
        files = [node for node in between if self._is_picture(node) or is_document(node, self.outline)]
        files = [node for node in files if not any(summary.holds(node) for summary in summaries)]
        return [*self._above_headline(self.headline), *sorted(files + summaries, key=lambda node: node.start)]

    def after(self) -> list[Node]:
        found: list[Node] = []
        passed, headed = 0, False
        for node in self._shown(self.body.end + 1, self.frame.end, furniture=True):
            if node.own_size and points_elsewhere(node.own_text):
                break
            if node.role > Role.MEDIA:
                found += documents_in(node, self.outline) if self._may_hold_attachments(node) else []
            elif is_document(node, self.outline):
                found.append(node)
                passed = 0
            elif self._is_picture(node) and not passed and not headed:
                found.append(node)
            elif node.own_size and not is_caption(node):
                headed |= node.tag in HEADINGS
                if (passed := passed + node.own_size) > _NEAR and not any(documents_in(node, self.outline)):
                    break
        return found + self._attachment_box()

    def _shown(self, start: int, end: int, *, furniture: bool = False) -> Iterator[Node]:
        """Nodes outside furniture; and, if asked for, each piece of furniture itself."""
        return self.outline.without(start, end, lambda node: node.role > Role.MEDIA, tops=furniture)

    def _is_picture(self, node: Node) -> bool:
        return node.is_picture and is_picture_beside(node, self.outline)

    def _above_headline(self, headline: Node) -> list[Node]:
        """The lead picture, where it comes first: no other text may separate it from the headline."""
        if not self.frame.parent or self.frame.tag == "body":
            return []
        siblings = self.frame.parent.children
        previous = siblings[max(0, siblings.index(self.frame) - 1)]
        start = previous.start if previous.tag == "figure" else self.frame.start
        pictures, passed = [], 0
        for node in reversed(list(self._shown(start, headline.start - 1))):
            passed += 0 if is_caption(node) or node.holds(headline) else node.own_size
            if passed > _NEAR:
                break
            if self._is_picture(node):
                pictures.append(node)
        return pictures[::-1]

    def _summaries(self, between: list[Node]) -> list[Node]:
        opening = " ".join(node.own_text for node in self.outline.within(self.body)[:60] if node.own_size)
        summaries: dict[str, Node] = {}
        for node in between:
            if node.own_size < _SUMMARY or node.size > 2 * node.own_size or node.own_links > node.own_size / 2:
                continue
            text = node.own_text
            is_repeat = text[:60] in opening or (self.headline and text == self.outline.text_of(self.headline))
            if not (is_repeat or node.hidden or is_caption(node) or is_byline(text) or invites(text)):
                summaries.setdefault(text, node)
        return list(summaries.values())

    def _may_hold_attachments(self, furniture: Node) -> bool:
        """Inside the article's own element any box may. Elsewhere it would be a sidebar or footer of the whole site."""
        is_button = furniture.tag == "a" or furniture.links == furniture.size < 80
        is_named = bool(ATTACHMENTS.search(marks_of(furniture.element)))
        is_landmark = furniture.tag in ("aside", "footer", "nav") or "side" in marks_of(furniture.element)
        is_own = self.frame.tag == "article" or ((is_button or is_named) and not is_landmark)
        return is_own and furniture.role is not Role.FOREIGN

    def _attachment_box(self) -> list[Node]:
        """A box that follows the whole article counts only if it announces attachments."""
        holder = next((above for above in self.frame.lineage() if above.size > self.frame.size), self.frame)
        following = self._shown(self.frame.end + 1, holder.end, furniture=True)
        box = next((node for node in following if node.size), None)
        if box is None or box.role > Role.MEDIA:
            return []
        first_line = self.outline.text_of(box).partition("\n")[0][:30]
        is_announced = ATTACHMENTS.search(f"{marks_of(box.element)} {first_line}")
        return list(documents_in(box, self.outline)) if is_announced else []


def _is_lone_article(above: Node, shared: Node) -> bool:
    return above.tag == "article" and above.prose < 1.5 * shared.prose + _NEAR
