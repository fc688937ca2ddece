"""A page's text in reading order, with words that the line ends broke made whole."""

import math
import re
from itertools import groupby

import pymupdf

from crawler.channels.pdf.geometry import Box, Text, around, lines

StoredWord = tuple[float, float, float, float, str, int, int, int]  # box, text, and number of block, line and word

CJK = "\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"
# Ligatures are expanded, and a glyph with no known meaning becomes U+FFFD, not a plausible wrong letter.
TEXT_FLAGS = pymupdf.TEXT_MEDIABOX_CLIP | pymupdf.TEXT_PRESERVE_IMAGES

_MAX_ORDERED_BLOCKS = 200  # ordering compares every pair; more than this is a table or a map
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_HOLE = re.compile(r" \n(?<=\w \n)(?: [a-z]|[.,)] )")  # a line breaks off, and goes on after a gap
_LINE_END_HYPHEN = re.compile(r"[-\u2010\xad] ?\n")
_BROKEN_WORD = re.compile(r"\b([^\W\d_]+)([-\u2010\xad]) ?\n\n?([^\W\d_]+)")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)?")
_CJK_WRAP = re.compile(f"\n(?<=[^\n]{{14}}[{CJK}]\n)(?<![。！？：；]\n)(?=[{CJK}])")
_CJK_GAP = re.compile(f"(?<=[{CJK}]) (?=[{CJK}])")


def close_cjk_gaps(text: str) -> str:
    """Chinese and Japanese have no spaces between words."""
    return _CJK_GAP.sub("", text)


def read_text(textpage: pymupdf.TextPage) -> str:
    blocks = [Text(Box(*block[:4]), block[4].strip()) for block in textpage.extractBLOCKS() if block[6] == 0]
    if any(_HOLE.search(block.text) for block in blocks):
        blocks = _with_holes_filled(textpage.extractWORDS())
    return in_reading_order([block for block in blocks if block.text])


def _with_holes_filled(words: list[StoredWord]) -> list[Text]:
    """Some programs write a line's italics and links after the rest of it. Put such fragments back."""
    places: dict[Text, tuple[int, int]] = {}
    for place, group in groupby(words, key=lambda word: word[5:7]):
        run = list(group)
        places[Text(around(Box(*word[:4]) for word in run), " ".join(word[4] for word in run))] = place
    whole: list[tuple[tuple[int, int], Text]] = []
    for line in lines(places):
        for previous, fragment in zip([None, *line], line, strict=False):
            gap = (fragment.box.left - previous.box.right) / (fragment.box.height or 1) if previous else math.inf
            if -0.3 < gap < 0.6:
                place, start = whole.pop()
                text = start.text + (" " if gap > 0.1 else "") + fragment.text
                whole.append((min(place, places[fragment]), Text(around([start.box, fragment.box]), text)))
            else:
                whole.append((places[fragment], fragment))
    blocks = ([line for _, line in block] for _, block in groupby(sorted(whole), key=lambda entry: entry[0][0]))
    return [Text(around(line.box for line in block), "\n".join(line.text for line in block)) for block in blocks]


def in_reading_order(blocks: list[Text]) -> str:
    """Keep the stored order, which is usually right, except where the page's layout contradicts it."""
    if len(blocks) <= _MAX_ORDERED_BLOCKS:
        blocks = _reordered(blocks)
    return "\n\n".join(block.text for block in blocks)


def _reordered(blocks: list[Text]) -> list[Text]:
    waiting = dict(enumerate(blocks))
    ordered = []

    def take(index: int) -> None:
        if block := waiting.pop(index, None):
            above = [other for other, candidate in waiting.items() if _is_above(candidate.box, block.box)]
            for earlier in above + _skipped_column(block, waiting):
                take(earlier)
            ordered.append(block)

    for index in range(len(blocks)):
        take(index)
    return ordered


def _is_above(a: Box, b: Box) -> bool:
    return a.top < b.top and a.bottom < b.bottom and a.shared_width(b) > min(a.width, b.width) / 2


def _skipped_column(block: Text, waiting: dict[int, Text]) -> list[int]:
    """If an unread paragraph stands to the block's left: that column, down to where the columns end."""
    column = {index: other.box for index, other in waiting.items() if _are_columns(other, block)}
    if not any(box.shared_height(block.box) > 0 for box in column.values()):
        return []
    across = (box for box, _ in waiting.values() if box.left < block.box.left - 20 and block.box.left < box.right)
    end = min((box.top for box in across if box.top > block.box.top), default=math.inf)
    return [index for index, box in column.items() if box.top < end]


def _are_columns(left: Text, right: Text) -> bool:
    """Paragraphs of one width, in a script that runs from left to right."""
    return (
        left.box.right <= right.box.left
        and abs(left.box.width - right.box.width) < 0.15 * left.box.width
        and min(left.text.count("\n"), right.text.count("\n")) >= 2
        and not re.search("[\u0590-\u06ff]", left.text)
    )


def mend(pages: list[str]) -> list[str]:
    """Join broken words, judging each hyphen by how the rest of the document spells them."""
    pages = [_CJK_WRAP.sub("", _CONTROL.sub("", page)) for page in pages]
    if not any(_LINE_END_HYPHEN.search(page) for page in pages):
        return [page.replace("\xad", "") for page in pages]
    known = {word for page in pages for word in _WORD.findall(_BROKEN_WORD.sub(" ", page).lower())}

    def rejoin(match: re.Match[str]) -> str:
        head, hyphen, tail = match.groups()
        start, end = head.lower(), tail.lower()
        if hyphen == "\xad" or start + end in known:
            return head + tail
        is_compound = f"{start}-{end}" in known or (len(start) > 2 and len(end) > 2 and {start, end} <= known)
        return f"{head}-{tail}" if is_compound or tail[0].isupper() else head + tail

    return [_BROKEN_WORD.sub(rejoin, page).replace("\xad", "") for page in pages]
