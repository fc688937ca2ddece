"""SvelteKit's data files, a year selector, and pictures that are CSS backgrounds."""

from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from aiohttp import web
from base import reply
from kit import Ledger, flatten, weave
from sites import Rest


class Backdrop(Ledger, Rest):
    app = Path(__file__).with_suffix(".js")

    def __init__(self, articles, origin):
        super().__init__([self.spread(a) for a in articles], origin)

    def spread(self, article):
        return replace(article, published=article.published - timedelta(days=11 * ((900_000 - article.id) // 37)))

    def routes(self):
        return [
            web.get("/", self.serve_shell),
            web.get("/story/{slug}", self.serve_shell),
            web.get("/__data.json", self.listing),
            web.get("/story/{slug}/__data.json", self.post),
            web.get("/api/v2/download", self.download),
        ]

    def data(self, value):
        table = []
        flatten(value, table)
        return reply({"type": "data", "nodes": [None, {"type": "data", "data": table, "uses": {}}]})

    def picture(self, picture):
        names = {"full": "medium", "preview": "full", "hd": "small"}
        return {"alt": picture.alt, **{k: self.picture_url(picture.key, v) for k, v in names.items()}}

    async def listing(self, request):
        years = sorted({a.published.year for a in self.articles}, reverse=True)
        year = int(request.query.get("year", years[0]))
        return self.data({"years": years, "posts": [self.card(a) for a in self.articles if a.published.year == year]})

    async def post(self, request):
        article = self.requested(request)
        detail = self.detail(article)
        del detail["bodyHtml"], detail["galleryId"]
        return self.data({"updatedAt": detail["updatedAt"], **detail, "parts": weave(article, str, self.picture)})
