"""A Chinese government site: tabs and a year selector, form posts answered as text/html, and bodies in a frame."""

from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from aiohttp import web
from base import reply
from kit import BEIJING, Publication, body_html, html

PER_PAGE = 8
COLUMNS = {"tzgg": "通知公告", "zcjd": "政策解读", "gzdt": "工作动态"}
NEWEST = datetime(2026, 11, 30, 18, tzinfo=UTC)


def spread_over_years(article):
    return replace(article, published=(NEWEST - (NEWEST - article.published) * 80).astimezone(BEIJING))


def column(article):
    return list(COLUMNS)[article.id % len(COLUMNS)]


class Bureau(Publication):
    lang, name, zone_known = "zh", "临川市发展研究局", False
    app, app_path = Path(__file__).with_suffix(".js"), "/script/common.js"
    style = "#lm li{display:inline-block;padding:8px;cursor:pointer}.on{color:red}iframe{width:100%;height:900px}"
    layout = """<table width="100%"><tr><td><img src="/m/small/logo.jpg" height="60"></td><td><a href="/">网站首页</a>
        </td></tr></table><div class="wrap">{main}</div><center>版权所有：临川市发展研究局</center>"""

    def __init__(self, articles, origin):
        super().__init__([spread_over_years(a) for a in articles], origin)

    def path(self, article):
        return f"/art/{column(article)}/t{article.published:%Y%m%d}_{article.id}.shtml"

    def routes(self):
        return [
            web.get("/", self.home),
            web.post("/module/list.do", self.listing),
            web.get(r"/art/{column}/t{day:\d+}_{id}.shtml", self.notice),
            web.get("/zw/{slug}/index.htm", self.body),
            web.get("/module/down.jsp", self.download),
            self.picture_route("/zw/{slug}/W0{key}.jpg", {"": "full"}),
        ]

    async def home(self, request):
        tabs = "".join(f'<li data-lm="{code}">{label}</li>' for code, label in COLUMNS.items())
        years = sorted({a.published.year for a in self.articles}, reverse=True)
        options = "".join(f'<option value="{year}">{year}年</option>' for year in years)
        return self.page(
            f'<ul id="lm">{tabs}</ul>年份：<select id="nf">{options}</select><ul id="lb"></ul><div id="fy"></div>'
        )

    async def listing(self, request):
        form = await request.post()
        found = [a for a in self.articles if (column(a), str(a.published.year)) == (form.get("lm"), form.get("nf"))]
        end = int(form.get("dqy", 1)) * PER_PAGE
        rows = [
            {"DOCTITLE": a.title, "DOCPUBURL": f".{self.path(a)}", "DOCRELTIME": f"{a.published:%Y-%m-%d}"}
            for a in found[end - PER_PAGE : end]
        ]
        return reply({"ZYS": str(-(-len(found) // PER_PAGE)), "DATAS": rows}, "text/html")

    async def notice(self, request):
        article = self.requested(request)
        files = "".join(
            f'<div>附件：<a href="/module/down.jsp?fid={r.key}">{r.filename}</a></div>' for r in article.reports
        )
        return self.page(
            f'<div class="dqwz">当前位置：首页 &gt; {COLUMNS[column(article)]}</div><h2>{article.title}</h2>'
            f'<div class="xx">发布时间：{article.published:%Y-%m-%d %H:%M}　作者：{article.author}　来源：办公室</div>'
            f'<iframe src="/zw/{article.slug}/index.htm" frameborder="0"></iframe>{files}',
            article.title,
        )

    async def body(self, request):
        text = body_html(self.requested(request), lambda p: f'<p><img src="./W0{p.key}.jpg" width="600"></p>')
        return html(f'<html><head><title>正文</title></head><body><div id="zoom">{text}</div></body></html>')

    async def download(self, request):
        return self.pdf(request.query.get("fid"))
