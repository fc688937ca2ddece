"""Reads scanned pages, choosing the language and refusing to pass off nonsense as text."""

import pymupdf
from PIL import Image

from crawler.channels.pdf import scan as scans
from crawler.channels.pdf.tesseract import OcrError, Reading, detect_script, installed_languages, recognise

# Tesseract's names for scripts and for the languages that use them, the most widely read first.
LANGUAGES = {
    "Latin": ["eng"],
    "Han": ["chi_sim", "chi_tra"],
    "Japanese": ["jpn"],
    "Korean": ["kor"],
    "Cyrillic": ["rus", "ukr", "bul"],
    "Greek": ["ell"],
    "Arabic": ["ara", "fas"],
    "Hebrew": ["heb"],
    "Devanagari": ["hin"],
    "Bengali": ["ben"],
    "Tamil": ["tam"],
    "Thai": ["tha"],
}
LANGUAGES |= {"Katakana": ["jpn"], "Hiragana": ["jpn"], "Hangul": ["kor"], "Fraktur": ["eng"]}
_USUAL = ("eng", "chi_sim")

_SURE = 85  # confidence at which a reading needs no second opinion
_LEGIBLE = 60
_PLAUSIBLE_SAMPLE = 65


class Ocr:
    """Reads the pages of one document, each first in the language of the one before."""

    def __init__(self) -> None:
        self._installed = installed_languages()
        self._language: str | None = None

    def read(self, page: pymupdf.Page) -> str:
        """The page's text, which is empty for a blank page or a photograph."""
        scan = scans.straighten(scans.render(page))
        if scan is None:
            return ""
        language = self._language or self._guess_language(scan)
        reading = recognise(scan, language)
        if reading.confidence < _SURE:
            return self._reconsider(scan, {language: reading})
        self._language = language
        return reading.text

    def _guess_language(self, scan: Image.Image) -> str:
        """Trying a few lines takes a fifth of the time of Tesseract's script detection."""
        usual = [language for language in _USUAL if language in self._installed] or sorted(self._installed)
        if not usual:
            raise _missing("eng")
        if len(usual) > 1 and recognise(scans.sample(scan), usual[0]).confidence < _PLAUSIBLE_SAMPLE:
            return usual[1]
        return usual[0]

    def _reconsider(self, scan: Image.Image, readings: dict[str, Reading]) -> str:
        script = detect_script(scan)
        if script and script.turn:
            scan, readings = scan.rotate(-script.turn, expand=True), {}
        suited = LANGUAGES.get(script.name, []) if script else []
        for language in dict.fromkeys([*suited, *_USUAL]):
            if language in self._installed and language not in readings:
                readings[language] = recognise(scan, language)
                if readings[language].confidence >= _SURE:
                    break
        best = max(readings, key=lambda language: readings[language].confidence)
        if readings[best].confidence >= _SURE:
            self._language = best
        elif suited and self._installed.isdisjoint(suited):
            raise _missing(suited[0])
        elif readings[best].confidence < _LEGIBLE:
            return ""
        return readings[best].text


def _missing(language: str) -> OcrError:
    return OcrError(f"the OCR language {language} is not installed")
