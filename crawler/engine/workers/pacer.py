"""One pace for each host across all workers."""

import asyncio
from dataclasses import dataclass, field
from time import monotonic

from crawler.engine.workers.link import Link
from crawler.fetch.pacer import LONGEST_DEBT, LocalPacer, host_of
from crawler.fetch.recent import Recent
from crawler.store.archive import Batcher
from crawler.store.cluster import paces
from crawler.store.cluster.paces import Booking, Turn

_TURN_SECONDS = 0.05  # a fast host's requests are booked several at a time
_LATE_SECONDS = 0.1  # a turn that was missed by more would crowd those of other workers


@dataclass(slots=True)
class _Lease:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    requests: int = 0
    ends_at: float = 0
    owed: int = 0  # requests that rendered pages have made, to be booked with the next turn


class SharedPacer(LocalPacer):
    """Each worker judges what rate a host can take, as a lone crawl does, and books the host's time at that rate.

    It holds one turn at a time, so that a pause or a stall cannot release a burst.
    """

    def __init__(self, max_rate: float, link: Link) -> None:
        super().__init__(max_rate)
        self._bookings = Batcher[Booking, Turn](lambda bookings: link.call(paces.book, bookings))
        self._leases: Recent[_Lease] = Recent()
        self._telling: set[asyncio.Task[Turn]] = set()

    async def wait(self, url: str) -> None:
        lease = self._lease(url)
        async with lease.lock:
            await super().wait(url)
            while lease.owed or not lease.requests or monotonic() > lease.ends_at:
                await self._renew(lease, url)
                if self.pause_left(url):
                    await super().wait(url)
            lease.requests -= 1

    def charge(self, url: str, requests: int) -> None:
        super().charge(url, requests)
        lease = self._lease(url)
        lease.owed = min(lease.owed + requests, int(LONGEST_DEBT * self.rate(url)))

    def report(self, url: str, status: int, seconds: float, retry_after: float | None = None) -> None:
        super().report(url, status, seconds, retry_after)
        if status >= 400 and (pause := self.pause_left(url)):
            telling = asyncio.create_task(self._bookings.submit(Booking(host_of(url), pause=pause)))
            self._telling.add(telling)
            telling.add_done_callback(self._telling.discard)

    def _lease(self, url: str) -> _Lease:
        return self._leases.get(host_of(url)) or self._leases.put(host_of(url), _Lease())

    async def _renew(self, lease: _Lease, url: str) -> None:
        rate, owed, lease.owed = self.rate(url), lease.owed, 0
        requests = max(1, int(rate * _TURN_SECONDS))
        seconds = (requests + owed) / rate
        turn = await self._bookings.submit(Booking(host_of(url), seconds))
        if turn.pause > 0:
            self.pause(url, turn.pause)
            return
        starts_at = monotonic() + turn.starts_in
        if turn.starts_in > 0.001:
            await asyncio.sleep(turn.starts_in)
        lease.requests, lease.ends_at = requests, starts_at + min(seconds, _TURN_SECONDS) + _LATE_SECONDS
