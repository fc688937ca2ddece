"""The searchable parts of a record, and the snippets of them that show a match."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise

from crawler.model import Json
from crawler.store.search.words import LETTER, fold, is_unspaced

_PLACES = {"text": "", "caption": "Caption", "filename": "Attachment", "authors": "By"}
_SHOWN = 3
_BEFORE, _LENGTH = 70, 220  # characters of a snippet
_fold_character = lru_cache(8192)(fold)
_LETTER = re.compile(LETTER)

Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Passage:
    source: str  # text, authors, caption, filename or pdf
    text: str
    file: Json = None  # the attachment
    page: int | None = None

    @property
    def file_name(self) -> str | None:
        return str(self.file["filename"] or self.file["source_url"].rpartition("/")[2]) if self.file else None

    @property
    def place(self) -> str:
        """Where this is, for a reader; nothing for the article's own text."""
        return f"{self.file_name}, page {self.page}" if self.page else _PLACES[self.source]


@dataclass(frozen=True, slots=True)
class Snippet:
    passage: Passage
    text: str
    marks: list[Span]


def passages(record: Json) -> Iterator[Passage]:
    """Everything that is searched, apart from the title."""
    yield Passage("text", record["text"])
    for file in record["attachments"]:
        for page, text in enumerate(pdf_pages(file), 1):
            yield Passage("pdf", text, file, page)
        yield Passage("filename", file["filename"] or "", file)
    for image in record["images"]:
        for text in dict.fromkeys((image["caption"], image["alt"])):
            yield Passage("caption", text)
    yield Passage("authors", ", ".join(record["authors"]))


def pdf_pages(file: Json) -> list[str]:
    text = file["text"] or ""
    return [text[start:end] for start, end in pairwise([*(file["page_starts"] or [0]), len(text)])] if text else []


def pieces(text: str, marks: list[Span]) -> list[tuple[str, bool]]:
    """The text cut at its marks, and whether each piece is one."""
    cuts = [0, *(edge for mark in marks for edge in mark), len(text)]
    return [(text[start:end], bool(n % 2)) for n, (start, end) in enumerate(pairwise(cuts)) if end > start]


class Finder:
    """Finds a query's terms in text as it was written."""

    def __init__(self, terms: list[list[str]]) -> None:
        self._terms = [(_pattern(term), _is_word(term[0]), _is_word(term[-1])) for term in terms]

    def snippets(self, record: Json) -> list[Snippet]:
        """The passages with the most terms; failing any, as when only the title matches, how the text begins."""
        found, with_all = [], 0
        for passage in passages(record):
            folded = fold(passage.text)
            if firsts := [span[0] for term in self._terms if (span := next(_spans(folded, *term), None))]:
                found.append((len(firsts), passage, _densest(firsts), len(folded)))
                with_all += len(firsts) == len(self._terms)
                if with_all == _SHOWN:
                    break
        found.sort(key=lambda match: -match[0])
        if found:
            return [self._snippet(*match[1:]) for match in found[:_SHOWN]]
        opening = next((passage for passage in passages(record) if passage.text.strip()), None)
        return [self._snippet(opening, 0, len(opening.text))] if opening else []

    def marks(self, text: str) -> list[Span]:
        """Where the terms are, in order and without overlap."""
        if not self._terms:
            return []
        folded, ends = _folded_with_ends(text)
        marks: list[Span] = []
        for start, end in sorted(span for term in self._terms for span in _spans(folded, *term)):
            first, last = bisect_right(ends, start), max(bisect_left(ends, end) + 1, bisect_right(ends, end))
            if marks and first <= marks[-1][1]:
                first, earlier_last = marks.pop()
                last = max(last, earlier_last)
            marks.append((first, last))
        return marks

    def _snippet(self, passage: Passage, position: int, folded_length: int) -> Snippet:
        text = passage.text
        if folded_length != len(text):  # folding has moved the match
            position = bisect_left(range(len(text)), position, key=lambda end: len(fold(text[:end])))
        scale = 2 if is_unspaced(text[position : position + 1]) else 1  # such characters are twice as wide
        start = max(position - _BEFORE // scale, 0)
        end = start + _LENGTH // scale
        if start and (gap := text.find(" ", start, position)) >= 0:
            start = gap
        if end < len(text) and (gap := text.rfind(" ", end - 20, end)) >= 0:
            end = gap
        shown = "… " * (start > 0) + " ".join(text[start:end].split()) + " …" * bool(text[end : end + 9].strip())
        shown = unicodedata.normalize("NFC", shown)
        return Snippet(passage, shown, self.marks(shown))


def _pattern(term: list[str]) -> re.Pattern[str]:
    """It begins with plain letters, which `re` finds far faster than a word boundary."""
    return re.compile(r"[\W_]*".join(r"\s*".join(token) if is_unspaced(token) else token for token in term))


def _is_word(token: str) -> bool:
    return _LETTER.match(token) is not None


def _spans(folded: str, pattern: re.Pattern[str], starts_word: bool, ends_word: bool) -> Iterator[Span]:
    for match in pattern.finditer(folded):
        start, end = match.span()
        if not (starts_word and start and _LETTER.match(folded, start - 1)) and not (
            ends_word and _LETTER.match(folded, end)
        ):
            yield start, end


def _densest(positions: list[int]) -> int:
    """The position that has most of the others close behind it."""
    return max(sorted(positions), key=lambda at: sum(0 <= other - at < _LENGTH - _BEFORE for other in positions))


def _folded_with_ends(text: str) -> tuple[str, list[int]]:
    """The folded text, and where each of the original characters ends in it."""
    folded = list(map(_fold_character, text))
    return "".join(folded), list(accumulate(map(len, folded)))
