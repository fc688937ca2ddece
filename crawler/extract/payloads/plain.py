"""What every decoder promises: a finite tree of JSON values that can be stored as it is."""

import json
from collections.abc import Callable, Hashable, Iterable
from datetime import UTC, datetime
from typing import Generic, TypeVar

import orjson

from crawler.errors import OverLimit
from crawler.model import Json

MAX_DEPTH = 254  # the deepest tree that orjson writes
MAX_GROWTH = 50  # how many times its own size a payload may become once its references are written out
_SMALL = 20_000

Key = TypeVar("Key", bound=Hashable)

LENIENT_JSON = json.JSONDecoder(strict=False, parse_constant=lambda _: None)


def too_deep() -> OverLimit:
    return OverLimit(f"The data is nested more than {MAX_DEPTH} levels deep.")


def plain(value: Json) -> Json:
    """Check the depth, and mend what JavaScript allows but UTF-8 and 64 bits do not."""
    try:
        orjson.dumps(value)  # a far quicker check than a walk in Python
    except orjson.JSONEncodeError:
        return _mended(value, 0)
    return value


def _mended(value: Json, depth: int) -> Json:
    if isinstance(value, str):
        return value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if isinstance(value, int) and not -(2**63) <= value < 2**64:
        return str(value)
    if not isinstance(value, dict | list):
        return value
    if depth >= MAX_DEPTH:
        raise too_deep()
    if isinstance(value, list):
        return [_mended(item, depth + 1) for item in value]
    return {_mended(key, depth): _mended(item, depth + 1) for key, item in value.items()}


def bounded(value: Json, source_size: int) -> Json:
    """Refuse a tree whose shared parts would make it vastly larger than the text that it came from."""
    sizes: dict[int, int] = {}

    def size(node: Json) -> int:
        if isinstance(node, str):
            return len(node) + 1
        if not isinstance(node, dict | list):
            return 1
        if id(node) not in sizes:
            keys, items = (node, node.values()) if isinstance(node, dict) else ((), node)
            sizes[id(node)] = 1 + sum(map(len, keys)) + sum(map(size, items))
        return sizes[id(node)]

    if size(value) > MAX_GROWTH * max(source_size, _SMALL):
        raise OverLimit(f"The data's references expand to more than {MAX_GROWTH} times its size.")
    return value


class References(Generic[Key]):
    """Builds each referenced value once. A reference to a value still being built is a cycle, and gives None."""

    def __init__(self, build: Callable[[Key], Json]) -> None:
        self._build = build
        self._built: dict[Key, Json] = {}

    def __getitem__(self, key: Key) -> Json:
        if key not in self._built:
            self._built[key] = None
            self._built[key] = self._build(key)
        return self._built[key]


def as_date(value: Json) -> Json:
    """A JavaScript Date as JSON.stringify writes it."""
    if not isinstance(value, int | float):
        return value
    try:
        return datetime.fromtimestamp(value / 1000, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    except (ValueError, OverflowError, OSError):
        return None


def as_object(pairs: Iterable[Json]) -> dict[str, Json]:
    """A JavaScript Map. Entries whose key is itself a collection have no JSON form."""
    return {str(key): item for key, item in pairs if not isinstance(key, dict | list)}


def by_prop_name(components: Iterable[dict[str, Json]]) -> dict[str, list[Json]]:
    """Each prop's values in page order: always a list, so that one picture and five give the same shape."""
    merged: dict[str, list[Json]] = {}
    for props in components:
        for name, value in props.items():
            merged.setdefault(name, []).append(value)
    return merged
