"""A magazine in React: persisted GraphQL queries by GET, picture ids in a template, and a rare photo essay."""

import json
from base64 import b64decode, b64encode
from pathlib import Path

from aiohttp import web
from base import Site, reply
from kit import CLIENT_KIT, Publication

PER_PAGE = 16


class Quarterly(Publication):
    name, library, coauthored = "Meridian Quarterly", "react", True
    app, app_path = Path(__file__).with_suffix(".js"), "/dist/client.a81f.js"
    style = ".css-1x9{height:110px}figure img{width:600px}"
    layout = """<header><a href="/">Meridian Quarterly</a> <a href="/account/subscribe">Subscribe</a></header>
        <div id="mount"></div><footer>Manage cookies · Masthead · Reprints</footer>"""

    def use_cdn(self, origin):
        self.picture_origin = origin

    def bundle(self):
        return CLIENT_KIT.read_bytes() + Site.bundle(self)

    def shell(self, head=""):
        return self.page(head=f'<script>window.ENV = {{imageHost: "{self.picture_origin}"}}</script>')

    def path(self, article):
        return f"/ideas/{article.published:%Y/%m}/{article.slug}/"

    def routes(self):
        return [
            web.get("/", self.serve_shell),
            web.get("/ideas/{year}/{month}/{slug}/", self.serve_shell),
            web.get("/gql", self.query),
            web.get("/documents/{key}/original", self.serve_pdf),
            self.picture_route("/photos/{key}/{size}/image.jpg", {"w_1200": "full", "w_600": "medium"}),
        ]

    def promo(self, article):
        return {"hed": article.title, "dek": article.paragraphs[0][:70] + "…", "uri": self.path(article)}

    def river(self, variables):
        found = self.after(b64decode(variables.get("from") or "").decode().removeprefix("piece:"), PER_PAGE)
        more = found and found[-1] is not self.articles[-1]
        resume = b64encode(f"piece:{found[-1].id}".encode()).decode() if more else None
        return {"river": {"promos": [self.promo(a) for a in found], "resumeFrom": resume}}

    def piece(self, variables):
        article = self.find(self.by_slug, variables["uri"].split("/")[-2])
        flow = [{"kind": "GRAF", "runs": [text[:40], text[40:]]} for text in article.paragraphs]
        for n, picture in enumerate(article.pictures):
            flow.insert(2 * n + 1, {"kind": "ART", "assetId": picture.key, "legend": picture.alt})
        flow.insert(3, {"kind": "RECIRC", "promos": [self.promo(a) for a in self.related(article)[:1]]})
        piece = self.promo(article) | {
            "firstLive": article.published.isoformat(timespec="milliseconds"),
            "contributors": [{"displayName": name} for name in self.authors(article)],
            "flow": flow,
            "essayRef": f"essay:{article.id}" if article.gallery else None,
            "sourceDocs": [{"docId": r.key, "pages": 3} for r in article.reports],
        }
        return {"piece": piece}

    def essay(self, variables):
        article = self.find(self.by_id, variables["ref"].removeprefix("essay:"))
        return {"essay": {"frames": [{"assetId": p.key, "legend": p.alt} for p in article.gallery]}}

    async def query(self, request):
        digest = json.loads(request.query["extensions"])["persistedQuery"]["sha256Hash"]
        resolve = {"3fa1" * 16: self.river, "b70c" * 16: self.piece, "e594" * 16: self.essay}.get(digest)
        if not resolve:
            return reply({"errors": [{"message": "PersistedQueryNotFound"}]})
        return reply({"data": resolve(json.loads(request.query["variables"]))})
