"""Finding keywords in the articles and PDFs that are new since alerts were set up."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import sqlalchemy as sql
from sqlalchemy import Connection

from crawler.engine.keywords import keyword_pattern
from crawler.engine.routine.plan import Receiver
from crawler.model import Json
from crawler.store.alerts import Alert
from crawler.store.reading import read_records
from crawler.store.runs import Summary
from crawler.store.schema import files, records

_CONTEXT = 70  # characters on each side of a keyword
_FIRST_WORD, _LAST_WORD = re.compile(r"^\S{0,20}\s"), re.compile(r"\s\S{0,20}$")  # which may have been cut


@dataclass(frozen=True, slots=True)
class _Text:
    key: str
    text: str
    filename: str | None = None
    page_starts: Sequence[int] = ()


class Mentions:
    """`state` remembers how far the site has been read, and which records still wait for OCR."""

    def __init__(self, connection: Connection, summary: Summary, start: int, state: dict[str, Json]) -> None:
        self._connection, self._summary, self._start, self._state = connection, summary, start, state

    def alerts(self, receivers: Sequence[Receiver]) -> Iterator[Alert]:
        patterns = {receiver.name: keyword_pattern(receiver.keywords) for receiver in receivers if receiver.keywords}
        scans = []
        for record, is_new in self._unread() if patterns else ():
            if any(file["status"] == "awaiting_ocr" for file in record["attachments"]):
                scans.append(record["id"])
            for text in self._texts(record, is_new):
                for name, pattern in patterns.items():
                    if found := pattern.search(text.text):
                        title = f"“{_line(found[0])}” in {_line(record['title'] or record['url'])[:200]}"
                        body = f"{_quote(text, found)}\n{record['url']}"
                        yield Alert(name, text.key, record["site"], "keyword", title, body)
        self._state |= {"read_through": self._summary.id, "scans": scans}

    def _unread(self) -> Iterator[tuple[dict[str, Json], bool]]:
        has_changed = records.c.changed_run > self._state.get("read_through", self._start)
        unread = (records.c.site == self._summary.site) & (has_changed | records.c.id.in_(self._state.get("scans", [])))
        is_new = records.c.first_run > self._start
        yield from ((record, True) for record in read_records(self._connection, unread, is_new))
        yield from ((record, False) for record in read_records(self._connection, unread, ~is_new))

    def _texts(self, record: dict[str, Json], is_new: bool) -> Iterator[_Text]:
        if is_new:
            parts = (record["text"], record["title"], *(image["caption"] for image in record["images"]))
            yield from (
                _Text(record["id"], part) for part in parts if part
            )  # of alerts with one key, the first is kept
        for file in record["attachments"]:
            if file["text"] and self._is_new_file(file["sha256"]):
                yield _Text(file["sha256"], file["text"], file["filename"] or "PDF", file["page_starts"])

    def _is_new_file(self, sha256: str) -> bool:
        query = sql.select(files.c.run_id > self._start).where(files.c.sha256 == sha256)
        return bool(self._connection.scalar(query))


def _quote(text: _Text, found: re.Match[str]) -> str:
    start, end = max(found.start() - _CONTEXT, 0), found.end() + _CONTEXT
    before, after = text.text[start : found.start()], text.text[found.end() : end]
    before = "…" + _FIRST_WORD.sub("", before) if start else before
    after = _LAST_WORD.sub("", after) + "…" if end < len(text.text) else after
    quote = _line(before + found[0] + after)
    if not text.filename:
        return quote
    return f"{_line(text.filename)}, page {bisect_right(text.page_starts, found.start()) or 1}: {quote}"


def _line(text: str) -> str:
    return " ".join(text.split())
