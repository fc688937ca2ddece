"""Procrastinate's connection for a worker. Left to itself, Procrastinate stops when the server restarts."""

import asyncio
from functools import partial
from typing import Any, LiteralString

from procrastinate import PsycopgConnector

from crawler.store.database import Database
from crawler.store.outage import Patience, is_outage

_RECONNECT_SECONDS = 1


class PatientConnector(PsycopgConnector):
    def __init__(self, database: Database) -> None:
        url = database.engine.url.set(drivername="postgresql").render_as_string(hide_password=False)
        # The pool backs off for ever longer unless it is made to start again.
        super().__init__(conninfo=url, min_size=1, max_size=2, timeout=2, reconnect_timeout=2)
        self._patience = Patience()

    async def execute_query_async(self, query: LiteralString, **arguments: Any) -> None:
        await self._patience.call(partial(super().execute_query_async, query, **arguments))

    async def execute_query_one_async(self, query: LiteralString, **arguments: Any) -> Any:
        return await self._patience.call(partial(super().execute_query_one_async, query, **arguments))

    async def execute_query_all_async(self, query: LiteralString, **arguments: Any) -> Any:
        return await self._patience.call(partial(super().execute_query_all_async, query, **arguments))

    async def listen_notify(self, *arguments: Any, **options: Any) -> None:
        while True:
            try:
                await super().listen_notify(*arguments, **options)
            except Exception as error:
                if not is_outage(error):
                    raise
                await asyncio.sleep(_RECONNECT_SECONDS)
