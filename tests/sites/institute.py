"""A think tank: a hosted search with its parameters in a string, Markdown bodies, and older papers kept as HTML."""

import json
from pathlib import Path
from urllib.parse import parse_qsl

from aiohttp import web
from base import reply
from kit import Publication, body_html, weave

SEARCH_KEY = "5d0c8e71b3a94f26"
MIGRATED = 58  # only the newest papers were moved to the new editor


class Institute(Publication):
    name, coauthored = "Halden Institute", True
    app, app_path = Path(__file__).with_suffix(".js"), "/assets/index-Bq7x2LmA.js"
    style = ".ais-Hits-item{padding:12px}.prose img{width:600px}"
    layout = """<nav><a href="/">Publications</a> <a href="/experts">Experts</a> <a href="/account/give">Donate</a>
        </nav><main>{main}</main><footer><h3>Get the Friday briefing</h3><input type="email">
        We use cookies.</footer>"""

    def path(self, article):
        return f"/publications/{['commentary', 'policy-brief'][article.id % 2]}/{article.slug}"

    def routes(self):
        return [
            web.get("/", self.serve_shell),
            web.get("/experts", self.experts),
            web.get("/publications/{kind}/{slug}", self.serve_shell),
            web.post("/1/indexes/all/queries", self.search),
            web.get("/cms/api/publications", self.publication),
            web.get("/cms/uploads/{key}.pdf", self.serve_pdf),
        ]

    def shell(self, head=""):
        return super().shell(f'<meta name="search-key" content="{SEARCH_KEY}">')

    def hit(self, article):
        return {
            "objectID": f"publication-{article.id}",
            "name": article.title,
            "permalink": self.path(article),
            "content": " ".join(article.paragraphs)[:500],
        }

    def person(self, name):
        biography = f"{name} is a senior fellow who works on trade, infrastructure and public finance."
        return {"id": self.author_number(name), "attributes": {"fullName": name, "bio": biography}}

    async def experts(self, request):
        names = sorted({a.author for a in self.articles})
        return self.page("<h1>Experts</h1>" + "".join(f"<h3>{name}</h3>Senior fellow" for name in names), "Experts")

    async def search(self, request):
        if request.query.get("x-search-key") != SEARCH_KEY:
            raise web.HTTPForbidden
        results = []
        for query in json.loads(await request.text())["requests"]:
            asked = dict(parse_qsl(query["params"]))
            page, size = int(asked.get("page", 0)), int(asked["hitsPerPage"])
            hits = [self.hit(a) for a in self.articles[page * size :][:size]]
            results.append({"hits": hits, "page": page, "nbPages": -(-len(self.articles) // size)})
        return reply({"results": results})

    async def publication(self, request):
        article = self.find(self.by_slug, request.query.get("filters[slug][$eq]"))
        markdown = "\n\n".join(weave(article, str, lambda p: f"![{p.alt}]({self.picture_url(p.key)})"))
        legacy = body_html(article, lambda p: f'<img src="{self.picture_url(p.key)}" alt="{p.alt}">')
        migrated = self.position[article.id] < MIGRATED
        files = [{"attributes": {"ext": ".pdf", "url": f"/cms/uploads/{r.key}.pdf"}} for r in article.reports]
        attributes = {
            "title": article.title,
            "createdAt": "2026-12-01T07:30:00.000Z",
            "publishedAt": f"{article.published:%Y-%m-%dT%H:%M:%S}.000Z",
            "body": markdown if migrated else None,
            "importedHtml": None if migrated else legacy,
            "experts": {"data": [self.person(name) for name in self.authors(article)]},
            "download": {"data": files[0] if files else None},
        }
        return reply({"data": [{"id": article.id, "attributes": attributes}], "meta": {"pagination": {"total": 1}}})
