import asyncio
import gzip
import ssl

import pytest
import trustme
from aiohttp import web

from crawler.errors import Blocked, FetchError, Gone, OverLimit
from crawler.model import Request


async def reset(request):
    request.transport.abort()
    return web.Response()


async def cut_short(request):
    response = web.StreamResponse(headers={"content-length": "100"})
    await response.prepare(request)
    await response.write(b"half")
    request.transport.close()
    return response


async def test_signed_urls_keep_their_bytes_through_a_redirect(http, stub):
    signed = "/a%7Eb%2Cc?sig=a%2Fb%26c+d&x=%7e"
    stub.on("/a~b,c", b"ok")
    await http.send(Request(stub.url + signed))
    await http.send(Request(stub.on("/go", status=302, location=signed)))
    assert [request.raw_path for request in stub.asked("/a~b,c")] == [signed, signed]


async def test_spaces_and_chinese_are_escaped_as_a_browser_would(http, stub):
    await http.send(Request(stub.on("/年报 1.pdf", b"ok")))
    assert stub.requests[-1].raw_path == "/%E5%B9%B4%E6%8A%A5%201.pdf"


async def test_copied_browser_headers_cannot_hide_us_or_ask_for_unreadable_encodings(http, stub):
    copied = {"accept-encoding": "br, zstd", "user-agent": "Chrome", "content-length": "9", "referer": stub.url + "/x"}
    await http.send(Request(stub.on("/", b"ok"), headers=copied))
    sent = stub.requests[-1].headers
    assert (sent["accept-encoding"], sent["referer"]) == ("gzip, deflate", stub.url + "/x")
    assert "crawl/" in sent["user-agent"]


async def test_a_long_header_is_accepted(http, stub):
    response = await http.send(Request(stub.on("/", b"ok", content_security_policy="a" * 20_000)))
    assert response.body == b"ok"


@pytest.mark.parametrize("method", ["GET", "POST"])
async def test_faults_are_retried_and_no_partial_body_is_kept(http, stub, method):
    stub.on("/", status=503)
    stub.on("/", reset)
    stub.on("/", cut_short)
    assert (await http.send(Request(stub.on("/", b"whole"), method))).body == b"whole"


@pytest.mark.parametrize(
    ("status", "error"),
    [(400, FetchError), (401, Blocked), (403, Blocked), (404, Gone), (410, Gone), (422, FetchError)],
)
async def test_refusals_are_not_retried(http, stub, status, error):
    with pytest.raises(error) as raised:
        await http.send(Request(stub.on("/", status=status)))
    assert (raised.value.status, len(stub.asked("/"))) == (status, 1)


async def test_a_lasting_fault_is_reported_as_worth_another_run(http, stub):
    with pytest.raises(FetchError, match="answered 500") as raised:
        await http.send(Request(stub.on("/", status=500)))
    assert not raised.value.final


async def test_a_site_that_stays_down_is_not_asked_twice(http, stub, monkeypatch):
    monkeypatch.setattr("crawler.fetch.transport._OUTAGE_SECONDS", -1)
    with pytest.raises(FetchError, match="answered 503"):
        await http.send(Request(stub.on("/", status=503)))
    assert len(stub.asked("/")) == 1


async def test_429_is_waited_out(http, stub):
    stub.on("/", status=429, retry_after="0.05")
    assert (await http.send(Request(stub.on("/", b"ok")))).body == b"ok"


async def test_a_very_long_retry_after_leaves_the_whole_host_alone(http, stub):
    for url in (stub.on("/", status=429, retry_after="3600"), stub.on("/other", b"ok")):
        with pytest.raises(FetchError, match="pause of 60 minutes"):
            await http.send(Request(url))
    assert [request.path for request in stub.requests] == ["/robots.txt", "/"]


async def test_an_unreachable_host_gets_one_sentence(http, closed_port):
    with pytest.raises(FetchError) as raised:
        await http.get(Request(f"http://{closed_port}/"))
    assert str(raised.value) == f"Cannot reach {closed_port}: connection refused."


async def test_a_stalled_answer_is_given_up(start_fetcher, stub):
    http = await start_fetcher(page_timeout=0.3)
    with pytest.raises(FetchError, match="took too long"):
        await http.send(Request(stub.on("/", lambda _: asyncio.Event().wait())))


async def test_an_unverified_certificate_is_refused_with_a_hint(http, start_stub):
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(tls)
    secure = await start_stub(tls=tls)
    with pytest.raises(FetchError, match="intermediate certificate"):
        await http.get(Request(secure.on("/", b"ok")))


@pytest.mark.parametrize("packed", [False, True])
async def test_a_file_over_the_limit_is_refused_whether_or_not_it_is_compressed(start_fetcher, stub, packed):
    http, body = await start_fetcher(max_file_mb=1), bytes(2**20 + 1)
    url = stub.on("/", gzip.compress(body), content_encoding="gzip") if packed else stub.on("/", body)
    with pytest.raises(OverLimit, match="limit of 1 MB"):
        await http.send(Request(url), is_file=True)
    assert (await http.send(Request(stub.on("/fits", body[1:])), is_file=True)).body == body[1:]


async def test_a_page_that_unpacks_past_the_limit_is_refused(http, stub):
    with pytest.raises(OverLimit, match="64 MB"):
        await http.get(Request(stub.on("/", gzip.compress(bytes(65 * 2**20), 1), content_encoding="gzip")))


async def test_a_token_with_a_line_break_cannot_add_a_header(http, stub):
    with pytest.raises(FetchError, match="malformed") as raised:
        await http.send(Request(stub.on("/", b"ok"), headers={"x-token": "hunter2\r\nx-evil: 1"}))
    assert "hunter2" not in str(raised.value)
    assert not stub.asked("/")
