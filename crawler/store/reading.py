"""Reading records back, in the exported shape, a batch at a time."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import orjson
import sqlalchemy as sql
from sqlalchemy import ColumnElement, Connection, Row

from crawler.model import Json
from crawler.store.database import among, batched, look_up
from crawler.store.schema import files, frontier, origins, records

_BATCH = 500
_DOCUMENT_BATCH = 25  # a PDF's text can run to megabytes
_RECORDS = sql.select(*records.c["number", "id", "duplicate_of", "body"]).order_by(records.c.number).limit(_BATCH)
_ALIASES = (
    sql.select(*origins.c["record_id", "url"])
    .where(among(origins.c.record_id), origins.c.id != origins.c.record_id)
    .order_by(origins.c.url)
)
_CONTENTS = sql.select(*files.c["sha256", "needs_ocr", "content"]).where(among(files.c.sha256))


def reached_by(job: str) -> ColumnElement[bool]:
    """The condition for records that a job's start URLs lead to."""
    found = sql.select(origins.c.record_id).join(frontier, frontier.c.page_id == origins.c.page_id)
    return records.c.id.in_(found.where(frontier.c.job == job))


def read_records(connection: Connection, *conditions: ColumnElement[bool]) -> Iterator[dict[str, Json]]:
    """Every record that meets the conditions on `records`, in the order in which they were first stored."""
    query = _RECORDS.where(records.c.number > sql.bindparam("after"), *conditions)
    after = 0
    while rows := connection.execute(query, {"after": after}).all():
        after = rows[-1].number
        yield from _assemble(connection, rows)


def with_ids(connection: Connection, ids: list[str]) -> list[dict[str, Json]]:
    return list(read_records(connection, records.c.id.in_(ids)))


def ids_reached(connection: Connection, job: str, changed_in_run: int | None) -> Sequence[str]:
    query = sql.select(records.c.id).where(reached_by(job)).order_by(records.c.number)
    return connection.scalars(query.where(records.c.changed_run == changed_in_run) if changed_in_run else query).all()


def _assemble(connection: Connection, rows: Sequence[Row[Any]]) -> Iterator[dict[str, Json]]:
    aliases = defaultdict(list)
    for record_id, url in look_up(connection, _ALIASES, [row.id for row in rows]):
        aliases[record_id].append(url)
    for chunk in batched(rows, _DOCUMENT_BATCH):
        bodies = [orjson.loads(row.body) for row in chunk]
        hashes = {file["sha256"] for body in bodies for file in body["attachments"] if file["sha256"]}
        contents = {row.sha256: row for row in look_up(connection, _CONTENTS, hashes) if row.content}
        for row, body in zip(chunk, bodies, strict=True):
            body["duplicate_of"] = row.duplicate_of
            if row.id in aliases:
                addresses = dict.fromkeys([*body["aliases"], *aliases[row.id]])
                body["aliases"] = [url for url in addresses if url != body["url"]]
            for attachment in body["attachments"]:
                if file := contents.get(attachment["sha256"]):
                    attachment |= {name: value for name, value in file.content.items() if name in attachment}
                    if file.needs_ocr:
                        attachment["status"] = "awaiting_ocr"
                        attachment["problem"] = file.content["problem"] or "Its scanned pages have yet to be read."
                    body["complete"] &= attachment["status"] == "stored"
            yield body
