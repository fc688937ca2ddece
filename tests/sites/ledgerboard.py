"""No JSON and no links: cards and table rows that a script opens by an id in their markup, paged by plain links."""

from pathlib import Path

from aiohttp import web
from kit import Publication, body_html

PER_PAGE = 12


class Ledgerboard(Publication):
    name = "Harbour Board"
    app, app_path = Path(__file__).with_suffix(".js"), "/board.js"
    style = ".notice{cursor:pointer;padding:12px}"
    layout = '<header><a href="/">Harbour Board</a></header><main>{main}</main><footer>No cookies here.</footer>'

    def path(self, article):
        return f"/notice/{article.id}"

    def routes(self):
        return [
            web.get("/", self.home),
            web.get("/notice/{id}", self.notice),
            web.get("/library/{key}", self.serve_pdf),
        ]

    async def home(self, request):
        number = int(request.query.get("page", 1))
        rest = self.articles[(number - 1) * PER_PAGE :]
        cards = "".join(
            f'<div class="notice" data-ref="n{a.id}"><h3>{a.title}</h3><span>{a.published:%Y-%m-%d}</span></div>'
            for a in rest[:PER_PAGE]
        )
        return self.page(cards + f'<a href="/?page={number + 1}">Next</a>' * (len(rest) > PER_PAGE))

    async def notice(self, request):
        article = self.requested(request)
        body = body_html(article, lambda p: f'<img src="{self.picture_url(p.key)}" alt="{p.alt}">')
        links = "".join(f'<p><a href="/library/{r.key}">Minutes of the meeting</a></p>' for r in article.reports)
        return self.page(
            f"<article><h1>{article.title}</h1><p>By {article.author}, "
            f'<time datetime="{article.published.isoformat()}">{article.published:%d %B %Y}</time></p>'
            f"<div>{body}{links}</div></article>",
            article.title,
        )
