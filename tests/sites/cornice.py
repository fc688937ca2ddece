"""A design magazine: endless scroll over whole pages, lazy pictures, comments, and a rare gallery fetched apart."""

import json
from dataclasses import replace
from pathlib import Path

from aiohttp import web
from base import reply
from kit import Publication, body_html

PER_PAGE = 14
TAGS = ["timber", "housing", "interiors"]


class Cornice(Publication):
    name = "Cornice"
    app, app_path = Path(__file__).with_suffix(".js"), "/wp-content/cache/min/1/site.js"
    style = ".tile{height:150px}.tile img{height:100px}figure img{width:600px;height:400px}.bio img{width:64px}"
    layout = """<header><a href="/">Cornice</a> <a href="/tag/timber/">Timber</a> <a href="/tag/housing/">Housing</a>
        <a href="/about/">About</a></header><main>{main}</main><form class="signup"><h3>Cornice Weekly</h3>
        <input type="email"><button type="button">Subscribe</button></form><footer>We use cookies.</footer>"""

    def path(self, article):
        return f"/{article.id}/{article.slug}"

    def routes(self):
        return [
            *(web.get(f"{tag}/{page}", self.archive) for tag in ["", "/tag/{tag}"] for page in ["", "page/{n}/"]),
            web.get("/about/", self.about),
            web.get(r"/{id:\d+}/{slug}", self.project),
            web.get("/wp-json/cornice/v1/slides/{id}", self.slides),
            web.get("/wp-json/wp/v2/comments", self.comments),
            web.get("/drawings/{key}/", self.serve_pdf),
            self.picture_route("/uploads/{key}-hero{size:.*}.jpg", {"": "full", "-600x400": "medium"}),
        ]

    def tiles(self, articles):
        tile = '<div class="tile"><a href="{}"><img src="{}" alt=""><h3>{}</h3></a></div>'
        return "".join(tile.format(self.path(a), self.cover_url(a), a.title) for a in articles)

    def figure(self, picture):
        stem = f"/uploads/{picture.key}-hero"
        return (
            f'<figure data-lightboximage="{stem}.jpg"><img class="lazyload" alt="{picture.alt}" '
            f'src="data:image/gif;base64,R0lGODlhAQABAAAAACw=" data-lazy-src="{stem}-600x400.jpg"></figure>'
        )

    async def about(self, request):
        return self.page("<h1>About</h1><p>Cornice has covered buildings and interiors since 2009.</p>", "About")

    async def archive(self, request):
        tag, number = request.match_info.get("tag"), int(request.match_info.get("n", 1))
        found = [a for a in self.articles if tag in (None, TAGS[a.id % 3])][(number - 1) * PER_PAGE :]
        if not found:
            raise web.HTTPNotFound
        following = f"{f'/tag/{tag}' if tag else ''}/page/{number + 1}/" if len(found) > PER_PAGE else ""
        return self.page(f'<div id="grid">{self.tiles(found[:PER_PAGE])}</div><p id="tail" data-next="{following}">·')

    async def project(self, request):
        article = self.requested(request)
        data = {"@type": "Article", "headline": article.title, "datePublished": article.published.isoformat()}
        graph = json.dumps({"@context": "https://schema.org", "@graph": [{"@type": "WebSite"}, data]})
        body = body_html(replace(article, gallery=[]), self.figure)
        body += f'<div class="slides" data-post="{article.id}"></div>' if article.gallery else ""
        body += "".join(f'<a class="btn" href="/drawings/{r.key}/">Download drawings</a>' for r in article.reports)
        tag = TAGS[article.id % 3]
        return self.page(
            f'<article><h1>{article.title}</h1><p class="credit">Words by {article.author} | '
            f'{article.published:%d %B %Y}</p><div class="share"><button>Pin</button><button>Email</button></div>'
            f'<section class="copy">{body}</section><a rel="tag" href="/tag/{tag}/">{tag}</a>'
            f'<div class="bio"><img src="/m/small/portrait.jpg" alt=""><p>{article.author} writes for us about '
            "housing and materials, and edits the weekly letter.</p></div></article>"
            f'<div id="comments" data-post="{article.id}"></div>'
            f"<aside><h2>Read next</h2>{self.tiles(self.related(article))}</aside>",
            article.title,
            f'<script type="application/ld+json">{graph}</script>',
        )

    async def slides(self, request):
        stems = [f"/uploads/{p.key}-hero" for p in self.requested(request).gallery]
        return reply([{"preview": f"{stem}-600x400.jpg", "source_url": f"{stem}.jpg"} for stem in stems])

    async def comments(self, request):
        text = "<p>Lovely stair, but I would like to see the plans and how the timber looks in ten winters.</p>"
        comment = {"author_name": "plinth77", "date": "2026-12-01T10:04:00", "content": {"rendered": text}}
        return reply([comment] * (int(request.query["post"]) % 4))
