"""Learns a list recipe from a listing's first few pages."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from typing import Any

from crawler.adapters.expressions import as_text, literal
from crawler.adapters.recipe import Call, ListRecipe, Proven, Window
from crawler.extract.times import parse_exact
from crawler.learn import hints
from crawler.learn.endpoints import find_endpoints, needed_calls, signature
from crawler.learn.links import Links, item_values
from crawler.learn.listings import Listing
from crawler.learn.paging import Paging, learn_paging
from crawler.learn.paths import Flattener, Leaf, last_key, names_on, spell
from crawler.learn.requests import Explainer
from crawler.learn.sources import as_sent, known_values, marker_source
from crawler.learn.study import Sample, Study
from crawler.learn.windows import date_place
from crawler.model import Exchange
from crawler.urls import origin_of


def _item_fields(listing: Listing, links: Links | None) -> dict[str, str]:
    """An entry's time, what shows that it has changed, and, if it has no page, what identifies it."""
    values = [item_values(row.item) for row in listing.rows]
    shared = [
        expression for expression in (values[0] if values else ()) if all(expression in known for known in values)
    ]
    times = [e for e in shared if not hints.NOT_A_DATE(e) and all(parse_exact(known[e]) for known in values)]
    changed = [e for e in times if hints.CHANGED(e) and not hints.PUBLISHED(e)]
    published = sorted(
        (e for e in times if e not in changed),
        key=lambda e: (not hints.PUBLISHED(e), values[0][e].isdigit() and len(values[0][e]) == 8),
    )
    fields = {"title": listing.title, "published": next(iter(published), "")}
    if links:
        stamps = [*changed[:1], listing.title]
        return fields | {"link": links.expression, "stamp": f"[{', '.join(stamps)}]" if changed else listing.title}
    unique = [e for e in shared if len({known[e] for known in values}) == len(values) and e not in times]
    ids = [e for e in unique if hints.IDENTIFIER(e.rpartition(".")[2])] or [
        e for e in unique if "/" in values[0][e] and "?" not in values[0][e]
    ]
    # Row numbers start again in each year's list, so the time is part of the key.
    return fields | {"key": " ".join("{{" + e + "}}" for e in [(ids or [listing.title])[0], *published[:1]])}


def _envelope(listing: Listing) -> list[list[Leaf]]:
    """For each answer, the values that stand outside its arrays."""
    flattened = (Flattener([]).leaves(exchange.data, ("response",)) for exchange in listing.exchanges)
    return [[leaf for leaf in leaves if not leaf.indexes] for leaves in flattened]


def _signals(listing: Listing) -> tuple[dict[str, str], str]:
    """The list's `total` and `more`, and the test that an answer is not an error."""
    envelopes = _envelope(listing)
    signals, expect = dict[str, str](), ""
    for leaf in envelopes[0]:
        key, expression = last_key(leaf.path), spell(leaf.path)
        values = [other.value for leaves in envelopes for other in leaves if other.path == leaf.path]
        is_constant = values == [leaf.value] * len(envelopes)
        is_count = is_constant and str(leaf.value).isdigit() and int(leaf.value) >= len(listing.every_item)
        if is_count and hints.TOTAL(key) and not hints.PAGES(key) and not hints.BOOKKEEPING(names_on(leaf.path[1:-1])):
            signals.setdefault("total", expression)
        elif isinstance(leaf.value, bool) and len(values) == len(envelopes):
            if hints.LAST(key) and not any(values[:-1]):
                signals.setdefault("more", f"{expression} != `true`")
            elif hints.MORE(key) and all(values[:-1]):
                signals.setdefault("more", expression)
        if is_constant and len(leaf.path) == 2 and hints.OUTCOME(key) and len(as_text(leaf.value)) < 10:
            expect = expect or f"{spell(leaf.path[1:])} == {literal(leaf.value)}"
    return signals, expect


def _call(opening: Sample, listing: Listing, paging: Paging, borrow: bool) -> tuple[Call, dict[str, Call], list[str]]:
    """The request for a page, the calls that it depends on, and the parts of it that have no explanation."""
    own = {id(exchange) for exchange in listing.exchanges}
    exchanges = [
        exchange
        for sample in (opening, *listing.pages)
        for exchange in sample.capture.exchanges
        if id(exchange) not in own
    ]
    study = Study([replace(opening, capture=replace(opening.capture, exchanges=exchanges))], "")
    endpoints = find_endpoints(study, borrow)
    known = known_values(study, 0)
    sent = [as_sent(study, 0, exchange.request, known) for exchange in listing.exchanges]

    def from_document(texts: list[str]) -> str | None:
        source = marker_source(study, [0], texts[:1]) if len(set(texts)) == 1 and not borrow else None
        return source and f"{{{{{source}[0]}}}}"

    explainer = Explainer(sent, True, borrow, given=paging.given, last_resort=from_document)
    call = explainer.call()
    return call, needed_calls(endpoints, call.names, opening.capture.url), explainer.unexplained


def _distinct_requests(listing: Listing) -> list[Exchange]:
    return list({(exchange.request.url, exchange.request.body): exchange for exchange in listing.exchanges}.values())


def _paging(listing: Listing, page_url: str) -> Paging:
    exchanges = _distinct_requests(listing)
    return learn_paging(exchanges, {len(listing.elements(exchange)) for exchange in exchanges}, page_url)


def _document_paging(listing: Listing) -> dict[str, Any] | None:
    """For a list whose pages are separate documents, each with its items embedded."""
    url = listing.pages[0].capture.url
    exchanges = _distinct_requests(listing)
    paging = learn_paging(exchanges[1:] if len(exchanges) > 2 else exchanges, set(), url)
    if len(exchanges) == 1:
        return {}
    if not paging.pagers or not all(pager.step for pager in paging.pagers.values()):
        return None
    study = Study(listing.pages[:1], "")
    sent = [as_sent(study, 0, exchange.request, {}) for exchange in exchanges[1:]]
    return {"url": Explainer(sent, False, given=paging.given).call().url, "paging": paging.pagers}


def list_recipes(
    opening: Sample, listing: Listing, links: Links | None
) -> Iterator[tuple[list[ListRecipe], list[str]]]:
    """Ways to read the listing, the cheapest first, each with the parts of its request that are unexplained.

    Without `links`, its items have no pages. The last way stays in the browser.
    """
    first = listing.pages[0]
    url, steps = opening.capture.url, opening.task.data.get("steps", [])
    items = listing.items + (f" | [?{links.left_out}]" if links and links.left_out else "")
    base = ListRecipe(url=url.removeprefix(origin_of(url)), steps=steps, proven=Proven())
    base = base.but(items=items, **_item_fields(listing, links))
    if listing.is_embedded:
        if (further := _document_paging(listing)) is not None:
            yield [base, base.but(**further)] if further else [base], []
        yield [base.but(render=True)], []
        return
    signals, expect = _signals(listing)
    exchanges, paging = _distinct_requests(listing), _paging(listing, url)
    starts_late = first is not opening  # the first page came with the document
    for borrow in (False, True):
        for each in (
            [paging.from_the_start()] if starts_late and paging.pagers and "url" not in paging.pagers else []
        ) + [paging]:
            call, requests, unexplained = _call(opening, listing, each, borrow)
            is_understood = (each.pagers or len(exchanges) == 1) and not re.search(r"(^|/)\*(/|$)", call.url)
            if is_understood and (unexplained or not borrow):
                yield (
                    [base.but(request=call.but(expect=expect), requests=requests, paging=each.pagers, **signals)],
                    unexplained,
                )
    call, _, unexplained = _call(opening, listing, paging, False)
    outline = Call(url=re.sub(r"\{\{.*?\}\}", "*", call.url.partition("?")[0]), method=exchanges[0].request.method)
    yield [base.but(render=True, request=outline, **signals)], unexplained


def window_for(recipe: ListRecipe, listing: Listing, filtered: Sample, until: date) -> Window | None:
    """`filtered` is the page after its date filter was set to end at `until`."""
    known = signature(listing.exchanges[-1].request)
    asked = [e for e in filtered.capture.exchanges if not e.embedded and signature(e.request) == known]
    if not asked or not (found := date_place(asked[-1].request, until)):
        return None
    place, template, form = found
    paging = _paging(listing, filtered.capture.url)
    paging.given[place] = template
    call, _, _ = _call(filtered, replace(listing, exchanges=asked[-1:], pages=[filtered]), paging, False)
    return Window(request=call.but(expect=recipe.request.expect if recipe.request else ""), format=form)
