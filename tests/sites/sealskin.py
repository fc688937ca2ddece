"""As Signed, with hash routes, shadow DOM and a guard prefix."""

from pathlib import Path

from aiohttp import web
from kit import Ledger
from sites import Signed


class Sealskin(Ledger, Signed):
    app = Path(__file__).with_suffix(".js")

    def path(self, article):
        return f"/#/story/{article.slug}"

    def picture(self, picture):
        return {"original": self.picture_url(picture.key, "medium"), "lowres": self.picture_url(picture.key)}

    def detail(self, article):
        detail = super().detail(article)
        return {"updatedAt": detail["updatedAt"], **detail}

    def guarded(self, response):
        return web.Response(text=")]}',\n" + response.text, content_type="text/plain")

    async def listing(self, request):
        return self.guarded(await super().listing(request))

    async def post(self, request):
        return self.guarded(await super().post(request))

    async def media(self, request):
        return self.guarded(await super().media(request))

    async def gallery(self, request):
        return self.guarded(await super().gallery(request))
