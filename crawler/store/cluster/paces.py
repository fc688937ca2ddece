"""Each host's timetable. A worker books a stretch of it before it sends anything there."""

from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sql
from sqlalchemy import Connection

_NOW = "extract(epoch FROM statement_timestamp())::float8"
# Rows are locked in order of name, so that two workers cannot deadlock.
_BOOK = sql.text(f"""
    INSERT INTO host_paces AS old (host, free_at, paused_until)
    SELECT host, {_NOW} + sum(seconds), {_NOW} + max(pause)
    FROM unnest(CAST(:hosts AS text[]), CAST(:seconds AS float8[]), CAST(:pauses AS float8[])) b(host, seconds, pause)
    GROUP BY host ORDER BY host
    ON CONFLICT (host) DO UPDATE SET
        free_at = greatest(old.free_at, {_NOW}) + excluded.free_at - {_NOW},
        paused_until = greatest(old.paused_until, excluded.paused_until)
    RETURNING host, free_at - {_NOW} AS ends_in, paused_until - extract(epoch FROM clock_timestamp())::float8 AS pause
""")
_PRUNE = sql.text(f"""
    DELETE FROM host_paces WHERE host IN (
        SELECT host FROM host_paces WHERE greatest(free_at, paused_until) < {_NOW} - 10 FOR UPDATE SKIP LOCKED
    )
""")


@dataclass(frozen=True, slots=True)
class Booking:
    host: str
    seconds: float = 0  # how much of the host's time is wanted
    pause: float = 0  # how long the host has asked everyone to stay away


@dataclass(frozen=True, slots=True)
class Turn:
    starts_in: float
    pause: float  # while this is positive, the turn is void


def book(connection: Connection, bookings: Sequence[Booking]) -> list[Turn]:
    values = {
        "hosts": [booking.host for booking in bookings],
        "seconds": [float(booking.seconds) for booking in bookings],
        "pauses": [float(booking.pause) for booking in bookings],
    }
    booked = {row.host: row for row in connection.execute(_BOOK, values)}
    return [Turn(booked[each.host].ends_in - each.seconds, booked[each.host].pause) for each in bookings]


def prune(connection: Connection) -> None:
    """Forget idle hosts, of which a list of favicons leaves a million."""
    connection.execute(_PRUNE)
