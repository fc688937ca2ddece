"""The pacer runs here on a simulated clock, against simulated hosts."""

import asyncio
import random
import selectors
from collections import Counter
from itertools import pairwise

import pytest

from crawler.fetch import pacer as pacing
from crawler.fetch.pacer import LocalPacer
from crawler.fetch.recent import Recent

URL = "https://example.org/"


class Clock(selectors.DefaultSelector):
    now = 0.0

    def select(self, timeout=None):
        self.now += timeout
        return []


@pytest.fixture
def simulate(monkeypatch):
    """Crawl for some seconds. `answer(now)` gives status, latency and Retry-After; returns (time, status) pairs."""
    clock = Clock()
    loop = asyncio.SelectorEventLoop(clock)
    loop.time = lambda: clock.now
    monkeypatch.setattr(pacing, "monotonic", loop.time)
    monkeypatch.setattr(pacing, "random", random.Random(1))

    def run(pacer, answer, seconds, url=URL):
        sent, end = [], clock.now + seconds

        async def work():
            while await pacer.wait(url) or clock.now < end:
                status, latency, retry_after = answer(clock.now)
                sent.append((clock.now, status))
                await asyncio.sleep(latency)
                pacer.report(url, status, latency, retry_after)

        loop.run_until_complete(asyncio.wait([loop.create_task(work()) for _ in range(64)]))
        return sent

    yield run
    loop.close()


def healthy(now):
    return 200, 0.03, None


def by_second(sent):
    return Counter(int(moment) for moment, _ in sent)


def test_what_pages_ask_for_by_themselves_keeps_the_average_at_the_cap(simulate):
    pacer = LocalPacer(20)
    pages = simulate(pacer, lambda now: pacer.charge(URL, 4) or healthy(now), 60)
    assert 0.85 * 20 * 60 < 5 * sum(moment < 60 for moment, _ in pages) <= 20 * 60


def test_with_no_cap_a_healthy_host_is_at_full_speed_within_a_second(simulate):
    assert by_second(simulate(LocalPacer(0), healthy, 2))[1] > 1500


def test_the_cap_is_approached_from_below_and_held(simulate):
    sent = simulate(LocalPacer(20), healthy, 30)
    assert sent[1][0] > 0.05
    assert max(by_second(sent).values()) <= 22
    assert len(sent) > 570


@pytest.mark.parametrize(("limit", "throttled"), [(3, 0.05), (40, 0.01), (300, 0.01)])
def test_a_hosts_own_limit_is_found_and_respected(simulate, limit, throttled):
    bucket = {"tokens": limit, "at": 0, "closed": -9}

    def limited(now):
        bucket.update(tokens=min(limit, bucket["tokens"] + (now - bucket["at"]) * limit), at=now)
        assert not 0.01 < now - bucket["closed"] < 1, "Retry-After was ignored"
        if bucket["tokens"] < 1:
            bucket["closed"] = now
            return 429, 0.002, 1
        bucket["tokens"] -= 1
        return healthy(now)

    seconds = max(40, 600 // limit)
    statuses = Counter(status for _, status in simulate(LocalPacer(0), limited, seconds))
    assert statuses[429] < throttled * statuses.total()
    assert statuses[200] > 0.7 * limit * seconds


def test_stray_faults_cost_little_speed(simulate):
    rng = random.Random(1)
    sent = simulate(LocalPacer(20), lambda now: (503 if rng.random() < 0.1 else 200, 0.03, None), 60)
    assert len(sent) > 0.9 * 20 * 60


@pytest.mark.parametrize("trouble", [(503, 0.03, None), (200, 1.5, None)])
def test_a_struggling_host_is_spared_until_it_recovers(simulate, trouble):
    sent = by_second(simulate(LocalPacer(20), lambda now: trouble if 10 < now < 20 else healthy(now), 50))
    assert sent[15] < 0.7 * sent[9]
    assert sent[49] >= 19


def test_a_site_that_is_always_slow_keeps_its_pace(simulate):
    rng = random.Random(1)
    assert len(simulate(LocalPacer(20), lambda now: (200, rng.choice([0.05, 1, 1.5]), None), 60)) > 0.9 * 20 * 60


def test_crawl_delay_spaces_every_request(simulate):
    pacer = LocalPacer(0)
    pacer.set_delay(URL, 2)
    assert min(later[0] - sooner[0] for sooner, later in pairwise(simulate(pacer, healthy, 30))) > 1.99


def test_a_pause_covers_the_hosts_ports_and_no_other_host(simulate):
    pacer = LocalPacer(20)
    pacer.report(URL, 503, 0, 100)
    assert simulate(pacer, healthy, 1, "https://example.com/")[0][0] == 0
    assert not simulate(pacer, healthy, 50, "http://www.example.org:8080/")


def test_only_recent_hosts_are_kept():
    recent = Recent(2)
    recent.put("a", 1)
    recent.put("b", 2)
    recent.get("a")
    recent.put("c", 3)
    assert list(recent.values()) == [1, 3]
