"""A Chinese hospital in Vue: categories come from the API, pages have numbers, and a guest token expires with 200."""

import json
import secrets
import time
from pathlib import Path

from aiohttp import web
from base import Site, reply
from kit import BEIJING, CLIENT_KIT, Publication, body_html

CATEGORIES = {"31": "医院动态", "32": "科研教学", "35": "院务公开"}


class Clinic(Publication):
    lang, name, library, zone_known = "zh", "云岭市第一人民医院", "vue", False
    app, app_path = Path(__file__).with_suffix(".js"), "/static/js/app.7c41e2.js"
    style = """.el-tabs__item,.el-pager li{display:inline-block;padding:10px;cursor:pointer}.is-active{color:#07c}
        .news-row{height:50px}.ql-editor img{width:600px}"""
    layout = """<div class="header"><a href="/">云岭市第一人民医院</a> <a href="/account/guahao">预约挂号</a></div>
        <div id="app"></div><div class="footer">门诊时间：8:00-17:30 版权所有 云岭市第一人民医院</div>"""

    def __init__(self, articles, origin):
        super().__init__(articles, origin)
        self.expiry = {}

    def bundle(self):
        return CLIENT_KIT.read_bytes() + Site.bundle(self)

    def category(self, article):
        return ["31", "31", "32", "35"][article.id % 4]

    def path(self, article):
        return f"/newsInfo/{self.category(article)}/{article.id}"

    def routes(self):
        return [
            web.get("/", self.serve_shell),
            web.get("/newsInfo/{category}/{id}", self.serve_shell),
            web.get("/prod-api/visitor", self.visitor),
            web.get("/prod-api/cms/category", self.guarded(self.categories)),
            web.get("/prod-api/cms/notice/list", self.guarded(self.listing)),
            web.get("/prod-api/cms/notice/{id}", self.guarded(self.notice)),
            web.get("/prod-api/profile/upload/{key}.pdf", self.serve_pdf),
            self.picture_route("/prod-api/profile/upload/{key}.jpeg", {"": "full"}),
        ]

    async def visitor(self, request):
        token = secrets.token_hex(20)
        self.expiry[token] = time.time() + 12
        return reply({"code": 200, "msg": token})

    def guarded(self, answer):
        async def serve(request):
            if self.expiry.get(request.headers.get("Visitor-Key"), 0) < time.time():
                return reply({"code": 401, "msg": "访客身份已过期"})
            return reply({"code": 200, "msg": "查询成功", **answer(request)})

        return serve

    def categories(self, request):
        return {"data": [{"dictValue": value, "dictLabel": label} for value, label in CATEGORIES.items()]}

    def row(self, article):
        return {
            "noticeId": article.id,
            "noticeType": self.category(article),
            "noticeTitle": article.title,
            "createBy": "admin",
            "releaseTime": f"{article.published.astimezone(BEIJING):%Y-%m-%d %H:%M:%S}",
            "noticeContent": None,
        }

    def listing(self, request):
        found = [a for a in self.articles if self.category(a) == request.query.get("noticeType")]
        size = int(request.query["pageSize"])
        number = min(int(request.query["pageNum"]), -(-len(found) // size))  # past the end, the last page again
        return {"total": len(found), "rows": [self.row(a) for a in found[(number - 1) * size :][:size]]}

    def notice(self, request):
        article = self.requested(request)
        files = [{"name": r.filename, "url": f"/profile/upload/{r.key}.pdf"} for r in article.reports]
        fields = {
            "noticeContent": body_html(article, lambda p: f'<p><img src="/prod-api/profile/upload/{p.key}.jpeg"></p>'),
            "writer": article.author,
            "accessory": json.dumps(files, ensure_ascii=False) if files else "",
            "nextNotice": next(map(self.row, self.after(str(article.id), 1)), None),
        }
        return {"data": self.row(article) | fields}
