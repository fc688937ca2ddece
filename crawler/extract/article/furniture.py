"""What an element's tag, role and names say about its part in the page."""

import re
from enum import IntEnum
from functools import lru_cache

from crawler.extract.page import Element, words


class Role(IntEnum):
    """Ordered by how surely the element is not the article."""

    PLAIN = 0
    BODY = 1  # named as the article's text
    LABEL = 2  # about the article: its byline, date or a picture's caption
    AROUND = 3  # navigation, sharing, advertising, other articles
    FOREIGN = 4  # long text that is never the article: comments, dialogs, consent


_TAGS = {
    **dict.fromkeys(("figcaption", "address"), Role.LABEL),
    **dict.fromkeys(("nav", "aside", "footer", "menu", "label", "fieldset"), Role.AROUND),
    "dialog": Role.FOREIGN,
}
_ARIA = {
    **dict.fromkeys(words("navigation complementary contentinfo banner menu menubar search toolbar"), Role.AROUND),
    **dict.fromkeys(words("dialog alertdialog tooltip"), Role.FOREIGN),
}
# Whole words of a name, and then stems that are telling even inside a longer word.
_WORDS = {
    Role.FOREIGN: words("modal popup popover dialog gdpr cmp cmt reply replies respond tooltip"),
    Role.AROUND: words(
        "ad ads adv advt dfp gpt nav navi menu side rail foot tags tag tagcloud more prev next previous pager toc "
        "promo promos banner cta tools tool actions print login signin register search hot rank popular latest "
        "trending recent follow like likes rating vote poll bio topics keywords categories crumb crumbs skip "
        "werbung anzeige sr noprint editsection navbox catlinks feedback survey donate donation widget btn button "
        "ewm qrcode fenxiang tuijian xgyd xgxw"
    ),
    Role.LABEL: words(
        "meta metadata byline author authors autor date time timestamp published posted dateline credit credits "
        "kicker overline eyebrow editor"
    ),
}
_STEMS = {
    Role.FOREIGN: re.compile(r"comment(?!ary|ed)|kommentare|disqus|cookie|consent"),
    Role.AROUND: re.compile(
        r"sidebar|footer|navigation|navbar|breadcrumb|related|recommend|recirc|share|sharing|social|newsletter"
        r"|subscri(?:be|ption)|sign-?up|advert|sponsor|outbrain|taboola|pagination|toolbar|teaser|read-?(?:more|also|next)"
        r"|also-?read|most-?(?:read|viewed)|screen-?reader|visually-?hidden|disclaimer|avatar|logo(?!ut)|addthis|sociable"
        r"|author-?(?:box|info|card|profile|desc)|about-?(?:the-)?author"
    ),
    Role.LABEL: re.compile(r"caption|byline|copyright|postmeta|(?:post|article|entry)-?info|reading-?time"),
}
_BODY = re.compile(
    r"(?:article|post|entry|story|news|blog|main|rich|detail)-?(?:body|content|text)|body-?(?:text|copy|content)"
    r"|content-?(?:body|text)|^(?:trs-editor|zoom|artibody|prose)$"
)
# Names that describe a state, a subject or a style, not the element's part.
_NOT_A_PART = re.compile(r"(?:^|-)(?:has|no|non|not|with|without|is)-|^(?:tag|category|topic|format|type|js)-|[:\[]")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


def role_of(element: Element) -> Role:
    role = _TAGS.get(element.tag, Role.PLAIN)
    for attribute, value in element.items():
        if attribute in ("class", "id", "itemprop", "data-testid", "data-component"):
            role = max(role, _role_of_names(value))
        elif attribute == "role":
            role = max(role, _ARIA.get(value, Role.PLAIN))
    return max(role, _role_of_names(element.tag)) if "-" in element.tag else role


@lru_cache(maxsize=8192)
def _role_of_names(names: str) -> Role:
    roles = set(map(_role_of_name, names[:400].split()))
    role = max(roles, default=Role.PLAIN)
    return Role.BODY if Role.BODY in roles and role is not Role.FOREIGN else role


@lru_cache(maxsize=8192)
def _role_of_name(name: str) -> Role:
    name = _HUMP.sub("-", name.partition("--")[0]).lower().replace("_", "-")
    if _NOT_A_PART.search(name) or name.startswith("elementor-widget"):
        return Role.PLAIN
    parts = re.findall("[a-z]+", name) if name.count("-") < 7 else []  # a longer one is a heading's anchor
    for role, stems in _STEMS.items():
        if parts and (not _WORDS[role].isdisjoint(parts) or stems.search(name)):
            return role
    return Role.BODY if _BODY.search(name) else Role.PLAIN
