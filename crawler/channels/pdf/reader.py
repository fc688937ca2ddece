"""Opens a PDF and reads it page by page, keeping account of whatever could not be read."""

import re
from collections import defaultdict
from itertools import accumulate, groupby

import pymupdf

from crawler.channels.pdf import quality
from crawler.channels.pdf.content import PdfContent, PdfImage, Status
from crawler.channels.pdf.pictures import Placement, page_pictures, read_placements, without_backdrops
from crawler.channels.pdf.tables import find_tables
from crawler.channels.pdf.tables.layout import Layout
from crawler.channels.pdf.text import TEXT_FLAGS, mend, read_text
from crawler.errors import OverLimit
from crawler.model import Table

MAX_PAGES = 5000
MAX_OCR_PAGES = 500
MAX_PICTURE_BYTES = 200_000_000
PAGE_BREAK = "\n\n"

_MUPDF_ERRORS = (RuntimeError, ValueError, pymupdf.mupdf.FzErrorBase)
_LOST_CONTENT = re.compile("zlib error|premature end of data|content stream is not a stream|cannot load page")

# MuPDF prints to stdout, which is for data.
pymupdf.TOOLS.mupdf_display_errors(False)
pymupdf.TOOLS.mupdf_display_warnings(False)


def read(data: bytes, *, ocr: bool) -> PdfContent:
    try:
        with pymupdf.open(stream=data, filetype="pdf") as document:
            content = _refusal(document) or _Reader(document, ocr).read()
    except _MUPDF_ERRORS:
        return PdfContent(status="damaged", problem="The file is not a readable PDF.")
    finally:
        pymupdf.TOOLS.reset_mupdf_warnings()
    if content.repaired and b"%%EOF" not in data[-65_536:]:
        content.status, content.problem = "damaged", "The PDF is cut short, so part of it may be missing."
    return content


def _refusal(document: pymupdf.Document) -> PdfContent | None:
    def refuse(status: Status, problem: str, pages: int | None = None) -> PdfContent:
        return PdfContent(status=status, problem=problem, pages=pages)

    if not document.is_pdf:
        return refuse("damaged", "The file is not a PDF.")
    if document.needs_pass:
        return refuse("encrypted", "The PDF needs a password.")
    pages = document.page_count
    if not pages:
        return refuse("damaged", "The PDF has no readable pages.")
    if pages > MAX_PAGES:
        return refuse("over_limit", f"The PDF has {pages} pages, and the limit is {MAX_PAGES}.", pages)
    if pages == 1 and _is_placeholder(document):
        return refuse("unsupported", "The PDF is an XFA form or a portfolio, which only Adobe Reader shows.", pages)
    return None


def _is_placeholder(document: pymupdf.Document) -> bool:
    """Whether the only page just asks for another viewer, in words that many files share."""
    catalog = document.pdf_catalog()
    wraps = any(document.xref_get_key(catalog, key)[0] != "null" for key in ("AcroForm/XFA", "Collection"))
    return wraps and re.search("Adobe|Acrobat", document[0].get_text()) is not None and not document[0].first_widget


class _Reader:
    def __init__(self, document: pymupdf.Document, ocr: bool) -> None:
        self._document = document
        self._may_ocr = ocr
        self._scans = 0
        self._needs_ocr = False
        self._layout = Layout()
        self._tables: list[Table] = []
        self._images: list[PdfImage] = []
        self._seen_images: set[int] = set()
        self._problems: dict[str, list[int]] = defaultdict(list)  # what went wrong -> on which pages

    def read(self) -> PdfContent:
        texts = mend([self._page_or_nothing(number) for number in range(self._document.page_count)])
        problem = " ".join(f"{_name_pages(pages)}: {reason}." for reason, pages in self._problems.items())
        return PdfContent(
            status="partial" if problem else "stored",
            problem=problem or None,
            pages=len(texts),
            text=PAGE_BREAK.join(texts) if any(texts) else "",
            page_starts=_page_starts(texts),
            tables=self._tables,
            images=self._images,
            needs_ocr=self._needs_ocr,
            repaired=bool(self._document.is_repaired),
        )

    def _page_or_nothing(self, number: int) -> str:
        try:
            return self._page(self._document[number])
        except _MUPDF_ERRORS:
            self._problems["damaged content"].append(number)
            return ""

    def _page(self, page: pymupdf.Page) -> str:
        textpage = page.get_textpage(flags=TEXT_FLAGS)
        if _LOST_CONTENT.search(pymupdf.TOOLS.mupdf_warnings()):
            self._problems["damaged content"].append(page.number)
        own, placements = read_text(textpage), read_placements(textpage)
        scans_before = self._scans
        text = self._best_text(page, own, placements)
        if own and own in text:
            self._add_tables(page, textpage)
        if placements:
            is_photograph = self._may_ocr and self._scans > scans_before and text == own
            self._add_pictures(page, placements if is_photograph else without_backdrops(page, placements))
            pymupdf.TOOLS.store_shrink(100)  # MuPDF would keep up to 256 MB of decoded pictures
        return text

    def _best_text(self, page: pymupdf.Page, own: str, placements: list[Placement]) -> str:
        if quality.is_unmapped(own):
            return self._recognise(page) or ""
        if quality.looks_scrambled(own):
            seen = self._recognise(page)
            return "" if seen is None else own if not seen or quality.agree(own, seen) else seen
        if quality.may_be_scan(page, own, [placement.box for placement in placements]):
            return quality.with_unseen_lines(own, self._recognise(page) or "")
        return own

    def _recognise(self, page: pymupdf.Page) -> str | None:
        """None if OCR was put off or failed."""
        self._scans += 1
        if not self._may_ocr:
            self._needs_ocr = True
            return None
        from crawler.channels.pdf.ocr import read_scan  # brings in numpy and Pillow
        from crawler.channels.pdf.tesseract import NotSetUp, OcrError

        try:
            if self._scans > MAX_OCR_PAGES:
                raise OcrError(f"past the limit of {MAX_OCR_PAGES} scanned pages")
            return read_scan(page)
        except OcrError as error:
            self._problems[str(error)].append(page.number)
            self._needs_ocr |= isinstance(error, NotSetUp)
            return error.text

    def _add_tables(self, page: pymupdf.Page, textpage: pymupdf.TextPage) -> None:
        try:
            self._tables += find_tables(page, textpage, self._layout)
        except OverLimit as error:
            self._problems[str(error)].append(page.number)
        except Exception:  # the model's code raises bare Exceptions, and they must not cost the text
            self._problems["tables that could not be read"].append(page.number)

    def _add_pictures(self, page: pymupdf.Page, placements: list[Placement]) -> None:
        if sum(len(image.data) for image in self._images) > MAX_PICTURE_BYTES:
            self._problems[f"pictures past the limit of {MAX_PICTURE_BYTES // 10**6} MB"].append(page.number)
            return
        try:
            self._images.extend(page_pictures(page, placements, self._seen_images))
        except _MUPDF_ERRORS:
            self._problems["a damaged picture"].append(page.number)


def _page_starts(texts: list[str]) -> list[int]:
    gap = len(PAGE_BREAK) if any(texts) else 0
    return [0, *accumulate(len(text) + gap for text in texts[:-1])]


def _name_pages(numbers: list[int]) -> str:
    """Such as "Pages 1-3, 7", from numbers that count from 0."""
    runs = [[n + 1 for _, n in run] for _, run in groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0])]
    ranges = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"Pages {ranges}" if len(numbers) > 1 else f"Page {ranges}"
