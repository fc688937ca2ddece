"""What all testbed sites have in common: media, decorations, robots.txt and the page shell."""

from __future__ import annotations

import asyncio
import hashlib
import json
import subprocess
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from aiohttp import web
from content import CACHE, Article, picture_bytes, report_bytes, truth
from filelock import FileLock

PAGE_SIZE = 20
SIZES = {"full": (1200, 800), "medium": (600, 400), "small": (360, 240)}
LIBRARIES = {
    "react": ["react/umd/react.production.min.js", "react-dom/umd/react-dom.production.min.js"],
    "vue": ["vue/dist/vue.global.prod.js"],
    "plain": [],
}
STYLE = """body{font:17px/1.6 sans-serif;margin:0}header,footer,main{max-width:960px;margin:auto;padding:12px}
main{display:flex;gap:24px}main>:first-child{flex:1}aside{width:260px}aside img{width:240px}
.card{height:110px;cursor:pointer}.card img{height:90px;float:left;margin-right:12px}figure img{width:600px;height:400px}"""


def reply(data: Any, content_type: str = "application/json") -> web.Response:
    return web.Response(text=json.dumps(data, ensure_ascii=False), content_type=content_type)


def download_header(filename: str) -> dict[str, str]:
    return {"Content-Disposition": f"attachment; filename=\"download.pdf\"; filename*=UTF-8''{quote(filename)}"}


class Site:
    """One way of publishing the articles. Subclasses add routes and say where an article lives."""

    lang = "en"
    library = "plain"
    app: Path | None = None
    app_path = "/assets/app.js"
    zone_known = True
    robots = "User-agent: *\nDisallow: /account/\n"

    def __init__(self, articles: list[Article], origin: str) -> None:
        self.articles, self.origin = articles, origin
        self.picture_origin = origin
        self.by_id = {str(a.id): a for a in articles}
        self.by_slug = {a.slug: a for a in articles}
        self.position = {a.id: n for n, a in enumerate(articles)}
        self.reports = {r.key: r for a in articles for r in a.reports}

    def path(self, article: Article) -> str:
        raise NotImplementedError

    def routes(self) -> list[web.RouteDef]:
        raise NotImplementedError

    def use_cdn(self, origin: str) -> None:
        """Offered a second origin that serves the same routes; most sites ignore it."""

    def breaks_robots(self, request: web.Request) -> bool:
        return request.path.startswith("/account/")

    def expected(self) -> list[dict[str, Any]]:
        """The records that a crawl should give. A field that is None is not checked."""
        return [truth(a, self.origin + self.path(a), self.zone_known) for a in self.articles]

    def common_routes(self) -> list[web.RouteDef]:
        return [
            web.get("/robots.txt", self.serve_robots),
            web.get(self.app_path, self.serve_bundle),
            web.get("/m/{size}/{key}.jpg", self.serve_picture),
            web.get("/updates", self.serve_long_poll),
            web.get("/promos", self.serve_promos),
        ]

    def picture_url(self, key: str, size: str = "full") -> str:
        """A thumbnail's address does not give away the original's."""
        return f"{self.picture_origin}/m/{size}/{key if size == 'full' else '~' + key[::-1]}.jpg"

    def cover_url(self, article: Article) -> str:
        return self.picture_url(article.pictures[0].key if article.pictures else "default", "small")

    def related(self, article: Article) -> list[Article]:
        start = self.position[article.id] // PAGE_SIZE * PAGE_SIZE
        return [a for a in self.articles[start : start + 4] if a is not article][:3]

    def find(self, table: dict[str, Any], key: str | None) -> Any:
        if key not in table:
            raise web.HTTPNotFound(text='{"error":"not found"}', content_type="application/json")
        return table[key]

    def shell(self, head: str = "") -> web.Response:
        return web.Response(
            content_type="text/html",
            text=f'<!doctype html><html lang="{self.lang}"><head><meta charset="utf-8"><title>The Ledger</title>'
            f'<style>{STYLE}</style>{head}</head><body><div id="root"></div>'
            f'<noscript>This site needs JavaScript.</noscript><script src="{self.app_path}"></script></body></html>',
        )

    def pdf(self, key: str | None) -> web.Response:
        report = self.find(self.reports, key)
        headers = download_header(report.filename)
        return web.Response(body=report_bytes(report), content_type="application/octet-stream", headers=headers)

    async def serve_shell(self, request: web.Request) -> web.Response:
        return self.shell()

    async def serve_robots(self, request: web.Request) -> web.Response:
        return web.Response(text=self.robots.format(origin=self.origin))

    async def serve_bundle(self, request: web.Request) -> web.Response:
        headers = {"Cache-Control": "public, max-age=86400"}
        return web.Response(body=self.bundle(), content_type="text/javascript", charset="utf-8", headers=headers)

    async def serve_picture(self, request: web.Request) -> web.Response:
        if not request.headers.get("Referer", "").startswith(self.origin):
            return web.Response(text="<html><body>Please sign in.</body></html>", content_type="text/html")
        key, size = request.match_info["key"], request.match_info["size"]
        if key.startswith("~"):
            if size == "full":
                raise web.HTTPNotFound
            key = key[:0:-1]
        body = picture_bytes(key, self.find(SIZES, size))
        etag = f'"{hashlib.sha1(request.path.encode()).hexdigest()}"'
        if request.headers.get("If-None-Match") == etag:
            return web.Response(status=304)
        return web.Response(
            body=body, content_type="image/jpeg", headers={"ETag": etag, "Cache-Control": "max-age=3600"}
        )

    async def serve_long_poll(self, request: web.Request) -> web.Response:
        await asyncio.sleep(25)
        return reply({"unread": 0})

    async def serve_promos(self, request: web.Request) -> web.Response:
        return reply(
            {"slots": [{"title": "Open a trading account today", "image": self.picture_url("c0ffee", "medium")}]}
        )

    @cache  # noqa: B019 - one site lives as long as its process
    def bundle(self) -> bytes:
        files = [node_modules() / name for name in LIBRARIES[self.library]] + ([self.app] if self.app else [])
        return b";\n".join(file.read_bytes() for file in files)


def node_modules() -> Path:
    """React and Vue, installed on first use. Tests run side by side, so one installs while the others wait."""
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(CACHE / "npm.lock"):
        if not (CACHE / "node_modules" / "vue").exists():
            packages = ["react@18.3.1", "react-dom@18.3.1", "vue@3.5"]
            subprocess.run(["npm", "install", "--silent", "--prefix", CACHE, *packages], check=True)
    return CACHE / "node_modules"
