"""Makes a recipe's requests through the Fetcher, keeping shared answers such as tokens until they stop working."""

import asyncio
from collections import defaultdict

from crawler.adapters.calls import build_requests, is_answer, places
from crawler.adapters.expressions import Scope, as_text
from crawler.adapters.functions import containers
from crawler.adapters.paging import first_page, following_page
from crawler.adapters.recipe import Call
from crawler.errors import FetchError, Gone, OverLimit
from crawler.fetch.fetcher import Fetcher, Visit
from crawler.model import Exchange, Json, Request

_TRIES_WITH_FRESH_TOKENS = 3
_MOST_PARTS = 200
_TRIFLE = 8  # a string this short may be no more than the part's number
_REFUSALS = (None, 200, 400, 401, 403, 419, 422, 440, 498)
_Key = tuple[str, str, str]


def _strings(data: Json) -> list[str]:
    values = (value for node in containers([data]) for value in (node.values() if isinstance(node, dict) else node))
    return [value for value in values if isinstance(value, str)]


class Caller:
    def __init__(self, fetcher: Fetcher) -> None:
        self._fetcher = fetcher
        self._shared: dict[_Key, Exchange] = {}
        self._locks: defaultdict[_Key, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def call_all(self, calls: dict[str, Call], scope: Scope, page_url: str) -> list[Exchange]:
        """Make the calls in order, each seeing the answers before it. The exchanges come back named."""
        tries = 0
        while True:
            made: list[Exchange] = []
            try:
                await self._call_in_turn(calls, dict(scope), page_url, made)
            except FetchError as error:
                tries += 1
                stale = [exchange for exchange in made if calls[exchange.name or ""].shared]
                if not stale or error.final or error.status not in _REFUSALS or tries == _TRIES_WITH_FRESH_TOKENS:
                    raise
                used = [exchange.request for exchange in stale]
                self._shared = {k: kept for k, kept in self._shared.items() if all(kept.request is not r for r in used)}
            else:
                return made

    async def _call_in_turn(self, calls: dict[str, Call], scope: Scope, page_url: str, made: list[Exchange]) -> None:
        for name, call in calls.items():
            if "cookie" in call.names:
                scope["cookie"] = self._fetcher.cookies(page_url)
            send = self._shared_answer if call.shared else self._answer
            requests = build_requests(call, scope, page_url)
            if call.paging:
                found = await self._every_part(call, scope, page_url)
                scope[name] = [exchange.data for exchange in found]
            elif call.each:
                found = await asyncio.gather(*(send(call, request) for request in requests))
                scope[name] = [exchange.data for exchange in found]
            else:
                found = [await send(call, request) for request in requests]
                scope[name] = found[0].data if found else None
            made += [Exchange(e.request, e.data, e.status, e.headers, name, on_click=call.on_click) for e in found]

    async def _every_part(self, call: Call, scope: Scope, page_url: str) -> list[Exchange]:
        """An item that comes in parts. They end with the last cursor, or with an answer that has no new text."""
        parts, texts = list[Exchange](), set[str]()
        paging: dict[str, Json] | None = first_page(call.paging, scope)
        while paging and (requests := build_requests(call, scope | {"paging": paging}, page_url)):
            if len(parts) == _MOST_PARTS:
                raise OverLimit(f"{page_url} comes in more than {_MOST_PARTS} parts.")
            try:
                exchange = await self._answer(call, requests[0])
            except FetchError as error:
                if not parts or error.status not in (400, 404) or any(pager.next for pager in call.paging.values()):
                    raise
                break
            new = {text for text in _strings(exchange.data) if len(text) > _TRIFLE} - texts
            if parts and not new:
                break
            parts.append(exchange)
            texts |= new
            paging = following_page(call.paging, paging, {"response": exchange.data})
        return parts

    async def _shared_answer(self, call: Call, request: Request) -> Exchange:
        key = (request.method, call.url, as_text([call.json_body, call.form, call.body]))
        async with self._locks[key]:
            if key not in self._shared:
                self._shared[key] = await self._answer(call, request)
            return self._shared[key]

    async def _answer(self, call: Call, request: Request) -> Exchange:
        if call.render:
            return await self._borrow(request)
        try:
            capture = await self._fetcher.get(request)
        except Gone:
            if call.optional:
                return Exchange(request, None, 404)
            raise
        data = capture.html or capture.data
        exchange = Exchange(request, data, capture.status, capture.headers)
        if not is_answer(call, exchange):
            address = request.url.partition("?")[0]
            raise FetchError(f"{address} answered without the data: {as_text(data)[:120]}", capture.status)
        return exchange

    async def _borrow(self, request: Request) -> Exchange:
        """The headers and parameters that the page's own script sends, by name: where keys and tokens come from."""
        capture = await self._fetcher.render(Visit(request.url, dom=False))
        sent = [places(exchange.request) for exchange in capture.exchanges if not exchange.embedded]
        values = {str(place[-1]): value for found in sent for place, value in found.items() if place[0] != "path"}
        return Exchange(request, values)
