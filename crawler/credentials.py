"""Keeping passwords and tokens that travel in requests out of messages and records."""

import re
from collections.abc import Collection, Iterable

_LOGIN = re.compile(r"(?<=\w://)[^/?#\s]*@")
# For messages, where hiding too much costs nothing.
_MAY_BE_SECRET = re.compile(
    r"([?&;#][\w.-]{0,40}?(?:token|key|secret|passw(?:or)?d|auth|session(?:id)?|sig|sign|signature|ticket|credential|jwt)=)"
    r"([^&#\s]+)",
    re.IGNORECASE,
)
# For records, where a plain `token` or `key` is often all that tells two addresses apart.
_IS_SECRET = re.compile(
    r".(?:(?:access|auth|api|bearer|id|refresh|session|security|user|x-amz-security)[_-]?token|api[_-]?key"
    r"|(?:client|app)[_-]?secret|password|\w*sess(?:ion)?[_-]?id|jwt)=",
    re.IGNORECASE,
)
_JWT = re.compile(r"eyJ[\w-]+\.[\w-]+\.")
_JSON_FIELD = re.compile(rb'"(?P<name>[\w-]{1,40})"\s*:\s*"(?P<value>(?:[^"\\]|\\.)++)')
_FORM_FIELD = re.compile(rb'(?:^|&)(?P<name>[\w-]{1,40})=(?P<value>[^&"\s]++)')
_SHORTEST_SECRET = 8
_LONG_KEY = 24
HIDDEN = "…"


def without_login(text: str) -> str:
    return _LOGIN.sub("", text)


def masked(text: str) -> str:
    """A message, with whatever might be a credential hidden in each of its URLs."""
    return _MAY_BE_SECRET.sub(rf"\1{HIDDEN}", without_login(text))


def secrets_in(urls: Iterable[str]) -> set[str]:
    """A short `key` is more often the id of a menu or an article."""
    found = (pair for url in urls for pair in _MAY_BE_SECRET.findall(url))
    return {
        value
        for name, value in found
        if len(value) >= (_LONG_KEY if name.lower().endswith("key=") else _SHORTEST_SECRET)
    }


def public_url(url: str, known: Collection[str] = ()) -> str:
    """The address for a record: only sure credentials, and the `known` ones, are hidden."""

    def hide(parameter: re.Match[str]) -> str:
        name, value = parameter.groups()
        return name + HIDDEN if value in known or _IS_SECRET.fullmatch(name) or _JWT.match(value) else parameter[0]

    return _MAY_BE_SECRET.sub(hide, without_login(url)) if "=" in url or "@" in url else url


def public_body(body: bytes) -> bytes:
    """A form or JSON request, with its sure credentials hidden."""

    def hide(field: re.Match[bytes]) -> bytes:
        is_secret = _IS_SECRET.fullmatch(f"&{field['name'].decode()}=") or _JWT.match(field["value"].decode("latin-1"))
        return field[0].removesuffix(field["value"]) + HIDDEN.encode() if is_secret else field[0]

    return _FORM_FIELD.sub(hide, _JSON_FIELD.sub(hide, body))
