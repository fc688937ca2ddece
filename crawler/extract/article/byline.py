"""Who wrote the article."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, takewhile

from crawler.extract.article.files import is_caption
from crawler.extract.article.furniture import Role
from crawler.extract.article.labels import Labels
from crawler.extract.article.metadata import Metadata, key_of
from crawler.extract.article.outline import Node, Outline
from crawler.extract.article.phrases import AUTHOR_FIELD, PUBLISHING
from crawler.extract.authors import credited_in, split_authors
from crawler.extract.page import marks_of, words

_AUTHOR_TAGS = (
    "author", "authors", "article:author", "og:article:author", "parsely-author", "sailthru.author",
    "cxenseparse:author", "dc.creator", "dcterms.creator", "dc.author", "byl",
)  # fmt: skip
_AUTHOR_MARK = re.compile(r"author(?!it|iz)|autor(?!e[fs])|auteur|by-?line|writer|creator|contributor|reporter|analyst")
_NAME_MARK = re.compile(r"author\S*name|(?:^|\s)author(?:$|\s)")
_NOT_THE_NAME = re.compile(r"date|time|job|role|position|desc|bio|follow|social|mail|twitter|label|prefix|location")
_AUTHOR_PAGE = re.compile(
    r"/(?:authors?|autor(?:en|es|e|in)?|auteurs?|journalists?|contributors?|writers?|columnists?|reporters?|byline|by)"
    r"/[^/]|[?&]author="
)
_NOT_NAMES = words(
    "by von par por author autor authors posted published updated follow folgen share email e-mail twitter more "
    "veröffentlicht quelle source home startseite about über unknown null undefined none n/a 作者 未知 佚名"
)
_PARTICLES = words("de del della der den di da do dos du la le van von zu bin al el y e of the v. ten ter")
_AFTER_NAME = words("in for with on at mit für am um unter avec pour con para")
_BY = re.compile(r" (?:by|von|par|por) (.+?)(?:\. [A-Z]\w+ [a-z]|\.?$)", re.M)
_COMPANY = re.compile(r"\b(?:GmbH|AG|e\. ?V|Inc|Ltd|LLC)\b|^\S+\.(?:com|org|net|[a-z]{2})$|公司$")
_SIGNATURE = re.compile(r"(?:authors?|autor(?:in|en)?|auteur|text|作者)\s*[:：]\s*\S", re.I)
_REPORTERS = re.compile(r"[(（][^()（）]{0,10}?(?:记者|記者|作者)[\s:：]*([\u3400-\u9fff 、]{2,30})[)）]")


def find_authors(outline: Outline, metadata: Metadata, labels: Labels) -> list[str]:
    """The first statement that names someone other than the site itself."""
    if scholars := metadata.tags("citation_author"):  # written "Family, Given", one to a tag
        return list(dict.fromkeys(" ".join(reversed(name.split(", ", 1))) for name in scholars))
    people, house = _declared([metadata.stated("author")], metadata)
    if people:
        return people
    # A meta tag often names the site's owner or its maker, so a byline by the headline comes first.
    tagged, owner = _declared(map(metadata.tags, _AUTHOR_TAGS), metadata)
    house = house or owner
    above = (texts for line in labels.above for texts in _in_line(line, outline))
    signed = (_REPORTERS.findall(paragraph.own_text)[:1] for paragraph in labels.paragraphs)
    below = (texts for line in labels.below for texts in _in_line(line, outline))
    shown = _shown(chain(above, signed), in_full=bool(tagged or house))
    if shown and key_of(shown[0]) not in map(key_of, tagged[: len(tagged) >= len(shown)]):
        return shown
    return tagged or _shown(chain(below, _elsewhere(outline)), in_full=bool(house)) or house


def _declared(statements: Iterable[list[str]], metadata: Metadata) -> tuple[list[str], list[str]]:
    """The people in the first statement that names any, and else the site or company that signs."""
    house: list[str] = []
    for texts in statements:
        names = _names(texts)
        people = [name for name in names if not (metadata.is_site(name) or _COMPANY.search(name))]
        if people and (len(texts) > 1 or people[0] == names[0]):  # not the places in "Daily Post, London, UK"
            return people, []
        house = house or names[:1]
    return [], house


def _shown(statements: Iterable[list[str]], *, in_full: bool) -> list[str]:
    """To overrule what the page declares, a byline must give a name in full."""
    for texts in statements:
        names = _people([name for written in _names(texts) if (name := _name_in(written))])
        if names and (not in_full or " " in names[0] or len(names[0].encode()) >= 2 * len(names[0])):
            return names
    return []


def _names(texts: list[str]) -> list[str]:
    names = (name for text in texts for name in split_authors(text))
    return list(dict.fromkeys(name for name in names if _may_be_name(name)))


def _may_be_name(name: str) -> bool:
    is_other = name.casefold() in _NOT_NAMES or re.search(r"https?:|@|\d{5}|^[-{%\[]|^[\d\W]*$", name)
    return 1 < len(name) < 70 and not is_other


def _name_in(text: str) -> str | None:
    """Visible text is trusted less than metadata: a name is one word of any kind, or a few that are capitalised."""
    parts = text.split()
    if len(parts) == 1:
        return text if len(text.encode()) < 40 and not re.search(r"[:：。]", text) else None
    name = list(takewhile(lambda part: part in _PARTICLES or _is_capitalised(part), parts))
    while name and name[-1] in _PARTICLES:
        name.pop()
    is_cut = len(name) < len(parts)
    is_whole = not is_cut or parts[len(name)] in _AFTER_NAME
    return " ".join(name) if is_whole and 0 < len(name) <= 5 and name[0].casefold() not in _NOT_NAMES else None


def _is_capitalised(word: str) -> bool:
    return word[0].isalpha() and ":" not in word and (not word[0].islower() or not word.islower())


def _people(names: list[str]) -> list[str]:
    """After a full name, a single word is a place or an employer, unless it is an agency's initials."""
    return [name for n, name in enumerate(names) if not n or " " in name or " " not in names[0] or not name.istitle()]


def _in_line(line: Node, outline: Outline) -> Iterator[list[str]]:
    """Links to authors' pages first, then elements named for an author, then words such as "By"."""
    boxes = [above for above in islice(line.lineage(), 4) if above.size < 300 and _is_marked(above)]
    nodes = outline.within(boxes[-1] if boxes else line)
    yield [outline.text_of(node) for node in nodes if node.size and _links_to_author(node)]
    marked = [node for node in nodes if node.size and _is_marked(node)]
    innermost = [node for node in marked if not any(other is not node and node.holds(other) for other in marked)]
    named = [node for node in marked if "name" in marks_of(node.element) and node in innermost]
    yield [text for node in named or innermost for text in _texts_in(node, outline)]
    text = outline.text_of(line)
    yield [credited_in(text)]
    if AUTHOR_FIELD.fullmatch(text) and line.parent:  # the value is in the next cell
        yield [outline.text_of(cell) for cell in line.parent.children if cell.start > line.end and cell.size][:1]
    if PUBLISHING.search(text):
        yield _BY.findall(text)[:1]
    if " " in text and _has_portrait(line, text, outline):
        yield [text]


def _elsewhere(outline: Outline) -> Iterator[list[str]]:
    """Anywhere on the page, a line that opens with "Author:", or a name marked as one, counts if it is the only one."""
    nodes = list(outline.without(0, len(outline.nodes) - 1, lambda node: node.role is Role.FOREIGN))
    linked = {outline.text_of(node) for node in nodes if node.size and _links_to_author(node)}
    signed = {node.own_text for node in nodes if 0 < node.own_size < 200 and _SIGNATURE.match(node.own_text)}
    named = {
        outline.text_of(node) for node in nodes if 0 < node.size < 60 and _NAME_MARK.search(marks_of(node.element))
    }
    yield from ([*texts] for texts in (signed, linked, named) if len(texts) == 1)


def _has_portrait(line: Node, text: str, outline: Outline) -> bool:
    """A picture beside a short line, and described by the same words, shows the person named."""
    box = [above for above in islice(line.lineage(), 5) if above.size < 150][-1:]
    pictures = [node for near in box for node in outline.within(near) if node.tag == "img"]
    return (
        len(text) < 40
        and not text.isupper()
        and any(text == node.element.get("alt") and not is_caption(line) for node in pictures)
    )


def _texts_in(marked: Node, outline: Outline) -> list[str]:
    text = outline.text_of(marked)
    if credited := credited_in(text):
        return [credited]
    links = [outline.text_of(node) for node in outline.within(marked) if node.link is node and node.size]
    if names := [link for link in links if " " in link]:
        return names
    box = next(node for node in reversed(outline.within(marked)) if node.size == marked.size)
    is_row = len(box.children) > 1 and all(" " in outline.text_of(child) for child in box.children)
    is_row = is_row and not (box.element.text or "").strip() and box.own_size > 0
    return [outline.text_of(child) for child in box.children] if is_row else text.split("\n")[:1]


def _is_marked(node: Node) -> bool:
    marks = f"{marks_of(node.element)} {node.element.get('rel', '')} {node.element.get('data-testid', '')}"
    names = [name for name in marks.split() if _AUTHOR_MARK.search(name)]
    return node.tag == "address" or (bool(names) and not any(map(_NOT_THE_NAME.search, names)))


def _links_to_author(node: Node) -> bool:
    return node.tag == "a" and (
        "author" in node.element.get("rel", "") or bool(_AUTHOR_PAGE.search(node.element.get("href", "")))
    )
