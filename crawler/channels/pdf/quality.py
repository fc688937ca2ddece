"""Judges a page's own text: whether it can be believed, and whether it is all that the page shows."""

import re

import pymupdf

from crawler.channels.pdf.geometry import Box

_SAMPLE = 1500
_FEW_CHARACTERS = 300  # a stamp, header or caption, on a page that is mostly picture
_NO_CHARACTERS = 20
_OUTLINED_LETTERS = 150  # curves, which this many means text drawn as shapes

_UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_FILLER = re.compile(r"\s+|([^\w\ufffd\ue000-\uf8ff])(?: ?\1){2,}")  # white space, leaders and typed rules
_SYMBOL = re.compile(r"[!\"#$&'*+/;<=>?@\[\\\]^`{|}~\xa1-\xff]")
_LONG_WORD = re.compile("[a-z]{4,}")
_TOKEN = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+")


def is_unmapped(text: str) -> bool:
    """Whether the fonts fail to say which characters much of the text is."""
    return (unmapped := len(_UNMAPPED.findall(text))) >= 10 and unmapped > 0.2 * len(_FILLER.sub("", text))


def looks_scrambled(text: str) -> bool:
    """A wrong font map gives real characters, but not in the proportions of any language."""
    sample = text[:_SAMPLE]
    symbols = len(_SYMBOL.findall(sample))
    if symbols >= 30 and len(_SYMBOL.findall(visible := _FILLER.sub("", sample))) > 0.4 * len(visible):
        return True
    letters = "".join(_LONG_WORD.findall(sample.lower()))
    if len(letters) < 50:
        return False
    vowels, common = (sum(map(letters.count, kind)) / len(letters) for kind in ("aeiouy", "etaoinsr"))
    return vowels < 0.25 or vowels + common < 0.8


def may_be_scan(page: pymupdf.Page, text: str, pictures: list[Box]) -> bool:
    if len(text) >= _FEW_CHARACTERS:
        return False
    covered = sum(box.area for box in pictures) / Box(*page.rect).area
    if len(text) >= _NO_CHARACTERS:
        return covered > 0.3
    return covered > 0.02 or _curves(page) > _OUTLINED_LETTERS


def _curves(page: pymupdf.Page) -> int:
    return sum(item[0] == "c" for path in page.get_cdrawings() if path["type"] == "f" for item in path["items"])


def agree(own: str, seen: str) -> bool:
    """Whether OCR saw most of the words that the page's own text has."""
    return _share_known(own, set(_tokens(seen))) > 0.5


def with_unseen_lines(own: str, seen: str) -> str:
    """The page's own text, which is exact, and then the lines that only OCR saw."""
    known = set(_tokens(own))
    lines = [line for line in seen.split("\n") if _share_known(line, known) < 0.75]
    return "\n".join([own, "", *lines]).strip()


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.lower())


def _share_known(text: str, known: set[str]) -> float:
    tokens = _tokens(text)
    return sum(token in known for token in tokens) / max(1, len(tokens))
