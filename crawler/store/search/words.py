"""Text and queries as the words that the index holds.

Scripts without spaces are held as overlapping pairs of characters, so a word of any length is a phrase of pairs.
"""

import re
import unicodedata
from operator import add

from crawler.errors import UsageError

Phrase = tuple[str, ...]

MAX_QUERY = 500  # characters
MAX_PHRASE = 32  # a longer phrase is searched for in pieces
UNSPACED = (  # Thai, Lao, Myanmar, Khmer, kana, Han, Hangul
    "\u0e01-\u0e4e\u0e81-\u0ece\u1000-\u103f\u1780-\u17d3\u3005-\u3007\u3041-\u30fa\u30fc-\u30ff"
    "\u3400-\u9fff\uac00-\ud7a3\U00020000-\U000323af"
)
_EMOJI = "\u2600-\u27bf\U0001f300-\U0001faff"
_INDIC = "\u0900-\u0963\u0966-\u0dff"  # `\w` leaves out their vowel signs
LETTER = rf"(?:[^\W_{UNSPACED}{_EMOJI}]|[{_INDIC}])"
_LONGEST = 100  # PostgreSQL refuses very long words

_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
_TOKEN = re.compile(rf"[{UNSPACED}]+|[{_EMOJI}]|{LETTER}{{1,{_LONGEST}}}")
_WRAP = re.compile(rf"\s(?<=[{UNSPACED}]\s)\s*(?=[{UNSPACED}])")  # left by OCR, or the end of a PDF's line
_IGNORED = re.compile("[\u00ad\u0300-\u036f\u0591-\u05bd\u0640\u064b-\u065f\u200c\u200d]")  # accents and joiners
_SPACED = bytes(32 if code < 128 and not chr(code).isalnum() else code for code in range(256))
_QUOTED = re.compile(r'["“„«「]([^"“”»」]*)["“”»」]')
_BETWEEN_TERMS = re.compile(r"[\s;、。!?]|,(?!\d)")


def fold(text: str) -> str:
    """Without case, accents, ligatures or full-width forms."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", _IGNORED.sub("", unicodedata.normalize("NFKD", text).casefold()))


def index_words(text: str) -> list[str]:
    words: list[str] = []
    folded = fold(text)
    if not folded.isascii() and _UNSPACED_RUN.search(folded):
        characters = dict.fromkeys("".join(_UNSPACED_RUN.findall(folded)))  # for words of one character
        return [*_paired(tokens(folded)), *characters]
    # Splitting at ASCII punctuation settles nearly every word, several times faster than the pattern does.
    for piece in folded.encode(errors="replace").translate(_SPACED).decode().split():
        if piece.isascii() and len(piece) <= _LONGEST:
            words.append(piece)
        else:
            words += _TOKEN.findall(piece)
    return words


def tokens(folded: str) -> list[str]:
    """Words, and whole runs of the scripts that have no spaces."""
    return _TOKEN.findall(_WRAP.sub("", folded))


def parse_query(query: str) -> list[list[str]]:
    """The tokens of each term. Quotes, or punctuation inside a term, keep words together; nothing is an operator."""
    if len(query) > MAX_QUERY:
        raise UsageError(f"A query may have at most {MAX_QUERY} characters.")
    parts = _QUOTED.split(fold(query))
    terms = [*parts[1::2], *_BETWEEN_TERMS.split(" ".join(parts[::2]))]
    return [found for term in dict.fromkeys(terms) if (found := tokens(term))]


def phrases(term: list[str]) -> list[Phrase]:
    """What the index must hold for a term. A run may begin or end inside a longer one, so its outer ends are open."""
    words = _paired(term)
    first, last = (len(token) > 1 and is_unspaced(token) for token in (term[0], term[-1]))
    words = words[first : len(words) - last]
    return [tuple(words[start : start + MAX_PHRASE]) for start in range(0, len(words), MAX_PHRASE)]


def is_unspaced(token: str) -> bool:
    return _UNSPACED_RUN.match(token) is not None


def _paired(found: list[str]) -> list[str]:
    """A run's first and last characters also stand alone, so that a phrase can enter or leave it, as `5月` does."""
    words: list[str] = []
    for token in found:
        if len(token) > 1 and is_unspaced(token):
            words += (token[0], *map(add, token, token[1:]), token[-1])
        else:
            words.append(token)
    return words
