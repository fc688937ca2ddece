import asyncio

import pytest

from crawler.engine.workers.link import open_link
from crawler.engine.workers.pacer import SharedPacer
from crawler.errors import FetchError
from crawler.settings import Settings
from crawler.store.cluster import paces
from crawler.store.cluster.paces import Booking

URL = "https://a.example/"


@pytest.fixture
async def link(postgres_server, tmp_path):
    async with open_link(Settings(data=tmp_path, database=postgres_server.new_database())) as link:
        yield link


async def test_turns_at_one_host_follow_one_another(link):
    turns = [(await link.call(paces.book, [Booking("a", 1000), Booking(f"b{n}", 1000)])) for n in range(3)]
    assert [[round(turn.starts_in, -3) for turn in pair] for pair in turns] == [[0, 0], [1000, 0], [2000, 0]]
    assert all(turn.pause <= 0 for pair in turns for turn in pair)


async def test_a_crawl_delay_holds_the_host_for_every_worker(link):
    pacer = SharedPacer(20, link)
    pacer.set_delay(URL, 200)
    await pacer.wait(URL)
    (turn,) = await link.call(paces.book, [Booking("a.example")])
    assert 100 < turn.starts_in <= 200


async def test_a_pages_own_requests_are_booked_with_the_next_turn(link):
    pacer = SharedPacer(2, link)
    pacer.set_delay(URL, 1)
    pacer.charge(URL, 2)
    await pacer.wait(URL)
    (turn,) = await link.call(paces.book, [Booking("a.example")])
    assert 1 < turn.starts_in <= 3


async def test_a_pause_that_one_worker_is_told_of_stops_another(link):
    told, other = SharedPacer(20, link), SharedPacer(20, link)
    told.report(URL, 429, 0.1, retry_after=3600)
    while (await link.call(paces.book, [Booking("a.example")]))[0].pause <= 0:  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    with pytest.raises(FetchError, match="asks for a pause"):
        await other.wait(URL)
    assert other.pause_left(URL) > 3000
    await other.wait("https://b.example/")
