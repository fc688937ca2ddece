"""A Chinese securities-research portal in Vue: a visitor token that expires with status 200, and download tickets."""

import secrets
import time
from pathlib import Path

from aiohttp import web
from base import Site, reply
from kit import CLIENT_KIT, Publication, body_html

TOKEN_SECONDS = 20


def success(data):
    return reply({"retCode": "000000", "retMsg": "操作成功", "body": data})


class Brokerage(Publication):
    lang, name, coauthored, library = "zh", "恒川证券研究所", True, "vue"
    app, app_path = Path(__file__).with_suffix(".js"), "/static/js/app.5be1c7.js"
    style = ".el-table__row{height:52px;cursor:pointer}.rich img{width:600px}"
    layout = """<div class="header"><a href="/">恒川证券研究所</a> <a href="/account/login">机构登录</a></div>
        <div id="app"></div><div class="footer">市场有风险，投资需谨慎。版权所有 恒川证券</div>"""

    def __init__(self, articles, origin):
        super().__init__(articles, origin)
        self.tokens, self.tickets = {}, {}

    def bundle(self):
        return CLIENT_KIT.read_bytes() + Site.bundle(self)

    def path(self, article):
        return f"/research/detail?rptId=RP{article.id}"

    def routes(self):
        return [
            web.get("/", self.serve_shell),
            web.get("/research/detail", self.serve_shell),
            web.post("/gateway/uaa/visitor", self.visitor),
            web.post("/gateway/rpt/{action}", self.gateway),
            web.get("/gateway/oss/fetch", self.download),
        ]

    def row(self, article):
        return {
            "rptId": f"RP{article.id}",
            "rptTitle": article.title,
            "induName": ["银行", "交通运输", "电力设备"][article.id % 3],
            "researcher": ",".join(self.authors(article)),
            "pubTm": int(article.published.timestamp() * 1000),
        }

    def detail(self, article):
        return self.row(article) | {
            "viewpoint": body_html(article, lambda p: f'<p><img src="{self.picture_url(p.key)}"></p>'),
            "annexList": [{"annexId": r.key, "annexName": r.filename} for r in article.reports] or None,
            "auditor": "合规部",
        }

    async def visitor(self, request):
        token = secrets.token_hex(16)
        self.tokens[token] = time.monotonic() + TOKEN_SECONDS
        return success({"vtk": token})

    async def gateway(self, request):
        if self.tokens.get(request.headers.get("Hc-Visitor"), 0) < time.monotonic():
            return reply({"retCode": "A00401", "retMsg": "会话已失效", "body": None})
        asked = (await request.json())["param"]
        match request.match_info["action"]:
            case "queryPage":
                size = min(asked["pageSize"], 50)
                rows = self.articles[(asked["pageNum"] - 1) * size :][:size]
                return success({"records": [self.row(a) for a in rows], "pages": -(-len(self.articles) // size)})
            case "queryInfo":
                return success(self.detail(self.find(self.by_id, asked["rptId"][2:])))
            case "applyDownload":
                ticket = secrets.token_hex(12)
                self.tickets[ticket] = asked["annexId"]
                return success(ticket)
        return success([self.row(a) for a in self.articles[3:40:8]])

    async def download(self, request):
        return self.pdf(self.find(self.tickets, request.query.get("voucher")))
