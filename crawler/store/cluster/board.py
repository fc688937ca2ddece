"""Who is at work, and what each has to tell the others about a run."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

import sqlalchemy as sql
from sqlalchemy import JSON, Column, Connection, DateTime, Double, Integer, Table, Text

from crawler.model import Json
from crawler.store.database import upsert
from crawler.store.schema import runs

SILENCE = timedelta(seconds=8)  # after which a worker is not counted on
_FORGOTTEN = timedelta(hours=1)

metadata = sql.MetaData()
workers = Table(
    "workers",
    metadata,
    Column("name", Text, primary_key=True),
    Column("started_at", DateTime(timezone=True), nullable=False, server_default=sql.func.now()),
    Column("seen_at", DateTime(timezone=True), nullable=False, server_default=sql.func.now()),
    Column("pages", Integer, nullable=False),
    Column("sites", JSON, nullable=False),
    Column("jobs", JSON, nullable=False),
)
reports = Table(
    "worker_reports",
    metadata,
    Column("run_id", Integer, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("report", JSON, nullable=False),
)
# Times are seconds on the server's clock, so the workers' clocks need not agree.
paces = Table(
    "host_paces",
    metadata,
    Column("host", Text, primary_key=True),
    Column("free_at", Double, nullable=False),
    Column("paused_until", Double, nullable=False),
    prefixes=["UNLOGGED"],  # written for every request, and worthless after a crash
)

_is_alive = workers.c.seen_at > sql.func.now() - SILENCE
_open_runs = sql.select(runs.c.id).where(runs.c.exit_code.is_(None))


def beat(connection: Connection, name: str, pages: int, sites: list[str], jobs: list[int]) -> None:
    upsert(connection, workers, [{"name": name, "pages": pages, "sites": sites, "jobs": jobs}])
    connection.execute(workers.update().where(workers.c.name == name).values(seen_at=sql.func.now()))


def leave(connection: Connection, name: str) -> None:
    connection.execute(workers.delete().where(workers.c.name == name))


def roster(connection: Connection) -> list[dict[str, Any]]:
    """The workers that are at work, and those that fell silent lately."""
    if connection.dialect.name != "postgresql" or not sql.inspect(connection).has_table(workers.name):
        return []
    query = sql.select(*workers.c["name", "started_at", "seen_at", "pages", "sites"], _is_alive.label("alive"))
    query = query.where(workers.c.seen_at > sql.func.now() - _FORGOTTEN).order_by(workers.c.started_at)
    return [row._asdict() for row in connection.execute(query)]


def jobs_in_hand(connection: Connection) -> dict[str, list[int]]:
    """For each worker that is alive."""
    return dict(connection.execute(sql.select(*workers.c["name", "jobs"]).where(_is_alive)).all())


def post(connection: Connection, posted: Mapping[tuple[int, str], Json]) -> None:
    rows = [{"run_id": run_id, "name": name, "report": report} for (run_id, name), report in posted.items()]
    upsert(connection, reports, rows)


def reports_of(connection: Connection, run_id: int) -> Sequence[Json]:
    return connection.scalars(sql.select(reports.c.report).where(reports.c.run_id == run_id)).all()


def open_runs(connection: Connection, run_ids: Sequence[int]) -> set[int]:
    return set(connection.scalars(_open_runs.where(runs.c.id.in_(run_ids))))


def tidy(connection: Connection) -> None:
    connection.execute(reports.delete().where(reports.c.run_id.not_in(_open_runs)))
    connection.execute(workers.delete().where(workers.c.seen_at < sql.func.now() - _FORGOTTEN))
