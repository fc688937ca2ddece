"""A release goes out in mid-run: the old fields stay, but hold only a teaser and the first picture."""

from pathlib import Path

from base import reply
from kit import Ledger, all_pictures
from sites import Rest


class Relaunch(Ledger, Rest):
    app = Path(__file__).with_suffix(".js")

    def __init__(self, articles, origin):
        super().__init__(articles, origin)
        self.read = set()

    async def listing(self, request):
        start = int(request.query.get("offset", 0))
        return reply({"rows": [self.card(a) for a in self.articles[start : start + 15]]})

    async def post(self, request):
        article = self.requested(request)
        self.read.add(article.id)
        detail = self.detail(article) | {"photos": [self.picture(p) for p in all_pictures(article)]}
        del detail["galleryId"]
        if len(self.read) > len(self.articles) // 2:
            detail["layout"] = {"paragraphs": article.paragraphs, "slides": detail["photos"]}
            detail |= {"bodyHtml": f"<p>{article.paragraphs[0]}</p>", "photos": detail["photos"][:1]}
        return reply({"updatedAt": detail["updatedAt"], **detail})
