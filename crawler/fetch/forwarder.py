"""The local proxy that the browser's traffic takes.

Unlike request interception it sees redirects, WebSockets and the addresses behind names, and it leaves the
browser's cache on. Only request heads are parsed; answers are copied as they come.
"""

import asyncio
import re
from urllib.parse import quote, urlsplit

from crawler.errors import Disallowed, FetchError
from crawler.fetch.blocked import PROXY_ERROR
from crawler.fetch.headers import retry_after
from crawler.fetch.pacer import Pacer
from crawler.fetch.upstream import Upstream

_CHUNK = 256 * 1024
# A script may read the status, so that a refusal is not retried as if it were a network fault.
_REFUSAL = "Access-Control-Allow-Origin: *\r\nContent-Type: text/plain\r\nConnection: close\r\n\r\nNot forwarded."
_PROXY_HEADERS = re.compile(rb"^proxy-[^\n]*\n", re.IGNORECASE | re.MULTILINE)
_CONTENT_LENGTH = re.compile(rb"^content-length: *(\d+)", re.IGNORECASE | re.MULTILINE)


class Forwarder:
    def __init__(self, upstream: Upstream, pacer: Pacer) -> None:
        self._upstream, self._pacer = upstream, pacer
        self._server: asyncio.Server | None = None
        self._starting = asyncio.Lock()
        self._connections: set[asyncio.Task[None]] = set()

    async def start(self) -> str:
        async with self._starting:
            self._server = self._server or await asyncio.start_server(self._accept, "127.0.0.1", 0, limit=_CHUNK)
        return f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"

    async def close(self) -> None:
        if self._server:
            self._server.close()
        for connection in self._connections:
            connection.cancel()
        await asyncio.gather(*self._connections, return_exceptions=True)

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        connection = asyncio.create_task(_Connection(self._upstream, self._pacer, reader, writer).serve())
        self._connections.add(connection)
        connection.add_done_callback(self._connections.discard)


class _Connection:
    """One connection from the browser, joined to one connection to a site."""

    def __init__(
        self, upstream: Upstream, pacer: Pacer, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        self._upstream, self._pacer = upstream, pacer
        self._from_browser, self._to_browser = reader, writer
        self._origin = ""
        self._site: tuple[asyncio.StreamWriter, asyncio.Task[None]] | None = None
        self._awaits_status = False

    async def serve(self) -> None:
        try:
            while True:
                await self._forward(await self._from_browser.readuntil(b"\r\n\r\n"))
        except FetchError as error:
            status = "403 Forbidden" if isinstance(error, Disallowed) else "502 Bad Gateway"
            self._to_browser.write(f"HTTP/1.1 {status}\r\n{PROXY_ERROR}: {quote(str(error))}\r\n{_REFUSAL}".encode())
        except (OSError, EOFError, ValueError, RuntimeError, asyncio.LimitOverrunError):
            pass  # one side hung up (uvloop says RuntimeError), or what came was no proxy request
        finally:
            self._leave_site()
            self._to_browser.close()

    async def _forward(self, head: bytes) -> None:
        line, _, headers = head.partition(b"\r\n")
        method, target, _ = line.split(b" ")
        is_tunnel = method == b"CONNECT"
        to_site = await self._join(f"https://{target.decode()}" if is_tunnel else target.decode("latin-1"))
        await self._hold()
        if opening := self._upstream.opening(method, target):
            self._awaits_status = not is_tunnel
            to_site.write(opening + _PROXY_HEADERS.sub(b"", headers))
        else:
            self._to_browser.write(b"HTTP/1.1 200 OK\r\n\r\n")
        length = _CONTENT_LENGTH.search(headers)
        left = float("inf") if is_tunnel else int(length[1]) if length else 0
        while left > 0:
            if not (chunk := await self._from_browser.read(int(min(left, _CHUNK)))):
                raise EOFError
            await self._hold()
            to_site.write(chunk)
            await to_site.drain()
            left -= len(chunk)

    async def _join(self, url: str) -> asyncio.StreamWriter:
        parts = urlsplit(url)
        if not parts.hostname or parts.scheme not in ("http", "https"):
            raise ValueError("not a proxy request")
        origin = f"{parts.scheme}://{parts.netloc}"
        if self._site is None or origin != self._origin:
            self._leave_site()
            reader, writer = await self._upstream.connect(parts.hostname, parts.port or 80)
            self._origin, self._site = origin, (writer, asyncio.create_task(self._copy_answers(reader)))
        return self._site[0]

    def _leave_site(self) -> None:
        if self._site:
            self._site[0].close()
            self._site[1].cancel()

    async def _hold(self) -> None:
        if self._pacer.pause_left(self._origin):
            await self._pacer.wait(self._origin)  # so that those held do not all start at once

    async def _copy_answers(self, from_site: asyncio.StreamReader) -> None:
        try:
            while chunk := await from_site.read(_CHUNK):
                if self._awaits_status:
                    self._awaits_status = False
                    self._notice_pause(chunk)
                self._to_browser.write(chunk)
                await self._to_browser.drain()
        except (OSError, RuntimeError):
            pass  # the browser learns of a reset by our hanging up too
        self._to_browser.close()

    def _notice_pause(self, answer: bytes) -> None:
        """Stop the host's other requests now, not once the browser has told us of the answer."""
        if answer[9:12] in (b"429", b"503"):
            lines = answer.partition(b"\r\n\r\n")[0].decode("latin-1").split("\r\n")
            pause = retry_after({name.lower(): value for name, _, value in (line.partition(":") for line in lines)})
            if pause or answer[9:12] == b"429":
                self._pacer.report(self._origin, 429, 0, pause)
