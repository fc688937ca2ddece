"""Searching, and listing by date."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import tzinfo

import sqlalchemy as sql
from sqlalchemy import Connection

from crawler.model import Json
from crawler.store.categories import names, spellings
from crawler.store.database import batched
from crawler.store.period import period
from crawler.store.reading import with_ids
from crawler.store.runs import sites_named
from crawler.store.search.entries import Filters, entries, in_title
from crawler.store.search.index import word_table
from crawler.store.search.passages import Finder, Snippet, Span
from crawler.store.search.words import parse_query, phrases

_READ_AT_ONCE = 25


@dataclass(frozen=True, slots=True)
class Hit:
    record: Json
    title_marks: list[Span]
    snippets: list[Snippet]

    def as_json(self) -> dict[str, Json]:
        matches = [
            {
                "in": snippet.passage.source,
                "file": snippet.passage.file_name,
                "path": snippet.passage.file and snippet.passage.file["path"],
                "page": snippet.passage.page,
                "snippet": snippet.text,
            }
            for snippet in self.snippets
            if snippet.marks
        ]
        fields = {name: self.record[name] for name in ("url", "id", "title", "site", "category", "published_at")}
        page = next((match["page"] for match in matches if match["page"]), None)
        return fields | {"snippet": self.snippets[0].text if self.snippets else "", "page": page, "matches": matches}


@dataclass(frozen=True, slots=True)
class Results:
    hits: Iterator[Hit]  # read while the connection is open
    total: int
    has_more: bool = False  # than `total`, which is then the number that were ranked


def filters_for(
    connection: Connection, site: str | None, category: str | None, since: str | None, until: str | None, zone: tzinfo
) -> Filters:
    """From what a person typed. A name that the archive does not have is refused, rather than finding nothing."""
    if site:
        sites_named(connection, site)
    spelled = spellings(connection, entries.c.category, category) if category else []
    return Filters(site, spelled, *period(since, until, zone))


def search(connection: Connection, query: str, filters: Filters, limit: int | None, offset: int = 0) -> Results:
    """Records with every term in their title come first. The caller has brought the index up to date."""
    terms = parse_query(query)
    if not terms:
        return Results(iter(()), 0)
    table, conditions = word_table(connection), filters.conditions()
    anywhere = [phrase for term in terms for phrase in phrases(term)]
    titled = [tuple(map(in_title, phrase)) for phrase in anywhere]
    # Scoring every match of a common word would take a time that grows with the archive.
    ranked = limit and max(table.RANKED, limit)
    matches = table.best(connection, anywhere, conditions, ranked and ranked + 1)
    has_more = bool(ranked and len(matches) > ranked)
    ids = list(dict.fromkeys([*table.best(connection, titled, conditions, ranked), *matches]))[:ranked]
    return Results(_hits(connection, ids[offset:][:limit], Finder(terms)), len(ids), has_more)


def newest(connection: Connection, filters: Filters, limit: int, offset: int = 0) -> Results:
    """By date of publication; records that have none come last."""
    query = sql.select(entries.c.id).where(*filters.conditions())
    total = connection.execute(query.with_only_columns(sql.func.count(entries.c.id))).scalar_one()
    page = query.order_by(entries.c.published_at.desc().nulls_last(), entries.c.id.desc()).limit(limit).offset(offset)
    order = connection.scalars(page).all()
    ids = {row.id: row.record_id for row in connection.execute(sql.select(entries).where(entries.c.id.in_(order)))}
    return Results(_hits(connection, [ids[entry] for entry in order if entry in ids], Finder([])), total)


def categories(connection: Connection) -> list[str]:
    return names(connection, entries.c.category)


def _hits(connection: Connection, ids: list[str], finder: Finder) -> Iterator[Hit]:
    for batch in batched(ids, _READ_AT_ONCE):
        found = {record["id"]: record for record in with_ids(connection, batch)}
        for record in filter(None, map(found.get, batch)):
            yield Hit(record, finder.marks(record["title"] or ""), finder.snippets(record))
