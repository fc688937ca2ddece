"""Three sections: news from a HAL API, a server-rendered blog, and decisions that are PDFs with no pages."""

from dataclasses import replace
from pathlib import Path

from aiohttp import web
from base import reply
from content import Report
from kit import Publication, all_pictures, body_html

NEWS, BLOG, DECISIONS = range(3)


def section(article):
    return (NEWS, BLOG, NEWS, DECISIONS)[(900_000 - article.id) // 37 % 4]


def as_decision(article):
    report = Report(f"d{article.id}", f"Decision {article.id}.pdf", False)
    return replace(article, pictures=[], gallery=[], reports=[report])


class Waterworks(Publication):
    name, app = "Water Services Commission", Path(__file__).with_suffix(".js")
    style = "li,tr{height:48px}article img{width:600px}"
    layout = """<header><nav><a href="/">Home</a> <a href="/newsroom">Newsroom</a> <a href="/blog/">Staff blog</a>
        <a href="/decisions">Decisions</a> <a href="/account/">My account</a></nav></header>
        <main>{main}</main><footer>How we use cookies</footer>"""

    def __init__(self, articles, origin):
        super().__init__([as_decision(a) if section(a) == DECISIONS else a for a in articles], origin)
        self.parts = [[a for a in self.articles if section(a) == n] for n in range(3)]

    def use_cdn(self, origin):
        self.picture_origin = origin

    def path(self, article):
        return (f"/newsroom/{article.id}/{article.slug}", f"/blog/{article.slug}/", f"/docstore/d{article.id}")[
            section(article)
        ]

    def expected(self):
        pairs = zip(super().expected(), self.articles, strict=True)
        return [r | {"authors": None, "text": None} if section(a) == DECISIONS else r for r, a in pairs]

    def routes(self):
        return [
            web.get("/", self.home),
            *(web.get(path, self.serve_shell) for path in ("/newsroom", "/newsroom/{id}/{name}", "/decisions")),
            web.get("/hal/releases", self.releases),
            web.get("/hal/releases/{id}", self.release),
            web.get("/blog/", self.blog),
            web.get("/blog/{slug}/", self.post),
            web.get("/register/grid", self.grid),
            web.get("/docstore/{key}", self.serve_pdf),
        ]

    async def home(self, request):
        return self.page("<h1>Water Services Commission</h1><p>We set prices and standards for water companies.</p>")

    async def releases(self, request):
        page = int(request.query.get("page", 0))
        items = [
            {"label": a.title, "_links": {"web": {"href": self.path(a)}}} for a in self.parts[NEWS][page * 9 :][:9]
        ]
        links = {"next": {"href": f"/hal/releases?page={page + 1}"}} if page * 9 + 9 < len(self.parts[NEWS]) else {}
        return reply({"_embedded": {"releaseList": items}, "_links": links})

    async def release(self, request):
        article = self.requested(request)
        files = [{"href": f"/docstore/{r.key}", "title": r.filename} for r in article.reports]
        inline = files if article.id < 900_000 - 64 * 37 else []
        photos = [
            {
                "_links": {
                    "preview": {"href": self.picture_url(p.key, "medium")},
                    "print": {"href": self.picture_url(p.key)},
                }
            }
            for p in all_pictures(article)
        ]
        statement = "".join(f"<p>{text}</p>" for text in article.paragraphs)
        return reply(
            {
                "label": article.title,
                "issuedBy": article.author,
                "issued": {"epochSecond": int(article.published.timestamp()), "nano": 0},
                "statement": statement + "".join(f'<p><a href="{f["href"]}">Full report</a></p>' for f in inline),
                "_embedded": {"photoList": photos},
                "_links": {"enclosure": [] if inline else files},
            }
        )

    async def blog(self, request):
        page = int(request.query.get("paged", 1))
        posts = self.parts[BLOG][(page - 1) * 8 :]
        rows = "".join(f'<li><a href="{self.path(a)}">{a.title}</a></li>' for a in posts[:8])
        older = f'<a href="?paged={page + 1}">« Older entries</a>' if posts[8:] else ""
        return self.page(f"<h1>Staff blog</h1><ul>{rows}</ul>{older}", "Staff blog")

    async def post(self, request):
        article = self.requested(request)
        body = body_html(
            article,
            lambda p: f'<a href="{self.picture_url(p.key)}"><img src="{self.picture_url(p.key, "medium")}"></a>',
        )
        files = "".join(f'<a class="file" href="/docstore/{r.key}">{r.filename}</a>' for r in article.reports)
        return self.page(
            f'<article class="hentry"><h1>{article.title}</h1>'
            f'<div>Posted by <span class="author vcard">{article.author}'
            f'</span> on <abbr class="published" title="{article.published.isoformat()}">{article.published:%B %d, %Y}'
            f'</abbr></div><div class="entry-content">{body}</div>{files}</article>',
            article.title,
        )

    async def grid(self, request):
        found = self.parts[DECISIONS]
        rows = [
            {"Matter": a.title, "DecidedUtc": f"{a.published:%d %b %Y %H:%M} GMT", "DocKey": a.reports[0].key}
            for a in found[int(request.query["startRow"]) : int(request.query["endRow"])]
        ]
        return reply({"RowData": rows, "LastRow": len(found)})
