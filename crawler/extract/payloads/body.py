"""A response body as data. The bytes decide, because sites label their data carelessly."""

import re
from collections.abc import Iterator
from contextlib import suppress

import orjson
from w3lib.encoding import html_to_unicode

from crawler.extract.payloads import devalue
from crawler.extract.payloads.flight import LOOKS_LIKE_FLIGHT, revive_flight
from crawler.extract.payloads.front_matter import split_front_matter
from crawler.extract.payloads.literals import NotLiteral, Reader
from crawler.extract.payloads.plain import plain, too_deep
from crawler.model import Json

_GUARD = re.compile(r"\)\]\}'?,?|while ?\((?:1|true)\);?|for ?\(;;\);?|\{\} ?&&|throw [^;\n]{1,80};|&&&START&&&")
_ENCODED_TWICE = re.compile(rb'"\[{0,2}[{\[]\\"')
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")
_MARKUP = re.compile(r"<(?:[!?]|[a-zA-Z][\w:-]*[\s/>])")
_CODE = re.compile(
    r"""["']use strict|/\*|[!;(]+\s*(?:function|\(|self\b|window\b)|function\s*[\w$]*\(|(?:var|let|const) [\w$]+\s*="""
    r"""|import\s*[{*"']|import [\w$]+ from|(?:window|document|self)\.[\w$]+\s*[=(.]|[{\[]\s*["{]"""
)
_TEXT_TYPES = ("", "text/plain", "text/markdown", "text/x-markdown", "application/octet-stream")
_BINARY_STARTS = (b"%PDF", b"PK\x03\x04", b"\x1f\x8b", b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"{\\rtf")
_TARGET = r"""[\w$.]++(?:\[["'][\w$.-]++["']\])?"""
_ASSIGNMENT = re.compile(rf"export\s+default\b|(?:(?:export|var|let|const)\s+){{0,2}}({_TARGET})\s*=(?!=)")
_CALLBACK = re.compile(rf"(?:try\s*\{{\s*)?(?:[^(;{{\n]{{1,200}}&&\s*|if\s*\([^)]{{1,200}}\)[\s{{]*)?{_TARGET}\s*\(")
_CALLBACK_END = re.compile(r"\)[\s;}]*+(?:catch\s*\(\w*\)\s*\{\s*\}[\s;]*+)?")


def decode_body(body: bytes, content_type: str) -> Json | None:
    """Plain JSON for data, a string for Markdown or text, and None for markup, program code and binary files.

    Raises OverLimit for data that is nested too deeply or whose references expand too far.
    """
    try:
        return plain(_decode(body, content_type))
    except RecursionError:
        raise too_deep() from None


def _decode(body: bytes, content_type: str) -> Json:
    with suppress(orjson.JSONDecodeError):
        data = _revived([orjson.loads(body)], len(body))
        return _unwrapped(data) if _ENCODED_TWICE.search(body) else data
    media_type = content_type.lower().partition(";")[0].strip()
    if body.startswith(_BINARY_STARTS):
        return None
    if media_type == "text/x-component" or LOOKS_LIKE_FLIGHT.match(body):
        return revive_flight(body)
    if _MARKUP.match(body[:200].decode("latin-1").lstrip()) and "markdown" not in media_type:
        return None
    return _decode_text(html_to_unicode(content_type, body)[1], media_type)


def _unwrapped(node: Json) -> Json:
    """With each string that holds a JSON object or array replaced by it."""
    if isinstance(node, dict):
        return {key: _unwrapped(value) for key, value in node.items()}
    if isinstance(node, list):
        return [_unwrapped(value) for value in node]
    if isinstance(node, str) and node.startswith(('{"', '["', "[{", "[[")):
        with suppress(orjson.JSONDecodeError):
            return _unwrapped(orjson.loads(node))
    return node


def _decode_text(text: str, media_type: str) -> Json:
    content = text.strip()
    if guard := _GUARD.match(content):
        content = content[guard.end() :].lstrip()
    with suppress(ValueError):
        return _revived([orjson.loads(content)], len(text))
    with suppress(ValueError):
        if content.startswith('[{"_1":'):
            return devalue.revive_turbo_stream(content)
    with suppress(ValueError):
        if content.startswith(("{", "[")):
            return _revived([orjson.loads(line) for line in content.split("\n") if line.strip()], len(text))
    with suppress(ValueError):
        return _script_data(content)
    is_text = media_type in _TEXT_TYPES and content and not _CONTROL.search(text, 0, 2000) and not _CODE.match(content)
    return split_front_matter(text) if is_text and ("markdown" in media_type or not _MARKUP.match(content)) else None


def _revived(lines: list[Json], size: int) -> Json:
    if devalue.is_sveltekit(lines[0]):
        return devalue.revive_sveltekit(lines, size)
    if len(lines) > 1:
        return lines
    match lines[0]:
        case [{"_1": int()}, str(), *_]:
            with suppress(ValueError):
                return devalue.revive_turbo_stream(orjson.dumps(lines[0]).decode())
    return devalue.revive_nuxt(lines[0], size) if devalue.is_nuxt(lines[0]) else lines[0]


def _script_data(text: str) -> Json:
    """The data of a script that does nothing but state it: a bare literal, JSONP or assignments."""
    reader = Reader(text)
    reader.seek(0)
    if callback := _CALLBACK.match(text, reader.start):
        reader.seek(callback.end())
        found = {"": reader.value()}
        is_whole = bool(_CALLBACK_END.fullmatch(text, reader.start))
    elif _ASSIGNMENT.match(text, reader.start):
        found = dict(_assignments(reader))
        is_whole = reader.kind == "end"
    else:
        found = {"": reader.value()}
        is_whole = not text[reader.start :].strip(";")
    if not is_whole or not any(map(_holds_data, found.values())):
        raise NotLiteral
    return found if len(found) > 1 else next(iter(found.values()))


def _assignments(reader: Reader) -> Iterator[tuple[str, Json]]:
    while assignment := _ASSIGNMENT.match(reader.text, reader.start):
        reader.seek(assignment.end())
        yield re.findall(r"[\w$]+|^", assignment[1] or "default")[-1], reader.value()
        while reader.token in (";", ","):
            reader.advance()


def _holds_data(value: Json) -> bool:
    """A bundle's table of functions reads as a literal too, but with nothing in it."""
    if not isinstance(value, dict | list):
        return False
    return not value or any(item is not None for item in (value.values() if isinstance(value, dict) else value))
