"""Calls to Tesseract, and its answers as text."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations, groupby
from statistics import median
from typing import Any, NamedTuple

import pytesseract
from PIL import Image

from crawler.channels.pdf.geometry import Box, Text, around
from crawler.channels.pdf.scan import DPI, is_dot
from crawler.channels.pdf.text import close_cjk_gaps, in_reading_order

TIMEOUT = 120  # seconds for one call
_NOISE_CONFIDENCE = 35  # a line rated below this is a speck or part of a picture
_DOUBTFUL_CONFIDENCE = 50
_MIN_LINE_LENGTH = 10
_FIND_COLUMNS, _ONE_BLOCK = "--psm 3", "--psm 6"


class OcrError(Exception):
    """A page could not be read in full. The message is a clause that says why; `text` is what could be read."""

    def __init__(self, message: str, text: str | None = None) -> None:
        super().__init__(message)
        self.text = text


class NotSetUp(OcrError):
    """Something that `crawl setup` installs is missing, so a later try may work."""


@dataclass(frozen=True, slots=True)
class Reading:
    scan: Image.Image
    language: str
    text: str
    confidence: float  # Tesseract's own, from 0 to 100, averaged over characters
    word_count: int  # of those with two letters or more
    has_clear_labels: bool  # Latin words read beyond doubt, as on a chart whose marks read as nonsense
    doubtful_lines: list[Text]


class Script(NamedTuple):
    name: str
    is_certain: bool
    turn: int  # degrees clockwise that set the page upright


class _Word(NamedTuple):
    block: int
    paragraph: int
    line: int
    box: Box
    text: str
    confidence: float


def installed_languages() -> set[str]:
    try:
        return set(pytesseract.get_languages()) - {"osd"}
    except pytesseract.TesseractNotFoundError:
        raise NotSetUp("Tesseract is not installed") from None


def recognise(scan: Image.Image, language: str) -> Reading:
    blocks = _blocks(scan, language, _FIND_COLUMNS)
    if language.startswith("chi") and _are_cut_lines(blocks):
        blocks = _blocks(scan, language, _ONE_BLOCK)
    words = [word for block in blocks for word in block]
    kept = ([word for line in _lines(block) if not _is_noise(line) for word in line] for block in blocks)
    texts = [_block_text(block, scan) for block in kept if block]
    doubtful = [line for line in _lines(words) if _is_doubtful(line) and _length(line) >= _MIN_LINE_LENGTH]
    clear = [word for word in words if word.confidence >= 90 and re.fullmatch("[A-Za-z]{4,}", word.text)]
    return Reading(
        scan=scan,
        language=language,
        text=in_reading_order(texts),
        confidence=_confidence(words),
        word_count=sum(sum(map(str.isalpha, word.text)) > 1 for word in words),
        has_clear_labels=_length(clear) > 0.15 * _length(words),
        doubtful_lines=[Text(around(word.box for word in line), _line_text(line, scan)) for line in doubtful],
    )


def detect_script(scan: Image.Image) -> Script | None:
    try:
        found = _call(pytesseract.image_to_osd, scan, output_type=pytesseract.Output.DICT)
    except OcrError:  # too little text to tell, or no `osd` data
        return None
    return Script(found["script"], found["script_conf"] >= 2, found["rotate"] if found["orientation_conf"] >= 2 else 0)


def _blocks(scan: Image.Image, language: str, mode: str) -> list[list[_Word]]:
    table = _call(pytesseract.image_to_data, scan, mode, lang=language)
    words = [word for row in table.splitlines()[1:] if (word := _word(row)).text]
    return [list(block) for _, block in groupby(words, key=lambda word: word.block)]


def _are_cut_lines(blocks: list[list[_Word]]) -> bool:
    """Chinese characters stand in a grid, so Tesseract may see columns in a single short paragraph."""
    if not 2 <= len(blocks) <= 3:
        return False
    size = median(word.box.height for block in blocks for word in block)
    boxes = [around(word.box for word in block) for block in blocks]
    return any(a.shared_height(b) > 0 and a.shared_width(b) > -size for a, b in combinations(boxes, 2))


def _call(function: Callable[..., Any], scan: Image.Image, mode: str = "", **options: object) -> Any:
    os.environ.setdefault("OMP_THREAD_LIMIT", "1")  # more threads cost far more CPU than they save time
    scan.format = "PPM"  # the format of the temporary file; PNG would be compressed for nothing
    try:
        return function(scan, config=f"--dpi {DPI} {mode}", timeout=TIMEOUT, **options)
    except pytesseract.TesseractError as error:
        raise OcrError(f"Tesseract failed ({error.message})") from error
    except RuntimeError as error:
        raise OcrError(f"Tesseract took more than {TIMEOUT} seconds") from error


def _word(row: str) -> _Word:
    *numbers, confidence, text = row.split("\t")
    _, _, block, paragraph, line, _, left, top, width, height = map(int, numbers)
    return _Word(block, paragraph, line, Box(left, top, left + width, top + height), text.strip(), float(confidence))


def _lines(words: list[_Word]) -> list[list[_Word]]:
    return [list(line) for _, line in groupby(words, key=lambda word: (word.block, word.paragraph, word.line))]


def _length(words: list[_Word]) -> int:
    return sum(len(word.text) for word in words)


def _confidence(words: list[_Word]) -> float:
    return sum(word.confidence * len(word.text) for word in words) / max(1, _length(words))


def _is_doubtful(line: list[_Word]) -> bool:
    return _confidence(line) < _DOUBTFUL_CONFIDENCE


def _is_noise(line: list[_Word]) -> bool:
    is_scrap = _length(line) < _MIN_LINE_LENGTH and not any(word.text.isdigit() for word in line)
    return _confidence(line) < (_DOUBTFUL_CONFIDENCE if is_scrap else _NOISE_CONFIDENCE)


def _block_text(words: list[_Word], scan: Image.Image) -> Text:
    paragraphs = (
        "\n".join(_line_text(line, scan) for line in _lines(list(paragraph)))
        for _, paragraph in groupby(words, key=lambda word: word.paragraph)
    )
    return Text(around(word.box for word in words), "\n\n".join(paragraphs))


def _line_text(words: list[_Word], scan: Image.Image) -> str:
    first, *rest = (word.text for word in words)
    if rest and re.fullmatch(r"[^\w.,]{1,2}|[eo]", first) and is_dot(scan, words[0].box):
        first = "•"  # Tesseract's alphabet has no bullet
    return close_cjk_gaps(" ".join([first, *rest]))
