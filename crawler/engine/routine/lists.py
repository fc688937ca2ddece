"""Reading lists of sources: OPML from a feed reader, or addresses in a text file, a spreadsheet's CSV or bookmarks."""

import csv
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import unescape
from pathlib import Path

from w3lib.encoding import html_to_unicode

from crawler.engine.sources import typed_url
from crawler.errors import UsageError

MAX_MB = 10
# Scanned, not parsed: exports often have a bare `&`, at which a recovering XML parser drops part of the address.
_TAG = re.compile(r"""<!--.*?(?:-->|\Z)|<(/?)(?:\w+:)?(outline|a)\b((?:[^<>"']|"[^"]*+"|'[^']*+')*+)>""", re.I | re.S)
_ATTRIBUTE = re.compile(r"""(?<![\w:])([\w:]++)\s*=\s*(["'])(.*?)\2""", re.DOTALL)
_ENTITY = re.compile(r"&#?\w+;")  # with its semicolon, or `&section=` would become a paragraph sign
_ADDRESS = re.compile(r"(?:https?|feed)://(?:(?![,;]https?://)[^\s<>\"“”|()，；、]|\([^\s()]*\))+", re.IGNORECASE)
_NEXT_CELL = re.compile(
    r"(//[^/,;]*+|/)[,;].*|[,;][^\W\da-z_][^/=.]*$"
)  # after a host or slash, or a capitalised label
_WRAPPED_CELL = re.compile(r'(?<![^,;\t\n])"(?:[^"]|""){0,2000}+"(?![^,;\t\r\n])')  # a quoted cell may span lines
_BULLET = re.compile(r"^(?:[-*•]|\d+[.)])\s+")
_HAS_NAME = re.compile(r"(localhost|[\d.]{7,15}|\[.*\]|[\w.-]+\.[^\W\d][\w-]+)\.?(:\d+)?([/?#]|$)", re.IGNORECASE)
_HEADINGS = {
    "url": ("url", "urls", "link", "address", "website", "site", "网址", "链接"),
    "feed": ("feed", "rss", "feedurl", "xmlurl"),
    "title": ("name", "title", "名称"),
    "category": ("category", "folder", "分类"),
}


@dataclass(frozen=True, slots=True)
class Found:
    url: str
    is_feed: bool = False
    title: str = ""
    category: str = ""


@dataclass(slots=True)
class Reading:
    found: list[Found] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # what gave no address


def read_target(text: str) -> Reading:
    """What a person typed: an address, or the name of a file."""
    is_file_name = re.fullmatch(r"[^/]*\.(opml|xml|txt|csv|tsv|html?)|[./~].*", text, re.IGNORECASE)
    if is_file_name or ("://" not in text and Path(text[:255]).exists() and not Path(text).is_dir()):
        return read_list(Path(text))
    return Reading([Found(typed_url(text))])


def read_list(path: Path) -> Reading:
    try:
        with path.open("rb") as file:
            data = file.read((MAX_MB << 20) + 1)
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > MAX_MB << 20:
        raise UsageError(f"{path} is larger than {MAX_MB} MB, which no list of sources is.")
    text = unicodedata.normalize("NFC", html_to_unicode(None, data)[1])
    if "\0" in text:
        raise UsageError(f"{path} is not text; save it as OPML, CSV or plain text.")
    try:
        reading = _read_markup(text) if _TAG.search(text) or "<opml" in text else _read_lines(text)
    except csv.Error:
        raise UsageError(f"{path} has a line that is too long for a list of addresses.") from None
    if not reading.found:
        raise UsageError(f"{path} has no web address in it.")
    return reading


def _read_markup(text: str) -> Reading:
    reading, folders = Reading(), list[str]()
    is_opml = bool(re.search(r"<(\w+:)?(opml|outline)\b", text, re.IGNORECASE))
    for closing, name, inside in _TAG.findall(text):
        if name.lower() != ("outline" if is_opml else "a"):
            continue
        if closing:
            del folders[-1:]
            continue
        given = {key.lower(): _plain(value) for key, _, value in _ATTRIBUTE.findall(inside)}
        title = given.get("title") or given.get("text", "")
        address = next(filter(None, map(given.get, ("xmlurl", "url", "htmlurl", "href"))), "")
        if url := _url(address):
            tagged = given.get("category", "").partition(",")[0].rpartition("/")[2]
            category = next(filter(None, reversed(folders)), tagged)
            reading.found.append(Found(url, bool(given.get("xmlurl")), title, category))
        elif address or "xmlurl" in given:
            reading.skipped.append(f"{title or address}, which has no web address")
        if is_opml and not inside.rstrip().endswith("/"):
            folders.append("" if address else title)
    return reading


def _read_lines(text: str) -> Reading:
    reading, columns, separator = Reading(), dict[str, int](), ""
    for number, line in enumerate(_WRAPPED_CELL.sub(lambda cell: _tidy(cell[0]), text).splitlines(), 1):
        if not line.strip(' \t,;"\ufeff') or line.lstrip().startswith(("#", "//", "sep=")):
            continue
        if not reading.found and (header := _header(line)):
            separator, columns = header
            continue
        found = list(_in_row(_cells(line, separator), columns) if columns else _in_line(line))
        reading.found += found
        if not found:
            reading.skipped.append(f"line {number}, which has no web address: {line.strip()[:60]}")
    return reading


def _header(line: str) -> tuple[str, dict[str, int]] | None:
    separator = max(",;\t|", key=line.count)
    names = [re.sub(r"[\W_]", "", cell.lower()) for cell in _cells(line, separator)]
    columns = {key: names.index(name) for key, known in _HEADINGS.items() for name in known[::-1] if name in names}
    is_header = columns.keys() & {"url", "feed"} and not any(_in_line(line))
    return (separator, columns) if is_header else None


def _in_row(cells: list[str], columns: dict[str, int]) -> Iterator[Found]:
    row = {key: cells[position] for key, position in columns.items() if position < len(cells)}
    if url := (feed := _url(row.get("feed", ""))) or _url(row.get("url", "")):
        yield Found(url, bool(feed), row.get("title", ""), row.get("category", ""))


def _in_line(line: str) -> Iterator[Found]:
    line = _BULLET.sub("", line.partition(" #")[0].strip())
    addresses = [_without_next_cell(found) for found in _ADDRESS.finditer(line)]
    for address in addresses or re.split("[\t,;，；、|]", line):
        if url := _url(address.strip("\"'<>“” ").rstrip(".,;。")):
            yield Found(url)


def _without_next_cell(found: re.Match[str]) -> str:
    """Commas may be part of an address, so one ends it only where something else shows that it does."""
    before = found.string[found.start() - 1 : found.start()]
    if before in (",", ";"):
        return found[0].partition(before)[0]
    return found[0] if before == '"' else _NEXT_CELL.sub(lambda cut: cut[1] or "", found[0])


def _cells(line: str, separator: str) -> list[str]:
    return [_tidy(cell) for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]


def _url(address: str) -> str | None:
    address = re.sub(r"^feed:(//)?", "", address.strip("\u200b\ufeff"), flags=re.IGNORECASE)
    try:
        return typed_url(address) if _ADDRESS.match(address) or _HAS_NAME.match(address) else None
    except UsageError:
        return None


def _plain(value: str) -> str:
    return _tidy(_ENTITY.sub(lambda entity: unescape(entity[0]), value))


def _tidy(text: str) -> str:
    return " ".join(re.sub("[\x00-\x1f\x7f-\x9f]", " ", text).split())
