"""Procrastinate's queue as the submitter uses it: on our own connection, so that jobs commit with the frontier."""

from typing import Any

import procrastinate
import sqlalchemy as sql
from procrastinate.schema import SchemaManager
from procrastinate.sql import queries
from sqlalchemy import Connection

from crawler.store.cluster import board
from crawler.store.schema import runs

TASK = "batch"
SHARED_QUEUE = "batches"

_app = procrastinate.App(connector=procrastinate.SyncPsycopgConnector())  # never opened
_jobs = sql.table("procrastinate_jobs", sql.column("id"), sql.column("status"), sql.column("args", sql.JSON))


def prepare(connection: Connection) -> None:
    """Make the tables on first use, and clear away what ended runs have left."""
    if not sql.inspect(connection).has_table(_jobs.name):
        _driver(connection).execute(SchemaManager.get_schema())
    board.metadata.create_all(connection)
    board.tidy(connection)
    ended = sql.select(runs.c.id).where(runs.c.exit_code.is_not(None))
    connection.execute(_jobs.delete().where(_jobs.c.args["run_id"].as_integer().in_(ended)))


def send(connection: Connection, run_id: int, batch: str, queue: str = SHARED_QUEUE) -> int:
    return _app.configure_task(TASK, queue=queue, connection=_driver(connection)).defer(run_id=run_id, batch=batch)


def states(connection: Connection, ids: list[int]) -> dict[int, str]:
    """`todo` or `doing` for each job that has not ended."""
    status = sql.cast(_jobs.c.status, sql.Text)
    return dict(connection.execute(sql.select(_jobs.c.id, status).where(_jobs.c.id.in_(ids))).all())


def requeue(connection: Connection, job_id: int) -> None:
    """Give a job whose worker is gone to another, unless it has ended meanwhile."""
    is_held = sql.cast(_jobs.c.status, sql.Text) == "doing"
    if connection.scalar(sql.select(_jobs.c.id).where(_jobs.c.id == job_id, is_held).with_for_update()):
        unchanged = dict.fromkeys(("retry_at", "new_priority", "new_queue_name", "new_lock"))
        connection.exec_driver_sql(queries["retry_job"], {"job_id": job_id, **unchanged})


def withdraw(connection: Connection, run_id: int) -> None:
    """Take back a run's jobs that no worker has begun. Their orders may hold a site's or a proxy's password."""
    is_queued = sql.cast(_jobs.c.status, sql.Text) == "todo"
    connection.execute(_jobs.delete().where(_jobs.c.args["run_id"].as_integer() == run_id, is_queued))


def drop(connection: Connection, job_id: int) -> None:
    connection.execute(_jobs.delete().where(_jobs.c.id == job_id))


def _driver(connection: Connection) -> Any:
    return connection.connection.driver_connection
