"""A plain response as a Capture: data, a document or a file."""

import zlib

from crawler.errors import FetchError, OverLimit
from crawler.extract.page import decode_html
from crawler.extract.payloads import decode_body, embedded_exchanges
from crawler.fetch.blocked import check_page
from crawler.fetch.headers import download_name, shown
from crawler.fetch.transport import MEGABYTE, PAGE_LIMIT
from crawler.model import Capture, Download, Exchange, Request, Response

_GZIP = b"\x1f\x8b"
_FILE_TYPES = ("image/", "audio/", "video/", "font/", "text/csv", "application/rtf", "application/vnd.ms-")
_WIDE_TEXT = (b"\xff\xfe", b"\xfe\xff")


def to_capture(request: Request, response: Response) -> Capture:
    capture = Capture(response.url, status=response.status, headers=response.headers)
    if response.status == 304:
        return capture
    content_type = response.headers.get("content-type", "")
    body = _unpacked(response)
    if _is_file(body, content_type.lower()):
        capture.downloads.append(Download(request, filename=download_name(response), body=response.body))
    elif (data := decode_body(body, content_type)) is not None:
        capture.exchanges.append(Exchange(request, data, response.status, response.headers))
    else:
        capture.html = decode_html(body, content_type)
        check_page(response.url, response.status, response.headers, capture.html, request.url)
        capture.exchanges = embedded_exchanges(capture.html, response.url)
    return capture


def _is_file(body: bytes, content_type: str) -> bool:
    """The bytes outrank the label: servers call PDFs text/html, and error pages image/jpeg."""
    start = body[:1024]
    if b"%PDF-" in start and (start.lstrip().startswith(b"%PDF-") or b"%%EOF" in body[-1024:]):
        return True
    if start.lstrip()[:9].lower().startswith((b"<!doctype", b"<html")) and b"<svg" not in start:
        return False
    is_labelled_text = "html" in content_type and b"<" in start[:16]
    is_binary = b"\0" in start and not start.startswith(_WIDE_TEXT) and not is_labelled_text
    return is_binary or content_type.startswith(_FILE_TYPES)


def _unpacked(response: Response) -> bytes:
    """A gzipped sitemap or feed, without any junk after it. Other archives stay as they are."""
    if not response.body.startswith(_GZIP):
        return response.body
    try:
        start = zlib.decompressobj(wbits=31).decompress(response.body[:65536], 1024)
        if not start.lstrip(b"\xef\xbb\xbf \t\r\n").startswith((b"<", b"{", b"http")):
            return response.body
        unpacker = zlib.decompressobj(wbits=31)
        body = unpacker.decompress(response.body, PAGE_LIMIT + 1)
    except zlib.error:
        raise FetchError(f"{shown(response.url)} is a damaged gzip file.") from None
    if len(body) > PAGE_LIMIT:
        raise OverLimit(f"{shown(response.url)} unpacks to more than the limit of {PAGE_LIMIT // MEGABYTE} MB.")
    if not unpacker.eof:
        raise FetchError(f"{shown(response.url)} is a gzip file that was cut short.")
    return body
