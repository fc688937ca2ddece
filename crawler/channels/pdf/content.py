"""What reading a PDF gives."""

from typing import Literal

from pydantic import BaseModel, Field

from crawler.model import Table

Status = Literal["stored", "partial", "encrypted", "damaged", "unsupported", "over_limit"]


class PdfImage(BaseModel):
    page: int  # counted from 1
    width: int
    height: int
    mime_type: str
    data: bytes = Field(exclude=True, repr=False)


class PdfContent(BaseModel):
    status: Status = "stored"
    problem: str | None = None  # what is missing and why; set whenever the status is not "stored"
    pages: int | None = None
    text: str = ""
    page_starts: list[int] = []  # where each page begins in `text`
    tables: list[Table] = []
    images: list[PdfImage] = []
    needs_ocr: bool = False  # pages are unread, because of `ocr=False` or because OCR is not set up
    repaired: bool = False  # the file's structure was broken and had to be rebuilt
