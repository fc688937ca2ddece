"""Finds the places in a page's inline JavaScript where data is stated."""

import base64
import re
from collections.abc import Iterator

from crawler.errors import OverLimit
from crawler.extract.payloads.devalue import page_data
from crawler.extract.payloads.literals import NAME, Reader
from crawler.extract.payloads.plain import bounded
from crawler.model import Json

_DATA = r"[\[{]|JSON\.parse\(|Object\.freeze\(|\(function\s*\([\w$,]*+\)\{(?:return\b|[\w$]++[.\[])"
_CANDIDATE = re.compile(rf"""=\s*+(?={_DATA}|["'\d])|\(\s*+(?=[\[{{]|JSON\.parse\()""")
_GLOBAL_CANDIDATE = re.compile(rf"window\.{NAME}\s*+=\s*+(?={_DATA})")
# Matched against the text before a candidate, reversed: a search that is anchored only at its end is slow.
_TARGET_REVERSED = re.compile(r"""\s*+[=(]\s*+((?:\]["'][\w$.-]++["']\[)?[\w$.]++)(\s++(?:rav|tel|tsnoc)\b)?""")
_GLOBAL_OBJECT = re.compile(r"\A(?:window|self|globalThis)\b\.?")
_SVELTEKIT_DATA = re.compile(r"node_ids:\s*+\[[\d,\s]*+\],\s*+data:|const data =")
_SVELTEKIT_PROMISE = re.compile(r"__sveltekit_\w++\.resolve\((?:(\d{1,9}),\s*\(\w*\)\s*=>)?")
_LOOK_BACK = 100
_PATIENCE = 40  # candidates that turn out to be code before a script is taken for a library
_SMALLEST_ARGUMENT = 200
_SHORTEST_NAME = 3  # shorter ones are a minifier's


class Scripts:
    """Reads one page's scripts in turn. Streams that come in pieces, and lone strings and numbers, pile up here."""

    def __init__(self) -> None:
        self.flight: list[bytes] = []
        self.turbo_stream: list[str] = []
        self.variables: dict[str, Json] = {}
        self._sveltekit_nodes = ""
        self._promised: dict[int, Json] = {}
        self._size = 0

    def read(self, text: str) -> Iterator[tuple[str, Json]]:
        reader = Reader(text)
        self._size += len(text)
        if "__next_f" in text[:40]:
            self._add_flight(reader)
        elif (start := text.find(".streamController.enqueue(", 0, 80)) >= 0:
            self.turbo_stream.append(str(_value_at(reader, text.index("(", start) + 1) or ""))
        elif settled := _SVELTEKIT_PROMISE.match(text):
            match _value_at(reader, settled.end()):
                case [value, *_] if settled[1]:
                    self._promised[int(settled[1])] = value
                case {"id": int(number), "data": value}:
                    self._promised[number] = value
        elif "__sveltekit" in text and (data := _SVELTEKIT_DATA.search(text)):
            self._sveltekit_nodes = text[data.end() :]
        else:
            yield from self._literals(reader)

    def sveltekit(self) -> Json:
        """Read last, because the scripts that settle its promises come after it."""
        nodes = _value_at(Reader(self._sveltekit_nodes, self._promised), 0)
        layers = [node.get("data") for node in nodes if isinstance(node, dict)] if isinstance(nodes, list) else []
        try:
            return bounded(page_data(layers), self._size)
        except OverLimit:
            return None

    def _add_flight(self, reader: Reader) -> None:
        while (start := reader.text.find(".push(", reader.end)) >= 0:
            match _value_at(reader, start + len(".push(")):
                case [1, str(text)]:
                    self.flight.append(text.encode(errors="replace"))
                case [3, str(binary)] if re.fullmatch(r"(?:[\w+/]{4})*+(?:[\w+/]{2}[\w+/=]=)?", binary, re.ASCII):
                    self.flight.append(base64.urlsafe_b64decode(binary))

    def _literals(self, reader: Reader) -> Iterator[tuple[str, Json]]:
        text, position, misses = reader.text, 0, 0
        while candidate := (_CANDIDATE if misses < _PATIENCE else _GLOBAL_CANDIDATE).search(text, position):
            position = start = candidate.end()
            target = _TARGET_REVERSED.match(text[max(0, start - _LOOK_BACK) : start][::-1])
            path = target[1][::-1] if target else ""
            name = _GLOBAL_OBJECT.sub("", path).strip("[]\"'.")
            is_call = candidate[0].startswith("(")
            is_declared = bool(target and target[2]) or name != path
            if len(name.partition(".")[0]) < _SHORTEST_NAME or not (is_declared or text[start] in "[{J("):
                misses += 1
                continue
            value = _value_at(reader, start)
            position = max(reader.start, start)
            if isinstance(value, dict | list) and (not is_call or position - start >= _SMALLEST_ARGUMENT):
                yield name, value
            elif value is not None and not is_call and (reader.token in (";", ",", "") or reader.kind == "name"):
                self.variables.setdefault(name, value)
            else:
                misses += 1


def _value_at(reader: Reader, position: int) -> Json:
    try:
        reader.seek(position)
        return reader.value()
    except (ValueError, OverLimit, RecursionError):
        return None
