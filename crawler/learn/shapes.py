"""The shape of an item's data. One that no proven page had may mean content that the recipe would miss."""

import re
import zlib
from functools import lru_cache

from crawler.adapters.content import own_links
from crawler.adapters.expressions import Scope, as_list, evaluate
from crawler.adapters.recipe import CORE_FIELDS, PageRecipe
from crawler.adapters.routes import route_of
from crawler.extract.times import parse_exact
from crawler.learn.endpoints import signature
from crawler.learn.paths import is_id_key, is_tuple, tag_of
from crawler.learn.text import MARKDOWN, SHORTCODE
from crawler.model import Capture, Json, Record

_TELLING_MARKUP = re.compile(
    r"<(img|iframe|embed|object|video|button|script|[a-z]+-[a-z-]+|!--\W*[A-Za-z]+)|\s(data-[a-z-]+)="
)
_WIDGETS = re.compile(
    r"""<(iframe|button|template|canvas|[a-z]+-[a-z-]+)\b|\s(data-[a-z-]+)=|<script[^<>]*\ssrc=["']?([^"'?\s>]+)"""
)
_EMPTY_BOX = re.compile(r"""<(?:div|section|figure|ul)\s[^<>]*?(?:class|id)=["']?([\w-]+)[^<>]*>\s*</""")
LINK = "link to "
_EXTENSION = re.compile(r"\.(?:(pdf|docx?|xlsx?|pptx?|zip)|jpe?g|png|webp|avif|gif)(?:\?|$)", re.IGNORECASE)
_LONG = 300
_MINOR = re.compile(r": (text|number|true|html|link)$|^request |^document |^link to |\bdiffers$")


@lru_cache(maxsize=8192)
def digest(shape: str) -> str:
    return f"{zlib.crc32(shape.encode(errors='replace')):08x}"


def is_minor(shape: str) -> bool:
    """Whether a shape could at most point to content, and not be content itself."""
    return bool(_MINOR.search(shape))


def _text_kinds(text: str) -> set[str]:
    if len(text) < _LONG and "<" not in text and "[" not in text:
        found = _EXTENSION.search(text)
        return {
            ("document" if found[1] else "picture") if found else "link" if text.startswith(("http", "/")) else "text"
        }
    kinds = {"long text" if len(text) >= _LONG else "text"}
    if "</" in text or "<img" in text:
        return {"html"} | {f"<{tag or attribute}>" for tag, attribute in _TELLING_MARKUP.findall(text)} | _codes(text)
    return (
        kinds | _codes(text) | ({"markdown"} if MARKDOWN.search(text) else set()) | ({"![]"} if "![" in text else set())
    )


def _codes(text: str) -> set[str]:
    codes = SHORTCODE.findall(text) if "[" in text or "{" in text else ()
    return {f"placeholder {opening}" for opening, word, _ in codes if word}


def _walk(node: Json, path: str, tags: list[str], shapes: set[str]) -> None:
    if isinstance(node, str):
        shapes.update(f"{path}: {kind}" for kind in (_text_kinds(node) if node else ()))
    elif isinstance(node, dict):
        for key, value in node.items():
            if key in tags and not isinstance(value, dict | list):
                shapes.add(f"{path}.{key} = {value}")
            elif value:
                _walk(value, f"{path}.{_general(key)}", tags, shapes)
    elif isinstance(node, list):
        is_row = is_tuple(node, path.endswith("]") or path == "item")
        for n, value in enumerate(node):
            tag = tag_of(value, tags)
            _walk(value, f"{path}.{n}" if is_row else f"{path}[{tag[1] if tag else ''}]", tags, shapes)
    elif node:
        shapes.add(f"{path}: {'true' if node is True else 'number'}")


@lru_cache(maxsize=4096)
def _general(key: str) -> str:
    return "*" if is_id_key(key) else key


def _comparable(field: str, value: Json) -> Json:
    values = as_list(value)
    moment = parse_exact(values[0]) if field == "published" and values else None
    return moment.utc.date() if moment else values


def shapes_of(page: PageRecipe, scope: Scope, capture: Capture, record: Record) -> set[str]:
    """The shapes of one item's data, of its document's widgets, and of the gaps in its record."""
    assert page.proven
    shapes: set[str] = set()
    names = [name for name, call in page.requests.items() if not call.shared and not call.on_click]
    for name in names + ["state"] * page.needs_document + ["item"] * ("item" in page.names):
        _walk(scope.get(name), name, page.proven.tags, shapes)
    if page.is_generic and not page.render:
        widgets = {"".join(found) for found in _WIDGETS.findall(capture.source or capture.html)}
        widgets |= set(_EMPTY_BOX.findall(capture.source or capture.html))
        shapes |= {"document has " + re.sub(r"\w*\d\w*", "*", widget) for widget in widgets}
    if page.render:
        own = set((scope["url"] or {}).values())
        made = [exchange.request for exchange in capture.exchanges if not exchange.embedded and not exchange.on_click]
        shapes |= {f"request {re.sub(r':[0-9]+', '', signature(request, own), count=1)}" for request in made}
    shapes |= {LINK + route_of(link) for link in own_links(record)}
    values = dict(zip(CORE_FIELDS, (record.title, record.authors, record.published_at), strict=True))
    shapes |= {f"no {field}" for field, value in (values | {"text": record.text}).items() if not value}
    for field, ties in page.proven.ties.items():
        chosen = _comparable(field, evaluate(getattr(page.fields, field) or "", scope))
        shapes |= {f"{tie} differs" for tie in ties if _comparable(field, evaluate(tie, scope)) != chosen}
    return shapes


def surprises(page: PageRecipe, scope: Scope, capture: Capture, record: Record) -> list[str]:
    """What this item has, or lacks, that the recipe was not proven on."""
    assert page.proven
    known = page.proven.known
    found = sorted(shape for shape in shapes_of(page, scope, capture, record) if digest(shape) not in known)
    return found + ["much less text"] * (0 < len(record.text) * 4 < page.proven.shortest)
