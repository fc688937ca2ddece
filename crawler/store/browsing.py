"""Reading the archive a screen at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import orjson
import sqlalchemy as sql
from sqlalchemy import Connection, Row

from crawler.model import Json
from crawler.store.reading import with_ids
from crawler.store.schema import assets, files, origins, records, rulings, versions

_IS_REPRINT = records.c.duplicate_of.is_not(None)


@dataclass(frozen=True, slots=True)
class Tile:
    """A picture on the wall."""

    image: Json
    record: Json
    place: tuple[int, int]  # the record's number, and the picture's position in it


@dataclass(frozen=True, slots=True)
class Reprint:
    original: Json
    copy: Json
    is_ruled: bool  # a person put the two together


def record(connection: Connection, record_id: str) -> Json:
    """Also by the id of an address that has been merged into it."""
    merged = connection.scalar(sql.select(origins.c.record_id).where(origins.c.id == record_id))
    return next(iter(with_ids(connection, [merged or record_id])), None)


def version_times(connection: Connection, record_id: str) -> Sequence[Row[Any]]:
    """The `number` and `replaced_at` of each earlier version, latest first."""
    query = sql.select(*versions.c["number", "replaced_at"]).where(versions.c.record_id == record_id)
    return connection.execute(query.order_by(versions.c.number.desc())).all()


def version(connection: Connection, number: int) -> Json:
    return orjson.loads(connection.execute(sql.select(versions.c.body).where(versions.c.number == number)).scalar_one())


def copies(connection: Connection, of: Json, limit: int) -> Sequence[Row[Any]]:
    """The other articles of its near-duplicate group, first copy first."""
    first = of["duplicate_of"] or of["id"]
    query = sql.select(*records.c["id", "site", "title", "duplicate_of"]).where(records.c.id != of["id"])
    query = query.where((records.c.id == first) | (records.c.duplicate_of == first))
    return connection.execute(query.order_by(records.c.number).limit(limit)).all()


def reprints(connection: Connection, limit: int, offset: int) -> list[Reprint]:
    """The latest first."""
    page = sql.select(records.c.number).where(_IS_REPRINT).order_by(records.c.first_run.desc(), records.c.number.desc())
    numbers = connection.scalars(page.limit(limit).offset(offset)).all()
    query = sql.select(*records.c["duplicate_of", "id"]).where(records.c.number.in_(numbers))
    pairs = connection.execute(query.order_by(records.c.first_run.desc(), records.c.number.desc())).all()
    ids = [record_id for pair in pairs for record_id in pair]
    found = {record["id"]: record for record in with_ids(connection, ids)}
    joined = set(connection.scalars(sql.select(rulings.c.second).where(rulings.c.together, rulings.c.second.in_(ids))))
    return [Reprint(found[first], found[copy], copy in joined) for first, copy in pairs if first in found]


def reprint_count(connection: Connection) -> int:
    return connection.execute(sql.select(sql.func.count()).select_from(records).where(_IS_REPRINT)).scalar_one()


def wall(connection: Connection, site: str | None, start: tuple[int, int] | None, limit: int) -> list[Tile]:
    """Stored pictures of the latest records, from `start` on."""
    is_picture = (assets.c.record_id == records.c.id) & (assets.c.kind == "picture") & assets.c.sha256.is_not(None)
    query = sql.select(records.c.number, records.c.body).where(sql.exists().where(is_picture))
    if site:
        query = query.where(records.c.site == site)
    if start:
        query = query.where(records.c.number <= start[0])
    tiles: list[Tile] = []
    with connection.execute(query.order_by(records.c.number.desc()).limit(limit + 1)) as rows:
        for number, body in rows:
            holder = orjson.loads(body)
            skipped = start[1] if start and number == start[0] else 0
            images = list(enumerate(holder["images"]))[skipped:]
            tiles += [Tile(image, holder, (number, position)) for position, image in images if image["sha256"]]
            if len(tiles) >= limit:
                break
    return tiles[:limit]


def holder(connection: Connection, sha256: str) -> Row[Any] | None:
    """The `id`, `site` and `title` of an article that has this file."""
    one = sql.select(assets.c.record_id).where(assets.c.sha256 == sha256).limit(1).scalar_subquery()
    return connection.execute(sql.select(*records.c["id", "site", "title"]).where(records.c.id == one)).first()


def file_count(connection: Connection) -> int:
    return connection.execute(sql.select(sql.func.count()).select_from(files)).scalar_one()


def all_rulings(connection: Connection) -> set[Row[Any]]:
    return set(connection.execute(sql.select(rulings)))
