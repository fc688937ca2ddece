"""Pages that stand between a link and its file: a wiki's File: page, a download page, a picture's attachment page."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote, urlsplit

from crawler.extract.documents import DOCUMENT_TAGS, document_of
from crawler.extract.page import Element, Page, decode_html, squeeze
from crawler.extract.pictures import PICTURE_FILE, picture_of
from crawler.model import Response
from crawler.urls import resolve, url_key

_FURNITURE = ("nav", "header", "footer", "aside")
_NAMESPACED = re.compile(r"\w+:.+")  # File:Report.pdf is a page about the file
_FILE_NAME = re.compile(r".+\.(?:pdf|docx?|xlsx?|pptx?|zip|rar|csv)", re.IGNORECASE)
_SIZE_MARK = re.compile(r"^(?:\w+-)?\d+px-|[-_](?:\d+x\d+|thumb(?:nail)?|small|medium)$", re.IGNORECASE)
_RENDITION = re.compile(r"(?:[-_](?:scaled|large|full|orig(?:inal)?))?$", re.IGNORECASE)
_REFRESH = re.compile(r"url\s*=\s*['\"]?([^'\"]+)", re.IGNORECASE)


def promises_document(url: str) -> bool:
    """Whether an address names a file outright, so that a web page in its place is a fault."""
    name = _last_segment(url)
    return bool(_FILE_NAME.fullmatch(name)) and not _NAMESPACED.fullmatch(name)


def document_behind(response: Response, asked: str) -> str | None:
    """The one document that the page offers. If `asked` named a file, only one of that name will do."""
    page = _page(response)
    offered = {url_key(url): url for url in _documents(page)}
    urls = [url for key, url in offered.items() if key not in (url_key(asked), url_key(response.url))]
    files = [url for url in urls if promises_document(url)]
    name = _last_segment(asked).rpartition(":")[2].lower()
    namesakes = [url for url in files if _last_segment(url).lower() == name]
    return _only(namesakes if promises_document(asked) else namesakes or files or urls)


def picture_behind(response: Response, thumbnail: str) -> str | None:
    """The largest copy of a thumbnail that the page shows or links to, known by its file name."""
    copies = [url for url in _pictures(_page(response)) if _stem(url) == _stem(thumbnail)]
    largest = max([*copies, thumbnail], key=_stated_width)
    return largest if largest != thumbnail else None


def _page(response: Response) -> Page:
    return Page(decode_html(response.body, response.headers.get("content-type", "")), response.url)


def _in_content(page: Page, tags: Iterable[str]) -> Iterator[Element]:
    return (element for element in page.tree.iter(*tags) if next(element.iterancestors(*_FURNITURE), None) is None)


def _documents(page: Page) -> Iterator[str]:
    for meta in page.tree.iter("meta"):
        content = meta.get("content", "")
        if meta.get("name") == "citation_pdf_url" and (url := resolve(page.base_url, content)):
            yield url
        refresh = _REFRESH.search(content) if meta.get("http-equiv", "").lower() == "refresh" else None
        if refresh and (url := resolve(page.base_url, refresh[1])) and promises_document(url):
            yield url
    for element in _in_content(page, DOCUMENT_TAGS):
        if document := document_of(element, page.base_url, squeeze(element.text_content())):
            yield document.source_url


def _pictures(page: Page) -> Iterator[str]:
    for link in _in_content(page, ["a"]):
        url = resolve(page.base_url, link.get("href", "")) or ""
        if PICTURE_FILE.search(urlsplit(url).path) and not _NAMESPACED.fullmatch(_last_segment(url)):
            yield url
    for img in _in_content(page, ["img"]):
        if picture := picture_of(img, page.base_url):
            yield picture.source_url


def _only(urls: list[str]) -> str | None:
    return urls[0] if len(urls) == 1 else None


def _last_segment(url: str) -> str:
    return unquote(urlsplit(url).path.rpartition("/")[2])


def _bare_name(url: str) -> str:
    return _last_segment(url).rpartition(":")[2].rpartition(".")[0]


def _stem(url: str) -> str:
    return _RENDITION.sub("", _SIZE_MARK.sub("", _bare_name(url)), count=1).lower() or url


def _stated_width(url: str) -> float:
    """A name with no size in it is the original's."""
    mark = _SIZE_MARK.search(_bare_name(url))
    width = mark and re.search(r"(\d+)p?x", mark[0])
    return int(width[1]) if width else 0 if mark else float("inf")
