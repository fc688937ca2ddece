"""As Rest, but older posts keep pictures and files inside the body, and the list's pages overlap."""

from base import PAGE_SIZE, reply
from kit import body_html
from sites import Rest


class Turncoat(Rest):
    def imported(self, article):
        return self.position[article.id] > 62

    def figure(self, picture):
        return (
            f'<figure><a href="{self.picture_url(picture.key)}">'
            f'<img src="{self.picture_url(picture.key, "medium")}" alt="{picture.alt}"></a></figure>'
        )

    def detail(self, article):
        if not self.imported(article):
            return super().detail(article)
        files = "".join(f'<p><a href="/api/v2/download?id={r.key}">Full report</a></p>' for r in article.reports)
        body = body_html(article, self.figure) + files
        return super().detail(article) | {"bodyHtml": body, "galleryId": None, "files": []}

    async def media(self, request):
        if self.imported(self.find(self.by_id, request.query.get("post"))):
            return reply([])
        return await super().media(request)

    async def listing(self, request):
        end = int(request.query.get("page", 1)) * PAGE_SIZE
        cards = [self.card(a) for a in self.articles[max(0, end - PAGE_SIZE - 2) : end]]
        return reply({"items": cards, "hasMore": end < len(self.articles)})
