"""Tables whose every cell is boxed in. Their lines say all there is to know, so they need no model."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import Any

import pymupdf

from crawler.channels.pdf.geometry import Box, Text, around, lines, touching_groups
from crawler.channels.pdf.tables.cells import Found, Position
from crawler.channels.pdf.tables.words import is_number, phrases

SLACK = 3.0  # points by which lines may miss each other
_MAX_STROKES = 20_000  # more than this is a map or a plot
_MAX_RULES = 1000
_MAX_CELLS = 20_000


def read_rules(page: pymupdf.Page) -> list[Box]:
    """The page's level and upright lines, with pieces of one line joined."""
    strokes = [box for path in page.get_cdrawings() for box in _strokes(path)]
    if len(strokes) > _MAX_STROKES:
        return []
    upright = map(_transposed, _level_lines(list(map(_transposed, strokes))))
    rules = [*_level_lines(strokes), *upright]
    return rules if len(rules) <= _MAX_RULES else []


def _level_lines(strokes: list[Box]) -> list[Box]:
    level = [box for box in strokes if box.height <= SLACK and box.width > box.height]
    return [box for box in map(around, touching_groups(level, SLACK / 2)) if box.width > 2 * SLACK >= box.height]


def _transposed(box: Box) -> Box:
    return Box(box.top, box.left, box.bottom, box.right)


def _strokes(path: dict[str, Any]) -> Iterator[Box]:
    if "s" not in path["type"]:  # a fill is a line only if it is thin
        rectangles = [item[1] for item in path["items"] if item[0] == "re"]
        yield from (_box(*rectangle) for rectangle in rectangles or [path["rect"]])
        return
    for kind, *shape in path["items"]:
        if kind == "l":
            yield _box(*shape[0], *shape[1])
        elif kind in ("re", "qu"):
            left, top, right, bottom = _box(*shape[0]) if kind == "re" else _box(*shape[0][0], *shape[0][3])
            yield from (Box(left, y, right, y) for y in (top, bottom))
            yield from (Box(x, top, x, bottom) for x in (left, right))


def _box(x0: float, y0: float, x1: float, y1: float) -> Box:
    return Box(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))


def ruled_tables(rules: list[Box], words: list[Text]) -> list[Found]:
    grids = (_Grid(group) for group in touching_groups(rules, SLACK) if len(group) > 2)
    tables = ((grid, grid.fill(words)) for grid in grids if 4 <= grid.size <= _MAX_CELLS)
    return [table for grid, table in tables if table.is_table and not grid.is_chart(table) and _is_fully_ruled(table)]


class _Grid:
    def __init__(self, rules: list[Box]) -> None:
        self.box = around(rules)
        level = [rule for rule in rules if rule.width > rule.height]
        upright = [rule for rule in rules if rule.width <= rule.height]
        self.ys, self.floors = _dividers([(r.y, r.left, r.right) for r in level], self.box.top, self.box.bottom)
        self.xs, self.walls = _dividers([(r.x, r.top, r.bottom) for r in upright], self.box.left, self.box.right)
        self.size = (len(self.xs) - 1) * (len(self.ys) - 1)

    def fill(self, words: list[Text]) -> Found:
        cells = defaultdict(list)
        for word in words:
            if position := self._corners.get((bisect(self.ys, word.box.y) - 1, bisect(self.xs, word.box.x) - 1)):
                cells[position].append(word)
        return Found(self.box, dict(cells))

    def is_chart(self, table: Found) -> bool:
        """The bars of a chart and the boxes of a diagram share few of their lines, and leave most boxes blank."""
        boxes = len(set(self._corners.values()))
        return boxes < 0.55 * self.size or len(table.cells) < max(4, 0.45 * boxes)

    @cached_property
    def _corners(self) -> dict[Position, Position]:
        """For each position, the top-left one of the merged cell that covers it."""
        corners: dict[Position, Position] = {}
        for row, (top, bottom) in enumerate(pairwise(self.ys)):
            for column, (left, right) in enumerate(pairwise(self.xs)):
                if column and not _covers(self.walls[column], (top + bottom) / 2):
                    corners[row, column] = corners[row, column - 1]
                elif row and not _covers(self.floors[row], (left + right) / 2):
                    corners[row, column] = corners[row - 1, column]
                else:
                    corners[row, column] = (row, column)
        return corners


Stretches = list[tuple[float, float]]


def _dividers(rules: list[tuple[float, float, float]], start: float, end: float) -> tuple[list[float], list[Stretches]]:
    """Where lines lie along one axis, and the stretches drawn at each. The outer two need not be drawn."""
    places: list[float] = []
    stretches: list[Stretches] = []
    for place, low, high in sorted([(start, 0, 0), *rules, (end, 0, 0)]):
        if not places or place - places[-1] > 1.5 * SLACK:
            places.append(place)
            stretches.append([])
        stretches[-1].append((low, high))
    return places, stretches


def _covers(stretches: Stretches, point: float) -> bool:
    return any(low <= point <= high for low, high in stretches)


def _is_fully_ruled(table: Found) -> bool:
    """False if some rows or columns have no line between them."""
    content = {position: lines(phrases(words)) for position, words in table.cells.items()}
    stacked = sum(
        sum(is_number(line[0].text) and line[0].text[0] != "(" for line in cell) > 1 for cell in content.values()
    )
    divided = sum(any(_has_column_gap(line) for line in cell) for cell in content.values())
    return stacked + divided <= len(content) / 20 and not _rows_hide_rows(content)


def _has_column_gap(line: list[Text]) -> bool:
    return any(b.box.left - a.box.right > a.box.height and is_number(b.text) for a, b in pairwise(line))


def _rows_hide_rows(content: dict[Position, list[list[Text]]]) -> bool:
    """A row whose every cell has the same several lines is really that many rows."""
    heights = defaultdict(list)
    for (row, _), cell in content.items():
        heights[row].append(len(cell))
    return any(min(counts) >= 4 and min(counts) == max(counts) and len(counts) > 1 for counts in heights.values())
