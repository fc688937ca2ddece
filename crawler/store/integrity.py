"""Checking an archive: the database itself, its rows against one another, and its rows against the files."""

from collections.abc import AsyncIterator, Iterator, Sequence
from hashlib import sha256
from typing import Any

import sqlalchemy as sql
from sqlalchemy import Connection, Row

from crawler.store.archive import Archive
from crawler.store.frontier import mark_incomplete
from crawler.store.schema import assets, downloads, files, icons, origins, records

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
    """Have the next crawl bring a damaged file back. One that nothing uses any more is forgotten."""
    connection.execute(downloads.delete().where(downloads.c.sha256 == sha256))
    holders = sql.select(origins.c.page_id).join(assets, assets.c.record_id == origins.c.record_id)
    page_ids = connection.scalars(holders.where(assets.c.sha256 == sha256).distinct()).all()
    for page_id in page_ids:
        mark_incomplete(connection, page_id, "One of its files is missing from the archive.")
    if page_ids:
        return
    # A picture that was taken out of a PDF comes back when the PDF is read again.
    within = files.update().where(sql.cast(files.c.content, sql.Text).contains(sha256))
    is_icon = sql.exists().where((icons.c.sha256 == sha256) | icons.c.png_path.contains(sha256))
    if not connection.execute(within, {"needs_ocr": True}).rowcount:
        connection.execute(files.delete().where(files.c.sha256 == sha256, ~is_icon))


def _files_after(connection: Connection, sha256: str) -> Sequence[Row[Any]]:
    query = sql.select(*files.c["sha256", "path"]).where(files.c.sha256 > sha256)
    return connection.execute(query.order_by(files.c.sha256).limit(_BATCH)).all()
