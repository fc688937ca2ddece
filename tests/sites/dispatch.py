"""A wire service in React: sections, JSON inside the query string, stories in a script, and a rare slideshow."""

import json
from pathlib import Path

from aiohttp import web
from base import Site, reply
from kit import CLIENT_KIT, Publication

SECTIONS = ["world", "business", "markets"]


class Dispatch(Publication):
    name, coauthored, library = "Meridian Wire", True, "react"
    app, app_path = Path(__file__).with_suffix(".js"), "/pf/dist/engine/default.js"
    style = "li{min-height:70px}li img{height:60px}figure img{width:600px}nav a{margin:8px}"
    layout = """<header><nav><a href="/">Meridian Wire</a><a href="/world/">World</a><a href="/business/">Business</a>
        <a href="/markets/">Markets</a><a href="/account/register">Register</a></nav></header><div id="app"></div>
        <footer><a href="/info/about/">About us</a> <button>Manage cookies</button></footer>"""

    def bundle(self):
        return CLIENT_KIT.read_bytes() + Site.bundle(self)

    def path(self, article):
        return f"/{SECTIONS[article.id % 3]}/{article.slug}-{article.published:%Y-%m-%d}/"

    def routes(self):
        return [
            web.get("/", self.serve_shell),
            web.get("/{section:world|business|markets}/", self.serve_shell),
            web.get(r"/{section}/{slug}-{day:\d{4}-\d\d-\d\d}/", self.story),
            web.get("/info/about/", self.about),
            web.get("/pf/api/v3/fetch/{source}", self.feed),
            web.post("/b/collect", self.beacon),
            web.get("/graphics/{key}.pdf", self.serve_pdf),
            self.picture_route("/resizer/v2/{key}.jpg", {"1200": "full", "600": "medium", "360": "small"}),
        ]

    def card(self, article):
        return {"canonical_url": self.path(article), "basic_headline": article.title, "thumb": self.cover_url(article)}

    def image(self, picture):
        return {"type": "image", "alt_text": picture.alt, "resizer_url": f"/resizer/v2/{picture.key}.jpg"}

    async def about(self, request):
        return self.page("", "About us", '<meta name="page-type" content="about">')

    async def beacon(self, request):
        return web.Response(status=204)

    async def feed(self, request):
        if request.match_info["source"] == "most-read":
            return reply({"result": {"articles": [self.card(a) for a in self.articles[2:30:6]]}})
        query = json.loads(request.query["query"])
        found = [a for a in self.articles if self.path(a).startswith(query["section_id"])]
        start, size = query.get("offset", 0), min(query.get("size", 9), 20)
        cards = [self.card(a) for a in found[start : start + size]]
        return reply({"statusCode": 200, "result": {"pagination": {"total_size": len(found)}, "articles": cards}})

    async def story(self, request):
        article = self.requested(request)
        elements = [{"type": "paragraph", "content": text} for text in article.paragraphs]
        for n, picture in enumerate(article.pictures):
            elements.insert(2 * n + 1, self.image(picture))
        if article.gallery:
            elements.append({"type": "gallery", "content_elements": [self.image(p) for p in article.gallery]})
        elements += [{"type": "document", "url": f"/graphics/{r.key}.pdf"} for r in article.reports]
        content = self.card(article) | {
            "description": article.paragraphs[0][:120],
            "updated_time": "2026-12-01T09:12:44Z",
            "display_time": f"{article.published:%Y-%m-%dT%H:%M:%SZ}",
            "credits": {"by": [{"name": name, "role": "Correspondent"} for name in self.authors(article)]},
            "content_elements": elements,
        }
        script = f'window.Engine=window.Engine||{{}};Engine.deployment="214";Engine.content={json.dumps(content)};'
        return self.page("", article.title, f"<script>{script}</script>")
