import asyncio

import pytest
from aiohttp import web

from crawler.errors import Blocked, Disallowed, Gone
from crawler.fetch.fetcher import Visit

pytestmark = pytest.mark.asyncio(loop_scope="session")

LOAD = 'get("/data").then((data) => show(data.text))'
BUSY = "const { port1, port2 } = new MessageChannel(); (port1.onmessage = () => port2.postMessage(0))()"
DATA = {"text": "Arrived, with enough words to count as data"}


@pytest.mark.parametrize(
    ("body", "script"),
    [
        ("", f'get("/data?first").then(() => {LOAD})'),
        ("", f"setTimeout(() => {LOAD}, 300)"),
        ("", f"requestAnimationFrame(() => {LOAD})"),
        ("", f"requestIdleCallback(() => {LOAD})"),
        ("", f"requestIdleCallback(() => {LOAD}); {BUSY}"),
        ("", f"onload = () => {LOAD}"),
        ("", f'new IntersectionObserver(() => {LOAD}).observe($("p"))'),
        ("", f'import("/module.js").then(() => {LOAD})'),
        ('<i class="skeleton">-</i>', f'setTimeout(() => {LOAD}.then(() => $("i").remove()), 1500)'),
    ],
    ids=["chained", "timer", "frame", "idle", "never-idle", "load", "observer", "import", "skeleton"],
)
async def test_late_content_is_waited_for(site, body, script):
    async def module(request):
        await asyncio.sleep(0.2)
        return web.Response(text="export {}", content_type="text/javascript")

    site.on("/module.js", module)
    site.json("/data", DATA, delay=0.03)
    site.page(body, script)
    assert "Arrived" in (await site.render()).html


async def test_a_slow_api_is_not_taken_for_a_long_poll(site):
    site.json("/data", DATA, delay=2.5)
    site.page(script=LOAD)
    assert "Arrived" in (await site.render()).html


async def test_a_page_that_never_rests_is_still_ready(site):
    async def stream(request):
        response = web.StreamResponse(headers={"content-type": "text/event-stream"})
        await response.prepare(request)
        await asyncio.sleep(600)

    site.on("/stream", stream)
    site.json("/poll", {}, delay=600)
    site.json("/price", {"price": 1})
    site.json("/data", DATA)
    site.page(
        "<b></b>",
        f"""{LOAD}; fetch("/poll"); fetch("/stream"); new EventSource("/stream");
        (function tick() {{ $("b").textContent = "tick " + Math.random(); setTimeout(tick, 10); }})();
        (function ask() {{ get("/price").then(ask); }})();
        setInterval(() => get("/price"), 20);""",
    )
    assert "Arrived" in (await site.render()).html


async def test_long_polls_do_not_use_up_the_connections_to_a_host(site):
    site.json("/poll", {}, delay=600)
    site.json("/data", DATA)
    site.page(script=f'fetch("/poll?" + Math.random()); {LOAD}', path="/many")
    site.page(script='fetch("/poll")')
    await site.render()
    walks = [site.browser.walk(Visit(f"{site.url}/many")) for _ in range(7)]
    for walk in walks:
        assert "Arrived" in (await anext(walk)).html
    for walk in walks:
        await walk.aclose()


@pytest.mark.parametrize(
    "redirect", ['<meta http-equiv="refresh" content="0;url=/end">', '<script>location.replace("/end")</script>']
)
async def test_redirects_made_by_the_page_are_followed(site, redirect):
    site.on("/", redirect.encode())
    site.page("The end", path="/end")
    capture = await site.render()
    assert capture.url == f"{site.url}/end"
    assert "The end" in capture.html
    assert "The end" in capture.source


@pytest.mark.parametrize(
    ("status", "body", "error"),
    [(404, b"", Gone), (403, b"<p>No</p>", Blocked), (200, b"<title>Just a moment...</title>", Blocked)],
)
async def test_refusals_are_raised_and_not_retried(site, status, body, error):
    site.on("/", body, status)
    with pytest.raises(error):
        await site.render()
    assert len(site.asked("/")) == 1


async def test_robots_txt_is_obeyed(site):
    site.on("/robots.txt", b"User-agent: *\nDisallow: /private", type="text/plain")
    with pytest.raises(Disallowed):
        await site.render("/private")
    assert not site.asked("/private")


async def test_no_redirect_leads_into_a_disallowed_page(site):
    site.on("/robots.txt", b"User-agent: *\nDisallow: /private", type="text/plain")
    site.on("/moved", status=302, location="/private")
    site.page(script="location.replace('/private')", path="/script", prose=False)
    site.page("<meta http-equiv=refresh content='0;url=/private'>", path="/meta", prose=False)
    for path in ("/moved", "/script", "/meta"):
        with pytest.raises(Disallowed, match="/private"):
            await site.render(path)
    assert not site.asked("/private")
    site.page()
    assert "harbour" in (await site.render()).html


async def test_an_address_that_is_a_file_gives_a_download(site):
    site.on("/paper", b"%PDF-1.4 words", type="application/pdf")
    assert [download.body for download in (await site.render("/paper")).downloads] == [b"%PDF-1.4 words"]
