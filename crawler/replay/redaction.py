"""Replaces each secret with a stand-in, the same one everywhere, so that a fixture still replays without it."""

import base64
import html
import json
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from urllib.parse import quote, quote_plus, unquote

from crawler.model import Json
from crawler.replay.secrets import JWT, is_cursor, is_distinctive, is_opaque, strength

# A stand-in keeps the look that adapters and scripts may rely on: that of a JWT, a UUID or a hexadecimal key.
STAND_IN = re.compile(r"(?:e30\.e30\.)?REDACTED\d{4}|REDACTEDOWN\d\d|5ec2e700[0-]{4,}\d{4}")

_HEXADECIMAL = re.compile(r"[\da-f]{8}[\da-f-]{8,}[\da-f]{4}|[\da-f]{16,}")
_QUOTE = r"""(?:\\*["'`]|&quot;|&#0?34;|%22)"""
_VALUE = r"(?:(?!%22|%26)[\w.~+/=%:|!*@-]|\\/)++"
# As in `?token=…`, `"apiKey": "…"`, `data-key="…"` and `Authorization: Bearer …`, escaped or not.
_NAMED = re.compile(
    rf"(?:(?<![\w-])|(?<=%22|%26|%3F))(?P<name>[\w-]{{3,60}}+){_QUOTE}?\]?\s{{0,8}}(?:[:=]|%3[AD])\s{{0,8}}(?P<quote>{_QUOTE})?"
    rf"(?:(?:Bearer|Basic|Token) )?(?=(?P<value>{_VALUE}))"
)
_FIELD = re.compile(r"<(?:input|meta)\b[^<>]*+>", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""\s([\w-]++)=("[^"]*+"|'[^']*+'|[^\s"'>]++)""")
_PARAMETER = re.compile(r"(?:^|[?&;#])([\w.%\[\]-]++)=([^&#;]++)")
_FORM_PART = re.compile(r'; name="([^"]++)"\r\n\r\n([^\r]++)')
_LOGIN = re.compile(r"""(https?://)([^\s/?#@:"'<>\\]*+):([^\s/?#@"'<>\\]++)@""")
_SCHEME = re.compile(r"^(?:Bearer|Basic|Token|JWT|Ghost|Client-ID) +", re.IGNORECASE)
_BASE64 = re.compile(r"(?<![\w+/])[A-Za-z0-9+/]{16,}+={0,2}")


class Redactor:
    """Show it everything with the `note` methods first; then `hide` replaces all that it has found.

    `adapter_source` is the adapter's own file. A key that is written there gets a stand-in that `restore` can turn
    back, given the same file, because the adapter will go on sending that key and looking for it.
    """

    def __init__(self, adapter_source: str = "") -> None:
        self._everywhere: set[str] = set()
        self._by_name: set[str] = set()  # too much like a word to be replaced except under a secret's name
        self._stand_ins: dict[str, str] = {}
        self.note_text(adapter_source)
        own = sorted(self._everywhere, key=adapter_source.find)
        self._own = {secret: f"REDACTEDOWN{number:02}" for number, secret in enumerate(own, 1)}

    def note_secret(self, value: str, *, is_certain: bool = False) -> None:
        value = _SCHEME.sub("", value.strip('"'))
        if value and not STAND_IN.fullmatch(value):
            for form in {value, unquote(value)}:
                is_unique = is_opaque(form) or (is_certain and is_distinctive(form))
                (self._everywhere if is_unique else self._by_name).add(form)

    def note_stored(self, name: str, value: str) -> None:
        """A cookie or an entry of the browser's storage: whatever in it looks random may be what signs one in."""
        text = unquote(value)
        if text.startswith(("{", "[")):
            with suppress(ValueError):
                self.note(json.loads(text), is_sent=True)
        elif is_opaque(value) or strength(name, is_sent=True) != "no":
            self.note_secret(value, is_certain=True)
        for part in re.findall(r"[\w.~+/-]{16,}", text):
            if is_opaque(part) and re.search(r"\d", part) and not part.startswith("/"):
                self.note_secret(part)

    def note(self, node: Json, name: str = "", *, is_sent: bool = False) -> None:
        if isinstance(node, dict):
            if isinstance(label := node.get("name"), str) and isinstance(node.get("value"), str):
                self._note_named(label, node["value"], is_sent)
            for key, value in node.items():
                inherits = key in ("value", "id") and strength(name) != "no"
                self.note(value, name if inherits else key, is_sent=is_sent or key == "request")
        elif isinstance(node, list):
            for member in node:
                self.note(member, name, is_sent=is_sent)
        elif isinstance(node, str):
            self._note_named(name, node, is_sent)
            self.note_text(node)
            if is_sent:
                for key, value in _PARAMETER.findall(node) + _FORM_PART.findall(node):
                    self._note_named(unquote(key), value, is_sent)
                    self._note_named(unquote(key), unquote(value.replace("+", " ")), is_sent)
        elif isinstance(node, int) and not isinstance(node, bool) and node > 99_999:
            self._note_named(name, str(node), is_sent)

    def note_text(self, text: str) -> None:
        """In markup and code a name alone proves little, so the value has to look random too."""
        self._everywhere.update(JWT.findall(text))
        for _, _, password in _LOGIN.findall(text):
            self.note_secret(password, is_certain=True)
        for found in _NAMED.finditer(text):
            is_parameter = text[found.start() - 1 : found.start()] in ("?", "&", ";")
            if (kind := strength(found["name"], is_sent=is_parameter)) != "no":
                value = found["value"].replace("\\/", "/")
                is_code = not found["quote"] and not re.search(r"\d.*\d", value)
                is_password = kind == "password" and found["quote"] and re.match(_QUOTE, text[found.end("value") :][:6])
                if is_password or (is_opaque(value) and not is_code):
                    self.note_secret(value)
        for tag in _FIELD.findall(text):
            if value := _secret_field(tag):
                self.note_secret(html.unescape(value))

    def hide(self, node: Json, name: str = "") -> Json:
        if isinstance(node, dict):
            named = node["name"] if isinstance(node.get("name"), str) else name
            return {
                self._replace(key): self.hide(value, named if key == "value" else key) for key, value in node.items()
            }
        if isinstance(node, list):
            return [self.hide(member, name) for member in node]
        if not isinstance(node, str | int) or isinstance(node, bool):
            return node
        text = str(node)
        if (secret := _SCHEME.sub("", text)) in self._by_name and strength(name, is_sent=True) != "no":
            return text.removesuffix(secret) + self.stand_in(secret)
        hidden = self._hide_text(text)
        return node if hidden == text else hidden

    def blank(self, text: str) -> str:
        """The text without its secrets, and without using up a stand-in."""
        return self._replace(text, lambda secret: "")

    def restore(self, node: Json) -> Json:
        """Put the adapter's own keys back."""
        if not self._own:
            return node
        text = json.dumps(node)
        for secret, stand_in in self._own.items():
            text = text.replace(stand_in, json.dumps(secret)[1:-1])
        return json.loads(text)

    def stand_in(self, secret: str) -> str:
        """Numbered in order of use, so that recording again gives the same ones."""
        if secret in self._own:
            return self._own[secret]
        if secret not in self._stand_ins:
            number = f"{len(self._stand_ins) + 1:04}"
            if _HEXADECIMAL.fullmatch(secret):
                self._stand_ins[secret] = "5ec2e700" + re.sub(r"\w", "0", secret[8:-4]) + number
            else:
                self._stand_ins[secret] = ("e30.e30." if JWT.fullmatch(secret) else "") + f"REDACTED{number}"
        return self._stand_ins[secret]

    def _note_named(self, name: str, value: str, is_sent: bool) -> None:
        kind, bare = strength(name, is_sent=is_sent), _SCHEME.sub("", value)
        is_prose = not is_sent and re.search(r"\s|^https?:", bare)
        is_custom_header = is_sent and name.startswith("x-") and len(value) >= 20 and not is_cursor(name)
        if kind in ("password", "always") and not is_prose:
            self.note_secret(value, is_certain=is_sent)
        elif kind == "password" or ((kind == "sometimes" or is_custom_header) and is_opaque(bare)):
            self.note_secret(value)

    def _hide_text(self, text: str) -> str:
        text = self._replace(_LOGIN.sub(r"\1", text))
        if self._by_name:
            text = _FIELD.sub(self._hide_field, self._beside_name.sub(self._hide_beside_name, text))
        return _BASE64.sub(self._hide_encoded, text) if self._everywhere else text

    def _hide_field(self, tag: re.Match[str]) -> str:
        if not (value := _secret_field(tag[0])) or html.unescape(value) not in self._by_name:
            return tag[0]
        stand_in = self.stand_in(html.unescape(value))
        return re.sub(rf"""(\s(?:value|content)=["']?){re.escape(value)}""", rf"\g<1>{stand_in}", tag[0])

    def _hide_beside_name(self, found: re.Match[str]) -> str:
        name, secret = found["name"], self._plain_spellings[found["value"]]
        if strength(name, is_sent=True) == "no" or secret.lower() == name.lower():  # as in {password: "password"}
            return found[0]
        return found[0].removesuffix(found["value"]) + self.stand_in(secret)

    def _hide_encoded(self, found: re.Match[str]) -> str:
        """State is often embedded as base64."""
        with suppress(ValueError):
            text = base64.b64decode(found[0] + "==").decode()
            if (hidden := self._replace(text)) != text:
                return base64.b64encode(hidden.encode()).decode()
        return found[0]

    def _replace(self, text: str, replacement: Callable[[str], str] | None = None) -> str:
        present = [spelling for spelling in self._spellings if spelling in text]
        if not present:
            return text
        return re.sub(_any_of(present), lambda found: (replacement or self.stand_in)(self._spellings[found[0]]), text)

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return _spellings_of(self._everywhere)

    @cached_property
    def _plain_spellings(self) -> dict[str, str]:
        return _spellings_of(self._by_name)

    @cached_property
    def _beside_name(self) -> re.Pattern[str]:
        joint = rf"(?:=|{_QUOTE}?\s?(?:[:=]|%3A)\s?{_QUOTE}|\"\r\n\r\n)"
        return re.compile(rf"(?<![\w-])(?P<name>[\w-]++){joint}(?P<value>{_any_of(self._plain_spellings)})(?![\w.(])")


def _secret_field(tag: str) -> str | None:
    """The value of a password field, a hidden token field or a token's meta tag."""
    attributes = {name.lower(): value.strip("\"'") for name, value in _ATTRIBUTE.findall(tag)}
    value = attributes.get("value") or attributes.get("content") or ""
    kinds = {strength(attributes.get(label, "")) for label in ("name", "id", "type")}
    return value if kinds & {"password", "always"} or ("sometimes" in kinds and is_opaque(value)) else None


def _spellings_of(secrets: Iterable[str]) -> dict[str, str]:
    """Each way in which a URL, JSON or HTML may write a secret. The shortest form of one secret names it."""
    spellings: dict[str, str] = {}
    for secret in sorted(secrets, key=lambda secret: (-len(secret), secret)):
        raw, in_json = secret.encode(errors="replace"), json.dumps(secret)[1:-1]
        escaped = quote(raw, safe="")
        forms = [secret, escaped, quote(raw), quote_plus(raw), quote(escaped), html.escape(secret), in_json]
        forms.append(re.sub(r"%\w\w", lambda found: found[0].lower(), escaped))
        forms += [in_json.replace("/", slash) for slash in ("\\/", "\\u002F", "\\u002f", "&#x2F;")]
        forms += [in_json.replace("=", "\\u003d"), secret.replace("+", "&#x2B;"), in_json.replace("+", "\\u002B")]
        spellings |= dict.fromkeys(forms, secret)
    return spellings


def _any_of(texts: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(texts, key=len, reverse=True)))
