"""Saving records: new, changed with the earlier version kept, unchanged, or another address of a known one."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import orjson
import sqlalchemy as sql
from sqlalchemy import Connection

from crawler.model import Json, Record, now
from crawler.store import reprints
from crawler.store.database import among, look_up, upsert
from crawler.store.period import placed
from crawler.store.reprints import Stored
from crawler.store.results import Entry, Result
from crawler.store.schema import assets, origins, records, versions
from crawler.store.search import index
from crawler.store.values import address_of, to_json

_REAL_TEXT = 200  # characters; less may be a stock phrase that many pages share
_UNREPEATED_TEXT = 1000  # less may be a notice that is issued again, word for word, on other days
_PRECISIONS = [None, "year", "month", "day", "hour", "minute", "second"]
_DATE_FIELDS = ("published_at", "published_raw", "published_precision", "zone_assumed")
_columns = [column for column in records.c if column.name != "number"]
_BY_ID = sql.select(*_columns).where(among(records.c.id))
_BY_FINGERPRINT = sql.select(*_columns).where(among(records.c.fingerprint)).order_by(records.c.number)


def save(connection: Connection, results: Sequence[Result]) -> list[Entry]:
    """Store the results' records, and return the entries that were new or changed."""
    entries = [entry for result in results for entry in result.entries]
    if not entries:
        return []
    batch = _Batch(connection, entries)
    changed = [entry for result in results for entry in result.entries if batch.add(entry, result)]
    batch.write()
    return changed


def stored_ids(connection: Connection, ids: Sequence[str]) -> set[str]:
    return {row.id for row in look_up(connection, sql.select(origins.c.id).where(among(origins.c.id)), ids)}


class _Batch:
    """Decides in memory, so that any number of records costs the same few statements."""

    def __init__(self, connection: Connection, entries: list[Entry]) -> None:
        self.connection = connection
        twins = look_up(connection, _BY_FINGERPRINT, {entry.record.fingerprint for entry in entries})
        own = look_up(connection, _BY_ID, {entry.record.id for entry in entries})
        self.known: dict[str, Stored] = {row.id: row._asdict() for row in (*own, *twins)}
        self.by_fingerprint: dict[str, list[str]] = {}
        for row in twins:
            self.by_fingerprint.setdefault(row.fingerprint, []).append(row.id)
        self.existing = set(self.known)
        self.written: dict[str, Record] = {}
        self.signatures: dict[str, bytes] = {}  # of new and changed texts
        self.absorbed: dict[str, str] = {}
        self.origins: dict[str, dict[str, str]] = {}
        self.versions: list[dict[str, Any]] = []

    def add(self, entry: Entry, result: Result) -> bool:
        record, earlier = entry.record, self.known.get(entry.record.id)
        if earlier and _is_worse(entry, earlier):
            return False
        is_same = earlier is not None and earlier["fingerprint"] == record.fingerprint
        twin = None if is_same else self._twin(record)
        origin = {"id": record.id, "page_id": result.page_id, "url": record.url}
        self.origins[record.id] = origin | {"record_id": twin or record.id, "address": address_of(record.url)}
        if twin:
            if earlier:
                self._absorb(earlier, twin)
            return False
        return self._put(entry, earlier, result.run.id)

    def write(self) -> None:
        rows = [self.known[record_id] for record_id in self.written]
        reprints.link(self.connection, rows, self.signatures)
        upsert(self.connection, records, rows, on="id")
        upsert(self.connection, origins, list(self.origins.values()))
        upsert(self.connection, versions, self.versions, keep=True)
        if replaced := list(self.existing & (self.written.keys() | self.absorbed.keys())):
            self.connection.execute(assets.delete().where(assets.c.record_id.in_(replaced)))
        upsert(self.connection, assets, [row for record in self.written.values() for row in _asset_rows(record)])
        for gone, twin in self.absorbed.items():
            self.connection.execute(records.delete().where(records.c.id == gone))
            for table in (origins, versions):
                self.connection.execute(table.update().where(table.c.record_id == gone), {"record_id": twin})
            pointing = records.update().where(records.c.duplicate_of == gone)
            self.connection.execute(pointing.values(duplicate_of=sql.func.nullif(twin, records.c.id)))
        index.queue(self.connection, [*self.written, *self.absorbed])

    def _put(self, entry: Entry, earlier: Stored | None, run_id: int) -> bool:
        record = entry.record
        before = Record.model_validate_json(earlier["body"]) if earlier else None
        if before and _precision(before) > _precision(record):  # "3 hours ago" has become "last week"
            for name in _DATE_FIELDS:
                setattr(record, name, getattr(before, name))
        row = _row(entry, run_id)
        is_change = before is None or (before.fingerprint, before.authors) != (record.fingerprint, record.authors)
        if is_change:
            self.signatures[record.id] = entry.signature or b""
            self.by_fingerprint.setdefault(row["fingerprint"], []).append(record.id)
        if earlier:
            row["first_run"] = earlier["first_run"]
            if not is_change:
                row |= {name: earlier[name] for name in ("changed_run", "duplicate_of")}
            elif earlier["changed_run"] != run_id and (earlier["complete"] or (before and before.text != record.text)):
                self._keep_version(earlier)  # not one that this run read wrongly, or that only lacked a file
        self.known[record.id], self.written[record.id] = row, record
        return is_change

    def _twin(self, record: Record) -> str | None:
        """Another record of the site with this very title, text and files."""
        if not record.complete or not (len(record.text) >= _REAL_TEXT or record.images or record.attachments):
            return None
        published = _published(record)
        for row in filter(None, map(self.known.get, self.by_fingerprint.get(record.fingerprint or "", []))):
            if (row["site"], row["fingerprint"]) == (record.site, record.fingerprint):
                days_apart = row["published_at"] and published and row["published_at"] - published
                if not days_apart or abs(days_apart.total_seconds()) < 43_200 or len(record.text) >= _UNREPEATED_TEXT:
                    return str(row["id"])
        return None

    def _absorb(self, earlier: Stored, twin: str) -> None:
        """An edit reached two addresses of one article at different times; now they agree again."""
        self._keep_version(earlier)
        self.absorbed[earlier["id"]] = twin
        del self.known[earlier["id"]]
        self.written.pop(earlier["id"], None)

    def _keep_version(self, earlier: Stored) -> None:
        self.versions.append({"record_id": earlier["id"], "replaced_at": now(), "body": earlier["body"]})


def _is_worse(entry: Entry, earlier: Stored) -> bool:
    """A reading that failed in part never replaces one that did not."""
    record, text = entry.record, orjson.loads(earlier["body"])["text"]
    if (entry.unfinished or entry.is_partial) and earlier["complete"]:
        return True
    is_blank = not (record.text or record.images or record.attachments)
    return (is_blank or entry.is_partial) and len(record.text) < len(text)


def _precision(record: Record) -> int:
    return _PRECISIONS.index(record.published_precision or ("second" if record.published_at else None))


def _published(record: Record) -> datetime | None:
    return record.published_at and placed(record.published_at, record.published_precision)


def _row(entry: Entry, run_id: int) -> Stored:
    body: Json = entry.record.model_dump()
    row = {column.name: body[column.name] for column in _columns if column.name in body}
    row["published_at"] = _published(entry.record)
    return row | {"first_run": run_id, "changed_run": run_id, "body": to_json(body)}


def _asset_rows(record: Record) -> list[dict[str, Any]]:
    kinds = ["picture"] * len(record.images) + ["document"] * len(record.attachments)
    return [
        {"record_id": record.id, "position": n, "kind": kinds[n], "sha256": asset.sha256, "status": asset.status}
        for n, asset in enumerate((*record.images, *record.attachments))
    ]
