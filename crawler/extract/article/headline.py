"""The article's title, and the element that shows it."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from crawler.extract.article.furniture import Role
from crawler.extract.article.metadata import Metadata, key_of, tokens_of
from crawler.extract.article.outline import Node, Outline
from crawler.extract.content import HEADINGS
from crawler.extract.page import marks_of, squeeze
from crawler.urls import resolve

_SEPARATOR = re.compile(
    r"(\s+(?:[-–—·•»«/>]|::|--)\s+|\s*[|｜ㅣ]\s*|(?<=[\u3000-\ud7a3！？）”])[-_–]+|[-_]+(?=[\u3000-\ud7a3]))"
)
_TITLE_MARK = re.compile(r"title|headline|heading|titel|\b(?:tit|ttl|bt|hed)\b")
_MASTHEAD = re.compile(r"\blogo\b|(?:site|blog)[-_]?(?:title|name|brand)")
_LARGE_TYPE = re.compile(r"font-size:\s*[2-9]\dp[xt]")
_GAPS = re.compile(r"[ :]")
_RANKS = {"h1": 2.5, "h2": 1.1, "h3": 0.6, "h4": 0.3, "h5": 0.3, "h6": 0.3}
_LONGEST = 450


@dataclass(frozen=True, slots=True)
class Headline:
    title: str | None
    node: Node | None


def find_headline(outline: Outline, metadata: Metadata) -> Headline:
    return _Finder(outline, metadata).find()


class _Finder:
    def __init__(self, outline: Outline, metadata: Metadata) -> None:
        self.outline, self.metadata = outline, metadata
        declared = [*metadata.stated("headline")[:1], *metadata.tags("og:title", "twitter:title", "articletitle")]
        self.declared = [bare for title in declared if (bare := self._without_site(title))]
        self.titles = [*self.declared, *filter(None, [self._without_site(metadata.title)])]
        forms = (form for title in self.titles for form in (title, _longest_part(title)))
        self.claims = {key_of(form): set(tokens_of(form)) for form in forms if key_of(form)}

    def find(self) -> Headline:
        scored = [(self._score(node), -node.start, node) for node in self._candidates()]
        score, _, node = max(scored, default=(0, 0, None))
        if node is not None and score >= 1:
            shown = self._wording(node)
            is_trimmed = key_of(shown) != key_of(self.outline.text_of(node))  # to a title that the page declares
            return Headline(shown if is_trimmed else self._stated_instead(shown) or shown, node)
        return Headline(_longest_part(self.titles[0]) if self.titles else None, None)

    def _stated_instead(self, shown: str) -> str | None:
        """JSON-LD's headline is the publisher's own wording, where the page shows a variant that fits its layout.

        It does not count when it is the shown one cut short or with a suffix, or when it is about something else.
        """
        for stated in map(self._without_site, self.metadata.stated("headline")[:1]):
            key, shown_key = key_of(stated), key_of(shown)
            is_same = (
                shown_key.startswith(key)
                or shown_key in map(key_of, _SEPARATOR.split(stated))
                or key.startswith(shown_key)
            )
            numbers_agree = set(re.findall(r"\d+", shown)) <= set(re.findall(r"\d+", stated))
            if not is_same and numbers_agree and _likeness(set(tokens_of(stated)), set(tokens_of(shown))) > 0.2:
                return max((title for title in self.declared if key_of(title) == key), key=len)  # with its punctuation
        return None

    def _without_site(self, title: str) -> str:
        pieces = _SEPARATOR.split(title[:_LONGEST])
        while pieces and self.metadata.is_site(pieces[-1]):
            del pieces[-2:]
        while pieces and self.metadata.is_site(pieces[0]):
            del pieces[:2]
        return "".join(pieces)

    def _candidates(self) -> list[Node]:
        """Headings, and other blocks that are named as a title or are about as long as a declared one."""
        sizes = [len(claim.encode()) for claim in self.claims]
        least, most = min(sizes, default=0), max(sizes, default=0) * 1.5
        return [
            node
            for node in self.outline.nodes
            if 0 < node.size < _LONGEST
            and (node.tag in HEADINGS or (not node.links and (least < node.own_size <= most or _is_named(node))))
        ]

    def _score(self, node: Node) -> float:
        """Agreement with the titles that the page declares counts most, then the kind of element, then its place."""
        text = self.outline.text_of(node)
        agreement = self._agreement(text)
        is_named = _is_named(node)
        kind = _RANKS[node.tag] + 0.4 * is_named if node.tag in HEADINGS else 1.0 * is_named
        if not key_of(text) or not (agreement or kind):
            return 0
        if node.tag not in HEADINGS and not agreement and self.declared:
            return 0
        lineage = list(node.lineage())
        is_around = any(above.role >= Role.AROUND and above.size < lineage[-1].size / 2 for above in lineage)
        is_masthead = self.metadata.is_site(text) or self._leads_home(node) or _is_masthead(lineage)
        return agreement + kind - 1.5 * is_around - node.hidden - 4.5 * is_masthead - 0.5 * (node.tag == "li")

    def _agreement(self, text: str) -> float:
        tokens = tokens_of(text)
        if "".join(tokens) in self.claims:
            return 4
        own = set(tokens)
        likeness = max((_likeness(own, claim) for claim in self.claims.values()), default=0)
        return 3.5 * likeness if likeness > 0.3 else 0

    def _leads_home(self, node: Node) -> bool:
        links = (inner.link.element.get("href") for inner in self.outline.within(node) if inner.link)
        targets = (
            urlsplit(resolve(self.outline.page.base_url, href) or "") for href in links if href and href[0] != "#"
        )
        return any(target.path == "/" and not target.query for target in targets)

    def _wording(self, node: Node) -> str:
        """A heading may also hold a kicker, a badge or a permalink; the page's declared titles tell them apart."""
        text = squeeze(self.outline.text_of(node)).removesuffix("¶").strip()
        if not node.children:
            return text
        parts = [squeeze(self.outline.text_of(inner)) for inner in self.outline.within(node)[1:] if inner.size]
        parts.append(squeeze("".join(node.element.xpath("text()"))))
        whole = {key_of(title) for title in self.titles}
        if main := [part for part in parts if key_of(part) in whole - {key_of(text)} and 2 * len(part) > len(text)]:
            return max(main, key=len)
        if key_of(text) in whole:  # markup may have put spaces into it, or left a kicker's colon to the stylesheet
            return next((title for title in self.titles if _GAPS.sub("", title) == _GAPS.sub("", text)), text)
        if declared := [part for part in parts if key_of(part) in self.claims]:
            return max(declared, key=len)
        for badge in self.outline.within(node)[1:]:
            if badge.role >= Role.LABEL and badge.size and (badge.links or badge.size < node.size / 2):
                text = text.replace(self.outline.text_of(badge), "", 1).strip() or text
        return text


def _likeness(first: set[str], second: set[str]) -> float:
    return len(first & second) / len(first | second)


def _longest_part(title: str) -> str:
    """Sections and the site's name are the short parts of a title."""
    return max(_SEPARATOR.split(title)[::2], key=len)


def _is_named(node: Node) -> bool:
    return bool(_TITLE_MARK.search(marks_of(node.element)) or _LARGE_TYPE.search(node.element.get("style", "")))


def _is_masthead(lineage: list[Node]) -> bool:
    return any(_MASTHEAD.search(marks_of(node.element)) for node in lineage[:2])
