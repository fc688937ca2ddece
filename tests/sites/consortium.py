"""A trade body with three sections: a WordPress API, a server-rendered archive, and a library of bare PDFs."""

from dataclasses import replace
from html import escape
from pathlib import Path

from aiohttp import web
from base import reply
from kit import Publication, body_html

PER_PAGE = 10


class Consortium(Publication):
    name = "Northern Freight Consortium"
    app, app_path = Path(__file__).with_suffix(".js"), "/wp-content/themes/nfc/main.min.js"
    style = "li.post{height:60px}figure img{width:600px;height:400px}td{padding:8px}"
    layout = """<header><a href="/"><img src="/m/small/nfc.jpg" height="40" alt="NFC"></a><nav>
        <a href="/insights/">Insights</a> <a href="/speeches/index.php">Speeches</a> <a href="/library/">Library</a>
        <a href="/account/members">Members</a></nav></header><div id="primary">{main}</div>
        <footer>Registered association 40912. Privacy and cookies.</footer>"""

    def __init__(self, articles, origin):
        self.papers = {a.id: replace(a, pictures=[], gallery=[]) for a in articles if a.reports and a.id % 2}
        super().__init__([self.papers.get(a.id, a) for a in articles], origin)
        rest = [a for a in articles if a.id not in self.papers]
        self.speeches = [a for a in rest if a.id % 5 < 2]
        self.insights = [a for a in rest if a.id % 5 >= 2]

    def path(self, article):
        if article.id in self.papers:
            return self.file_url(article.reports[0])
        return f"/speeches/view.php?ref={article.id}" if article.id % 5 < 2 else f"/insights/{article.slug}/"

    def file_url(self, report):
        return f"/wp-content/uploads/{report.key}.pdf"

    def expected(self):
        pairs = zip(super().expected(), self.articles, strict=True)
        return [record | {"authors": None, "text": None} if a.id in self.papers else record for record, a in pairs]

    def routes(self):
        return [
            web.get("/", self.home),
            web.get("/insights/", self.serve_shell),
            web.get("/insights/{slug}/", self.serve_shell),
            web.get("/wp-json/wp/v2/posts", self.posts),
            web.get("/speeches/index.php", self.archive),
            web.get("/speeches/view.php", self.speech),
            web.get("/library/", self.library_page),
            web.get("/wp-content/uploads/{key}.pdf", self.serve_pdf),
            self.picture_route("/wp-content/uploads/{key:[0-9a-f]+}{size:.*}.jpg", {"": "full", "-600x400": "medium"}),
        ]

    def body(self, article, attributes):
        def figure(picture):
            return f'<figure><img {attributes.format(f"/wp-content/uploads/{picture.key}")} alt=""></figure>'

        files = "".join(f'<p><a href="{self.file_url(r)}">Download</a></p>' for r in article.reports)
        return body_html(article, figure) + files

    def stamp(self, article):
        return f'<time datetime="{article.published.isoformat()}">{article.published:%d %B %Y}</time>'

    def post(self, article):
        return {
            "id": article.id,
            "date_gmt": f"{article.published:%Y-%m-%dT%H:%M:%S}",
            "link": self.origin + self.path(article),
            "title": {"rendered": escape(article.title)},
            "content": {"rendered": self.body(article, 'src="{0}-600x400.jpg" data-orig-file="{0}.jpg"')},
            "_embedded": {"author": [{"name": article.author, "description": "Policy team"}]},
        }

    async def home(self, request):
        return self.page("<h1>Moving the north</h1><p>We speak for 300 hauliers, ports and rail operators.</p>")

    async def posts(self, request):
        if "slug" in request.query:
            return reply([self.post(a) for a in self.insights if a.slug == request.query["slug"]])
        found = self.insights[(int(request.query.get("page", 1)) - 1) * PER_PAGE :][:PER_PAGE]
        if not found:
            raise web.HTTPBadRequest(text='{"code":"rest_post_invalid_page_number"}', content_type="application/json")
        response = reply([{name: post[name] for name in ["id", "link", "title"]} for post in map(self.post, found)])
        response.headers["X-WP-TotalPages"] = str(-(-len(self.insights) // PER_PAGE))
        return response

    async def archive(self, request):
        start = int(request.query.get("start", 0))
        end = start + PER_PAGE
        rows = "".join(
            f'<dt><a href="view.php?ref={a.id}">{a.title}</a></dt><dd>{a.author}</dd>' for a in self.speeches[start:end]
        )
        more = f'<a href="?start={end}">Earlier speeches »</a>' if end < len(self.speeches) else ""
        return self.page(f"<h1>Speeches</h1><dl>{rows}</dl>{more}", "Speeches")

    async def speech(self, request):
        article = self.find(self.by_id, request.query.get("ref"))
        body = self.body(article, 'src="/m/small/blank.jpg" data-lazy-src="..{0}.jpg"')
        byline = f'<p class="byline">By {article.author}, {self.stamp(article)}</p>'
        return self.page(f'<h1>{article.title}</h1>{byline}<div class="transcript">{body}</div>', article.title)

    async def library_page(self, request):
        rows = "".join(
            f'<tr><td>{a.title}</td><td>{self.stamp(a)}</td><td><a href="{self.path(a)}">PDF</a></td></tr>'
            for a in self.papers.values()
        )
        return self.page(f"<h1>Library</h1><table><tr><th>Title<th>Published<th>File</tr>{rows}</table>", "Library")
