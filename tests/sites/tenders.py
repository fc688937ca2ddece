"""A government tender board: table rows as arrays, a form token tied to a cookie, and documents behind a tab."""

import secrets
from datetime import timedelta
from pathlib import Path

from aiohttp import web
from base import reply
from kit import Publication, body_html, html


class Tenders(Publication):
    name = "Public Contracts Portal"
    app, app_path = Path(__file__).with_suffix(".js"), "/Scripts/portal.js"
    style = "td{padding:8px}#overview img{width:600px}"
    layout = """<div class="banner"><a href="/">Public Contracts Portal</a> <a href="/Help/Suppliers">Guidance</a>
        <a href="/account/signin">Sign in</a></div><div id="main-content">{main}</div>
        <div class="footer">Is this page useful? <button>Yes</button> <button>No</button> About cookies</div>"""

    def path(self, article):
        return f"/Notice/View.aspx?ref=PCP-{article.id}"

    def expected(self):
        return [record | {"authors": None} for record in super().expected()]

    def routes(self):
        return [
            web.get("/", self.home),
            web.get("/Help/Suppliers", self.guidance),
            web.post("/Notice/Search", self.search),
            web.get("/Notice/View.aspx", self.notice),
            web.get("/Notice/Documents", self.documents),
            web.get("/Document/Get.ashx", self.download),
        ]

    def referenced(self, request):
        return self.find(self.by_id, request.query.get("ref", "").removeprefix("PCP-"))

    def closing(self, article):
        return f"{article.published + timedelta(days=45):%d %B %Y}"

    def row(self, article):
        link = f'<a href="{self.path(article)}">{article.title}</a>'
        return [f"PCP-{article.id}", link, "Department of Works", self.closing(article)]

    async def guidance(self, request):
        return self.page("<h1>Guidance for suppliers</h1><p>Register before you submit a bid.</p>", "Guidance")

    async def home(self, request):
        session = request.cookies.get("portal_session") or secrets.token_hex(12)
        response = self.page(
            f'<h1>Current notices</h1><input type="hidden" name="__RequestVerificationToken" value="{session[::-1]}">'
            "<table><thead><tr><th>Reference<th>Title<th>Buyer<th>Closes</thead><tbody></tbody></table>"
            '<span id="info"></span> <button id="next" class="paginate_button">Next</button>'
        )
        response.set_cookie("portal_session", session, httponly=True)
        return response

    async def search(self, request):
        form = await request.post()
        if form.get("__RequestVerificationToken", "")[::-1] != request.cookies.get("portal_session"):
            raise web.HTTPBadRequest(text="The anti-forgery token could not be validated.")
        rows = [self.row(a) for a in self.articles[int(form["start"]) :][: min(int(form["length"]), 50)]]
        return reply({"draw": int(form["draw"]), "recordsTotal": len(self.articles), "data": rows})

    async def notice(self, request):
        article = self.referenced(request)
        body = body_html(article, lambda p: f'<img src="{self.picture_url(p.key)}" alt="{p.alt}">')
        return self.page(
            f"<h1>{article.title}</h1><dl><dt>Closing date</dt><dd>{self.closing(article)}</dd>"
            f"<dt>Published</dt><dd>{article.published:%d %B %Y, %H:%M} UTC</dd></dl>"
            '<div role="tablist"><button role="tab" id="overview-tab">Overview</button>'
            f'<button role="tab" id="documents-tab">Documents ({len(article.reports)})</button></div>'
            f'<div role="tabpanel" id="overview">{body}</div><div role="tabpanel" id="documents" hidden></div>',
            article.title,
        )

    async def documents(self, request):
        row = '<li>{0.filename} <button class="link" data-document="{0.key}">Download</button></li>'
        rows = "".join(row.format(r) for r in self.referenced(request).reports)
        return html(f"<ul>{rows}</ul>" if rows else "<p>No documents have been added.</p>")

    async def download(self, request):
        return self.pdf(request.query.get("docId"))
