"""Words gathered into phrases: the units that cells are made of."""

import re
from collections.abc import Callable
from itertools import pairwise

from crawler.channels.pdf.geometry import Box, Text, around, lines, same_line
from crawler.channels.pdf.text import StoredWord, close_cjk_gaps

_LEADER = re.compile(r"[.…·_]{4,}|[-=─—]{5,}")
_NUMBER = re.compile(r"[(\[<>≤≥~$€£¥+\-−–]*\.?\d[\d.,\s]*[%)\]*]*")
_BULLET = re.compile(r"[•·▪■□●○◦‣►➢✓\ue000-\uf8ff\ufffd]")


def read_words(stored: list[StoredWord]) -> list[Text]:
    """In stored order, without dot leaders and typed rules."""
    words = [Text(Box(*word[:4]), word[4]) for word in stored]
    if not _LEADER.search("".join(word.text for word in words)):
        return words
    dots = [a.text == b.text == "." for a, b in pairwise(words)]
    spaced = [before or after for before, after in zip([False, *dots], [*dots, False], strict=True)]
    trimmed = (_without_leader(word) for word, is_dot in zip(words, spaced, strict=True) if not is_dot)
    return [word for word in trimmed if word.text]


def _without_leader(word: Text) -> Text:
    text = _LEADER.sub("", word.text)
    if text == word.text or not word.text.startswith(text):
        return Text(word.box, text)
    return Text(word.box._replace(right=word.box.left + word.box.width * len(text) / len(word.text)), text)


def is_number(text: str) -> bool:
    return _NUMBER.fullmatch(text) is not None


def adjoin(first: Text, second: Text) -> bool:
    """Whether no more than a space lies between two words."""
    a, b = first.box, second.box
    gap, height = b.left - a.right, a.bottom - a.top
    if a.top == b.top and 0 <= gap < 0.3 * height:
        return True
    if gap < -height / 2 or not same_line(a, b):
        return False
    if _BULLET.fullmatch(first.text):
        return gap < 2.5 * height
    letter_width = (a.width + b.width) / (len(first.text) + len(second.text))
    return gap < min(1.15 * letter_width, 0.65 * height)


def phrases(words: list[Text], together: Callable[[Text, Text], bool] = adjoin) -> list[Text]:
    runs = [[word] for word in words[:1]]
    for previous, word in pairwise(words):
        if together(previous, word):
            runs[-1].append(word)
        else:
            runs.append([word])
    return [Text(around(word.box for word in run), " ".join(word.text for word in run)) for run in runs]


def cell_text(texts: list[Text]) -> str:
    wrapped = (" ".join(text.text for text in line) for line in lines(texts))
    return close_cjk_gaps(" ".join(wrapped))
