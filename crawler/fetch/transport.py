"""One request on the wire, paced and retried. Redirects and robots.txt are the caller's business."""

import asyncio
import os
import random
import socket
import ssl
from time import monotonic, thread_time
from urllib.parse import urlsplit

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult
from yarl import URL

from crawler.errors import FetchError, OverLimit, SetupError
from crawler.fetch.cookies import CookieJar
from crawler.fetch.guard import Guard
from crawler.fetch.headers import retry_after, shown
from crawler.fetch.pacer import Pacer
from crawler.model import Request, Response
from crawler.settings import Settings
from crawler.urls import site_of

MEGABYTE = 1024 * 1024
PAGE_LIMIT = 64 * MEGABYTE
CONNECT_SECONDS = 10

_TRIES = 6
_TRIES_BY_STATUS = {408: 3, 429: _TRIES, 500: 4, 502: _TRIES, 503: _TRIES, 504: 3} | dict.fromkeys(range(520, 525), 3)
_SLOWEST_BYTES_A_SECOND = 10_000
_LONGEST_HEADER = 256 * 1024
_PAGE_TYPES = ("text/", "json", "xml", "javascript")
_OURS_TO_SET = {"host", "connection", "content-length", "transfer-encoding", "accept-encoding", "user-agent"}


class Transport:
    def __init__(self, settings: Settings, user_agent: str, guard: Guard, pacer: Pacer, jar: CookieJar) -> None:
        self._guard, self._pacer, self._jar = guard, pacer, jar
        self._proxy, self._patience = settings.proxy, settings.page_timeout
        self._file_limit = settings.max_file_mb * MEGABYTE
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(
                limit=0,  # the pacer decides; a queue here would go on sending during a pause
                resolver=None if self._proxy else _GuardedResolver(guard),
                use_dns_cache=False,
                keepalive_timeout=4,
            ),
            headers={"user-agent": user_agent, "accept-encoding": "gzip, deflate"},
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(connect=CONNECT_SECONDS, sock_read=self._patience),
            max_line_size=_LONGEST_HEADER,
            max_field_size=_LONGEST_HEADER,
        )

    async def close(self) -> None:
        await self._session.close()

    async def send(self, request: Request, *, is_file: bool = False) -> Response:
        """The last answer, whatever its status; FetchError if there was none."""
        host = urlsplit(request.url).hostname or ""
        self._guard.check_literal(host)
        if self._proxy:
            await self._guard.check_for_proxy(host)
        tries = 0
        while True:
            tries += 1
            await self._pacer.wait(request.url)
            try:
                response = await self._try(request, is_file)
            except (aiohttp.ClientError, OSError, ValueError) as error:
                if not isinstance(error, aiohttp.ClientConnectorError | ValueError):
                    self._pacer.report(request.url, 0, 0)
                if tries >= _tries_for(error):
                    raise self._explain(request.url, error) from None
            else:
                if tries >= _TRIES_BY_STATUS.get(response.status, 1):
                    return response
            await asyncio.sleep(0.025 * 2**tries * random.uniform(0.5, 1.5))

    async def _try(self, request: Request, is_file: bool) -> Response:
        started, busy = monotonic(), thread_time()
        async with (
            asyncio.timeout(2 * self._patience) as deadline,
            self._session.request(
                request.method,
                URL(request.url.partition("#")[0], encoded=True),
                headers=self._headers(request),
                data=request.body,
                allow_redirects=False,
                proxy=self._proxy,
            ) as answer,
        ):
            seconds = monotonic() - started - (thread_time() - busy)  # our own work is not the site's latency
            if answer.status == 407 and self._proxy:
                raise SetupError("The proxy refused its user name or password.")
            headers = {name.lower(): value for name, value in answer.headers.items()}
            if headers.pop("set-cookie", None):  # kept in the jar alone, so that no capture holds one
                self._jar.receive(request.url, answer.headers.getall("set-cookie"))
            self._pacer.report(request.url, answer.status, max(seconds, 0.001), retry_after(headers))
            is_page = not is_file and any(kind in headers.get("content-type", "text/") for kind in _PAGE_TYPES)
            body = await _read(answer, PAGE_LIMIT if is_page else self._file_limit, deadline)
        return Response(request.url, answer.status, headers, body)

    def _headers(self, request: Request) -> dict[str, str]:
        headers = {name: value for name, value in request.headers.items() if name not in _OURS_TO_SET}
        if cookies := self._jar.header(request.url):
            headers["cookie"] = f"{headers['cookie']}; {cookies}" if "cookie" in headers else cookies
        return headers

    def _explain(self, url: str, error: Exception) -> FetchError:
        """Our own words: the library's would quote headers, and the proxy's password."""
        if isinstance(error, aiohttp.ClientHttpProxyError):
            return FetchError(f"The proxy answered {error.status} when asked for {site_of(url)}.")
        if isinstance(error, aiohttp.ClientConnectorError):
            is_proxy = self._proxy and not isinstance(error, aiohttp.ClientSSLError)
            return unreachable("the proxy" if is_proxy else site_of(url), error.os_error)
        if isinstance(error, aiohttp.ConnectionTimeoutError):
            return unreachable(site_of(url), error)
        if isinstance(error, TimeoutError):
            return FetchError(f"{shown(url)} took too long to answer.")
        if isinstance(error, ValueError):
            return FetchError(f"{shown(url)} cannot be requested, because its address or a header is malformed.")
        return FetchError(f"{shown(url)} broke off or garbled its answer.")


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


def _tries_for(error: Exception) -> int:
    if isinstance(error, aiohttp.ClientSSLError | aiohttp.ConnectionTimeoutError | ValueError):
        return 1
    if isinstance(error, aiohttp.ClientConnectorError) and isinstance(error.os_error, ConnectionResetError):
        return _TRIES
    return 2 if isinstance(error, aiohttp.ClientConnectorError | TimeoutError) else _TRIES


async def _read(answer: aiohttp.ClientResponse, limit: int, deadline: asyncio.Timeout) -> bytes:
    """The decompressed body. A slow download may go on while it keeps arriving; a trickle may not."""
    chunks: list[bytes] = []
    size, start = 0, deadline.when() or 0.0
    while max(size, answer.content_length or 0) <= limit:
        chunks.append(await answer.content.readany())
        if answer.content.at_eof() and size + len(chunks[-1]) <= limit:
            return b"".join(chunks)
        size += len(chunks[-1])
        deadline.reschedule(start + size / _SLOWEST_BYTES_A_SECOND)
    raise OverLimit(f"{shown(str(answer.url))} is larger than the limit of {limit // MEGABYTE} MB.")


class _GuardedResolver(AbstractResolver):
    def __init__(self, guard: Guard) -> None:
        self._guard = guard

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        return [
            ResolveResult(
                hostname=host,
                host=address,
                port=port,
                family=socket.AF_INET6 if ":" in address else socket.AF_INET,
                proto=0,
                flags=socket.AI_NUMERICHOST,
            )
            for address in await self._guard.addresses(host)
        ]

    async def close(self) -> None:
        """Nothing is held open."""
