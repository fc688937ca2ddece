"""What a page states about itself in meta tags and JSON-LD."""

import html
import json
import re
from collections.abc import Iterator
from typing import Any

from crawler.extract.page import Page, squeeze
from crawler.model import Json
from crawler.urls import site_of

_ARTICLE_TYPE = re.compile(r"Article|Posting|Report|Review|Recipe|Blog$", re.I)
_PAGE_TYPE = re.compile(r"Page|VideoObject|CreativeWork|Episode|Gallery", re.I)
_TOKEN = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+")


def tokens_of(text: str) -> list[str]:
    return _TOKEN.findall(text.replace("\xad", "").casefold())


def key_of(text: str) -> str:
    """The same for spellings that differ only in case, spacing and punctuation."""
    return "".join(tokens_of(text))


class Metadata:
    def __init__(self, page: Page) -> None:
        self._tags: dict[str, list[str]] = {}
        for meta in page.tree.iter("meta"):
            content = squeeze(meta.get("content", ""))
            for name in {meta.get(key, "").lower() for key in ("property", "name", "itemprop", "http-equiv")}:
                if name and content:
                    self._tags.setdefault(name, []).append(html.unescape(content))
        things = [thing for block in _json_ld(page) for thing in _things(block)]
        self._by_id = {thing["@id"]: thing for thing in things if isinstance(thing.get("@id"), str) and "name" in thing}
        articles = [thing for thing in things if _ARTICLE_TYPE.search(str(thing.get("@type")))]
        self._subjects = articles + [thing for thing in things if _PAGE_TYPE.search(str(thing.get("@type")))]
        self.title = next((squeeze(title.text_content()) for title in page.tree.iter("title")), "")
        names = self.tags("og:site_name", "application-name", "sitename") + self.stated("publisher")
        self._site_keys = set(map(key_of, names + _host_names(page.url))) - {""}

    def tags(self, *names: str) -> list[str]:
        """The contents of these meta tags, in the order of the names."""
        return [content for name in names for content in self._tags.get(name, ())]

    def stated(self, key: str) -> list[str]:
        """A JSON-LD property of the article, or else of the page. A person or organisation gives its name."""
        return next(filter(None, (list(self._names(subject.get(key))) for subject in self._subjects)), [])

    def is_site(self, name: str) -> bool:
        """Whether this is the site's own name, however it is spelled."""
        return key_of(name) in self._site_keys

    def _names(self, value: Json) -> Iterator[str]:
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, dict):
                item = item.get("name") or self._by_id.get(str(item.get("@id")), {}).get("name")
            for name in item if isinstance(item, list) else [item]:
                if isinstance(name, str) and name.strip():
                    yield squeeze(html.unescape(name))


def _host_names(url: str) -> list[str]:
    labels = site_of(url).partition(":")[0].split(".")
    return ["".join(labels), "".join(labels[-2:]), *labels[:-1]]


def _json_ld(page: Page) -> Iterator[Json]:
    """Each block is read on its own, past any CDATA wrapper, control character or trailing semicolon."""
    for script in page.tree.iter("script"):
        text = (script.text or "").replace("<![CDATA[", "") if "ld+json" in script.get("type", "") else ""
        if start := re.search(r"[{\[]", text):
            try:
                yield json.JSONDecoder(strict=False).raw_decode(text, start.start())[0]
            except (ValueError, RecursionError):
                continue


def _things(block: Json) -> Iterator[dict[str, Any]]:
    """The top-level things only: articles further down are other articles."""
    pending = [block]
    for item in pending:
        if isinstance(item, list):
            pending += item
        elif isinstance(item, dict):
            yield item
            pending += (item.get("@graph"), item.get("mainEntity"))
