"""Checks the layout model's columns against the words, and gives each phrase its column."""

from bisect import bisect
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from crawler.channels.pdf.geometry import Box, Text, around, lines
from crawler.channels.pdf.tables.words import adjoin, is_number, phrases


class Piece(NamedTuple):
    """One line of one cell."""

    box: Box
    text: str
    column: int
    last_column: int


def place_in_columns(words: list[Text], dividers: list[float], rules: list[Box]) -> list[Piece]:
    """In stored order."""
    rows = lines(words)
    dividers = _confirmed(dividers, rows)
    dividers = sorted([*dividers, *_overlooked(dividers, rows)])

    def together(a: Text, b: Text) -> bool:
        """A heading over several columns stays whole, but numbers in tight columns are parted."""
        if bisect(dividers, a.box.x) == bisect(dividers, b.box.x):
            return adjoin(a, b)
        is_tight = b.box.left - a.box.right < 0.3 * a.box.height
        return adjoin(a, b) and not (is_number(b.text) and (is_number(a.text) or not is_tight))

    texts = phrases(words, together)
    spans = {text: _span(text, line, rules) for line in lines(texts) for text in line}
    return [Piece(*text, *_columns(spans[text], dividers)) for text in texts]


def _confirmed(dividers: list[float], rows: list[list[Text]]) -> list[float]:
    """Drop dividers that mostly cut through phrases, and those that never have text on both sides."""
    votes: Counter[int] = Counter()
    for row in rows:
        for a, b in pairwise(row):
            left, right = bisect(dividers, a.box.x), bisect(dividers, b.box.x)
            cuts = adjoin(a, b) and not is_number(b.text)
            votes.update(dict.fromkeys(range(left, right), -1 if cuts else 2))
    return [divider for index, divider in enumerate(dividers) if votes[index] > 0]


def _overlooked(dividers: list[float], rows: list[list[Text]]) -> list[float]:
    """Dividers for white channels that run between numbers, down most of what was taken for one column."""
    gaps = [
        (b.box.left, a.box.right)
        for row in rows
        for a, b in pairwise(row)
        if bisect(dividers, a.box.x) == bisect(dividers, b.box.x) and _are_two_cells(a, b)
    ]
    channels: Counter[float] = Counter()  # right edge -> how many gaps reach it
    edge = -1.0
    for right, left in sorted(gaps):
        edge = edge if left < edge else right
        channels[edge] += 1
    return [edge - 1 for edge, count in channels.items() if count > max(2, len(rows) / 2)]


def _are_two_cells(a: Text, b: Text) -> bool:
    if not is_number(b.text) or not b.text.lstrip("-−.")[0].isdigit() or not any(map(str.isalnum, a.text)):
        return False
    return b.box.left - a.box.right > (0.4 if is_number(a.text) else 1.2) * a.box.height


def _span(text: Text, line: list[Text], rules: list[Box]) -> Box:
    """A heading centred on a rule of its own covers all the columns that the rule does."""
    box = text.box
    for rule in rules:
        is_beneath = 0 < rule.y - box.y < 1.2 * box.height and rule.width > box.width
        is_centred = abs(rule.x - box.x) < 0.1 * rule.width
        if is_beneath and is_centred and all(other is text or other.box.shared_width(rule) <= 0 for other in line):
            return around([box, rule._replace(top=box.top, bottom=box.bottom)])
    return box


def _columns(box: Box, dividers: list[float]) -> tuple[int, int]:
    overhang = min(box.height, box.width / 2)
    return bisect(dividers, box.left + overhang), bisect(dividers, box.right - overhang)
