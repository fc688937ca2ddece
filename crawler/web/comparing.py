"""Two texts side by side, with the words that differ marked."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

from crawler.store.search.words import UNSPACED

Pieces = list[tuple[str, bool]]  # text, and whether it differs

_SENTENCE = re.compile(r".+?(?:[.!?]\s+|[。!?]\s*|\n+|\Z)", re.DOTALL)
_WORD = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]+\s*|.", re.DOTALL)
_MAX_WORDS, _MAX_SENTENCES = 400, 2000  # comparing takes a time that grows with the square of these
_CONTEXT = 120  # characters kept on each side of a change


@dataclass(frozen=True, slots=True)
class Comparison:
    left: Pieces
    right: Pieces
    shared: float  # of the longer text


def compare(left: str, right: str, *, abridged: bool = False) -> Comparison:
    sides: tuple[Pieces, Pieces] = [], []
    for differs, *passages in _align(_SENTENCE.findall(left), _SENTENCE.findall(right), _MAX_SENTENCES):
        words = [_WORD.findall(passage) for passage in passages] if differs else []
        for is_change, *texts in _align(words[0], words[1], _MAX_WORDS) if differs else [(False, *passages)]:
            for side, text in zip(sides, texts, strict=True):
                if text:
                    side.append((str(text), bool(is_change)))
    same = sum(len(text) for text, differs in sides[0] if not differs)
    shown = [_abridge(side) if abridged else side for side in sides]
    return Comparison(shown[0], shown[1], same / max(len(left), len(right), 1))


def _align(left: list[str], right: list[str], limit: int) -> list[tuple[bool, str, str]]:
    if max(len(left), len(right)) > limit:
        return [(left != right, "".join(left), "".join(right))]
    matcher = SequenceMatcher(None, [unit.strip() for unit in left], [unit.strip() for unit in right])
    return [(kind != "equal", "".join(left[a:b]), "".join(right[c:d])) for kind, a, b, c, d in matcher.get_opcodes()]


def _abridge(side: Pieces) -> Pieces:
    return [(_shorten(text) if len(text) > 3 * _CONTEXT else text, differs) for text, differs in side]


def _shorten(text: str) -> str:
    head, tail = text[:_CONTEXT], text[-_CONTEXT:]
    return f"{head.rpartition(' ')[0] or head} […] {tail.partition(' ')[2] or tail}"
