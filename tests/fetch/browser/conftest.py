"""One Chromium serves all these tests. Each test has a site of its own, on a new port, so no lessons carry over."""

import asyncio
import json
import socket

import pytest_asyncio
from aiohttp import web

from crawler.fetch.access import Access
from crawler.fetch.browser import Browser
from crawler.fetch.fetcher import Visit
from crawler.fetch.pacer import LocalPacer
from crawler.settings import Settings
from tests.fetch.conftest import StubSite

PROSE = "<p>" + "The harbour authority published its figures for the quarter. " * 5 + "</p>"
HELPERS = """
const $ = (selector) => document.querySelector(selector);
const get = async (url, options) => (await fetch(url, options)).json();
const show = (html) => $("main").insertAdjacentHTML("beforeend", html);
"""


class NotingPacer(LocalPacer):
    """Keeps what it is told, and is not slowed by it."""

    def __init__(self):
        super().__init__(0)
        self.reports, self.charged, self.waits = [], [], 0

    async def wait(self, url):
        self.waits += 1

    def charge(self, url, requests):
        self.charged += [url] * requests

    def report(self, url, status, seconds, retry_after=None):
        self.reports.append((url, status, retry_after))


class Site(StubSite):
    def __init__(self, browser, access):
        super().__init__()
        self.browser, self.access = browser, access

    def page(self, body="", script="", path="/", prose=True):
        html = f"<!doctype html><title>Page</title><main>{PROSE * prose}{body}</main><script>{HELPERS}{script}</script>"
        return self.on(path, html.encode(), type="text/html; charset=utf-8")

    def json(self, path, data, delay=0):
        """`data` may be a function of the request."""

        async def answer(request):
            await asyncio.sleep(delay)
            return web.Response(text=json.dumps(data(request) if callable(data) else data))

        return self.on(path, answer)

    def reset(self, path):
        async def hang_up(request):
            request.transport.abort()
            return web.Response()

        return self.on(path, hang_up)

    async def render(self, path="/", **options):
        return await self.browser.render(Visit(self.url + path, **options))

    async def walk(self, path="/", **options):
        return [capture async for capture in self.browser.walk(Visit(self.url + path, **options))]


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def lane(tmp_path_factory):
    settings = Settings(data=tmp_path_factory.mktemp("data"), tabs=2)
    access = Access(settings, pacer=NotingPacer())
    browser = Browser(settings, access)
    yield browser, access
    await browser.close()
    await access.close()


@pytest_asyncio.fixture(loop_scope="session")
async def site(lane):
    site = Site(*lane)
    runner = web.ServerRunner(web.Server(site.handle, handler_cancellation=True), shutdown_timeout=0.01)
    await runner.setup()
    listening = web.SockSite(runner, socket.create_server(("127.0.0.1", 0)))
    await listening.start()
    site.url = listening.name
    site.access.allow(site.url)
    yield site
    await runner.cleanup()
