"""The short lines around an article in which its author and time are written."""

from dataclasses import dataclass

from crawler.extract.article.body import SENTENCE
from crawler.extract.article.furniture import Role
from crawler.extract.article.outline import Node, Outline

_LONGEST = 250


@dataclass(frozen=True, slots=True)
class Labels:
    above: list[Node]  # after the headline, and then before it, nearest first
    below: list[Node]  # at the end of the body, and after it
    paragraphs: list[Node]  # the first two and the last, which may hold a dateline or a signature


def find_labels(outline: Outline, headline: Node | None, body: Node) -> Labels:
    anchor = headline or body
    frame = next(above for above in body.lineage() if above.holds(anchor))
    outer = next((above for above in frame.lineage() if above.tag == "article"), frame)
    prose = [node for node in outline.unfurnished(min(anchor.start, body.start), body.end) if node.value >= SENTENCE]
    long = [node for node in prose if node.value > 200 and body.holds(node)] or prose
    opening, closing = (long[0].start, long[-1].start) if long else (body.end, body.end)

    def is_foreign(node: Node) -> bool:
        return node.role is Role.FOREIGN or (node.role is Role.AROUND and _lists_articles(node, outline))

    def lines(start: int, end: int) -> list[Node]:
        return [node for node in outline.without(start, end, is_foreign) if _is_line(node) and node is not headline]

    after = lines(headline.end + 1 if headline else body.start, max(opening, min(anchor.end + 20, body.end)))
    before = lines(_start_of_previous(outer) if headline else max(0, body.start - 30), anchor.start - 1)
    ending = lines(closing + 1, body.end)[-10:] + lines(body.end + 1, max(outer.end, _end_of_next(outer)))[:12]
    return Labels(after[:30] + before[:-7:-1], ending, prose[:2] + prose[2:][-1:])


def _is_line(node: Node) -> bool:
    is_sentence = node.value >= SENTENCE and node.role is not Role.LABEL and node.size > 120
    return node.tag == "time" or (node.own_size > 0 and node.size < _LONGEST and not is_sentence)


def _lists_articles(box: Node, outline: Outline) -> bool:
    """The dates and names in such a box are those of other articles."""
    return box.links > 35 and any(node.link is node and node.size > 35 for node in outline.within(box))


def _start_of_previous(node: Node) -> int:
    """A date may stand just above the article, but not in the page's header, where it is today's."""
    siblings = node.parent.children if node.parent else []
    previous = next((sibling for sibling in reversed(siblings) if sibling.end < node.start and sibling.size), node)
    is_header = (
        previous.tag == "header" or previous.size > _LONGEST or previous.parent is None or previous.parent.tag == "body"
    )
    return node.start if is_header else previous.start


def _end_of_next(node: Node) -> int:
    siblings = node.parent.children if node.parent else []
    return next((sibling.end for sibling in siblings if sibling.start > node.end and sibling.size), node.end)
