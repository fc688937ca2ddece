"""Dated addresses; a continuation token; chained calls; expiring PDF links; older stories have picture pairs."""

import base64
import time
from pathlib import Path

from aiohttp import web
from base import reply
from kit import Publication, all_pictures

WIDTHS = {"master": ("full", 1200), "teaser": ("small", 360), "column": ("medium", 600)}


class Almanac(Publication):
    name, app, app_path = "Trade Almanac", Path(__file__).with_suffix(".js"), "/static/main.4be1.js"
    style, coauthored = ".tease{height:100px}.tease img{height:80px}figure img{width:480px}", True
    layout = """<header><a href="/">Trade Almanac</a> <a href="/account/join">Subscribe</a></header>
        <main></main><div id="foot">&nbsp;</div><footer>We use cookies to count visits.</footer>"""

    def path(self, article):
        return f"/{article.published:%Y/%m}/{article.slug}/"

    def routes(self):
        return [
            web.get("/", self.serve_shell),
            web.get(r"/{year:\d+}/{month:\d+}/{slug}/", self.serve_shell),
            web.get("/svc/river", self.river),
            web.get("/svc/content/{slug}", self.content),
            web.get("/svc/assets", self.assets),
            web.get("/svc/documents/{key}/link", self.link),
            web.get("/vault/{key}", self.download),
        ]

    def tease(self, article):
        return {"webPath": self.path(article), "display": {"main": article.title}, "art": self.cover_url(article)}

    async def river(self, request):
        batch = self.after(base64.b64decode(request.query.get("continuation", "")).decode()[5:], 14)
        token = base64.b64encode(f"last:{batch[-1].id}".encode()).decode() if len(batch) == 14 else None
        return reply({"result": {"teases": [self.tease(a) for a in batch]}, "paging": {"continuation": token}})

    async def content(self, request):
        article = self.requested(request)
        parts = [{"role": "copy", "markup": text} for text in article.paragraphs]
        keys = [p.key for p in all_pictures(article)]
        if article.id < 900_000 - 44 * 37 and len(keys) > 2:
            parts.append({"role": "diptych", "left": {"asset": keys[-2]}, "right": {"asset": keys[-1]}})
            keys = keys[:-2]
        for n, key in enumerate(keys):
            parts.insert(2 * n + 1, {"role": "photo", "asset": key})
        stamp = int(article.published.timestamp())
        story = self.tease(article) | {
            "dates": {"created": stamp - 90_000, "firstLive": stamp, "touched": stamp + 7200},
            "credits": [{"person": {"fullName": name}} for name in self.authors(article)],
            "components": parts,
            "documents": [{"ref": r.key, "pages": 3} for r in article.reports],
        }
        return reply({"result": story, "onward": [self.tease(a) for a in self.related(article)]})

    async def assets(self, request):
        def cuts(key):
            return [{"cut": cut, "px": px, "href": self.picture_url(key, size)} for cut, (size, px) in WIDTHS.items()]

        return reply({"result": {key: {"cuts": cuts(key)} for key in sorted(request.query["refs"].split(","))}})

    async def link(self, request):
        return reply({"result": {"location": f"/vault/{request.match_info['key']}?Expires={int(time.time()) + 120}"}})

    async def download(self, request):
        if int(request.query.get("Expires", 0)) < time.time():
            raise web.HTTPForbidden
        return self.pdf(request.match_info["key"])
