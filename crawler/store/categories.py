"""The categories that an archive has. Records and the search index each hold a column of them."""

import sqlalchemy as sql
from sqlalchemy import ColumnElement, Connection

from crawler.errors import UsageError
from crawler.settings import suggestion


def names(connection: Connection, column: ColumnElement[str]) -> list[str]:
    return sorted(connection.scalars(sql.select(column).where(column > "").distinct()), key=str.casefold)


def spellings(connection: Connection, column: ColumnElement[str], typed: str) -> list[str]:
    """Each way in which the archive writes the category that a person typed."""
    known = names(connection, column)
    if not (found := [name for name in known if name.casefold() == typed.casefold()]):
        raise UsageError(f"The archive has no category {typed!r}{suggestion(typed, known)}")
    return found
