import json
import subprocess
import sys
from pathlib import Path

from crawler.demo import serve
from crawler.fetch.client import open_fetcher
from crawler.fetch.fetcher import Visit
from crawler.model import Request
from crawler.settings import Settings


async def test_two_demos_can_run_at_once():
    async with serve() as first, serve() as second:
        assert first != second


async def test_the_browser_sees_what_the_api_serves(tmp_path):
    async with serve() as url, open_fetcher(Settings(data=tmp_path, max_rate=0)) as fetcher:
        fetcher.allow(url)
        assert "Harbour" not in (await fetcher.get(Request(url))).html
        pages = [capture async for capture in fetcher.walk(Visit(url))]
        cards = [card for page in pages for exchange in page.exchanges for card in exchange.data["stories"]]
        assert len({card["slug"] for card in cards}) == pages[0].data["total"] == 9
        story = await fetcher.render(Visit(f"{url}stories/{cards[0]['slug']}"))
        assert all(part in story.html for part in (cards[0]["title"], "/media/fleet.jpg", "/files/harbour-report.pdf"))


def test_the_demo_crawl_stores_articles_originals_a_table_and_scanned_text(tmp_path):
    def crawl(*arguments):
        command = [Path(sys.executable).with_name("crawl"), *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout

    crawl("site", "demo")
    records = [json.loads(line) for line in crawl("export", "--format", "jsonl").splitlines()]
    assert [record["complete"] for record in records] == [True] * 9
    assert [image["width"] for record in records for image in record["images"]] == [1200] * 11
    files = {file["filename"]: file for record in records for file in record["attachments"]}
    assert ["Mackerel", "431", "512", "+19%"] in files["Harbour report 2026.pdf"]["tables"][0]
    assert "a new kettle" in files["Keeper's letter 1926.pdf"]["text"]
