"""Chinese flashes with no pages, grouped by day; a time cursor; some older ones are cut until they are unfolded."""

from dataclasses import replace
from itertools import groupby
from pathlib import Path

from aiohttp import web
from base import reply
from content import Picture
from kit import BEIJING, Publication


class Flashdesk(Publication):
    lang, name, app = "zh", "即刻电报", Path(__file__).with_suffix(".js")
    layout = '<header>即刻电报</header><main></main><button id="more">加载更多</button><footer>版权所有</footer>'

    def __init__(self, articles, origin):
        flashes = [
            replace(
                a,
                paragraphs=a.paragraphs[: 3 if n > 48 and n % 4 == 0 else 1],
                pictures=a.pictures[:2] or [Picture(f"{a.id:016x}", "图1")],
                gallery=[],
                reports=[],
            )
            for n, a in enumerate(articles)
        ]
        super().__init__(flashes, origin)

    def path(self, article):
        return f"/m/full/{article.pictures[0].key}.jpg"

    def expected(self):
        return [record | {"authors": None} for record in super().expected()]

    def routes(self):
        return [web.get("/", self.serve_shell), web.get("/live/roll", self.roll), web.get("/live/{id}", self.whole)]

    def row(self, article):
        return {
            "nid": article.id,
            "topic": article.title,
            "brief": article.paragraphs[0],
            "folded": len(article.paragraphs) > 1,
            "ctime": int(article.published.timestamp()),
            "pics": [
                {"mini": self.picture_url(p.key, "small"), "raw": self.picture_url(p.key)} for p in article.pictures
            ],
        }

    async def roll(self, request):
        before = float(request.query.get("before") or "inf")
        batch = [a for a in self.articles if a.published.timestamp() < before][:15]
        days = groupby(batch, lambda a: f"{a.published.astimezone(BEIJING):%Y年%m月%d日}")
        return reply({"code": 0, "days": [{"day": day, "lives": [self.row(a) for a in rows]} for day, rows in days]})

    async def whole(self, request):
        return reply({"code": 0, "full": self.requested(request).paragraphs})
