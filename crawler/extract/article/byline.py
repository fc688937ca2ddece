"""Who wrote the article."""

import re
from collections.abc import Iterator

from crawler.extract.article.metadata import Metadata
from crawler.extract.article.outline import Node, Outline
from crawler.extract.authors import credited_in, split_authors
from crawler.extract.page import marks_of

_AUTHOR_TAGS = (
    "citation_author",
    "author",
    "article:author",
    "parsely-author",
    "sailthru.author",
    "dc.creator",
    "dcterms.creator",
    "byl",
)
_AUTHOR_MARK = re.compile(r"author|autor|auteur|byline|writer|creator|reporter|analyst")


def find_authors(outline: Outline, metadata: Metadata, labels: list[Node]) -> list[str]:
    sites = {name.casefold() for name in metadata.site_names()}
    house: list[str] = []
    for texts in _statements(outline, metadata, labels):
        names = list(dict.fromkeys(name for text in texts for name in split_authors(text) if _is_name(name)))
        if people := [name for name in names if name.casefold() not in sites]:
            return people
        house = house or names
    return house


def _statements(outline: Outline, metadata: Metadata, labels: list[Node]) -> Iterator[list[str]]:
    yield metadata.stated("author")
    for name in _AUTHOR_TAGS:
        yield metadata.tags(name)
    for label in labels:
        marked = [node for node in outline.within(label) if node.size and _is_marked(node)]
        yield [outline.text_of(node) for node in marked if not any(node.holds(o) and o is not node for o in marked)]
        yield [credited_in(outline.text_of(label))]


def _is_marked(node: Node) -> bool:
    element = node.element
    return bool(
        _AUTHOR_MARK.search(f"{marks_of(element)} {element.get('rel', '')}")
        or re.search(r"/(?:authors?|autor(?:en)?)/.", element.get("href", ""))
    )


def _is_name(name: str) -> bool:
    return 1 < len(name) < 60 and name.count(" ") < 6 and not re.search(r"https?:|www\.|@|\d{3}", name)
