"""Waiting for a PostgreSQL server that is being restarted."""

import asyncio
import sys
from collections.abc import Awaitable, Callable
from time import monotonic
from typing import TypeVar

T = TypeVar("T")

PATIENCE_SECONDS = 300
_RETRY_SECONDS = 0.5
_LOST = ("08", "57P", "25P03")  # SQLSTATEs: connection faults, shutdown or start-up, and a turn held too long


class Patience:
    """One outage is waited out once, however many calls meet it."""

    def __init__(self) -> None:
        self._down_since: float | None = None

    async def call(self, attempt: Callable[[], Awaitable[T]]) -> T:
        """`attempt` must be one transaction, and safe to repeat."""
        while True:
            try:
                answer = await attempt()
            except Exception as error:
                if not is_outage(error):
                    raise
                self._down_since = self._down_since or monotonic()
                if monotonic() - self._down_since > PATIENCE_SECONDS:
                    raise
                await asyncio.sleep(_RETRY_SECONDS)
            else:
                self._down_since = None
                return answer


def is_outage(error: BaseException | None) -> bool:
    """Whether the cause is a connection that psycopg lost or could not make, rather than a refused statement."""
    psycopg = sys.modules.get("psycopg")  # not loaded, and perhaps not installed, where SQLite is used
    while error and psycopg:
        if isinstance(error, psycopg.Error):
            return error.sqlstate.startswith(_LOST) if error.sqlstate else isinstance(error, psycopg.OperationalError)
        error = error.__cause__
    return False
