"""A newspaper that shows nothing until its consent dialog is answered, and whose API robots.txt disallows."""

from pathlib import Path

from aiohttp import web
from base import reply
from kit import Publication, weave

PER_PAGE = 15


class Courier(Publication):
    name, coauthored = "The Evening Courier", True
    app, app_path = Path(__file__).with_suffix(".js"), "/pf/dist/engine.js"
    robots = Publication.robots + "Disallow: /pf/api/\n"
    style = """.promo{height:70px}#veil{position:fixed;inset:0;background:#0009;display:grid;place-items:center}
        #veil>div{background:white;padding:32px;width:420px}picture img{width:600px;height:400px}"""
    layout = """<header><a href="/">The Evening Courier</a> <a href="/account/subscribe">Subscribe</a></header>
        <main></main><footer>© Courier Newspapers</footer>"""

    def __init__(self, articles, origin):
        super().__init__(articles, origin)
        self.traces = set()

    def path(self, article):
        return f"/business/{article.published:%Y/%m/%d}/{article.slug}.html"

    def routes(self):
        return [
            web.get("/", self.serve_shell),
            web.get("/business/{year}/{month}/{day}/{slug}.html", self.serve_shell),
            web.get("/pf/api/section", self.section),
            web.get("/pf/api/story/{slug}", self.story),
            web.get("/documents/{key}.pdf", self.serve_pdf),
        ]

    def breaks_robots(self, request):
        """The API answers anyone. Only the page's own calls are allowed, and each of those has a new trace id."""
        if not request.path.startswith("/pf/api/"):
            return super().breaks_robots(request)
        trace = request.headers.get("X-Trace")
        replayed = trace is None or trace in self.traces
        self.traces.add(trace)
        return replayed

    def promo(self, article):
        return {"website_url": self.path(article), "headlines": {"basic": article.title}}

    def image(self, picture):
        resized = {str(w): self.picture_url(picture.key, size) for w, size in [(600, "medium"), (1200, "full")]}
        return {"type": "image", "alt_text": picture.alt, "resized": resized}

    async def section(self, request):
        start = int(request.query.get("from", 0))
        end = start + PER_PAGE
        more = {"next": end} if end < len(self.articles) else {}
        return reply({"content_elements": [self.promo(a) for a in self.articles[start:end]], **more})

    async def story(self, request):
        article = self.requested(request)
        elements = weave(article, lambda text: {"type": "text", "content": text}, self.image)
        elements += [{"type": "document", "url": f"/documents/{r.key}.pdf"} for r in article.reports]
        detail = {
            "credits": {"by": [{"name": name} for name in self.authors(article)]},
            "display_date": article.published.isoformat(),
            "content_elements": elements,
        }
        return reply(self.promo(article) | detail)
