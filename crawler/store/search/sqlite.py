"""The words in FTS5. The table keeps no copy of the text, so it cannot forget one: old words just lose their entry."""

from collections.abc import Sequence

import sqlalchemy as sql
from sqlalchemy import ColumnElement, Connection

from crawler.store.search.entries import Document, entries, in_title
from crawler.store.search.words import Phrase

RANKED = 2000
_words = sql.table("search_words", sql.column("rowid"), sql.column("search_words"))
_SCORE: ColumnElement[float] = sql.literal_column("bm25(search_words, 8.0, 1.0)")


def create(connection: Connection) -> None:
    connection.exec_driver_sql("CREATE VIRTUAL TABLE search_words USING fts5(title, body, content='', tokenize=ascii)")
    # Merging is most of the cost of indexing; a few more segments cost a search very little.
    for option, value in (("automerge", 16), ("crisismerge", 32), ("hashsize", 8 << 20)):
        connection.exec_driver_sql("INSERT INTO search_words(search_words, rank) VALUES (?, ?)", (option, value))


def add(connection: Connection, documents: dict[int, Document]) -> None:
    rows = [
        (entry, " ".join([*document.title, *map(in_title, document.title)]), document.body)
        for entry, document in documents.items()
    ]
    connection.exec_driver_sql("INSERT INTO search_words(rowid, title, body) VALUES (?, ?, ?)", rows)


def best(
    connection: Connection, phrases: Sequence[Phrase], conditions: Sequence[ColumnElement[bool]], limit: int | None
) -> list[str]:
    """The ids of the last `limit` records to be indexed that hold every phrase, best first."""
    query = (
        sql.select(entries.c.record_id, _SCORE)
        .join_from(_words, entries, entries.c.id == _words.c.rowid.op("+")(sql.text("0")))  # so FTS5 leads the join
        .where(_words.c.search_words.match(" ".join(f'"{" ".join(phrase)}"' for phrase in phrases)), *conditions)
        .order_by(_words.c.rowid.desc())
        .limit(limit)
    )
    return [record_id for record_id, _ in sorted(connection.execute(query).all(), key=lambda row: row[1])]
