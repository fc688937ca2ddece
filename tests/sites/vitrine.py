"""A museum collection in React: a search index continued by sort values, and pictures in a IIIF manifest."""

from pathlib import Path

from aiohttp import web
from base import Site, reply
from kit import CLIENT_KIT, Publication, all_pictures


class Vitrine(Publication):
    name, library = "Aldermoor Museum", "react"
    app, app_path = Path(__file__).with_suffix(".js"), "/build/collection-4f1a9c.js"
    style = ".hit{display:inline-block;width:30%;height:220px}.hit img{width:200px;display:block}"
    layout = """<header><a href="/">Aldermoor Museum: the collection</a> <a href="/visit">Visit</a>
        <a href="/account/join">Become a member</a></header><main id="root">{main}</main>
        <footer>Open daily, 10 to 5. <button>Settings for cookies</button></footer>"""

    def bundle(self):
        return CLIENT_KIT.read_bytes() + Site.bundle(self)

    def use_cdn(self, origin):
        self.picture_origin = origin

    def path(self, article):
        return f"/collection/object/O{article.id}/{article.slug}"

    def routes(self):
        sizes = {"max": "full", "600,": "medium", "360,": "small"}
        return [
            web.get("/", self.serve_shell),
            web.get("/visit", self.visit),
            web.get("/collection/object/O{id}/{slug}", self.serve_shell),
            web.post("/api/objects/_search", self.search),
            web.get("/api/objects/O{id}", self.record),
            web.get("/iiif/presentation/{slug}/manifest.json", self.manifest),
            web.get("/library/{key}", self.serve_pdf),
            self.picture_route("/iiif/3/{key}/full/{size}/0/default.jpg", sizes),
        ]

    def hit(self, article):
        source = {"primaryTitle": article.title, "urlName": article.slug, "preview": self.cover_url(article)}
        return {"_id": f"O{article.id}", "_source": source, "sort": [int(article.published.timestamp()), article.id]}

    async def visit(self, request):
        return self.page("<h1>Plan your visit</h1><p>Entry is free, and all floors have lifts.</p>", "Visit")

    async def search(self, request):
        query = await request.json()
        last = str(query["search_after"][1]) if query.get("search_after") else None
        hits = [self.hit(a) for a in self.after(last, min(query.get("size", 10), 48))]
        return reply({"took": 4, "hits": {"total": {"value": len(self.articles), "relation": "eq"}, "hits": hits}})

    async def record(self, request):
        article = self.requested(request)
        manifest = f"/iiif/presentation/{article.slug}/manifest.json" if all_pictures(article) else None
        entry = {"text": "\n\n".join(article.paragraphs), "writtenBy": article.author}
        return reply(
            {
                "titles": [{"type": "preferred", "value": article.title}],
                "production": {"maker": "Unknown workshop", "earliest": "1880-01-01"},
                "catalogueEntry": entry | {"issued": article.published.isoformat()},
                "resources": [{"label": "Conservation report", "href": f"/library/{r.key}"} for r in article.reports],
                "manifest": manifest,
                "seeAlso": [self.hit(a) for a in self.related(article)],
            }
        )

    async def manifest(self, request):
        canvases = [
            {"type": "Canvas", "label": {"en": [p.alt]}, "service": [{"id": f"{self.picture_origin}/iiif/3/{p.key}"}]}
            for p in all_pictures(self.requested(request))
        ]
        return reply({"type": "Manifest", "items": canvases}, "application/ld+json")
