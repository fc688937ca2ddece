"""What a Ghost page says about itself and its site, and where Ghost keeps uploads."""

import re
from functools import cached_property

from crawler.extract.page import Page
from crawler.model import Capture, Image
from crawler.urls import origin_of, resolve

_COPY = re.compile(r"(?<=/content/images/)(?:size/(?:[wh]\d+)+/)?(?:format/\w+/)?")
_OPTIMISED = re.compile(r"(?<!_o)(?=\.(?:jpe?g|png|webp)$)", re.IGNORECASE)
_ARCHIVE = re.compile(r"(?:(tag|author)/([^/]+)/?)?(?:page/\d+/?)?")


class GhostPage(Page):
    """Ghost itself writes the head of a page, so that is the same in every theme."""

    def __init__(self, capture: Capture) -> None:
        super().__init__(capture.html, capture.url)

    def first(self, xpath: str) -> str:
        return str(self.tree.xpath(f"string({xpath})"))

    @cached_property
    def home(self) -> str:
        feeds = self.tree.xpath("//link[@type='application/rss+xml']/@href")
        homes = [(resolve(self.url, feed) or "").removesuffix("rss/") for feed in feeds]
        above = [home for home in homes if home and self.url.startswith(home)]
        return min(above, key=len, default=f"{origin_of(self.url)}/")

    @property
    def api(self) -> str:
        admin = self.first("//script/@data-sodo-search") or self.home
        return self.first("//script[@data-ghost]/@data-api") or f"{admin}ghost/api/content/"

    @property
    def key(self) -> str:
        return self.first("//script[@data-ghost or @data-sodo-search]/@data-key")

    @property
    def filter(self) -> str | None:
        """The API's filter for a tag's or author's page; empty for the home page, and None for any other."""
        archive = _ARCHIVE.fullmatch(self.url.removeprefix(self.home).partition("?")[0])
        return archive and (f"{archive[1]}:{archive[2]}" if archive[1] else "")

    @property
    def is_static_page(self) -> bool:
        return "page-template" in self.first("//body/@class").split()

    @property
    def is_post(self) -> bool:
        return self.filter is None and (
            self.is_static_page or self.first("//*[@property='og:type']/@content") == "article"
        )

    @property
    def is_locked(self) -> bool:
        return bool(self.tree.find_class("gh-post-upgrade-cta"))

    @property
    def tags(self) -> list[str]:
        return list(map(str, self.tree.xpath("//meta[@property='article:tag']/@content")))

    def links(self) -> list[str]:
        """Those in the main column, which leaves out a sidebar's recent posts."""
        hrefs = self.tree.xpath("//main//a[not(ancestor::aside)]/@href") or self.tree.xpath("//a/@href")
        return list(dict.fromkeys(url for href in hrefs if (url := resolve(self.base_url, href))))


def uploads_for(image: Image) -> list[str]:
    """Ghost re-encodes a picture as it is uploaded, and keeps the upload itself under the same name with `_o`."""
    if "/content/images/" not in image.source_url:
        return []
    full_size = _COPY.sub("", image.source_url, count=1)
    return [_OPTIMISED.sub("_o", full_size), full_size]
