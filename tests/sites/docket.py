"""A regulator's register: a search that returns only its newest 40 results, so the rest need the date filter."""

from pathlib import Path

from aiohttp import web
from base import reply
from kit import Publication, body_html

CAP, PER_PAGE = 40, 10
SEARCH = """<h1>Decisions</h1><form id="filter"><label>Issued from <input type="date" name="issuedFrom"></label>
    <label>Issued to <input type="date" name="issuedTo"></label> <button>Search</button></form>
    <p role="status"></p><table id="results"></table><nav aria-label="Pagination"></nav>"""


class Docket(Publication):
    name = "Markets Tribunal"
    app, app_path = Path(__file__).with_suffix(".js"), "/Scripts/register.js"
    style = "td{padding:8px}.decision img{max-width:600px}"
    layout = """<header><a href="/">Markets Tribunal</a> <a href="/account/efile">File a case</a></header>
        <main>{main}</main><footer>Essential cookies only. Accessibility statement on request.</footer>"""

    def path(self, article):
        return f"/Decisions/Details.aspx?Case=MT-{article.id}&View=full"

    def routes(self):
        return [
            web.get("/", self.home),
            web.get("/Register.svc/Search", self.search),
            web.get("/Decisions/Details.aspx", self.decision),
            web.get("/GetDocument.ashx", self.download),
            self.picture_route("/Exhibit.ashx", {"L": "full", "S": "small"}),
        ]

    async def home(self, request):
        return self.page(SEARCH)

    async def search(self, request):
        first, last = request.query.get("issuedFrom") or "0000", request.query.get("issuedTo") or "9999"
        found = [a for a in self.articles if first <= f"{a.published:%Y-%m-%d}" <= last]
        start = int(request.query.get("pageIndex", 0)) * PER_PAGE
        rows = [
            {"CaseNumber": f"MT-{a.id}", "Caption": a.title, "Issued": f"/Date({a.published.timestamp():.0f}000)/"}
            for a in found[:CAP][start : start + PER_PAGE]
        ]
        return reply({"d": {"Matches": len(found), "Returned": len(found[:CAP]), "Results": rows}})

    def exhibit(self, picture):
        address = f"/Exhibit.ashx?key={picture.key}&amp;size="
        return f'<div><a href="{address}L"><img src="{address}S" alt="{picture.alt}"></a></div>'

    async def decision(self, request):
        article = self.find(self.by_id, request.query.get("Case", "").removeprefix("MT-"))
        files = "".join(f'<a href="/GetDocument.ashx?doc={r.key}">Signed copy (PDF)</a>' for r in article.reports)
        return self.page(
            f"<h1>{article.title}</h1><dl><dt>Case</dt><dd>MT-{article.id}</dd><dt>Author</dt><dd>{article.author}</dd>"
            f"<dt>Issued</dt><dd>{article.published:%d %B %Y, %H:%M} UTC</dd></dl>"
            f'<div class="decision">{body_html(article, self.exhibit)}</div>{files}',
            article.title,
        )

    async def download(self, request):
        return self.pdf(request.query.get("doc"))
