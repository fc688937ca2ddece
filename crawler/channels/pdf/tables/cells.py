"""A table found on a page, and its plain form."""

from dataclasses import dataclass

from crawler.channels.pdf.geometry import Box, Text
from crawler.channels.pdf.tables.words import cell_text
from crawler.model import Table

Position = tuple[int, int]  # row and column; a merged cell has its top-left one


@dataclass(frozen=True, slots=True)
class Found:
    box: Box
    cells: dict[Position, list[Text]]  # blank cells are left out

    @property
    def rows(self) -> list[int]:
        return sorted({row for row, _ in self.cells})

    @property
    def columns(self) -> list[int]:
        return sorted({column for _, column in self.cells})

    @property
    def is_table(self) -> bool:
        return len(self.rows) > 1 and len(self.columns) > 1

    def as_table(self) -> Table:
        columns = self.columns
        return [[cell_text(self.cells.get((row, column), [])) for column in columns] for row in self.rows]
