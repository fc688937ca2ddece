"""Which pictures and documents in and beside the body are the article's own."""

import re
from collections.abc import Iterator
from itertools import islice

from crawler.extract.article.furniture import Role
from crawler.extract.article.outline import Node, Outline
from crawler.extract.authors import starts_with_label
from crawler.extract.documents import DOCUMENT_TAGS, document_of
from crawler.extract.page import marks_of
from crawler.extract.pictures import opens_picture, stated_size
from crawler.urls import resolve

_SITE_GRAPHIC = re.compile(r"/themes?/|gravatar\.com|/avatars?/|/emoji/|/icons?/", re.I)
_ORNAMENT = re.compile(r"(?<![a-z])(?:logo|icon|avatar|badge|banner|qr-?code|sprite|button)s?(?![a-z])", re.I)
_GALLERY = re.compile("slide|carousel|galler|swiper|slick|album")
_FRAME_DEPTH = 8  # how far up a picture's own frame may be
_LEAST_BESIDE = 150  # pixels of width, for a picture that is not among the paragraphs


def pictures_in(box: Node, outline: Outline) -> Iterator[Node]:
    nodes = outline.without(box.start, box.end, lambda node: node.role > Role.MEDIA)
    return (node for node in nodes if node.is_picture and is_content_picture(node, outline))


def documents_in(box: Node, outline: Outline) -> Iterator[Node]:
    return (node for node in outline.within(box) if is_document(node, outline))


def is_document(node: Node, outline: Outline) -> bool:
    return node.tag in DOCUMENT_TAGS and bool(document_of(node.element, outline.page.base_url, outline.text_of(node)))


def is_caption(block: Node) -> bool:
    return any(
        above.role is Role.MEDIA or above.tag in ("figure", "button") for above in islice(block.lineage(), _FRAME_DEPTH)
    )


def is_content_picture(picture: Node, outline: Outline) -> bool:
    """For a picture among the paragraphs, where only a link elsewhere or a theme's file speaks against it."""
    if picture.role > Role.MEDIA or _leads_elsewhere(picture, outline) or _is_portrait(picture, outline):
        return False
    element = picture.element
    source = element.get("src", "")
    if any(above.tag == "figure" for above in islice(picture.lineage(), _FRAME_DEPTH)) or any(
        "src" in key for key in element.attrib if key != "src"
    ):
        return True
    is_glyph = source.endswith(".svg") and (
        _ORNAMENT.search(source) or not (element.get("alt") or element.get("width"))
    )
    return not is_glyph and not _SITE_GRAPHIC.search(source)


def _is_portrait(picture: Node, outline: Outline) -> bool:
    """A small picture that is round, or that shares its line with an author's name."""
    if not 0 < (stated_size(picture.element, "width") or 0) < _LEAST_BESIDE:
        return False
    is_round = bool(re.search(r"border-radius:\s*50%", picture.element.get("style", "")))
    return is_round or bool(
        picture.parent and picture.parent.size < 60 and starts_with_label(outline.text_of(picture.parent))
    )


def is_picture_beside(picture: Node, outline: Outline) -> bool:
    """Above or below the body, a picture's name and size count as well."""
    element = picture.element
    names = f"{marks_of(element)} {marks_of(element.getparent())} {element.get('src', '')[-60:].rpartition('/')[2]}"
    is_drawing = element.get("src", "").endswith(".svg")
    is_small = is_drawing or 16 < (stated_size(element, "width") or _LEAST_BESIDE) < _LEAST_BESIDE
    is_thumbnail = picture.link is not None and opens_picture(picture.link.element)
    if picture.hidden and not any(map(_is_slide, islice(picture.lineage(), 5))):
        return False
    return is_content_picture(picture, outline) and (is_thumbnail or not (is_small or _ORNAMENT.search(names)))


def _is_slide(node: Node) -> bool:
    """Hidden, but beside a twin that is shown, or named as a part of a gallery."""
    shown = (sibling for sibling in (node.parent.children[:50] if node.parent else []) if not sibling.hidden)
    has_twin = any(other.tag == node.tag and other.end - other.start == node.end - node.start for other in shown)
    return (node.hidden and has_twin) or bool(_GALLERY.search(marks_of(node.element)))


def _leads_elsewhere(picture: Node, outline: Outline) -> bool:
    """An advertisement or another article's thumbnail is a link to some other page."""
    link = picture.link
    if link is None:
        return False
    if link.tag != "a":  # a card that a script opens has words; a picture that zooms has none, or a caption
        return link.size > 20 and not any(n.tag == "figure" or n.role is Role.MEDIA for n in outline.within(link))
    href: str = link.element.get("href", "")
    target = resolve(outline.page.base_url, href)
    if target is None or opens_picture(link.element) or re.search(r"attachment|/File:|galler|/photos?/", target):
        return False
    if href.startswith("#"):
        return href.startswith(("#/", "#!"))
    own = re.sub(r"\.\w{3,5}$|/$", "", outline.page.url)
    is_own_page = target.startswith(own) and len(own) > len(own.partition("//")[2].partition("/")[0]) + 12
    is_captioned = not link.size and any(_is_captioned(above) for above in islice(link.lineage(), _FRAME_DEPTH))
    return not (is_own_page and not link.size) and not is_captioned and "wp-image" not in marks_of(picture.element)


def _is_captioned(node: Node) -> bool:
    return (node.tag == "figure" or node.role is Role.MEDIA) and node.links < node.size / 2
