"""Reading a file on this machine as a crawl would have read it."""

from dataclasses import asdict
from hashlib import sha256
from pathlib import Path

from crawler.channels.document import identify
from crawler.errors import CrawlError, OverLimit
from crawler.model import Json
from crawler.settings import Settings

_PAGE_SUFFIXES = (".html", ".htm", ".xhtml", ".shtml")
_SNIFFED_BYTES = 4096


def read_file(path: Path, url: str | None, settings: Settings) -> dict[str, Json]:
    """A record for a page, the text and tables of a PDF, or the facts of a picture. `kind` says which."""
    try:
        with path.open("rb") as file:
            data = file.read(settings.max_file_mb * 2**20 + 1)
    except OSError as error:
        raise CrawlError(f"It cannot be read: {error.strerror}.") from None
    if len(data) > settings.max_file_mb * 2**20:
        raise OverLimit(f"It is larger than {settings.max_file_mb} MB.")
    if not data.strip():
        raise CrawlError("It is empty.")
    kind = identify(data, path.name)
    facts = {"file": str(path), "sha256": sha256(data).hexdigest(), "size_bytes": len(data)}
    if kind and kind.extension == "pdf":
        from crawler.channels.pdf import read_pdf

        return facts | {"kind": "pdf"} | read_pdf(data).model_dump(mode="json", exclude={"needs_ocr"})
    if not kind and _is_page(path, data):
        from crawler.extract.article import extract_article

        record = extract_article(data, url or path.resolve().as_uri(), zone=settings.zone)
        return facts | {"kind": "article"} | record.model_dump(mode="json")
    from crawler.channels.image import NotAnImage, inspect_image

    try:
        return facts | {"kind": "image"} | asdict(inspect_image(data))
    except NotAnImage as error:
        raise CrawlError(f"It is not HTML, a PDF or a readable picture. {error}") from None


def _is_page(path: Path, data: bytes) -> bool:
    head = data[:_SNIFFED_BYTES].replace(b"\0", b"").lower()
    return path.suffix.lower() in _PAGE_SUFFIXES or b"<html" in head or (b"<" in head and b"<svg" not in head)
