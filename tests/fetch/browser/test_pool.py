import asyncio
import sys
from contextlib import aclosing

import psutil
import pytest
from playwright.async_api import Page

from crawler.errors import FetchError, SetupError
from crawler.fetch.access import Access
from crawler.fetch.browser import Browser, pool
from crawler.fetch.fetcher import Visit
from crawler.settings import Settings
from tests.fetch.browser.conftest import NotingPacer

ORPHAN = """
import asyncio, sys
from crawler.fetch.client import open_fetcher
from crawler.fetch.fetcher import Visit
from crawler.settings import Settings

async def main():
    async with open_fetcher(Settings()) as fetcher:
        fetcher.allow(sys.argv[1])
        await fetcher.render(Visit(sys.argv[1]))
        print("ready", flush=True)
        await asyncio.sleep(600)

asyncio.run(main())
"""


@pytest.fixture
def start_browser(cleanup, stub):
    def start(on_context=None, pacer=None, **options):
        settings = Settings(max_rate=0, **options)
        access = Access(settings, pacer=pacer)
        access.allow(stub.url)
        cleanup.push_async_callback(access.close)
        browser = Browser(settings, access, on_context)
        cleanup.push_async_callback(browser.close)
        return browser

    return start


@pytest.fixture
def started():
    """The processes that this test has started, parents first."""
    before = set(psutil.Process().children())
    return lambda: [it for child in set(psutil.Process().children()) - before for it in (child, *child.children(True))]


async def until_ended(processes):
    def is_running(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    for _ in range(600):
        if not any(map(is_running, processes)):
            return True
        await asyncio.sleep(0.05)
    return False


async def test_a_dead_browser_or_driver_is_replaced_and_closing_leaves_nothing(start_browser, stub, started):
    browser, visit = start_browser(), Visit(stub.on("/", b"<p>Words</p>"))
    await browser.render(visit)
    seen = []
    for victim in (1, 0):
        processes = max(([it, *it.children(True)] for it in started()), key=len)
        seen += processes
        processes[victim].kill()
        assert "Words" in (await browser.render(visit)).html
    seen += started()
    await browser.close()
    assert await until_ended(seen)


async def test_a_frozen_browser_is_replaced(start_browser, stub, started, monkeypatch):
    monkeypatch.setattr(pool, "_CLOSE_SECONDS", 0.5)
    browser, visit = start_browser(page_timeout=3), Visit(stub.on("/", b"<p>Words</p>"))
    await browser.render(visit)
    frozen = started()[1:]
    for process in frozen:
        process.suspend()
    with pytest.raises(FetchError, match="not ready"):
        await browser.render(visit)
    assert "Words" in (await browser.render(visit)).html
    assert await until_ended(frozen)


async def test_a_tab_that_will_not_close_does_not_end_the_others(start_browser, stub, monkeypatch):
    async def never(page):
        await asyncio.Event().wait()

    monkeypatch.setattr(pool, "_CLOSE_SECONDS", 2)
    monkeypatch.setattr(pool, "_IDLE_SECONDS", 0)
    monkeypatch.setattr(Page, "close", never)
    browser, visit = start_browser(), Visit(stub.on("/", b"<p>Words</p>"))
    async with aclosing(browser.walk(visit)) as pages:
        await anext(pages)
        await browser.render(visit)
        await asyncio.sleep(3)
        assert [page async for page in pages] == []


async def test_a_page_that_hangs_costs_only_itself(start_browser, stub):
    browser = start_browser(page_timeout=3, tabs=1)
    with pytest.raises(FetchError, match="not ready within 3 seconds"):
        await browser.render(Visit(stub.on("/busy", b"<script>alert(1); for (;;);</script>")))
    assert "Words" in (await browser.render(Visit(stub.on("/", b"<p>Words</p>")))).html


async def test_worn_contexts_are_replaced_and_cookies_outlive_them(start_browser, stub, monkeypatch):
    contexts = []

    async def note(context):
        contexts.append(context)

    monkeypatch.setattr(pool, "MOST_WEAR", 2)
    browser, visit = start_browser(note), Visit(stub.on("/", b"<p>Words</p>", set_cookie="kept=1"))
    for _ in range(3):
        await browser.render(visit)
    assert len(contexts) == 2
    assert stub.asked("/")[-1].headers["Cookie"] == "kept=1"


async def test_a_pages_own_requests_count_against_the_pace(start_browser, stub):
    stub.on("/part", b"[]")
    browser = start_browser(pacer=(pacer := NotingPacer()))
    visit = Visit(stub.on("/", b"<script>for (const n of [1, 2, 3]) fetch(`/part?n=${n}`)</script>"))
    for _ in range(3):
        await browser.render(visit)
    assert len(pacer.charged) == len(stub.asked("/part")) == 9


async def test_no_process_outlives_a_killed_crawler(stub):
    url = stub.on("/", b"<p>Words</p>")
    crawler = await asyncio.create_subprocess_exec(sys.executable, "-c", ORPHAN, url, stdout=asyncio.subprocess.PIPE)
    assert await crawler.stdout.readline() == b"ready\n"
    family = psutil.Process(crawler.pid).children(recursive=True)
    crawler.kill()
    await crawler.wait()
    assert family
    assert await until_ended(family)


@pytest.mark.parametrize(
    ("executable", "message"), [("/no/such/browser", "not an executable"), ("false", "did not start")]
)
async def test_a_missing_or_broken_browser_is_a_setup_error(start_browser, stub, executable, message):
    with pytest.raises(SetupError, match=message):
        await start_browser(browser=executable).render(Visit(stub.url))
