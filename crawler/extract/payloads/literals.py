"""Reads the values that a script spells out, without running it. What would need running becomes None."""

import base64
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from urllib.parse import unquote

from crawler.extract.payloads.plain import LENIENT_JSON, MAX_DEPTH, as_date, as_object, bounded, too_deep
from crawler.model import Json

NAME = r"[A-Za-z_$][\w$]*+"
_SPACE = r"(?:\s++|//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z))*+"
_STRING = r""""(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+'|`(?:[^`\\]++|\\.)*+`"""
_NUMBER = r"-?(?:0[xX][\da-fA-F]{1,64}|(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?)n?"
_TOKEN = re.compile(
    rf"{_SPACE}(?:(?P<string>{_STRING})|(?P<name>[^\W\d][\w$]*+|\$[\w$]*+)|(?P<number>{_NUMBER})"
    r"""|(?P<open_string>["'`])|(?P<mark>=>|.)|(?P<end>\Z))""",
    re.DOTALL,
)
_REGEX_BODY = re.compile(r"(?:[^/\\\n\[]|\\.|\[(?:[^\]\\\n]|\\.){0,200}+\]){1,200}+/[a-z]*")
_ESCAPE = re.compile(r"\\(?:u\{([\da-fA-F]{1,5})\}|u([\da-fA-F]{4})|x([\da-fA-F]{2})|(\r\n|.))", re.DOTALL)
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": "", "\r\n": ""}
_CONSTANTS = {"true": True, "false": False}
_VALUE_ENDS = frozenset({",", ";", ")", "]", "}", ""})
_BEFORE_REGEX = frozenset([*"(,=:!&|?[;{", "return", "=>"])  # where a slash cannot be a division
_JSON_ATTEMPTS = 8  # each miss costs a pass over the text


class NotLiteral(ValueError):
    """The text is program code, or is broken."""


def _unescape(match: re.Match[str]) -> str:
    return _ESCAPED.get(match[4], match[4]) if match[4] else chr(int(match[1] or match[2] or match[3], 16))


def _string(token: str) -> str:
    if "\\" not in token:
        return token[1:-1]
    if token[0] == '"':
        with suppress(ValueError):
            return str(LENIENT_JSON.decode(token))
    return _ESCAPE.sub(_unescape, token[1:-1])


def _number(token: str) -> int | float:
    if "x" in token.lower():
        return int(token.removesuffix("n"), 16)
    token = token.removesuffix("n")
    return int(token) if token.lstrip("-").isdigit() else float(token)


# Calls that only unwrap their first argument.
_CALLS: dict[str, Callable[[Json], Json]] = {
    "JSON.parse": LENIENT_JSON.decode,
    "decodeURIComponent": unquote,
    "decodeURI": unquote,
    "unescape": lambda text: text,
    "escape": lambda text: text,
    "atob": lambda text: base64.b64decode(text).decode(),
    "Object.freeze": lambda value: value,
    "Object.create": lambda _: {},
    "Array": lambda _: [],
    "Date": as_date,
    "Map": as_object,
    "Set": lambda items: items,
    "URL": lambda address: address,
    "BigInt": int,
}


class Reader:
    """A cursor over one script. It moves only forward, apart from one step back for each function that it applies."""

    def __init__(self, text: str, promised: dict[int, Json] | None = None) -> None:
        self.text = text
        self._promised = promised or {}  # what SvelteKit's `defer(id)` later resolves to
        self.kind = self.token = ""
        self.start = self.end = 0
        self._scope: dict[str, Json] = {}
        self._depth = self._json_misses = 0
        self._in_function = False

    def seek(self, position: int) -> None:
        self.end = position
        self.advance()

    def advance(self) -> str:
        """Move to the next token, and return the one just left."""
        left, match = self.token, _TOKEN.match(self.text, self.end)
        assert match and match.lastgroup  # the pattern matches anywhere
        self.kind = match.lastgroup
        self.token = match[self.kind]
        self.start, self.end = match.span(self.kind)
        if self.kind == "open_string":
            self.start = self.end = len(self.text)
            raise NotLiteral
        return left

    def take(self, token: str) -> bool:
        if found := self.token == token:
            self.advance()
        return found

    def expect(self, token: str) -> None:
        if not self.take(token):
            raise NotLiteral

    def value(self) -> Json:
        """The value at the cursor. Whatever follows it, even an operator, is left unread."""
        if self._depth > MAX_DEPTH:
            raise too_deep()
        self._depth += 1
        try:
            if self.token in ("{", "["):
                if (value := self._json()) is not None:
                    return value
                return self._object() if self.advance() == "{" else self._items("]")
            return self._term()
        finally:
            self._depth -= 1

    def _json(self) -> Json:
        """Most large literals are JSON, or hold it, and the C parser is thirty times quicker."""
        if self._json_misses < _JSON_ATTEMPTS and self.text.startswith(('{"', '[{"'), self.start):
            try:
                value, end = LENIENT_JSON.raw_decode(self.text, self.start)
            except ValueError:
                self._json_misses += 1
            else:
                self.seek(end)
                return value
        return None

    def _term(self) -> Json:
        if self.kind == "string":
            parts = [_string(self.advance())]
            while self.token == "+" and self._next_kind() == "string":
                self.advance()
                parts.append(_string(self.advance()))
            return "".join(parts)
        if self.kind == "number":
            return _number(self.advance())
        if self.token == "function":
            return self._function()
        if self.kind == "name":
            return self._named()
        if self.take("!"):
            return not self.value()
        if self.take("("):
            values = self._items(")")
            return values[-1] if values else None
        return None

    def _next_kind(self) -> str | None:
        match = _TOKEN.match(self.text, self.end)
        return match.lastgroup if match else None

    def _known(self, value: Json) -> Json:
        """A value that an operator follows is only part of an expression, whose result we cannot know."""
        if self.token in _VALUE_ENDS:
            return value
        self._skip(_VALUE_ENDS)
        return None

    def _skip(self, until: frozenset[str]) -> None:
        depth, previous = 0, "("
        while depth or self.token not in until:
            if self.kind == "end":
                raise NotLiteral
            depth += (self.token in ("(", "[", "{")) - (self.token in (")", "]", "}"))
            if self.token == "/" and previous in _BEFORE_REGEX and (body := _REGEX_BODY.match(self.text, self.end)):
                self.end = body.end()
            previous = self.advance()

    def _separated(self, closer: str) -> Iterator[None]:
        while not self.take(closer):
            yield
            if self.token != closer:
                self.expect(",")

    def _items(self, closer: str) -> list[Json]:
        return [self._known(self.value()) for _ in self._separated(closer)]

    def _object(self) -> dict[str, Json]:
        members = {}
        for _ in self._separated("}"):
            if self.kind not in ("string", "name", "number"):
                raise NotLiteral
            key = _string(self.advance()) if self.kind == "string" else self.advance()
            members[key] = self._known(self.value() if self.take(":") else self._scope.get(key))
        return members

    def _named(self) -> Json:
        if self.take("void"):
            self.value()
            return None
        self.take("new")
        path = [self.advance()]
        while self.take("."):
            path.append(self.advance())
        name = ".".join(path).removeprefix("window.")
        if not self.take("("):
            return self._scope.get(name, _CONSTANTS.get(name))
        arguments = self._items(")")
        if name.endswith(".defer") and arguments and isinstance(arguments[0], int):
            return self._promised.get(arguments[0])
        if name in _CALLS and arguments:
            with suppress(ValueError, TypeError, AttributeError, OverflowError):
                return _CALLS[name](arguments[0])
        return None

    def _function(self) -> Json:
        """`function(a,b){a.x=b;return {y:a}}({},1)`: how Nuxt 2 and SvelteKit write values that repeat."""
        self.advance()
        if self.kind == "name":
            self.advance()
        self.expect("(")
        names = [self.advance() for _ in self._separated(")")]
        self.expect("{")
        body = self.start
        self._skip(frozenset("}"))
        self.advance()
        wrapped = self.token == ")" and self.text.startswith("(", self.end)  # (function(){})(arguments)
        if self._in_function or not (wrapped or self.token == "("):
            return None
        self.seek(self.end + wrapped)
        scope = dict(zip(names, self._items(")"), strict=False))
        after = self.start
        value = self._apply(body, scope)
        self.seek(after)
        if wrapped:  # its closing bracket was passed already, and the caller is waiting for it
            self.kind, self.token, self.end = "mark", ")", after
        return bounded(_acyclic(value, set(), set()), after - body)

    def _apply(self, body: int, scope: dict[str, Json]) -> Json:
        self._scope, self._in_function = scope, True
        try:
            self.seek(body)
            while not self.take("return"):
                self._assign()
            return self.value()
        except NotLiteral:
            return None
        finally:
            self._scope, self._in_function = {}, False

    def _assign(self) -> None:
        """One statement such as `a.b[0]=c;` or `let a={},`."""
        if self.token in ("let", "const", "var"):
            self.advance()
        owner: Json = self._scope
        key: Json = self.advance()
        while self.token in (".", "["):
            if not isinstance(owner, dict) or not isinstance(key, str):
                raise NotLiteral
            owner = owner.get(key)
            key = self.advance() if self.advance() == "." else next(iter(self._items("]")), None)
        self.expect("=")
        value = self._known(self.value())
        if not self.take(","):
            self.expect(";")
        if isinstance(owner, dict) and isinstance(key, str | int):
            owner[str(key)] = value
        elif isinstance(owner, list) and isinstance(key, int):
            owner[key : key + 1] = [value]


def _acyclic(value: Json, open_: set[int], done: set[int]) -> Json:
    """Cut, in place, each reference that leads back to a value that holds it."""
    if not isinstance(value, dict | list) or id(value) in done:
        return value
    if id(value) in open_:
        return None
    open_.add(id(value))
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        value[key] = _acyclic(item, open_, done)
    done.add(id(value))
    return value
