"""A Chinese evening paper of static files: lists are scripts of JS literals, and pictures are slides shown singly."""

from pathlib import Path

from aiohttp import web
from kit import BEIJING, Publication, all_pictures

PER_FILE = 18


class Evening(Publication):
    lang, name, zone_known = "zh", "临川晚报网", False
    app, app_path = Path(__file__).with_suffix(".js"), "/images/2021/common.js"
    style = ".xw{height:80px}#bigPic{width:600px;height:400px}.fr{float:right;width:240px}.fl{width:720px}"
    layout = """<div class="logo"><a href="/"><img src="/m/small/masthead.jpg" height="50" alt="临川晚报网"></a>
        <a href="/account/baoliao">我要爆料</a></div><div class="fr"><img src="/m/small/c0ffee.jpg" width="240">
        <h4>热门排行</h4><ul id="top"></ul></div><div class="fl">{main}</div><p class="bq">版权所有 临川晚报社</p>"""

    def path(self, article):
        return f"/system/{article.published.astimezone(BEIJING):%Y/%m/%d}/0{article.id}.shtml"

    def routes(self):
        return [
            web.get("/", self.home),
            web.get("/roll/data_{number}.js", self.roll),
            web.get("/roll/top.js", self.top),
            web.get("/system/{year}/{month}/{day}/0{id}.shtml", self.story),
            web.get("/att/0/{key}.pdf", self.serve_pdf),
            self.picture_route("/pic/0/{key}_{size}.jpg", {"o": "full", "b": "medium"}),
        ]

    def script(self, name, articles, extra=""):
        rows = "".join(
            f"{{bt:'{a.title}',lj:'{self.path(a)}',sj:'{a.published.astimezone(BEIJING):%m-%d %H:%M}'}},\n"
            for a in articles
        )
        return web.Response(text=f"var {name} = [\n{rows}];{extra}", content_type="application/x-javascript")

    async def home(self, request):
        return self.page('<h2>滚动新闻</h2><div id="roll"></div><div id="loading">正在加载…</div>')

    async def roll(self, request):
        found = self.articles[(int(request.match_info["number"]) - 1) * PER_FILE :][:PER_FILE]
        if not found:
            raise web.HTTPNotFound
        return self.script("rollData", found, f"\nvar rollPages = {-(-len(self.articles) // PER_FILE)};")

    async def top(self, request):
        return self.script("topData", self.articles[3:9])

    async def story(self, request):
        article = self.requested(request)
        slides = ",".join(
            f"{{note:'{p.alt}',big:'/pic/0/{p.key}_b.jpg',yuan:'/pic/0/{p.key}_o.jpg'}}" for p in all_pictures(article)
        )
        text = "".join(f"<p>\u3000\u3000{p}</p>" for p in article.paragraphs)
        files = "".join(f'<p><a href="/att/0/{r.key}.pdf">点击查看全文附件</a></p>' for r in article.reports)
        return self.page(
            f"""<h1>{article.title}</h1><div class="ly">{article.published.astimezone(BEIJING):%Y年%m月%d日 %H:%M}
            来源：临川晚报 记者：{article.author}</div><div id="slides"></div><div class="zw">{text}</div>{files}
            <div class="bj">（责任编辑：周敏）</div><script>var photoList = [{slides}];</script>""",
            article.title,
        )
