"""A magazine with a past: fields that are empty in every new article, and the oldest articles in another format."""

import json
from dataclasses import replace
from pathlib import Path

from aiohttp import web
from base import reply
from kit import Publication, all_pictures, body_html, weave

PER_PAGE = 10


class Chronicle(Publication):
    name = "The County Chronicle"
    app, app_path = Path(__file__).with_suffix(".js"), "/packs/application.js"
    style = "#issues li{height:64px}.prose img{width:600px}"
    layout = """<header><a href="/">The County Chronicle</a></header><main>{main}</main>
        <footer>Printed since 1911. Our cookies keep you signed in.</footer>"""

    def __init__(self, articles, origin):
        """Eras go by id, so that they stay put as articles are published: 0 is the newest, and 2 the oldest."""
        self.era = {a.id: ((900_000 - a.id) // 37 > 35) + ((900_000 - a.id) // 37 > 70) for a in articles}
        super().__init__([a if self.era[a.id] else replace(a, reports=[]) for a in articles], origin)

    def path(self, article):
        return f"/features/{article.id}-{article.slug}"

    def routes(self):
        return [
            web.get("/", self.home),
            web.get("/features.json", self.listing),
            web.get(r"/features/{id:\d+}.json", self.feature),
            web.get(r"/features/{id:\d+}-{name}", self.serve_shell),
            web.get("/storage/blobs/{key}", self.serve_pdf),
            self.picture_route("/storage/images/{key}.jpg", {"": "full"}),
            self.picture_route("/archive/scans/{key}.JPG", {"": "full"}),
        ]

    def authors(self, article):
        guest = self.era[article.id] == 1 and article.id % 3 == 0
        return [article.author, "Noor Haddad"] if guest else [article.author]

    def batch(self, before):
        batch = [a for a in self.articles if not before or a.published.timestamp() < int(before)][:PER_PAGE]
        more = batch and batch[-1] is not self.articles[-1]
        entries = [{"to_param": f"{a.id}-{a.slug}", "hed": a.title} for a in batch]
        return {"features": entries, "older_than": int(batch[-1].published.timestamp()) if more else None}

    async def home(self, request):
        first = self.batch(None)
        rows = "".join(f'<li><a href="/features/{f["to_param"]}">{f["hed"]}</a></li>' for f in first["features"])
        return self.page(f'<ol id="issues" data-older-than="{json.dumps(first["older_than"])}">{rows}</ol><hr>')

    async def listing(self, request):
        return reply(self.batch(request.query.get("before")))

    def imported(self, article):
        """Plain text with numbered placeholders, as the previous system stored it."""
        keys = [p.key for p in all_pictures(article)]
        lines = weave(article, str, lambda p: f"[[scan:{keys.index(p.key)}]]")
        return {"raw": "\r\n\r\n".join(lines), "scans": [f"/archive/scans/{key}.JPG" for key in keys]}

    async def feature(self, request):
        article = self.requested(request)
        old = self.era[article.id] == 2
        prose = body_html(article, lambda p: f'<img src="/storage/images/{p.key}.jpg" alt="{p.alt}">')
        return reply(
            {
                "hed": article.title,
                "reporter": article.author,
                "with_reporting_by": next(iter(self.authors(article)[1:]), None),
                "ran_at": article.published.isoformat(),
                "prose": "" if old else prose,
                "imported": self.imported(article) if old else None,
                "supplements": [{"signed_id": r.key, "byte_label": "PDF"} for r in article.reports],
            }
        )
