"""Chinese; batched GraphQL with a session that expires; skip and take; older articles nest their blocks in chapters."""

import secrets
import time
from pathlib import Path

from aiohttp import web
from base import reply
from kit import BEIJING, Publication, weave


class Lantern(Publication):
    lang, name, app = "zh", "灯塔商业评论", Path(__file__).with_suffix(".js")
    style = ".entry{height:90px;cursor:pointer}.entry img{height:70px}.rich img{width:600px}"
    layout = '<header><a href="/">灯塔商业评论</a></header><main></main><footer>版权所有 灯塔传媒</footer>'

    def __init__(self, articles, origin):
        super().__init__(articles, origin)
        self.sessions = {}

    def path(self, article):
        return f"/p/{article.id}"

    def routes(self):
        return [
            web.get("/", self.serve_shell),
            web.get("/p/{id}", self.serve_shell),
            web.post("/passport/anonymous", self.session),
            web.post("/bff/gql", self.batch),
            web.get("/oss/doc/{key}", self.serve_pdf),
            self.picture_route(
                "/oss/img/{key}.jpg{size:(?:!\\w+)?}", {"": "full", "!w600": "medium", "!list": "small"}
            ),
        ]

    async def session(self, request):
        sid = secrets.token_urlsafe(18)
        self.sessions[sid] = time.time() + 20
        return reply({"ret": 0, "session": {"sid": sid, "ttl": 20}})

    async def batch(self, request):
        if self.sessions.get(request.headers.get("X-Session-Id"), 0) < time.time():
            raise web.HTTPUnauthorized(text='{"message":"会话已过期"}', content_type="application/json")
        operations = {"Timeline": self.timeline, "Piece": self.piece, "Ranking": self.ranking}
        calls = await request.json()
        return reply([{"data": self.find(operations, c["operationName"])(c["variables"])} for c in calls])

    def entry(self, article):
        cover = article.pictures[0].key if article.pictures else "default"
        return {"pieceNo": str(article.id), "topic": article.title, "poster": f"/oss/img/{cover}.jpg!list"}

    def timeline(self, variables):
        start = variables["window"]["skip"]
        batch = self.articles[start : start + min(variables["window"]["take"], 30)]
        return {"timeline": {"totalCount": len(self.articles), "nodes": [self.entry(a) for a in batch]}}

    def ranking(self, variables):
        return {"ranking": [self.entry(a) for a in self.articles[:5]]}

    def piece(self, variables):
        article = self.find(self.by_id, variables["no"])
        units = weave(
            article,
            lambda text: {"kind": "PARA", "spans": [{"t": text[:12], "bold": False}, {"t": text[12:], "bold": False}]},
            lambda p: {"kind": "PIC", "object": {"uri": f"/oss/img/{p.key}.jpg", "w": 1200, "h": 800}},
        )
        if article.id < 900_000 - 52 * 37 and article.id % 2:
            units = [*units[:2], {"kind": "CHAPTER", "units": units[2:5]}, {"kind": "CHAPTER", "units": units[5:]}]
        piece = self.entry(article) | {
            "writer": {"nick": article.author, "face": "/oss/img/face.jpg!list"},
            "onlineTime": f"{article.published.astimezone(BEIJING):%Y-%m-%dT%H:%M:%S.000%z}",
            "units": units,
            "enclosures": [{"displayName": r.filename, "uri": f"/oss/doc/{r.key}"} for r in article.reports],
        }
        return {"piece": piece}
