"""A cheap look for signs of a table, so that prose never pays for the layout model."""

import re
from collections import Counter
from itertools import pairwise

from crawler.channels.pdf.geometry import Box, Text
from crawler.channels.pdf.tables.words import lines

_LIST_MARKER = re.compile(r"\W|o|[(\[（]?\w{1,3}[.)\]）、]|\d+(\.\d+)+\.")
_PROSE_WIDTH = 11  # in line heights: about five words
_ROW_REACH = 8  # line heights from one row to the next

Pair = tuple[Text, Text]


def neighbours(phrases: list[Text]) -> list[Pair]:
    """Phrases that stand side by side, from the top of the page down. One column of prose has none."""
    return [
        (a, b)
        for line in lines(phrases)
        for a, b in pairwise(line)
        if b.box.left - a.box.right > 0.4 * a.box.height and not _LIST_MARKER.fullmatch(a.text)
    ]


def may_hold_table(pairs: list[Pair], rules: list[Box]) -> bool:
    gutters = _gutters(pairs)
    cells = [(a, b) for a, b in pairs if not any(a.box.right <= x + 1 and x - 1 <= b.box.left for x in gutters)]
    return (
        _line_up(cells, 3) or _line_up(_between_rules(cells, rules), 2) or _line_up(_between_rules(pairs, rules, 4), 3)
    )


def _gutters(pairs: list[Pair]) -> list[int]:
    """Where a further column of prose begins."""
    starts = Counter(round(b.box.left) for _, b in pairs)
    prose = Counter(round(b.box.left) for a, b in pairs if _is_prose(a) and _is_prose(b))
    return [x for x, count in prose.items() if count >= 3 and count >= 0.4 * starts[x]]


def _is_prose(phrase: Text) -> bool:
    return phrase.box.width > _PROSE_WIDTH * phrase.box.height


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
        above = [depth for c, d, depth in recent if c.y < a.top and _aligned(a, c) and _aligned(b, d)]
        recent.append((a, b, max(above, default=0) + 1))
        if recent[-1][2] >= rows:
            return True
    return False


def _aligned(a: Box, b: Box) -> bool:
    return a.shared_width(b) > 0.8 * min(a.width, b.width)
