"""A Chinese research terminal: a recycled list in an inner scroller, a CSRF cookie, and single-use download tickets."""

import secrets
from pathlib import Path

from aiohttp import web
from base import reply
from kit import Publication, body_html


def answer(data):
    return reply({"code": "000000", "msg": "成功", "obj": data})


class Terminal(Publication):
    lang, name = "zh", "远帆研报终端"
    app, app_path = Path(__file__).with_suffix(".js"), "/dist/chunk-app.js"
    style = """.viewport{height:480px;overflow-y:auto;border:1px solid #ccc}.spacer{position:relative}
        .row{position:absolute;height:48px;width:100%;cursor:pointer}.ql-editor img{width:560px}"""
    layout = '<div class="bar">远帆研报终端</div><div id="app"></div><div class="bar">版权所有 远帆证券研究所</div>'

    def __init__(self, articles, origin):
        super().__init__(articles, origin)
        self.csrf = secrets.token_hex(12)
        self.tickets = {}

    def path(self, article):
        return f"/report/view?rid=R{article.id}"

    def routes(self):
        return [
            web.get("/", self.serve_shell),
            web.get("/report/view", self.serve_shell),
            web.post("/gw/report/{action}", self.gateway),
            web.get("/gw/file/fetch", self.redeem),
            self.picture_route("/oss/{key}", {"": "full"}),
        ]

    def shell(self, head=""):
        response = super().shell(head)
        response.set_cookie("XSRF-TOKEN", self.csrf)
        return response

    async def gateway(self, request):
        if not self.csrf == request.cookies.get("XSRF-TOKEN") == request.headers.get("X-XSRF-TOKEN"):
            return reply({"code": "100403", "msg": "非法请求", "obj": None})
        actions = {"range": self.rows, "read": self.read, "analyst": self.analyst, "ticket": self.ticket}
        return answer(self.find(actions, request.match_info["action"])((await request.json())["param"]))

    def rows(self, param):
        batch = self.articles[param["begin"] : param["begin"] + min(param["count"], 50)]
        return {"hits": len(self.articles), "records": [{"rptNo": f"R{a.id}", "rptTtl": a.title} for a in batch]}

    def read(self, param):
        article = self.find(self.by_id, param["rptNo"][1:])
        return {
            "rptTtl": article.title,
            "anlstNo": self.author_number(article.author),
            "rlsTm": int(article.published.timestamp() * 1000),
            "cntnt": body_html(article, lambda p: f'<p><img src="/oss/{p.key}"></p>'),
            "atchList": [{"atchNo": r.key, "atchNm": r.filename} for r in article.reports],
        }

    def analyst(self, param):
        return {"nm": self.author_name(str(param["anlstNo"])), "hdImg": self.picture_url("face", "small")}

    def ticket(self, param):
        ticket = secrets.token_urlsafe(18)
        self.tickets[ticket] = param["atchNo"]
        return {"tkt": ticket}

    async def redeem(self, request):
        if request.query.get("tkt") not in self.tickets:
            raise web.HTTPGone(text="下载链接已失效")
        return self.pdf(self.tickets.pop(request.query["tkt"]))
