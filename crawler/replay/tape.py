"""Finds the recorded answer to a request. Every part of it counts, except what was marked as secret or volatile."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from crawler.adapters.calls import Place, places
from crawler.adapters.expressions import as_text
from crawler.fetch.headers import shown
from crawler.model import Json
from crawler.replay.calls import Call, Kind, NotRecorded, read_request
from crawler.replay.redaction import STAND_IN
from crawler.replay.volatile import VOLATILE
from crawler.urls import origin_of

_OPEN = re.compile(f"{VOLATILE}|{STAND_IN.pattern}")


@dataclass(slots=True)
class _Entry:
    call: Call
    parts: dict[Place, str]
    is_used: bool = False


class Tape:
    def __init__(self, calls: Sequence[Call]) -> None:
        self._entries: defaultdict[Kind, list[_Entry]] = defaultdict(list)
        for call in calls:
            self._entries[call.kind].append(_Entry(call, _parts(call.request)))

    @property
    def used(self) -> list[Call]:
        return [entry.call for entries in self._entries.values() for entry in entries if entry.is_used]

    def play(self, kind: Kind, request: dict[str, Json]) -> Call:
        """A request that was made several times gets its answers in the recorded order, and then the last again."""
        parts, headers = _parts(request), request.get("headers", {}).items()
        entries = self._entries[kind]
        fitting = [entry for entry in entries if entry.parts == parts]
        fitting = fitting or [entry for entry in entries if _fits(entry.parts, parts)]
        if not fitting:
            raise NotRecorded(_describe_miss(request, parts, entries))
        # Headers only choose among equals, as they must when the page number travels in one.
        shared = [len(entry.call.request.get("headers", {}).items() & headers) for entry in fitting]
        closest = [entry for entry, count in zip(fitting, shared, strict=True) if count == max(shared)]
        chosen = next((entry for entry in closest if not entry.is_used), closest[-1])
        chosen.is_used = True
        return chosen.call


def _parts(written: dict[str, Json]) -> dict[Place, str]:
    request = read_request(written)
    found = {place: as_text(value) for place, value in places(request).items() if place[0] != "header"}
    return found | {
        ("method",): request.method,
        ("host",): origin_of(request.url),
        ("#",): request.url.partition("#")[2],
    }


def _fits(recorded: dict[Place, str], asked: dict[Place, str]) -> bool:
    return recorded.keys() == asked.keys() and all(_stands_for(text, asked[place]) for place, text in recorded.items())


def _stands_for(recorded: str, asked: str) -> bool:
    if recorded == asked or not _OPEN.search(recorded):
        return recorded == asked
    if STAND_IN.findall(asked) not in ([], STAND_IN.findall(recorded)) and VOLATILE not in recorded:
        return False
    return bool(re.fullmatch(".+?".join(map(re.escape, _OPEN.split(recorded))), asked))


def _describe_miss(request: dict[str, Json], parts: dict[Place, str], entries: list[_Entry]) -> str:
    def differences(entry: _Entry) -> list[Place]:
        return [p for p in parts | entry.parts if not _stands_for(entry.parts.get(p, "\0"), parts.get(p, "\0"))]

    message = f"The fixture holds no answer to {parts['method',]} {shown(request['url'])}"
    if entries and len(different := differences(nearest := min(entries, key=lambda e: len(differences(e))))) == 1:
        place = different[0]
        asked, recorded = (each.get(place, "nothing")[:80] for each in (parts, nearest.parts))
        message += f" ({'.'.join(map(str, place))} is {asked}, where {recorded} was recorded)"
    return message + "."
