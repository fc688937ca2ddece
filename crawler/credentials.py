"""Keeping passwords and tokens that travel in URLs out of messages and records."""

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
_SHORTEST_SECRET = 8
_LONG_KEY = 24
_HIDDEN = "…"


def without_login(text: str) -> str:
    return _LOGIN.sub("", text)


def masked(text: str) -> str:
    """A message, with whatever might be a credential hidden in each of its URLs."""
    return _MAY_BE_SECRET.sub(rf"\1{_HIDDEN}", without_login(text))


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
        return name + _HIDDEN if value in known or _IS_SECRET.fullmatch(name) or _JWT.match(value) else parameter[0]

    return _MAY_BE_SECRET.sub(hide, without_login(url)) if "=" in url or "@" in url else url
