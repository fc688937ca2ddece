"""What each link is for, and which are worth following."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from crawler.extract.documents import document_of
from crawler.extract.page import CLICKABLE, Page
from crawler.extract.pictures import PICTURE_FILE
from crawler.extract.survey.outline import Node, Outline
from crawler.extract.survey.words import ACTION, LANGUAGE_NAME
from crawler.model import Attachment
from crawler.urls import clean_url, resolve, url_key

Role = Literal["page", "document", "picture", "pressable", "feed", "self", "useless"]

_SCRIPTED_ADDRESS = re.compile(
    r"""(?:location(?:\.href)?\s*=|(?:open|location\.assign)\()\s*["']([^"']+)["']\s*(?:[;,)]|$)"""
)
_OTHER_FILE = re.compile(
    r"\.(?:mp[34]|m4[av]|mov|avi|webm|og[gv]|wav|flac|svg|ico|css|js|json|xml|txt|ics|vcf|exe|dmg|msi|apk|iso|gz|woff2?)$"
)
_FEED = re.compile(r"(?:/(?:feeds?|rss2?|atom)(?:/|\.php|\.xml|\.json)?|\.(?:rss|atom)|/(?:rss|feeds?)/[^?]*\.xml)$")
_FEED_TYPES = ("application/rss+xml", "application/atom+xml", "application/feed+json", "application/rdf+xml")
_ACTION_PATH = re.compile(
    r"/(?:(?:wp-|user_?)?(?:log|sign)[_-]?(?:in|out|off|up)|register|(?:my-?)?account|wp-admin|oauth2?|cart|basket|checkout"
    r"|wishlist|sharer?|sharearticle|print|search|(?:un)?subscribe|(?:up|down)vote|delete|add-to-cart|email-protection"
    r"|(?:forgot|reset|lost)[_-]?password|intent/tweet|set-?lang(?:uage)?)(?:\.\w{2,4})?(?:/|$)"
    r"|/(?:edit|vote|like|follow|reply|remove|flag|comment-page-\d+)/?$"
)
_ACTION_QUERY = re.compile(
    r"(?:^|&)(?:(?:replytocom|share|print|add[_-]to[_-]\w+|_wpnonce|nonce|csrf\w*|logout|delete|vote)="
    r"|(?:action|act|do|op|task|view|format|mode)=(?:log|edit|del|remove|add|vote|like|reply|print|share|subscribe|register))"
)
_VIEW_QUERY = re.compile(
    r"(?:^|&)((?:sort|order)(?:_?by)?|dir|lang|language|locale|hl|q|s|query|search|keywords?)=([^&]+)"
)
_TAXONOMY = re.compile(
    r"/(?:tags?|authors?|autor(?:en)?|auteurs?|by|users?|profiles?|categor(?:y|ies|ia|ie)|kategorie|topics?|label)/[^/]+/?$"
    r"|[?&](?:tag|author|cat)=[^&]*$"
)


@dataclass(slots=True, eq=False)
class Link:
    node: Node
    label: str
    role: Role
    url: str = ""
    key: str = ""
    document: Attachment | None = None

    @property
    def is_taxonomy(self) -> bool:
        """Leads to an author, tag or category, which a list's entries mention but are not."""
        relations = self.node.element.get("rel", "").split()
        return bool({"tag", "author", "category"}.intersection(relations) or _TAXONOMY.search(self.key))


def split_key(key: str) -> tuple[str, str, str]:
    """The host, path and query of a URL key. A hash route counts as part of the path."""
    host, _, rest = key.partition("/")
    path, _, query = re.sub(r"/?#!?/?", "/", rest).partition("?")
    return host, "/" + path.lstrip("/"), query


def sort_links(page: Page, outline: Outline) -> list[Link]:
    own_key = url_key(page.url)
    links = []
    for node in outline.pressables:
        element, label = node.element, outline.label(node)
        address = _address(node)
        if address and (url := resolve(page.base_url, address)):
            document = document_of(element, page.base_url, label) if node.tag == "a" else None
            link = Link(node, label, "document", clean_url(url), url_key(url), document or _scripted_file(node, url))
            if not link.document:
                link.role = "self" if link.key == own_key else _role(link, own_key)
            links.append(link)
        elif not address and node.tag not in ("option", "input") and _reacts(node):
            links.append(Link(node, label, "pressable"))
    return links


def _address(node: Node) -> str:
    get = node.element.get
    href: str = get("href", "").strip()
    if node.tag == "option":
        value: str = get("value", "")
        return value if value.startswith(("/", "?", "http", "./", "../")) or ".htm" in value else ""
    if href and href not in ("#", "#!") and not href.lower().startswith("javascript:"):
        return href
    if scripted := _SCRIPTED_ADDRESS.search(f"{get('onclick', '')};{href}"[:2000]):
        return scripted[1]
    # On a button these name an API as often as a page.
    return "" if node.tag == "button" else get("data-href") or get("data-link") or ""


def _reacts(node: Node) -> bool:
    get = node.element.get
    return node.tag == "button" or any(get(name) is not None for name in (CLICKABLE, "onclick", "href"))


def _scripted_file(node: Node, url: str) -> Attachment | None:
    if node.element.get("href", "#")[:1] not in "#jJ":
        return None
    return document_of(node.element.makeelement("a", href=url), url)


def _role(link: Link, own_key: str) -> Role:
    _, path, query = split_key(link.key.lower())
    get = link.node.element.get
    if get("type") in _FEED_TYPES or _FEED.search(path) or re.search(r"(?:^|&)(?:feed|format)=(?:rss|atom)", query):
        return "useless" if "comments" in path else "feed"
    if PICTURE_FILE.search(link.url):
        return "picture"
    # A whole headline is an article's, even under a path such as /print/ or /register/.
    is_action = len(link.label) < 30 and _ACTION_PATH.search(path)
    changes_view = set(_VIEW_QUERY.findall(query)) - set(_VIEW_QUERY.findall(split_key(own_key.lower())[2]))
    if is_action or _OTHER_FILE.search(path) or _ACTION_QUERY.search(query) or (changes_view and len(link.label) < 20):
        return "useless"
    if get("data-method", "get").lower() != "get" or get("data-turbo-method") or get("data-confirm"):
        return "useless"
    switches_language = LANGUAGE_NAME.fullmatch(link.label) or (get("hreflang") and len(link.label) < 20)
    return "useless" if switches_language or ACTION.fullmatch(link.label) else "page"


def is_safe_to_open(url: str) -> bool:
    """Whether an address, by itself, looks like neither an action nor a media file."""
    _, path, query = split_key(url_key(url).lower())
    return not (_ACTION_PATH.search(path) or _ACTION_QUERY.search(query) or _OTHER_FILE.search(path))


def distinct(urls: Iterable[str], without: Iterable[str] = ()) -> list[str]:
    seen = set(map(url_key, without))
    kept = []
    for url in urls:
        if (key := url_key(url)) not in seen:
            seen.add(key)
            kept.append(url)
    return kept


def feeds_of(page: Page, links: list[Link]) -> list[str]:
    declared = [
        resolve(page.base_url, element.get("href"))
        for element in page.tree.iter("link")
        if element.get("href")
        and element.get("type", "").lower() in _FEED_TYPES
        and not re.search(r"comments?\b|kommentar|评论", f"{element.get('title')} {element.get('href')}", re.IGNORECASE)
    ]
    return distinct([*filter(None, declared), *(link.url for link in links if link.role == "feed")])


def further_links(page: Page, links: list[Link], taken: list[str]) -> list[str]:
    frames = (resolve(page.base_url, frame.get("src", "")) for frame in page.tree.iter("frame"))
    seen = set(map(url_key, [page.url, *taken]))
    pages = {link.key: link.url for link in reversed(links) if link.role == "page" and link.key not in seen}
    ordered = dict.fromkeys(link.key for link in links if link.key in pages)
    return [pages[key] for key in ordered] + distinct(filter(None, frames), [page.url])
