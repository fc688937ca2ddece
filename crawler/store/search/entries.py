"""The index's list of records, and what both databases' word tables have in common.

These tables are derived from the records and are built on first use, so migrations and copies leave them out.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sql
from sqlalchemy import Column, ColumnElement, Index, MetaData, Table, Text

from crawler.store.schema import Serial, UtcTime

# Narrow, so that filtering 100,000 matches does not read 100,000 articles.
entries = Table(
    "search_entries",
    MetaData(),
    Column("id", Serial, primary_key=True),  # a record gets a new one whenever its words change
    Column("record_id", Text, nullable=False, unique=True),
    Column("digest", sql.BigInteger, nullable=False),
    Column("site", Text, nullable=False),
    Column("category", Text, index=True),
    Column("published_at", UtcTime),
    Index("ix_search_entries_date", "published_at", "id", "site", "category"),
    sqlite_autoincrement=True,
)


@dataclass(frozen=True, slots=True)
class Document:
    title: list[str]
    body: str  # with a space between words; a list would take ten times the memory


@dataclass(frozen=True, slots=True)
class Filters:
    site: str | None = None
    categories: Sequence[str] = ()
    since: datetime | None = None
    before: datetime | None = None

    def conditions(self) -> list[ColumnElement[bool]]:
        found = []
        if self.site:
            found.append(entries.c.site == self.site)
        if self.categories:
            found.append(entries.c.category.in_(self.categories))
        if self.since:
            found.append(entries.c.published_at >= self.since)
        if self.before:
            found.append(entries.c.published_at < self.before)
        return found


def in_title(word: str) -> str:
    """A title's words are held again under a mark, so that looking among titles reads nothing else."""
    return f"§{word}"
