"""A CSV of each day's new records. It is written again from the archive, so no row is lost or there twice."""

from collections.abc import Sequence
from datetime import datetime, time, timedelta
from pathlib import Path

import sqlalchemy as sql
from sqlalchemy import Connection

from crawler.settings import Settings
from crawler.store import memory
from crawler.store.database import Database
from crawler.store.export.spreadsheets import write_csv
from crawler.store.export.targets import replacing
from crawler.store.reading import read_records
from crawler.store.runs import Summary
from crawler.store.schema import records, runs

_WRITTEN = ("", "daily_csv")  # the number of the last record that is in a file


def write_days(database: Database, settings: Settings, ended: Sequence[Summary]) -> list[Path]:
    """Bring the files up to date. A record belongs to the day on which the run that first stored it began."""
    assert settings.daily_csv
    zone, written = settings.clock_zone(), []
    with database.reading() as connection:
        newest = connection.scalar(sql.select(sql.func.max(records.c.number))) or 0
        for day in sorted({started.astimezone(zone).date() for started in _runs_with_news(connection, ended)}):
            start = datetime.combine(day, time(), zone)
            of_day = sql.select(runs.c.id).where(runs.c.started_at >= start, runs.c.started_at < start + timedelta(1))
            if connection.scalar(sql.select(records.c.id).where(records.c.first_run.in_(of_day)).limit(1)):
                written.append(path := settings.daily_csv / f"{day}.csv")
                with replacing(path) as stream:
                    write_csv(read_records(connection, records.c.first_run.in_(of_day)), stream)
    with database.writing() as connection:
        memory.remember(connection, *_WRITTEN, {"number": newest})
    return written


def _runs_with_news(connection: Connection, ended: Sequence[Summary]) -> Sequence[datetime]:
    """When they began. That includes runs that were killed, or whose file could not be written."""
    if (written := memory.recall(connection, *_WRITTEN)) is None:
        return [summary.started_at for summary in ended]
    changed = sql.select(records.c.changed_run).where(records.c.changed_run.in_([summary.id for summary in ended]))
    unwritten = sql.select(records.c.first_run).where(records.c.number > written["number"])
    return connection.scalars(sql.select(runs.c.started_at).where(runs.c.id.in_(changed.union(unwritten)))).all()
