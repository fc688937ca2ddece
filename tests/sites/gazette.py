"""A blog engine: a server-rendered first page, continued by form posts that return HTML; originals in a lightbox."""

import secrets
from pathlib import Path

from aiohttp import web
from base import reply
from kit import Publication, all_pictures, body_html

PER_PAGE = 12
ADVERT = '<li class="teaser promoted">Sponsored: <a href="/account/offer">Open a trading account</a></li>'


class Gazette(Publication):
    name, coauthored = "Harbour Gazette", True
    app, app_path = Path(__file__).with_suffix(".js"), "/content/themes/harbour/theme.js"
    style = ".teaser{height:100px}.teaser img{height:80px}.zoom{cursor:zoom-in}#secondary img{width:120px}"
    layout = """<div id="masthead"><a href="/"><img src="/m/small/logo.jpg" height="48" alt="Harbour Gazette"></a></div>
        <div id="primary">{main}</div><div id="colophon">Harbour Gazette uses cookies to count readers.</div>"""

    def __init__(self, articles, origin):
        super().__init__(articles, origin)
        self.nonce = secrets.token_hex(5)
        self.attachments = {str(int(p.key[:9], 16)): p for a in articles for p in all_pictures(a)}

    def path(self, article):
        return f"/{article.published:%Y/%m}/{article.slug}/"

    def routes(self):
        return [
            web.get("/", self.home),
            web.get(r"/{year:\d{4}}/{month}/{slug}/", self.post),
            web.post("/ajax.php", self.ajax),
            web.get("/content/uploads/{key}.pdf", self.serve_pdf),
        ]

    def page(self, main="", title="", head=""):
        return super().page(main, title, f'{head}<meta name="csrf-token" content="{self.nonce}">')

    def teasers(self, articles):
        return "".join(
            f'<li class="teaser"><img src="{self.cover_url(a)}" alt=""><a href="{self.path(a)}">{a.title}</a></li>'
            for a in articles
        )

    def figure(self, picture):
        source, number = self.picture_url(picture.key, "small"), int(picture.key[:9], 16)
        return f'<figure><img class="zoom" src="{source}" alt="{picture.alt}" data-attachment="{number}"></figure>'

    async def home(self, request):
        more = '<button id="older">Older stories</button>' if len(self.articles) > PER_PAGE else ""
        return self.page(f'<ul id="river">{self.teasers(self.articles[:PER_PAGE])}</ul>{more}')

    async def post(self, request):
        article = self.requested(request)
        names = " and ".join(f'<span class="author vcard">{name}</span>' for name in self.authors(article))
        files = "".join(f'<p><a href="/content/uploads/{r.key}.pdf">Full report</a></p>' for r in article.reports)
        return self.page(
            f'<div class="hentry"><h1 class="entry-title">{article.title}</h1><div class="entry-meta">By {names} on '
            f'<time datetime="{article.published.isoformat()}">{article.published:%B %d, %Y}</time></div>'
            f'<div class="entry-content">{body_html(article, self.figure)}{files}</div></div>'
            f'<div id="secondary"><h4>Read next</h4><ul>{self.teasers(self.related(article))}</ul></div>',
            article.title,
        )

    async def ajax(self, request):
        form = await request.post()
        if form.get("_nonce") != self.nonce:
            raise web.HTTPForbidden(text="-1")
        if form.get("action") == "lightbox":
            picture = self.find(self.attachments, form.get("attachment"))
            return reply({"success": True, "data": {"file": self.picture_url(picture.key)}})
        start = int(form.get("offset", 0))
        left = max(0, len(self.articles) - start - PER_PAGE)
        markup = self.teasers(self.articles[start : start + PER_PAGE])
        return reply({"success": True, "data": {"markup": markup and ADVERT + markup, "remaining": left}})
