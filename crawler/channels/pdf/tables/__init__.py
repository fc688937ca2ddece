"""Finds a page's tables by the cheapest method that is sure of them."""

from collections import Counter, defaultdict

import pymupdf

from crawler.channels.pdf.geometry import Box, Text
from crawler.channels.pdf.tables.cells import Found
from crawler.channels.pdf.tables.columns import place_in_columns
from crawler.channels.pdf.tables.layout import Layout, Region
from crawler.channels.pdf.tables.rows import split_into_rows
from crawler.channels.pdf.tables.ruled import read_rules, ruled_tables
from crawler.channels.pdf.tables.signs import is_one_column, may_hold_table, neighbours
from crawler.channels.pdf.tables.words import read_words
from crawler.model import Table

_MAX_SIDE = 1700  # points; the model draws the whole page, so a poster is scaled down first
_MIN_SIDEWAYS_WORDS = 10
_TURNS = {(1, 0): 0, (0, -1): -90, (0, 1): 90, (-1, 0): 180}  # direction of writing -> turn that levels it


def find_tables(page: pymupdf.Page, textpage: pymupdf.TextPage, layout: Layout) -> list[Table]:
    stored = textpage.extractWORDS()
    if is_one_column(stored):
        return []
    words = read_words(stored)
    turns = _turns(page) if page.rotation or _has_sideways_text(words) else [0]
    if turns == [0] and not page.rotation and max(page.rect.width, page.rect.height) <= _MAX_SIDE:
        return _level_tables(page, words, layout)
    tables = []
    for turn in turns:
        with _turned_copy(page, turn) as copy:
            level = [word for word in read_words(copy[0].get_text("words", flags=0)) if not _is_sideways(word)]
            tables += _level_tables(copy[0], level, layout)
    return tables


def _is_sideways(word: Text) -> bool:
    return len(word.text) > 4 and word.box.height > 1.5 * word.box.width


def _has_sideways_text(words: list[Text]) -> bool:
    return sum(map(_is_sideways, words)) >= _MIN_SIDEWAYS_WORDS


def _turns(page: pymupdf.Page) -> list[int]:
    """One for each direction in which a fair share of the lines run."""
    lines = [line for block in page.get_text("dict", flags=0)["blocks"] for line in block["lines"]]
    directions = Counter((round(line["dir"][0]), round(line["dir"][1])) for line in lines)
    return [turn for direction, turn in _TURNS.items() if directions[direction] > len(lines) / 5]


def _turned_copy(page: pymupdf.Page, turn: int) -> pymupdf.Document:
    rotation = page.rotation
    page.set_rotation(0)  # directions of writing are given for the page as stored
    width, height = (page.rect.height, page.rect.width) if turn % 180 else (page.rect.width, page.rect.height)
    zoom = min(1, _MAX_SIDE / max(width, height))
    copy = pymupdf.open()
    sheet = copy.new_page(width=width * zoom, height=height * zoom)
    sheet.show_pdf_page(sheet.rect, page.parent, page.number, rotate=turn)
    page.set_rotation(rotation)
    return copy


def _level_tables(page: pymupdf.Page, words: list[Text], layout: Layout) -> list[Table]:
    pairs = neighbours(words)
    if len(pairs) < 2:
        return []
    rules = read_rules(page)
    found = ruled_tables(rules, words)
    outside = [(a, b) for a, b in pairs if not any(t.box.holds(a.box) and t.box.holds(b.box) for t in found)]
    for region in layout.table_regions(page, len(words)) if may_hold_table(outside, rules) else []:
        inside = [word for word in words if region.box.holds(word.box)]
        known = [table for table in found if table.box.touches(region.box, 0)]
        if sum(any(table.box.holds(word.box) for table in known) for word in inside) < 0.85 * len(inside):
            found = [table for table in found if table not in known] + [_unruled_table(region, inside, rules)]
    return [table.as_table() for table in sorted(found, key=lambda table: table.box.top) if table.is_table]


def _unruled_table(region: Region, words: list[Text], rules: list[Box]) -> Found:
    level = [rule for rule in rules if rule.width > rule.height and rule.touches(region.box, 0)]
    pieces = place_in_columns(words, region.column_lines, level)
    cells = defaultdict(list)
    for number, row in enumerate(split_into_rows(pieces, region.row_lines, level)):
        for piece in row:
            cells[number, piece.column].append(Text(piece.box, piece.text))
    return Found(region.box, dict(cells))
