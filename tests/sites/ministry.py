"""Three sections under hash routes and one API: news, speeches that run over pages, and rows of forms."""

from dataclasses import replace
from pathlib import Path

from aiohttp import web
from base import reply
from content import Report
from kit import Publication, weave


def as_form(article):
    return replace(
        article, pictures=[], gallery=[], reports=[Report(f"{article.id:x}", f"Form {article.id}.pdf", False)]
    )


class Ministry(Publication):
    name, app = "Ministry of Works", Path(__file__).with_suffix(".js")
    layout = """<nav><a href="#/news">News</a> <a href="#/speeches">Speeches</a> <a href="#/forms">Forms</a></nav>
        <main></main><footer>We use no cookies.</footer>"""

    def __init__(self, articles, origin):
        self.section = {a.id: ["news", "speeches", "forms"][a.id % 3] for a in articles}
        super().__init__([as_form(a) if self.section[a.id] == "forms" else a for a in articles], origin)

    def path(self, article):
        section = self.section[article.id]
        return f"/files/{article.reports[0].key}.pdf" if section == "forms" else f"/#/{section}/{article.id}"

    def expected(self):
        return [r if "#" in r["url"] else r | {"authors": None, "text": None} for r in super().expected()]

    def routes(self):
        return [
            web.get("/", self.serve_shell),
            web.get("/cms/{section}", self.listing),
            web.get("/cms/{section}/{id}", self.entry),
            web.get("/files/{key}.pdf", self.serve_pdf),
        ]

    def row(self, article):
        row = {"no": article.id, "heading": article.title, "issued": article.published.isoformat()}
        return row | ({"file": article.reports[0].key} if self.section[article.id] == "forms" else {})

    async def listing(self, request):
        found = [a for a in self.articles if self.section[a.id] == request.match_info["section"]]
        end = int(request.query.get("p", 1)) * 10
        return reply({"rows": [self.row(a) for a in found[end - 10 : end]], "last": end >= len(found)})

    async def entry(self, request):
        article = self.requested(request)
        parts = weave(article, "<p>{}</p>".format, lambda p: f'<img src="{self.picture_url(p.key)}" width="600">')
        parts += [f'<p><a href="/files/{r.key}.pdf">Download PDF</a></p>' for r in article.reports]
        size = 5 if self.section[article.id] == "speeches" else len(parts)
        sheets = ["".join(parts[n : n + size]) for n in range(0, len(parts), size)]
        return reply(self.row(article) | {"officer": article.author, "markup": "<!--nextpage-->".join(sheets)})
