"""Rows about files: what each holds, and what each address gave."""

from collections.abc import Sequence
from dataclasses import fields

import sqlalchemy as sql
from sqlalchemy import Connection

from crawler.model import Json
from crawler.store.database import among, look_up, upsert
from crawler.store.results import Fetched, Outcome, Result, StoredFile
from crawler.store.schema import downloads, files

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
    """Those of these addresses that gave a file, or something that is not worth asking for again."""
    found, split = {}, len(_DOWNLOAD_FIELDS)
    for row in look_up(connection, _DOWNLOADS, keys):
        if row.sha256 or row.outcome == Outcome.SKIPPED:
            found[row.key] = fetched = Fetched(*row[:split])
            fetched.file = StoredFile(*row[split:]) if row.sha256 else None
    return found


def known_files(connection: Connection, hashes: Sequence[str]) -> dict[str, StoredFile]:
    return {row.sha256: StoredFile(*row) for row in look_up(connection, _FILES, hashes)}


def awaiting_ocr(connection: Connection) -> list[StoredFile]:
    return [StoredFile(*row) for row in connection.execute(sql.select(*_brief).where(files.c.needs_ocr == sql.true()))]


def set_content(connection: Connection, sha256: str, content: Json, pictures: list[StoredFile], run_id: int) -> None:
    save_files(connection, [(picture, run_id) for picture in pictures])
    connection.execute(files.update().where(files.c.sha256 == sha256), {"content": content, "needs_ocr": False})
