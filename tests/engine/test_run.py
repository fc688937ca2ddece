"""Whole runs of a small site on loopback, with the real fetcher, workers and database."""

import io
from collections import Counter

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from PIL import Image as Picture

from crawler.adapters.base import Adapter
from crawler.engine.run import Watch
from crawler.engine.session import crawl_sources
from crawler.engine.sources import Source
from crawler.errors import CrawlError
from crawler.model import Harvest, Image, Record, Task
from crawler.settings import Settings
from crawler.store.database import Database
from crawler.store.history import explain
from crawler.store.reading import read_records


class PaperAdapter(Adapter):
    name = "paper"

    def read(self, task, capture):
        origin, data = task.url.rsplit("/", 2)[0], capture.data
        if task.kind == "item":
            images = [Image(source_url=f"{origin}/picture/{side}") for side in data["pictures"]]
            return Harvest([Record(url=task.url, title=data["title"], text=data["text"], images=images)])
        tasks = [Task(f"{origin}/story/{key}", "item", stamp=stamp) for key, stamp in data["items"]]
        return Harvest(tasks=tasks, next=data["next"] and Task(f"{origin}/list/{data['next']}", "list"))


class Paper:
    def __init__(self, folder):
        self.folder, self.stories, self.asked, self.refused = folder, {}, Counter(), set()

    def publish(self, key, text="Short.", title=None, pictures=(), stamp="1"):
        self.stories[str(key)] = {"title": title or f"Story {key}", "text": text, "pictures": pictures, "stamp": stamp}

    async def answer(self, request):
        kind, key = request.match_info["kind"], request.match_info["key"]
        self.asked[kind] += 1
        if request.path in self.refused:
            raise web.HTTPForbidden
        if kind == "picture":
            Picture.new("RGB", (int(key), int(key)), "red").save(buffer := io.BytesIO(), "PNG")
            return web.Response(body=buffer.getvalue())
        if kind == "story":
            return web.json_response(self.stories[key])
        items, end = [(key, story["stamp"]) for key, story in reversed(self.stories.items())], int(key) * 3
        return web.json_response({"items": items[end - 3 : end], "next": int(key) + 1 if end < len(items) else None})

    async def crawl(self, **options):
        self.asked.clear()
        settings, watch = Settings(data=self.folder, max_rate=0, **options), Watch()
        await crawl_sources(settings, [Source("paper", PaperAdapter(), [f"{self.url}/list/1"])], watch)
        return watch.summaries[0]

    def read(self, query, *args):
        with Database(Settings(data=self.folder)) as database, database.reading() as connection:
            return list(query(connection, *args))


@pytest.fixture
async def paper(tmp_path):
    paper, app = Paper(tmp_path), web.Application()
    app.router.add_get("/{kind}/{key}", paper.answer)
    async with TestServer(app) as server:
        paper.url = f"http://127.0.0.1:{server.port}"
        yield paper


async def test_a_rerun_stops_at_the_watermark_and_reads_only_news(paper):
    for key in range(20):
        paper.publish(key)
    assert (await paper.crawl()).counts["articles"]["new"] == 20
    paper.publish(20)
    paper.publish(19, "Corrected.", stamp="2")
    summary = await paper.crawl()
    assert summary.counts["articles"] == {"new": 1, "changed": 1, "unchanged": 19, "skipped": 0, "failed": 0}
    assert paper.asked == {"list": 3, "story": 2}
    assert "An earlier version is kept" in "".join(paper.read(explain, f"{paper.url}/story/19"))


async def test_a_list_cut_short_and_a_page_limit_leave_no_hole(paper):
    for key in range(15):
        paper.publish(key)
    assert (await paper.crawl(max_pages=2)).counts["articles"]["new"] == 2
    paper.refused.add("/list/4")
    await paper.crawl()
    paper.refused.clear()
    assert (await paper.crawl()).exit_code == 0
    assert len(paper.read(read_records)) == 15


async def test_a_refusal_is_reported_and_never_replaces_a_good_record(paper):
    paper.publish(1, "First.")
    await paper.crawl()
    paper.publish(1, "Second.", pictures=[90], stamp="2")
    paper.refused.add("/picture/90")
    assert (await paper.crawl()).exit_code == 3
    assert [record["text"] for record in paper.read(read_records)] == ["First."]
    paper.refused.clear()
    assert (await paper.crawl()).exit_code == 0
    assert [record["text"] for record in paper.read(read_records)] == ["Second."]


async def test_icons_and_repeats_are_dropped_and_two_addresses_make_one_record(paper):
    for key in "ab":
        paper.publish(key, "Words\0 of the story. " * 20, "One story", pictures=[90, 16, "090", 80])
    await paper.crawl()
    (record,) = paper.read(read_records)
    assert [image["width"] for image in record["images"]] == [90, 80]
    assert {record["url"], *record["aliases"]} == {f"{paper.url}/story/{key}" for key in "ab"}
    assert "\0" not in record["text"]


async def test_finding_nothing_is_a_failure(paper):
    assert (await paper.crawl()).exit_code == 1


async def test_a_site_is_crawled_by_one_run_at_a_time(paper):
    with Database(Settings(data=paper.folder), create=True) as database, database.site_lock("paper"):
        with pytest.raises(CrawlError, match="Another run"):
            await paper.crawl()
        assert not paper.asked
