"""Server-rendered GB18030; a pager written by script; lines split by <br>; older pages keep the previous template."""

from pathlib import Path

from aiohttp import web
from kit import BEIJING, Publication, weave

PER_PAGE = 15


class Prefecture(Publication):
    lang, name, zone_known = "zh", "临江产业信息网", False
    app, app_path = Path(__file__).with_suffix(".js"), "/images/page.js"

    def path(self, article):
        day = article.published.astimezone(BEIJING)
        return f"/cydt/{day:%Y%m}/t{day:%Y%m%d}_{article.id}.shtml"

    def routes(self):
        return [
            web.get("/", self.home),
            web.get("/cydt/", self.listing),
            web.get(r"/cydt/index_{page:\d+}.shtml", self.listing),
            web.get(r"/cydt/{month}/t{day:\d+}_{id:\d+}.shtml", self.story),
            web.get("/system/downfile.jsp", self.download),
            self.picture_route(r"/cydt/{month}/W0{key:[0-9a-f]+}{size:(?:_\d+)?}.jpg", {"": "full", "_600": "medium"}),
        ]

    def document(self, title, main):
        text = (
            '<!DOCTYPE html><html><head><meta http-equiv="Content-Type" content="text/html; charset=gb18030">'
            f'<title>{title}--{self.name}</title><script src="{self.app_path}"></script></head><body>'
            '<div class="top"><img src="/m/small/logo.jpg" height="50">'
            '<a href="/">网站首页</a> <a href="/cydt/">产业动态</a>'
            f' <a href="/account/login">用户登录</a></div>{main}'
            f'<div class="bot">版权所有：{self.name}</div></body></html>'
        )
        return web.Response(body=text.encode("gb18030"), headers={"Content-Type": "text/html"})

    def rows(self, articles, base):
        rows = "".join(
            f'<li><a href="{base}{self.path(a)[6:]}" target="_blank">{a.title}</a>'
            f"<span>[{a.published.astimezone(BEIJING):%m-%d}]</span></li>"
            for a in articles
        )
        return f'<ul class="lb">{rows}</ul>'

    async def home(self, request):
        return self.document("首页", f'{self.rows(self.articles[:8], "./cydt/")}<a href="./cydt/">更多&gt;&gt;</a>')

    async def listing(self, request):
        page, pages = int(request.match_info.get("page", 0)), -(-len(self.articles) // PER_PAGE)
        if page >= pages:
            raise web.HTTPNotFound
        pager = f'<div class="fy"><script>createPageHTML({pages}, {page}, "index", "shtml");</script></div>'
        return self.document("产业动态", self.rows(self.articles[page * PER_PAGE :][:PER_PAGE], "./") + pager)

    async def story(self, request):
        article = self.requested(request)
        local = article.published.astimezone(BEIJING)
        files = "".join(
            f'<div class="fj">附件：<a href="/system/downfile.jsp?classid=0&amp;fileid={r.key}">{r.filename}</a></div>'
            for r in article.reports
        )
        if article.id < 900_000 - 62 * 37:
            parts = weave(article, "　　{}<br><br>".format, lambda p: f'<center><img src="./W0{p.key}.jpg"></center>')
            main = (
                f'<table width="900"><tr><td class="bt" align="center"><b>{article.title}</b></td></tr>'
                f'<tr><td class="hui">发布时间：{local:%Y/%m/%d %H:%M}　作者：{article.author}</td></tr>'
                f'<tr><td><font id="Zoom">{"".join(parts)}</font>{files}</td></tr></table>'
            )
        else:
            parts = weave(
                article,
                '<div style="text-indent:2em">{}</div>'.format,
                lambda p: f'<div><img src="./W0{p.key}_600.jpg" zoomfile="./W0{p.key}.jpg" onclick="zoom(this)"></div>',
            )
            main = (
                f'<div class="xl"><h2>{article.title}</h2><div class="ly">'
                f"<span>发布时间：{local:%Y-%m-%d %H:%M}</span> "
                f"<span>来源：本网</span> <span>作者：{article.author}</span></div>"
                f'<div class="TRS_Editor">{"".join(parts)}</div>{files}</div>'
            )
        related = f'<div class="xg"><h3>相关阅读</h3>{self.rows(self.related(article), "../")}</div>'
        return self.document(article.title, main + related)

    async def download(self, request):
        return self.pdf(request.query.get("fileid"))
