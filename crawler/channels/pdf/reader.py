"""Opens a PDF and reads it page by page."""

from itertools import accumulate

import pymupdf

from crawler.channels.pdf.content import PdfContent


def read(data: bytes, *, ocr: bool) -> PdfContent:
    try:
        document = pymupdf.open(stream=data, filetype="pdf")
    except pymupdf.FileDataError:
        return PdfContent(status="damaged", problem="The file is not a readable PDF.")
    if document.needs_pass:
        return PdfContent(status="encrypted", problem="The PDF needs a password.")
    texts = [page.get_text().strip() for page in document]
    starts = [0, *accumulate(len(text) + 2 for text in texts)][:-1]
    return PdfContent(pages=len(texts), text="\n\n".join(texts), page_starts=starts)
