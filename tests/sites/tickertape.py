"""JSONP with last-item keys in a recycled list, JS literals, and download tickets."""

import json
import secrets
from pathlib import Path

from aiohttp import web
from base import PAGE_SIZE, reply
from kit import Panorama


class Tickertape(Panorama):
    app = Path(__file__).with_suffix(".js")

    def __init__(self, articles, origin):
        super().__init__(articles, origin)
        self.tickets = {}

    def path(self, article):
        return f"/live/{article.id}"

    def routes(self):
        return [
            web.get("/", self.serve_shell),
            web.get("/live/{id}", self.story),
            web.get("/roll", self.listing),
            web.get("/album/{id}", self.album),
            web.post("/ticket", self.ticket),
            web.get("/fetch", self.download),
        ]

    def sizes(self, picture):
        sizes = [
            {"k": k, "u": self.picture_url(picture.key, v)} for k, v in (("s", "full"), ("l", "medium"), ("x", "small"))
        ]
        turn = int(picture.key, 16) % 3
        return sizes[turn:] + sizes[:turn]

    async def listing(self, request):
        rows = [{"id": a.id, "t": a.title} for a in self.after(request.query.get("last"), PAGE_SIZE)]
        if len(rows) > 5:
            rows.insert(4, {"id": 0, "t": "热门基金限时开户", "ad": 1})
        return web.Response(
            text=f"{request.query.get('cb', 'cb')}({json.dumps(rows)});", content_type="text/javascript"
        )

    async def story(self, request):
        article = self.requested(request)
        stamp, pics = int(article.published.timestamp()), [self.sizes(p) for p in article.pictures]
        return self.shell(
            f"<script>var detail = {{id: {article.id}, now: 1796100000, editTime: {stamp + 4000}, pubTime: {stamp}, "
            f"title: {article.title!r}, by: {article.author!r}, lines: {article.paragraphs!r}, pics: {pics!r}, "
            f"album: !{int(not article.gallery)}, docs: {[r.key for r in article.reports]!r}, vip: void 0,}};</script>"
        )

    async def album(self, request):
        return reply([self.sizes(p) for p in self.requested(request).gallery], "text/plain")

    async def ticket(self, request):
        ticket = secrets.token_hex(8)
        self.tickets[ticket] = (await request.json())["doc"]
        return reply({"ticket": ticket})

    async def download(self, request):
        return self.pdf(self.tickets.pop(request.query.get("ticket"), None))
