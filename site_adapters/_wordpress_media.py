"""From the copies that WordPress shows to the pictures that were uploaded."""

import re
from urllib.parse import unquote, urlsplit

from crawler.model import Image, Json
from crawler.urls import resolve

_COPY = re.compile(r"(?:-scaled|-rotated)?(?:-\d+x\d+)?(?=\.\w+$)")
_JETPACK = re.compile(r"^https?://i\d\.wp\.com/")


def uploads_for(image: Image, library: list[Json]) -> list[str]:
    """Better addresses for a picture, best first: by the media library if it knows the file, or else by its name."""
    if media := media_of(image, library):
        original = (media.get("media_details") or {}).get("original_image")
        return [url for url in (original and resolve(media["source_url"], original), media["source_url"]) if url]
    if not is_upload(image):
        return []
    url = _unsized(image.source_url)
    stem = url.rpartition(".")[0]
    has_own_copies = any(other.startswith(f"{stem}-") for other in image.fallback_urls) and not stem.endswith("-scaled")
    return [url] if has_own_copies else [_COPY.sub("", url, count=1), url]


def media_of(image: Image, library: list[Json]) -> Json:
    wanted = _place(image.source_url)
    return next((media for media in library if wanted in map(_place, _addresses(media))), None)


def name_to_look_up(image: Image, library: list[Json]) -> str | None:
    """The likely name of the upload, if this is a copy that the library does not account for yet."""
    name = _place(image.source_url)[-1]
    original = _COPY.sub("", name, count=1)
    is_unknown_copy = original != name and is_upload(image) and not media_of(image, library)
    return original.rpartition(".")[0] if is_unknown_copy else None


def is_upload(image: Image) -> bool:
    return bool(re.search(r"/uploads/|/(?:19|20)\d\d/\d\d/[^/]+$", urlsplit(image.source_url).path))


def _addresses(media: Json) -> list[str]:
    sizes = (media.get("media_details") or {}).get("sizes") or {}
    return [part["source_url"] for part in (media, *sizes.values()) if part.get("source_url")]


def _place(url: str) -> list[str]:
    """The month's folder and the name, which a CDN leaves as they are."""
    return unquote(urlsplit(url).path).split("/")[-3:]


def _unsized(url: str) -> str:
    """Jetpack and WordPress.com resize by parameters."""
    is_resized = re.search(r"[?&](?:w|h|fit|resize)=", url)
    return _JETPACK.sub("https://", url.partition("?")[0]) if is_resized else url
