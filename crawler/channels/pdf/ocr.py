"""Reads scanned pages, choosing the language and refusing to pass off nonsense as text."""

import pymupdf
from PIL import Image

from crawler.channels.pdf import scan as scans
from crawler.channels.pdf.languages import BY_SCRIPT, USUAL, latin_language
from crawler.channels.pdf.tesseract import NotSetUp, OcrError, Reading, detect_script, installed_languages, recognise

# Levels of Tesseract's confidence. Clean print scores over 90, and the wrong script or way up under 55.
_SURE = 85
_RIGHT_SCRIPT = 72
_LEGIBLE = 58
_MIN_LOST_WORDS = 6  # fewer unreadable words than this are specks or parts of a picture


def read_scan(page: pymupdf.Page) -> str:
    """The page's text, which is empty for a blank page or a photograph."""
    scan = scans.straighten(scans.render(page))
    if scan is None:
        return ""
    installed = installed_languages()
    if not installed:
        raise _missing("eng")
    reading = recognise(scan, _guess_language(scan, installed))
    if reading.confidence < _SURE:
        reading = _reconsidered(reading, installed)
    if reading.confidence < _LEGIBLE and not reading.has_clear_labels:
        if reading.word_count < (_MIN_LOST_WORDS if installed.issuperset(USUAL) else 1):
            return ""
        raise _illegible(installed)
    return _beyond_english(reading, installed) if reading.language == "eng" else reading.text


def _guess_language(scan: Image.Image, installed: set[str]) -> str:
    """Trying a few lines takes a fifth of the time of Tesseract's script detection."""
    usual = [language for language in USUAL if language in installed]
    if len(usual) < 2:
        return min(usual or installed)
    is_latin = scans.is_clearly_latin(scan) or recognise(scans.sample(scan), "eng").confidence >= _LEGIBLE
    return "eng" if is_latin else "chi_sim"


def _reconsidered(reading: Reading, installed: set[str]) -> Reading:
    """The best of this reading and those in other languages or another way up."""
    script = detect_script(reading.scan)
    suited = BY_SCRIPT.get(script.name, []) if script else []
    is_missing = bool(suited) and installed.isdisjoint(suited)
    scan = reading.scan.rotate(-script.turn, expand=True) if script and script.turn else reading.scan
    tried = reading.language if scan is reading.scan else None
    for language in dict.fromkeys([*suited, *USUAL, "chi_tra"]):
        # A poor scan that is legible in its script's language gains nothing from the others.
        enough = _LEGIBLE if reading.language in suited and language not in suited else _SURE
        if language in installed and language != tried and reading.confidence < enough:
            reading = max(reading, recognise(scan, language), key=lambda option: option.confidence)
    if is_missing and reading.confidence < _RIGHT_SCRIPT and reading.word_count and not reading.has_clear_labels:
        raise _missing(suited[0])
    return reading


def _beyond_english(reading: Reading, installed: set[str]) -> str:
    """Read the page again if it is in a language with accents, or has lines in another script."""
    if (language := latin_language(reading.text)) != "eng":
        if language not in installed:
            raise _missing(language, reading.text)
        return recognise(reading.scan, language).text
    if not (doubtful := reading.doubtful_lines):
        return reading.text
    strip = scans.stacked(reading.scan, [line.box for line in doubtful])
    if "chi_sim" in installed and recognise(strip, "chi_sim").confidence >= _SURE:
        return recognise(reading.scan, "chi_sim+eng").text
    script = detect_script(strip)
    suited = BY_SCRIPT.get(script.name) if script and script.is_certain else None
    nonsense = {line.text for line in doubtful}
    rest = "\n".join(line for line in reading.text.split("\n") if line not in nonsense)
    if not suited and "chi_sim" not in installed and len(doubtful) > 1:
        raise _illegible(installed, rest)
    if not suited or "eng" in suited:
        return reading.text
    if suited[0] not in installed:
        raise _missing(suited[0], rest)
    return recognise(reading.scan, f"eng+{suited[0]}").text


def _illegible(installed: set[str], text: str | None = None) -> OcrError:
    absent = "".join(f", such as {language}" for language in USUAL if language not in installed)
    return OcrError(f"print that is illegible or in an OCR language that is not installed{absent}", text)


def _missing(language: str, text: str | None = None) -> OcrError:
    return (NotSetUp if language in USUAL else OcrError)(f"the OCR language {language} is not installed", text)
