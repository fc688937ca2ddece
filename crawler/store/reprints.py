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
_RECORDS = sql.select(*records.c["id", "body", "duplicate_of"]).where(among(records.c.id))
_RULED = (
    sql.select(*records.c["id", "duplicate_of"])
    .join(rulings, rulings.c.second == records.c.id)
    .where(among(records.c.id))
)


def link(connection: Connection, rows: list[dict[str, Any]], signatures: dict[str, bytes]) -> None:
    """Fill in `duplicate_of` on rows that are about to be saved, and index the originals among them."""
    by_id = {row["id"]: row for row in rows}
    ruled = {row.id: row.duplicate_of for row in look_up(connection, _RULED, by_id)}
    bands = {row["id"]: band_keys(signatures[row["id"]]) for row in rows}
    buckets: defaultdict[int, list[str]] = defaultdict(list)
    for band, record_id in look_up(connection, _BUCKETS, {band for keys in bands.values() for band in keys}):
        buckets[band].append(record_id)
    indexed = []
    for record_id, row in by_id.items():
        keys = bands[record_id]
        votes = Counter(other for band in keys for other in buckets[band])
        is_original = votes.pop(record_id, 0)  # edited since it was indexed, but still the first copy
        if record_id in ruled:
            row["duplicate_of"] = ruled[record_id]
        elif votes and not is_original:
            row["duplicate_of"] = _original(
                connection, row, [other for other, _ in votes.most_common(_CANDIDATES)], by_id
            )
        for band in [] if row["duplicate_of"] else keys:
            if len(buckets[band]) < _BUCKET_SIZE:
                buckets[band].append(record_id)
                indexed.append({"band": band, "record_id": record_id})
    upsert(connection, text_bands, indexed, keep=True)


def _original(connection: Connection, row: dict[str, Any], candidates: list[str], unsaved: dict[str, Any]) -> Any:
    others = {other.id: other._asdict() for other in look_up(connection, _RECORDS, candidates)} | unsaved
    wording = _wording(row)
    for other in filter(None, map(others.get, candidates)):
        if other["duplicate_of"] != row["id"] and is_reprint(wording, _wording(other)):
            return other["duplicate_of"] or other["id"]
    return None


def _wording(row: dict[str, Any]) -> Wording:
    body = orjson.loads(row["body"])
    documents = frozenset(file["sha256"] for file in body["attachments"] if file["sha256"])
    return Wording(body["title"] or "", body["text"], documents)
