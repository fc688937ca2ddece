"""Who wrote the article."""

import re
from collections.abc import Iterator
from itertools import islice

from crawler.extract.article.labels import Labels
from crawler.extract.article.metadata import Metadata
from crawler.extract.article.outline import Node, Outline
from crawler.extract.authors import credited_in, split_authors
from crawler.extract.page import marks_of, words

_AUTHOR_TAGS = ("author", "article:author", "parsely-author", "sailthru.author", "dc.creator", "dcterms.creator", "byl")
_AUTHOR_MARK = re.compile(r"author(?!it|iz)|autor(?!e[fs])|auteur|by-?line|writer|creator|reporter|analyst")
_NOT_THE_NAME = re.compile(r"date|time|job|role|position|desc|bio|follow|social|mail|twitter|label|prefix|location")
_AUTHOR_PAGE = re.compile(r"/(?:authors?|autor(?:en|es)?|auteurs?|journalists?|contributors?|byline)/[^/]")
_NOT_NAMES = words(
    "by von par por author autor authors posted published updated follow folgen share email e-mail twitter more "
    "veröffentlicht unknown null undefined none n/a 作者 未知 佚名"
)
_PARTICLES = words("de del della der den di da do dos du la le van von zu bin al el y e of the v. ten ter")
_REPORTERS = re.compile(r"[(（][^()（）]{0,10}?(?:记者|記者|作者)[\s:：]*([\u3400-\u9fff 、]{2,30})[)）]")


def find_authors(outline: Outline, metadata: Metadata, labels: Labels) -> list[str]:
    """The first statement that names someone other than the site itself."""
    if scholars := metadata.tags("citation_author"):  # written "Family, Given", one to a tag
        return list(dict.fromkeys(" ".join(reversed(name.split(", ", 1))) for name in scholars))
    house: list[str] = []
    for texts in (metadata.stated("author"), *map(metadata.tags, _AUTHOR_TAGS)):
        names = _names(texts)
        is_address = len(texts) == 1 and bool(names) and metadata.is_site(names[0])  # "Daily Post, London, UK"
        if not is_address and (people := [name for name in names if not metadata.is_site(name)]):
            return people
        house = house or names[:1]
    for texts in _shown(outline, labels):
        names = [name for name in _names(texts) if _looks_like_name(name)]
        if names and (not house or " " in names[0] or len(names[0].encode()) >= 2 * len(names[0])):
            return names
    return house


def _names(texts: list[str]) -> list[str]:
    names = (name for text in texts for name in split_authors(text))
    return list(dict.fromkeys(name for name in names if _may_be_name(name)))


def _may_be_name(name: str) -> bool:
    is_other = name.casefold() in _NOT_NAMES or re.search(r"https?:|@|^\W*\d[\d\W]*$", name)
    return 1 < len(name) < 70 and not is_other


def _looks_like_name(name: str) -> bool:
    """Visible text is trusted less than metadata: a name is a few capitalised words, or one word of any kind."""
    parts = [part for part in name.split() if part not in _PARTICLES]
    if len(parts) == 1:
        return len(name.encode()) < 40 and not re.search(r"[:：。]", name)
    return 0 < len(parts) <= 5 and not any(part[0].islower() or part[0].isdigit() or ":" in part for part in parts)


def _shown(outline: Outline, labels: Labels) -> Iterator[list[str]]:
    for line in labels.above:
        yield from _in_line(line, outline)
    for paragraph in labels.paragraphs:
        yield _REPORTERS.findall(paragraph.own_text)[:1]
    for line in labels.below:
        yield from _in_line(line, outline)


def _in_line(line: Node, outline: Outline) -> Iterator[list[str]]:
    """Links to authors' pages first, then elements named for an author, then words such as "By"."""
    boxes = [above for above in islice(line.lineage(), 4) if above.size < 300 and _is_marked(above)]
    nodes = outline.within(boxes[-1] if boxes else line)
    yield [outline.text_of(node) for node in nodes if node.size and _links_to_author(node)]
    marked = [node for node in nodes if node.size and _is_marked(node)]
    innermost = [node for node in marked if not any(other is not node and node.holds(other) for other in marked)]
    named = [node for node in marked if "name" in marks_of(node.element) and node in innermost]
    yield [text for node in named or innermost for text in _texts_in(node, outline)]
    yield [credited_in(outline.text_of(line))]


def _texts_in(marked: Node, outline: Outline) -> list[str]:
    text = outline.text_of(marked)
    if credited := credited_in(text):
        return [credited]
    links = [outline.text_of(node) for node in outline.within(marked) if node.link is node and node.size]
    if names := [link for link in links if " " in link]:
        return names
    box = next(node for node in reversed(outline.within(marked)) if node.size == marked.size)
    is_row = len(box.children) > 1 and sum(child.size for child in box.children) == box.size and box.own_size
    return [outline.text_of(child) for child in box.children] if is_row else text.split("\n")[:1]


def _is_marked(node: Node) -> bool:
    marks = f"{marks_of(node.element)} {node.element.get('rel', '')}"
    return node.tag == "address" or (bool(_AUTHOR_MARK.search(marks)) and not _NOT_THE_NAME.search(marks))


def _links_to_author(node: Node) -> bool:
    return node.tag == "a" and (
        "author" in node.element.get("rel", "") or bool(_AUTHOR_PAGE.search(node.element.get("href", "")))
    )
