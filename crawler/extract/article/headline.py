"""The article's title, and the element that shows it."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from crawler.extract.article.furniture import Role
from crawler.extract.article.metadata import Metadata
from crawler.extract.article.outline import Node, Outline
from crawler.extract.content import HEADINGS
from crawler.extract.page import marks_of, squeeze
from crawler.urls import resolve

_SEPARATOR = re.compile(r"(\s+(?:[-–—·•»«/>]|::|--)\s+|\s*[|｜ㅣ]\s*|(?<=[^\x00-ɏ])[-_–—]+|[-_]+(?=[^\x00-ɏ]))")
_TITLE_MARK = re.compile(r"title|headline|heading|titel|\b(?:tit|ttl|bt|hed)\b")
_LARGE_TYPE = re.compile(r"font-size:\s*[2-9]\dp[xt]")
_TOKEN = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")
_LONGEST = 450


@dataclass(frozen=True, slots=True)
class Headline:
    title: str | None
    node: Node | None


def find_headline(outline: Outline, metadata: Metadata) -> Headline:
    sites = {_key(name) for name in metadata.site_names()} | _host_names(outline.page.url)
    declared = [*metadata.stated("headline")[:1], *metadata.tags("og:title", "twitter:title", "articletitle")]
    titles = [bare for title in (*declared, metadata.title) if (bare := _without_site(title, sites))]
    claims = {_key(part): frozenset(_tokens(part)) for title in titles for part in (title, _longest_part(title))}
    scored = [(_score(node, outline, claims, sites), -node.start, node) for node in _candidates(outline, claims)]
    score, _, node = max(scored, default=(0, 0, None))
    if node is None or score < 1:
        return Headline(_longest_part(titles[0]) if titles else metadata.title or None, None)
    return Headline(_wording(outline.text_of(node), node, outline, claims), node)


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.replace("\xad", "").casefold())


def _key(text: str) -> str:
    return "".join(_tokens(text))


def _host_names(url: str) -> set[str]:
    labels = (urlsplit(url).hostname or "").removeprefix("www.").split(".")
    return {_key(name) for name in ("".join(labels), "".join(labels[-2:]), *labels[:-1])}


def _without_site(title: str, sites: set[str]) -> str:
    pieces = _SEPARATOR.split(title)
    while pieces and _key(pieces[-1]) in sites:
        del pieces[-2:]
    while pieces and _key(pieces[0]) in sites:
        del pieces[:2]
    return "".join(pieces)


def _longest_part(title: str) -> str:
    """Sections and the site's name are the short parts of a title."""
    return max(_SEPARATOR.split(title)[::2], key=len)


def _candidates(outline: Outline, claims: dict[str, frozenset[str]]) -> list[Node]:
    sizes = [len(claim.encode()) for claim in claims]
    least, most = min(sizes, default=0), max(sizes, default=0) * 1.5
    return [
        node
        for node in outline.nodes
        if 0 < node.size < _LONGEST
        and (node.tag in HEADINGS or (not node.link and (least <= node.own_size <= most or _looks_like_title(node))))
    ]


def _looks_like_title(node: Node) -> bool:
    return bool(_TITLE_MARK.search(marks_of(node.element)) or _LARGE_TYPE.search(node.element.get("style", "")))


def _score(node: Node, outline: Outline, claims: dict[str, frozenset[str]], sites: set[str]) -> float:
    """Agreement with the titles that the page declares counts most, then the kind of element, then its place."""
    tokens = _tokens(outline.text_of(node) if node.children else node.element.text or "")
    key, own = "".join(tokens), set(tokens)
    if not key:
        return 0
    likeness = max((len(own & claim) / len(own | claim) for claim in claims.values()), default=0)
    agreement = 4 if key in claims else 3.5 * likeness if likeness > 0.3 else 0
    kind = {"h1": 2.5, "h2": 1.1, "h3": 0.6}.get(node.tag, 0.3 * (node.tag in HEADINGS))
    if _looks_like_title(node):
        kind += 0.4 if node.tag in HEADINGS else 1.0 * (not claims or bool(agreement) or len(claims) == 1)
    if not agreement and not kind:
        return 0
    lineage = list(node.lineage())
    around = any(above.role >= Role.AROUND and above.size < outline.nodes[0].size / 2 for above in lineage)
    hidden = any(above.hidden for above in lineage)
    banner = key in sites or _leads_home(node, outline) or _in_masthead(lineage)
    return agreement + kind - 1.5 * around - hidden - (4.5 if banner else 0)


def _leads_home(node: Node, outline: Outline) -> bool:
    links = (inner.link.element.get("href") for inner in outline.within(node) if inner.link)
    targets = (urlsplit(resolve(outline.page.base_url, href) or "x") for href in links if href and href[0] != "#")
    return any(target.path == "/" and not target.query for target in targets)


def _in_masthead(lineage: list[Node]) -> bool:
    return any(re.search(r"\blogo\b|(?:site|blog)[-_]?(?:title|name|brand)", marks_of(n.element)) for n in lineage[:2])


def _wording(text: str, node: Node, outline: Outline, claims: dict[str, frozenset[str]]) -> str:
    """A heading may also hold a kicker, a badge or a permalink; then the part that the page declares is the title."""
    if _key(text) not in claims or len(node.children) > 1:
        parts = [outline.text_of(inner) for inner in outline.within(node)[1:] if inner.size > node.size / 2]
        text = next((part for part in (*parts, node.own_text) if _key(part) in claims), text)
    return squeeze(text).removesuffix("¶").strip()
