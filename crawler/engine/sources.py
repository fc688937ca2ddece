"""From what the user typed to the sites that are to be crawled."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from crawler.adapters.base import Adapter
from crawler.credentials import masked
from crawler.errors import UsageError
from crawler.urls import resolve, site_of

_HOST_FIRST = re.compile(r"(\[[\da-f:]+\]|localhost|[^\s/:.@]+(\.[^\s/:.@]+)+\.?|[\w-]+(?=:\d))(:\d+)?([/?#]|$)", re.I)
_LOCAL = re.compile(r"(localhost|[\d.]+|\[.*\]|[^/]*:(?!443\b)\d+)([:/?#]|$)", re.I)


@dataclass(frozen=True, slots=True)
class Source:
    site: str
    adapter: Adapter
    urls: list[str] = field(default_factory=list)  # as the user gave them; none means the adapter's own

    @property
    def addresses(self) -> list[str]:
        return self.urls or ([self.adapter.url] if self.adapter.url else [])

    @property
    def shown_addresses(self) -> list[str]:
        return list(map(masked, self.addresses))


def typed_url(text: str) -> str:
    """A web address as a person types it. With no scheme, names get https, and numeric hosts and ports http."""
    address = text.strip()
    if _HOST_FIRST.match(address):
        address = ("http://" if _LOCAL.match(address) else "https://") + address
    url = resolve(address, address)
    if not url or not urlsplit(url).hostname:
        raise UsageError(f"{masked(text)!r} is not a web address; give one such as https://example.org/news.")
    return url


def for_urls(texts: Sequence[str]) -> list[Source]:
    """One source for each host, with the generic adapter."""
    by_site: dict[str, list[str]] = {}
    for url in dict.fromkeys(map(typed_url, texts)):
        by_site.setdefault(site_of(url), []).append(url)
    from crawler.engine import lanes

    return [Source(site, lanes.for_url(), urls) for site, urls in by_site.items()]


def for_adapter(name: str, text: str | None = None, site: str | None = None) -> Source:
    """A platform adapter serves many sites, so its site is named after the URL's host."""
    from crawler.engine import lanes

    adapter, url = lanes.for_site(name), text and typed_url(text)
    if not url and not adapter.url:
        raise UsageError(f"The {name} adapter needs a URL: crawl site {name} URL")
    return Source(
        site or (site_of(url) if url and not adapter.url else adapter.name or name), adapter, [url] if url else []
    )


def adapter_named(name: str) -> Adapter:
    """The adapter that an earlier run used."""
    from crawler.engine import lanes

    generic = lanes.for_url()
    return generic if name == generic.name else lanes.for_site(name)
