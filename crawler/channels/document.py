"""What kind of document a download is, judged by its bytes. The name only chooses among kinds that look alike."""

import codecs
import io
import re
import zipfile
from dataclasses import dataclass
from pathlib import PurePosixPath


@dataclass(frozen=True, slots=True)
class FileType:
    mime_type: str
    extension: str  # without the dot


_OOXML = "application/vnd.openxmlformats-officedocument"
_OPEN_DOCUMENT = "application/vnd.oasis.opendocument"
_MIME_TYPES = {
    "pdf": "application/pdf",
    "docx": f"{_OOXML}.wordprocessingml.document",
    "xlsx": f"{_OOXML}.spreadsheetml.sheet",
    "pptx": f"{_OOXML}.presentationml.presentation",
    "odt": f"{_OPEN_DOCUMENT}.text",
    "ods": f"{_OPEN_DOCUMENT}.spreadsheet",
    "odp": f"{_OPEN_DOCUMENT}.presentation",
    "doc": "application/msword",
    "xls": "application/vnd.ms-excel",
    "ppt": "application/vnd.ms-powerpoint",
    "rtf": "application/rtf",
    "epub": "application/epub+zip",
    "ofd": "application/ofd",
    "zip": "application/zip",
    "rar": "application/vnd.rar",
    "7z": "application/x-7z-compressed",
    "gz": "application/gzip",
    "png": "image/png",
    "jpg": "image/jpeg",
    "gif": "image/gif",
    "tif": "image/tiff",
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
    "txt": "text/plain",
    "md": "text/markdown",
    "ics": "text/calendar",
    "json": "application/json",
    "xml": "application/xml",
    "bin": "application/octet-stream",
}
_SIGNATURES = {
    b"{\\rtf": "rtf",
    b"Rar!\x1a\x07": "rar",
    b"7z\xbc\xaf\x27\x1c": "7z",
    b"\x1f\x8b": "gz",
    b"\x89PNG\r\n": "png",
    b"\xff\xd8\xff": "jpg",
    b"GIF87a": "gif",
    b"GIF89a": "gif",
    b"II*\x00": "tif",
    b"MM\x00*": "tif",
}
_ZIP_MEMBERS = {"word/": "docx", "xl/": "xlsx", "ppt/": "pptx", "OFD.xml": "ofd"}
_OLE_STREAMS = {"WordDocument": "doc", "Workbook": "xls", "Book": "xls", "PowerPoint Document": "ppt"}
_PLAIN_TEXT = {"csv", "tsv", "txt", "md", "ics"}

_HEAD_BYTES = 16_384
# An object must follow, or a web page that merely mentions the header would pass.
_PDF_HEADER = re.compile(rb"%PDF-\d\.\d.{0,1024}?\d\s+\d+\s+obj", re.DOTALL)
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_HTML_TAG = re.compile(r"<(!doctype html|html|head|body|script|meta|title|div|h1|p|br)[\s>/]", re.IGNORECASE)
_JSON_START = re.compile(r'\{\s*["}]|\[\s*[\[\]{"]')
_OFFICE_MARKUP = re.compile(r"""(?:schemas-microsoft-com:office:|progid=["'])(word|excel)""", re.IGNORECASE)


def identify(data: bytes, filename: str | None) -> FileType | None:
    """None means that a web page, an error message or nothing at all was served in place of the file."""
    extension = _extension(data, PurePosixPath(filename or "").suffix[1:].strip().lower())
    return FileType(_MIME_TYPES[extension], extension) if extension else None


def _extension(data: bytes, claimed: str) -> str | None:
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _zip_extension(data)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        return _ole_extension(data, claimed)
    for signature, extension in _SIGNATURES.items():
        if data.startswith(signature):
            return extension
    head = data[:_HEAD_BYTES]
    if head.startswith(b"%PDF-") or _PDF_HEADER.search(head):
        return "pdf"
    is_utf16 = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = head.decode("utf-16" if is_utf16 else "utf-8-sig", errors="replace").strip()
    return "bin" if _CONTROL_CHARACTER.search(text) else _text_extension(text, claimed)


def _zip_extension(data: bytes) -> str:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            names = archive.namelist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return "zip"
    if names[:1] == ["mimetype"]:  # OpenDocument and EPUB store their type first, uncompressed
        return next((extension for extension, mime in _MIME_TYPES.items() if mime.encode() in data[:200]), "zip")
    if "[Content_Types].xml" not in names and "OFD.xml" not in names:
        return "zip"
    return next((kind for start, kind in _ZIP_MEMBERS.items() if any(name.startswith(start) for name in names)), "zip")


def _ole_extension(data: bytes, claimed: str) -> str:
    """Old Office files share one container. One may embed another, and then the name decides."""
    found = [kind for stream, kind in _OLE_STREAMS.items() if f"{stream}\0".encode("utf-16-le") in data]
    if claimed in found or (not found and claimed in ("doc", "xls", "ppt", "docx", "xlsx", "pptx")):
        return claimed  # a new Office file with a password is wrapped in the old container
    return found[0] if found else "bin"


def _text_extension(text: str, claimed: str) -> str | None:
    if not text:
        return None
    if text.startswith("<"):
        return _markup_extension(text, claimed)
    if _JSON_START.match(text):
        return "json" if claimed == "json" else None
    if claimed in _PLAIN_TEXT:
        return claimed
    return _delimited_extension(text)


def _markup_extension(text: str, claimed: str) -> str | None:
    """Many sites export Word and Excel files as markup, which Office opens."""
    if claimed in ("doc", "xls") and _OFFICE_MARKUP.search(text):
        return claimed
    if claimed == "xls" and text[:6].lower() == "<table":
        return claimed
    is_error = _HTML_TAG.search(text[:300]) or "<Error>" in text[:300]  # object stores answer in XML
    return "xml" if claimed in ("xml", "xbrl") and not is_error else None


def _delimited_extension(text: str) -> str | None:
    """Text with no telling name is a file only if most of its lines have the same number of fields."""
    lines = [line for line in text.splitlines()[:50] if line.strip()]
    for separator, extension in (("\t", "tsv"), (",", "csv"), (";", "csv")):
        counts = [re.sub(r'"[^"]*"', "", line).count(separator) for line in lines]
        usual = max(counts, key=counts.count)
        if usual and counts.count(usual) > max(1, len(lines) / 2):
            return extension
    return None
