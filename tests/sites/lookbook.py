"""A portfolio: tiles that open a modal and have no page, arrays of renditions, and paging by the Link header."""

from dataclasses import replace
from pathlib import Path

from aiohttp import web
from base import SIZES, reply
from kit import Publication

PER_PAGE = 12


class Lookbook(Publication):
    name = "Studio Tern"
    app, app_path = Path(__file__).with_suffix(".js"), "/build/wall.js"
    style = """#wall{display:grid;grid-template-columns:repeat(3,1fr);gap:16px}.tile{cursor:pointer;margin:0}
        .tile img{width:100%;aspect-ratio:3/2}dialog{width:640px}"""
    layout = """<header><h1>Studio Tern</h1>Selected work</header><div id="wall"></div><div id="end">&nbsp;</div>
        <footer>Studio Tern does not use cookies.</footer>"""

    def __init__(self, articles, origin):
        works = [replace(a, paragraphs=a.paragraphs[:2], gallery=[], reports=[]) for a in articles if a.pictures]
        super().__init__(works, origin)

    def path(self, article):
        return f"/m/full/{article.pictures[0].key}.jpg"

    def routes(self):
        return [web.get("/", self.serve_shell), web.get("/v1/works", self.works), web.get("/v1/works/{id}", self.work)]

    def renditions(self, picture):
        """In no fixed order, so that only the width tells which is the largest."""
        sizes = [{"w": w, "h": h, "href": self.picture_url(picture.key, size)} for size, (w, h) in SIZES.items()]
        turn = int(picture.key[-1], 16) % len(sizes)
        return sizes[turn:] + sizes[:turn]

    async def works(self, request):
        batch = self.after(request.query.get("max_id"), PER_PAGE)
        response = reply([{"pk": a.id, "work_name": a.title, "preview": self.cover_url(a)} for a in batch])
        if batch and batch[-1] is not self.articles[-1]:
            response.headers["Link"] = f'<{self.origin}/v1/works?max_id={batch[-1].id}>; rel="next"'
        return response

    async def work(self, request):
        article = self.requested(request)
        return reply(
            {
                "pk": article.id,
                "work_name": article.title,
                "maker": {"full_name": article.author, "portrait": self.picture_url("face", "medium")},
                "posted": article.published.isoformat(),
                "statement": "\n\n".join(article.paragraphs),
                "shots": [{"note": p.alt, "versions": self.renditions(p)} for p in article.pictures],
            }
        )
