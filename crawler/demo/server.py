"""The Saltmere Gazette: an empty page shell, and the JSON APIs that its script fills it from."""

import socket
import tomllib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from aiohttp import web

from crawler.model import Json

SITE = Path(__file__).parent / "site"
PORTS = range(18750, 18760)  # fixed, so that a rerun meets the same URLs

_PAGE_SIZE = 4


@asynccontextmanager
async def serve() -> AsyncIterator[str]:
    """Serve the site for as long as the block runs, and give its address."""
    runner = web.AppRunner(_Gazette().application(), access_log=None, shutdown_timeout=0.1)
    await runner.setup()
    try:
        site = web.SockSite(runner, _listen())
        await site.start()
        yield f"{site.name}/"
    finally:
        await runner.cleanup()


def _listen() -> socket.socket:
    for port in PORTS:
        with suppress(OSError):
            return socket.create_server(("127.0.0.1", port))
    return socket.create_server(("127.0.0.1", 0))


def _sizes(picture: Json) -> dict[str, str]:
    return {"thumbnail": f"/media/{picture['name']}-small.jpg", "original": f"/media/{picture['name']}.jpg"}


class _Gazette:
    def __init__(self) -> None:
        stories = tomllib.loads((SITE / "stories.toml").read_text(encoding="utf-8"))["story"]
        self._stories = {story["slug"]: story for story in stories}

    def application(self) -> web.Application:
        application = web.Application()
        application.add_routes(
            [
                web.get("/", self._shell),
                web.get("/stories/{slug}", self._shell),
                web.get("/api/stories", self._list),
                web.get("/api/stories/{slug}", self._article),
                web.get("/api/stories/{slug}/pictures", self._pictures),
                web.static("/", SITE),
            ]
        )
        return application

    async def _shell(self, request: web.Request) -> web.FileResponse:
        return web.FileResponse(SITE / "index.html")

    async def _list(self, request: web.Request) -> web.Response:
        page = request.query.get("page", "1")
        if not page.isdecimal() or int(page) < 1:
            raise web.HTTPBadRequest(text="page must be a number from 1 up")
        end = int(page) * _PAGE_SIZE
        cards = [
            {key: story[key] for key in ("slug", "title", "summary", "section", "published")}
            | {"thumbnail": _sizes(story["pictures"][0])["thumbnail"]}
            for story in list(self._stories.values())[end - _PAGE_SIZE : end]
        ]
        return web.json_response({"stories": cards, "total": len(self._stories), "hasMore": end < len(self._stories)})

    async def _article(self, request: web.Request) -> web.Response:
        story = {key: value for key, value in self._story(request).items() if key != "pictures"}
        return web.json_response({"language": "en", "documents": []} | story)

    async def _pictures(self, request: web.Request) -> web.Response:
        pictures = self._story(request)["pictures"]
        return web.json_response([_sizes(p) | {"alt": p["alt"], "caption": p["caption"]} for p in pictures])

    def _story(self, request: web.Request) -> Json:
        if story := self._stories.get(request.match_info["slug"]):
            return story
        raise web.HTTPNotFound
