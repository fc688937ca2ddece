"""The addresses that a page declares for one picture, largest first."""

import re
from collections.abc import Iterator
from itertools import islice

from crawler.extract.page import Element, squeeze
from crawler.model import Image
from crawler.urls import resolve

PICTURE_TAGS = ("img", "amp-img", "picture")
PICTURE_FILE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif|svg|bmp|tiff?)(?:$|[?#!@&])", re.I)
# By the HTML grammar an address may hold commas; only one at its end, or after its size, closes the candidate.
_CANDIDATE = re.compile(r"([^\s,]\S*)(?:(?<=,)|\s+(?:(\d+(?:\.\d+)?)([wx]))?[^,]*|$)")
_FULL_SIZE = re.compile(r"data-.*(?:full|large|zoom|hi-?res|big|orig-file|pswp-src|lightbox-?(?:src|image))|zoomfile")
_LAZY = re.compile(
    r"data-.*src.*|(?:data-?)?(?:lazy|original|actual|real|echo|file|url|image|img)[-_]?(?:src|url|load)?"
)
_NOT_THE_PICTURE = re.compile(
    r"fallback|error|placeholder|blur|lqip|low|thumb|pin-|mce|ke-|saved"
)  # or an editor's note
_PLACEHOLDER = re.compile(
    r"[/_-](?:blank|spacer|pixel|transparent|loading|lazy|grey|1x1)\.(?:gif|png|svg)$|(?:placeholder|lazyload)\.\w+$",
    re.I,
)
_LIGHTBOX = re.compile("lightbox|fancybox|pswp")
_OWN_PAGE = re.compile(r"\battachment(?:_id)?\b|[/=][\w%]+:[^/]+\.(?:jpe?g|png|gif|webp|tiff?)$", re.I)
_EMOJI = re.compile("emoji|smil(?:ey|ie)|emoticon")
_LARGEST_ICON = 64

# Ranks for addresses that come without a width. A stated width is its own rank, and so lies between them.
_ALTERNATIVE, _SHOWN, _IN_NOSCRIPT, _DEFERRED, _ORIGINAL, _FULL, _LINKED = -1, 0, 1, 2, 3, 100_000, 200_000
_USUAL_WIDTH = 800

_Size = tuple[float, str]


def picture_of(img: Element, base_url: str) -> Image | None:
    """The picture that an `img` shows, or None for a placeholder, an icon or a second copy in `noscript`."""
    if img.tag == "picture":  # it stands for an `img` that a script has yet to add
        return picture_of(img[0], base_url) if len(img) and img.find(".//img") is None else None
    twin = _twin(img)
    if twin is not None and img.getparent().tag == "noscript":
        return None
    declared = [*_enlargements(img), *_sizes(img)]
    if twin is not None:
        declared += [(rank or _IN_NOSCRIPT, link) for rank, link in _sizes(twin)]
    declared.sort(key=lambda size: -size[0])
    urls = [url for _, link in declared if (url := resolve(base_url, link)) and not _PLACEHOLDER.search(url)]
    if not urls or (declared[0][0] < _FULL and _is_icon(img)):
        return None
    largest, *others = dict.fromkeys(urls)
    own_page = _own_page(img, base_url) if declared[0][0] < _FULL else None
    return Image(source_url=largest, fallback_urls=others, alt=squeeze(img.get("alt", "")), own_page=own_page)


def stated_size(img: Element, side: str) -> int | None:
    """The `width` or `height` in pixels, from the inline style or the attribute."""
    styled = re.search(rf"(?:^|[;\s]){side}:\s*(\d{{1,5}})(?:\.\d+)?px", img.get("style", ""))
    match = styled or re.fullmatch(r"(\d{1,5})(?:px)?", img.get(side, ""))
    return int(match[1]) if match else None


def opens_picture(link: Element) -> bool:
    href = link.get("href", "")
    if PICTURE_FILE.search(href):
        # A wiki's File:Name.jpg is a page about the picture, and a sharing link only mentions it.
        return not re.search(r"/\w+:[^/]+$|[?&](?:media|pic)=", href)
    path, _, query = href.partition("?")
    if query and any(img.get("src", "").startswith(f"{path}?") for img in link.iter("img")):
        return True  # the same script, asked for another size
    marks = " ".join((*link.keys(), link.get("class", ""), link.get("rel", "")))
    return href[:1] not in "#" and not href.endswith(("/", ".html")) and bool(_LIGHTBOX.search(marks))


def _own_page(img: Element, base_url: str) -> str | None:
    """The attachment page, or a wiki's File: page, that a thumbnail links to."""
    link = next(img.iterancestors("a"), None)
    if link is None or not _OWN_PAGE.search(f"{link.get('rel', '')} {link.get('href', '')}"):
        return None
    return resolve(base_url, link.get("href", ""))


def _is_icon(img: Element) -> bool:
    """Small on every stated side. A wide, low chart is not, and a lazy picture may state its placeholder's size."""
    width, height = stated_size(img, "width"), stated_size(img, "height")
    small = width is not None and max(width, height or 0) <= _LARGEST_ICON
    stand_in = (
        small and (width != height or width == 1) and (width or 0) <= 16 and any(map(_LAZY.fullmatch, img.keys()))
    )
    return (small and not stand_in) or bool(_EMOJI.search(img.get("class", "")))


def _twin(img: Element) -> Element | None:
    """A lazy picture and its copy in a neighbouring `noscript` are one picture; this gives the other of the two."""
    parent = img.getparent()
    if parent.tag == "noscript":
        neighbours = (parent.getprevious(), parent.getnext())
        return next((other for other in neighbours if other is not None and other.tag == "img"), None)
    for other in (img.getnext(), img.getprevious()):
        if other is not None and other.tag == "noscript" and len(other) == 1 and _twin_in(other, img):
            return other[0]
    return None


def _twin_in(noscript: Element, img: Element) -> bool:
    return noscript[0].tag == "img" and _twin(noscript[0]) is img


def _enlargements(img: Element) -> Iterator[_Size]:
    """What a lightbox link, the sources of a `picture` and the attributes of its frame add."""
    holders = (above for above in img.iterancestors() if above.tag != "source")  # libxml2 nests them
    for holder in islice(holders, 4):
        if holder.tag == "a" and opens_picture(holder):
            yield _LINKED, holder.get("href")
        elif holder.tag == "picture":
            for source in holder.iter("source"):
                yield from _sizes(source)
        elif holder is img.getparent() and (beside := _link_beside(holder)):
            yield _LINKED, beside
        for name, link in holder.items():
            if _FULL_SIZE.match(name) and PICTURE_FILE.search(link) and len(holder.findall(".//img")) == 1:
                yield _FULL, link


def _link_beside(holder: Element) -> str | None:
    """A "Full size" or "Hi-res" link that stands alone with one picture."""
    links = [link for link in holder.iter("a") if len(link.text_content()) < 30 and opens_picture(link)]
    is_alone = len(links) == 1 and len(holder.findall(".//img")) == 1 and len(holder.text_content()) < 300
    return str(links[0].get("href")) if is_alone else None


def _usual_width(element: Element) -> float:
    """What 1x stands for in a `srcset`."""
    if width := stated_size(element, "width"):
        return width
    media = element.get("media", "")
    if least := re.search(r"min-width:\s*(\d{1,5})", media):
        return _USUAL_WIDTH + int(least[1])
    return _USUAL_WIDTH / 3 if "max-width" in media else _USUAL_WIDTH


def _sizes(element: Element) -> list[_Size]:
    sizes: list[_Size] = []
    deferred = False
    for name, value in element.items():
        if name in ("src", "alt", "title", "style") or not _is_address(value := value.strip()):
            continue
        if name.endswith("srcset"):
            is_alternative = element.tag == "source" and " " not in value and "min-" not in element.get("media", "")
            sizes += [(_ALTERNATIVE, value)] if is_alternative else _sizes_in(value, _usual_width(element))
            deferred |= name != "srcset"
        elif _FULL_SIZE.match(name):
            sizes.append((_FULL + ("large" not in name), value))
        elif _LAZY.fullmatch(name) and not _NOT_THE_PICTURE.search(name):
            sizes.append((_ORIGINAL if name.endswith("original") else _DEFERRED + name.endswith("src") / 2, value))
            deferred = True
    # Beside a deferred address, `src` is a stand-in, which must never be stored in the picture's place.
    if not deferred and (shown := element.get("src", "").strip()):
        sizes.append((_SHOWN, shown))
    return sizes


def _is_address(value: str) -> bool:
    return not value.startswith(("data:", "{", "[", "<", "#")) and ("/" in value or "." in value[1:-2])


def _sizes_in(srcset: str, width: float) -> Iterator[_Size]:
    for link, amount, unit in _CANDIDATE.findall(srcset):
        yield float(amount or 1) * (1 if unit == "w" else width), link.rstrip(",")
