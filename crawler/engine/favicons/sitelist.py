"""The sites in a list as people save it: one a line, or one column of a table, perhaps under a title and header."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from urllib.parse import urlsplit

from crawler.credentials import without_login
from crawler.engine.sources import typed_url
from crawler.errors import UsageError
from crawler.model import Task

_SAMPLE_LINES = 200
_SEPARATORS = "\t;,| "
# Stricter than what `typed_url` takes, so that prices, dates and times do not pass for hosts.
_ADDRESS = re.compile(
    r"[a-z]+://|(\[[\da-f:]+\]|\d{1,3}(\.\d{1,3}){3}|localhost|[a-z][\w-]*(?=:\d)|([\w-]+\.)+[^\W\d][\w-]+\.?)"
    r"(:\d+)?([/?#]|$)",
    re.I,
)
_HEADING = re.compile(r"url|domain|host|site|origin|address|link", re.I)
_TITLE = re.compile(rf"^\w+$|^(\w+ )?({_HEADING.pattern})|\b(list|top|export|report|sites|domains|hosts)", re.I)
_TITLE_ROWS = 4
_COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?])|```")  # a spreadsheet's "#N/A" or "#REF!" is a cell


def read_sites(lines: Iterable[str]) -> Iterator[str]:
    """Each row's site as it is written there. A row without one is given whole, so that it can be reported."""
    content = (line for text in lines if (line := text.strip("\ufeff \r\n")).strip() and not _COMMENT.match(line))
    sample = list(islice(content, _SAMPLE_LINES))
    if sample and "\0" in sample[0]:
        raise UsageError("The list is not UTF-8 text; save it as CSV UTF-8.")
    separator = max(_SEPARATORS, key=lambda mark: _fit(sample, mark))
    rows = list(_rows(sample, separator))
    first = _first_entry(rows, separator)
    column = _column(rows[first:], rows[first - 1] if first else [])
    try:
        for row in chain(rows[first:], _rows(content, separator)):
            cell = row[column] if column < len(row) else next(filter(_ADDRESS.match, row), "")
            is_prose = separator == " " and not _ADDRESS.match(cell)
            yield cell if cell and not is_prose else separator.join(row)
    except csv.Error as error:
        raise UsageError(f"The list cannot be read as a table: {error}.") from None


def task_for(site: str) -> Task | None:
    """None if this is no address. A bare host's key has no scheme, which tells that either may be tried."""
    if _ADDRESS.match(site):
        with suppress(UsageError, ValueError):
            url = typed_url(site)
            key = without_login(url) if "://" in site.partition("?")[0] else url.partition("://")[2]
            return Task(url, "item", key=key.removesuffix("/") if urlsplit(url).path == "/" else key)
    return None


def _rows(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    for row in csv.reader(lines, delimiter=separator, skipinitialspace=True):
        if any(cells := [cell.strip() for cell in row]):
            yield cells


def _fit(sample: list[str], separator: str) -> tuple[int, bool]:
    """How many rows this separator finds a whole address in, and whether it divides most of them."""
    with suppress(csv.Error):
        found = [row for row in _rows(sample, separator) if any(map(_ADDRESS.match, row))]
        return len(found), sum(len(row) > 1 for row in found) > len(found) / 2
    return 0, False


def _first_entry(rows: list[list[str]], separator: str) -> int:
    """How many rows are title or header. In a plain list, a first row that is neither is an entry that is mistyped."""
    has_address = [any(map(_ADDRESS.match, row)) for row in rows]
    if not any(has_address):
        raise UsageError("The list names no host or URL, such as example.org.")
    first = has_address.index(True)
    is_table = len(rows[-1]) > 1 or len(rows[first]) > 1
    for number, row in enumerate(rows[:_TITLE_ROWS]):  # a title may name a site too
        is_header = not has_address[number] and len(row) > 1 and any(map(_HEADING.search, row))
        if is_header and number > first and is_table and any(has_address[number:]):
            return has_address.index(True, number)
    is_titled = any(_TITLE.search(separator.join(row)) for row in rows[:first])
    return first if is_table or is_titled else 0


def _column(rows: list[list[str]], header: list[str]) -> int:
    """The column with the most addresses. One headed "Domain" or the like outranks one of names like Amazon.com."""

    def merit(column: int) -> int:
        count = sum(column < len(row) and bool(_ADDRESS.match(row[column])) for row in rows)
        return count * (2 if column < len(header) and _HEADING.search(header[column]) else 1)

    return max(range(max(map(len, rows))), key=merit)
