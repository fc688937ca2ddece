"""Gatsby's page data behind a consent dialog; the list stops at 20, and the sitemap has the rest."""

from pathlib import Path

from aiohttp import web
from base import PAGE_SIZE, reply
from kit import Ledger, body_html, weave
from sites import Embedded


class Evergreen(Ledger, Embedded):
    app = Path(__file__).with_suffix(".js")

    def routes(self):
        return [
            web.get("/", self.serve_shell),
            web.get("/story/{slug}", self.serve_shell),
            web.get("/page-data/index/page-data.json", self.listing),
            web.get("/page-data/story/{slug}/page-data.json", self.post),
            web.get("/sitemap-index.xml", self.sitemap_index),
            web.get("/sitemap-{part}.xml.gz", self.sitemap),
            web.get("/static/{key}.pdf", self.serve_pdf),
        ]

    def data(self, kind, data):
        return reply({"componentChunkName": f"component---src-{kind}-js", "result": {"data": data, "pageContext": {}}})

    def figure(self, picture):
        small, medium, full = (self.picture_url(picture.key, size) for size in ("small", "medium", "full"))
        source = f'<source srcset="{medium} 600w, {full} 1200w, {small} 360w" sizes="600px">'
        return f'<figure><picture>{source}<img src="{small}" alt="{picture.alt}"></picture></figure>'

    async def listing(self, request):
        return self.data("index", {"allPost": {"nodes": [self.card(a) for a in self.articles[:PAGE_SIZE]]}})

    async def post(self, request):
        article = self.requested(request)
        old = (900_000 - article.id) // 37 >= 55
        markdown = "\n\n".join(weave(article, str, lambda p: f"![{p.alt}](../m/full/{p.key}.jpg)"))
        front = {
            "lastmod": "2026-12-02T09:00:00.000Z",
            "date": article.published.isoformat(),
            "title": article.title,
            "author": article.author,
            "socialImage": self.picture_url("50c1a1"),
            "downloads": [{"publicURL": f"/static/{r.key}.pdf"} for r in article.reports],
        }
        post = {
            "frontmatter": front,
            "html": f"<p>{article.paragraphs[0]}</p>" if old else body_html(article, self.figure),
        }
        return self.data("post", {"post": post | {"legacy": {"body": markdown} if old else None}})
