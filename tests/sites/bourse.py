"""A Chinese stock exchange's disclosures: rows that are only PDFs, a tab for each board, and a Referer check."""

import json
from dataclasses import replace
from pathlib import Path

from aiohttp import web
from content import Report
from kit import BEIJING, Publication

BOARDS = ["ZB", "ZB", "KC"]


def as_filing(article):
    reports = article.reports or [Report(f"{article.id:012x}", f"临时公告{article.id}.pdf", False)]
    return replace(article, pictures=[], gallery=[], reports=reports)


class Bourse(Publication):
    lang, name, zone_known = "zh", "江海证券交易所", False
    app, app_path = Path(__file__).with_suffix(".js"), "/xhtml/js/search_disclosure.js"
    style = "td{padding:6px 14px}.tabs li{display:inline-block;padding:10px;cursor:pointer}.active{color:#c00}"
    layout = """<div class="menu"><a href="/">信息披露</a> <a href="/aboutus/">关于本所</a>
        <span id="index"></span></div>
        {main}<div class="foot">版权所有 江海证券交易所</div>"""

    def __init__(self, articles, origin):
        super().__init__([as_filing(a) for a in articles], origin)

    def path(self, article):
        return f"/disc/finalpage/{article.published.astimezone(BEIJING):%Y-%m-%d}/{article.reports[0].key}.PDF"

    def expected(self):
        return [record | {"authors": None, "text": None} for record in super().expected()]

    def routes(self):
        return [
            web.get("/", self.home),
            web.get("/aboutus/", self.about),
            web.get("/query/bulletin.do", self.bulletins),
            web.get("/query/snap.do", self.quotes),
            web.get("/disc/finalpage/{day}/{key}.PDF", self.serve_pdf),
        ]

    def row(self, article):
        return {
            "SECURITY_CODE": str(600_000 + article.id % 900),
            "BULLETIN_TITLE": article.title,
            "ADDDATE": f"{article.published.astimezone(BEIJING):%Y-%m-%d %H:%M:%S}",
            "ADJUNCT_URL": self.path(article).removeprefix("/disc/"),
        }

    def padded(self, request, data):
        if not request.headers.get("Referer", "").startswith(self.origin):
            data = {"success": "false", "error": "系统繁忙"}
        text = f"{request.query.get('jsonCallBack', 'null')}({json.dumps(data, ensure_ascii=False)})"
        return web.Response(text=text, content_type="application/json")

    async def home(self, request):
        tabs = '<ul class="tabs"><li data-board="ZB" class="active">主板</li><li data-board="KC">科创板</li></ul>'
        return self.page(f'<h2>上市公司公告</h2>{tabs}<table id="rows"></table><div id="pager"></div>')

    async def about(self, request):
        return self.page("<h1>关于本所</h1><p>本所为证券集中交易提供场所和设施，实行自律管理。</p>", "关于本所")

    async def quotes(self, request):
        return self.padded(request, {"list": [["江海综指", 3184.22], ["江海50", 2641.07]]})

    async def bulletins(self, request):
        found = [a for a in self.articles if BOARDS[a.id % 3] == request.query.get("board")]
        number, size = (int(request.query[f"pageHelp.{name}"]) for name in ["pageNo", "pageSize"])
        rows = [self.row(a) for a in found[(number - 1) * size :][:size]]
        return self.padded(request, {"pageHelp": {"data": rows, "pageCount": -(-len(found) // size)}})
