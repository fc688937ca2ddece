"""One request on the wire, paced and retried. Redirects and robots.txt are the caller's business."""

import asyncio
import random
import socket
from time import monotonic, thread_time
from urllib.parse import urlsplit

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult
from yarl import URL

from crawler.errors import CrawlError, FetchError, OverLimit, SetupError
from crawler.fetch.blocked import check_forwarded
from crawler.fetch.cookies import CookieJar
from crawler.fetch.forwarder import Forwarder
from crawler.fetch.guard import Guard
from crawler.fetch.headers import USER_AGENT, retry_after, shown
from crawler.fetch.pacer import Pacer
from crawler.fetch.recent import Recent
from crawler.fetch.upstream import CONNECT_SECONDS, unreachable
from crawler.model import Request, Response
from crawler.settings import Settings
from crawler.urls import site_of

MEGABYTE = 1024 * 1024
PAGE_LIMIT = 64 * MEGABYTE

_TRIES = 6
_TRIES_BY_STATUS = {408: 3, 429: _TRIES, 500: 4, 502: _TRIES, 503: _TRIES, 504: 3} | dict.fromkeys(range(520, 525), 3)
_OUTAGE_SECONDS = 20
_SLOWEST_BYTES_A_SECOND = 10_000
_LONGEST_HEADER = 256 * 1024
_PAGE_TYPES = ("text/html", "json", "/xml", "+xml", "javascript")
_OURS_TO_SET = {"host", "connection", "content-length", "transfer-encoding", "accept-encoding", "user-agent"}
_PROXY_LOGIN_REFUSED = "The proxy wants a user name and password, or refuses those given."


class Transport:
    """With a proxy in the settings, requests take the browser's way to it, so that chaining is written once."""

    def __init__(self, settings: Settings, guard: Guard, pacer: Pacer, jar: CookieJar, forwarder: Forwarder) -> None:
        self._guard, self._pacer, self._jar = guard, pacer, jar
        self._forwarder = forwarder if settings.proxy else None
        self._failing_since: Recent[float] = Recent()
        self._patience = settings.page_timeout
        self._file_limit = settings.max_file_mb * MEGABYTE
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(
                limit=0,  # the pacer decides; a queue here would go on sending during a pause
                resolver=_GuardedResolver(guard),
                use_dns_cache=False,
                keepalive_timeout=1,  # a run over many hosts would otherwise hoard sockets
            ),
            headers={"user-agent": USER_AGENT, "accept-encoding": "gzip, deflate"},
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(connect=CONNECT_SECONDS, sock_read=self._patience),
            max_line_size=_LONGEST_HEADER,
            max_field_size=_LONGEST_HEADER,
        )

    async def close(self) -> None:
        await self._session.close()

    async def send(self, request: Request, *, is_file: bool = False) -> Response:
        """The last answer, whatever its status; FetchError if there was none."""
        self._guard.check_literal(urlsplit(request.url).hostname or "")
        tries = 0
        while True:
            tries += 1
            await self._pacer.wait(request.url)
            try:
                response = await self._try(request, is_file)
            except (aiohttp.ClientError, OSError, ValueError) as error:
                if not isinstance(error, aiohttp.ClientConnectorError | ValueError):
                    self._pacer.report(request.url, 0, 0)
                if self._gives_up(request.url, tries, _tries_for(error)):
                    raise _explain(request.url, error) from None
            else:
                if response.status not in _TRIES_BY_STATUS:
                    self._failing_since.forget(site_of(request.url))
                    return response
                if self._gives_up(request.url, tries, _TRIES_BY_STATUS[response.status]):
                    return response
            await asyncio.sleep(0.025 * 2**tries * random.uniform(0.5, 1.5))

    def _gives_up(self, url: str, tries: int, allowed: int) -> bool:
        """Retries are for passing faults. They would only add to the load of a site that is down."""
        since = self._failing_since.get(site_of(url)) or self._failing_since.put(site_of(url), monotonic())
        return tries >= allowed or (monotonic() - since > _OUTAGE_SECONDS and not self._pacer.pause_left(url))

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
                proxy=await self._forwarder.start() if self._forwarder else None,
            ) as answer,
        ):
            seconds = monotonic() - started - (thread_time() - busy)  # our own work is not the site's latency
            headers = self._take_headers(request.url, answer)
            self._pacer.report(request.url, answer.status, max(seconds, 0), retry_after(headers))
            is_page = not is_file and any(kind in headers.get("content-type", "") for kind in _PAGE_TYPES)
            body = await _read(answer, PAGE_LIMIT if is_page else self._file_limit, deadline)
        return Response(request.url, answer.status, headers, body)

    def _headers(self, request: Request) -> dict[str, str]:
        headers = {name: value for name, value in request.headers.items() if name not in _OURS_TO_SET}
        if cookies := self._jar.header(request.url):
            headers["cookie"] = f"{headers['cookie']}; {cookies}" if "cookie" in headers else cookies
        return headers

    def _take_headers(self, url: str, answer: aiohttp.ClientResponse) -> dict[str, str]:
        """The answer's headers. Its cookies go to the jar alone, so that no capture holds one."""
        headers: dict[str, str] = {}
        for name, value in answer.headers.items():
            name = name.lower()
            headers[name] = f"{headers[name]}, {value}" if name == "link" and name in headers else value
        if headers.pop("set-cookie", None) is not None:
            self._jar.receive(url, answer.headers.getall("set-cookie"))
        if self._forwarder:
            check_forwarded(answer.status, headers)
            if answer.status == 407:
                raise SetupError(_PROXY_LOGIN_REFUSED)
        return headers


def _explain(url: str, error: Exception) -> CrawlError:
    """Our own words: the library's would quote headers."""
    if isinstance(error, aiohttp.ClientHttpProxyError):
        check_forwarded(error.status, error.headers or {})
        if error.status == 407:
            return SetupError(_PROXY_LOGIN_REFUSED)
        return FetchError(f"The proxy answered {error.status} when asked for {site_of(url)}.")
    if isinstance(error, aiohttp.ClientConnectorError):
        return unreachable(site_of(url), error.os_error)
    if isinstance(error, aiohttp.ConnectionTimeoutError):
        return unreachable(site_of(url), error)
    if isinstance(error, TimeoutError):
        return FetchError(f"{shown(url)} took too long to answer.")
    if isinstance(error, ValueError):
        return FetchError(f"{shown(url)} cannot be requested, because its address or a header is malformed.")
    return FetchError(f"{shown(url)} broke off or garbled its answer.")


def _tries_for(error: Exception) -> int:
    """Resets pass. A host that is not there, or does not answer, should not keep the user waiting."""
    if isinstance(error, aiohttp.ClientSSLError | aiohttp.ConnectionTimeoutError | ValueError):
        return 1
    if isinstance(error, aiohttp.ClientConnectorError) and isinstance(error.os_error, ConnectionResetError):
        return _TRIES
    return (
        2 if isinstance(error, aiohttp.ClientConnectorError | aiohttp.ClientHttpProxyError | TimeoutError) else _TRIES
    )


async def _read(answer: aiohttp.ClientResponse, limit: int, deadline: asyncio.Timeout) -> bytes:
    """The decompressed body. A slow download may go on while it keeps arriving; a trickle may not."""
    chunks: list[bytes] = []
    size, start = 0, deadline.when() or 0.0
    while max(size, answer.content_length or 0) <= limit:
        if answer.content.at_eof():
            return b"".join(chunks)
        if size:
            deadline.reschedule(start + size / _SLOWEST_BYTES_A_SECOND)
        chunks.append(await answer.content.readany())
        size += len(chunks[-1])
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
