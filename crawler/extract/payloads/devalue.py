"""Formats that flatten a tree into one array and point into it: Nuxt's and SvelteKit's devalue, and Remix's."""

import re
from itertools import count

import orjson

from crawler.extract.payloads.plain import References, as_date, as_object, bounded
from crawler.model import Json

_NUXT_WRAPPERS = ("Reactive", "ShallowReactive", "Ref", "ShallowRef")
_INLINE = ("Date", "RegExp", "BigInt", "URL", "URLSearchParams", "Object", "ArrayBuffer")
_FETCH_KEY = re.compile(r"\$f[\w-]{8,}")
_SETTLED = re.compile(r"P(\d{1,9}):(.+)")


def _pairs(items: list[Json]) -> list[tuple[Json, Json]]:
    return list(zip(items[::2], items[1::2], strict=False))


def unflatten(values: Json, promised: dict[int, Json] | None = None) -> Json:
    """Revive a devalue array. Negative indexes stand for undefined, NaN and the like."""

    def at(index: Json) -> Json:
        return revived[index] if isinstance(index, int) and 0 <= index < len(values) else None

    def build(index: int) -> Json:
        node = values[index]
        if isinstance(node, dict):
            return {key: at(item) for key, item in node.items()}
        if not isinstance(node, list):
            return node
        return tagged(node[0], node[1:]) if node and isinstance(node[0], str) else [at(item) for item in node]

    def tagged(tag: str, parts: list[Json]) -> Json:
        if tag == "Set":
            return [at(part) for part in parts]
        if tag == "Map":
            return as_object(_pairs([at(part) for part in parts]))
        if tag == "null":  # an object with no prototype
            return as_object((key, at(item)) for key, item in _pairs(parts))
        if not parts or tag.startswith("Empty"):
            return None
        inner = parts[0] if tag in _INLINE else at(parts[0])
        return (promised or {}).get(inner) if tag == "Promise" and isinstance(inner, int) else inner

    revived = References(build)
    return at(0) if isinstance(values, list) else None


def is_nuxt(data: Json) -> bool:
    """Strict, because an ordinary API may also answer with an array that starts with a few numbers."""
    if not isinstance(data, list) or len(data) < 2:
        return False
    root, first = data[:2]
    if isinstance(root, list):
        return len(root) == 2 and root[0] in _NUXT_WRAPPERS and root[1] == 1
    if not isinstance(root, dict) or root.get("data") != 1:
        return False
    return "prerenderedAt" in root or (isinstance(first, list) and len(first) == 2 and first[0] in _NUXT_WRAPPERS)


def revive_nuxt(values: Json, size: int) -> Json:
    """`useFetch` files each answer under a hash of its URL, which differs on every page; these are numbered instead."""
    payload = unflatten(values)
    if isinstance(payload, dict) and isinstance(answers := payload.get("data"), dict):
        numbers = count(1)
        payload["data"] = {f"fetch_{next(numbers)}" if _FETCH_KEY.fullmatch(k) else k: v for k, v in answers.items()}
        payload.pop("_errors", None)
    return bounded(payload, size)


def is_sveltekit(data: Json) -> bool:
    return isinstance(data, dict) and data.get("type") == "data" and isinstance(data.get("nodes"), list)


def page_data(layers: list[Json]) -> dict[str, Json]:
    """SvelteKit's layouts and page each load an object; the page sees them merged."""
    return {key: item for layer in layers if isinstance(layer, dict) for key, item in layer.items()}


def revive_sveltekit(lines: list[Json], size: int) -> Json:
    """`__data.json`: a line of nodes, then a line for each promise as it settles."""
    promised: dict[int, Json] = {}
    for chunk in reversed(lines[1:]):  # a promise can hold only later ones
        if isinstance(chunk, dict) and isinstance(chunk.get("id"), int):
            promised[chunk["id"]] = unflatten(chunk.get("data"), promised)
    layers = [unflatten(node.get("data"), promised) for node in lines[0]["nodes"] if isinstance(node, dict)]
    return bounded(page_data(layers), size)


def revive_turbo_stream(text: str) -> Json:
    """Remix and React Router: keys are indexes too, and each later line adds a settled promise's values."""
    first, *later = text.split("\n")
    values, promised = orjson.loads(first), {}
    if not isinstance(values, list):
        return None
    for settled in filter(None, map(_SETTLED.match, later)):
        more = orjson.loads(settled[2])
        promised[int(settled[1])] = len(values) if isinstance(more, list) else more
        values += more if isinstance(more, list) else []

    def at(index: Json) -> Json:
        return revived[index] if isinstance(index, int) and 0 <= index < len(values) else None

    def members(node: dict[str, Json]) -> Json:
        return as_object((at(int(key.removeprefix("_"))), at(item)) for key, item in node.items())

    def build(index: int) -> Json:
        match values[index]:
            case dict(node) | ["N", dict(node)]:
                return members(node)
            case ["D", time]:
                return as_date(time)
            case ["P", int(promise)]:
                return at(promised.get(promise))
            case ["M", *parts]:
                return as_object(_pairs([at(part) for part in parts]))
            case ["S", *parts]:
                return [at(part) for part in parts]
            case [str(), inner, *_]:
                return inner if isinstance(inner, str) else at(inner)
            case list(parts):
                return [at(part) for part in parts]
            case scalar:
                return scalar

    revived = References(build)
    return bounded(at(0), len(text))
