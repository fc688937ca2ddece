"""Puts an item's body, pictures and files together from a recipe's content parts."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from itertools import groupby

from crawler.adapters.calls import build_requests, elements, escape_for_url
from crawler.adapters.expressions import Scope, as_list, as_text, evaluate, fill, search, with_element
from crawler.adapters.functions import containers
from crawler.adapters.recipe import TEXT_KINDS, Call, PageRecipe, Part
from crawler.adapters.routes import match_route
from crawler.extract.content import Content, read_html, read_markdown
from crawler.extract.markdown import destination
from crawler.extract.markdown import escape as escape_markdown
from crawler.model import Attachment, Capture, Download, Image, Json, Record
from crawler.urls import resolve, site_of

_BLOCK_TAG = re.compile(r"<(p|div|br|h\d|ul|ol|table|figure|section|blockquote|pre)\b", re.IGNORECASE)
_MARKDOWN_PICTURE = re.compile(r"(!\[(?:\\.|[^\]\\])*\])\(([^\s()]+)\)")
_MARKDOWN_LINK = re.compile(r"\]\((https?://[^\s()]+)\)")
_LABEL = 25  # anything as short as this may well come twice


@dataclass
class Body:
    texts: list[str] = field(default_factory=list)
    blocks: list[str] = field(default_factory=list)
    images: list[Image] = field(default_factory=list)
    attachments: list[Attachment] = field(default_factory=list)
    originals: dict[str, str] = field(default_factory=dict)  # a picture as shown -> at full size
    runs: set[int] = field(default_factory=set)  # where in `images` each part's pictures begin
    _writers: dict[str, int] = field(default_factory=dict)  # paragraph -> the part that gave it

    def add(self, content: Content | Record, part: Part) -> None:
        """What another part has said is not said again: a teaser and the whole text may stand side by side."""
        lines = content.text.split("\n\n")
        repeats = {
            line for line in lines if len(line) > _LABEL and self._writers.setdefault(line, id(part)) != id(part)
        }
        self.texts += [line for line in lines if line and line not in repeats]
        is_all_said = bool(repeats) and len(repeats) == len(lines) and not content.images
        blocks = (
            [block for block in content.markdown.split("\n\n") if block not in repeats]
            if repeats
            else [content.markdown]
        )
        self.blocks += [] if is_all_said else blocks
        self.images += [image.model_copy() for image in content.images]
        self.attachments += [attachment.model_copy() for attachment in content.attachments]

    def drop_teasers(self) -> None:
        """One part's opening words, cut short, where another part has them in full."""
        if len(set(self._writers.values())) > 1:
            starts = {line: line.rstrip(".… ") for line in self.texts[:1] if line in self._writers}
            teasers = {
                line
                for line, start in starts.items()
                for other, part in self._writers.items()
                if part != self._writers[line] and other.startswith(start)
            }
            self.texts, self.blocks = (
                [each for each in kept if each not in teasers] for kept in (self.texts, self.blocks)
            )


def plain(value: Json) -> str:
    """One line of text from a value that may hold markup or entities."""
    text = as_text(value)
    if re.search(r"</\w|<br\b|<meta\b|&#?\w+;", text):
        text = read_html(text, "").text
    return " ".join(text.split())


def read_text(kind: str, value: Json, base_url: str) -> Content:
    text = as_text(value)
    if kind == "markdown":
        return read_markdown(text, base_url)
    if kind == "heading":
        return read_html(f"<h2>{escape(plain(text))}</h2>", base_url)
    if kind == "text" or not _BLOCK_TAG.search(text):
        lines = (escape(text) if kind == "text" else text).splitlines()
        text = "".join(f"<p>{line}</p>" for line in lines)
    return read_html(text, base_url)


def urls(expression: str, scope: Scope, base_url: str) -> list[str]:
    values = fill(expression, scope, escape_for_url) if "{{" in expression else as_list(evaluate(expression, scope))
    return [url for value in values if isinstance(value, str) and (url := resolve(base_url, value))]


def _label(expression: str, scope: Scope, n: int) -> str:
    values = as_list(evaluate(expression, scope))
    return plain(values[n]) if n < len(values) else ""


def array_of(part: Part) -> str:
    return re.split(r"\[[?*\]]", part.each)[0].rstrip(" |")


def _in_order(parts: list[Part], scope: Scope) -> Iterator[tuple[Part, Scope]]:
    """Each part with each of its elements. Neighbours that draw on one array come out in that array's order."""
    for array, neighbours in groupby(parts, array_of):
        group = list(neighbours)
        if not array:
            yield from ((part, scope) for part in group)
            continue
        found = [(part, element) for part in group for element in elements(part.each, scope)]
        if len(group) > 1 and "(" not in array:
            position = {id(node): n for n, node in enumerate(containers(search(array, scope)))}
            found.sort(key=lambda pair: position.get(id(pair[1]), 0))
        yield from ((part, with_element(scope, "it", element)) for part, element in found)


def _add_images(body: Body, part: Part, scope: Scope, base_url: str) -> None:
    found = urls(part.image, scope, base_url)
    shown = urls(part.shown, scope, base_url)
    for n, url in enumerate(found):
        sizes = shown if len(found) == 1 else shown[n : n + 1]
        body.originals.update(dict.fromkeys(sizes, url))
        alt, caption, credit = (_label(expression, scope, n) for expression in (part.alt, part.caption, part.credit))
        body.images.append(Image(source_url=url, alt=alt, caption=caption, credit=credit or None, fallback_urls=sizes))
        body.blocks.append(f"![{escape_markdown(alt)}]{destination(url)}")


def _add_files(body: Body, part: Part, scope: Scope, base_url: str) -> None:
    if isinstance(part.file, Call):
        requests = build_requests(part.file, scope, base_url)
        files = [Attachment(source_url=request.url, download=Download(request)) for request in requests]
    else:
        files = [Attachment(source_url=url) for url in urls(part.file, scope, base_url)]
    for n, file in enumerate(files):
        file.filename = _label(part.name, scope, n) or None
    body.attachments += files


def _merged_images(body: Body, rewrites: dict[str, str]) -> list[Image]:
    """Each picture once and at full size. One that the article shows stays where the article has it."""
    merged: list[Image] = []
    by_url: dict[str, Image] = {}
    position = 0
    uses = Counter(size for image in body.images for size in image.fallback_urls)  # a placeholder has many
    for n, image in enumerate(body.images):
        shown = [image.source_url, *image.fallback_urls]
        url = next((body.originals[size] for size in shown if size in body.originals), image.source_url)
        for pattern, replacement in rewrites.items():
            url = re.sub(pattern, replacement, url)
        position = len(merged) if n in body.runs else position
        smaller = (by_url[size] for size in image.fallback_urls if size in by_url and uses[size] == 1)
        if known := by_url.get(url) or next((each for each in smaller if each.source_url in shown), None):
            # Another size of a picture that is there already says nothing about which is larger.
            url = url if url in body.originals.values() or url not in by_url else known.source_url
            by_url[url] = known
            known.alt, known.caption = known.alt or image.alt, known.caption or image.caption
            known.credit = known.credit or image.credit
            # The slides that a carousel never showed belong right after the one that it did.
            position = next(index for index, other in enumerate(merged, 1) if other is known)
        else:
            by_url[url] = known = image
            merged.insert(position, image)
            position += 1
        known.fallback_urls = [size for size in dict.fromkeys(known.fallback_urls + shown) if size != url]
        known.source_url, known.own_page = url, known.own_page if url == shown[0] else None
        by_url |= {size: known for size in known.fallback_urls if size not in by_url and uses[size] <= 1}
    return merged


def fill_content(record: Record, page: PageRecipe, scope: Scope, capture: Capture, generic: Record | None) -> None:
    body, previous = Body(), None
    for part, inner in _in_order(page.content or [Part(builtin="article")], scope):
        if part is not previous:
            body.runs.add(len(body.images))
            previous = part
        if part.image:
            _add_images(body, part, inner, capture.url)
        elif part.file:
            _add_files(body, part, inner, capture.url)
        elif part.builtin == "downloads":
            body.attachments += [
                Attachment(source_url=d.request.url, filename=d.filename, download=d) for d in capture.downloads
            ]
        elif part.builtin and generic:
            body.add(generic, part)
        for kind in TEXT_KINDS:
            for value in as_list(evaluate(getattr(part, kind), inner)):
                if not isinstance(value, dict):  # an array may mix paragraphs with other things
                    body.add(read_text(kind, value, capture.url), part)
    body.drop_teasers()
    record.text = "\n\n".join(body.texts)
    record.images = _merged_images(body, page.originals)
    record.markdown = _markdown(body.blocks, record.images)
    files = {(file.source_url, file.download and file.download.request.body): file for file in body.attachments}
    record.attachments = list(files.values())
    add_linked_documents(record, page.documents)


def own_links(record: Record) -> list[str]:
    """The body's links to its own site, apart from those that are known to be its files."""
    links = _MARKDOWN_LINK.findall(record.markdown) if "](" in record.markdown else []
    files = {url for asset in (*record.images, *record.attachments) for url in (asset.source_url, *asset.fallback_urls)}
    site = site_of(record.url)
    return [link for link in dict.fromkeys(links + record.links) if link not in files and site_of(link) == site]


def add_linked_documents(record: Record, routes: list[str]) -> None:
    for link in own_links(record) if routes else ():
        if any(match_route(route, link) is not None for route in routes):
            record.attachments.append(Attachment(source_url=link))


def _markdown(blocks: list[str], images: list[Image]) -> str:
    """The blocks, with each picture once and at full size."""
    originals = {size: image.source_url for image in images for size in image.fallback_urls}
    written: set[str] = set()

    def picture(found: re.Match[str]) -> str:
        url = originals.get(found[2], found[2])
        is_repeat = url in written
        written.add(url)
        return "" if is_repeat else found[0] if url == found[2] else found[1] + destination(url)

    return "\n\n".join(filter(None, (_MARKDOWN_PICTURE.sub(picture, block) for block in blocks)))
