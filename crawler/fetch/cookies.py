"""One cookie jar for both lanes. It holds Playwright's own dictionaries, so values are never requoted."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from time import time
from typing import Any
from urllib.parse import urlsplit

from crawler.fetch.headers import http_date
from crawler.fetch.recent import Recent

Cookie = dict[str, Any]

_COOKIES_PER_DOMAIN = 180  # these three are Chromium's limits
_COOKIE_BYTES = 4096
_LONGEST_LIFE = 400 * 86400
_UNSENDABLE = re.compile(r"[\x00-\x08\x0a-\x1f\x7f\ud800-\udfff]")


def has_expired(cookie: Mapping[str, Any]) -> bool:
    return bool(0 <= cookie.get("expires", -1) <= time())


class CookieJar:
    """A domain that starts with a dot covers its subdomains; any other covers that host alone."""

    def __init__(self) -> None:
        self._domains: Recent[dict[tuple[str, str], Cookie]] = Recent(4096)

    def add(self, cookies: Iterable[Mapping[str, Any]]) -> None:
        for cookie in cookies:
            held = self._domains.get(cookie["domain"]) or self._domains.put(cookie["domain"], {})
            held[cookie["name"], cookie["path"]] = dict(cookie)
            if len(held) > _COOKIES_PER_DOMAIN:
                del held[next(iter(held))]

    def all(self) -> list[Cookie]:
        return [cookie for held in self._domains.values() for cookie in held.values() if not has_expired(cookie)]

    def receive(self, url: str, set_cookie_lines: Iterable[str]) -> None:
        self.add(cookie for line in set_cookie_lines if (cookie := _parse(line, url)))

    def for_url(self, url: str) -> list[Cookie]:
        parts = urlsplit(url)
        host, path = parts.hostname or "", parts.path or "/"
        is_secure = parts.scheme == "https" or host in ("localhost", "127.0.0.1", "::1")
        found = [
            cookie
            for domain in _domains_of(host)
            for cookie in (self._domains.get(domain) or {}).values()
            if _covers(cookie["path"], path) and (is_secure or not cookie.get("secure")) and not has_expired(cookie)
        ]
        return sorted(found, key=lambda cookie: -len(cookie["path"]))

    def header(self, url: str) -> str:
        return "; ".join(f"{c['name']}={c['value']}" if c["name"] else c["value"] for c in self.for_url(url))


def _domains_of(host: str) -> list[str]:
    if ":" in host:
        return [f"[{host}]"]
    if host.rpartition(".")[2].isdigit():
        return [host, f".{host}"]
    labels = host.split(".")
    return [host, *("." + ".".join(labels[start:]) for start in range(len(labels)))]


def _covers(cookie_path: str, path: str) -> bool:
    return path == cookie_path or path.startswith(cookie_path.removesuffix("/") + "/")


def _parse(line: str, url: str) -> Cookie | None:
    """A Set-Cookie line by RFC 6265, or None where a browser would ignore it."""
    pair, *rest = line.split(";")
    name, _, value = pair.partition("=") if "=" in pair else ("", "", pair)
    attributes = {key.strip().lower(): text.strip() for key, _, text in (part.partition("=") for part in rest)}
    parts = urlsplit(url)
    domain = _domain(attributes.get("domain", ""), parts.hostname or "")
    if not domain or not pair.strip("= ") or len(pair) > _COOKIE_BYTES or _UNSENDABLE.search(line):
        return None
    path = attributes.get("path", "")
    same_site = attributes.get("samesite", "").title()
    is_secure = "secure" in attributes
    return {
        "name": name.strip(),
        "value": value.strip(),
        "domain": domain,
        "path": path if path.startswith("/") else parts.path.rpartition("/")[0] or "/",
        "expires": _expiry(attributes),
        "httpOnly": "httponly" in attributes,
        "secure": is_secure,
        "sameSite": same_site if same_site == "Strict" or (same_site == "None" and is_secure) else "Lax",
    }


def _domain(asked: str, host: str) -> str | None:
    own, *parents = _domains_of(host)
    asked = asked.lower().removeprefix(".")
    if not asked:
        return own
    if f".{asked}" in parents and not asked[-1].isdigit() and _suffixes().is_private(asked):
        return f".{asked}"
    return own if asked == host else None


def _expiry(attributes: dict[str, str]) -> float:
    if re.fullmatch(r"-?[0-9]{1,20}", age := attributes.get("max-age", "")):
        expires = time() + int(age)
    elif moment := http_date(attributes.get("expires", "")):
        expires = moment.timestamp()
    else:
        return -1
    return max(0, min(expires, time() + _LONGEST_LIFE))


@cache
def _suffixes() -> Any:
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList()
