"""A headless CMS: an API key in the bundle, rich-text trees with assets in a side table, authors fetched by id."""

from pathlib import Path

from aiohttp import web
from base import reply
from kit import Publication, all_pictures, weave

API_KEY = "pk7Qm2xV9dLw4TzR8bNc5HsY"


def link(kind, identifier):
    return {"sys": {"type": "Link", "linkType": kind, "id": str(identifier)}}


def node(kind, *content, **data):
    return {"nodeType": kind, "data": data, "content": list(content)}


def text(value, *marks):
    return {"nodeType": "text", "value": value, "marks": [{"type": mark} for mark in marks]}


def paragraph(value):
    """Split into runs, as an editor's italics split it. Some paragraphs sit a level or two deeper."""
    first, second, rest = value.split(" ", 2)
    plain = node("paragraph", text(f"{first} "), text(second, "italic"), text(f" {rest}"))
    nested = {0: node("blockquote", plain), 1: node("unordered-list", node("list-item", plain))}
    return nested.get(len(value) % 11, plain)


def asset(identifier, title, url, content_type):
    return {"sys": {"id": identifier}, "fields": {"title": title, "file": {"url": url, "contentType": content_type}}}


class Atlas(Publication):
    name, coauthored = "Atlas Quarterly", True
    app, app_path = Path(__file__).with_suffix(".js"), "/static/js/main.8c1f02ab.js"
    style = ".css-9t{display:grid;grid-template-columns:1fr 1fr;gap:40px}.css-4k img{width:96px}"
    layout = """<div class="css-1a"><a href="/">Atlas Quarterly</a></div><div id="view"></div>
        <div class="css-7z">Atlas Quarterly sets no cookies.</div>"""

    def path(self, article):
        return f"/essays/{article.slug}"

    def use_cdn(self, origin):
        self.picture_origin = origin

    def routes(self):
        return [
            web.get("/", self.serve_shell),
            web.get("/essays/{slug}", self.serve_shell),
            web.get("/spaces/k3v/entries", self.entries),
            web.get("/spaces/k3v/entries/{number}", self.person),
            web.get("/k3v/docs/{key}", self.serve_pdf),
            self.picture_route("/k3v/{key}/photo.jpg", {"": "full", "600": "medium", "360": "small"}),
        ]

    def bundle(self):
        return super().bundle().replace(b"%API_KEY%", API_KEY.encode())

    def admit(self, request):
        if request.headers.get("X-Delivery-Key") != API_KEY:
            raise web.HTTPUnauthorized(text='{"sys":{"id":"AccessTokenInvalid"}}', content_type="application/json")

    def photo(self, key, title=""):
        address = f"{self.picture_origin.removeprefix('http:')}/k3v/{key}/photo.jpg"
        return asset(key[::-1], title, address, "image/jpeg")

    def summary(self, article):
        return {"sys": {"id": f"e{article.id}"}, "fields": {"heading": article.title, "handle": article.slug}}

    def essay(self, article):
        blocks = weave(article, paragraph, lambda p: node("embedded-asset-block", target=link("Asset", p.key[::-1])))
        assets = [self.photo(p.key, p.alt) for p in all_pictures(article)]
        for report in article.reports:
            download = node("asset-hyperlink", text("Source document"), target=link("Asset", report.key[::-1]))
            blocks.append(node("paragraph", download))
            assets.append(asset(report.key[::-1], report.filename, f"/k3v/docs/{report.key}", "application/pdf"))
        others = []
        for other in self.related(article)[:1]:
            blocks.insert(4, node("embedded-entry-block", target=link("Entry", f"e{other.id}")))
            assets.append(self.photo(f"{other.id:016x}"))
            others.append(self.summary(other))
            others[-1]["fields"]["tile"] = link("Asset", assets[-1]["sys"]["id"])
        entry = self.summary(article)
        entry["sys"]["updatedAt"] = "2026-12-02T04:00:00.000Z"
        entry["fields"] |= {
            "released": f"{article.published:%Y-%m-%dT%H:%M}Z",
            "contributors": [link("Entry", self.author_number(name)) for name in self.authors(article)],
            "copy": node("document", *blocks),
        }
        return {"items": [entry], "includes": {"Entry": others, "Asset": sorted(assets, key=lambda a: a["sys"]["id"])}}

    async def entries(self, request):
        self.admit(request)
        if "fields.handle" in request.query:
            return reply(self.essay(self.find(self.by_slug, request.query["fields.handle"])))
        skip, limit = int(request.query.get("skip", 0)), min(int(request.query.get("limit", 100)), 100)
        items = [self.summary(a) for a in self.articles[skip : skip + limit]]
        return reply({"total": len(self.articles), "skip": skip, "limit": limit, "items": items})

    async def person(self, request):
        self.admit(request)
        number = request.match_info["number"]
        return reply({"sys": {"id": number}, "fields": {"displayName": self.author_name(number), "role": "Essayist"}})
