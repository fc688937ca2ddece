"""No API: state is JSON in an attribute, as Inertia writes it; weekly sitemaps; older essays have plates at the end."""

import json
from email.utils import format_datetime
from html import escape
from pathlib import Path

from aiohttp import web
from kit import Publication, all_pictures


class Meridian(Publication):
    name, app, app_path = "Meridian Review", Path(__file__).with_suffix(".js"), "/build/app-Cq81x.js"
    robots = Publication.robots + "Sitemap: {origin}/maps/all.xml\n"
    style = "figure img{width:600px}"
    layout = '<header><a href="/">Meridian Review</a></header>{main}<footer>This site sets no cookies.</footer>'

    def path(self, article):
        return f"/essays/{article.slug}"

    def routes(self):
        return [
            web.get("/", self.home),
            web.get("/essays/{slug}", self.essay),
            web.get("/maps/all.xml", self.index),
            web.get("/maps/essays-{week}.xml", self.week),
            web.get("/media-library/{key}/download", self.serve_pdf),
            self.picture_route("/storage/{key}/photo.jpg", {"": "full"}),
            self.picture_route("/storage/{key}/conversions/photo-{size}.jpg", {"large": "medium", "thumb": "small"}),
        ]

    def mount(self, request, component, props):
        state = {"component": component, "props": {"auth": {"user": None}, **props}, "url": request.path}
        return self.page(f'<div id="app" data-page="{escape(json.dumps(state))}"></div>')

    def links(self, articles):
        return [{"handle": a.slug, "heading": a.title, "standfirst": a.paragraphs[0][:90]} for a in articles]

    def media(self, key):
        conversions = {size: f"/storage/{key}/conversions/photo-{size}.jpg" for size in ("large", "thumb")}
        return {"mime_type": "image/jpeg", "conversions": conversions, "original_url": f"/storage/{key}/photo.jpg"}

    async def home(self, request):
        return self.mount(request, "Home", {"recent": self.links(self.articles[:15])})

    async def essay(self, request):
        article = self.requested(request)
        media = [self.media(p.key) for p in all_pictures(article)]
        old = article.id < 900_000 - 58 * 37
        sections = [
            {"prose": f"<p>{text}</p>", "illustration": media[n] if not old and n < len(media) else None}
            for n, text in enumerate(article.paragraphs)
        ]
        essay = {
            "heading": article.title,
            "contributor": {"display_name": article.author, "portrait": self.media("portrait")},
            "released": format_datetime(article.published),
            "sections": sections,
            "plates": media if old else media[len(sections) :],
            "papers": [{"uuid": r.key, "file_name": r.filename} for r in article.reports],
        }
        return self.mount(request, "Essays/Show", {"more": self.links(self.related(article)), "essay": {"data": essay}})

    def xml(self, root, entry, paths):
        entries = "".join(f"<{entry}><loc>{self.origin}{path}</loc></{entry}>" for path in paths)
        text = f'<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'
        return web.Response(text=text, content_type="text/xml")

    async def index(self, request):
        weeks = sorted({f"{a.published:%G-w%V}" for a in self.articles})
        return self.xml("sitemapindex", "sitemap", [f"/maps/essays-{week}.xml" for week in weeks])

    async def week(self, request):
        found = [a for a in self.articles if f"{a.published:%G-w%V}" == request.match_info["week"]]
        return self.xml("urlset", "url", [self.path(a) for a in reversed(found)])
