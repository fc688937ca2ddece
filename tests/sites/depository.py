"""Rows with download buttons and no pages; a tab for each kind; form posts; older rows have an appendix."""

from dataclasses import replace
from pathlib import Path

from aiohttp import web
from base import reply
from content import Report
from kit import Publication


def as_row(position, article):
    reports = [Report(f"{article.id:x}a", f"Notice {article.id}.pdf", False)]
    if position > 70 and position % 3 == 0:
        reports.append(Report(f"{article.id:x}b", f"Appendix {article.id}.pdf", False))
    return replace(article, pictures=[], gallery=[], reports=reports)


class Depository(Publication):
    name, app = "Depository", Path(__file__).with_suffix(".js")
    layout = """<h1>Document library</h1><div role="tablist"><button role="tab" data-kind="0">Notices</button>
        <button role="tab" data-kind="1">Research</button></div><main></main>"""

    def __init__(self, articles, origin):
        super().__init__([as_row(n, a) for n, a in enumerate(articles)], origin)

    def path(self, article):
        return f"/library/fetch?doc={article.reports[0].key}"

    def expected(self):
        return [record | {"text": None} for record in super().expected()]

    def routes(self):
        return [
            web.get("/", self.serve_shell),
            web.post("/library/find", self.search),
            web.get("/library/fetch", self.download),
        ]

    async def search(self, request):
        form = await request.post()
        found, start = [a for a in self.articles if a.id % 2 == int(form["kind"])], int(form["start"])
        rows = [
            {"caption": a.title, "by": a.author, "filed": a.published.isoformat(), "docs": [r.key for r in a.reports]}
            for a in found[start : start + 10]
        ]
        return reply({"rows": rows, "found": len(found)}, "text/plain")

    async def download(self, request):
        return self.pdf(request.query.get("doc"))
