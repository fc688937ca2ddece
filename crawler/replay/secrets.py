"""Telling a secret from the site's content: by the name that it goes under, and by how it looks."""

import re
from functools import lru_cache
from typing import Literal

JWT = re.compile(r"eyJ[\w-]{6,}\.[\w-]{6,}\.[\w-]*")

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_PASSWORD = re.compile(r"(pass ?(word|wd|phrase|code)|\bpwd)$")
_ALWAYS = re.compile(
    r"(token|secret|[cx]srf|jwt|credentials?|authorization|\bbearer"
    r"|(api|app|access|secret|private|client|consumer|auth|session|subscription|licen[sc]e|content) ?key)( id| value)?$"
)
# Each of these also names ordinary things: a parliament's session, a star sign, a picture's key in a bucket.
_SOMETIMES = re.compile(r"(sess(ion)? ?(id)?|signature|hmac|ticket|nonce|cookie|\b(auth|sid|sign?|pass|tkt|to?k))$")
_CURSOR = re.compile(r"page|paging|pagination|next|prev|cursor|continu|resum|after|before|scroll")
_NOT_RANDOM = re.compile(r"\s|^(https?:|\.{0,2}/\w+(/|$))|^\d{4}-\d\d-\d\d|^[\d.]{,15}$|^true$|^false$|[{}<>]")

Strength = Literal["password", "always", "sometimes", "no"]


@lru_cache(maxsize=8192)
def strength(name: str, *, is_sent: bool = False) -> Strength:
    """How surely a name marks a secret. A bare `key` does so in a request; in data it is nearly always an id."""
    words = " ".join(_WORD.findall(name)).lower()
    if is_cursor(name):
        return "no"
    if _PASSWORD.search(words):
        return "password"
    if _ALWAYS.search(words):
        return "always"
    is_key = words in ("key", "data key") or (words.startswith("x ") and words.endswith(" key"))
    return "sometimes" if _SOMETIMES.search(words) or (is_key and (is_sent or words != "key")) else "no"


def is_cursor(name: str) -> bool:
    return bool(_CURSOR.search(name.lower()))


def is_opaque(value: str) -> bool:
    """Whether a value is so unlike a word that it can be replaced wherever it occurs."""
    if len(value) < 8 or _NOT_RANDOM.search(value):
        return False
    return len(value) >= 16 or bool(re.search(r"\d", value)) or (len(value) >= 12 and not value.isalpha())


def is_distinctive(value: str) -> bool:
    """The same, for a value that is known to be a credential. A script that has none sends a word for that."""
    return len(value) >= 8 and value.lower() not in ("undefined", "password", "anonymous")
