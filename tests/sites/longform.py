"""Offsets and several authors; some older articles come in parts, each fetched by a "Continue reading" button."""

from pathlib import Path

from aiohttp import web
from base import reply
from kit import Publication, weave


class Longform(Publication):
    name, app, coauthored = "Longform", Path(__file__).with_suffix(".js"), True
    layout = '<header><a href="/">Longform</a></header><main></main><footer>We use no cookies.</footer>'

    def path(self, article):
        return f"/essays/{article.id}-{article.slug}"

    def routes(self):
        return [
            web.get("/", self.serve_shell),
            web.get("/essays/{name}", self.serve_shell),
            web.get("/svc/essays", self.listing),
            web.get("/svc/essays/{id}", self.essay),
            web.get("/svc/files/{key}", self.serve_pdf),
        ]

    async def listing(self, request):
        skip = int(request.query.get("skip", 0))
        hits = [{"ref": a.id, "stub": a.slug, "hed": a.title} for a in self.articles[skip : skip + 15]]
        return reply({"hits": hits, "count": len(self.articles)})

    def plate(self, picture):
        return {"kind": "plate", "sm": self.picture_url(picture.key, "medium"), "lg": self.picture_url(picture.key)}

    async def essay(self, request):
        article, part = self.requested(request), int(request.query.get("part", 1))
        blocks = weave(article, lambda text: {"kind": "prose", "copy": text}, self.plate)
        blocks += [{"kind": "paper", "to": f"/svc/files/{r.key}"} for r in article.reports]
        size = 6 if self.position[article.id] > 22 and article.id % 3 == 0 else len(blocks)
        return reply(
            {
                "hed": article.title,
                "writers": self.authors(article),
                "live": article.published.isoformat(),
                "blocks": blocks[(part - 1) * size : part * size],
                "nextPart": part + 1 if part * size < len(blocks) else None,
            }
        )
