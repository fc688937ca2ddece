"""Stored files and their thumbnails. No crawled file is ever a page of the dashboard's own origin."""

import asyncio
import io
from urllib.parse import quote

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from crawler.errors import CrawlError
from crawler.store import media
from crawler.store.results import StoredFile
from crawler.store.values import clean
from crawler.web.visit import Dashboard, found

SIDES = {"icon": 128, "small": 480, "large": 1400}
_SHOWN_INLINE = {"application/pdf", "image/jpeg", "image/png", "image/gif", "image/webp", "image/avif", "image/bmp"}
_FOR_EVER = {"cache-control": "private, max-age=31536000, immutable"}  # the address is the content's hash
_DRAWN_AT_ONCE = 2  # each may hold a very large picture in memory


class Files:
    def __init__(self, dashboard: Dashboard) -> None:
        self._dashboard = dashboard
        self._drawing = asyncio.Semaphore(_DRAWN_AT_ONCE)

    async def original(self, request: Request) -> Response:
        file, data = await self._load(request)
        name = quote(request.query_params.get("name", "")[:200] or file.path.rpartition("/")[2], safe="")
        is_inline = file.mime_type in _SHOWN_INLINE
        headers = {"content-disposition": f"{'inline' if is_inline else 'attachment'}; filename*=UTF-8''{name}"}
        if file.mime_type == "application/pdf":  # browsers' viewers refuse a sandbox, and have an origin of their own
            headers["content-security-policy"] = "frame-ancestors 'none'"
        else:
            headers["content-security-policy"] = "sandbox; default-src 'none'; style-src 'unsafe-inline'"
        media_type = file.mime_type if is_inline else "application/octet-stream"
        return Response(data, headers=headers | _FOR_EVER, media_type=media_type)

    async def thumbnail(self, request: Request) -> Response:
        side = found(SIDES.get(request.path_params["size"]))
        async with self._drawing:
            _, data = await self._load(request)
            try:
                small = await asyncio.to_thread(_shrink, data, side)
            except CrawlError:
                raise HTTPException(404) from None
        return Response(small, headers=_FOR_EVER, media_type="image/jpeg")

    async def _load(self, request: Request) -> tuple[StoredFile, bytes]:
        file = found(await asyncio.to_thread(self._look_up, clean(request.path_params["sha256"])))
        try:
            return file, await self._dashboard.files.get(file.path)
        except FileNotFoundError:
            raise CrawlError(f"{file.path} is missing; `crawl doctor --repair` will see to it.") from None

    def _look_up(self, sha256: str) -> StoredFile | None:
        with self._dashboard.database.reading() as connection:
            return media.known_files(connection, [sha256]).get(sha256)


def _shrink(data: bytes, side: int) -> bytes:
    from crawler.channels.decoding import decode

    picture, out = decode(data, side).pixels, io.BytesIO()
    picture.thumbnail((side, side * 2))
    picture.save(out, "JPEG", quality=85)
    return out.getvalue()
