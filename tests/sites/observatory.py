"""An observatory's Vue site on PostgREST: rows by offset, chained tables, and Markdown with reference pictures."""

from pathlib import Path

from aiohttp import web
from base import Site, reply
from kit import CLIENT_KIT, Publication, all_pictures, weave

ANON_KEY = "pk_anon_5d0c7e19b2"


class Observatory(Publication):
    name, library = "Mount Arden Observatory", "vue"
    app, app_path = Path(__file__).with_suffix(".js"), "/assets/index-Bq3x9Lk2.js"
    style = ".v-card{height:100px;cursor:pointer}.prose img{width:600px}"
    layout = """<header><a href="/">Mount Arden Observatory</a> <a href="/account/donate">Donate</a></header>
        <div id="app"></div><footer>Open on clear Fridays. We set no tracking cookies.</footer>"""

    def bundle(self):
        return CLIENT_KIT.read_bytes() + Site.bundle(self)

    def path(self, article):
        return f"/log/{article.slug}"

    def routes(self):
        return [
            web.get("/", self.serve_shell),
            web.get("/log/{slug}", self.serve_shell),
            web.get("/rest/v1/{table}", self.select),
            web.get("/storage/v1/object/public/papers/{key}.pdf", self.serve_pdf),
            self.picture_route("/storage/v1/object/public/plates/{key}.jpg", {"": "full"}),
        ]

    def entry(self, article):
        parts = weave(article, str, lambda p: f"![{p.alt}][{p.key[:6]}]")
        parts += [f"[{p.key[:6]}]: /storage/v1/object/public/plates/{p.key}.jpg" for p in all_pictures(article)]
        return {
            "entry_no": article.id,
            "handle": article.slug,
            "heading": article.title,
            "md": "\n\n".join(parts),
            "observer_id": self.author_number(article.author),
            "inserted_at": "2026-12-01T03:00:00+00:00",
            "live_at": article.published.isoformat(),
        }

    def rows(self, table, query):
        wanted = {name: value.removeprefix("eq.") for name, value in query.items()}
        if table == "observers":
            return [{"id": int(wanted["id"]), "full_name": self.author_name(wanted["id"]), "post": "Staff writer"}]
        if table == "papers":
            reports = self.find(self.by_id, wanted["entry_no"]).reports
            return [{"object_path": f"papers/{r.key}.pdf", "label": r.filename} for r in reports]
        if "handle" in wanted:
            return [self.entry(self.find(self.by_slug, wanted["handle"]))]
        found = self.articles[int(query.get("offset", 0)) :][: int(query.get("limit", 50))]
        return [{name: entry[name] for name in query["select"].split(",")} for entry in map(self.entry, found)]

    async def select(self, request):
        if request.headers.get("apikey") != ANON_KEY:
            raise web.HTTPUnauthorized(text='{"message":"No API key found"}', content_type="application/json")
        return reply(self.rows(request.match_info["table"], request.query))
