"""Connections to sites: straight to a host's vetted addresses, or through the user's proxy."""

import asyncio
import os
import socket
import ssl
from base64 import b64encode
from urllib.parse import SplitResult, unquote, urlsplit

import aiohappyeyeballs

from crawler.errors import FetchError, UsageError
from crawler.fetch.guard import Guard

CONNECT_SECONDS = 10

_PROXY_PORTS = {"http": 80, "https": 443, "socks5": 1080, "socks5h": 1080}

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
                return await _connect_to_proxy(self._proxy, host, port)
        except OSError as error:
            raise unreachable("the proxy" if self._proxy else host, error) from None

    def opening(self, method: bytes, target: bytes) -> bytes | None:
        """How a request starts on a connection from `connect`; None for a tunnel that is open already."""
        if self._proxy is None or self._proxy.scheme.startswith("socks"):
            path = b"/" + target.partition(b"://")[2].partition(b"/")[2]
            return None if method == b"CONNECT" else b"%s %s HTTP/1.1\r\n" % (method, path)
        line = b"%s %s HTTP/1.1\r\n" % (method, target)
        login = basic_login(self._proxy)
        return line + f"Proxy-Authorization: {login}\r\n".encode() if login else line


def basic_login(url: SplitResult) -> str | None:
    """The header value for a URL's user name and password."""
    if url.username is None:
        return None
    return "Basic " + b64encode(f"{unquote(url.username)}:{unquote(url.password or '')}".encode()).decode()


def unreachable(host: str, error: OSError) -> FetchError:
    if isinstance(error, ssl.SSLCertVerificationError):
        cause = f"its certificate cannot be verified ({error.verify_message.rstrip('.')})"
        if "issuer" in error.verify_message:
            cause += "; if it omits an intermediate certificate, add that to a bundle named by SSL_CERT_FILE"
    elif isinstance(error, ssl.SSLError):
        cause = "no secure connection could be agreed"
    elif isinstance(error, socket.gaierror):
        cause = "no such host name was found"
    elif isinstance(error, TimeoutError):
        cause = f"no connection within {CONNECT_SECONDS} seconds"
    else:
        cause = os.strerror(error.errno).lower() if error.errno else "the connection failed"
    return FetchError(f"Cannot reach {host}: {cause}.")


def _parse_proxy(proxy: str) -> SplitResult:
    try:
        parts = urlsplit(proxy if "://" in proxy else f"http://{proxy}")
        if parts.scheme in _PROXY_PORTS and parts.hostname and parts.port != 0:
            return parts
    except ValueError:
        pass
    raise UsageError("The proxy must be an http, https or socks5 URL, such as http://user:password@host:3128.")


async def _connect_to_any(addresses: list[str], port: int) -> Streams:
    candidates: list[aiohappyeyeballs.AddrInfoType] = [
        (socket.AF_INET6 if ":" in ip else socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP, "", (ip, port))
        for ip in addresses
    ]
    connected = await aiohappyeyeballs.start_connection(candidates, happy_eyeballs_delay=0.25)
    return await asyncio.open_connection(sock=connected)


async def _connect_to_proxy(proxy: SplitResult, host: str, port: int) -> Streams:
    proxy_host, proxy_port = proxy.hostname or "", proxy.port or _PROXY_PORTS[proxy.scheme]
    if not proxy.scheme.startswith("socks"):
        return await asyncio.open_connection(proxy_host, proxy_port, ssl=proxy.scheme == "https" or None)

    from python_socks import ProxyError, ProxyType
    from python_socks.async_.asyncio import Proxy

    login = unquote(proxy.username or ""), unquote(proxy.password or "")
    try:
        tunnel = await Proxy(ProxyType.SOCKS5, proxy_host, proxy_port, *login, rdns=True).connect(host, port)
    except ProxyError as error:
        raise FetchError(f"The proxy would not connect to {host}: {error}.") from None
    return await asyncio.open_connection(sock=tunnel)
