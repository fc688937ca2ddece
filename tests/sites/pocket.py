"""A Chinese mobile news app in Vue: a time cursor, a pinned story, bodies keyed by id with picture markers."""

from pathlib import Path

from aiohttp import web
from base import Site, reply
from kit import BEIJING, CLIENT_KIT, Publication, all_pictures, body_html

PER_PAGE = 10


class Pocket(Publication):
    lang, name, library, zone_known = "zh", "掌上江城", "vue", False
    app, app_path = Path(__file__).with_suffix(".js"), "/h5/js/chunk-main.91d3.js"
    style = """body{max-width:480px}.cell{height:96px}.cell img{height:70px;float:right}.txt img{width:100%}
        .folded{max-height:500px;overflow:hidden}"""
    layout = """<div class="bar"><a href="/">掌上江城</a> <a href="/account/app">打开APP</a></div><div id="app"></div>
        <div id="tail">版权所有 掌上江城</div>"""

    def bundle(self):
        return CLIENT_KIT.read_bytes() + Site.bundle(self)

    def path(self, article):
        return f"/h5/doc/JC{article.id}.html"

    def routes(self):
        return [
            web.get("/", self.serve_shell),
            web.get("/h5/doc/JC{id}.html", self.serve_shell),
            web.get("/nc/feed", self.feed),
            web.get("/nc/doc/JC{id}/full.html", self.document),
            web.get("/nc/tie/JC{id}", self.comments),
            web.get("/nc/annex/{key}", self.serve_pdf),
            self.picture_route("/img/{key}.jpg{size:.*}", {"": "full", "!w600": "medium"}),
        ]

    def cell(self, article):
        return {"skipType": "doc", "docid": f"JC{article.id}", "title": article.title, "img": self.cover_url(article)}

    async def feed(self, request):
        before = int(request.query.get("max_hot_time", 0))
        older = [a for a in self.articles if not before or a.published.timestamp() < before]
        page = older[:PER_PAGE]
        cells = [self.cell(a) for a in page]
        advert = {"skipType": "ad", "docid": "", "title": "热门楼盘 限时认购", "img": self.picture_url("ad", "small")}
        cells.insert(4, advert)
        if not before:
            cells[:0] = [self.cell(a) | {"top": 1} for a in self.articles[26:27]]
        cursor = {"max_hot_time": int(page[-1].published.timestamp()) if page else 0}
        return reply({"message": "success", "has_more": len(older) > PER_PAGE, "data": cells, "next": cursor})

    async def document(self, request):
        article = self.requested(request)
        markers = {p: f"<!--IMG#{n}-->" for n, p in enumerate(all_pictures(article))}
        document = self.cell(article) | {
            "body": body_html(article, markers.get),
            "imgs": [{"ref": marker, "src": f"/img/{p.key}.jpg", "alt": p.alt} for p, marker in markers.items()],
            "ptime": f"{article.published.astimezone(BEIJING):%Y-%m-%d %H:%M:%S}",
            "reporter": article.author,
            "ec": "周敏",
            "annex": [{"name": r.filename, "link": f"/nc/annex/{r.key}"} for r in article.reports],
            "relative_sys": [self.cell(a) for a in self.related(article)],
        }
        return reply({document["docid"]: document}, "text/plain")

    async def comments(self, request):
        return reply({"posts": [{"nick": "江城网友", "content": "希望后续还有跟踪报道，看看到底落实得怎么样。"}]})
