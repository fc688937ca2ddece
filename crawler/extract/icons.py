"""The icons that a page or a web manifest declares."""

import math
import re
from dataclasses import dataclass, field

import orjson

from crawler.extract.page import Element, Page
from crawler.urls import resolve

_READ_CHARACTERS = 2_000_000
_DECLARATION = re.compile(r"<(?:link|base|meta)\b", re.I)
_TAG_REST = re.compile(r"""(?:[^>"']|"[^"]*"|'[^']*')*+>?""")
_SCRIPT = re.compile(r"<script\b([^<>]*)>(.*?)(?:</script|\Z)", re.I | re.S)
_SOURCE = re.compile(r"""\ssrc\s*=\s*["']?([^\s"'>]+)""", re.I)
_NAMES_ICON = re.compile(r"""favicon|\brel\b.{0,12}?["'`=](?:shortcut |apple-touch-)?icon\b""", re.I)
_CHANGES_LINK = re.compile(
    r"""\.href\s*=[^=]|setAttribute\(\s*["'`]href|\.attr\(\s*["']href|<link\b|createElement\(.link"""
)
_REFRESH = re.compile(r"""[\d.\s]*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.I)
_SIZE = re.compile(r"(\d{1,5})[x×](\d{1,5})", re.I)


@dataclass(frozen=True, slots=True)
class Candidate:
    url: str
    source: str  # link, touch, manifest, root or spare
    side: float = math.inf  # as declared; one that declares none may be the largest


@dataclass(slots=True)
class Declarations:
    icons: list[Candidate] = field(default_factory=list)
    manifest: str | None = None
    refresh: str | None = None  # where a `meta` tag sends the browser
    base_url: str = ""

    def of(self, source: str) -> list[Candidate]:
        return [icon for icon in self.icons if icon.source == source]


def declared_icons(html: str, url: str) -> Declarations:
    """Parses only as far as the last tag that could declare something, which spares most of a page."""
    last = max((tag.end() for tag in _DECLARATION.finditer(html, 0, _READ_CHARACTERS)), default=0)
    rest = _TAG_REST.match(html, last)
    page = Page(html[: rest.end() if rest else last], url)
    found = Declarations(base_url=page.base_url)
    for tag in page.tree.iter("link", "meta"):
        if tag.tag == "link":
            _read_link(tag, found)
        elif tag.get("http-equiv", "").lower() == "refresh" and (target := _REFRESH.match(tag.get("content", ""))):
            found.refresh = resolve(page.base_url, target[1])
    found.icons.reverse()  # among equals, browsers take the last
    return found


def manifest_icons(body: bytes, url: str) -> list[Candidate]:
    """Masks and silhouettes are left out when there is an ordinary icon."""
    try:
        entries = [entry for entry in orjson.loads(body.removeprefix(b"\xef\xbb\xbf"))["icons"] if "src" in entry]
        ordinary = [entry for entry in entries if "any" in str(entry.get("purpose") or "any")]
        found = [
            _candidate(url, str(entry["src"]), "manifest", str(entry.get("sizes"))) for entry in ordinary or entries
        ]
    except (ValueError, LookupError, TypeError, AttributeError):
        return []
    return [icon for icon in found if icon]


def inline_script_sets_icon(html: str) -> bool:
    """Naming an icon is not enough here, because frameworks repeat the page's own tags in their data."""
    scripts = (script[2] for script in _SCRIPT.finditer(html, 0, _READ_CHARACTERS) if "json" not in script[1])
    return any("icon" in code.lower() and _CHANGES_LINK.search(code) and names_icon(code) for code in scripts)


def names_icon(code: str) -> bool:
    return bool(_NAMES_ICON.search(code))


def script_addresses(html: str, base_url: str) -> list[str]:
    sources = (_SOURCE.search(script[1]) for script in _SCRIPT.finditer(html, 0, _READ_CHARACTERS))
    return [url for source in sources if source and (url := resolve(base_url, source[1].replace("&amp;", "&")))]


def _read_link(link: Element, found: Declarations) -> None:
    rel, href = link.get("rel", "").lower(), link.get("href", "").strip()
    if "manifest" in rel.split():
        found.manifest = found.manifest or _address(found.base_url, href)
    elif "icon" in rel and next(link.iterancestors("template"), None) is None:
        is_spare = "mask" in rel or "fluid" in rel or "dark" in link.get("media", "")
        source = "spare" if is_spare else "touch" if "touch" in rel else "link"
        if icon := _candidate(found.base_url, href, source, link.get("sizes", "")):
            found.icons.append(icon)


def _candidate(base_url: str, link: str, source: str, sizes: str) -> Candidate | None:
    side = max((min(int(width), int(height)) for width, height in _SIZE.findall(sizes)), default=math.inf)
    url = _address(base_url, link)
    return Candidate(url, source, side) if url else None


def _address(base_url: str, link: str) -> str | None:
    """An empty `data:` address is there only to keep browsers from asking for an icon."""
    if link[:5].lower() == "data:":
        return f"data:{link[5:]}" if link.partition(",")[2].strip("= ") else None
    return resolve(base_url, link) if link else None
