"""Checking an archive: the database itself, its rows against one another, and its rows against the files."""

from collections.abc import AsyncIterator, Iterator, Sequence
from hashlib import sha256
from typing import Any

import sqlalchemy as sql
from sqlalchemy import Connection, Row

from crawler.store.archive import Archive
from crawler.store.frontier import mark_incomplete
from crawler.store.schema import assets, downloads, files, origins, records

_BATCH = 500


def check_rows(connection: Connection) -> Iterator[str]:
    """A sentence for each fault."""
    if connection.dialect.name == "sqlite":
        findings = connection.exec_driver_sql("PRAGMA quick_check").scalars().all()
        yield from (f"The database is damaged: {finding}" for finding in findings if finding != "ok")
    for what, source, target in (
        ("files of records", assets.c.sha256, files.c.sha256),
        ("addresses of records", origins.c.record_id, records.c.id),
        ("near-duplicates", records.c.duplicate_of, records.alias().c.id),
    ):
        dangling = sql.select(sql.func.count()).where(source.is_not(None), source.not_in(sql.select(target)))
        if count := connection.scalar(dangling):
            yield f"{count} {what} point to a row that is not there."


async def check_files(archive: Archive) -> AsyncIterator[tuple[Row[Any], str | None]]:
    """Each stored file's `sha256` and `path`, with what is wrong with it."""
    after = ""
    while batch := await archive.read(_files_after, after):
        after = batch[-1].sha256
        for file in batch:
            try:
                is_intact = sha256(await archive.files.get(file.path)).hexdigest() == file.sha256
                fault = None if is_intact else "has been altered"
            except OSError as error:
                fault = "is missing" if isinstance(error, FileNotFoundError) else f"cannot be read: {error.strerror}"
            yield file, fault


def fetch_again(connection: Connection, sha256: str) -> None:
    """Have the next crawl download a damaged file."""
    connection.execute(downloads.delete().where(downloads.c.sha256 == sha256))
    holders = sql.select(origins.c.page_id).join(assets, assets.c.record_id == origins.c.record_id)
    for page_id in connection.scalars(holders.where(assets.c.sha256 == sha256).distinct()).all():
        mark_incomplete(connection, page_id, "One of its files is missing from the archive.")


def _files_after(connection: Connection, sha256: str) -> Sequence[Row[Any]]:
    query = sql.select(*files.c["sha256", "path"]).where(files.c.sha256 > sha256)
    return connection.execute(query.order_by(files.c.sha256).limit(_BATCH)).all()
