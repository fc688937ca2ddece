"""Alerts, from the moment they are raised until they have been sent, and afterwards so that none is sent twice."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields
from datetime import datetime

import sqlalchemy as sql
from sqlalchemy import Connection

from crawler.model import now
from crawler.store import memory
from crawler.store.database import batched, upsert
from crawler.store.schema import alerts, runs

_START = ("", "alerts")


@dataclass(slots=True)
class Alert:
    receiver: str
    key: str  # what it is about; a receiver hears of each key once
    site: str
    kind: str  # keyword, failing, unfinished, yield or coverage
    title: str
    body: str
    raised_at: datetime = field(default_factory=now)
    sent_at: datetime | None = None
    error: str | None = None


def begin(connection: Connection) -> int:
    """The last run before alerts were first set up. What it and earlier runs stored is not news."""
    if not (start := memory.recall(connection, *_START)):
        start = {"run": connection.scalar(sql.select(sql.func.max(runs.c.id))) or 0}
        memory.remember(connection, *_START, start)
    return int(start["run"])


def add(connection: Connection, raised: Sequence[Alert]) -> None:
    upsert(connection, alerts, [asdict(alert) for alert in raised], keep=True)


def waiting(connection: Connection, receiver: str) -> list[Alert]:
    return _select(connection, alerts.c.receiver == receiver, alerts.c.sent_at.is_(None))


def recent(connection: Connection, limit: int | None) -> list[Alert]:
    """Oldest first, as a log is read."""
    return _select(connection, limit=limit)


def settle(connection: Connection, tried: Sequence[Alert], error: str | None) -> None:
    """Put on record one attempt to send these alerts to their receiver."""
    for batch in batched(tried, 2000):
        chosen = (alerts.c.receiver == batch[0].receiver) & alerts.c.key.in_([alert.key for alert in batch])
        connection.execute(alerts.update().where(chosen), {"error": error, "sent_at": None if error else now()})


def _select(connection: Connection, *conditions: sql.ColumnElement[bool], limit: int | None = None) -> list[Alert]:
    query = sql.select(*(alerts.c[field.name] for field in fields(Alert))).where(*conditions)
    newest_first = query.order_by(alerts.c.raised_at.desc(), alerts.c.key.desc())  # two can share a microsecond
    return [Alert(*row) for row in connection.execute(newest_first.limit(limit))][::-1]
