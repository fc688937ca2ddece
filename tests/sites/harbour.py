"""A port's Rails site with no JSON: lazy frames of HTML continue the list and bring each story's downloads."""

from pathlib import Path

from aiohttp import web
from kit import Publication, body_html, html

PER_PAGE = 9


class Harbour(Publication):
    name, coauthored = "Port of Selby", True
    app, app_path = Path(__file__).with_suffix(".js"), "/assets/application-4f09d1.js"
    style = "turbo-frame{display:block;min-height:1px}.tile{height:130px}.tile img{height:80px}picture img{width:600px}"
    layout = """<nav><a href="/">Port of Selby</a> <a href="/tides">Tide times</a>
        <a href="/account/berths">Book a berth</a></nav><main>{main}</main>
        <footer><form><input type="email" placeholder="Email"> <button>Subscribe</button></form></footer>
        <dialog id="consent"><p>We use cookies to count visits.</p><form method="dialog">
        <button>Accept all</button> <button>Only essential</button></form></dialog>"""

    def path(self, article):
        return f"/journal/{article.id}-{article.slug}"

    def routes(self):
        return [
            web.get("/", self.home),
            web.get("/tides", self.tides),
            web.get("/journal", self.continued),
            web.get(r"/journal/{id:\d+}-{name}", self.entry),
            web.get("/entries/{id}/downloads", self.downloads),
            web.get("/storage/blobs/redirect/{key}", self.redirect),
            web.get("/storage/disk/{key}", self.serve_pdf),
            self.picture_route("/storage/variants/{size}/{key}", {"xl": "full", "md": "medium", "sm": "small"}),
        ]

    def tile(self, article):
        cover = f'<img src="{self.cover_url(article)}" alt="" loading="lazy">'
        return f'<div class="tile"><a href="{self.path(article)}">{cover}<h3>{article.title}</h3></a></div>'

    def tiles(self, last_id):
        found = self.after(last_id, PER_PAGE)
        more = found and found[-1] is not self.articles[-1]
        frame = f'<turbo-frame loading="lazy" src="/journal?before={found[-1].id}"></turbo-frame>' if more else ""
        return "".join(map(self.tile, found)) + frame

    def picture(self, picture):
        small, medium, large = (f"/storage/variants/{size}/{picture.key}" for size in ["sm", "md", "xl"])
        return f"""<figure><picture><source media="(min-width:1600px)" srcset="{large} 1200w">
            <source media="(min-width:700px)" srcset="{medium} 600w"><img src="{small}" alt="{picture.alt}"
            loading="lazy"></picture><figcaption>{picture.alt}</figcaption></figure>"""

    async def home(self, request):
        return self.page(f"<h1>Harbour journal</h1>{self.tiles(None)}")

    async def tides(self, request):
        return self.page("<h1>Tide times</h1><table><tr><td>High water</td><td>06:12</td></tr></table>", "Tide times")

    async def continued(self, request):
        return html(f"<turbo-frame>{self.tiles(request.query.get('before'))}</turbo-frame>")

    async def entry(self, request):
        article = self.requested(request)
        names = " and ".join(f'<span class="font-semibold">{name}</span>' for name in self.authors(article))
        frame = f'<turbo-frame loading="lazy" src="/entries/{article.id}/downloads"></turbo-frame>'
        return self.page(
            f"""<article><h1>{article.title}</h1><p class="text-sm">Words by {names}</p>
            <time datetime="{article.published:%Y-%m-%dT%H:%M:%SZ}">{article.published:%B %d, %Y}</time>
            <div class="trix-content">{body_html(article, self.picture)}</div>{frame if article.reports else ""}
            </article><section><h2>Read next</h2>{"".join(map(self.tile, self.related(article)))}</section>""",
            article.title,
        )

    async def downloads(self, request):
        reports = self.requested(request).reports
        links = "".join(f'<li><a href="/storage/blobs/redirect/{r.key}">{r.filename}</a></li>' for r in reports)
        return html(f"<turbo-frame><h2>Downloads</h2><ul>{links}</ul></turbo-frame>")

    async def redirect(self, request):
        raise web.HTTPFound(f"/storage/disk/{request.match_info['key']}")
