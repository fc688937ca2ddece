"""Marks what a request makes up afresh each time, so that it neither counts on replay nor shows in a diff."""

import json
import re
from collections.abc import Iterator, Sequence
from datetime import datetime

from crawler.model import Json
from crawler.replay.calls import Call, objects

VOLATILE = "VOLATILE"
CALLBACK = re.compile(r"[?&](?:callback|jsonp|jsonp?_?callback|cb)=([A-Za-z_$][\w$.]*)", re.IGNORECASE)

_SLACK_SECONDS = 5
_START = r"(?:(?<![A-Za-z\d])|(?<=%[\dA-F]{2}))"
_EPOCH = re.compile(_START + r"(\d{10})(?:\d{3}){0,2}(?:\.\d+)?(?![A-Za-z\d])")
_ISO_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d(?::|%3A)\d\d(?::|%3A)\d\d(?:\.\d+)?Z")
_RANDOM = re.compile(_START + r"([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{32}|0\.\d{9,})(?![A-Za-z\d])", re.I)
_BUSTER = re.compile(
    r"""[?&"](?:_|r|rnd|rand|random|cb|no_?cache|cache_?bust\w*|(?:request|req|trace)_?id)(?:=|": ")([\w.-]{6,})""",
    re.I,
)
_GENERATED = re.compile(r".{2,}\d|.{12}")  # of a JSONP callback's name
_CONTENT = ("html", "source", "data", "body")


def mark_volatile(calls: Sequence[Call], began: datetime, ended: datetime, given: str) -> None:
    """`given` is the start URL and the adapter's text. An id from there, or from another answer, is not made up."""
    window = (began.timestamp() - _SLACK_SECONDS, ended.timestamp() + _SLACK_SECONDS)
    answers = [(part, _content(part)) for call in calls for part in objects(call.answer)]
    for call in calls:
        for request, echoes in _requests(call):
            text = json.dumps(request)
            others = [given, *(content for part, content in answers if not any(part is echo for echo in echoes))]
            random = [*_RANDOM.findall(text), *_BUSTER.findall(text)]
            made_up = [value for value in random if not any(value in content for content in others)]
            made_up += [name for name in CALLBACK.findall(text) if _GENERATED.match(name) and name not in given]
            if values := [*made_up, *_clock_readings(text, *window)]:
                _mark(request, echoes, values)


def _requests(call: Call) -> Iterator[tuple[dict[str, Json], list[dict[str, Json]]]]:
    """Each request in a call, with the parts of the answer that may repeat what it sent."""
    parts = list(objects(call.answer))
    yield call.request, [] if call.kind in ("render", "walk") else parts
    yield from ((part["request"], [part]) for part in parts if "request" in part)


def _content(part: dict[str, Json]) -> str:
    return json.dumps([part.get(key) for key in _CONTENT])


def _clock_readings(text: str, earliest: float, latest: float) -> Iterator[str]:
    yield from (found[0] for found in _EPOCH.finditer(text) if earliest <= int(found[1]) <= latest)
    for written in _ISO_TIME.findall(text):
        try:
            if earliest <= datetime.fromisoformat(written.replace("%3A", ":")).timestamp() <= latest:
                yield written
        except ValueError:
            continue


def _mark(request: dict[str, Json], echoes: list[dict[str, Json]], values: list[str]) -> None:
    pattern = re.compile("|".join(map(re.escape, sorted(values, key=len, reverse=True))))
    request.update(_marked(request, pattern))
    for echo in echoes:
        echo.update({key: _marked(echo[key], pattern) for key in ("url", "headers", "body") if key in echo})


def _marked(node: Json, pattern: re.Pattern[str]) -> Json:
    if isinstance(node, dict):
        return {key: _marked(value, pattern) for key, value in node.items()}
    if isinstance(node, list):
        return [_marked(member, pattern) for member in node]
    marked = pattern.sub(VOLATILE, str(node))
    return node if marked == str(node) else marked
