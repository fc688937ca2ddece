"""Which records an export takes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import tzinfo

import sqlalchemy as sql
from sqlalchemy import ColumnElement, Connection

from crawler.errors import UsageError
from crawler.model import Json
from crawler.store import categories
from crawler.store.period import period
from crawler.store.runs import sites_named
from crawler.store.schema import records, runs

Exported = dict[str, Json]


@dataclass(frozen=True, slots=True)
class Selection:
    """As a person typed it. A name that the archive does not have is refused, rather than giving an empty export."""

    sites: Sequence[str] = ()
    category: str | None = None
    run: str | None = None
    since: str | None = None
    until: str | None = None
    unique: bool = False

    def conditions(self, connection: Connection, zone: tzinfo) -> list[ColumnElement[bool]]:
        found: list[ColumnElement[bool]] = []
        if self.sites:
            found.append(records.c.site.in_([site for name in self.sites for site in sites_named(connection, name)]))
        if self.category:
            found.append(records.c.category.in_(categories.spellings(connection, records.c.category, self.category)))
        if self.run:
            chosen = _runs(connection, self.run)
            found.append(records.c.first_run.in_(chosen) | records.c.changed_run.in_(chosen))
        start, end = period(self.since, self.until, zone)
        if start:
            found.append(records.c.published_at >= start)
        if end:
            found.append(records.c.published_at < end)
        return found


def one_of_each_group(connection: Connection, selected: Iterable[Exported]) -> Iterator[Exported]:
    """The first that was stored. Where a filter leaves the original out, a reprint stands for it."""
    originals = set(connection.scalars(sql.select(records.c.duplicate_of).distinct()))
    seen = set()
    for record in selected:
        if (group := record["duplicate_of"] or record["id"]) not in seen:
            if group in originals:
                seen.add(group)
            yield record


def _runs(connection: Connection, name: str) -> Sequence[int]:
    if name.lower() in ("last", "latest"):
        return connection.scalars(sql.select(sql.func.max(runs.c.id)).group_by(runs.c.site)).all()
    if not name.isdecimal() or not 0 < int(name) <= (connection.scalar(sql.select(sql.func.max(runs.c.id))) or 0):
        raise UsageError(f"The archive has no run {name!r}; give a number from `crawl status`, or 'last'.")
    return [int(name)]
