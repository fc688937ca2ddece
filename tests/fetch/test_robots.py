import asyncio

import pytest

from crawler.errors import Disallowed, FetchError, OverLimit
from crawler.model import Request


async def test_rules_are_read_once_with_our_own_name_and_apply_to_every_hop(http, stub):
    stub.on("/robots.txt", "\ufeffUser-agent: *\r\nDisallow: /private\r\nDisallow: /?\r\n".encode(), type="text/plain")
    home = stub.on("/", b"ok")
    await asyncio.gather(*(http.send(Request(home)) for _ in range(5)))
    for url in (f"{home}private", f"{home}?s=1", stub.on("/hop", status=302, location="/private/1")):
        with pytest.raises(Disallowed, match=r"robots\.txt disallows"):
            await http.send(Request(url))
    (read,) = stub.asked("/robots.txt")
    assert "crawl/" in read.headers["user-agent"]
    assert not any("private" in request.path or request.query for request in stub.requests)


@pytest.mark.parametrize(
    ("rules", "allowed"),
    [
        ("User-agent: *\nDisallow: /\n\nUser-agent: Crawl\nAllow: /", True),
        ("User-agent: *\nAllow: /\n\nUser-agent: crawl\nDisallow: /", False),
        ("User-agent: CrawlBot\nUser-agent: Mozilla\nDisallow: /", True),
        ("User-agent: *\nDisallow: /news\nAllow: /news/*.html$", True),
        ("<!doctype html><div id=app></div>", True),
    ],
)
async def test_the_group_and_rule_that_fit_best_decide(http, stub, rules, allowed):
    stub.on("/robots.txt", rules.encode())
    await asyncio.gather(http.send(Request(stub.on("/news/1.html", b"ok"))), return_exceptions=True)
    assert bool(stub.asked("/news/1.html")) == allowed


@pytest.mark.parametrize("status", [401, 403, 404])
async def test_no_file_allows_everything(http, stub, status):
    stub.on("/robots.txt", b"User-agent: *\nDisallow: /", status)
    assert (await http.send(Request(stub.on("/", b"ok")))).body == b"ok"


async def test_a_passing_fault_does_not_lose_the_rules(http, stub):
    stub.on("/robots.txt", status=503)
    stub.on("/robots.txt", status=301, location=stub.on("/rules", b"User-agent: *\nDisallow: /"))
    with pytest.raises(Disallowed):
        await http.send(Request(stub.url))


async def test_a_lasting_fault_allows_nothing_for_now(http, stub):
    stub.on("/robots.txt", status=500)
    with pytest.raises(FetchError, match=r"robots\.txt answered 500") as raised:
        await http.send(Request(stub.on("/", b"ok")))
    assert not raised.value.final
    assert not stub.asked("/")


async def test_an_endless_crawl_delay_is_refused(http, stub):
    stub.on("/robots.txt", b"User-agent: *\nCrawl-delay: 86400")
    with pytest.raises(OverLimit, match="86400 seconds"):
        await http.send(Request(stub.url))


async def test_sitemaps_are_resolved(http, stub):
    stub.on("/robots.txt", f"Sitemap: /a.xml\nsitemap: {stub.url}/a.xml\nSitemap: {stub.url}/b.xml".encode())
    assert await http.sitemaps(f"{stub.url}/deep/page") == [f"{stub.url}/a.xml", f"{stub.url}/b.xml"]
