"""A body as text and Markdown, with its pictures and documents. Everything given is content; nothing is scored."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import TYPE_CHECKING

from lxml import etree

from crawler.extract.captions import caption_of
from crawler.extract.documents import DOCUMENT_TAGS, document_of
from crawler.extract.markdown import Writer, destination, escape
from crawler.extract.page import Element, parse_html, squeeze, words
from crawler.extract.pictures import PICTURE_TAGS, picture_of
from crawler.model import Attachment, Image
from crawler.urls import resolve

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

HEADINGS = words("h1 h2 h3 h4 h5 h6")
BLOCKS = HEADINGS | words(
    "address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption figure "
    "footer form header hgroup hr html legend li main menu nav ol p pre section summary table tbody td tfoot th "
    "thead tr ul"
)
UNREAD = words("script style template head title svg select textarea datalist video audio canvas map rt rp annotation")
_EMPHASIS = {"strong": "**", "b": "**", "em": "*", "i": "*", "del": "~~", "s": "~~"}
_WIDEST_SPAN = 20

Omitted = dict[Element, list[Element]]
_Closer = Callable[[], None] | None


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


def render(roots: Sequence[Element], base_url: str, omitted: Omitted | None = None) -> Content:
    """These parts of a document in turn. Of an element in `omitted`, only the parts listed for it are read."""
    renderer = _Renderer(base_url, dict(omitted or {}))
    for root in roots:
        renderer.find_pictures(root)
    for root in roots:
        renderer.walk(root)
        renderer.out.end_block()
    text, markdown = "\n\n".join(renderer.out.texts), "\n\n".join(renderer.out.markdowns)
    return Content(text, markdown, renderer.images, list(renderer.attachments.values()))


def is_data_table(table: Element) -> bool:
    """As opposed to one that lays the page out."""
    cells = list(table.iter("td", "th")) if table.find(".//table") is None else []
    rows = {cell.getparent() for cell in cells}
    return 1 < len(rows) < len(cells) and all(len(cell) < 8 and len(cell.text_content()) < 800 for cell in cells)


class _Renderer:
    """Walks without recursion, because old pages nest deeper than Python's stack."""

    def __init__(self, base_url: str, omitted: Omitted) -> None:
        self.base_url, self.omitted = base_url, omitted
        self.out = Writer()
        self.images: list[Image] = []
        self.attachments: dict[str, Attachment] = {}
        self._pictures: dict[Element, Image] = {}
        self._shown: set[str] = set()
        self._numbers: dict[Element, int] = {}
        self._rows: list[list[tuple[str, str]]] | None = None  # while inside a table of data

    def find_pictures(self, root: Element) -> None:
        """Done first, since a caption may come before its picture and is not part of the text."""
        for img in root.iter(*PICTURE_TAGS):
            if image := picture_of(img, self.base_url):
                caption = caption_of(img)
                image.caption, image.credit = caption.text, caption.credit
                for label in caption.elements:
                    self.omitted.setdefault(label, self._files_in(label))
                self._pictures[img] = image

    def _files_in(self, label: Element) -> list[Element]:
        parts = label.iter("a", *PICTURE_TAGS)
        return [part for part in parts if part.tag != "a" or document_of(part, self.base_url, part.text_content())]

    def walk(self, root: Element) -> None:
        closers: list[_Closer] = []
        walker = etree.iterwalk(root, events=("start", "end"))
        for event, element in walker:
            if event == "end":
                if closer := closers.pop():
                    closer()
                if element is not root and (tail := element.tail):
                    self.out.write(tail)
            elif self._take_whole(element):
                walker.skip_subtree()
                closers.append(None)
            else:
                closers.append(self._open(element))
                if text := element.text:
                    self.out.write(text)

    def _take_whole(self, element: Element) -> bool:
        """Deals with an element whose children are not walked, and says whether this is one."""
        tag = element.tag
        if element in self.omitted:
            self._add_remains(element)
        elif tag in PICTURE_TAGS or tag in ("noscript", "button"):
            for img in element.iter(*PICTURE_TAGS):
                if img not in self.omitted:
                    self._add_picture(img)
        elif tag in ("iframe", "object"):
            for viewer in element.iter(*DOCUMENT_TAGS):
                self._add_document(viewer)
        elif tag == "pre" and self._rows is None:
            self.out.end_block()
            self.out.add_code(_code_in(element))
        elif tag == "code" and not len(element) and element.text and "`" not in element.text:
            self.out.write_code(element.text)
        else:
            return tag in UNREAD
        return True

    def _add_remains(self, omitted: Element) -> None:
        if omitted.tag in BLOCKS:
            self._end_block()
        for part in self.omitted.pop(omitted):  # a part may be the element itself
            self.walk(part)
            self._end_block()

    def _open(self, element: Element) -> _Closer:
        """Starts an element, and gives what ends it."""
        tag = element.tag
        if tag in BLOCKS:
            return self._open_block(element) if self._rows is None else self._open_in_table(element)
        if tag == "a":
            return self._open_link(element)
        if mark := _EMPHASIS.get(tag):
            self.out.open_span()
            return partial(self.out.close_span, mark, mark)
        if tag == "br":
            self.out.break_line()
        elif tag == "embed":
            self._add_document(element)
        return None

    def _open_block(self, element: Element) -> _Closer:
        tag = element.tag
        self.out.end_block()
        if tag in HEADINGS:
            self.out.heading = "#" * int(tag[1]) + " "
            return self.out.end_heading
        if tag == "blockquote":
            self.out.indent("> ", "> ")
            return self.out.outdent
        if tag == "li":
            bullet = self._bullet(element.getparent())
            self.out.indent(bullet, " " * len(bullet))
            return self.out.outdent
        if tag == "table" and is_data_table(element):
            self._rows = [[]]
            return self._close_table
        return self.out.end_block

    def _bullet(self, holder: Element) -> str:
        if holder.tag != "ol":
            return "- "
        start = holder.get("start", "")
        number = self._numbers.get(holder, int(start) if start.isdecimal() and len(start) < 9 else 1)
        self._numbers[holder] = number + 1
        return f"{number}. "

    def _open_in_table(self, element: Element) -> _Closer:
        if element.tag == "caption":
            return self.out.end_block
        if element.tag in ("td", "th"):
            return partial(self._close_cell, element.get("colspan", ""))
        if element.tag == "tr" and self._rows:
            self._rows.append([])
        self._end_block()
        return self._end_block

    def _close_cell(self, colspan: str) -> None:
        span = min(int(colspan[:3]), _WIDEST_SPAN) if colspan.isdecimal() else 1
        if self._rows:
            self._rows[-1] += [self.out.take_cell(), *[("", "")] * (span - 1)]

    def _close_table(self) -> None:
        rows, self._rows = self._rows, None
        self.out.add_table(rows or [])

    def _end_block(self) -> None:
        if self._rows is None:
            self.out.end_block()
        else:
            self.out.write(" ")

    def _open_link(self, link: Element) -> _Closer:
        label = squeeze(link.text_content())
        if self._add_document(link, label or link.get("title", "")):
            self.out.count_as_label(label)
        href = link.get("href", "#")
        if not label or href.startswith("#") or not (url := resolve(self.base_url, href)):
            return None
        self.out.open_span()
        return partial(self.out.close_span, "[", "]" + destination(url))

    def _add_document(self, element: Element, label: str = "") -> bool:
        if attachment := document_of(element, self.base_url, label):
            self.attachments.setdefault(attachment.source_url, attachment)
        return attachment is not None

    def _add_picture(self, img: Element) -> None:
        image = self._pictures.get(img)
        if image is None or image.source_url in self._shown:
            return
        self._shown.update((image.source_url, *image.fallback_urls))
        self.images.append(image)
        self.out.write_markup(f"![{escape(image.alt)}]{destination(image.source_url)}")
        if image.caption:
            self.out.write_markup(f" *{escape(image.caption)}* ")


def _code_in(pre: Element) -> str:
    parts = []
    for event, element in etree.iterwalk(pre, events=("start", "end")):
        if event == "start":
            parts.append("\n" if element.tag == "br" else "" if element.tag == "button" else element.text or "")
        elif element is not pre:
            parts.append(element.tail or "\n" * (element.tag == "div"))
    return "".join(parts)
