"""What the runs of each day brought, and how whole their records are."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo

import orjson
import sqlalchemy as sql
from sqlalchemy import ColumnElement, Connection

from crawler.store.schema import records, runs

FIELDS = {"title": "Title", "authors": "Author", "published_at": "Date", "text": "Text", "complete": "All files"}
_KINDS = ("articles", "pictures", "pdfs")


@dataclass(slots=True)
class Day:
    date: date
    runs: int = 0
    articles: int = 0  # new ones, as are the pictures and documents
    pictures: int = 0
    pdfs: int = 0
    changed: int = 0
    failed: int = 0  # pages and files
    reprints: int = 0

    @property
    def duplicate_rate(self) -> float | None:
        return min(self.reprints / self.articles, 1) if self.articles else None

    @property
    def success_rate(self) -> float | None:
        stored = self.articles + self.changed + self.pictures + self.pdfs
        return stored / (stored + self.failed) if stored or self.failed else None


def days_until(connection: Connection, last: date, count: int, zone: tzinfo, site: str | None = None) -> list[Day]:
    """A run counts on the day on which it started."""
    days = [Day(last - timedelta(count - 1 - number)) for number in range(count)]
    starts = [(runs.c.started_at >= midnight(day.date, zone), number) for number, day in enumerate(days)]
    number = sql.case(*reversed(starts)).label("day")
    chosen = started_between(days[0].date, last, zone) & ((runs.c.site == site) if site else sql.true())
    failed = _sum("articles", "failed") + _sum("pictures", "failed") + _sum("pdfs", "failed")
    sums = (sql.func.count(), *(_sum(kind, "new") for kind in _KINDS), _sum("articles", "changed"), failed)
    for position, *counts in connection.execute(sql.select(number, *sums).where(chosen).group_by("day")):
        days[position] = Day(days[position].date, *counts)
    reprints = sql.select(number, sql.func.count()).join_from(runs, records, records.c.first_run == runs.c.id)
    for position, found in connection.execute(
        reprints.where(chosen, records.c.duplicate_of.is_not(None)).group_by("day")
    ):
        days[position].reprints = found
    return days


def coverage(connection: Connection, day: date, zone: tzinfo) -> dict[str, Counter[str]]:
    """For each site, how many `records` were new or changed on that day, and how many of them have each field."""
    of_day = records.c.changed_run.in_(sql.select(runs.c.id).where(started_between(day, day, zone)))
    found: defaultdict[str, Counter[str]] = defaultdict(Counter)
    query = sql.select(records.c.site, records.c.body).where(of_day).execution_options(yield_per=200)
    for site, body in connection.execute(query):
        record = orjson.loads(body)
        found[site].update(["records", *(name for name in FIELDS if record[name])])
    return dict(found)


def sites_with_runs(connection: Connection, condition: ColumnElement[bool]) -> list[str]:
    return list(connection.scalars(sql.select(runs.c.site).where(condition).distinct().order_by(runs.c.site)))


def started_between(first: date, last: date, zone: tzinfo) -> ColumnElement[bool]:
    return (runs.c.started_at >= midnight(first, zone)) & (runs.c.started_at < midnight(last + timedelta(1), zone))


def midnight(day: date, zone: tzinfo) -> datetime:
    return datetime.combine(day, time(), zone)


def _sum(kind: str, column: str) -> ColumnElement[int]:
    return sql.func.coalesce(sql.func.sum(runs.c.counts[kind, column].as_integer()), 0)
