"""Server-rendered stories with one picture to a page, under a list that is loaded as JSON."""

from pathlib import Path

from aiohttp import web
from base import reply
from kit import Publication, all_pictures


class Photodesk(Publication):
    name, app = "Photodesk", Path(__file__).with_suffix(".js")
    layout = '<header><a href="/">Photodesk</a></header><main>{main}</main><footer>We use no cookies.</footer>'

    def path(self, article):
        return f"/in-pictures/{article.slug}"

    def routes(self):
        return [
            web.get("/", self.serve_shell),
            web.get("/index/{page}.json", self.listing),
            web.get("/in-pictures/{slug}", self.story),
            web.get("/docs/{key}.pdf", self.serve_pdf),
        ]

    async def listing(self, request):
        end = int(request.match_info["page"]) * 16
        rows = [[self.path(a), a.title, self.cover_url(a)] for a in self.articles[end - 16 : end]]
        return reply({"rows": rows, "pages": -(-len(self.articles) // 16)})

    async def story(self, request):
        article = self.requested(request)
        pictures = all_pictures(article)
        count = max(1, min(len(pictures), len(article.paragraphs)))
        n = min(max(1, int(request.query.get("page", 1))), count)
        share = slice(n - 1, n if n < count else None)
        body = "".join(
            f'<figure><img src="{self.picture_url(p.key, "medium")}" alt="{p.alt}" sizes="600px" '
            f'srcset="{self.picture_url(p.key, "medium")} 600w, {self.picture_url(p.key)} 1200w"></figure>'
            for p in pictures[share]
        ) + "".join(f"<p>{p}</p>" for p in article.paragraphs[share])
        files = "".join(f'<a href="/docs/{r.key}.pdf">Download PDF</a>' for r in article.reports)
        back = f'<a href="?page={n - 1}">Previous</a>' if n > 1 else ""
        forward = f'<a href="?page={n + 1}">Next</a>' if n < count else ""
        return self.page(
            f'<article><h1>{article.title}</h1><div class="byline">By <span class="author">{article.author}</span> '
            f'<time datetime="{article.published.isoformat()}">{article.published:%d %B %Y}</time></div>'
            f'<div class="story">{body}</div>{files}<nav>{back} {n} of {count} {forward}</nav></article>',
            article.title,
            f'<link rel="canonical" href="{self.origin}{self.path(article)}">',
        )
