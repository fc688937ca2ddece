"""The addresses that a page declares for one picture, largest first."""

import re
from collections.abc import Iterator

from crawler.extract.page import Element, squeeze
from crawler.model import Image
from crawler.urls import resolve

PICTURE_FILE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif|svg|bmp|tiff?)(?:$|[?#!@&])", re.I)
# By the HTML grammar an address may hold commas; only one at its end, or after its size, closes the candidate.
_CANDIDATE = re.compile(r"[\s,]*(\S*[^\s,])(?:,+(?=\s|$)|\s+(?:(\d+(?:\.\d+)?)([wx]))?[^,]*|$)")
_FULL_SIZE = re.compile(r"data-.*(?:full|large|zoom|hi-?res|big|orig-file)|zoomfile")
_LAZY = re.compile(r"(?:data-.*|.+)(?:src|original|lazy|echo|url|image|img)(?:-.*)?|file|original")
_PLACEHOLDER = re.compile(
    r"(?:^|[/_-])(?:blank|spacer|pixel|transparent|placeholder|loading|lazy(?:load)?|grey|1x1)\.(?:gif|png|svg)$", re.I
)
_USUAL_WIDTH = 800  # stands in for a width that the page does not state
_UNLIMITED = 100_000


def picture_of(img: Element, base_url: str) -> Image | None:
    """The picture that an `img` shows, or None if it holds only a placeholder."""
    declared = sorted(_declared(img), key=lambda size: -size[0])
    urls = [url for _, link in declared if (url := resolve(base_url, link)) and not _PLACEHOLDER.search(url)]
    if not urls:
        return None
    largest, *others = dict.fromkeys(urls)
    return Image(source_url=largest, fallback_urls=others, alt=squeeze(img.get("alt", "")))


def stated_size(img: Element, side: str) -> int | None:
    """The `width` or `height` in pixels, from the attribute or the inline style."""
    match = re.search(rf"(?:^|[;\s]){side}:\s*(\d{{1,5}})(?:\.\d+)?px", img.get("style", "")) or re.fullmatch(
        r"(\d{1,5})(?:px)?", img.get(side, "")
    )
    return int(match[1]) if match else None


def _declared(img: Element) -> Iterator[tuple[float, str]]:
    """Each address with its width, or with a rank that stands for one."""
    width = stated_size(img, "width") or _USUAL_WIDTH
    holder = None
    for _, ancestor in zip(range(3), img.iterancestors(), strict=False):
        if ancestor.tag == "picture":
            holder = ancestor
        elif ancestor.tag == "a" and _opens_picture(ancestor):
            yield 2 * _UNLIMITED, ancestor.get("href")
    for element in (img, *(holder.iter("source") if holder is not None else ())):
        for name, value in element.items():
            if not (value := value.strip()) or value.startswith(("data:", "{", "[", "#")):
                continue
            if name.endswith("srcset"):
                yield from _sizes_in(value, width)
            elif name == "src":
                yield 0, value
            elif "/" in value or PICTURE_FILE.search(value):
                if _FULL_SIZE.match(name):
                    yield _UNLIMITED, value
                elif _LAZY.fullmatch(name):
                    yield 1 + name.endswith("src") + 2 * name.endswith("original"), value


def _opens_picture(link: Element) -> bool:
    href = link.get("href", "")
    if PICTURE_FILE.search(href):
        return ":" not in href.rpartition("/")[2]  # a wiki's File:Name.jpg is a page about the picture
    marks = " ".join((*link.keys(), link.get("class", ""), link.get("rel", "")))
    return href[:1] not in "#" and bool(re.search("lightbox|fancybox|pswp", marks))


def _sizes_in(srcset: str, width: int) -> Iterator[tuple[float, str]]:
    for link, amount, unit in _CANDIDATE.findall(srcset):
        yield float(amount or 1) * (1 if unit == "w" else width), link
