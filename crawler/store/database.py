"""The connection to SQLite or PostgreSQL, and the few statements that differ between them."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import Any, Self, TypeVar

import orjson
import sqlalchemy as sql
from filelock import FileLock, Timeout
from sqlalchemy import Connection, Executable, Table
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError, ProgrammingError

from crawler.errors import CrawlError, SetupError, UsageError
from crawler.settings import Settings
from crawler.store import schema
from crawler.store.values import clean, digest, to_json

T = TypeVar("T")
Values = Mapping[str, Any]
FILE_NAME = "crawl.sqlite"
_WRITE_LOCK = 0x637261776C
# A machine that vanishes during its turn must not hold up the others for ever. And a plan that was cached while a
# table was nearly empty must not go on scanning it as it grows; forbidding that inflates costs, which would start JIT.
_TAKE_TURN = (
    f"SELECT pg_advisory_xact_lock({_WRITE_LOCK}), set_config('idle_in_transaction_session_timeout', '120s', true),"
    " set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true)"
)
_version = Table("alembic_version", sql.MetaData(), sql.Column("version_num", sql.String(32), primary_key=True))


class Database:
    """Opening it brings the schema up to date. Only a crawl creates one."""

    def __init__(self, settings: Settings, *, create: bool = False) -> None:
        self.folder = settings.data
        url = _url(settings)
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.name = str(url.database) if self.is_sqlite else url.set(query={}).render_as_string()
        if self.is_sqlite:
            _prepare_file(Path(self.name), create)
        try:
            self.engine = sql.create_engine(
                url, json_serializer=to_json, json_deserializer=orjson.loads, pool_pre_ping=not self.is_sqlite
            )
        except ImportError as error:
            raise SetupError("PostgreSQL needs its driver: pip install 'crawl[postgres]'") from error
        if self.is_sqlite:
            sql.event.listen(self.engine, "connect", _configure_sqlite)
        self._migrate()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        try:
            with self.engine.connect() as connection:
                yield connection
        except (IntegrityError, ProgrammingError):
            raise  # our own mistake, not the machine's
        except DBAPIError as error:
            cause = str(error.orig).partition("\n")[0]
            raise SetupError(f"Cannot use the database {self.name}: {cause}.") from error

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A transaction. Writers take turns, so each may read and then write."""
        with self.reading() as connection:
            turn = "BEGIN IMMEDIATE" if self.is_sqlite else _TAKE_TURN
            connection.exec_driver_sql(turn)
            yield connection
            connection.commit()

    @contextmanager
    def site_lock(self, site: str) -> Iterator[None]:
        """Keep other runs off this site. The lock ends with the process, however that ends."""
        busy = CrawlError(f"Another run is already crawling {site} into this archive.")
        if self.is_sqlite:
            lock = FileLock(Path(self.name).with_name("locks") / digest(site), blocking=False, thread_local=False)
            try:
                lock.acquire()
            except Timeout:
                raise busy from None
            except OSError as error:
                raise unwritable(self.folder, error) from error
            try:
                yield
            finally:
                lock.release()
            return
        with self.reading() as connection:
            connection.detach()  # so that closing it ends the session, and with it the lock
            if not connection.scalar(sql.select(sql.func.pg_try_advisory_lock(int(digest(site)[:15], 16)))):
                raise busy
            connection.commit()
            yield

    def _migrate(self) -> None:
        with self.reading() as connection:
            if _revision(connection) == schema.REVISION:
                return
        with self.writing() as connection:
            if _revision(connection):
                from crawler.store.migrations import upgrade

                upgrade(connection)
            else:  # the same result as the migrations, without the time that Alembic takes to load
                schema.metadata.create_all(connection)
                _version.create(connection)
                connection.execute(_version.insert().values(version_num=schema.REVISION))


def has_archive(settings: Settings) -> bool:
    return bool(settings.database) or (settings.data / FILE_NAME).is_file()


def unwritable(place: Path, error: OSError) -> SetupError:
    return SetupError(f"Cannot write to {place}: {error.strerror or error}.")


def upsert(connection: Connection, table: Table, rows: Sequence[Values], *, on: str = "", keep: bool = False) -> None:
    """Insert rows. One that exists, by primary key or by the column `on`, is updated or, with `keep`, left."""
    if rows:
        statement = _upsert(connection.dialect.name, table, on, () if keep else tuple(rows[0]))
        connection.execute(statement, [_fit(row) for row in rows])


def update(connection: Connection, table: Table, rows: Sequence[Values]) -> None:
    """Set the given columns of the rows whose `id` is each one's `row_id`."""
    if rows:
        statement = table.update().where(table.c.id == sql.bindparam("row_id"))
        connection.execute(statement, [_fit(row) for row in rows])


def among(column: sql.ColumnElement[Any]) -> sql.ColumnElement[bool]:
    """The condition that `look_up` fills in."""
    return column.in_(sql.bindparam("wanted", expanding=True))


def look_up(connection: Connection, query: Executable, wanted: Iterable[object], **values: object) -> list[Any]:
    """Run a query that uses `among`, for any number of values."""
    return [row for chunk in batched(wanted, 2000) for row in connection.execute(query, {"wanted": chunk, **values})]


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch


def _fit(row: Values) -> dict[str, Any]:
    return {name: clean(value) if isinstance(value, str) else value for name, value in row.items()}


@cache
def _upsert(dialect: str, table: Table, on: str, columns: tuple[str, ...]) -> Any:
    insert = import_module(f"sqlalchemy.dialects.{dialect}").insert(table)
    keys = [on] if on else table.primary_key.columns.keys()
    changes = {name: insert.excluded[name] for name in columns if name not in keys}
    return (
        insert.on_conflict_do_update(index_elements=keys, set_=changes) if changes else insert.on_conflict_do_nothing()
    )


def _url(settings: Settings) -> sql.URL:
    if not settings.database:
        return sql.URL.create("sqlite", database=str(settings.data / FILE_NAME))
    try:
        url = sql.make_url(settings.database)
        if url.get_backend_name() in ("postgres", "postgresql"):
            return url.set(drivername="postgresql+psycopg")
        if url.drivername == "sqlite" and url.database:
            return url
    except (ArgumentError, ValueError):
        pass
    raise UsageError("The database URL must look like postgresql://user@host/name or sqlite:///path.")


def _prepare_file(path: Path, create: bool) -> None:
    try:
        if create:
            path.parent.mkdir(parents=True, exist_ok=True)
            if not path.exists():  # closing a handle on an open database would drop SQLite's locks
                path.touch(0o600)  # captures hold what a signed-in user saw; the WAL inherits the mode
        elif not path.is_file():
            raise CrawlError(f"There is no archive in {path.parent}; crawl something first, or name one with --data.")
    except OSError as error:
        raise unwritable(path.parent, error) from error


def _configure_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # `writing` begins transactions; readers need none
    for pragma in ("busy_timeout=60000", "journal_mode=WAL", "synchronous=NORMAL", "wal_autocheckpoint=8000"):
        connection.execute(f"PRAGMA {pragma}")


def _revision(connection: Connection) -> str | None:
    return connection.scalar(_version.select()) if sql.inspect(connection).has_table(_version.name) else None
