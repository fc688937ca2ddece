"""A council's ASP.NET Web Forms site with no JSON: the pager and the year selector post the whole page back."""

from base64 import b64decode, b64encode
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from aiohttp import web
from kit import Publication, body_html

PER_PAGE = 12


class Assembly(Publication):
    name, zone_known = "Harwick County Council", False
    app, app_path = Path(__file__).with_suffix(".js"), "/WebResource.axd"
    style = "td{padding:6px}#leftNav{float:left;width:180px}#mainCol{margin-left:200px}.photo img{width:360px}"
    layout = """<div id="banner"><img src="/m/small/crest.jpg" height="50" alt="County crest"> Harwick County Council
        </div><ul id="leftNav"><li><a href="/">News releases</a><li><a href="/Contact.aspx">Contact us</a>
        <li><a href="/account/Login.aspx">My account</a></ul><div id="mainCol">{main}</div>
        <div id="bottom">This site uses cookies. County Hall, Bridge Street, Harwick</div>"""

    def __init__(self, articles, origin):
        spread = [replace(a, published=a.published - timedelta(days=(900_000 - a.id) // 5)) for a in articles]
        super().__init__(spread, origin)
        self.years = sorted({str(a.published.year) for a in spread}, reverse=True)

    def path(self, article):
        return f"/News/Release.aspx?NewsID={article.id}"

    def routes(self):
        return [
            web.get("/", self.releases),
            web.post("/", self.releases),
            web.get("/Contact.aspx", self.contact),
            web.get("/News/Release.aspx", self.release),
            web.get("/Handlers/GetFile.ashx", self.download),
            self.picture_route("/Handlers/Image.ashx", {"": "full", "T": "small"}),
        ]

    async def contact(self, request):
        return self.page("<h1>Contact us</h1><p>County Hall is open on weekdays from nine to five.</p>", "Contact us")

    async def releases(self, request):
        form, year, number = await request.post(), self.years[0], 1
        if form.get("__EVENTTARGET") == "ctl00$Main$ddlYear":
            year = form["ctl00$Main$ddlYear"]
        elif form:
            year = b64decode(form["__VIEWSTATE"]).decode().rpartition("|")[2]
            number = int(form["__EVENTARGUMENT"].removeprefix("Page$"))
        found = [a for a in self.articles if str(a.published.year) == year]
        rows = "".join(
            f'<tr><td>{a.published:%d %b %Y}</td><td><a href="{self.path(a)[1:]}">{a.title}</a></td></tr>'
            for a in found[(number - 1) * PER_PAGE :][:PER_PAGE]
        )
        pager = " ".join(
            f"<span>{n}</span>"
            if n == number
            else f"""<a href="javascript:__doPostBack('ctl00$Main$gvNews','Page${n}')">{n}</a>"""
            for n in range(1, -(-len(found) // PER_PAGE) + 1)
        )
        options = "".join(f"<option{' selected' * (y == year)}>{y}</option>" for y in self.years)
        state = b64encode(f"gvNews|{number}|{year}".encode()).decode()
        return self.page(f"""<form id="aspnetForm" method="post" action="./"><h1>News releases</h1>
            <input type="hidden" name="__EVENTTARGET"><input type="hidden" name="__EVENTARGUMENT">
            <input type="hidden" name="__VIEWSTATE" value="{state}"><label>Year
            <select name="ctl00$Main$ddlYear" onchange="__doPostBack(this.name,'')">{options}</select></label>
            <table id="ctl00_Main_gvNews"><tr><th>Date</th><th>Title</th></tr>{rows}
            <tr class="gridPager"><td colspan="2">{pager}</td></tr></table></form>""")

    def photo(self, picture):
        url = f"../Handlers/Image.ashx?key={picture.key}"
        return f'<div class="photo"><a href="{url}"><img src="{url}&amp;size=T" alt="{picture.alt}"></a></div>'

    async def release(self, request):
        article = self.find(self.by_id, request.query.get("NewsID"))
        files = "".join(
            f'<p><a href="../Handlers/GetFile.ashx?doc={r.key}">Committee report (PDF, 4 KB)</a></p>'
            for r in article.reports
        )
        return self.page(
            f"""<div class="crumbs"><a href="/">Home</a> &gt; News</div><h1>{article.title}</h1>
            <div><span id="ctl00_Main_lblDate">Published {article.published:%d %B %Y %H:%M}</span> |
            <span id="ctl00_Main_lblBy">By {article.author}</span></div>
            <div id="ctl00_Main_pnlText">{body_html(article, self.photo)}</div>{files}
            <div class="rate">Was this page useful? <button>Yes</button> <button>No</button></div>""",
            article.title,
        )

    async def download(self, request):
        return self.pdf(request.query.get("doc"))
