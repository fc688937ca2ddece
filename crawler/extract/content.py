"""A body as text and Markdown, with its pictures and documents. Everything given is content; nothing is scored."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING

from crawler.extract.documents import document_of
from crawler.extract.page import Element, parse_html, squeeze
from crawler.extract.pictures import picture_of
from crawler.model import Attachment, Image

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_SKIP = frozenset(["script", "style", "template", "head", "title", "svg", "button", "select", "textarea"])
_BLOCKS = frozenset(["p", "div", "section", "article", "li", "tr", "h1", "h2", "h3", "h4", "h5", "h6", "figure", "blockquote", "pre", "br"])


@dataclass(slots=True)
class Content:
    text: str = ""
    markdown: str = ""
    images: list[Image] = field(default_factory=list)
    attachments: list[Attachment] = field(default_factory=list)


def read_html(fragment: str, base_url: str) -> Content:
    return render([parse_html(f"<body>{fragment}")], base_url)


def read_markdown(text: str, base_url: str) -> Content:
    return read_html(_markdown_parser().render(text), base_url)


@cache
def _markdown_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt().enable(["table", "strikethrough"])


def render(roots: Iterable[Element], base_url: str, skip: Container[Element] = ()) -> Content:
    content, parts = Content(), []

    def walk(element: Element) -> None:
        tag = element.tag
        if tag in _SKIP or tag == "figcaption" or element in skip:
            return
        if tag == "img" and (image := picture_of(element, base_url)):
            content.images.append(image)
        if tag in ("a", "iframe", "embed", "object") and (file := document_of(element, base_url, element.text or "")):
            content.attachments.append(file)
            if element.get("download") is not None:
                return
        parts.extend(("\0" * (tag in _BLOCKS), element.text or ""))
        for child in element:
            walk(child)
            parts.append(child.tail or "")
        parts.append("\0" * (tag in _BLOCKS))

    for root in roots:
        walk(root)
    content.text = content.markdown = "\n\n".join(filter(None, map(squeeze, "".join(parts).split("\0"))))
    return content
