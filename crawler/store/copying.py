"""Copying a whole archive to another database and file store."""

import asyncio
from collections.abc import Callable
from hashlib import sha256

import sqlalchemy as sql
from sqlalchemy import Connection, Table

from crawler.errors import CrawlError, UsageError
from crawler.settings import Settings
from crawler.store import schema
from crawler.store.database import Database
from crawler.store.files import FileStore, open_files
from crawler.store.search.index import catch_up

_ROWS_AT_ONCE = 200
_FILES_AT_ONCE = 8


async def copy_archive(source: Settings, target: Settings, say: Callable[[str], None]) -> None:
    """Files go first and rows in one transaction, so a copy that breaks off leaves the target empty, to try again."""
    with Database(source) as old, Database(target, create=True) as new, old.reading() as reader:
        with new.reading() as connection:
            _refuse_if_used(connection, new.name)
        reader.exec_driver_sql("BEGIN")  # one snapshot, even if a crawl is running
        say(f"Copied {await _copy_files(reader, open_files(source), open_files(target)):,} files.")
        with new.writing() as writer:
            _refuse_if_used(writer, new.name)
            for table in schema.metadata.sorted_tables:
                _copy_table(reader, writer, table)
            count = writer.scalar(sql.select(sql.func.count()).select_from(schema.records))
            every_record = sql.select(schema.records.c.id)
            writer.execute(schema.unindexed.insert().from_select(["record_id"], every_record))
        catch_up(new)
        say(f"Copied {count:,} records, with their history, to {new.name}.")


def _refuse_if_used(connection: Connection, name: str) -> None:
    if connection.scalar(sql.select(schema.runs.c.id).limit(1)):
        raise UsageError(f"{name} holds an archive already; copy into an empty database.")


async def _copy_files(reader: Connection, old: FileStore, new: FileStore) -> int:
    rows, faults, count = iter(reader.execute(sql.select(*schema.files.c["path", "sha256"]))), [], 0

    async def work() -> None:
        nonlocal count
        for path, digest in rows:
            try:
                data = await old.get(path)
            except OSError:
                data = None
            if data is None or sha256(data).hexdigest() != digest:
                faults.append(path)
            else:
                await new.put(path, data)
                count += 1

    await asyncio.gather(*(work() for _ in range(_FILES_AT_ONCE)))
    if faults:
        raise CrawlError(f"{len(faults):,} files, such as {faults[0]}, are missing or altered; see `crawl doctor`.")
    return count


def _copy_table(reader: Connection, writer: Connection, table: Table) -> None:
    writer.execute(table.delete())
    if table is schema.unindexed:  # each database builds its own kind of search index
        return
    for rows in reader.execute(table.select()).mappings().partitions(_ROWS_AT_ONCE):
        writer.execute(table.insert(), [dict(row) for row in rows])
    if (counter := table.autoincrement_column) is not None and writer.dialect.name == "postgresql":
        sequence = sql.func.pg_get_serial_sequence(table.name, counter.name)
        writer.execute(sql.select(sql.func.setval(sequence, sql.func.max(counter))))
