"""As Filings, by form post, with tabs and years; its JSON is sent as HTML."""

from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from base import reply
from content import Report
from kit import Ledger
from sites import Filings


class Registrar(Ledger, Filings):
    app = Path(__file__).with_suffix(".js")

    def __init__(self, articles, origin):
        super().__init__([self.filed(a) for a in articles], origin)

    def filed(self, article):
        report = Report(f"{article.id:x}e1", f"Notice {article.id}.pdf", False)
        published = article.published - timedelta(days=8 * ((900_000 - article.id) // 37))
        return replace(article, published=published, reports=article.reports or [report])

    def expected(self):
        return [record | {"authors": None} for record in super().expected()]

    async def search(self, request):
        form = await request.post()
        board = ["main", "main", "growth"]
        found = [a for a in self.articles if board[a.id % 3] == form["board"] and str(a.published.year) == form["year"]]
        end = int(form["page"]) * 10
        rows = [
            {
                "t1": int(a.published.timestamp()) + 172_800 * (a.id % 2),
                "t2": int(a.published.timestamp()),
                "subject": a.title,
                "adjunct": self.path(a).removeprefix("/static/"),
            }
            for a in found[end - 10 : end]
        ]
        years = sorted({a.published.year for a in self.articles}, reverse=True)
        return reply({"total": len(rows), "last": end >= len(found), "years": years, "rows": rows}, "text/html")
