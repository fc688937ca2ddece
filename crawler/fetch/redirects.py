"""We follow redirects ourselves, so that every hop is checked and no credential leaves its origin."""

from collections.abc import Awaitable, Callable
from urllib.parse import quote

from crawler.errors import Disallowed, OverLimit
from crawler.fetch.headers import shown
from crawler.model import Request, Response
from crawler.urls import origin_of, resolve

MAX_REDIRECTS = 20

_REDIRECTS = {301, 302, 303, 307, 308}
# Any other header may be a token, whatever it is called.
_HARMLESS = {"accept", "accept-language", "cache-control", "content-type", "if-modified-since", "if-none-match"}


def web_url(link: str, base: str | None = None) -> str:
    """The link as a browser would send it, with its escapes untouched."""
    if url := resolve(base or link, link):
        return url
    raise Disallowed(f"{shown(link)!r} is not an http or https address.")


async def follow(request: Request, send: Callable[[Request], Awaitable[Response]]) -> Response:
    hop = Request(web_url(request.url), request.method, request.headers, request.body)
    for _ in range(MAX_REDIRECTS + 1):
        response = await send(hop)
        if response.status not in _REDIRECTS or "location" not in response.headers:
            return response
        hop = _next_hop(hop, response)
    raise OverLimit(f"{shown(request.url)} redirects more than {MAX_REDIRECTS} times.")


def _next_hop(request: Request, response: Response) -> Request:
    location = "".join(c if c.isascii() else quote(c, errors="surrogateescape") for c in response.headers["location"])
    url = web_url(location, request.url)
    if "#" not in url and "#" in request.url:  # a hash route outlives a redirect
        url += "#" + request.url.partition("#")[2]
    headers = request.headers
    if origin_of(url) not in (origin_of(request.url), origin_of(request.url).replace("http:", "https:", 1)):
        headers = {name: value for name, value in headers.items() if name in _HARMLESS}
        if referer := request.headers.get("referer"):
            headers["referer"] = referer if origin_of(referer) == origin_of(url) else origin_of(referer) + "/"
    if response.status in (307, 308) or request.method in ("GET", "HEAD"):
        return Request(url, request.method, headers, request.body)
    return Request(url, headers={name: value for name, value in headers.items() if name != "content-type"})
