"""As Rest, but the newest stories are plainer than the rest, and were never revised."""

import json
from dataclasses import replace
from datetime import timedelta

from base import reply
from kit import weave
from sites import Rest


class Backfile(Rest):
    def __init__(self, articles, origin):
        super().__init__([self.plainer(a) for a in articles], origin)

    def age(self, article):
        return (900_000 - article.id) // 37

    def plainer(self, article):
        age = self.age(article)
        return replace(article, pictures=article.pictures * (age >= 25), reports=article.reports * (age >= 60))

    def picture(self, picture):
        names = {"large": "small", "web": "full", "thumb": "medium"}
        return {"caption": picture.alt, "sizes": {k: self.picture_url(picture.key, v) for k, v in names.items()}}

    def detail(self, article):
        revised = article.published + timedelta(hours=31 * (self.age(article) >= 45))
        detail = super().detail(article)
        del detail["updatedAt"]
        if self.age(article) >= 75:
            detail["bodyHtml"] = "<br><br>".join(
                weave(replace(article, gallery=[]), str, lambda p: f'<img src="../m/full/{p.key}.jpg" width="600">')
            )
        return {"updatedAt": revised.isoformat(), **detail}

    async def media(self, request):
        old = self.age(self.find(self.by_id, request.query.get("post"))) >= 75
        return reply([]) if old else await super().media(request)

    async def listing(self, request):
        data = json.loads((await super().listing(request)).text)
        return reply(data | {"items": [self.card(self.articles[-3]) | {"pinned": True}, *data["items"]]})
