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
