"""What a page's address and metadata say that it is. Either may be wrong, so the content has a say too."""

import re
from dataclasses import dataclass

from crawler.extract.page import Page
from crawler.extract.survey.links import split_key
from crawler.urls import url_key

_HOME = re.compile(r"/(?:[a-z]{2}(?:-[a-z]{2})?/?)?(?:(?:index|default|home)(?:\.\w+)?)?", re.IGNORECASE)
_INDEX_PATH = re.compile(
    r"/(?:(?:tags?|categor(?:y|ies)|kategorie|topics?|authors?|sections?)/[^/]+|page/\d+|20[0-3]\d(?:/\d\d)?"
    r"|archives?|news|blog|posts|articles|stories|latest|press(?:-releases)?|publications"
    r"|list(?:[_-]\d+)*(?:\.\w+)?)/?$"
)
_ITEM_QUERY = re.compile(r"(?:^|&)(?!\w*page\w*=|year=)(?:(?:\w*id|p|slug|article|story|post)=|\w+=[^&]*\d\d)", re.I)
_ARTICLE_TYPE = re.compile(r'"@type"\s*:\s*\[?\s*"\w{0,30}(?:Article|Posting)"')
# `og:type` is no evidence: many sites call every page an article.
_ARTICLE_META = frozenset({"article:published_time", "articletitle", "citation_title", "datepublished"})
_ARTICLE_CLASSES = frozenset({"single-post", "post-template", "page-node-type-article"})
_INDEX_CLASSES = frozenset({"archive", "tag-template", "author-template"})


@dataclass(frozen=True, slots=True)
class Claims:
    host: str
    path: str
    is_home: bool
    is_index: bool
    is_article: bool


def claims_of(page: Page) -> Claims:
    host, path, query = split_key(url_key(page.url))
    classes = set(page.tree.xpath("string(body/@class)").split())
    names_item = bool(_ITEM_QUERY.search(query))
    is_home = bool(_HOME.fullmatch(path)) and not query
    is_index = is_home or bool(classes & _INDEX_CLASSES or (_INDEX_PATH.search(path) and not names_item))
    is_article = bool(classes & _ARTICLE_CLASSES) or (not classes & _INDEX_CLASSES and _has_article_metadata(page))
    return Claims(host, path, is_home, is_index, is_article and not is_home)


def _has_article_metadata(page: Page) -> bool:
    linked = "".join(script.text or "" for script in page.tree.iter("script") if "ld+json" in script.get("type", ""))
    articles = len(_ARTICLE_TYPE.findall(linked))  # a list describes each of its entries
    if '"CollectionPage"' in linked and articles != 1:
        return False
    names = (meta.get("property") or meta.get("name") or "" for meta in page.tree.iter("meta"))
    return 0 < articles < 3 or any(name.lower() in _ARTICLE_META for name in names)
