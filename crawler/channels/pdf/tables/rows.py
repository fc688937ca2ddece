"""Decides which lines of an unruled table make one row."""

from bisect import bisect
from collections import Counter, defaultdict
from itertools import chain, pairwise

from crawler.channels.pdf.geometry import Box, Text, around, lines, same_line
from crawler.channels.pdf.tables.columns import Piece
from crawler.channels.pdf.tables.words import is_number

Row = list[Piece]
_MAX_HEADING_ROWS = 6


def split_into_rows(pieces: list[Piece], dividers: list[float], rules: list[Box]) -> list[Row]:
    """`pieces` are in stored order, and `dividers` are the layout model's."""
    width = around(piece.box for piece in pieces).width
    wide_rules = sorted(rule.y for rule in rules if rule.width > 0.7 * width)
    dividers = sorted([*dividers, *wide_rules])
    stored = _as_stored(pieces, rules)
    if _was_written_by_cell(stored):
        return [part for row in stored for part in _without_subheading(row, dividers)]
    rows = [part for row in _divided(pieces, dividers) for part in _unstacked(row)]
    depth = _heading_depth(rows, wide_rules)
    return _heading_rows(rows[:depth]) + rows[depth:]


def _as_stored(pieces: list[Piece], rules: list[Box]) -> list[Row]:
    """Most programs write a table cell by cell, which shows exactly which wrapped lines belong together."""
    rows = [pieces[:1]]
    for previous, piece in pairwise(pieces):
        if piece.column == previous.column:
            goes_on = _wraps(previous, piece, rules)
        else:
            bottom = max(other.box.bottom for other in rows[-1])
            goes_on = piece.column > previous.column and piece.box.top <= bottom + piece.box.height
        if not goes_on:
            rows.append([])
        rows[-1].append(piece)
    return rows


def _wraps(upper: Piece, lower: Piece, rules: list[Box]) -> bool:
    a, b = upper.box, lower.box
    if same_line(a, b):
        return True
    if any(a.y < rule.y < b.y and rule.shared_width(a) > 0.9 * a.width and rule.width > a.width + 2 for rule in rules):
        return False
    return upper.last_column == lower.last_column and 0 < b.y - a.y < 1.6 * max(a.height, b.height)


def _was_written_by_cell(rows: list[Row]) -> bool:
    """Writing line by line never climbs back to the top of a row. Writing by column climbs out of it."""
    steps = [step for row in rows for step in pairwise(row)]
    climbs = sum(b.column > a.column and b.box.y < a.box.top + a.box.height / 4 for a, b in steps)
    stacks = sum(a.column == b.column and is_number(a.text) and is_number(b.text) for a, b in steps)
    boxes = [around(piece.box for piece in row) for row in rows]
    in_order = all(a.top < b.top for a, b in pairwise(boxes))
    tallest = max(box.height for box in boxes)
    return climbs >= 2 and in_order and stacks <= len(rows) / 4 and tallest < 0.6 * around(boxes).height


def _without_subheading(row: Row, dividers: list[float]) -> list[Row]:
    """A label with a row to itself is stored just as the first line of a wrapped label is."""
    first, *rest = _divided(row, dividers)
    if rest and {piece.column for piece in first} == {0} and all(not same_line(first[-1].box, p.box) for p in rest[0]):
        below = [piece for part in rest for piece in part]
        if any(piece.column == 0 for piece in below) and not below[0].text[0].islower():
            return [first, below]
    return [row]


def _divided(pieces: list[Piece], dividers: list[float]) -> list[Row]:
    rows = defaultdict(list)
    for piece in pieces:
        rows[bisect(dividers, piece.box.y)].append(piece)
    return [rows[number] for number in sorted(rows)]


def _unstacked(row: Row) -> list[Row]:
    """Numbers do not wrap, so several lines of them are several rows."""
    numbers = [piece for piece in row if is_number(piece.text) and piece.text[0] not in "(["]
    stacked = [column for column, count in Counter(piece.column for piece in numbers).items() if count > 1]
    if len(stacked) < max(1, len({piece.column for piece in row}) / 2):
        return [row]
    levels = lines(Text(piece.box, piece.text) for piece in numbers)
    return _divided(row, [(upper[0].box.y + lower[0].box.y) / 2 for upper, lower in pairwise(levels)])


def _heading_depth(rows: list[Row], wide_rules: list[float]) -> int:
    """How many rows lie above the rule that closes the column headings."""
    depths = (sum(row[0].box.y < rule for row in rows) for rule in wide_rules)
    depth = next((depth for depth in depths if depth), 0)
    return depth if depth <= min(_MAX_HEADING_ROWS, len(rows) / 2) else 0


def _heading_rows(rows: list[Row]) -> list[Row]:
    """Join the lines of wrapped headings. Only one that spans several columns has others beneath it."""
    joined: list[Row] = []
    for row in chain.from_iterable(map(_below_spanning, rows)):
        if joined and _continues(joined[-1], row):
            joined[-1] = joined[-1] + row
        else:
            joined.append(row)
    return joined


def _below_spanning(row: Row) -> list[Row]:
    def heads_others(span: Piece) -> bool:
        beneath = {piece.column for piece in row if piece.box.y > span.box.bottom}
        return len(beneath.intersection(range(span.column, span.last_column + 1))) > 1

    return _divided(row, sorted(piece.box.bottom for piece in row if heads_others(piece)))


def _continues(upper: Row, lower: Row) -> bool:
    def runs_on(a: Piece, b: Piece) -> bool:
        offsets = (a.box.left - b.box.left, a.box.x - b.box.x, a.box.right - b.box.right)
        is_close = b.box.y - a.box.y < 1.5 * a.box.height
        return is_close and a.column == a.last_column == b.last_column and min(map(abs, offsets)) < 3

    above = {piece.column: piece for piece in sorted(upper, key=lambda piece: piece.box.y)}
    below = {piece.column: piece for piece in sorted(lower, key=lambda piece: -piece.box.y)}
    shared = above.keys() & below.keys()
    return len(shared) > 1 and all(runs_on(above[column], below[column]) for column in shared)
