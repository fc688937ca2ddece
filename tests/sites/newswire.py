"""Chinese news flashes with no pages: JSONP, last-item keys, relative times, and adverts among the rows."""

import json
from dataclasses import replace
from pathlib import Path

from aiohttp import web
from content import Picture
from kit import Publication, all_pictures

PER_PAGE = 15


def as_flash(article, bare):
    """A flash is known by its first file, so each has one kind of file. A bare one takes the list's URL."""
    pictures = all_pictures(article)[:3] or [Picture(f"{article.id:016x}", "图1")]
    reports = [] if bare else article.reports
    pictures = [] if bare or reports else pictures
    return replace(article, paragraphs=article.paragraphs[:2], pictures=pictures, gallery=[], reports=reports)


class Newswire(Publication):
    lang, name = "zh", "潮汐快讯"
    app, app_path = Path(__file__).with_suffix(".js"), "/js/live.min.js"
    style = ".kx{border-left:2px solid #c33;padding:8px 16px}.kx img{width:160px;height:107px;margin:2px}"
    layout = """<div class="top"><b>潮汐快讯</b> 7×24小时滚动播报 <a href="/account/login">登录</a></div>
        <div id="live"></div><div id="tail">正在加载…</div><div class="bottom">版权所有 潮汐快讯</div>"""

    def __init__(self, articles, origin):
        super().__init__([as_flash(a, a is articles[-1]) for a in articles], origin)

    def path(self, article):
        if article.reports:
            return f"/fj/{article.reports[0].key}.pdf"
        return f"/m/full/{article.pictures[0].key}.jpg" if article.pictures else "/"

    def expected(self):
        return [record | {"authors": None} for record in super().expected()]

    def routes(self):
        return [
            web.get("/", self.serve_shell),
            web.get("/roll/get", self.roll),
            web.get("/fj/{key}.pdf", self.serve_pdf),
        ]

    def row(self, article):
        return {
            "seq": article.id,
            "lx": 1,
            "bt": article.title,
            "nr": "\n".join(article.paragraphs),
            "sj": str(int(article.published.timestamp())),
            "tp": [{"s": self.picture_url(p.key, "small"), "b": self.picture_url(p.key)} for p in article.pictures],
            "fj": self.path(article) if article.reports else "",
        }

    async def roll(self, request):
        rows = [self.row(a) for a in self.after(request.query.get("last_seq"), PER_PAGE)]
        if len(rows) > 4:
            banner = self.picture_url("c0ffee", "medium")
            advert = {"seq": 0, "lx": 9, "bt": "热门理财 开户有礼", "nr": "", "tp": [{"s": banner, "b": banner}]}
            rows.insert(3, advert | {"tz": "/account/open"})
        payload = json.dumps({"errno": 0, "result": {"rows": rows}})
        callback = request.query.get("cb", "callback")
        return web.Response(text=f"try{{{callback}({payload});}}catch(e){{}}", content_type="application/javascript")
