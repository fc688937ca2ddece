"""Filings with no pages, as parallel columns; the newest 40 in one file, which names the files that hold the rest."""

from dataclasses import replace
from pathlib import Path

from aiohttp import web
from base import reply
from content import Report
from kit import Publication


def as_filing(article):
    report = Report(f"0004417-26-{article.id}", f"Filing {article.id}.pdf", False)
    return replace(article, pictures=[], gallery=[], reports=[report])


class Prospectus(Publication):
    name, app = "Northgate Holdings: Filings", Path(__file__).with_suffix(".js")
    style = "td{padding:8px}"
    layout = "<h1>Regulatory filings</h1><main></main><footer>Northgate Holdings plc</footer>"

    def __init__(self, articles, origin):
        super().__init__([as_filing(a) for a in articles], origin)

    def legacy(self, article):
        return article.id < 900_000 - 55 * 37

    def path(self, article):
        key = article.reports[0].key
        return f"/paper/{key}.pdf" if self.legacy(article) else f"/archives/4417/{key}/primary.pdf"

    def expected(self):
        return [record | {"authors": None, "text": None} for record in super().expected()]

    def routes(self):
        return [
            web.get("/", self.serve_shell),
            web.get("/submissions/4417.json", self.recent),
            web.get(r"/submissions/4417-part-{part:\d+}.json", self.older),
            web.get("/archives/4417/{key}/primary.pdf", self.download),
            web.get("/paper/{key}.pdf", self.download),
        ]

    def columns(self, articles):
        return {
            "accession": [a.reports[0].key for a in articles],
            "periodEnd": ["2026-09-30" for _ in articles],
            "accepted": [f"{a.published:%Y-%m-%dT%H:%M:%S.000Z}" for a in articles],
            "form": [("6-K", "424B", "SC 13")[a.id % 3] for a in articles],
            "description": [a.title for a in articles],
            "primaryDocument": ["" if self.legacy(a) else "primary.pdf" for a in articles],
            "paperCopy": [self.path(a) if self.legacy(a) else "" for a in articles],
        }

    async def recent(self, request):
        files = [{"name": f"4417-part-{n:03}.json"} for n in range(1, -(-len(self.articles) // 40))]
        filings = {"recent": self.columns(self.articles[:40]), "files": files}
        return reply({"issuer": "4417", "name": "Northgate Holdings plc", "filings": filings})

    async def older(self, request):
        return reply(self.columns(self.articles[int(request.match_info["part"]) * 40 :][:40]))

    async def download(self, request):
        if request.path != self.path(self.find(self.by_id, request.match_info["key"].rpartition("-")[2])):
            raise web.HTTPNotFound
        return self.pdf(request.match_info["key"])
