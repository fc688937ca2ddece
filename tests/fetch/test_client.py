import gzip
import subprocess
import sys

import pytest

from crawler.errors import Blocked, FetchError, OverLimit
from crawler.fetch.fetcher import Visit
from crawler.model import Request

SITEMAP = b'<?xml version="1.0"?><urlset><url><loc>/a</loc></url></urlset>'


@pytest.mark.parametrize("kind", ["application/json", "text/html"])
async def test_data_is_the_one_exchange(http, stub, kind):
    request = Request(stub.on("/", b'{"id": 1}', type=kind))
    capture = await http.get(request)
    assert (capture.data, capture.html, capture.exchanges[0].request) == ({"id": 1}, "", request)


async def test_a_page_is_decoded_by_browser_rules_with_its_state(http, stub):
    html = '<html><meta charset="gb2312"><p>朱镕基</p><script>window.__STATE__ = {"post": {"id": 7}}</script>'
    capture = await http.get(Request(stub.on("/", html.encode("gb18030"))))
    assert capture.html == html
    assert [exchange.data for exchange in capture.exchanges if exchange.embedded] == [{"post": {"id": 7}}]


@pytest.mark.parametrize("body", [SITEMAP, gzip.compress(SITEMAP), gzip.compress(SITEMAP) + b"\n<!-- cached -->"])
async def test_a_gz_sitemap_is_judged_by_its_bytes(http, stub, body):
    assert (await http.get(Request(stub.on("/s.xml.gz", body, type="application/gzip")))).html == SITEMAP.decode()


async def test_a_gz_sitemap_that_is_cut_short_or_too_large_is_refused(http, stub):
    with pytest.raises(FetchError, match="cut short"):
        await http.get(Request(stub.on("/cut.gz", gzip.compress(SITEMAP)[:-12])))
    with pytest.raises(OverLimit):
        await http.get(Request(stub.on("/big.gz", gzip.compress(SITEMAP + b" " * 2**26, 1))))


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        (b"%PDF-1.7\n%%EOF", "text/html"),
        (b"<html>notice</html>\n%PDF-1.7\n%%EOF", "application/pdf"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "application/octet-stream"),
        (b"<svg xmlns='http://www.w3.org/2000/svg'/>", "image/svg+xml"),
        (gzip.compress(b"a,b\n1,2"), "application/gzip"),
    ],
)
async def test_a_file_is_a_download(http, stub, body, kind):
    capture = await http.get(Request(stub.on("/", body, type=kind, content_disposition="inline; filename=a.bin")))
    assert [(download.body, download.filename) for download in capture.downloads] == [(body, "a.bin")]
    assert not capture.html


async def test_not_modified(http, stub):
    assert (await http.get(Request(stub.on("/", status=304), headers={"if-none-match": '"1"'}))).status == 304


async def test_a_sign_in_page_in_place_of_a_file_is_blocked(http, stub):
    with pytest.raises(Blocked, match=r"report\.pdf answered with a sign-in page"):
        await http.send(Request(stub.on("/report.pdf", status=302, location=stub.on("/login", b"<p>"))), is_file=True)


async def test_render_never(start_fetcher, stub):
    with pytest.raises(FetchError, match="--render never"):
        await (await start_fetcher(render="never")).render(Visit(stub.url))


async def test_the_lanes_share_cookies_and_the_guard(http, stub, start_stub):
    inner = await start_stub("127.0.0.2")
    await http.send(Request(stub.on("/first", b"ok", set_cookie="plain=a/b=")))
    script = (
        f"document.cookie = 'scripted=c/d='; fetch('/hop'); fetch('{inner.url}'); new WebSocket('ws{inner.url[4:]}')"
    )
    stub.on("/hop", status=302, location=inner.url)
    await http.render(
        Visit(stub.on("/", f"<p>Text</p><img src='{inner.url}/a.png'><script>{script}</script>".encode()))
    )
    assert stub.asked("/")[0].headers["cookie"] == "plain=a/b="
    assert http.cookies(stub.url) == {"plain": "a/b=", "scripted": "c/d="}
    assert stub.asked("/hop")
    assert not inner.requests


def test_playwright_is_not_imported_until_it_is_needed():
    code = "import sys, crawler.fetch.client; sys.exit('playwright' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


async def test_a_file_is_asked_for_whole_and_a_piece_is_refused(http, stub):
    whole = stub.on("/whole", b"12345", 206, "application/pdf", content_range="bytes 0-4/5")
    assert (await http.send(Request(whole, headers={"range": "bytes=0-1"}), is_file=True)).body == b"12345"
    assert "Range" not in stub.asked("/whole")[0].headers
    with pytest.raises(FetchError, match="only a part"):
        await http.send(Request(stub.on("/piece", b"12", 206, content_range="bytes 0-1/5")), is_file=True)


async def test_an_api_may_page_by_range(http, stub):
    rows = stub.on("/rows", b"[1]", 206, "application/json", content_range="0-0/9")
    assert (await http.get(Request(rows, headers={"range": "0-0"}))).data == [1]
    assert stub.asked("/rows")[0].headers["Range"] == "0-0"
