"""From the copies that WordPress shows to the pictures that were uploaded."""

import re
from urllib.parse import unquote, urlsplit

from crawler.model import Image, Json
from crawler.urls import resolve
from site_adapters._records import plain

_COPY = re.compile(r"(?:-scaled|-rotated)?(?:-\d+x\d+)?(?=\.\w+$)")
_UPLOAD = re.compile(r"/uploads/|/(?:19|20)\d\d/\d\d/[^/]+$")
_JETPACK = re.compile(r"^https?://i\d\.wp\.com/")


class Library:
    """Entries of the media library, which know an upload's name and those of its copies."""

    def __init__(self, entries: list[Json]) -> None:
        self.entries: dict[int, Json] = {}
        self._by_place: dict[tuple[str, ...], Json] = {}
        self.add(entries)

    def add(self, entries: list[Json]) -> None:
        for media in entries:
            if media.get("source_url"):  # or else it is an error in place of a private entry
                self.entries[media["id"]] = media
                files = (media, *(_details(media).get("sizes") or {}).values())
                self._by_place |= {_place(file["source_url"]): media for file in files if file.get("source_url")}

    def picture(self, number: int) -> Image | None:
        if not (media := self.entries.get(number)):
            return None
        caption = plain(media.get("caption", {}).get("rendered"))
        return Image(source_url=media["source_url"], alt=media.get("alt_text") or "", caption=caption)

    def uploads_for(self, image: Image) -> list[str]:
        """Better addresses for a picture, best first: by its entry, or failing that by its name."""
        if media := self._by_place.get(_place(image.source_url)):
            original = _details(media).get("original_image")  # only if the upload was scaled down or rotated
            return [url for url in (original and resolve(media["source_url"], original), media["source_url"]) if url]
        if not _is_upload(image):
            return []
        url = _without_resizing(image.source_url)
        stem = url.rpartition(".")[0]
        is_upload_itself = any(other.startswith(f"{stem}-") for other in image.fallback_urls)  # banner-800x600.jpg
        return [url] if is_upload_itself else [_COPY.sub("", url, count=1), url]

    def name_to_look_up(self, image: Image) -> str | None:
        """The likely name of the upload, if this is a copy that no entry accounts for."""
        place = _place(image.source_url)
        original = _COPY.sub("", place[-1], count=1)
        is_unknown_copy = original != place[-1] and _is_upload(image) and place not in self._by_place
        return original.rpartition(".")[0] if is_unknown_copy else None


def _details(media: Json) -> Json:
    return media.get("media_details") or {}


def _is_upload(image: Image) -> bool:
    return bool(_UPLOAD.search(urlsplit(image.source_url).path))


def _place(url: str) -> tuple[str, ...]:
    """The month's folder and the name, which a CDN leaves as they are."""
    return tuple(unquote(urlsplit(url).path).split("/")[-3:])


def _without_resizing(url: str) -> str:
    """Jetpack and WordPress.com resize by parameters."""
    is_resized = re.search(r"[?&](?:w|h|fit|resize)=", url)
    return _JETPACK.sub("https://", url.partition("?")[0]) if is_resized else url
