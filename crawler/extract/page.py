"""A document, parsed once. Readers share the tree and never change it."""

import re
from functools import cached_property
from typing import TypeAlias

from lxml import etree
from lxml.html import HtmlElement

from crawler.errors import OverLimit
from crawler.urls import resolve

Element: TypeAlias = HtmlElement
HIDDEN = "data-crawl-hidden"  # set by the browser on what it did not display
CLICKABLE = "data-crawl-clickable"  # and on what can be pressed without being a link

_NEVER_IN_HEAD = frozenset(("article", "aside", "figure", "footer", "header", "main", "nav", "section"))

# Without huge_tree, text nested past 256 levels is silently lost.
_PARSER = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True, collect_ids=False)
_PARSER.set_element_class_lookup(etree.ElementDefaultClassLookup(element=HtmlElement))


def decode_html(body: bytes, content_type: str = "") -> str:
    """Text as a browser would read these bytes."""
    from w3lib.encoding import html_to_unicode

    return html_to_unicode(content_type, body)[1]


def parse_html(html: str) -> Element:
    """The `html` element of any text, even an empty one."""
    # A browser reads on past the closing tags; libxml2 would put what follows outside the body, or lose it.
    data = html.removeprefix("\ufeff").encode(errors="replace").replace(b"</body>", b"").replace(b"</html>", b"")
    tree = etree.fromstring(data, _PARSER)
    if any("depth" in error.message for error in _PARSER.error_log.filter_from_fatals()):
        raise OverLimit("The page nests its elements more than 2,048 deep, so its text cannot be read whole.")
    return _with_body(tree) if tree is not None else etree.fromstring(b"<html><body>", _PARSER)


def _with_body(tree: Element) -> Element:
    """`<body>` may be left out, and libxml2 then keeps the elements that are new in HTML5 in the head."""
    strays = [element for element in tree.iterfind("head/*") if element.tag in _NEVER_IN_HEAD]
    if strays:
        body = tree.find("body")
        (etree.SubElement(tree, "body") if body is None else body)[0:0] = [strays[0], *strays[0].itersiblings()]
    return tree


def squeeze(text: str) -> str:
    return " ".join(text.split())


def words(names: str) -> frozenset[str]:
    """A set written as one string, which keeps long lists of tags and words readable."""
    return frozenset(names.split())


def marks_of(element: Element) -> str:
    """The names that the page's author gave to an element."""
    return f"{element.get('class', '')} {element.get('id', '')} {element.get('itemprop', '')}".lower()


def _paint_in(tree: Element) -> None:
    """An empty box that is declared a picture, and has one as its background, gets it as an `img`."""
    for box in tree.xpath("//*[@style][@role='img' or parent::figure][not(*)][contains(@style, 'url(')]"):
        if box.tag != "img" and (found := re.search(r"""background[^;]*?url\(\s*["']?([^"')]+)""", box.get("style"))):
            etree.SubElement(box, "img", src=found[1], alt=box.get("aria-label", ""))


class Page:
    def __init__(self, html: str, url: str) -> None:
        self.url = url
        self.tree = parse_html(html)
        if "background" in html:
            _paint_in(self.tree)

    @cached_property
    def base_url(self) -> str:
        """What relative links are resolved against."""
        href = next((base.get("href") for base in self.tree.iter("base") if base.get("href")), None)
        return (href and resolve(self.url, href)) or self.url
