"""A corporate newsroom: one year at a time, JSON inside a JSON string, .NET dates, and a media kit."""

import json
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from aiohttp import web
from base import reply
from kit import Publication, all_pictures

PER_PAGE = 10


def wrapped(data):
    return reply({"d": json.dumps(data)})


class Pressroom(Publication):
    name = "Norvane Group"
    app, app_path = Path(__file__).with_suffix(".js"), "/files/js/widgets.min.js"
    style = ".module_item{padding:12px}.module_asset img{width:240px}"
    layout = """<div class="pane--header"><a href="/">Newsroom</a> <a href="/company/default.aspx">Who we are</a></div>
        <div class="pane--content">{main}</div><div class="pane--right"><h3>Email alerts</h3><input type="email">
        <button>Sign up</button></div><div class="pane--footer">© Norvane Group. Our policy on cookies.</div>"""

    def __init__(self, articles, origin):
        dated = [replace(a, published=a.published - timedelta(days=(900_000 - a.id) // 4)) for a in articles]
        super().__init__(dated, origin)

    def path(self, article):
        return f"/news/news-details/{article.published.year}/{article.slug}/default.aspx"

    def expected(self):
        return [record | {"authors": None} for record in super().expected()]

    def routes(self):
        return [
            web.get("/", self.home),
            web.get("/company/default.aspx", self.company),
            web.get("/news/news-details/{year}/{slug}/default.aspx", self.release_page),
            web.get("/feed/Releases.asmx/GetYears", self.years),
            web.get("/feed/Releases.asmx/GetList", self.releases),
            web.get("/feed/Releases.asmx/GetItem", self.release),
            web.get("/files/doc_news/{key}.pdf", self.serve_pdf),
        ]

    def summary(self, article):
        date = f"/Date({int(article.published.timestamp() * 1000)})/"
        return {"Headline": article.title, "ReleaseDate": date, "LinkToDetailPage": self.path(article)}

    async def home(self, request):
        return self.page('<h1>News releases</h1><label>Year <select id="year"></select></label><div id="list"></div>')

    async def company(self, request):
        return self.page("<h1>Who we are</h1><p>Norvane makes pumps and valves in eleven countries.</p>", "Who we are")

    async def release_page(self, request):
        article = self.requested(request)
        return self.page(f'<div id="release" data-revision="{article.id * 3 + 11}"></div>', "News details")

    async def years(self, request):
        return wrapped(sorted({a.published.year for a in self.articles}, reverse=True))

    async def releases(self, request):
        found = [a for a in self.articles if str(a.published.year) == request.query.get("year")]
        start = int(request.query.get("pageNumber", 0)) * PER_PAGE
        return wrapped({"Items": [self.summary(a) for a in found[start : start + PER_PAGE]], "Count": len(found)})

    async def release(self, request):
        article = self.find(self.by_id, str((int(request.query["revision"]) - 11) // 3))
        media = [
            {"Title": p.alt, "ThumbnailPath": self.picture_url(p.key, "small"), "SourceUrl": self.picture_url(p.key)}
            for p in all_pictures(article)
        ]
        details = {
            "Body": "".join(f'<p class="bwalignl">{text}</p>' for text in article.paragraphs),
            "MediaCollection": media,
            "DocumentPath": "".join(f"/files/doc_news/{r.key}.pdf" for r in article.reports),
        }
        return wrapped(self.summary(article) | details)
