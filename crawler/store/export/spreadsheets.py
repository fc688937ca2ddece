"""CSV and XLSX. Crawled text stays text in both, and a cell that Excel could not hold says that it was cut."""

import codecs
import csv
import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from io import StringIO
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from crawler.model import Table
from crawler.store.export.selection import Exported

CELL_LIMIT = 32_767  # in UTF-16 units, of which an emoji takes two
CUT_MARK = " [cut: the whole text is in the JSON Lines export]"
MAX_ROWS = 1_048_576
MAX_TABLE_SHEETS = 200  # more tabs than this are of no use to a person
_WIDTHS = {
    "title": 60,
    "published_at": 18,
    "site": 20,
    "category": 16,
    "authors": 24,
    "url": 50,
    "text": 80,
    "language": 10,
    "pictures": 30,
    "attachments": 30,
    "attachment_text": 60,
    "crawled_at": 18,
    "complete": 10,
    "problems": 40,
    "duplicate_of": 26,
    "id": 26,
}
COLUMNS = tuple(_WIDTHS)
_INDEX_WIDTHS = {"sheet": 16, "row": 8, "rows": 8, "document": 40, "title": 60, "url": 50, "id": 26}
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]")
_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_FIRST_EXCEL_YEAR = 1901  # earlier times stay text


def write_csv(records: Iterable[Exported], stream: BinaryIO) -> int:
    line = StringIO()
    writer = csv.writer(line, quoting=csv.QUOTE_ALL)

    def write(cells: Iterable[str]) -> None:
        writer.writerow(cells)
        stream.write(line.getvalue().encode())
        line.seek(0)
        line.truncate()

    stream.write(codecs.BOM_UTF8 + ",".join(COLUMNS).encode() + b"\r\n")
    count = 0
    for record in records:
        write(_csv_cell(value) for value in _row(record).values())
        count += 1
    return count


def write_xlsx(records: Iterable[Exported], stream: BinaryIO) -> int:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    with TemporaryDirectory() as scratch:
        book = Workbook(
            stream, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True, "remove_timezone": True}
        )
        articles, tables, count = _Sheet(book, "Articles", _WIDTHS), _Tables(book), 0
        for record in records:
            row = _row(record)
            articles.add([_time(value) if name.endswith("_at") else value for name, value in row.items()])
            tables.add(record)
            count += 1
        for sheet in filter(None, (articles, tables.index)):
            sheet.add_filter()
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
    return count


def _row(record: Exported) -> dict[str, Any]:
    joined = {
        "authors": "; ".join(record["authors"]),
        "pictures": "\n".join(image["path"] or image["source_url"] for image in record["images"]),
        "attachments": "\n".join(file["path"] or file["source_url"] for file in record["attachments"]),
        "attachment_text": "\n\n".join(file["text"] for file in record["attachments"] if file["text"]),
        "problems": "\n".join(
            f"{file['source_url']}: {file.get('problem') or file['status']}"
            for file in (*record["images"], *record["attachments"])
            if file["status"] != "stored"
        ),
    }
    return {name: joined[name] if name in joined else record[name] for name in COLUMNS}


def _csv_cell(value: str | bool | None) -> str:
    if not isinstance(value, str):
        return "" if value is None else str(value).lower()
    text = _fitted(value)
    return _fitted(f"'{text}") if _FORMULA.match(text) else text


def _fitted(text: str) -> str:
    text = _CONTROL.sub("", text)
    if len(text) * 2 <= CELL_LIMIT or len(units := text[: CELL_LIMIT + 1].encode("utf-16-le")) <= CELL_LIMIT * 2:
        return text
    return units[: (CELL_LIMIT - len(CUT_MARK)) * 2].decode("utf-16-le", errors="ignore") + CUT_MARK


def _time(text: str | None) -> datetime | str | None:
    return moment if text and (moment := datetime.fromisoformat(text)).year >= _FIRST_EXCEL_YEAR else text


class _Sheet:
    """Written row by row. When it is full, it goes on in a sheet with the next number."""

    def __init__(self, book: Any, name: str, widths: dict[str, int]) -> None:
        self._book, self._name, self._widths, self._parts = book, name, widths, 0
        self._time_format = book.add_format({"num_format": "yyyy-mm-dd hh:mm"})
        self._begin()

    def add(self, cells: Sequence[object]) -> None:
        if self.row == MAX_ROWS:
            self.add_filter()
            self._begin()
        for column, value in enumerate(cells):
            if isinstance(value, str) and value:
                self.sheet.write_string(self.row, column, _fitted(value))
            elif isinstance(value, datetime):
                self.sheet.write_datetime(self.row, column, value, self._time_format)
            elif isinstance(value, int):
                self.sheet.write(self.row, column, value)
        self.row += 1

    def add_filter(self) -> None:
        if self._widths:
            self.sheet.autofilter(0, 0, self.row - 1, len(self._widths) - 1)

    def _begin(self) -> None:
        self._parts += 1
        self.sheet = self._book.add_worksheet(self._name if self._parts == 1 else f"{self._name} ({self._parts})")
        self.row = 0
        if not self._widths:
            self.sheet.set_column(0, 30, 18)
            return
        for column, width in enumerate(self._widths.values()):
            self.sheet.set_column(column, column, width)
        self.sheet.write_row(0, 0, list(self._widths), self._book.add_format({"bold": True, "bottom": 1}))
        self.sheet.freeze_panes(1, 0)
        self.row = 1


class _Tables:
    """A sheet for each table in a PDF, and an index that says where each one came from."""

    def __init__(self, book: Any) -> None:
        self._book, self._count = book, 0
        self.index: _Sheet | None = None

    def add(self, record: Exported) -> None:
        for file in record["attachments"]:
            for table in file["tables"]:
                self.index = self.index or _Sheet(self._book, "Tables", _INDEX_WIDTHS)
                source = [file["filename"] or file["source_url"], record["title"], record["url"], record["id"]]
                self.index.add([*self._place(table), len(table), *source])

    def _place(self, table: Table) -> tuple[str, int]:
        self._count += 1
        if self._count <= MAX_TABLE_SHEETS + 1:
            name = f"Table {self._count}" if self._count <= MAX_TABLE_SHEETS else "More tables"
            self._current = _Sheet(self._book, name, {})
        place = self._current.sheet.name, self._current.row + 1
        for row in (*table, []):
            self._current.add(row)
        return place
