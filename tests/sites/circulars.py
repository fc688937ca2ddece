"""A regulator's circulars, which open in place and have no pages: OData next links behind a guard prefix."""

import json
from dataclasses import replace
from pathlib import Path

from aiohttp import web
from content import Report
from kit import Publication

PER_PAGE = 25
WITHOUT_ANNEXES = 45


def as_circular(position, article):
    """Each has its signed copy; only older ones have an annex too."""
    signed = Report(f"{article.id:012x}", f"Circular {article.id}.pdf", False)
    annexes = article.reports if position >= WITHOUT_ANNEXES else []
    return replace(article, paragraphs=article.paragraphs[:4], pictures=[], gallery=[], reports=[signed, *annexes])


class Circulars(Publication):
    name = "Payments Conduct Authority"
    app, app_path = Path(__file__).with_suffix(".js"), "/SiteAssets/circulars.js"
    style = "summary{padding:14px;cursor:pointer}"
    layout = """<div id="suiteBar"><a href="/">Payments Conduct Authority</a> <a href="/account/portal">Firm portal</a>
        </div><div role="main">{main}</div><div id="legal">Accessibility · Complaints · Use of cookies</div>"""

    def __init__(self, articles, origin):
        super().__init__([as_circular(n, a) for n, a in enumerate(articles)], origin)

    def file(self, report):
        return {"ServerRelativeUrl": f"/Circulars/Documents/{report.key}.pdf", "Name": report.filename}

    def path(self, article):
        return self.file(article.reports[0])["ServerRelativeUrl"]

    def routes(self):
        return [
            web.get("/", self.home),
            web.get("/_api/lists/Circulars/items", self.items),
            web.get("/Circulars/Documents/{key}.pdf", self.serve_pdf),
        ]

    def item(self, article):
        return {
            "__metadata": {"type": "SP.Data.CircularsListItem", "etag": '"2"'},
            "ID": article.id,
            "Title": f"C-{article.id % 9973}",
            "Subject_x0020_Line": article.title,
            "Issued_x0020_By": {"Title": article.author},
            "Issue_x0020_Date": f"{article.published:%Y-%m-%dT%H:%M:%SZ}",
            "Modified": "2026-12-02T09:30:00Z",
            "Wording": "".join(f"<div>{text}</div>" for text in article.paragraphs),
            "File": self.file(article.reports[0]),
            "Annexes": {"results": [self.file(r) for r in article.reports[1:]]},
        }

    async def home(self, request):
        return self.page('<h1>Circulars</h1><div id="WebPartWPQ2"></div><button id="further" hidden>Show more</button>')

    async def items(self, request):
        found = self.after(request.query.get("$skiptoken", "").rpartition("=")[2], PER_PAGE)
        page = {"results": [self.item(a) for a in found]}
        if found and found[-1] is not self.articles[-1]:
            page["__next"] = str(request.url.update_query({"$skiptoken": f"Paged=TRUE&p_ID={found[-1].id}"}))
        return web.Response(text="while(1);" + json.dumps({"d": page}), content_type="text/plain")
