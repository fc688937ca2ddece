"""State that a page carries in its own HTML. Found by scanning, since this runs on every page fetched."""

import base64
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from html import unescape
from urllib.parse import unquote, urlsplit

import orjson

from crawler.errors import OverLimit
from crawler.extract.payloads import devalue
from crawler.extract.payloads.flight import revive_flight
from crawler.extract.payloads.literals import Reader
from crawler.extract.payloads.plain import as_object, by_prop_name, plain
from crawler.extract.payloads.scripts import Scripts
from crawler.model import Exchange, Json, Request

_SCRIPT_OR_COMMENT = re.compile(r"<(?:(script|textarea)\b([^<>]*+)>|!--)", re.IGNORECASE)
_CLOSERS = {tag: re.compile(f"</{tag}", re.IGNORECASE) for tag in ("script", "textarea")}
_ATTRIBUTE = re.compile(r"""([\w:-]++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S++)))?""")
_JSON_ATTRIBUTE = re.compile(
    r"""=(?:"(\[?[{\[](?:&quot;|&#0?34;|&#x22;)[^"]*+)"|'(\[?[{\[]"[^']*+)'|"(%7B%22[^"]*+)")"""
)
_ATTRIBUTE_NAME = re.compile(r"\s(data-[\w-]+|:[\w-]+|props)\Z")
_WRAPPER = re.compile(r"(?:\s|<!--|<!\[CDATA\[|/\*|\*/)*+")
_GENERATED = re.compile(r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?<![a-z])(?=[a-f]{0,8}\d)[\da-f]{6,}|\d{3,}")
_JAVASCRIPT = re.compile(r"|module|.*(?:java|ecma)script")
_ANGULAR = {"q": '"', "s": "'", "a": "&", "l": "<", "g": ">"}
_ASTRO_COLLECTIONS: dict[int, Callable[[list[Json]], Json]] = {1: list, 4: as_object, 5: list}
_NOT_STATE = ("importmap", "speculationrules")
_SMALLEST_ATTRIBUTE = 80
_UNREADABLE = (ValueError, OverLimit, RecursionError)  # one bad block must not cost the page its others

State = tuple[str, Json]


def embedded_exchanges(html: str, url: str) -> list[Exchange]:
    """Each piece of state, named by an identifier that is unique in the page and stays the same across pages."""
    request, exchanges = Request(url), []
    uses: Counter[str] = Counter()
    for label, data in (*_script_state(html), *_attribute_state(html)):
        if not data or not isinstance(data, dict | list):
            continue
        name = re.sub(r"\W+", "_", _GENERATED.sub("", label[:80]), flags=re.ASCII).lstrip("0123456789") or "state"
        name = re.sub(r"(?:_\d+)+$", "", name) or "state"  # such endings are ours to give
        uses[name] += 1
        with suppress(*_UNREADABLE):
            unique = name if uses[name] == 1 else f"{name}_{uses[name]}"
            exchanges.append(Exchange(request, plain(data), name=unique, embedded=True))
    return exchanges


def _blocks(html: str) -> Iterator[tuple[str, str, str]]:
    """The tag, attributes and text of each script and text area that is not commented out."""
    position = 0
    while opener := _SCRIPT_OR_COMMENT.search(html, position):
        if not opener[1]:
            position = html.find("-->", opener.start() + 2) + 1 or len(html)
            continue
        tag = opener[1].lower()
        closer = _CLOSERS.get(tag, _CLOSERS["script"]).search(html, opener.end())
        position = closer.start() if closer else len(html)
        if position > opener.end():
            yield tag, opener[2], html[opener.end() : position]


def _script_state(html: str) -> Iterator[State]:
    scripts = Scripts()
    for tag, markup, text in _blocks(html):
        attributes = {name.lower(): a or b or c for name, a, b, c in _ATTRIBUTE.findall(markup)}
        kind = attributes.get("type", "").lower().strip()
        if tag == "script" and _JAVASCRIPT.fullmatch(kind):
            yield from scripts.read(text)
        elif kind not in _NOT_STATE:
            with suppress(*_UNREADABLE):
                yield _data_block(attributes, text)
    if scripts.flight:
        with suppress(*_UNREADABLE):
            yield "flight", revive_flight(b"".join(scripts.flight))
    if scripts.turbo_stream:
        with suppress(*_UNREADABLE):
            yield "remix", devalue.revive_turbo_stream("".join(scripts.turbo_stream))
    yield "sveltekit", scripts.sveltekit()
    yield "variables", scripts.variables


def _read_json(text: str) -> Json:
    """JSON as templates really write it: wrapped, escaped, encoded or with a stray comma."""
    with suppress(orjson.JSONDecodeError):
        return orjson.loads(text)
    wrapper = _WRAPPER.match(text.replace("//", "  ", 1) if text.lstrip().startswith("//") else text)
    text = text[wrapper.end() if wrapper else 0 :]
    if text.startswith(("%7B", "%5B")):
        text = unquote(text)
    elif text.startswith(("eyJ", "W3s")):
        text = base64.b64decode(text + "==", b"-_" if "-" in text or "_" in text else None).decode()
    elif "&q;" in text[:4]:  # Angular's own escapes
        text = re.sub(r"&([qsalg]);", lambda short: _ANGULAR[short[1]], text)
    elif "&" in text[:3]:
        text = unescape(text)
    if not text.startswith(("{", "[")):
        return None
    reader = Reader(text)
    reader.seek(0)
    return reader.value()


def _data_block(attributes: dict[str, str], text: str) -> State:
    data, size = _read_json(text), len(text)
    if "ld+json" in attributes.get("type", "").lower():
        return "ld_" + _linked_data_type(data), data
    if "data-sveltekit-fetched" in attributes and isinstance(data, dict):
        path = urlsplit(attributes.get("data-url", "")).path.strip("/").split("/")
        return "_".join(["fetched", *path[: max(1, len(path) - 1)]]), _read_json(str(data.get("body")))
    if devalue.is_nuxt(data) or attributes.get("id") == "__NUXT_DATA__":
        return "__NUXT_DATA__", devalue.revive_nuxt(data, size)
    marker = next((name for name in attributes if name.startswith("data-")), "json")
    return attributes.get("id") or attributes.get("name") or marker, data


def _linked_data_type(data: Json) -> str:
    match data:
        case {"@type": str(kind) | [str(kind), *_]}:
            return "Article" if kind.endswith(("Article", "Posting")) else kind
        case _:
            return "graph"


def _attribute_state(html: str) -> Iterator[State]:
    """One list for each attribute name, since any number of elements may carry it."""
    found: dict[str, list[Json]] = {}
    for match in _JSON_ATTRIBUTE.finditer(html):
        name = _ATTRIBUTE_NAME.search(html, max(0, match.start() - 60), match.start())
        text = match[match.lastindex or 0]
        if name and (len(text) >= _SMALLEST_ATTRIBUTE or name[1] == "props"):
            with suppress(*_UNREADABLE):
                text = text.replace("&quot;", '"')  # far quicker than leaving them all to `unescape`
                found.setdefault(name[1].lstrip(":"), []).append(_read_json(unescape(text)))
    if "props" in found and "<astro-island" in html:
        with suppress(*_UNREADABLE, TypeError):
            yield "astro", by_prop_name(_astro([0, props]) for props in found.pop("props") if isinstance(props, dict))
    yield from found.items()


def _astro(tagged: Json) -> Json:
    """Astro writes every value as a pair of a type number and the value."""
    match tagged:
        case [0, dict(members)]:
            return {key: _astro(item) for key, item in members.items()}
        case [int(kind), list(items)] if kind in _ASTRO_COLLECTIONS:
            return _ASTRO_COLLECTIONS[kind]([_astro(item) for item in items])
        case [int(), value]:
            return value
        case _:
            return None
