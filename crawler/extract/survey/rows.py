"""Records for the entries of a list that have no page of their own."""

import hashlib

from crawler.extract.content import render
from crawler.extract.page import Page
from crawler.extract.pictures import picture_of
from crawler.extract.survey.cards import Card
from crawler.extract.survey.outline import HEADINGS, Outline
from crawler.model import Image, Record
from crawler.urls import clean_url, site_of


def row_of(card: Card, page: Page, outline: Outline, language: str | None) -> Record:
    record = Record(url=clean_url(page.url), title=card.title or None, language=language)
    record.set_published(card.published)
    if card.role == "flash":
        _fill_flash(record, card, page, outline)
    elif card.role == "picture" and card.link:
        thumbnail = next(node.element for node in outline.within(card.link.node) if node.tag == "img")
        image = picture_of(thumbnail, page.base_url) or Image(source_url=card.link.url)
        record.url = image.source_url = card.link.url
        record.images = [image]
    else:
        files = {link.key: link.document for link in card.files if link.document}
        record.attachments = list(files.values())
        record.url = clean_url(record.attachments[0].source_url)
    return record


def _fill_flash(record: Record, card: Card, page: Page, outline: Outline) -> None:
    assert card.date_index is not None
    stamp = outline.owners[card.date_index]
    heading = next((node for node in outline.within(card.node) if node.tag in HEADINGS and not node.holds(stamp)), None)
    left_out = [node.element for node in (stamp, heading) if node and node is not card.node]
    body = render([card.node.element], page.base_url, {element: [] for element in left_out})
    record.title = outline.label(heading) if heading else None
    record.text, record.markdown = body.text, body.markdown
    record.images, record.attachments = body.images, body.attachments
    # Neither its place in the list nor the wording of its time ("5 minutes ago") lasts.
    day = record.published_at.date() if record.published_at else ""
    identity = hashlib.sha256(f"{day}\n{record.title}\n{record.text}".encode()).hexdigest()[:20]
    record.key = f"{site_of(page.url)}#{identity}"
