"""Keeping the index whole. Writers only queue records; the queue is worked off in batches, and before any search."""

from collections.abc import Iterable
from importlib import import_module
from typing import Any

import mmh3
import sqlalchemy as sql
from sqlalchemy import Connection

from crawler.model import Json
from crawler.store.database import Database, among, batched, look_up, update, upsert
from crawler.store.period import published_time
from crawler.store.reading import read_records
from crawler.store.schema import assets, records, unindexed
from crawler.store.search.entries import Document, entries
from crawler.store.search.passages import passages
from crawler.store.search.words import index_words

BATCH = 250
_WRITTEN_AT_ONCE = 25  # a PDF's words can run to megabytes
_QUEUED = sql.select(unindexed.c.record_id).limit(BATCH)
_QUEUE_LENGTH = sql.select(sql.func.count()).select_from(_QUEUED.subquery())
_KNOWN = sql.select(*entries.c["record_id", "id", "digest"]).where(among(entries.c.record_id))


def word_table(connection: Connection) -> Any:
    """The module that holds words in this kind of database."""
    return import_module(f"{__package__}.{connection.dialect.name}")


def queue(connection: Connection, record_ids: Iterable[str]) -> None:
    """Note records that were just written or removed."""
    upsert(connection, unindexed, [{"record_id": record_id} for record_id in record_ids], keep=True)
    if connection.scalar(_QUEUE_LENGTH) == BATCH:
        index_batch(connection)


def queue_holders(connection: Connection, sha256: str) -> None:
    """Note that a file's text has changed."""
    queue(connection, connection.scalars(sql.select(assets.c.record_id).where(assets.c.sha256 == sha256)).all())


def catch_up(database: Database) -> None:
    """Writes only if there is work, and lets a running crawl have its turn between batches."""
    with database.reading() as connection:
        is_behind = not _exists(connection) or connection.scalar(_QUEUE_LENGTH)
    while is_behind:
        with database.writing() as connection:
            is_behind = index_batch(connection)


def index_batch(connection: Connection) -> bool:
    """Returns whether more may be waiting."""
    if not _exists(connection):
        _create(connection)
    ids = connection.scalars(_QUEUED).all()
    connection.execute(unindexed.delete().where(unindexed.c.record_id.in_(ids)))
    known = {row.record_id: row for row in look_up(connection, _KNOWN, ids)}
    for batch in batched(read_records(connection, records.c.id.in_(ids)), _WRITTEN_AT_ONCE):
        _index(connection, batch, known)
    _forget(connection, [row.id for row in known.values()])  # their records are gone
    return len(ids) == BATCH


def _index(connection: Connection, batch: list[Json], known: dict[str, Any]) -> None:
    """Takes each record's earlier entry out of `known`."""
    unchanged, outdated, rows, documents = [], [], [], {}
    for record in batch:
        record_id, title = record["id"], record["title"] or ""
        body = ". ".join(passage.text for passage in passages(record))
        row = {"record_id": record_id, "digest": mmh3.hash64(f"{title}\0{body}".encode())[0]}
        row |= {"site": record["site"], "category": record["category"], "published_at": published_time(record)}
        earlier = known.pop(record_id, None)
        if earlier and earlier.digest == row["digest"]:
            unchanged.append(row | {"row_id": earlier.id})
            continue
        outdated += [earlier.id] if earlier else []
        rows.append(row)
        documents[record_id] = Document(index_words(title), " ".join(index_words(body)))
    update(connection, entries, unchanged)
    _forget(connection, outdated)
    if rows:
        connection.execute(entries.insert(), rows)
        added = sorted(look_up(connection, _KNOWN, documents), key=lambda row: row.id)
        word_table(connection).add(connection, {row.id: documents[row.record_id] for row in added})


def _forget(connection: Connection, entry_ids: list[int]) -> None:
    if entry_ids:
        connection.execute(entries.delete().where(entries.c.id.in_(entry_ids)))


def _exists(connection: Connection) -> bool:
    return sql.inspect(connection).has_table(entries.name)


def _create(connection: Connection) -> None:
    entries.create(connection)
    word_table(connection).create(connection)
    connection.execute(unindexed.delete())
    connection.execute(unindexed.insert().from_select(["record_id"], sql.select(records.c.id)))
