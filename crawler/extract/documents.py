"""Which links and embedded viewers lead to a document."""

import re
from urllib.parse import unquote

from crawler.extract.page import Element
from crawler.model import Attachment
from crawler.urls import resolve

_EXTENSIONS = r"\.(?:pdf|docx?|xlsx?|xlsm|pptx?|od[tsp]|rtf|csv|epub|wps|ofd|zip|rar|7z|tar\.gz|tgz)"
_FILE_IN_URL = re.compile(
    rf"^[^/]*//[^/]*/[^?#]*{_EXTENSIONS}(?:$|[?#;]|/[\da-f-]{{36}})"
    rf"|[?&][^=&#?]+=[^&#?]*{_EXTENSIONS}(?:$|[&#])|[?&](?:type|format|ext|filetype)=(?:pdf|docx?|xlsx?)(?:$|[&#])",
    re.I,
)
_DOWNLOAD_IN_URL = re.compile(r"[/_?&=-](?:down(?:load)?s?|attach(?:ment)?s?|(?:get)?files?|pdf)\w*[/.?=].", re.I)
_SHARING = re.compile(r"[/?&](?:share|sharer|intent)\b", re.I)
_FILE_NAME = re.compile(rf"[^/]+{_EXTENSIONS}", re.I)
_LABEL = re.compile(
    rf"\w{_EXTENSIONS}\b|[(\[（【]\s*(?:pdf|docx?|xlsx?|pptx?|zip)\b|^pdf\b(?:$|\W+\d)"
    r"|(?:download|herunterladen|télécharger|descargar|view|open|as|als)\b.{0,40}\bpdf$"
    r"|\bpdf[ -](?:download|version|herunterladen)"
    r"|下载.{0,12}(?:pdf|附件|全文)|(?:pdf|附件|全文).{0,2}下载|^附件\s*[\d:：]",
    re.I,
)
_DOWNLOAD_LABEL = re.compile(r"download|herunterladen|télécharger|descargar|attachment|下载|下載|附件", re.I)
_KIND_LABEL = re.compile(r"\b(?:document|filing|report|supplement|paper|transcript|copy)\b|报告|全文|文件|白皮书", re.I)
_STORED_FILE = re.compile(r"/(?:doc(?:ument)?s?|files?|blobs|downloads?|attachments?|bitstreams?)/[\da-f-]{10,}$", re.I)
_ENDS_IN_ID = re.compile(r"[/=](?=[a-z-]*\d)[\da-f-]{8,}/?$", re.I)
_SIZE_LABEL = re.compile(r"[(\[（,]\s*\d[\d.,]*\s?[kM]i?B\s*[)\]）]", re.I)
_SOFTWARE = re.compile(r"\bapp\b|reader|player|客户端|阅读器", re.I | re.ASCII)
_TYPE = re.compile(r"application/(?:pdf|zip|msword|vnd\.(?:ms-|openxmlformats|oasis))", re.I)
_NOT_A_DOCUMENT = re.compile(r"\.(?:s?html?|jpe?g|png|gif|webp|avif|svg|mp[34]|webm|ics|exe|apk|dmg)(?:$|[?#])", re.I)
_VIEWER = re.compile(r"(?:view|pdf|embed)[^?#]*[?#](?:.*&)?(file|url|src|pdf|doc)=([^&#]+)", re.I)
_LONGEST_URL = 4096
DOCUMENT_TAGS = {"a": "href", "iframe": "src", "embed": "src", "object": "data"}


def document_of(element: Element, base_url: str, label: str = "") -> Attachment | None:
    """The document that a link, frame, embed or object leads to, if it leads to one."""
    link = (element.get(DOCUMENT_TAGS[element.tag]) or element.get("data-src") or "").strip()
    if not 0 < len(link) < _LONGEST_URL or link[0] == "#" or not (url := resolve(base_url, link)):
        return None
    if shown := _shown_by_viewer(url):
        return Attachment(source_url=shown)
    saved_as = element.get("download")
    declared = saved_as is not None or _TYPE.match(element.get("type", "")) or _promises_file(label[:300], url)
    if _SHARING.search(url) or not (_FILE_IN_URL.search(url) or (declared and not _NOT_A_DOCUMENT.search(url))):
        return None
    filename = next((name for name in (saved_as, label) if name and _FILE_NAME.fullmatch(name)), None)
    return Attachment(source_url=url.partition("#")[0], filename=filename)


def _promises_file(label: str, url: str) -> bool:
    """A format or a file size in the label is enough; vaguer words need an address that agrees."""
    promised = (
        _LABEL.search(label)
        or _SIZE_LABEL.search(label)
        or (_DOWNLOAD_LABEL.search(label) and (_DOWNLOAD_IN_URL.search(url) or _ENDS_IN_ID.search(url)))
        or (_STORED_FILE.search(url) and _KIND_LABEL.search(label))
    )
    return bool(promised) and not _SOFTWARE.search(label)


def _shown_by_viewer(url: str) -> str | None:
    """The file behind an address such as `viewer.html?file=/report.pdf`."""
    if not (match := _VIEWER.search(url)):
        return None
    inner = unquote(match[2])
    is_pdfjs = "viewer.html" in url and match[1] == "file"
    shown = resolve(url, inner) if is_pdfjs or inner.startswith(("http:", "https:", "//")) else None
    return shown if shown and (is_pdfjs or _FILE_IN_URL.search(shown)) else None
