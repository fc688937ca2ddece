"""The ways in which a list continues: further pages, controls that load more, and years or tabs."""

import re
from dataclasses import dataclass

from crawler.extract.page import HIDDEN, Page
from crawler.extract.survey.links import Link, distinct, split_key
from crawler.extract.survey.outline import Node, Outline
from crawler.extract.survey.words import EARLIER, LAST, MORE, NEXT, NEXT_ARROW
from crawler.urls import clean_url, resolve, url_key

PAGED_ADDRESS = re.compile(
    r"(?:/(?:page|seite|pagina|strona)[/_-]?\d+|/p/\d{1,3}|/(?:index|list|default)(?:[_-]\d+)+)(?:/|\.\w+)?(?:$|\?)"
    r"|[?&](?:\w*page\w*|pg|pn|offset|start|skip|cursor|after|before|seite|updated-max)=",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"(?:page |seite |第)?[\[(]?(\d{1,4})[\])]?(?: ?[页頁])?", re.IGNORECASE)
_PERIOD = re.compile(r"(?:[^\W\d]{2,10}\.? ?)?(?:19|20)\d\d(?:[/–-]\d{2,4}|年度?(?:\d\d?月)?)?(?: ?\(\d+\))?")
_NEXT_NAME = re.compile(r"(?<![a-z])(?:next|older)", re.IGNORECASE)
_MORE_NAME = re.compile(r"load[-_]?more|infinite[-_]?scroll", re.IGNORECASE)
_SLIDER = re.compile(r"carousel|slide|swiper|slick|gallery|lightbox|calendar|owl-", re.IGNORECASE)
_TABS = re.compile(r"(?<![a-z])(?:tabs?|tablist|filters?|years?|pills|sub-?nav)(?![a-z])", re.IGNORECASE)


@dataclass(slots=True)
class Paging:
    further: list[str]
    earlier: list[str]
    keys: set[str]  # of both
    is_paged: bool  # beyond doubt, since "next" alone may as well lead to the next article


def find_paging(page: Page, outline: Outline, links: list[Link]) -> Paging:
    host = split_key(url_key(page.url))[0]
    near = [link for link in links if link.role == "page" and len(link.label) < 40 and link.key.startswith(host + "/")]
    declared = [
        clean_url(url)
        for element in page.tree.iter("link")
        if "next" in element.get("rel", "").lower().split() and (url := resolve(page.base_url, element.get("href", "")))
    ]
    before, after = _numbered(outline, near)
    forward = [link for link in near if _says_next(link.node, link.label) or _loads_more(link)]
    worded = [link.url for link in forward if not NEXT_ARROW.fullmatch(link.label)]
    arrows = [link.url for link in forward]  # after the numbers, since a bare » may mean the last page
    last = [link.url for link in near if LAST.fullmatch(link.label)]
    if before or after or PAGED_ADDRESS.search(page.url):  # documentation themes declare the next chapter here
        declared = [url for url in declared if url in after or PAGED_ADDRESS.search(url)]
    further = distinct([*declared, *worded, *after, *arrows, *last], [page.url, *before])
    earlier = distinct([*before, *(link.url for link in near if EARLIER.fullmatch(link.label))], further)
    is_paged = bool(before or after) or any(PAGED_ADDRESS.search(url) for url in (page.url, *further, *earlier))
    return Paging(further, earlier, set(map(url_key, further + earlier)), is_paged)


def _loads_more(link: Link) -> bool:
    """Judged by its address too, because "More" also leads from a home page to a section."""
    return bool(MORE.fullmatch(link.label) and PAGED_ADDRESS.search(link.url) and "/list" not in link.url)


def _says_next(node: Node, label: str) -> bool:
    get = node.element.get
    described = [label, get("aria-label", ""), get("title", ""), get("value", "") if node.tag == "input" else ""]
    described += [child.element.get("alt", "") for child in node.children[:1]]
    if not (
        "next" in get("rel", "").lower().split()
        or any(text and NEXT.fullmatch(text) for text in described)
        or NEXT_ARROW.fullmatch(label)
        or (len(label) < 15 and any(_NEXT_NAME.search(near.names) for near in node.lineage(1)))
    ):
        return False
    slides = re.search("picture|image|photo|slide", " ".join(described), re.IGNORECASE)
    return not slides and not any(near.tag == "figure" or _SLIDER.search(near.names) for near in node.lineage(2))


def _page_number(text: str) -> int | None:
    number = _NUMBER.fullmatch(text) if len(text) < 12 else None
    return int(number[1]) if number and not 1900 <= int(number[1]) <= 2100 else None


def _numbered(outline: Outline, links: list[Link]) -> tuple[list[str], list[str]]:
    """The pages of a row of numbers that come before and after the one shown."""
    pagers: dict[Node, dict[int, str]] = {}
    for link in links:
        if (number := _page_number(link.label)) is not None:
            row = next(
                (node for node in link.node.lineage(4) if node.end - node.start > link.node.end - link.node.start), None
            )
            if row and not any("calendar" in node.names.lower() for node in row.lineage(4)):
                pagers.setdefault(row, {})[number] = link.url
    for row, pages in pagers.items():
        texts = outline.texts[max(row.start, row.end - 200) : row.end]
        unlinked = [number for number in map(_page_number, texts) if number is not None and number not in pages]
        current = next((number for number in unlinked if number - 1 in pages or number + 1 in pages), None)
        if current is None and not (2 in pages and (1 in pages or 3 in pages)):
            continue
        ordered = sorted(pages.items())
        shown = current or _marked_current(outline, row)
        return [url for n, url in ordered if n <= shown], [url for n, url in ordered if n > shown]
    return [], []


def _marked_current(outline: Outline, row: Node) -> int:
    for node in outline.within(row):
        if node.element.get("aria-current") or re.search(r"\b(?:active|current|selected|on)\b", node.names):
            return _page_number(outline.label(node)) or 1
    return 1


def has_more_control(outline: Outline) -> bool:
    """Whether something that is not a plain link offers the rest of a list."""
    numbers = set()
    for node in outline.pressables:
        get, label = node.element.get, outline.label(node) or node.element.get("value", "")
        href = get("href", "#").strip().lower()
        is_plain_link = href not in ("", "#", "#!") and not href.startswith("javascript:")
        if is_plain_link or node.tag == "option" or len(label) > 40 or _is_off(node):
            continue
        offers_more = MORE.fullmatch(label) and not (node.furniture and len(label) <= len("more"))  # a menu's "More"
        if offers_more or _MORE_NAME.search(node.names) or _says_next(node, label):
            return True
        numbers.add(_page_number(label))
    return 2 in numbers and bool({1, 3} & numbers)


def _is_off(node: Node) -> bool:
    get = node.element.get
    if get("disabled") is not None or get(HIDDEN) is not None or get("aria-disabled") == "true":
        return True
    return any(re.search(r"disabled(?!:)", near.names) for near in node.lineage(1))


def subsections_of(page: Page, links: list[Link], taken: list[str]) -> list[str]:
    """Years, and tabs or filters that stay under this list's address."""
    host, path, _ = split_key(url_key(page.url))
    stem = re.sub(r"(?:/(?:page/\d+|(?:19|20)\d\d|index[\w-]*))*(?:\.\w+)?/?$", "", path[:500])

    def narrows(link: Link) -> bool:
        link_host, link_path, _ = split_key(link.key)
        if link_host != host or len(link.label) > 40:
            return False
        under = link_path.startswith(stem + "/") or link_path in (path, stem)
        if _PERIOD.fullmatch(link.label):
            return under or not link.node.furniture
        if link_path == path and not link.node.furniture:
            return True
        in_tabs = any(_TABS.search(f"{node.names} {node.element.get('role')}") for node in link.node.lineage(3))
        return under and (in_tabs or link.node.tag == "option")

    return distinct((link.url for link in links if link.role == "page" and narrows(link)), [page.url, *taken])
