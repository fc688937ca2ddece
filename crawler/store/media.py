"""Rows about files: what each holds, and what each address gave."""

from collections.abc import Sequence
from dataclasses import fields

import sqlalchemy as sql
from sqlalchemy import Connection

from crawler.store.database import among, look_up, upsert
from crawler.store.results import Fetched, Result, StoredFile
from crawler.store.schema import assets, downloads, files, records
from crawler.store.search import index

_FILE_FIELDS = [field.name for field in fields(StoredFile)]
_DOWNLOAD_FIELDS = [field.name for field in fields(Fetched) if field.name != "file"]
_brief = files.c["sha256", "path", "mime_type", "size_bytes", "width", "height"]
_FILES = sql.select(*_brief).where(among(files.c.sha256))
_DOWNLOADS = (
    sql.select(*downloads.c[tuple(_DOWNLOAD_FIELDS)], *_brief)
    .outerjoin_from(downloads, files, files.c.sha256 == downloads.c.sha256)
    .where(among(downloads.c.key))
)


def save(connection: Connection, results: Sequence[Result]) -> None:
    save_files(connection, [(file, result.run.id) for result in results for file in result.files])
    rows = [
        {name: getattr(fetched, name) for name in _DOWNLOAD_FIELDS}
        | {"sha256": fetched.file and fetched.file.sha256, "run_id": result.run.id}
        for result in results
        for fetched in result.fetched
    ]
    upsert(connection, downloads, rows)


def save_files(connection: Connection, found: Sequence[tuple[StoredFile, int]]) -> None:
    rows = [{name: getattr(file, name) for name in _FILE_FIELDS} | {"run_id": run_id} for file, run_id in found]
    upsert(connection, files, rows, keep=True)


def earlier_downloads(connection: Connection, keys: Sequence[str]) -> dict[str, Fetched]:
    """What each of these addresses gave when it was last asked."""
    found, split = {}, len(_DOWNLOAD_FIELDS)
    for row in look_up(connection, _DOWNLOADS, keys):
        found[row.key] = fetched = Fetched(*row[:split])
        fetched.file = StoredFile(*row[split:]) if row.sha256 else None
    return found


def known_files(connection: Connection, hashes: Sequence[str]) -> dict[str, StoredFile]:
    return {row.sha256: StoredFile(*row) for row in look_up(connection, _FILES, hashes)}


def awaiting_ocr(connection: Connection, site: str, full: bool = False) -> list[StoredFile]:
    """With `full`, also the PDFs that were read only in part, as a missing language may have been installed."""
    of_site = sql.exists().where(
        assets.c.sha256 == files.c.sha256, records.c.id == assets.c.record_id, records.c.site == site
    )
    is_unread = files.c.needs_ocr == sql.true()
    query = sql.select(*_brief).where(is_unread | files.c.problem.is_not(None) if full else is_unread, of_site)
    return [StoredFile(*row) for row in connection.execute(query)]


def save_reading(connection: Connection, file: StoredFile, pictures: list[StoredFile], run_id: int) -> None:
    """Replace what is known of a PDF's content."""
    save_files(connection, [(picture, run_id) for picture in pictures])
    values = {"content": file.content, "needs_ocr": file.needs_ocr, "problem": file.problem}
    connection.execute(files.update().where(files.c.sha256 == file.sha256), values)
    index.queue_holders(connection, file.sha256)
