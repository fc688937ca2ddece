"""A university's Drupal JSON:API behind React: a path is resolved to a UUID, and the body is in included entities."""

from pathlib import Path
from uuid import NAMESPACE_URL, uuid5

from aiohttp import web
from base import Site, reply
from kit import BEIJING, CLIENT_KIT, Publication, weave

JSON_API = "application/vnd.api+json"


def entity(kind, key, **attributes):
    return {"type": kind, "id": str(uuid5(NAMESPACE_URL, f"{kind}/{key}")), "attributes": attributes}


def references(entities):
    return {"data": [{"type": item["type"], "id": item["id"]} for item in entities]}


class Campus(Publication):
    name, coauthored, library = "Westmere University", True, "react"
    app, app_path = Path(__file__).with_suffix(".js"), "/themes/custom/wm/dist/bundle.js"
    style = ".teaser{height:90px}figure img{width:600px}"
    layout = """<header role="banner"><a href="/">Westmere news</a> <a href="/about-us">About us</a></header>
        <main id="content">{main}</main><footer role="contentinfo">How we use cookies</footer>"""

    def __init__(self, articles, origin):
        super().__init__(articles, origin)
        self.by_uuid = {self.node(a)["id"]: a for a in articles}

    def bundle(self):
        return CLIENT_KIT.read_bytes() + Site.bundle(self)

    def path(self, article):
        return f"/news/{article.slug}"

    def routes(self):
        return [
            web.get("/", self.serve_shell),
            web.get("/about-us", self.about),
            web.get("/news/{slug}", self.serve_shell),
            web.get("/router/translate-path", self.translate),
            web.get("/jsonapi/node/news", self.collection),
            web.get("/jsonapi/node/news/{uuid}", self.individual),
            web.get("/sites/default/files/{key}.pdf", self.serve_pdf),
            self.picture_route("/sites/default/files/{key}.jpg", {"": "full"}),
            self.picture_route("/sites/default/files/styles/{size}/public/{key}.jpg", {"wide": "medium"}),
        ]

    def node(self, article):
        created = article.published.astimezone(BEIJING).isoformat()
        return entity(
            "node--news", article.id, title=article.title, created=created, path={"alias": self.path(article)}
        )

    def text(self, value):
        return entity("paragraph--text", value, field_text={"format": "basic_html", "processed": f"<p>{value}</p>"})

    def file(self, name):
        return entity("file--file", name, uri={"value": f"public://{name}", "url": f"/sites/default/files/{name}"})

    async def about(self, request):
        return self.page("<h1>About us</h1><p>Westmere has taught students since 1911.</p>", "About us")

    async def translate(self, request):
        node = self.node(self.find(self.by_slug, request.query.get("path", "").removeprefix("/news/")))
        return reply({"entity": {"bundle": "news", "uuid": node["id"]}, "label": node["attributes"]["title"]})

    async def collection(self, request):
        start, limit = int(request.query.get("page[offset]", 0)), min(int(request.query.get("page[limit]", 50)), 50)
        links = {"self": {"href": str(request.url)}}
        if start + limit < len(self.articles):
            links["next"] = {"href": str(request.url.update_query({"page[offset]": start + limit}))}
        return reply({"data": [self.node(a) for a in self.articles[start : start + limit]], "links": links}, JSON_API)

    async def individual(self, request):
        article = self.find(self.by_uuid, request.match_info["uuid"])
        fields = {
            "field_writers": [entity("node--person", name, title=name) for name in self.authors(article)],
            "field_components": weave(article, self.text, lambda p: self.file(f"{p.key}.jpg")),
            "field_documents": [self.file(f"{r.key}.pdf") for r in article.reports],
            "field_related": [self.node(a) for a in self.related(article)],
        }
        node = self.node(article) | {"relationships": {name: references(items) for name, items in fields.items()}}
        return reply({"data": node, "included": [item for items in fields.values() for item in items]}, JSON_API)
