"""How fast each host is asked: gently at first, faster while it answers well, slower as soon as it struggles."""

import asyncio
import random
from collections import deque
from time import monotonic
from typing import Protocol
from urllib.parse import urlsplit

from crawler.errors import FetchError
from crawler.fetch.recent import Recent

LONGEST_PAUSE = 300.0  # a host that wants more is left for a later run
LONGEST_DEBT = 5.0  # seconds that pages' own requests may hold up the rest, since tabs wait under a deadline

_GENTLE = 30.0  # the fastest start
_UNCAPPED = 10_000.0
_OVERLOADED = {0, 502, 503, 504}


class Pacer(Protocol):
    async def wait(self, url: str) -> None:
        """Return when a request to this URL's host may start."""

    def charge(self, url: str, requests: int) -> None:
        """Count requests that a rendered page makes without waiting. Those that follow wait the longer."""

    def report(self, url: str, status: int, seconds: float, retry_after: float | None = None) -> None:
        """Tell how a request went. Status 0 is a reset or a timeout."""

    def set_delay(self, url: str, seconds: float) -> None:
        """Keep this host's requests at least so far apart, as Crawl-delay asks."""

    def pause_left(self, url: str) -> float:
        """Seconds until this host may be asked anything again."""


def host_of(url: str) -> str:
    """What a pace belongs to. Ports share one, since they share a machine."""
    return (urlsplit(url).hostname or "").removeprefix("www.")


class Rate:
    """The requests a second that one host seems able to take."""

    def __init__(self, cap: float) -> None:
        self.cap = cap
        self.value = min(cap, _GENTLE, max(cap / 2, 1.0))
        self._slowed_at = -1.0
        self._refused_at: float | None = None
        self._overloaded_share = 0.0
        self._latency = self._usual_latency = 0.0
        self._answers = self._second = self._sent = self._sent_before = 0

    def count_request(self, now: float, requests: int = 1) -> None:
        self._turn_second(now)
        self._sent += requests

    def succeeded(self, now: float, seconds: float) -> None:
        self._overloaded_share *= 0.95
        if self._latency_is_rising(seconds):
            self._slow_down(now, floor=5)
            return
        step = min(self.cap / 10, max(5, self.value / 100))
        if self._refused_at is not None:  # stay near the rate that was too much, then probe ever more boldly
            step = min(step, min(0.03, self.value / 300) * (1 + ((now - self._refused_at) / 4) ** 2))
        self.value = min(self.cap, self.value + step)

    def overloaded(self, now: float) -> None:
        """A stray fault costs a little that the next answers win back; a run of them is a host in trouble."""
        self._overloaded_share = self._overloaded_share * 0.95 + 0.05
        if self._overloaded_share > 0.35:
            self.refused(now, floor=4)
        elif self._refused_at is None:
            self.value = max(min(self.value, 4), self.value * 0.9)

    def refused(self, now: float, floor: float = 0.2) -> None:
        self._slow_down(now, floor)
        self._refused_at = now

    def _slow_down(self, now: float, floor: float) -> None:
        """Go below what was really sent, once for all the requests that were in flight together."""
        if now - self._slowed_at < 1:
            return
        self._turn_second(now)
        sent = self._sent + self._sent_before * (1 - now % 1)
        least = _GENTLE if self._refused_at is None else 8  # what a rendered page asks for is counted late
        self.value = max(min(floor, self.value), 0.75 * min(self.value, max(sent, least)))
        self._slowed_at = now

    def _turn_second(self, now: float) -> None:
        if (second := int(now)) != self._second:
            self._sent_before = self._sent if second == self._second + 1 else 0
            self._second, self._sent = second, 0

    def _latency_is_rising(self, seconds: float) -> bool:
        """Compare the last ten answers with the last few hundred. A site that is always slow is not in trouble."""
        self._answers += 1
        if self._answers <= 10:
            self._latency = self._usual_latency = self._latency + (seconds - self._latency) / self._answers
        limit = max(3 * self._usual_latency, self._usual_latency + 0.5)
        seconds = min(seconds, 3 * limit)  # one slow page is not a trend
        self._latency += (seconds - self._latency) / 10
        self._usual_latency += (seconds - self._usual_latency) / 250
        return self._latency > limit


class _Host:
    """A token bucket with a queue. No slot is promised ahead, so a pause also stops those already waiting."""

    def __init__(self, name: str, cap: float) -> None:
        self.name = name
        self.rate = Rate(cap)
        self.paused_until = 0.0
        self._tokens, self._filled_at = 1.0, monotonic()
        self._waiting: deque[asyncio.Future[None]] = deque()

    async def wait(self) -> None:
        if not self._waiting and self._take(monotonic()):
            return
        loop = asyncio.get_running_loop()
        if not self._waiting:
            loop.call_soon(self._release)
        turn = loop.create_future()
        self._waiting.append(turn)
        await turn

    def charge(self, requests: int) -> None:
        self._fill(now := monotonic())
        self._tokens = max(self._tokens - requests, -LONGEST_DEBT * self.rate.value)
        self.rate.count_request(now, requests)

    def _fill(self, now: float) -> None:
        rate = self.rate.value
        self._tokens = min(max(1.0, rate / 10), self._tokens + (now - self._filled_at) * rate)
        self._filled_at = now

    def _take(self, now: float) -> bool:
        if now < self.paused_until:
            return False
        self._fill(now)
        if self._tokens < 1:
            return False
        self._tokens -= 1
        self.rate.count_request(now)
        return True

    def _release(self) -> None:
        now = monotonic()
        pause = self.paused_until - now
        while self._waiting:
            turn = self._waiting[0]
            if turn.done():
                pass  # cancelled
            elif pause > LONGEST_PAUSE:
                turn.set_exception(FetchError(f"{self.name} asks for a pause of {pause / 60:.0f} minutes.", 429))
            elif self._take(now):
                turn.set_result(None)
            else:
                delay = max(pause, (1 - self._tokens) / self.rate.value, 0.001)
                asyncio.get_running_loop().call_later(delay * random.uniform(1, 1.1), self._release)
                return
            self._waiting.popleft()


class LocalPacer:
    """Paces the requests of one process. Hosts do not wait for one another."""

    def __init__(self, max_rate: float) -> None:
        self._cap = max_rate or _UNCAPPED
        self._hosts: Recent[_Host] = Recent()

    async def wait(self, url: str) -> None:
        await self._host(url).wait()

    def charge(self, url: str, requests: int) -> None:
        self._host(url).charge(requests)

    def report(self, url: str, status: int, seconds: float, retry_after: float | None = None) -> None:
        host, now = self._host(url), monotonic()
        if status == 429 or (status == 503 and retry_after):
            self.pause(url, 1 if retry_after is None else retry_after)
            host.rate.refused(now)
        elif status in _OVERLOADED:
            host.rate.overloaded(now)
        elif status < 500:
            host.rate.succeeded(now, seconds)

    def set_delay(self, url: str, seconds: float) -> None:
        rate = self._host(url).rate
        rate.cap = min(rate.cap, 1 / seconds)
        rate.value = min(rate.value, rate.cap)

    def pause_left(self, url: str) -> float:
        return max(0.0, self._host(url).paused_until - monotonic())

    def pause(self, url: str, seconds: float) -> None:
        host = self._host(url)
        host.paused_until = max(host.paused_until, monotonic() + seconds)

    def rate(self, url: str) -> float:
        """The requests a second that this host is given at present."""
        return self._host(url).rate.value

    def _host(self, url: str) -> _Host:
        name = host_of(url)
        return self._hosts.get(name) or self._hosts.put(name, _Host(name, self._cap))
