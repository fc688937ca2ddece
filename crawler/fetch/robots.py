"""robots.txt, by RFC 9309: read once a day for each origin; a missing file allows all, a failing one nothing."""

import asyncio
from dataclasses import dataclass
from time import monotonic

from protego import Protego

from crawler.errors import Disallowed, FetchError, OverLimit
from crawler.fetch.headers import AGENT, shown
from crawler.fetch.pacer import LONGEST_PAUSE, Pacer
from crawler.fetch.recent import Recent
from crawler.fetch.redirects import follow
from crawler.fetch.transport import Transport
from crawler.model import Request
from crawler.urls import origin_of, resolve

_BYTES_READ = 512 * 1024
_KEEP_RULES = 24 * 3600
_KEEP_FAILURE = 2


@dataclass(slots=True)
class _Rules:
    expires: float
    parsed: Protego | None = None
    delay: float | None = None
    failure: FetchError | None = None


class Robots:
    def __init__(self, transport: Transport, pacer: Pacer) -> None:
        self._transport, self._pacer = transport, pacer
        self._known: Recent[_Rules] = Recent(1024)
        self._reading: dict[str, asyncio.Task[_Rules]] = {}

    async def check(self, url: str) -> None:
        rules = await self._rules(origin_of(url))
        if rules.parsed and not rules.parsed.can_fetch(url.partition("#")[0], AGENT):
            raise Disallowed(f"robots.txt disallows {shown(url)}.")
        if rules.delay and rules.delay > 0:
            if rules.delay > LONGEST_PAUSE:
                raise OverLimit(f"robots.txt at {origin_of(url)} asks for {rules.delay:.0f} seconds between requests.")
            self._pacer.set_delay(url, rules.delay)

    async def sitemaps(self, url: str) -> list[str]:
        rules = await self._rules(origin_of(url))
        links = rules.parsed.sitemaps if rules.parsed else ()
        return list(dict.fromkeys(found for link in links if (found := resolve(origin_of(url), link))))

    async def close(self) -> None:
        for task in self._reading.values():
            task.cancel()
        await asyncio.gather(*self._reading.values(), return_exceptions=True)

    async def _rules(self, origin: str) -> _Rules:
        rules = self._known.get(origin)
        if rules is None or rules.expires < monotonic():
            if origin not in self._reading:
                self._reading[origin] = asyncio.create_task(self._read(origin))
            rules = await asyncio.shield(self._reading[origin])  # others wait for the same answer
        if rules.failure:
            raise type(rules.failure)(str(rules.failure))
        return rules

    async def _read(self, origin: str) -> _Rules:
        try:
            text = await self._download(origin)
        except FetchError as error:
            return self._known.put(origin, _Rules(monotonic() + _KEEP_FAILURE, failure=error))
        finally:
            del self._reading[origin]
        parsed = Protego.parse(text) if text else None
        delay = parsed.crawl_delay(AGENT) if parsed else None
        return self._known.put(origin, _Rules(monotonic() + _KEEP_RULES, parsed, delay))

    async def _download(self, origin: str) -> str:
        try:
            response = await follow(Request(f"{origin}/robots.txt"), self._transport.send)
        except OverLimit:  # endless redirects count as no file
            return ""
        if response.status >= 500 or response.status == 429:
            raise FetchError(
                f"{origin}/robots.txt answered {response.status}, so nothing there may be fetched for now."
            )
        return response.body[:_BYTES_READ].decode("utf-8-sig", "replace") if response.status < 300 else ""
