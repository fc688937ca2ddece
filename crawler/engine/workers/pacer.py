"""One pace for each host across all workers."""

import asyncio
from dataclasses import dataclass, field
from time import monotonic

from crawler.engine.workers.link import Link
from crawler.fetch.pacer import LocalPacer, host_of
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
        lease = self._leases.get(host_of(url)) or self._leases.put(host_of(url), _Lease())
        async with lease.lock:
            await super().wait(url)
            while not lease.requests or monotonic() > lease.ends_at:
                await self._renew(lease, url)
                if self.pause_left(url):
                    await super().wait(url)
            lease.requests -= 1

    def report(self, url: str, status: int, seconds: float, retry_after: float | None = None) -> None:
        super().report(url, status, seconds, retry_after)
        if status >= 400 and (pause := self.pause_left(url)):
            telling = asyncio.create_task(self._bookings.submit(Booking(host_of(url), pause=pause)))
            self._telling.add(telling)
            telling.add_done_callback(self._telling.discard)

    async def _renew(self, lease: _Lease, url: str) -> None:
        host = self._host(url)
        requests = max(1, int(host.rate.value * _TURN_SECONDS))
        seconds = requests / host.rate.value
        turn = await self._bookings.submit(Booking(host.name, seconds))
        if turn.pause > 0:
            host.paused_until = max(host.paused_until, monotonic() + turn.pause)
            return
        starts_at = monotonic() + turn.starts_in
        if turn.starts_in > 0.001:
            await asyncio.sleep(turn.starts_in)
        lease.requests, lease.ends_at = requests, starts_at + min(seconds, _TURN_SECONDS) + _LATE_SECONDS
