"""From the calls as they were made to the calls as a fixture keeps them: in a fixed order, and with no secret."""

import json
from collections.abc import Iterator, Sequence
from itertools import groupby

from crawler.extract.payloads import embedded_exchanges
from crawler.model import Json
from crawler.replay.calls import Call, objects
from crawler.replay.player import served_html
from crawler.replay.redaction import STAND_IN, Redactor

_LONGEST_FLAG = 3  # a cookie such as `1` or `en` says how to show the page, not who is asking


def note_secrets(calls: Sequence[Call], storage: Json, redactor: Redactor) -> None:
    for call in calls:
        redactor.note(call.model_dump())
        for name, value in _cookies(call).items():
            redactor.note_stored(name, value)
    redactor.note(storage)


def sealed(calls: Sequence[Call], redactor: Redactor) -> list[Call]:
    kept: list[Call] = []
    for call in _in_order(calls, redactor):
        hidden = Call(**redactor.hide(call.model_dump()))
        cookies = _cookies(hidden)
        cookies.update({name: _cookie_stand_in(value, redactor) for name, value in cookies.items()})
        for capture in objects(hidden.answer):
            _drop_embedded_state(capture)
        kept.append(hidden)
    return kept


def sealed_storage(storage: Json, redactor: Redactor) -> Json:
    hidden = redactor.hide(storage)
    for cookie in hidden["cookies"] if hidden else ():
        cookie["value"] = _cookie_stand_in(cookie["value"], redactor)
    return hidden


def _in_order(calls: Sequence[Call], redactor: Redactor) -> Iterator[Call]:
    """Requests that ran side by side come in any order, so they are sorted. Repeats of one request keep theirs."""

    def place(call: Call) -> str:
        return redactor.blank(json.dumps([call.kind, *(call.request.get(key) for key in ("url", "json", "body"))]))

    for _, group in groupby(sorted(calls, key=place), place):
        repeats = list(group)
        while len(repeats) > 1 and repeats[-1] == repeats[-2]:  # a replay repeats the last answer anyway
            repeats.pop()
        yield from repeats


def _cookies(call: Call) -> dict[str, str]:
    held = {"cookies": call.answer} if call.kind == "cookies" else call.answer if call.kind == "browser" else {}
    cookies: dict[str, str] = held.get("cookies", {})
    return cookies


def _cookie_stand_in(value: str, redactor: Redactor) -> str:
    return value if len(value) <= _LONGEST_FLAG or STAND_IN.fullmatch(value) else redactor.stand_in(value)


def _drop_embedded_state(capture: dict[str, Json]) -> None:
    """State that can be read from the document again need not be kept twice."""
    exchanges = capture.get("exchanges", [])
    kept = [(each["name"], each["data"]) for each in exchanges if each.get("embedded")]
    if kept and kept == [(each.name, each.data) for each in embedded_exchanges(served_html(capture), capture["url"])]:
        capture["exchanges"] = [each for each in exchanges if not each.get("embedded")]
