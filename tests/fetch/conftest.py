import asyncio
import socket
from contextlib import AsyncExitStack

import pytest
from aiohttp import web

from crawler.fetch.client import open_fetcher
from crawler.settings import Settings


class StubSite:
    """Answers as told, and keeps what it was asked."""

    def __init__(self):
        self.url, self.routes, self.requests = "", {}, []

    def on(self, path, body=b"", status=200, type="text/html", **headers):
        """`body` may be a handler. Several answers for a path are given in turn, and the last one from then on."""

        async def fixed(request):
            named = {name.replace("_", "-"): value for name, value in headers.items()}
            return web.Response(body=body, status=status, headers={"content-type": type} | named)

        self.routes.setdefault(path, []).append(body if callable(body) else fixed)
        return self.url + path

    def asked(self, path):
        return [request for request in self.requests if request.path == path]

    async def handle(self, request):
        await request.read()
        self.requests.append(request)
        answers = self.routes.get(request.path)
        if not answers:
            return web.Response(status=404)
        return await (answers.pop(0) if len(answers) > 1 else answers[0])(request)


@pytest.fixture
async def cleanup():
    async with AsyncExitStack() as stack:
        yield stack


@pytest.fixture
def start_stub(cleanup):
    async def start(address="127.0.0.1", tls=None):
        stub = StubSite()
        runner = web.ServerRunner(web.Server(stub.handle, handler_cancellation=True), shutdown_timeout=0.1)
        await runner.setup()
        cleanup.push_async_callback(runner.cleanup)
        try:
            listener = socket.create_server((address, 0))
        except OSError:
            pytest.skip(f"{address} is not a loopback address on this system")
        listening = web.SockSite(runner, listener, ssl_context=tls)
        await listening.start()
        stub.url = listening.name
        return stub

    return start


@pytest.fixture
async def stub(start_stub):
    return await start_stub()


@pytest.fixture
def start_fetcher(cleanup, stub, tmp_path):
    async def start(site=None, **options):
        settings = Settings(**{"data": tmp_path, "max_rate": 0} | options)
        fetcher = await cleanup.enter_async_context(open_fetcher(settings, site))
        fetcher.allow(stub.url)
        return fetcher

    return start


@pytest.fixture
async def http(start_fetcher):
    return await start_fetcher()


@pytest.fixture
def start_raw(cleanup):
    """Serve a stream handler, for what a well-behaved HTTP server cannot be made to do."""

    async def start(handler):
        async def guarded(reader, writer):
            try:
                await handler(reader, writer)
            except (OSError, EOFError):
                pass
            finally:
                writer.close()

        server = await asyncio.start_server(guarded, "127.0.0.1", 0)
        cleanup.callback(server.close)
        return f"127.0.0.1:{server.sockets[0].getsockname()[1]}"

    return start


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"
