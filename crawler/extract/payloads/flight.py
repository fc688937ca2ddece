"""React Server Components' wire format ("flight"), which the Next.js app router sends.

Rows are numbered in the order that the server finished them, so their numbers mean nothing from page to page.
The data is in the props of client components, and is filed here under those props' names.
"""

import re
from collections.abc import Iterator
from contextlib import suppress

import orjson

from crawler.extract.payloads.plain import LENIENT_JSON, References, as_object, bounded, by_prop_name
from crawler.model import Json

LOOKS_LIKE_FLIGHT = re.compile(rb'[\da-f]{0,6}:(?:I\[|HL\[|T[\da-f]+,|"\$|\["\$|\{"[a-zA-Z]":)')
_ROW = re.compile(rb"([\da-f]*+):(?:([TAOoUSsLlGgMmVb])([\da-f]{1,8}),)?")
_REFERENCE = re.compile(r"\$([L@QW]?)([\da-f]+)((?::[^:]*)*)")
_ELEMENT_FIELDS = {"type": 1, "key": 2, "props": 3}
_ROUTER_PROPS = frozenset({"parallelRouterKey", "initialTree", "initialSeedData", "Component"})
_PRESENTATION_PROPS = frozenset({"children", "className", "style", "fallback", "promise", "promises"})


def _rows(stream: bytes) -> Iterator[tuple[str, Json]]:
    """Text and binary rows give their length in bytes; the others end at a line break."""
    position = 0
    while row := _ROW.match(stream, position):
        if row[2]:
            position = row.end() + int(row[3], 16)
            if row[2] == b"T" and position <= len(stream):
                text = stream[row.end() : position].decode(errors="replace")
                yield row[1].decode(), "$" + text if text.startswith("$") else text
            continue
        position = stream.find(b"\n", row.end()) + 1 or len(stream)
        line = stream[row.end() : position]
        if line[:1].isupper():  # an import, hint or error
            continue
        try:
            yield row[1].decode(), orjson.loads(line)
        except orjson.JSONDecodeError:
            with suppress(ValueError):  # half an emoji, left by cutting a teaser short
                yield row[1].decode(), LENIENT_JSON.decode(line.decode(errors="replace"))


def _is_element(node: Json) -> bool:
    return type(node) is list and len(node) >= 4 and node[0] == "$"


class _Flight:
    def __init__(self, stream: bytes) -> None:
        self.rows = dict(_rows(stream))
        self._references = References(self._follow)
        self._unvisited = set(self.rows)
        self.components: list[dict[str, Json]] = []

    def revive(self, node: Json) -> Json:
        """Data with its references resolved. Markup is left out: the page's HTML has it."""
        if isinstance(node, str):
            return self._references[node] if node.startswith("$") else node
        if isinstance(node, dict):
            return {key: self.revive(item) for key, item in node.items()}
        if isinstance(node, list):
            return None if _is_element(node) else [self.revive(item) for item in node]
        return node

    def _follow(self, text: str) -> Json:
        if not (reference := _REFERENCE.fullmatch(text)):
            return text[1:] if text.startswith("$$") else text[2:] if text.startswith(("$D", "$n")) else None
        kind, row, path = reference.groups()
        node = self.rows.get(row)
        for step in path.split(":")[1:]:
            node = self._child(node, step)
        value = self.revive(node)
        if kind == "Q" and isinstance(value, list):
            return as_object(pair for pair in value if isinstance(pair, list) and len(pair) == 2)
        return value

    def _child(self, node: Json, step: str) -> Json:
        if isinstance(node, str) and (reference := _REFERENCE.fullmatch(node)):
            node = self.revive(node) if reference[3] else self.rows.get(reference[2])
        if isinstance(node, dict):
            return node.get(step)
        index = int(step) if step.isdecimal() else _ELEMENT_FIELDS.get(step)
        return node[index] if isinstance(node, list) and index is not None and index < len(node) else None

    def visit_rows(self) -> None:
        """Find the components in page order. A stack, because a page's tree can be deeper than Python's."""
        stack: list[Json] = [f"${row}" for row in reversed(self.rows) if row != "0"] + ["$0"]
        while stack:
            node = stack.pop()
            if type(node) is str:
                if node[:1] == "$" and (row := node.lstrip("$L@")) in self._unvisited:
                    self._unvisited.remove(row)
                    stack.append(self.rows[row])
            elif type(node) is dict:
                stack += reversed(node.values())
            elif _is_element(node):
                self._collect(node[1], node[3])
                stack.append(node[3])
            elif type(node) is list:
                stack += reversed(node)

    def _collect(self, kind: Json, props: Json) -> None:
        is_component = isinstance(kind, str) and kind.startswith("$")
        if is_component and isinstance(props, str):
            props = self.revive(props)
        if not isinstance(props, dict):
            return
        if is_component and str(props.get("name")).startswith("Next."):  # the router's own boundaries
            return
        if is_component and _ROUTER_PROPS.isdisjoint(props):
            data = {name: self.revive(item) for name, item in props.items() if name not in _PRESENTATION_PROPS}
            self.components.append({name: item for name, item in data.items() if item is not None})
        elif "dangerouslySetInnerHTML" in props and kind not in ("script", "style"):
            self.components.append({"innerHTML": self.revive(self._child(props["dangerouslySetInnerHTML"], "__html"))})


def revive_flight(stream: bytes) -> dict[str, list[Json]]:
    flight = _Flight(stream)
    flight.visit_rows()
    match flight.rows.get("0"):
        case {"a": result} | [str(result), list()] if isinstance(result, str) and result.startswith("$@"):
            flight.components.append({"actionResult": flight.revive(result)})
    merged: dict[str, list[Json]] = bounded(by_prop_name(flight.components), len(stream))
    return merged
