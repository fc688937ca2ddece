"""A IIIF manifest as a record."""

import re
from html import escape

from crawler.extract.times import parse_exact
from crawler.model import Attachment, Image, Json, Record
from crawler.urls import resolve, url_key
from site_adapters._iiif_resources import address, canvases, label, listed, objects, pictures, texts
from site_adapters._records import record_of

_MAKERS = re.compile(r"(creator|author|artist|maker|photographer)(s|\(s\))?", re.IGNORECASE)


def read_manifest(manifest: Json, url: str, services: dict[str, Json]) -> Record:
    pages = [page for page in listed(manifest.get("homepage") or manifest.get("related")) if _is_web_page(page)]
    summary = texts(manifest.get("summary") or manifest.get("description"))
    html = "".join(text if text.startswith("<") else f"<p>{escape(text)}</p>" for text in summary)
    record = record_of((pages and resolve(url, address(pages[0]))) or url, label(manifest.get("label")), html)
    record.key = url_key(url)
    metadata: dict[str, list[str]] = {}
    for pair in objects(manifest, "metadata"):
        metadata.setdefault(label(pair.get("label")), []).extend(map(label, texts(pair.get("value"))))
    record.authors = [name for field, names in metadata.items() if _MAKERS.fullmatch(field) for name in names]
    record.set_published(parse_exact(manifest.get("navDate") or ""))
    rights, credit = _terms(manifest)
    record.extra = {"manifest": url, "rights": rights, "attribution": credit, "metadata": metadata}
    _add_files(record, manifest, url, services)
    return record


def _add_files(record: Record, manifest: Json, url: str, services: dict[str, Json]) -> None:
    rights, credit = _terms(manifest)
    for picture in pictures(manifest):
        best, *others = [resolve(url, link) or link for link in picture.urls(services.get(picture.info_name, {}))]
        own_rights, own_credit = _terms(picture.resource, picture.canvas)
        caption = label(picture.canvas.get("label"))
        record.images.append(Image(source_url=best, fallback_urls=others, caption=caption, credit=own_credit or credit))
        if own_rights and own_rights != rights:
            record.extra.setdefault("picture_rights", {})[best] = own_rights
    for holder in (manifest, *objects(manifest, "sequences"), *canvases(manifest)):
        files = (file for file in objects(holder, "rendering") if file.get("format") == "application/pdf")
        record.attachments += [Attachment(source_url=link) for file in files if (link := resolve(url, address(file)))]


def _is_web_page(page: Json) -> bool:
    return isinstance(page, str) or page.get("format", "text/html") == "text/html"


def _terms(*resources: Json) -> tuple[str | None, str | None]:
    """The rights statement and the required attribution, each from the first resource that has one."""
    rights = (address(link) for part in resources for link in listed(part.get("rights") or part.get("license")))
    statements = ((part.get("requiredStatement") or {}).get("value") or part.get("attribution") for part in resources)
    return next(rights, None), next(filter(None, map(label, statements)), None)
