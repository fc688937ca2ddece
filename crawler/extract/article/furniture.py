"""What an element's tag, role and names say about its part in the page."""

import re
from enum import IntEnum
from functools import lru_cache

from crawler.extract.content import HEADINGS
from crawler.extract.page import Element, words


class Role(IntEnum):
    """Ordered by how surely the element is not the article."""

    PLAIN = 0
    BODY = 1  # named as the article's text
    MEDIA = 2  # a caption, player, embed or button: its pictures are content, its words are not
    LABEL = 3  # about the article: its byline or date
    AROUND = 4  # navigation, sharing, advertising, other articles
    FOREIGN = 5  # long text that is never the article: comments, dialogs, consent


_TAGS = {
    "figcaption": Role.MEDIA,
    "time": Role.LABEL,
    **dict.fromkeys(words("nav aside footer menu fieldset"), Role.AROUND),
    "dialog": Role.FOREIGN,
}
_ARIA = {
    **dict.fromkeys(words("navigation complementary contentinfo banner menu menubar search toolbar"), Role.AROUND),
    **dict.fromkeys(words("dialog alertdialog tooltip"), Role.FOREIGN),
}
# Whole words of a name, and then stems that are telling even inside a longer word.
_WORDS = {
    Role.FOREIGN: words("modal popup popover dialog gdpr cmp cmt reply replies respond"),
    Role.AROUND: words(
        "ad ads adv advt dfp gpt nav navi menu side rail foot tags tagcloud prev next previous pager toc promo "
        "promos cta tools actions print login signin register search hot ranking popular latest trending recent "
        "follow like likes rating ratings vote poll bio topics keywords categories crumb crumbs werbung anzeige sr "
        "noprint nocontent editsection navbox catlinks reflist feedback survey donate donation whatsapp "
        "tooltip cloned duplicate ewm qrcode fenxiang tuijian"
    ),
    Role.LABEL: words("meta metadata byline author authors autor date timestamp dateline kicker overline eyebrow"),
    Role.MEDIA: words("credit credits player video audio podcast embed oembed btn button"),
}
_STEMS = {
    Role.FOREIGN: re.compile(r"comment(?!ary|ed)|kommentare|disqus|cookie|consent"),
    Role.AROUND: re.compile(
        r"sidebar|footer|navigation|navbar|breadcrumb|related|recommend|recirc|share(?!able|d-|holder)|sharing|social"
        r"|newsletter|subscri(?:be(?!r)|ption)|sign-?up|advert|sponsor|outbrain|taboola|pagination|page-links|toolbar"
        r"|read-?(?:more|also|next)|also-?read|most-?(?:read|viewed)|screen-?reader|visually-?hidden|disclaimer"
        r"|avatar|addthis|sociable|author-?(?:box|info|card|profile|desc)|about-?(?:the-)?author|widget-area|more-(?:news|stories|articles|posts|links?|from|on)"
    ),
    Role.LABEL: re.compile(r"byline|postmeta|(?:post|article|entry)-?info|reading-?time|posted-on"),
    Role.MEDIA: re.compile(r"caption|copyright"),
}
_BODY = re.compile(
    r"(?:article|post|entry|story|news|blog|main|rich|detail)-?(?:body|content|text)|body-?(?:text|copy|content)"
    r"|content-?(?:body|text)|^(?:trs-editor|zoom|artibody|prose)$"
)
# Names that describe a state, a subject or a style, not the element's part.
_NOT_A_PART = re.compile(
    r"(?:^|-)(?:has|no|non|not|with|without|is)-|^(?:tag|category|topic|format|type)-|(?:slide|item)-(?:next|prev)|[:\[]"
)
# Build tools make names such as kAdXyz and Card_root__x1Ad9, in which a word is an accident.
_HASH = re.compile(r"^(?:sc-)?(?=[a-z]+[A-Z][a-z]*[A-Z])[A-Za-z]{5,7}$|__(?=.*[A-Z\d])[\w-]{5}$|^(?:css|sc|jsx)-.*")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_NAMING = words("class id itemprop data-testid data-component")


def role_of(element: Element) -> Role:
    tag = element.tag
    role = _role_of_names(tag) if "-" in tag else _TAGS.get(tag, Role.PLAIN)
    for attribute, value in element.items():
        if attribute in _NAMING and not (attribute == "id" and tag in HEADINGS):  # a heading's id repeats its words
            role = max(role, _role_of_names(value))
        elif attribute == "role":
            role = max(role, _ARIA.get(value, Role.PLAIN))
    return role


@lru_cache(maxsize=8192)
def _role_of_names(names: str) -> Role:
    roles = set(map(_role_of_name, names[:400].split()))
    role = max(roles, default=Role.PLAIN)
    return Role.BODY if Role.BODY in roles and role is not Role.FOREIGN else role


@lru_cache(maxsize=8192)
def _role_of_name(name: str) -> Role:
    name = _HUMP.sub("-", _HASH.sub("", name).partition("--")[0]).lower().replace("_", "-")
    if _NOT_A_PART.search(name):
        return Role.PLAIN
    parts = [part.rstrip("0123456789") for part in name.split("-")]
    for role, stems in _STEMS.items():
        if stems.search(name) or not (_WORDS[role].isdisjoint(parts) or (role < Role.FOREIGN and parts[-1] == "body")):
            return role
    return Role.BODY if _BODY.search(name) else Role.PLAIN
