"""The differences between two outcomes, field by field."""

import json
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import takewhile

from crawler.model import Json
from crawler.replay.folder import Outcome

_MOST_LINES = 6  # of one field
_WIDTH = 110
_LEAD = 30  # characters shown before the first that differs


def differences(expected: Outcome, actual: Outcome) -> list[str]:
    """Lines to show, under a heading for each list and record. There are none if the two are the same."""
    lines = []
    for kind, before, after in (("list", expected.lists, actual.lists), ("record", expected.records, actual.records)):
        for old, new in _paired(before, after):
            if not old or not new:
                lines.append(f"{kind} {(old or new).get('url')} is {'missing' if old else 'new'}")
            elif found := list(_fields("", old, new)):
                lines += [f"{kind} {old.get('url')}", *(f"  {line}" for line in found)]
    return lines


def _paired(before: list[Json], after: list[Json]) -> Iterator[tuple[Json, Json]]:
    """By position where both have as many, since the address may be the field that changed; otherwise by address."""
    if len(before) == len(after):
        yield from zip(before, after, strict=True)
        return
    left = list(after)
    for old in before:
        new = next((each for each in left if each.get("url") == old.get("url")), None)
        if new:
            left.remove(new)
        yield old, new
    yield from ((None, new) for new in left)


def _fields(path: str, old: Json, new: Json) -> Iterator[str]:
    if old == new and type(old) is type(new):
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from _fields(f"{path}.{key}" if path else key, old.get(key), new.get(key))
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new) and isinstance(old[0], dict):
        members = (_fields(f"{path}[{n}]", *pair) for n, pair in enumerate(zip(old, new, strict=True)))
        yield from _shortened([line for lines in members for line in lines], 3 * _MOST_LINES, "")
    else:
        yield f"{path}:"
        is_list = isinstance(old or [], list) and isinstance(new or [], list)
        changes = _members(old or [], new or []) if is_list and (old or new) else _change([_text(old)], [_text(new)])
        yield from _shortened([f"  {line}" for line in changes], _MOST_LINES, "  ")


def _members(old: list[Json], new: list[Json]) -> Iterator[str]:
    before, after = [_text(member) for member in old], [_text(member) for member in new]
    for action, start, end, new_start, new_end in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        if action != "equal":
            yield from _change(before[start:end], after[new_start:new_end])


def _change(removed: list[str], added: list[str]) -> Iterator[str]:
    """A long line is shown from just before where it differs."""
    pairs = zip(removed[0], added[0], strict=False) if len(removed) == len(added) == 1 else ()
    same = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
    start = same - _LEAD if same > _WIDTH - _LEAD else 0
    for sign, lines in (("-", removed), ("+", added)):
        for line in lines:
            yield f"{sign} {'…' * bool(start)}{line[start : start + _WIDTH]}{'…' * (len(line) > start + _WIDTH)}"


def _text(value: Json) -> str:
    return "(nothing)" if value is None else json.dumps(value, ensure_ascii=False)


def _shortened(lines: list[str], most: int, indent: str) -> list[str]:
    return lines if len(lines) <= most + 1 else [*lines[:most], f"{indent}… and {len(lines) - most} more lines"]
