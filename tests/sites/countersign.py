"""Chinese; every call has a signature in its query; cards are not links; albums show one slide; download tickets."""

import secrets
import time
from pathlib import Path

from aiohttp import web
from base import reply
from kit import Publication, all_pictures


class Countersign(Publication):
    lang, name, app = "zh", "远见研报", Path(__file__).with_suffix(".js")
    style = ".cell{height:70px;cursor:pointer}"
    layout = '<header><a href="/">首页</a></header><main></main><div id="end">&nbsp;</div><footer>版权所有</footer>'

    def __init__(self, articles, origin):
        super().__init__(articles, origin)
        self.tickets = {}

    def path(self, article):
        return f"/view/{article.id}"

    def routes(self):
        return [
            web.get("/", self.serve_shell),
            web.get("/view/{id}", self.serve_shell),
            web.get("/gw/{action}", self.gateway),
            web.get("/dl/{ticket}", self.download),
        ]

    async def gateway(self, request):
        action, key, stamp = request.match_info["action"], request.query.get("k", ""), request.query.get("t", "0")
        total = 5
        for character in action + key + stamp:
            total = (total * 33 + ord(character)) % 1000000007
        if request.query.get("s") != f"{total:x}" or abs(time.time() - int(stamp) / 1000) > 30:
            return reply({"code": 4003, "msg": "签名错误"})
        return reply(
            {"code": 0, "data": self.find({"feed": self.feed, "read": self.read, "file": self.file}, action)(key)}
        )

    def feed(self, key):
        return [{"aid": a.id, "bt": a.title} for a in self.after(key, 20)]

    def read(self, key):
        article = self.find(self.by_id, key)
        album = [{"s": self.picture_url(p.key, "medium"), "l": self.picture_url(p.key)} for p in all_pictures(article)]
        return {
            "bt": article.title,
            "zz": article.author,
            "sj": article.published.isoformat(),
            "zw": "\n".join(article.paragraphs),
            "tj": album,
            "fj": [r.key for r in article.reports],
        }

    def file(self, key):
        ticket = secrets.token_hex(8)
        self.tickets[ticket] = key
        return f"/dl/{ticket}"

    async def download(self, request):
        return self.pdf(self.tickets.get(request.match_info["ticket"]))
