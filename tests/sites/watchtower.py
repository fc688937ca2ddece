"""Each POST is signed over its body and a nonce; numbered pages; older notes keep the text in a second call."""

import hashlib
import json
import time
from datetime import timedelta, timezone
from pathlib import Path

from aiohttp import web
from base import reply
from kit import Publication, all_pictures

EASTERN = timezone(timedelta(hours=-5))


class Watchtower(Publication):
    name, app, coauthored = "Watchtower Research", Path(__file__).with_suffix(".js"), True
    style = ".note{height:56px}.exhibits img{width:300px}"
    layout = '<header><a href="/">Watchtower Research</a></header><main></main><footer>About our cookies</footer>'

    def __init__(self, articles, origin):
        super().__init__(articles, origin)
        self.nonces = set()

    def path(self, article):
        return f"/insight?note=WT-{article.id}"

    def routes(self):
        return [
            web.get("/", self.serve_shell),
            web.get("/insight", self.serve_shell),
            web.post("/rpc/notes.{method}", self.rpc),
            web.get("/export/{key}", self.serve_pdf),
        ]

    async def rpc(self, request):
        body = await request.text()
        stamp, nonce, digest = (request.headers.get(f"X-Wt-{name}", "0") for name in ("Time", "Nonce", "Digest"))
        right = hashlib.sha256(f"{stamp}|{nonce}|{body}|wt-web-7".encode()).hexdigest()
        if digest != right or nonce in self.nonces or abs(time.time() - int(stamp)) > 60:
            raise web.HTTPUnauthorized(text='{"ok":false,"reason":"digest"}', content_type="application/json")
        self.nonces.add(nonce)
        method = self.find({"browse": self.browse, "open": self.open, "text": self.text}, request.match_info["method"])
        return reply({"ok": True, "payload": method(json.loads(body))})

    def browse(self, query):
        batch = self.articles[(query["pageIndex"] - 1) * 16 :][:16]
        notes = [{"code": f"WT-{a.id}", "subject": a.title} for a in batch]
        return {"notes": notes, "pageCount": -(-len(self.articles) // 16)}

    def text(self, query):
        return {"passages": self.find(self.by_id, query["code"][3:]).paragraphs}

    def open(self, query):
        article = self.find(self.by_id, query["code"][3:])
        archived = article.id < 900_000 - 67 * 37
        return {
            "code": query["code"],
            "subject": article.title,
            "analysts": [{"label": name, "desk": "Macro"} for name in self.authors(article)],
            "distributed": article.published.astimezone(EASTERN).isoformat(" "),
            "archived": archived,
            "passages": article.paragraphs[:1] if archived else article.paragraphs,
            "exhibits": [
                {"x1": self.picture_url(p.key, "small"), "x3": self.picture_url(p.key)} for p in all_pictures(article)
            ],
            "printKeys": [r.key for r in article.reports],
        }
