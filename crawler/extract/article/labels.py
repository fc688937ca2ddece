"""The short lines around an article in which its author and time are written."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, takewhile

from crawler.extract.article.body import SENTENCE, continues_prose
from crawler.extract.article.furniture import Role
from crawler.extract.article.outline import Node, Outline
from crawler.extract.article.phrases import PUBLISHING
from crawler.extract.page import marks_of

_SHORT = 250
_LONGEST = 700  # as in "This entry was posted on … and tagged …"


@dataclass(frozen=True, slots=True)
class Labels:
    above: list[Node]  # after the headline, and then before it, nearest first
    below: list[Node]  # at the end of the body, and after it
    paragraphs: list[Node]  # the first two and the last, which may hold a dateline or a signature
    others: Iterator[Node]  # all of the page's, found only if they are asked for


def find_labels(outline: Outline, headline: Node | None, body: Node) -> Labels:
    anchor = headline or body
    frame = next(above for above in body.lineage() if above.holds(anchor))
    outer = next((above for above in frame.lineage() if above.tag == "article"), frame)
    prose = [node for node in outline.unfurnished(body.start, body.end) if node.value >= SENTENCE]
    long = [node for node in prose if node.value > 200 and node is not body] or prose
    opening, closing = (long[0].start, long[-1].start) if long else (body.end, body.end)

    def lines(start: int, end: int, most: int, *, backwards: bool = False) -> list[Node]:
        nodes = list(filter(_is_line, outline.without(start, end, lambda node: node.role is Role.FOREIGN)))
        own = (node for node in nodes[:: -1 if backwards else 1] if not _is_in_card(node, anchor, body, outline))
        return list(islice(own, most))

    after = lines(headline.end + 1 if headline else body.start, max(opening, min(anchor.end + 20, body.end)), 40)
    after = [line for line in after if not continues_prose(line)]
    before = lines(_start_of_previous(outer), anchor.start - 1, 10, backwards=True)
    ending = lines(closing + 1, body.end, 20, backwards=True)[::-1] + lines(body.end + 1, _end_of_next(outer), 30)
    summaries = [node for node in outline.unfurnished(anchor.end + 1, body.start - 1) if node.value >= SENTENCE]
    return Labels(after + before, ending, summaries[:1] + prose[:2] + prose[2:][-1:], _others(outline, anchor, body))


def _others(outline: Outline, anchor: Node, body: Node) -> Iterator[Node]:
    """The lines outside the body, but not in the page's header or menus, which show today's date."""

    def is_unwanted(node: Node) -> bool:
        is_masthead = node.tag in ("header", "nav") or (node.end < anchor.start and "head" in marks_of(node.element))
        return node.role is Role.FOREIGN or (not node.holds(anchor) and (is_masthead or node is body))

    for node in outline.without(0, len(outline.nodes) - 1, is_unwanted):
        if _is_line(node) and not continues_prose(node) and not _is_in_card(node, anchor, body, outline):
            yield node


def _is_line(node: Node) -> bool:
    if node.tag == "time" or (node.role is Role.LABEL and node.size < 40):
        return True
    if not node.own_size or node.size > _LONGEST:
        return False
    is_short = node.size < (120 if node.value >= SENTENCE else _SHORT)
    return is_short or _is_labelled(node) or bool(PUBLISHING.search(node.own_text[:40]))


def _is_labelled(node: Node) -> bool:
    return any(above.role is Role.LABEL for above in islice(node.lineage(), 2))


def _is_in_card(line: Node, anchor: Node, body: Node, outline: Outline) -> bool:
    """A date or name beside a link as long as a title belongs to the article that it leads to."""
    boxes = takewhile(lambda box: box.size < _LONGEST and not (box.holds(anchor) or box.holds(body)), line.lineage())
    box = next((box for box in boxes if box.size > line.size + 25 or box.links > 30), None)
    return box is not None and any(_is_title_link(node, outline) for node in outline.within(box))


def _is_title_link(node: Node, outline: Outline) -> bool:
    if node.link is not node or node.size <= 30 or any(above.role is Role.LABEL for above in islice(node.lineage(), 3)):
        return False
    marks = f"{node.element.get('rel')} {node.element.get('href')}"
    return not any(sign in marks for sign in ("author", "autor", "share", "mailto:", "tag", "#")) and outline.leads_on(
        node
    )


def _start_of_previous(node: Node) -> int:
    """A date may stand just above the article, but not in the page's header, where it is today's."""
    for above in node.lineage():
        if above.tag in ("main", "body") or not above.parent:
            return above.start
        if earlier := [sibling for sibling in above.parent.children if sibling.end < above.start and sibling.size]:
            is_header = earlier[-1].tag == "header" or earlier[-1].size > _SHORT or above.parent.tag == "body"
            return above.start if is_header else earlier[-1].start
    return node.start


def _end_of_next(node: Node) -> int:
    for above in node.lineage():
        siblings = above.parent.children if above.parent and above.tag != "main" else []
        if later := [sibling for sibling in siblings if sibling.start > above.end and sibling.size]:
            return max((box.end for box in later[:3] if box.tag != "footer"), default=above.end)
        if above.tag == "main":
            return above.end
    return node.end
