"""How a live site has moved away from its fixture. New and edited articles are not drift; lost fields are."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from urllib.parse import urlsplit

from crawler.learn.paths import is_id_key
from crawler.model import Exchange, Json
from crawler.replay.folder import Outcome
from crawler.replay.redaction import STAND_IN
from crawler.replay.volatile import VOLATILE

_FIELDS = ("title", "authors", "published_at", "text", "category", "language", "images", "attachments")
_TYPES = {dict: "an object", list: "a list", str: "text", bool: "true or false", int: "a number", float: "a number"}


def list_drift(expected: Outcome, live: Outcome) -> Iterator[str]:
    for old, new in zip(expected.lists, live.lists, strict=False):
        if old.get("entries") and not new.get("entries"):
            yield f"list {new['url']} has no entries; it had {len(old['entries'])}"
        elif (old.get("pages", 0) > 1 or old.get("goes_on")) and new["pages"] < 2:
            yield f"list {new['url']} no longer pages: nothing new came after its first page"
        elif new.get("cut_short") and not old.get("cut_short"):
            yield f"list {new['url']} is cut short: {new['cut_short']}"


def field_drift(expected: Outcome, live: Outcome) -> Iterator[str]:
    """A field is lost if every record had it and none has now, or if a recorded item is still there without it."""
    recorded = {record["url"]: _filled(record) for record in expected.records}
    now = {record["url"]: _filled(record) for record in live.records}
    for field in sorted(set().union(*recorded.values())):
        lost = [url for url, filled in now.items() if field in recorded.get(url, ()) and field not in filled]
        if now and all(field in each for each in recorded.values()) and not any(field in each for each in now.values()):
            yield f"{field} is empty in all {len(now)} records that were read"
        elif lost:
            yield f"{field} has gone empty in {', '.join(lost)}"


def _filled(record: dict[str, Json]) -> set[str]:
    filled = {field for field in _FIELDS if record.get(field)}
    for field in filled & {"images", "attachments"}:
        if all("status" in file for file in record[field]):  # none of them could be fetched
            filled.remove(field)
    return filled | {f"extra.{name}" for name, value in record.get("extra", {}).items() if value}


class Shapes:
    """The keys and types in a set of answers."""

    def __init__(self, exchanges: Iterable[tuple[str, Exchange]]) -> None:
        """Each exchange comes with the kind of page that it fed."""
        self._objects: Counter[str] = Counter()
        self._keys: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._types: defaultdict[str, set[str]] = defaultdict(set)
        for kind, exchange in exchanges:
            if 200 <= exchange.status < 300:
                self._add(f"{kind} {exchange.name or _endpoint(exchange)}:", exchange.data)

    def lost_in(self, live: "Shapes") -> Iterator[str]:
        """Keys that were always there and now never are, and values of another type."""
        for path, keys in self._keys.items():
            for key, count in keys.items():
                if count == self._objects[path] and live._objects[path] and key not in live._keys[path]:
                    yield f"{_join(path, key)} is gone"
        for path, types in self._types.items():
            if (now := live._types.get(path)) and not now & types:
                yield f"{path} was {' or '.join(sorted(types))} and is now {' or '.join(sorted(now))}"

    def gained_in(self, live: "Shapes") -> Iterator[str]:
        """Keys that were never there and now always are."""
        for path, keys in live._keys.items():
            for key, count in keys.items():
                if count == live._objects[path] and self._objects[path] and key not in self._keys.get(path, ()):
                    yield f"{_join(path, key)} is new"

    def _add(self, path: str, node: Json) -> None:
        is_none = node is None or node is False or node == []  # each is some site's way to say so
        is_replaced = isinstance(node, str) and (node == VOLATILE or STAND_IN.fullmatch(node))
        if not is_none and not is_replaced:
            self._types[path].add(_TYPES[type(node)])
        if isinstance(node, dict):
            self._objects[path] += bool(node)
            self._keys[path].update(key for key in node if not is_id_key(key))
            for key, value in node.items():
                self._add(_join(path, "*" if is_id_key(key) else key), value)
        elif isinstance(node, list):
            for member in node:
                self._add(f"{path}[]", member)


def _join(path: str, key: str) -> str:
    return f"{path} {key}" if path.endswith(":") else f"{path}.{key}"


def _endpoint(exchange: Exchange) -> str:
    path = re.sub(r"[^/]*(?:[-%]|\d\d|/\d)[^/]*", "*", urlsplit(exchange.request.url).path)
    operation = re.search(rb'"operationName": ?"(\w+)"', exchange.request.body or b"")
    return f"{path} {operation[1].decode()}" if operation else path
