"""Getting a file's bytes, and naming its address so that it is fetched only once."""

import re
from contextlib import suppress
from urllib.parse import unquote, urlsplit

from crawler.errors import Blocked, Gone
from crawler.fetch.fetcher import Fetcher
from crawler.fetch.headers import shown
from crawler.model import Asset, Image, Record, Request, Response
from crawler.store.values import digest

# Signatures, tickets and clocks, which a list hands out afresh each time that it is read.
_FLEETING = re.compile(
    r"(?<=[?&])(?:[\w-]*(?:sig|token|ticket|expir|nonce|auth|policy|x-amz-)[\w-]*=[^&]*|(?:_|t|ts|e|\w*stamp)=\d{10,13})(?:&|$)",
    re.IGNORECASE,
)
# The names of valid pictures that hosts redirect to in place of one that they will not, or no longer, serve.
_NOTICE = re.compile(
    r"(?:hot[_-]?link|leech|daolian)[^/]{0,20}$|/(?:(?:image|img|photo|link|url)[_-]?)?"
    r"(?:expired|removed|forbidden|(?:access[_-]?)?denied|unavailable|not[_-]?found|no[_-]?(?:image|photo|pic))\.\w+$",
    re.IGNORECASE,
)


def download_keys(asset: Asset, record: Record, position: int) -> list[str]:
    """Names under which an earlier download of this file is known."""
    request = asset.download.request if asset.download else Request(asset.source_url)
    is_bare = not request.body and request.url == asset.source_url
    keys = [digest(request.url) if is_bare else digest(request.url, repr(request.body))]
    if record.key:  # a row of a list comes by on every run, perhaps with a new ticket for the same file
        lasting = _FLEETING.sub("", asset.source_url)
        keys.append(digest(record.id, record.title or "", str(position), lasting))
    return keys


def first_request(asset: Asset, page_url: str) -> Request:
    if not asset.download:
        return referred(asset.source_url, page_url)
    given = asset.download.request
    return Request(given.url, given.method, referred(given.url, page_url).headers | given.headers, given.body)


def referred(url: str, page_url: str) -> Request:
    return Request(url, headers={"referer": page_url.partition("#")[0]})


def without_referer(request: Request) -> Request:
    headers = {name: value for name, value in request.headers.items() if name != "referer"}
    return Request(request.url, request.method, headers, request.body)


async def download(fetcher: Fetcher, asset: Asset, request: Request) -> Response:
    if asset.download and asset.download.body and request.url == asset.download.request.url:
        return Response(request.url, 200, {}, asset.download.body)
    if request.url.startswith("data:"):
        from urllib.request import urlopen

        with suppress(ValueError), urlopen(request.url) as inline:  # noqa: ASYNC210 - decodes, with no I/O
            return Response("", 200, {}, inline.read())
        raise Gone("The data: address is malformed.")
    if not request.url.startswith(("http://", "https://")):
        raise Gone("The address cannot be fetched outside the page that made it.")
    response = await fetcher.send(request, is_file=True)
    if isinstance(asset, Image) and _is_notice(response.url) and not _is_notice(request.url):
        raise Blocked(f"The picture's address leads to the notice {shown(response.url)} instead.")
    return response


def _is_notice(url: str) -> bool:
    return bool(_NOTICE.search(urlsplit(url).path))


def kind_of(asset: Asset) -> str:
    return "picture" if isinstance(asset, Image) else "document"


def shown_url(url: str) -> str:
    """A data: address is the whole file, which is stored anyway."""
    return url.partition(",")[0][:100] + ",…" if url.startswith("data:") else url


def name_in_url(url: str) -> str | None:
    name = unquote(urlsplit(url).path.rpartition("/")[2])
    return (
        name if url.startswith("http") and re.search(r"\.(?!php|aspx?|jsp|do$|ashx|cgi|html?)\w{2,5}$", name) else None
    )
