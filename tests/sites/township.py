"""A Chinese county government with no JSON: lists are XML records of markup, and older pages use a table template."""

from pathlib import Path

from aiohttp import web
from kit import BEIJING, Publication, all_pictures, weave

COLUMNS = {"1201": "政务要闻", "1207": "通知公告"}
REDESIGNED = 64


class Township(Publication):
    lang, name, zone_known = "zh", "青溪县人民政府", False
    app, app_path = Path(__file__).with_suffix(".js"), "/module/jpage/jquery.jpage.js"
    style = "#records li{height:36px}#records span{float:right}#zoom img,.bt_content img{width:600px}"
    layout = """<div class="top"><img src="/m/small/emblem.jpg" height="60"> 青溪县人民政府
        <a href="/account/login">个人中心</a></div><div class="nav"><a href="/">首页</a>
        <a href="/col/col1201/index.html">政务要闻</a> <a href="/col/col1207/index.html">通知公告</a></div>{main}
        <div class="foot">版权所有：青溪县人民政府办公室 <img src="/m/small/badge.jpg" height="40"></div>"""

    def column(self, article):
        return "1207" if article.id % 3 == 0 else "1201"

    def in_column(self, column):
        return [a for a in self.articles if self.column(a) == column]

    def path(self, article):
        day = article.published.astimezone(BEIJING)
        return f"/art/{day.year}/{day.month}/{day.day}/art_{self.column(article)}_{article.id}.html"

    def routes(self):
        return [
            web.get("/", self.home),
            web.get("/col/col{column}/index.html", self.listing),
            web.post("/module/jpage/dataproxy.jsp", self.records),
            web.get(r"/art/{year}/{month}/{day}/art_{column:\d+}_{id}.html", self.story),
            web.get("/module/download/downfile.jsp", self.download),
            self.picture_route("/picture/0/{key}.jpg", {"": "full"}),
        ]

    def row(self, article):
        link = f'<a href="{self.path(article)}" title="{article.title}" target="_blank">{article.title[:14]}...</a>'
        return f"<li>{link}<span>{article.published.astimezone(BEIJING):%Y-%m-%d}</span></li>"

    async def home(self, request):
        return self.page(
            "".join(
                f'<h3>{name} <a href="/col/col{column}/index.html">更多&gt;&gt;</a></h3>'
                f"<ul>{''.join(map(self.row, self.in_column(column)[:6]))}</ul>"
                for column, name in COLUMNS.items()
            )
        )

    async def listing(self, request):
        column = request.match_info["column"]
        name = self.find(COLUMNS, column)
        return self.page(f'<h2>{name}</h2><ul id="records" columnid="{column}"></ul><div id="jpage"></div>', name)

    async def records(self, request):
        found = self.in_column((await request.post()).get("columnid"))
        rows = found[int(request.query["startrecord"]) - 1 : int(request.query["endrecord"])]
        records = "".join(f"<record><![CDATA[{self.row(a)}]]></record>" for a in rows)
        text = f"<datastore><totalrecord>{len(found)}</totalrecord><recordset>{records}</recordset></datastore>"
        return web.Response(text=text, content_type="text/xml")

    async def story(self, request):
        article = self.requested(request)
        time = f"{article.published.astimezone(BEIJING):%Y-%m-%d %H:%M}"
        images = {p: f'<center><img src="../../../../picture/0/{p.key}.jpg"></center>' for p in all_pictures(article)}
        files = "".join(
            f'<div>附件：<a href="/module/download/downfile.jsp?filename={r.key}.pdf">{r.filename}</a></div>'
            for r in article.reports
        )
        if self.position[article.id] < REDESIGNED:
            body = "".join(weave(article, '<p style="text-indent:2em"><span>{}</span></p>'.format, images.get))
            main = f"""<h1>{article.title}</h1><ul class="xx"><li>发布日期：{time}</li><li>作者：{article.author}</li>
                <li>信息来源：县融媒体中心</li><li>字号：[大 中 小]</li></ul><div id="zoom">{body}</div>{files}"""
        else:
            body = "".join(weave(article, "&emsp;&emsp;{}<br><br>".format, images.get))
            main = f"""<table><tr><td class="title" align="center"><b>{article.title}</b></td></tr>
                <tr><td align="center">时间：{time}&nbsp;&nbsp;作者：{article.author}</td></tr>
                <tr><td class="bt_content">{body}</td></tr><tr><td>{files}</td></tr></table>"""
        tools = '<div class="tools"><a href="javascript:print()">【打印本页】</a> 扫一扫在手机打开当前页</div>'
        return self.page(f'<div class="pos">当前位置：<a href="/">首页</a> &gt; 正文</div>{main}{tools}', article.title)

    async def download(self, request):
        return self.pdf(request.query.get("filename", "").removesuffix(".pdf"))
