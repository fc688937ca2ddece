"""A Chinese business magazine in React: one gateway for every call, hash routes, last-item keys and file tickets."""

import secrets
from pathlib import Path

from aiohttp import web
from base import Site, reply
from kit import CLIENT_KIT, Publication, weave


class Teahouse(Publication):
    lang, name, library, coauthored = "zh", "茶馆商业评论", "react", True
    app, app_path = Path(__file__).with_suffix(".js"), "/umi.5be1c0.js"
    style = ".flow-item{height:110px;cursor:pointer}.flow-item img{height:90px;float:left}.rich img{width:600px}"
    layout = """<div class="head"><a href="/">茶馆商业评论</a> <a href="/account/vip">开通会员</a></div>
        <div id="root"></div><div class="copyright">版权所有 茶馆传媒</div>"""

    def __init__(self, articles, origin):
        super().__init__(articles, origin)
        self.tickets = {}

    def bundle(self):
        return CLIENT_KIT.read_bytes() + Site.bundle(self)

    def path(self, article):
        return f"/#/p/{article.id}"

    def routes(self):
        return [
            web.get("/", self.serve_shell),
            web.post("/gateway", self.gateway),
            web.get("/oss/get", self.download),
            self.picture_route("/oss/v2_{key}_img{size:.*}", {"": "full", "@600w": "medium"}),
        ]

    def material(self, article):
        return {"itemId": article.id, "material": {"widgetTitle": article.title, "widgetImg": self.cover_url(article)}}

    def flow(self, param):
        return {"itemList": [self.material(a) for a in self.after(str(param.get("lastItemId") or ""), 14)]}

    def rank(self, param):
        return {"itemList": [self.material(a) for a in self.articles[7:12]]}

    def detail(self, param):
        article = self.find(self.by_id, str(param["itemId"]))
        nodes = weave(article, lambda text: {"t": 1, "v": text}, lambda p: {"t": 2, "v": f"/oss/v2_{p.key}_img"})
        return self.material(article) | {
            "gmtRelease": str(int(article.published.timestamp())),
            "penList": [{"uid": self.author_number(name), "nick": name} for name in self.authors(article)],
            "nodes": nodes,
            "resList": [{"resNo": r.key, "resName": r.filename} for r in article.reports],
            "statRead": article.id % 7919,
        }

    def grant(self, param):
        ticket = secrets.token_urlsafe(12)
        self.tickets[ticket] = param["resNo"]
        return {"signedUrl": f"/oss/get?ticket={ticket}"}

    async def gateway(self, request):
        call = await request.json()
        methods = {"item.flow": self.flow, "item.rank": self.rank, "item.detail": self.detail, "res.grant": self.grant}
        return reply({"errno": 0, "result": self.find(methods, call.get("method"))(call["param"])})

    async def download(self, request):
        return self.pdf(self.tickets.get(request.query.get("ticket")))
