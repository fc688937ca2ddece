"""Web components: nested shadow DOM, guarded JSON, picture ids that fill a URL template, and blob downloads."""

import base64
import json
from pathlib import Path

from aiohttp import web
from kit import Publication, all_pictures

PER_PAGE = 18


def guarded(value):
    return web.Response(text=")]}'\n" + json.dumps({"payload": value}), content_type="application/json")


class Prism(Publication):
    name = "Prism Research"
    app, app_path = Path(__file__).with_suffix(".js"), "/elements/prism-app.js"
    layout = "<prism-app></prism-app>"

    def path(self, article):
        return f"/insight/{article.id:x}/{article.slug}"

    def routes(self):
        return [
            web.get("/", self.serve_shell),
            web.get("/insight/{ref}/{slug}", self.serve_shell),
            web.get("/_/stream", self.stream),
            web.get("/_/insight/{ref}", self.insight),
            web.post("/_/export", self.export),
            self.picture_route("/iiif/{key}/full/{size}/0/default.jpg", {"max": "full", "600,": "medium"}),
        ]

    def stub(self, article):
        return {"ref": f"{article.id:x}", "uniqueSlug": article.slug, "topic": article.title}

    async def stream(self, request):
        """Items are keyed by id, with their order beside them."""
        batch = self.after(base64.b64decode(request.query.get("pageToken", "")).decode()[1:], PER_PAGE)
        value = {"order": [f"{a.id:x}" for a in batch], "byRef": {f"{a.id:x}": self.stub(a) for a in batch}}
        if batch and batch[-1] is not self.articles[-1]:
            value["nextPageToken"] = base64.b64encode(f"k{batch[-1].id}".encode()).decode()
        return guarded(value)

    async def insight(self, request):
        article = self.find(self.by_id, str(int(request.match_info["ref"], 16)))
        detail = {
            "analyst": [article.author, "Senior analyst"],
            "firstLive": {"seconds": int(article.published.timestamp()), "nanos": 0},
            "passages": article.paragraphs,
            "plates": [{"imageId": p.key, "legend": p.alt} for p in all_pictures(article)],
            "exports": [{"docRef": r.key, "saveAs": r.filename} for r in article.reports],
            "seeAlso": [self.stub(a) | {"imageId": f"{a.id:016x}"} for a in self.related(article)],
        }
        return guarded(self.stub(article) | detail)

    async def export(self, request):
        return self.pdf((await request.json()).get("docRef"))
