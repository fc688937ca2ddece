"""Paths into JSON that hold on every page of a kind, and the JMESPath that spells them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

import orjson

from crawler.adapters.expressions import literal
from crawler.adapters.functions import containers
from crawler.learn import hints
from crawler.model import Json

_WORD = re.compile(r"[A-Za-z_][A-Za-z_./:-]{0,30}\d?")
_ID_KEY = re.compile(r"\d+$|.*\d.*\d.*\d|.*[/(]|.*:.*\d|(\w+-){3}")
_LONGEST_BODY = 60  # a longer array that holds the item itself is an index of items
_MOST_LEAVES = 30_000


@dataclass(frozen=True, slots=True)
class Each:
    """Every element of an array, or every value of an object keyed by ids; or only those with one of some tags."""

    keyed: bool = False
    tag_key: str | int | None = None
    tags: tuple[Json, ...] = ()


@dataclass(frozen=True, slots=True)
class Through:
    """A function of the value so far. `call` has `@` where that value goes."""

    call: str


Segment = str | int | Each | Through
Path = tuple[Segment, ...]


@dataclass(frozen=True, slots=True)
class Leaf:
    path: Path
    value: Json
    indexes: tuple[int, ...] = ()  # which element it is in, at each Each of its path
    holder: Json = field(default=None, compare=False)


def is_id_key(key: str) -> bool:
    return bool(_ID_KEY.match(key))


def is_tuple(node: list[Json], in_array: bool) -> bool:
    """An array in an array is usually a row, whose positions mean what keys would."""
    return in_array and 1 < len(node) <= 16 and not all(isinstance(member, dict | list) for member in node)


def _is_tag_value(value: Json) -> bool:
    return bool(_WORD.fullmatch(value)) if isinstance(value, str) else type(value) is int and 0 <= value < 100


def _build(node: dict[str, Json]) -> frozenset[tuple[str, str]]:
    """An object's keys, each with the sort of value that it has."""
    sorts = (
        "address" if isinstance(v, str) and v.startswith(("/", "http")) else type(v).__name__ for v in node.values()
    )
    return frozenset(zip(node, sorts, strict=True))


def tag_keys(documents: Iterable[Json]) -> list[str]:
    """The keys that say what kind of thing an object is: by name, or because its other values depend on them."""
    builds: defaultdict[str, defaultdict[Json, list[frozenset[tuple[str, str]]]]] = defaultdict(
        lambda: defaultdict(list)
    )
    free: set[str] = set()
    for node in (node for document in documents for node in containers(document) if isinstance(node, dict)):
        for key, value in node.items():
            if _is_tag_value(value):
                builds[key][value].append(_build(node))
            elif value:
                free.add(key)

    def strength(key: str) -> int:
        by_value = builds[key]
        is_repeated = sum(map(len, by_value.values())) >= 2 * len(by_value) > 2
        kinds = [set(each) for each in by_value.values()]
        is_decisive = is_repeated and sum(map(len, kinds)) == len(set().union(*kinds))
        return 2 * hints.TYPE_TAG(key) + 2 * is_decisive + (is_repeated and all(isinstance(v, str) for v in by_value))

    found = {key: strength(key) for key in sorted(builds.keys() - free)}
    return sorted((key for key in found if found[key]), key=lambda key: -found[key])


def tag_of(element: Json, tags: list[str]) -> tuple[str | int, Json] | None:
    if isinstance(element, dict):
        return next(((key, element[key]) for key in tags if _is_tag_value(element.get(key))), None)
    is_tagged = isinstance(element, list) and len(element) > 1 and isinstance(element[0], str)
    return (0, element[0]) if is_tagged and len(element[0]) < 12 and _is_tag_value(element[0]) else None


class Flattener:
    """`own` holds the parts of the page's URL, by which its entry is picked out of a table of many."""

    def __init__(self, tags: list[str], own: dict[str, str] | None = None) -> None:
        self._tags = tags
        self._own = {value: f"url.{name}" for name, value in (own or {}).items() if len(value) > 1}

    def leaves(self, node: Json, path: Path, indexes: tuple[int, ...] = (), most: int = _MOST_LEAVES) -> list[Leaf]:
        return list(islice(self._walk(node, path, indexes, None), most))

    def _walk(self, node: Json, path: Path, indexes: tuple[int, ...], holder: Json) -> Iterator[Leaf]:
        if isinstance(node, dict):
            is_table = bool(node) and all(is_id_key(key) or key in self._own for key in node)
            for n, (key, value) in enumerate(node.items()):
                if key in self._own:
                    yield from self._walk(value, (*path, Through(f"lookup(@, '', {self._own[key]})")), indexes, node)
                elif is_table:
                    yield from self._walk(value, (*path, self._each(value, keyed=True)), (*indexes, n), node)
                else:
                    yield from self._walk(value, (*path, key), indexes, node)
        elif isinstance(node, list):
            yield from self._walk_array(node, path, indexes)
        elif node is not None and node != "":
            yield Leaf(path, node, indexes, holder)

    def _walk_array(self, node: list[Json], path: Path, indexes: tuple[int, ...]) -> Iterator[Leaf]:
        if is_tuple(node, isinstance(path[-1], Each) or path == ("item",)):
            for n, value in enumerate(node):
                yield from self._walk(value, (*path, n), indexes, node)
            return
        if not indexes and len(node) > 1 and (picked := self._pick(node)):
            yield from self._walk(picked[1], (*path, picked[0]), indexes, node)
            if len(node) > _LONGEST_BODY:
                return
        for n, value in enumerate(node):
            yield from self._walk(value, (*path, self._each(value)), (*indexes, n), node)

    def _pick(self, rows: list[Json]) -> tuple[Through, Json] | None:
        found = [
            (Through(f"lookup(@, {literal(_key(key))}, {self._own[str(value)]})"), row)
            for row in rows
            for key, value in (row.items() if isinstance(row, dict) else ())
            if isinstance(value, str | int) and str(value) in self._own
        ]
        return found[0] if len({id(row) for _, row in found}) == 1 else None

    def _each(self, element: Json, keyed: bool = False) -> Each:
        tag = tag_of(element, self._tags)
        return Each(keyed, tag[0], (tag[1],)) if tag else Each(keyed)


def untagged(path: Path) -> Path:
    return tuple(Each(s.keyed) if isinstance(s, Each) and s.tags else s for s in path)


def tagged_as(paths: Iterable[Path]) -> Path:
    """One path that admits the tags of all these, which differ in nothing else."""
    merged: list[Segment] = []
    for segments in zip(*paths, strict=True):
        each = [s for s in segments if isinstance(s, Each)]
        tags = tuple(dict.fromkeys(tag for s in each for tag in s.tags))
        has_one_key = len({s.tag_key for s in each}) == 1
        merged.append(Each(each[0].keyed, each[0].tag_key, tags if has_one_key else ()) if each else segments[0])
    return tuple(merged)


def array_levels(path: Path) -> list[int]:
    return [n for n, segment in enumerate(path) if isinstance(segment, Each)]


def split_each(path: Path) -> tuple[Path, Path]:
    """The path to the innermost array of objects, and the rest of the way, from `it`."""
    levels = [n for n in array_levels(path) if n + 1 < len(path) and isinstance(path[n + 1], str | int)]
    return (path[: levels[-1] + 1], ("it", *path[levels[-1] + 1 :])) if levels else ((), path)


def names_on(path: Path) -> str:
    """The path's keys and tags as words, for hints."""
    named = [[s] if isinstance(s, str) else s.tags if isinstance(s, Each) else [] for s in path]
    return " ".join(str(name) for names in named for name in names)


def last_key(path: Path) -> str:
    return next((segment for segment in reversed(path) if isinstance(segment, str)), "")


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z_]\w*", key, re.ASCII) else orjson.dumps(key).decode()


def spell(path: Path) -> str:
    text, is_many = "", False
    for segment in path:
        if isinstance(segment, str):
            text += ("." if text else "") + _key(segment)
        elif isinstance(segment, int):
            text += f"[{segment}]"
        elif isinstance(segment, Through):
            before, _, after = segment.call.rpartition("@")
            text = before + text + after + ("[*]" if is_many else "")
        else:
            subject = "[0]" if segment.tag_key == 0 else _key(str(segment.tag_key))
            test = " || ".join(f"{subject}=={literal(tag)}" for tag in segment.tags)
            spread = (".*" if segment.keyed else "") + ("[]" if is_many else "")
            # After `.*` alone, JMESPath projects only the very next key.
            ending = f"[?{test}]" if test else "" if is_many else "[*]"
            text += spread + " | " * bool(spread and ending) + ending
            is_many = True
    return text
