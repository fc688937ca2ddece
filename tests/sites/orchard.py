"""Chinese; form posts; the body is Editor.js blocks in a string; after the newest 41, files are blocks too."""

import json
from pathlib import Path

from aiohttp import web
from base import reply
from kit import BEIJING, Publication, weave


class Orchard(Publication):
    lang, name, app, zone_known = "zh", "青禾产经", Path(__file__).with_suffix(".js"), False
    style = ".row{height:84px}.row img{height:64px}.doc img{width:600px}"
    layout = """<header><a href="/">青禾产经</a></header><main></main><div id="loading">&nbsp;</div>
        <footer>版权所有 青禾</footer>"""

    def path(self, article):
        return f"/info/show.html?infoId={article.id}"

    def routes(self):
        return [
            web.get("/", self.serve_shell),
            web.get("/info/show.html", self.serve_shell),
            web.post("/prod-api/info/page", self.listing),
            web.post("/prod-api/info/getInfo", self.info),
            web.get("/prod-api/common/download", self.download),
            self.picture_route("/profile/{size}/{key}.jpg", {"upload": "full", "c_600": "medium", "c_360": "small"}),
        ]

    def row(self, article):
        cover = article.pictures[0].key if article.pictures else "default"
        return {"infoId": article.id, "infoTitle": article.title, "thumb": f"/profile/c_360/{cover}.jpg"}

    async def listing(self, request):
        form = await request.post()
        current, size = int(form["current"]), min(int(form["size"]), 20)
        records = [self.row(a) for a in self.articles[(current - 1) * size :][:size]]
        return reply({"code": "00000", "body": {"records": records, "pages": -(-len(self.articles) // size)}})

    async def info(self, request):
        article = self.find(self.by_id, (await request.post()).get("infoId"))
        blocks = weave(
            article,
            lambda text: {"type": "paragraph", "data": {"text": text}},
            lambda p: {
                "type": "image",
                "data": {"file": {"url": f"/profile/c_600/{p.key}.jpg", "raw": f"/profile/upload/{p.key}.jpg"}},
            },
        )
        files = [{"resourceId": r.key, "originalName": r.filename} for r in article.reports]
        if article.id < 900_000 - 41 * 37:
            blocks, files = blocks + [{"type": "attaches", "data": {"file": file}} for file in files], []
        body = self.row(article) | {
            "createBy": "admin",
            "penName": article.author,
            "issueTime": f"{article.published.astimezone(BEIJING):%Y%m%d%H%M%S}",
            "infoContent": json.dumps({"blocks": blocks, "version": "2.28.2"}, ensure_ascii=False),
            "annexList": files,
            "nearby": [self.row(a) for a in self.related(article)],
        }
        return reply({"code": "00000", "body": body})

    async def download(self, request):
        return self.pdf(request.query.get("resource"))
