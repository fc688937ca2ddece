"""Finds a page's tables by the cheapest method that is sure of them."""

import pymupdf

from crawler.channels.pdf.tables.layout import table_regions
from crawler.channels.pdf.tables.ruled import read_rules, ruled_tables
from crawler.channels.pdf.tables.signs import may_hold_table, neighbours
from crawler.channels.pdf.tables.unruled import fill_region
from crawler.channels.pdf.tables.words import phrases, read_words
from crawler.model import Table


def find_tables(page: pymupdf.Page, textpage: pymupdf.TextPage) -> list[Table]:
    words = read_words(textpage)
    pairs = neighbours(phrases(words))
    if len(pairs) < 2:
        return []
    rules = read_rules(page)
    found = ruled_tables(rules, words)
    outside = [(a, b) for a, b in pairs if not any(t.box.holds(a.box) and t.box.holds(b.box) for t in found)]
    if may_hold_table(outside, rules):
        for region in table_regions(page):
            inside = [word for word in words if region.box.holds(word.box)]
            known = [table for table in found if table.box.touches(region.box, 0)]
            if sum(any(table.box.holds(word.box) for table in known) for word in inside) < 0.85 * len(inside):
                found = [table for table in found if table not in known] + [fill_region(region, inside, rules)]
    return [table.as_table() for table in sorted(found, key=lambda table: table.box.top) if table.is_table]
