import asyncio
import socket
import ssl

import aiohttp
import pytest
import trustme
from aiohttp import web

from crawler.errors import Disallowed, FetchError, SetupError, UsageError
from crawler.fetch.access import Access
from crawler.fetch.blocked import check_page
from crawler.model import Request
from crawler.settings import Settings


@pytest.fixture
def start_client(cleanup, stub):
    """A client that uses the local proxy as the browser does, and the Access behind it."""

    async def start(**options):
        access = Access(Settings(max_rate=0, **options))
        access.allow(stub.url)
        cleanup.push_async_callback(access.close)
        return await cleanup.enter_async_context(aiohttp.ClientSession(proxy=await access.proxy_url())), access

    return start


@pytest.fixture
async def secure(start_stub):
    """A site behind TLS, and the context that trusts it."""
    authority, serving, trusting = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl.create_default_context()
    authority.issue_cert("127.0.0.1").configure_cert(serving)
    authority.configure_trust(trusting)
    return await start_stub(tls=serving), trusting


async def splice(reader, writer, address, port):
    async def copy(source, sink):
        while chunk := await source.read(65536):
            sink.write(chunk)
        sink.close()

    from_site, to_site = await asyncio.open_connection(address, port)
    await asyncio.gather(copy(reader, to_site), copy(from_site, writer))


async def test_requests_and_bodies_pass_on_one_kept_connection(start_client, stub):
    async def echo(request):
        return web.Response(
            body=await request.read(), headers={"port": str(request.transport.get_extra_info("peername"))}
        )

    client, _ = await start_client()
    url, ports = stub.on("/echo", echo), set()
    for body in (b"GET http://x/ HTTP/1.1\r\n\r\n", bytes(range(256)) * 3000, b""):
        async with client.post(url, data=body, headers={"proxy-connection": "keep-alive"}) as answer:
            assert await answer.read() == body
            ports.add(answer.headers["port"])
    assert len(ports) == 1
    assert "proxy-connection" not in stub.requests[-1].headers


async def test_each_request_on_a_connection_is_guarded(start_client, stub, start_stub):
    client, _ = await start_client()
    inner = await start_stub("127.0.0.2")
    answer = await client.get(stub.on("/", status=302, location=inner.url))
    with pytest.raises(Disallowed, match=r"127\.0\.0\.2 is a private address"):
        check_page(inner.url, answer.status, dict(answer.headers), "")
    with pytest.raises(aiohttp.ClientHttpProxyError, match="403"):
        await client.get(inner.url.replace("http", "https"))
    assert not inner.requests


async def test_tls_is_tunnelled(start_client, secure):
    (client, _), (site, trusting) = await start_client(), secure
    assert await (await client.get(site.on("/", b"ok"), ssl=trusting)).read() == b"ok"


async def test_a_429_holds_the_hosts_other_requests(start_client, stub):
    client, access = await start_client()

    async def later(request):
        return web.json_response(access.pacer.pause_left(stub.url))

    await client.get(stub.on("/", status=429, retry_after="0.3"))
    assert await (await client.get(stub.on("/later", later))).json() == 0


async def test_both_lanes_take_the_users_http_proxy(start_client, start_fetcher, start_stub, stub):
    proxy = await start_stub()
    proxy.on("/page", b"from the proxy")
    address = proxy.url.replace("//", "//ann:p%40ss@")
    (client, _), http = await start_client(proxy=address), await start_fetcher(proxy=address)
    assert await (await client.get(f"{stub.url}/page")).read() == b"from the proxy"
    assert (await http.send(Request(f"{stub.url}/page"))).body == b"from the proxy"
    assert {request.headers["proxy-authorization"] for request in proxy.requests} == {"Basic YW5uOnBAc3M="}
    assert not stub.requests


async def test_tls_is_tunnelled_through_the_users_proxy(start_client, start_raw, secure):
    heads, (site, trusting) = [], secure

    async def proxy(reader, writer):
        heads.append(await reader.readuntil(b"\r\n\r\n"))
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        await splice(reader, writer, *heads[-1].split()[1].decode().split(":"))

    client, _ = await start_client(proxy=f"ann:pw@{await start_raw(proxy)}")
    assert await (await client.get(site.on("/", b"ok"), ssl=trusting)).read() == b"ok"
    assert b"Proxy-Authorization: Basic" in heads[0]
    assert "proxy-authorization" not in site.requests[0].headers


async def test_a_socks_proxy(start_fetcher, start_raw, stub):
    ports = []

    async def proxy(reader, writer):
        await reader.readexactly((await reader.readexactly(2))[1])
        writer.write(b"\5\0")
        asked = await reader.readexactly(10)
        ports.append(int.from_bytes(asked[8:]))
        writer.write(b"\5\0\0\1" + bytes(6))
        await splice(reader, writer, socket.inet_ntoa(asked[4:8]), ports[-1])

    http = await start_fetcher(proxy=f"socks5://{await start_raw(proxy)}")
    assert (await http.send(Request(stub.on("/", b"ok")))).body == b"ok"
    assert stub.url.endswith(f":{ports[0]}")


async def test_proxy_faults_are_named_without_its_password(start_fetcher, start_stub, stub, closed_port):
    with pytest.raises(FetchError, match=r"^Cannot reach the proxy: connection refused\.$"):
        await (await start_fetcher(proxy=f"http://ann:pw@{closed_port}")).send(Request(stub.url))
    proxy = await start_stub()
    proxy.on("/robots.txt", status=407)
    with pytest.raises(SetupError, match="user name and password"):
        await (await start_fetcher(proxy=proxy.url)).send(Request(stub.url))
    with pytest.raises(UsageError, match="must be an http, https or socks5 URL"):
        await start_fetcher(proxy="ftp://ann:pw@127.0.0.1")
