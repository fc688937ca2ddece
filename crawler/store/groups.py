"""Groups of near-duplicates in the archive, and a person's corrections to them."""

import asyncio
from collections import defaultdict
from functools import partial

import orjson
import sqlalchemy as sql
from sqlalchemy import Connection

from crawler.channels.image import ImageFacts
from crawler.channels.lookalikes import Group, Picture, group_pictures
from crawler.errors import UsageError
from crawler.store.database import among, batched, look_up, upsert
from crawler.store.files import FileStore
from crawler.store.schema import assets, downloads, files, icons, origins, records, rulings
from crawler.store.values import address_of, digest

Pair = tuple[str, str]


def article_groups(connection: Connection) -> list[list[str]]:
    """The URLs of each original and its reprints."""
    original = records.alias()
    query = sql.select(original.c.id, original.c.url, records.c.url).join(
        original, original.c.id == records.c.duplicate_of
    )
    groups = defaultdict(list)
    for record_id, first, reprint in connection.execute(query.order_by(original.c.number, records.c.number)):
        groups[record_id, first].append(reprint)
    return [[first, *reprints] for (_, first), reprints in groups.items()]


def picture_groups(connection: Connection, store: FileStore) -> list[Group]:
    """Members are named by their paths."""
    query = sql.select(*files.c["path", "mime_type", "width", "height", "hashes", "size_bytes"])
    is_icon, is_shown = (sql.exists().where(table.c.sha256 == files.c.sha256) for table in (icons, assets))
    query = query.where(files.c.width.is_not(None), ~is_icon | is_shown)
    with asyncio.Runner() as runner:

        def load(path: str) -> bytes:
            return runner.run(store.get(path))

        pictures = [
            Picture(path, ImageFacts(mime, path.rpartition(".")[2], width, height, **hashes), partial(load, path), size)
            for path, mime, width, height, hashes, size in connection.execute(query)
        ]
        return group_pictures(pictures, ruled_pairs(connection, True), ruled_pairs(connection, False))


def picture_sources(connection: Connection, paths: list[str]) -> dict[str, dict[str, str]]:
    """The `source_url` and `alt` that each of these pictures has in the first record that shows it."""
    holders = sql.select(assets.c.sha256, sql.func.min(records.c.number).label("number")).where(among(assets.c.sha256))
    holders = holders.join_from(assets, records, records.c.id == assets.c.record_id).group_by(assets.c.sha256)
    numbers = {row.number for row in look_up(connection, holders, map(_hash_in, paths))}
    bodies = sql.select(records.c.body).where(among(records.c.number)).order_by(records.c.number)
    sources: dict[str, dict[str, str]] = {}
    for some in batched(sorted(numbers), 200):
        for row in look_up(connection, bodies, some):
            for image in orjson.loads(row.body)["images"]:
                sources.setdefault(image["path"], {"source_url": image["source_url"], "alt": image["alt"]})
    return {path: sources[path] for path in paths if path in sources}


def _hash_in(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]


def ruled_pairs(connection: Connection, together: bool) -> list[Pair]:
    query = sql.select(*rulings.c["first", "second"]).where(rulings.c.together == together)
    return [(first, second) for first, second in connection.execute(query)]


def rule(connection: Connection, pair: Pair, together: bool) -> None:
    """Keep a person's word on a pair, in place of any earlier one."""
    first, second = pair
    connection.execute(rulings.delete().where(rulings.c.first == second, rulings.c.second == first))
    upsert(connection, rulings, [{"first": first, "second": second, "together": together}])


def rule_in_archive(connection: Connection, names: Pair, together: bool) -> None:
    """Each name is a record's id or URL, or a picture's path or URL."""
    (kind, first), (other_kind, second) = (_member(connection, name) for name in names)
    if kind != other_kind or first == second:
        raise UsageError("Name two different articles, or two different pictures.")
    if kind == "article":
        first, second = _regroup(connection, (first, second), together)
    rule(connection, (first, second), together)


def _regroup(connection: Connection, ids: Pair, together: bool) -> Pair:
    """Returns the pair with the earlier record first."""
    query = sql.select(*records.c["id", "duplicate_of"]).where(records.c.id.in_(ids)).order_by(records.c.number)
    earlier, later = connection.execute(query).all()
    root, other_root = earlier.duplicate_of or earlier.id, later.duplicate_of or later.id
    if together and root != other_root:
        moved = (records.c.id == other_root) | (records.c.duplicate_of == other_root)
        connection.execute(records.update().where(moved), {"duplicate_of": root})
    elif not together and root == other_root:
        earlier, later = (earlier, later) if later.duplicate_of else (later, earlier)
        connection.execute(records.update().where(records.c.id == later.id), {"duplicate_of": None})
    return earlier.id, later.id


def _member(connection: Connection, name: str) -> tuple[str, str]:
    article = sql.select(origins.c.record_id).where((origins.c.id == name) | (origins.c.address == address_of(name)))
    if record_id := connection.scalar(article):
        return "article", record_id
    downloaded = sql.select(downloads.c.sha256).where(downloads.c.key == digest(name)).scalar_subquery()
    is_named = (files.c.sha256 == _hash_in(name)) | (files.c.sha256 == downloaded)
    if path := connection.scalar(sql.select(files.c.path).where(is_named, files.c.width.is_not(None))):
        return "picture", path
    raise UsageError(f"The archive has no article or picture {name}.")
