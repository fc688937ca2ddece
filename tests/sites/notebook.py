"""A static notebook: hash routes, index files joined by next links, and bodies served as Markdown files."""

import hashlib
from pathlib import Path

from aiohttp import web
from base import reply
from kit import Publication, weave

PER_PAGE = 14


def emphasised(paragraph):
    first, second, rest = paragraph.split(" ", 2)
    return f"{first} **{second}** {rest}"


class Notebook(Publication):
    name = "Margin Notes"
    app, app_path = Path(__file__).with_suffix(".js"), "/lib/notebook.js"
    style = ".markdown-section img{width:640px}dt{margin-top:24px}"
    layout = """<nav><a href="#/">Margin Notes</a></nav><section class="content"></section>
        <small>No trackers and no cookies.</small>"""

    def __init__(self, articles, origin):
        super().__init__(articles, origin)
        self.starts = {self.index_name(start): start for start in range(0, len(articles) or 1, PER_PAGE)}

    def path(self, article):
        return f"/#/notes/{article.slug}"

    def routes(self):
        return [
            web.get("/", self.serve_shell),
            web.get("/data/{name}.json", self.index),
            web.get("/data/notes/{slug}/meta.json", self.meta),
            web.get("/data/notes/{slug}/README.md", self.markdown),
            web.get("/media/{key}.pdf", self.serve_pdf),
            self.picture_route("/media/{key}.jpg", {"": "full"}),
        ]

    def index_name(self, start):
        return hashlib.sha1(str(start).encode()).hexdigest()[:10] if start else "index"

    async def index(self, request):
        start = self.find(self.starts, request.match_info["name"])
        end = start + PER_PAGE
        notes = [{"dir": a.slug, "label": a.title, "lede": a.paragraphs[0][:90]} for a in self.articles[start:end]]
        links = {"next": {"href": f"/data/{self.index_name(end)}.json"}} if end < len(self.articles) else {}
        return reply({"_embedded": {"notes": notes}, "_links": links})

    async def meta(self, request):
        article = self.requested(request)
        written = f"{article.published:%a, %d %b %Y %H:%M:%S} GMT"
        return reply({"label": article.title, "writer": article.author, "written": written, "tags": ["economy"]})

    async def markdown(self, request):
        article = self.requested(request)
        blocks = weave(article, emphasised, lambda p: f"![{p.alt}](/media/{p.key}.jpg)")
        blocks += [f"[Working paper](/media/{r.key}.pdf)" for r in article.reports]
        return web.Response(text="\n\n".join(blocks) + "\n", content_type="text/markdown")
