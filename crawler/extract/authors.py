"""Names out of a byline."""

import re

_LABEL = re.compile(
    r"^(?:(?:written|posted|published|words|story|text|reported)\s+)?by\b[\s:]+"
    r"|^(?:authors?|autor(?:in|en)?|auteur|text)\s*[:：]\s*"
    r"|^(?:von|par|por)\s+"
    r"|^(?:作者|记者|撰文|撰稿|文)\s*[:：/|｜ ]\s*",
    re.IGNORECASE,
)
_SEPARATOR = re.compile(r"\s*[,;，；、]\s*|\s+(?:and|und|et|&)\s+")


def split_authors(text: str) -> list[str]:
    """The names in a byline, in order and once each."""
    names = _SEPARATOR.split(_LABEL.sub("", " ".join(text.split())))
    return list(dict.fromkeys(name for name in names if name))
