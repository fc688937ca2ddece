"""Where the browser's connections go: to a host's vetted addresses, or through the user's proxy."""

import asyncio
import socket
from base64 import b64encode
from urllib.parse import SplitResult, unquote, urlsplit

import aiohappyeyeballs

from crawler.errors import FetchError, UsageError
from crawler.fetch.guard import Guard
from crawler.fetch.transport import CONNECT_SECONDS, unreachable

Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]


class Upstream:
    def __init__(self, guard: Guard, proxy: str | None) -> None:
        self._guard = guard
        self._proxy = _parse_proxy(proxy) if proxy else None

    async def connect(self, host: str, port: int) -> Streams:
        try:
            async with asyncio.timeout(CONNECT_SECONDS):
                if self._proxy is None:
                    return await _connect_to_any(await self._guard.addresses(host), port)
                await self._guard.check_for_proxy(host)
                is_tls = self._proxy.scheme == "https"
                proxy_port = self._proxy.port or (443 if is_tls else 80)
                return await asyncio.open_connection(self._proxy.hostname, proxy_port, ssl=is_tls or None)
        except OSError as error:
            raise unreachable("the proxy" if self._proxy else host, error) from None

    def opening(self, method: bytes, target: bytes) -> bytes | None:
        """How a request starts on a connection from `connect`; None for a tunnel that is open already."""
        if self._proxy is None:
            path = b"/" + target.partition(b"://")[2].partition(b"/")[2]
            return None if method == b"CONNECT" else b"%s %s HTTP/1.1\r\n" % (method, path)
        line = b"%s %s HTTP/1.1\r\n" % (method, target)
        if self._proxy.username is None:
            return line
        login = f"{unquote(self._proxy.username)}:{unquote(self._proxy.password or '')}"
        return line + b"Proxy-Authorization: Basic %s\r\n" % b64encode(login.encode())


def _parse_proxy(proxy: str) -> SplitResult:
    try:
        parts = urlsplit(proxy)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts
    except ValueError:
        pass
    raise UsageError("The proxy must be an http or https URL, such as http://user:password@host:3128.")


async def _connect_to_any(addresses: list[str], port: int) -> Streams:
    if not addresses:
        raise FetchError("The host has no address.")
    candidates: list[aiohappyeyeballs.AddrInfoType] = [
        (
            socket.AF_INET6 if ":" in address else socket.AF_INET,
            socket.SOCK_STREAM,
            socket.IPPROTO_TCP,
            "",
            (address, port),
        )
        for address in addresses
    ]
    connected = await aiohappyeyeballs.start_connection(candidates, happy_eyeballs_delay=0.25)
    return await asyncio.open_connection(sock=connected)
