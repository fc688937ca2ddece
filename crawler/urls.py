"""URL rules. A URL is fetched as the site wrote it; only its key is used to tell pages apart."""

import re
from urllib.parse import urlsplit

import ada_url

_TRACKING = re.compile(
    r"(utm_\w+|spm|scm|fbclid|gclid|gbraid|wbraid|dclid|msclkid|yclid|igshid|twclid|mc_cid|mc_eid|_ga|_gl"
    r"|_hsenc|_hsmi|mkt_tok|pk_(campaign|kwd|source|medium)|mtm_\w+|wt_mc|wt_zmc|ref_src)(=|$)",
    re.IGNORECASE,
)
_ROUTE = re.compile(r"[/!]+[^/!]|[\w-]+/\w")  # "#/post/1", "#!post" or "#post/1"
_BEFORE_HOST = re.compile(r"\A[^/]*//(?:[^/]*@)?(?:www\.)?")
_SESSION_IN_PATH = re.compile(r";jsessionid=[^/?#]*", re.IGNORECASE)


def resolve(base: str, link: str) -> str | None:
    """The absolute http(s) URL that a browser would open, or None for any other link."""
    try:
        url: str = ada_url.join_url(base, link)
    except ValueError:
        return None
    return url if url.startswith(("http://", "https://")) else None


def clean_url(url: str) -> str:
    """The address that a person would open: no tracking parameters, and a fragment only if it is a route."""
    rest, _, fragment = url.partition("#")
    path, _, query = rest.partition("?")
    query = "&".join(pair for pair in query.split("&") if pair and not _TRACKING.match(pair))
    is_route = _ROUTE.match(fragment)
    return _SESSION_IN_PATH.sub("", path) + (f"?{query}" if query else "") + (f"#{fragment}" if is_route else "")


def url_key(url: str) -> str:
    """A cautious identity: scheme, `www` and the order of parameters do not count; case and slashes do."""
    rest, mark, fragment = clean_url(url).partition("#")
    address, _, query = rest.partition("?")
    host, _, path = _BEFORE_HOST.sub("", address).partition("/")
    ordered = "&".join(sorted(query.split("&"), key=lambda pair: pair.partition("=")[0]))
    return f"{host}/{path}" + (f"?{ordered}" if ordered else "") + mark + fragment


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"


def site_of(url: str) -> str:
    """Host and port, without `www`."""
    return urlsplit(url).netloc.rpartition("@")[2].removeprefix("www.")
