"""What a WordPress page says about itself: where the REST API is, and which part of the site the page stands for."""

import re
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from crawler.extract.page import Element, parse_html
from crawler.model import Capture, Image
from crawler.urls import resolve, url_key

_API_IN_HEADER = re.compile(r"""<([^<>]+)>;\s*rel=["']https://api\.w\.org/""")
_API_SUFFIX = re.compile(r"(index\.php/?)?(wp-json/|\?rest_route=/)$")
_ROUTE = re.compile(r"wp/v2/([\w-]+)/(\d+)$")
_CLASS = re.compile(r"(postid|page-id|category|tag|author)-(\d+)")
_BASES = {"postid": "posts", "page-id": "pages", "category": "categories", "tag": "tags", "author": "users"}


@dataclass(frozen=True, slots=True)
class Subject:
    """The whole site, unless a post type or one resource (a post, a term or a user) is named."""

    post_type: str = ""
    base: str = ""
    id: int = 0


def api_root(capture: Capture) -> str:
    links = _API_IN_HEADER.findall(capture.headers.get("link", ""))
    links += parse_html(capture.html).xpath("//link[@rel='https://api.w.org/']/@href")
    # Plugins remove the link, but any address that WordPress serves takes `rest_route`.
    root = resolve(capture.url, links[0] if links else "?rest_route=/") or capture.url
    return root.removesuffix("/") + "/"


def home_of(api: str) -> str:
    return _API_SUFFIX.sub("", api)


def subject_of(capture: Capture) -> Subject | None:
    """None for a page that the API has no counterpart of, such as a search or a month's archive."""
    tree = parse_html(capture.html)
    classes = _body_classes(tree)
    if "home" in classes or _is_site_address(capture):
        return Subject()
    if "blog" in classes:
        return Subject(post_type="post")
    if archives := [name for name in classes if name.startswith("post-type-archive-")]:
        return Subject(post_type=archives[0].removeprefix("post-type-archive-"))
    links = tree.xpath("//link[@rel='alternate'][@type='application/json']/@href")
    routes = [route.groups() for link in links if (route := _ROUTE.search(unquote(link)))]
    # Before version 5.5 only the classes tell. A slug may be a number too, but the id comes after it.
    routes += [(_BASES[found[1]], found[2]) for name in reversed(classes) if (found := _CLASS.fullmatch(name))]
    return Subject(base=routes[0][0], id=int(routes[0][1])) if routes else None


def is_post_or_archive(capture: Capture) -> bool:
    """The sitemaps of plugins also name ordinary posts, which the API gives, and the lists of taxonomies."""
    return not {"single-post", "archive"}.isdisjoint(_body_classes(parse_html(capture.html)))


def featured_picture(capture: Capture) -> Image | None:
    """As a post's page shows it."""
    tree = parse_html(capture.html)
    links = tree.xpath("//meta[@property='og:image']/@content") or tree.xpath(
        "//img[contains(@class, 'wp-post-image')]/@src"
    )
    return Image(source_url=url) if links and (url := resolve(capture.url, links[0])) else None


def _body_classes(tree: Element) -> list[str]:
    return str(tree.xpath("string(//body/@class)")).split()


def _is_site_address(capture: Capture) -> bool:
    """For themes that give the body no classes."""
    api = api_root(capture)
    is_advertised = api != resolve(capture.url, "?rest_route=/") or urlsplit(capture.url).path == "/"
    return is_advertised and url_key(capture.url).rstrip("/") == url_key(home_of(api)).rstrip("/")
