"""The words in tsvectors. One holds only so many positions, so a long record is cut into overlapping parts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import sqlalchemy as sql
from sqlalchemy import Column, ColumnElement, Connection, Index, Table
from sqlalchemy.dialects.postgresql import TSQUERY, TSVECTOR

from crawler.store.search.entries import Document, entries, in_title
from crawler.store.search.words import MAX_PHRASE, Phrase

RANKED = 500
_MAX_POSITION = 16_000
_MAX_REPEATS = 255  # positions of one word
_BY_LENGTH = 1  # ts_rank divides by the logarithm of the length

_parts = Table(
    "search_words",
    entries.metadata,
    Column("entry", sql.ForeignKey(entries.c.id, ondelete="CASCADE"), nullable=False, index=True),
    Column("is_cut", sql.Boolean, nullable=False),
    Column("words", TSVECTOR, nullable=False),
    Index("ix_search_words", "words", postgresql_using="gin"),
    Index("ix_search_words_cut", "words", postgresql_using="gin", postgresql_where=sql.text("is_cut")),
)


def create(connection: Connection) -> None:
    _parts.create(connection)


def add(connection: Connection, documents: dict[int, Document]) -> None:
    rows = []
    for entry, document in documents.items():
        vectors = list(_vectors(document))
        rows += [(entry, len(vectors) > 1, vector) for vector in vectors]
    connection.exec_driver_sql("INSERT INTO search_words VALUES (%s, %s, %s::tsvector)", rows)


def best(
    connection: Connection, phrases: Sequence[Phrase], conditions: Sequence[ColumnElement[bool]], limit: int | None
) -> list[str]:
    """The ids of the last `limit` records to be indexed that hold every phrase, best first."""
    # The planner does not count the cost of unpacking vectors, so left alone it reads them all for a common word.
    connection.exec_driver_sql("SET LOCAL enable_seqscan = off; SET LOCAL jit = off; SET LOCAL work_mem = '64MB'")
    words = [word for phrase in phrases for word in phrase]
    nominees = _nominees(phrases, words, conditions)
    record = sql.select(entries.c.record_id).where(entries.c.id == nominees.c.entry).scalar_subquery()
    own = sql.select().select_from(_parts).where(_parts.c.entry == nominees.c.entry)
    in_order = [
        own.add_columns(sql.func.bool_or(_holds(phrase, "<->"))).scalar_subquery()
        for phrase in phrases
        if len(phrase) > 1
    ]
    score = own.add_columns(sql.func.max(sql.func.ts_rank(_parts.c.words, _query(words, "|"), _BY_LENGTH)))
    query = sql.select(record, score.scalar_subquery()).select_from(nominees).where(*in_order)
    return [record_id for record_id, _ in sorted(connection.execute(query.limit(limit)).all(), key=lambda row: -row[1])]


def _nominees(phrases: Sequence[Phrase], words: list[str], conditions: Sequence[ColumnElement[bool]]) -> sql.Subquery:
    """Entries that have the words in any order, which the index alone can tell; last first."""
    entry = sql.select(_parts.c.entry)
    in_parts = sql.intersect(*(entry.where(_parts.c.is_cut, _holds(phrase, "&")).distinct() for phrase in phrases))
    found = sql.union_all(entry.where(~_parts.c.is_cut, _holds(words, "&")), in_parts).cte().prefix_with("MATERIALIZED")
    query = sql.select(found.c.entry)
    if conditions:
        query = query.join(entries, entries.c.id == found.c.entry).where(*conditions)
    # OFFSET keeps the costly conditions outside, where LIMIT stops them early.
    return query.order_by(found.c.entry.desc()).offset(0).subquery()


def _holds(words: Iterable[str], joint: str) -> ColumnElement[bool]:
    return _parts.c.words.bool_op("@@")(_query(words, joint))


def _query(words: Iterable[str], joint: str) -> ColumnElement[str]:
    return sql.cast(f" {joint} ".join(f"'{word}'" for word in words), TSQUERY)


def _vectors(document: Document) -> Iterator[str]:
    """Spelled out here, because PostgreSQL's own parser would cut the words again, by the server's locale."""
    title = [*document.title, *map(in_title, document.title)]
    words, start = [*title, *document.body.split()], 0
    while True:
        positions, end = defaultdict(list), start
        for end, word in enumerate(words[start : start + _MAX_POSITION], start + 1):
            positions[word].append(f"{end - start}{'A' * (end <= len(title))}")
            if len(positions[word]) == _MAX_REPEATS:
                break
        yield " ".join(f"'{word}':{','.join(places)}" for word, places in positions.items())
        if end == len(words):
            return
        start = end - MAX_PHRASE
