import io
import json
import socket
from contextlib import aclosing
from dataclasses import replace

import pytest
from aiohttp import web
from PIL import Image

from crawler import acrawl
from crawler.adapters.registry import find_adapter
from crawler.engine.platforms import recognise
from crawler.fetch.client import open_fetcher
from crawler.model import Request
from crawler.settings import Settings


class Mock:
    """A site whose paths answer with text, bytes, JSON, a status, a response, or a function of the query."""

    def __init__(self):
        self.url, self.routes, self.asked = "", {}, []

    def picture(self, path, width=120):
        data = io.BytesIO()
        Image.new("RGB", (width, 80), (len(self.routes) * 9 % 256, 90, 30)).save(data, "JPEG")
        self.routes[path] = data.getvalue()

    async def handle(self, request):
        if request.path != "/robots.txt":
            self.asked.append(request.path_qs)
        answer = self.routes.get(request.path, 404)
        match answer(request.query) if callable(answer) else answer:
            case web.Response() as response:
                return response
            case int(status):
                return web.Response(status=status)
            case str(text):
                return web.Response(text=text, content_type="text/html")
            case bytes(body):
                return web.Response(body=body)
            case data:
                return web.json_response(data)


class Driver:
    """Stands in for the engine, without its files and database. Each task gets a new adapter, as in a later run."""

    def __init__(self, fetcher, settings):
        self.fetcher, self.settings = fetcher, settings
        self.notes, self.widened, self.tasks, self.harvests = [], [], [], []
        self.note, self.widen_scope = self.notes.append, self.widened.append

    async def recognise(self, url):
        adapter = await recognise(await self.fetcher.get(Request(url)), self)
        return adapter and adapter.name

    async def records(self, name, url):
        """By title."""
        self.tasks, self.harvests = find_adapter(name).start(url), []
        for task in self.tasks:
            adapter = find_adapter(name)
            await adapter.open(self)
            async with aclosing(adapter.harvest(replace(task, data=json.loads(json.dumps(task.data))))) as harvests:
                async for harvest in harvests:
                    self.harvests.append(harvest)
                    known = {task.key for task in self.tasks}
                    self.tasks += [task for task in harvest.tasks if task.key not in known]
        return {record.title: record for harvest in self.harvests for record in harvest.records}

    @property
    def skipped(self):
        return [harvest.skipped for harvest in self.harvests if harvest.skipped]


@pytest.fixture
async def mock():
    site = Mock()
    runner = web.ServerRunner(web.Server(site.handle))
    await runner.setup()
    listening = web.SockSite(runner, socket.create_server(("127.0.0.1", 0)))
    await listening.start()
    site.url = listening.name
    yield site
    await runner.cleanup()


@pytest.fixture
async def driver(mock, tmp_path):
    settings = Settings(data=tmp_path, max_rate=0, render="never")
    async with open_fetcher(settings) as fetcher:
        fetcher.allow(mock.url)
        yield Driver(fetcher, settings)


@pytest.fixture
def crawl(tmp_path):
    """A whole run of the engine. Gives the new and changed records by title."""

    async def run(*targets):
        records = acrawl(*targets, only_new=True, data=tmp_path, max_rate=0, render="never")
        return {record.title: record async for record in records}

    return run


@pytest.fixture
def article():
    def page(title, extra="", head=""):
        text = "".join(f"<p>Paragraph {n} of {title} says, at some length, what the harbour did.</p>" for n in range(9))
        return f"<html><head><title>{title}</title>{head}</head><body><article><h1>{title}</h1>{extra}{text}</article>"

    return page
