"""A cheap look for signs of a table, so that prose never pays for the layout model."""

import re
from collections import Counter
from itertools import pairwise

from crawler.channels.pdf.geometry import Box, Text, lines, same_line
from crawler.channels.pdf.tables.words import is_number, phrases
from crawler.channels.pdf.text import StoredWord

_LIST_MARKER = re.compile(r"\W|o|[(\[（]?\w{1,3}[.)\]）、]|\d+(\.\d+)+\.")
_PROSE_WIDTH = 11  # in line heights: about five words
_ROW_REACH = 8  # line heights from one row to the next

Pair = tuple[Text, Text]


def is_one_column(words: list[StoredWord]) -> bool:
    """Whether each word follows the last by a space or lies lower down. This is all that plain prose costs."""
    return all(-1 < b[0] - a[2] < 0.4 * (a[3] - a[1]) or 2 * b[1] > a[1] + a[3] for a, b in pairwise(words))


def neighbours(words: list[Text]) -> list[Pair]:
    """Phrases that stand side by side, from the top of the page down."""
    pairs = (pair for line in lines(phrases(words, _flow_on)) for pair in pairwise(phrases(line, _flow_on)))
    return [(a, b) for a, b in pairs if a.box.right < b.box.left and not _LIST_MARKER.fullmatch(a.text)]


def _flow_on(a: Text, b: Text) -> bool:
    """Justified prose has wider spaces than a cell has."""
    gap, height = b.box.left - a.box.right, a.box.bottom - a.box.top
    if not -height < gap < 0.9 * height or not (a.box.top == b.box.top or same_line(a.box, b.box)):
        return False
    return gap < 0.4 * height or not (is_number(a.text) and is_number(b.text))


def may_hold_table(pairs: list[Pair], rules: list[Box]) -> bool:
    gutters = _gutters(pairs)
    cells = [(a, b) for a, b in pairs if not any(a.box.right <= x + 1 and x - 1 <= b.box.left for x in gutters)]
    return (
        _line_up(cells, 3) or _line_up(_between_rules(cells, rules), 2) or _line_up(_between_rules(pairs, rules, 3), 3)
    )


def _gutters(pairs: list[Pair]) -> list[int]:
    """Where a further column of prose begins."""
    starts = Counter(round(b.box.left) for _, b in pairs)
    prose = Counter(round(b.box.left) for a, b in pairs if _are_prose(a.box, b.box))
    return [x for x, count in prose.items() if count >= 3 and count >= 0.4 * starts[x]]


def _are_prose(a: Box, b: Box) -> bool:
    return min(a.width, b.width) > _PROSE_WIDTH * a.height and b.left - a.right < a.width / 2


def _between_rules(pairs: list[Pair], rules: list[Box], at_least: int = 2) -> list[Pair]:
    level = [rule for rule in rules if rule.width > rule.height]

    def framed(a: Box, b: Box) -> bool:
        heights = [rule.y for rule in level if rule.left <= a.x and b.x <= rule.right]
        return len(heights) >= at_least and min(heights) < a.y < max(heights)

    return [(a, b) for a, b in pairs if framed(a.box, b.box)]


def _line_up(pairs: list[Pair], rows: int) -> bool:
    """Whether this many pairs follow each other down the page in the same two columns."""
    recent: list[tuple[Box, Box, int]] = []
    for (a, _), (b, _) in pairs:
        recent = [entry for entry in recent if a.y - entry[0].y < _ROW_REACH * a.height]
        above = [depth for c, d, depth in recent if c.y < a.top and _aligned((c, d), (a, b))]
        recent.append((a, b, max(above, default=0) + 1))
        if recent[-1][2] >= rows:
            return True
    return False


def _aligned(upper: tuple[Box, Box], lower: tuple[Box, Box]) -> bool:
    """Whether one white channel runs between both pairs, with cells squared up on at least one side of it."""
    (a, b), (c, d) = upper, lower
    if max(a.right, c.right) > min(b.left, d.left):
        return False
    return any(abs(offset) < 1.5 for offset in (b.left - d.left, b.x - d.x, b.right - d.right, a.right - c.right))
