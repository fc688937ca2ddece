"""Reading what MediaWiki renders: what a page says about itself, and an article's body with its files."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

import orjson

from crawler.extract.page import parse_html
from crawler.model import Attachment, Capture, Image, Json, Record
from crawler.urls import resolve
from site_adapters._platform import with_query
from site_adapters._records import record_of, use_originals

CATEGORY, _FILE, _SPECIAL = 14, 6, -1  # namespaces
_INDEXES = ("Allpages", "Recentchanges", "Newpages")
_RED_LINK = re.compile(r'<a [^<>]*class="new"[^<>]*>')  # to a page or file that is not there
_FURNITURE = ("mw-editsection", "toc", "navbox", "noprint", "metadata", "mw-cite-backlink", "magnify", "mw-empty-elt")


@dataclass(frozen=True, slots=True)
class WikiPage:
    api: str
    title: str
    namespace: int
    is_whole_wiki: bool


def wiki_page(capture: Capture) -> WikiPage | None:
    """None for what is not a wiki's page, and for special pages other than its indexes."""
    link = str(parse_html(capture.html).xpath("string(//link[@rel='EditURI']/@href)")).partition("?")[0]
    api, title = resolve(capture.url, link), _setting(capture, "wgPageName")
    namespace, is_index = (
        _setting(capture, "wgNamespaceNumber"),
        _setting(capture, "wgCanonicalSpecialPageName") in _INDEXES,
    )
    if not (link and api and title) or (namespace == _SPECIAL and not is_index):
        return None
    return WikiPage(api, title, namespace, is_index or bool(_setting(capture, "wgIsMainPage")))


def _setting(capture: Capture, name: str) -> Json:
    found = re.search(rf'"{name}":\s*("(?:\\.|[^"\\])*"|-?\d+|true|!0)', capture.html)
    return found and (found[1] == "!0" or orjson.loads(found[1]))


def read_body(url: str, title: str, html: str) -> Record:
    return record_of(url, title, _RED_LINK.sub("<a>", html), _FURNITURE)


def file_titles(parsed: Json) -> list[str]:
    """The files that a page shows, and those that it only links to."""
    linked = [link["title"] for link in parsed["links"] if link["ns"] == _FILE]
    return [f"File:{name}" for name in parsed["images"]] + linked


def use_uploads(record: Record, files: list[Json]) -> None:
    """Swap thumbnails, and links to the pages that describe files, for the files themselves."""
    uploads = {file["title"].partition(":")[2].replace(" ", "_"): file for file in files if file.get("imageinfo")}

    def upload_in(url: str) -> Json:
        names = map(unquote, re.split("[/?=&:]", url))
        return next((uploads[name] for name in names if name in uploads), None)

    for document in record.attachments:
        if file := upload_in(document.source_url):
            document.source_url = _address(file, record)
    shown = [(image, upload_in(image.source_url)) for image in record.images]
    # A PDF may be shown as a picture of its first page.
    record.attachments += [Attachment(source_url=_address(file, record)) for _, file in shown if _is_document(file)]
    originals = {image.source_url: [_address(file, record)] for image, file in shown if _is_picture(file)}
    use_originals(record, lambda image: originals.get(image.source_url, []))


def add_own_file(record: Record, page: Json) -> None:
    """The file that a File: page describes is not in the page's text."""
    if _is_picture(page):
        record.images.insert(0, Image(source_url=_address(page, record)))
    elif page.get("imageinfo"):
        record.attachments.insert(0, Attachment(source_url=_address(page, record)))


def _is_picture(file: Json) -> bool:
    return _mime_type(file).startswith("image/") and "djvu" not in _mime_type(file)


def _is_document(file: Json) -> bool:
    return _mime_type(file) in ("application/pdf", "image/vnd.djvu")


def _mime_type(file: Json) -> str:
    return str(file["imageinfo"][0].get("mime", "")) if file and file.get("imageinfo") else ""


def _address(file: Json, record: Record) -> str:
    """A new version of a file takes over the old one's address, so its time is added to have it fetched."""
    latest, *earlier = file["imageinfo"]
    url = resolve(record.url, latest["url"]) or record.url
    return with_query(url, version=latest["timestamp"] if earlier else None)
