"""Nuxt's flattened payload, tabs, and picture ids that fill a template."""

import json
from pathlib import Path

from aiohttp import web
from base import reply
from kit import Panorama, flatten, weave


class Pavilion(Panorama):
    app = Path(__file__).with_suffix(".js")

    def path(self, article):
        return f"/p/{article.id}"

    def routes(self):
        return [
            web.get("/", self.serve_shell),
            web.get("/p/{id}", self.story),
            web.get("/api/channel", self.listing),
            web.get("/dl/{key}", self.serve_pdf),
            self.picture_route("/pic/{size}/{key}.jpg", {"w360": "small", "w600": "medium", "w1200": "full"}),
        ]

    async def listing(self, request):
        rows = [a for a in self.articles if ["jz", "sj", "jz", "cs"][a.id % 4] == request.query.get("c")]
        page = min(int(request.query.get("p", 1)), -(-len(rows) // 10))
        return reply({"code": 0, "data": [{"aid": a.id, "bt": a.title} for a in rows[page * 10 - 10 : page * 10]]})

    async def story(self, request):
        article = self.requested(request)
        stamp = int(article.published.timestamp())
        post = {
            "utime": stamp + 86400 * (article.id % 3),
            "ptime": stamp,
            "bt": article.title,
            "user": {"nick": article.author, "pid": f"fa{self.author_number(article.author)}"},
            "nodes": weave(article, lambda text: {"t": text}, lambda p: {"pid": p.key}),
            "fj": [{"fid": r.key, "name": r.filename} for r in article.reports],
        }
        table = []
        flatten({"data": {f"post-{article.id}": post}, "serverRendered": False}, table)
        return self.shell(f'<script type="application/json" id="__NUXT_DATA__">{json.dumps(table)}</script>')
