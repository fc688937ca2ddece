"""Finds the values behind an item's documents, whether the page links to them or hides them behind a button."""

import re

from crawler.adapters.expressions import PLACEHOLDER
from crawler.adapters.recipe import Call, Part
from crawler.learn import hints
from crawler.learn.addresses import is_address
from crawler.learn.endpoints import with_condition
from crawler.learn.paths import Path, last_key, spell
from crawler.learn.sources import (
    Explanation,
    Made,
    anchor_columns,
    element_path,
    explain_anchored,
    explain_single,
    siblings,
)
from crawler.learn.study import Column, Study
from crawler.learn.text import Placed
from crawler.model import Request
from crawler.urls import resolve

_FILE_NAME = re.compile(r"[^/]+\.(pdf|docx?|xlsx?|pptx?|zip|csv)$", re.IGNORECASE)
_AT_THE_END = 1e9


def _name(study: Study, explanation: Explanation) -> str:
    """The value beside the file's that names it, for servers that do not."""
    if not explanation.anchors:
        return ""
    n, anchor = explanation.anchors[0]
    level = len(element_path(anchor))
    saved_as = {download.filename for download in study.samples[n].capture.downloads}
    for leaf in siblings(study, n, anchor, level or len(anchor.path) - 1):
        is_name = leaf.value in saved_as or (_FILE_NAME.fullmatch(str(leaf.value)) and leaf != anchor)
        if is_name and len(leaf.indexes) == len(anchor.indexes) and not hints.IDENTIFIER(last_key(leaf.path)):
            return spell(("it", *leaf.path[level:]) if level else leaf.path)
    return ""


def _part(study: Study, explanation: Explanation) -> Part:
    call = explanation.call
    each, name = call.each, _name(study, explanation)
    if not each:
        call = with_condition(study, call, {n for n, _ in explanation.anchors})
    call = call.but(each="")
    if call != Call(url=call.url):
        return Part(each=each, file=call, name=name)
    whole = PLACEHOLDER.fullmatch(call.url)
    return Part(each=each, file=whole[1] if whole and "{{" not in whole[1] else call.url, name=name)


def find_files(study: Study, in_body: set[str], title: Path, *, pressed: bool, borrow: bool) -> list[Placed]:
    """`in_body` holds the addresses that the text already links to. `pressed` includes those behind buttons."""
    remaining: list[Made] = []
    for n, sample in enumerate(study.samples):
        linked = [Request(file.source_url) for file in sample.view.seen.attachments if file.source_url not in in_body]
        behind_buttons = [download.request for download in sample.capture.downloads] if pressed else []
        remaining += [(n, request) for request in {(r.url, r.body): r for r in linked + behind_buttons}.values()]
    placed = []
    for column, made in anchor_columns(study, remaining):
        made = [each for each in made if each in remaining]
        explanation = explain_anchored(study, made, column, borrow) if made and not hints.ASIDE(column.names) else None
        if explanation and not explanation.call.is_outline:
            remaining = [each for each in remaining if each not in made]
            links = {n: study.samples[n].view.links.get(request.url) for n, request in reversed(made)}
            positions = {n: float(link.start) if link else _AT_THE_END for n, link in links.items()}
            placed.append(Placed(_part(study, explanation), positions))
    if remaining and (marked := explain_single(study, remaining, borrow, True)).call.each and not marked.unexplained:
        placed.append(Placed(_part(study, marked), {0: _AT_THE_END}))  # its id stands in some markup
    has_buttons = any(sample.capture.downloads for sample in study.samples)
    return placed if placed or has_buttons else _named_but_not_shown(study, in_body, title)


def _named_but_not_shown(study: Study, in_body: set[str], title: Path) -> list[Placed]:
    """Documents whose addresses stand in the item's own data, though nothing on the page was seen to lead to them."""
    found = []
    for column in study.columns.values():
        links = [(s.capture.url, str(v)) for n, s in enumerate(study.samples) for v in column.values(n)]
        are_documents = all(is_address(link) and _FILE_NAME.search(link.partition("?")[0]) for _, link in links)
        is_own = column.path[: len(title) - 1] == title[:-1] and len(column.path) <= len(title) + 2
        if title and is_own and are_documents and not column.is_repeated and not hints.ASIDE(column.names):
            is_card = (
                (*column.path[:-1], title[-1]) in study.columns
                and hints.TITLE(str(title[-1]))
                and _has_link(study, column)
            )
            if not is_card and in_body.isdisjoint(resolve(*pair) for pair in links):
                found.append(Placed(Part(file=column.expression), {0: _AT_THE_END}))
    return found[:1]


def _has_link(study: Study, column: Column) -> bool:
    return column.is_many and any(p[:-1] == column.path[:-1] and "slug" in last_key(p).lower() for p in study.columns)
