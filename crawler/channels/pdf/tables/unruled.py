"""Puts words into the rows and columns that the layout model drew, and mends its usual mistakes."""

from bisect import bisect
from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

from crawler.channels.pdf.geometry import Box, Text, around
from crawler.channels.pdf.tables.cells import Found
from crawler.channels.pdf.tables.layout import Region
from crawler.channels.pdf.tables.words import adjoin, is_number, join, same_line


class _Piece(NamedTuple):
    """One line of one cell."""

    phrase: Text
    column: int
    last_column: int

    @property
    def box(self) -> Box:
        return self.phrase.box


def fill_region(region: Region, words: list[Text], rules: list[Box]) -> Found:
    inside = [word for word in words if region.box.holds(word.box)]
    pieces = [_place(phrase, region.column_lines) for phrase in _phrases(inside, region.column_lines)]
    cells = defaultdict(list)
    for number, row in enumerate(_rows_as_stored(pieces, region) or _rows_as_drawn(pieces, region)):
        for piece in row:
            cells[number, piece.column].append(piece.phrase)
    return Found(region.box, dict(cells))


def _phrases(words: list[Text], column_lines: list[float]) -> list[Text]:
    """A heading over several columns stays whole, but numbers in tight columns are parted."""

    def parted(a: Text, b: Text) -> bool:
        if not adjoin(a, b):
            return True
        if bisect(column_lines, a.box.x) == bisect(column_lines, b.box.x):
            return False
        return (is_number(a.text) and is_number(b.text)) or b.box.left - a.box.right > 0.3 * a.box.height > 0

    runs = [[word] for word in words[:1]]
    for previous, word in pairwise(words):
        if parted(previous, word):
            runs.append([])
        runs[-1].append(word)
    return [join(run) for run in runs]


def _place(phrase: Text, column_lines: list[float]) -> _Piece:
    overhang = min(phrase.box.height, phrase.box.width / 2)
    first, last = bisect(column_lines, phrase.box.left + overhang), bisect(column_lines, phrase.box.right - overhang)
    return _Piece(phrase, first, last)


def _rows_as_drawn(pieces: list[_Piece], region: Region) -> list[list[_Piece]]:
    rows = defaultdict(list)
    for piece in pieces:
        rows[bisect(region.row_lines, piece.box.y)].append(piece)
    return [rows[number] for number in sorted(rows)]


def _rows_as_stored(pieces: list[_Piece], region: Region) -> list[list[_Piece]] | None:
    """Most programs write a table cell by cell, which shows exactly which wrapped lines belong together.

    None if this one was written line by line or column by column.
    """
    rows = [[piece] for piece in pieces[:1]]
    for previous, piece in pairwise(pieces):
        if _starts_row(previous, piece, rows[-1]):
            rows.append([])
        rows[-1].append(piece)
    steps = [step for row in rows for step in pairwise(row)]
    climbs = sum(b.column > a.column and b.box.y < a.box.top + a.box.height / 4 for a, b in steps)
    stacks = sum(a.column == b.column and is_number(a.phrase.text) and is_number(b.phrase.text) for a, b in steps)
    if climbs < 2 or stacks > len(rows) / 4 or len(rows) < len(region.row_lines) / 3:
        return None
    return rows


def _starts_row(previous: _Piece, piece: _Piece, row: list[_Piece]) -> bool:
    if piece.column != previous.column:
        return piece.column < previous.column or piece.box.top > around(p.box for p in row).bottom + piece.box.height
    if same_line(previous.box, piece.box):
        return False
    return previous.last_column > piece.last_column or not 0 < piece.box.y - previous.box.y < 1.6 * piece.box.height
