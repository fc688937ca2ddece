"""As Embedded, but the state is a string given to JSON.parse, and older pages have none and call the API."""

import json

from aiohttp import web
from sites import Embedded


class Halfbaked(Embedded):
    def routes(self):
        return [
            *super().routes(),
            web.get("/api/v2/posts/{slug}", self.post),
            web.get("/api/v2/media", self.media),
            web.get("/api/v2/galleries/{id}", self.gallery),
        ]

    def state(self, responses):
        literal = json.dumps(json.dumps({"cache": responses})).replace("<", "\\u003c")
        return self.shell(f"<script>window.__STATE__ = JSON.parse({literal});</script>")

    async def story(self, request):
        if self.position[self.find(self.by_slug, request.match_info["slug"]).id] > 55:
            return self.shell()
        return await super().story(request)
