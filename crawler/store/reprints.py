"""Point each lightly edited reprint at the first copy, at a cost that does not grow with the archive."""

from collections import Counter, defaultdict
from typing import Any

import orjson
import sqlalchemy as sql
from sqlalchemy import Connection

from crawler.channels.reprints import Wording, band_keys, is_reprint
from crawler.store.database import among, look_up, upsert
from crawler.store.schema import records, rulings, text_bands

_BUCKET_SIZE = 8  # a band that more articles share comes from boilerplate
_CANDIDATES = 3
_BUCKETS = sql.select(text_bands).where(among(text_bands.c.band))
_RECORDS = sql.select(*records.c["id", "body", "duplicate_of", "published_at"]).where(among(records.c.id))
_RULED = sql.select(*records.c["id", "duplicate_of"]).where(
    among(records.c.id),
    sql.exists().where(rulings.c.first == records.c.id) | sql.exists().where(rulings.c.second == records.c.id),
)

Stored = dict[str, Any]  # a row of `records`


def link(connection: Connection, rows: list[Stored], signatures: dict[str, bytes]) -> None:
    """Fill in `duplicate_of` on rows that are about to be saved, and index the originals among the new texts."""
    unsaved = {row["id"]: row for row in rows}
    bands = {record_id: band_keys(signatures[record_id]) for record_id in unsaved if record_id in signatures}
    ruled = {row.id: row.duplicate_of for row in look_up(connection, _RULED, bands)}
    buckets: defaultdict[int, list[str]] = defaultdict(list)
    for band, record_id in look_up(connection, _BUCKETS, {band for keys in bands.values() for band in keys}):
        buckets[band].append(record_id)
    indexed = []
    for record_id, keys in bands.items():
        row = unsaved[record_id]
        votes = Counter(other for band in keys for other in buckets[band] if other != record_id)
        if record_id in ruled:
            row["duplicate_of"] = ruled[record_id]
        elif votes and (original := _original(connection, row, votes, unsaved)):
            _join(connection, row, original, unsaved)
        for band in [] if row["duplicate_of"] else keys:
            if len(buckets[band]) < _BUCKET_SIZE:
                buckets[band].append(record_id)
                indexed.append({"band": band, "record_id": record_id})
    upsert(connection, text_bands, indexed, keep=True)


def _original(connection: Connection, row: Stored, votes: Counter[str], unsaved: dict[str, Stored]) -> Stored | None:
    """The first copy of the group that this row belongs to."""
    wording = _wording(row)
    for other in _rows(connection, [other for other, _ in votes.most_common(_CANDIDATES)], unsaved):
        if other["duplicate_of"] != row["id"] and is_reprint(wording, _wording(other)):
            return next(iter(_rows(connection, [other["duplicate_of"] or other["id"]], unsaved)), None)
    return None


def _join(connection: Connection, row: Stored, original: Stored, unsaved: dict[str, Stored]) -> None:
    """Lists run newest first, so the first copy is often met last: the date decides, and then the order."""
    is_older = row["published_at"] and original["published_at"] and row["published_at"] < original["published_at"]
    first, later = (row["id"], original["id"]) if is_older else (original["id"], row["id"])
    moved = (records.c.id == later) | (records.c.duplicate_of == later)
    connection.execute(records.update().where(moved), {"duplicate_of": first})
    for each in unsaved.values():
        if later in (each["id"], each["duplicate_of"]):
            each["duplicate_of"] = first


def _rows(connection: Connection, ids: list[str], unsaved: dict[str, Stored]) -> list[Stored]:
    known = {row.id: row._asdict() for row in look_up(connection, _RECORDS, ids)} | unsaved
    return [known[record_id] for record_id in ids if record_id in known]


def _wording(row: Stored) -> Wording:
    """A file that could not be had is known by its address, so that it still tells two notices apart."""
    body = orjson.loads(row["body"])
    documents = frozenset(file["sha256"] or file["source_url"] for file in body["attachments"])
    return Wording(body["title"] or "", body["text"], documents)
