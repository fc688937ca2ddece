"""A small site on loopback that tests edit between crawls, with the real fetcher and database."""

import asyncio
import io
from collections import Counter
from unittest.mock import patch

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from PIL import Image as Picture
from typer.testing import CliRunner

from crawler.adapters.base import Adapter
from crawler.cli import app
from crawler.engine import handler
from crawler.engine.pool import Pool
from crawler.engine.run import Watch
from crawler.engine.session import crawl_sources
from crawler.engine.sources import Source
from crawler.model import Harvest, Record, Task
from crawler.settings import Settings
from crawler.store.database import Database
from crawler.store.history import explain
from crawler.store.reading import read_records
from crawler.urls import origin_of

PAGE_SIZE = 3


class PaperAdapter(Adapter):
    name = "paper"

    def read(self, task, capture):
        origin, data = origin_of(task.url), capture.data
        if task.kind == "item":
            return Harvest([Record(url=task.url, **data)] if data["title"] else [], skipped="It is blank.")
        tasks = [
            Task(key if "://" in key else f"{origin}/story/{key}", "item", stamp=stamp) for key, stamp in data["items"]
        ]
        onward = data["next"] and Task(f"{origin}/list/{data['next']}", "list")
        return Harvest(tasks=tasks, next=onward, total=data["total"])


def png(side, colour="red"):
    Picture.new("RGB", (side, side), colour).save(buffer := io.BytesIO(), "PNG")
    return buffer.getvalue()


class Paper:
    def __init__(self, folder):
        self.folder, self.url = folder, ""
        self.stories, self.stamps, self.pinned, self.total = {}, {}, [], None
        self.files, self.statuses = {}, {}  # by path
        self.asked, self.requests = Counter(), []

    def publish(self, key, text="Short.", title=None, pictures=(), stamp="1", **fields):
        images = [{"source_url": f"{self.url}/picture/{side}"} for side in pictures]
        self.stories[str(key)] = {"title": f"Story {key}" if title is None else title, "text": text, "images": images}
        self.stories[str(key)] |= fields
        self.stamps[str(key)] = stamp

    def host(self, path, body):
        """Text is served as a web page, and a function answers for itself. Returns the address."""
        self.files[path] = body
        return self.url + path

    async def answer(self, request):
        kind, _, key = request.path[1:].partition("/")
        self.asked[kind] += kind != "robots.txt"
        self.requests.append(request)
        if request.path in self.statuses:
            return web.Response(status=self.statuses[request.path])
        if callable(body := self.files.get(request.path)):
            return body(request)
        if isinstance(body, str):
            return web.Response(text=body, content_type="text/plain" if kind == "robots.txt" else "text/html")
        if body or kind == "picture":
            return web.Response(body=body or png(int(key)))
        if kind == "story" and key in self.stories:
            return web.json_response(self.stories[key])
        if kind != "list":
            raise web.HTTPNotFound
        keys = [*self.pinned, *(key for key in reversed(self.stories) if key not in self.pinned)]
        end = int(key) * PAGE_SIZE
        items = [(key, self.stamps[key]) for key in keys[end - PAGE_SIZE : end]]
        return web.json_response({"items": items, "next": end < len(keys) and int(key) + 1, "total": self.total})

    def source(self, site="paper", adapter=None, start=None):
        return Source(site, adapter or PaperAdapter(), [start or f"{self.url}/list/1"])

    async def crawl_all(self, *sources, **options):
        self.asked.clear()
        watch = Watch()
        await crawl_sources(Settings(data=self.folder, max_rate=0, **options), sources, watch)
        return {summary.site: summary for summary in watch.summaries}

    async def crawl(self, adapter=None, start=None, **options):
        return (await self.crawl_all(self.source("paper", adapter, start), **options))["paper"]

    def read(self, query, *args):
        with Database(Settings(data=self.folder)) as database, database.reading() as connection:
            return list(query(connection, *args))

    def records(self):
        return {record["url"].rpartition("/")[2]: record for record in self.read(read_records)}

    def why(self, path):
        return "\n".join(self.read(explain, path if "://" in path else self.url + path))

    async def command(self, *words):
        """What a command that reads the archive prints."""
        arguments = [*words, "--data", str(self.folder)]
        with patch("signal.signal"):  # which only the main thread may call
            return (await asyncio.to_thread(CliRunner().invoke, app, arguments, catch_exceptions=False)).stdout


@pytest.fixture
async def paper(tmp_path, monkeypatch):
    """Jobs run in this process, which saves starting workers for every crawl, and retries do not wait."""

    async def run_here(_, function, *args, seconds=0):
        return function(*args)

    monkeypatch.setattr(Pool, "run", run_here)
    monkeypatch.setattr(Pool, "warm", lambda _: asyncio.sleep(0))
    monkeypatch.setattr(handler, "RETRY_SECONDS", (0,))
    paper, site = Paper(tmp_path / "data"), web.Application()
    site.router.add_get("/{path:.*}", paper.answer)
    async with TestServer(site) as server:
        paper.url = f"http://127.0.0.1:{server.port}"
        yield paper
