"""Tiles with no pages, whole in the list's data; picture ids fill templates; older tiles hold several pictures."""

from dataclasses import replace
from pathlib import Path

from aiohttp import web
from base import reply
from kit import Publication


class Mosaic(Publication):
    name, app = "Mosaic", Path(__file__).with_suffix(".js")
    style = "main{display:grid;grid-template-columns:repeat(3,1fr);gap:12px}.tile{cursor:pointer}"
    layout = '<header><h1>Mosaic</h1></header><main></main><div id="end">&nbsp;</div>'

    def __init__(self, articles, origin):
        tiles = [
            replace(a, paragraphs=a.paragraphs[:1], pictures=a.pictures[: 1 if n < 50 else 4], gallery=[], reports=[])
            for n, a in enumerate(articles)
            if a.pictures
        ]
        super().__init__(tiles, origin)

    def path(self, article):
        return f"/img/{article.pictures[0].key}_1200.jpg"

    def routes(self):
        return [
            web.get("/", self.serve_shell),
            web.post("/board/pins", self.pins),
            self.picture_route("/img/{key}_{size}.jpg", {"360": "small", "1200": "full"}),
        ]

    def pin(self, article):
        return {
            "label": article.title,
            "blurb": article.paragraphs[0],
            "owner": {"nick": article.author},
            "pinned": int(article.published.timestamp()),
            "asset": article.pictures[0].key,
            "more": [p.key for p in article.pictures[1:]],
        }

    async def pins(self, request):
        batch = self.after((await request.json()).get("bookmark"), 12)
        return reply(
            {
                "pins": [self.pin(a) for a in batch],
                "formats": {"grid": "/img/{id}_360.jpg", "zoom": "/img/{id}_1200.jpg"},
                "bookmark": str(batch[-1].id) if len(batch) == 12 else None,
            }
        )
