"""An article out of a page that no adapter describes."""

from datetime import datetime

from crawler.extract.article.body import find_body
from crawler.extract.article.byline import find_authors
from crawler.extract.article.cleaning import Cleaner
from crawler.extract.article.furniture import Role
from crawler.extract.article.headline import find_headline
from crawler.extract.article.labels import find_labels
from crawler.extract.article.metadata import Metadata
from crawler.extract.article.outline import Node, Outline
from crawler.extract.article.paging import join_pages, next_page
from crawler.extract.article.published import Clock, find_published
from crawler.extract.article.surroundings import Surroundings
from crawler.extract.content import Content, render
from crawler.extract.language import guess_language
from crawler.extract.page import Page, decode_html
from crawler.extract.times import default_zone
from crawler.model import Record, now
from crawler.urls import clean_url, resolve

__all__ = ["extract_article", "join_pages", "next_page", "read_article"]


def extract_article(
    html: str | bytes, url: str, *, captured_at: datetime | None = None, zone: str | None = None
) -> Record:
    """The article in a document. Nothing is fetched, so its pictures and attachments stay pending."""
    page = Page(decode_html(html) if isinstance(html, bytes) else html, url)
    return read_article(page, captured_at=captured_at, zone=zone)


def read_article(page: Page, *, captured_at: datetime | None = None, zone: str | None = None) -> Record:
    outline, metadata = Outline(page), Metadata(page)
    headline = find_headline(outline, metadata)
    body = find_body(outline, headline.node)
    content = _content(outline, headline.node, body)
    labels = find_labels(outline, headline.node, body)
    locale = _locale(page, metadata, content.text)
    record = Record(
        url=clean_url(page.url),
        title=headline.title,
        authors=find_authors(outline, metadata, labels),
        crawled_at=captured_at,
        language=locale and locale.partition("-")[0],
        category=next(iter(metadata.stated("articleSection") or metadata.tags("article:section")), None),
        text=content.text,
        markdown=content.markdown,
        images=content.images,
        attachments=content.attachments,
        links=_loose_links(outline, body),
    )
    clock = Clock(captured_at or now(), zone or default_zone(page.url, locale), locale)
    record.set_published(find_published(outline, metadata, labels, clock))
    return record


def _content(outline: Outline, headline: Node | None, body: Node) -> Content:
    beside = Surroundings(outline, headline, body)
    roots = [node.element for node in (*beside.before(), body, *beside.after())]
    omitted = Cleaner(outline, headline, body).clean()
    replaced = {node.element: [part.element for part in kept] for node, kept in omitted.items()}
    return render(roots, outline.page.base_url, replaced)


def _loose_links(outline: Outline, body: Node) -> list[str]:
    """Links on lines of their own, in the body or right after it. One may lead to a file without saying so."""
    holder = body.parent if body.parent and body.parent.size < 1.5 * body.size else body
    nodes = outline.without(body.start, holder.end, lambda node: node.role > Role.MEDIA)
    hrefs = (node.element.get("href", "#") for node in nodes if node.tag == "a" and node.size)
    return [url for href in hrefs if not href.startswith("#") and (url := resolve(outline.page.base_url, href))]


def _locale(page: Page, metadata: Metadata, text: str) -> str | None:
    """Templates often declare English whatever they hold, so the text overrules the declaration."""
    declarations = (page.tree.get("lang", ""), *metadata.tags("og:locale", "content-language"))
    declared = [name.lower().replace("_", "-") for name in declarations if name[:2].isalpha()]
    guessed = guess_language(text)
    return next((name for name in declared if not guessed or name.startswith(guessed)), guessed)
