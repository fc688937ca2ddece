"""Keywords, as category rules and alerts use them."""

import re
from collections.abc import Mapping, Sequence
from functools import cache

from crawler.model import Record
from crawler.store.search.words import LETTER, is_unspaced

_TITLE_WEIGHT = 3
_PIECE = re.compile(r"[\s-]+|.", re.DOTALL)


@cache
def keyword_pattern(keywords: tuple[str, ...]) -> re.Pattern[str]:
    """Whole words in any case. A keyword in capitals, such as `WHO`, keeps its case, and `tariff*` takes any ending."""
    return re.compile("|".join(map(_expression, keywords)) or "(?!)")


def categorise(record: Record, rules: Mapping[str, Sequence[str]], default: str | None) -> None:
    """The rule that fits best, or else the source's category, takes the place of the site's own."""
    scores = {name: _score(record, keyword_pattern(tuple(keywords))) for name, keywords in rules.items()}
    category = max(scores, key=scores.__getitem__) if any(scores.values()) else default
    if category and category != record.category:
        if record.category:
            record.extra = record.extra | {"site_category": record.category}
        record.category = category


def _score(record: Record, pattern: re.Pattern[str]) -> int:
    return _TITLE_WEIGHT * len(pattern.findall(record.title or "")) + len(pattern.findall(record.text))


def _expression(keyword: str) -> str:
    stem = keyword.strip().rstrip("*")
    pieces = [_piece(piece) for piece in _PIECE.findall(stem)]
    # Looking back only after the first letter has matched is several times faster.
    start = f"(?<!{LETTER}.)" if re.match(LETTER, stem) else ""
    ending = f"{LETTER}*" if keyword.strip().endswith("*") else f"(?!{LETTER})" if re.match(LETTER, stem[-1]) else ""
    return f"(?{'' if stem.isupper() else 'i'}:{pieces[0]}{start}{''.join(pieces[1:])}){ending}"


def _piece(piece: str) -> str:
    if piece.isspace() or "-" in piece:
        return r"[\s\-‐‑–]+"
    if piece in "'’":
        return "['’]"
    return piece + r"\n?" if is_unspaced(piece) else re.escape(piece)  # a PDF's lines end in the middle of words
