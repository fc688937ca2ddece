"""Bytes of a PDF in; its text, tables and pictures out."""

from crawler.channels.pdf.content import PdfContent, PdfImage

__all__ = ["PdfContent", "PdfImage", "read_pdf"]


def read_pdf(data: bytes, *, ocr: bool = True) -> PdfContent:
    """Read a PDF. A bad file raises nothing: its `status` and `problem` say what is wrong.

    With `ocr=False`, scanned pages are left unread and `needs_ocr` is set. MuPDF is not thread-safe, so read
    several files at once in processes.
    """
    from crawler.channels.pdf.reader import read  # a process that only passes results on never loads MuPDF

    return read(data, ocr=ocr)
