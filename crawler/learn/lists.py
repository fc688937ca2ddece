"""Learns a list recipe from a listing's first few pages."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import product
from typing import Any

from crawler.adapters.recipe import Call, ListRecipe, Proven, Window
from crawler.learn.endpoints import find_endpoints, needed_calls, outcome_test, signature
from crawler.learn.entries import entry_fields, list_signals
from crawler.learn.links import Links
from crawler.learn.listings import Listing
from crawler.learn.paging import Paging, learn_paging
from crawler.learn.requests import Explainer
from crawler.learn.sources import as_sent, known_values, marker_source
from crawler.learn.study import Sample, Study
from crawler.learn.windows import date_place
from crawler.model import Exchange
from crawler.urls import origin_of


@dataclass
class Option:
    recipes: list[ListRecipe]
    unexplained: list[str] = field(default_factory=list)  # the parts of its request that were dropped or borrowed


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


def _outline(listing: Listing, page_url: str) -> Call:
    """Just enough of the request to know it when the page makes it."""
    paths = [exchange.request.url.partition("?")[0].split("/") for exchange in listing.exchanges]
    url = "/".join(same[0] if len(set(same)) == 1 else "*" for same in zip(*paths, strict=False))
    is_at_home = url.startswith(origin_of(page_url) + "/")
    return Call(url=url.removeprefix(origin_of(page_url) * is_at_home), method=listing.exchanges[0].request.method)


def list_recipes(opening: Sample, listing: Listing, links: Links | None) -> Iterator[Option]:
    """Ways to read the listing, the cheapest first. The last stays in the browser."""
    url, steps = opening.capture.url, opening.task.data.get("steps", [])
    base = ListRecipe(url=url.removeprefix(origin_of(url)), steps=steps, proven=Proven())
    base = base.but(**entry_fields(listing, links))
    if listing.is_embedded:
        if (further := _document_paging(listing)) is not None:
            yield Option([base, base.but(**further)] if further else [base])
        yield Option([base.but(render=True)])
        return
    signals, expect = list_signals(listing), outcome_test([exchange.data for exchange in listing.exchanges])
    paging = _paging(listing, url)
    starts_late = listing.pages[0] is not opening  # the first page came with the document
    pagings = (
        [paging.from_the_start(), paging] if starts_late and paging.pagers and "url" not in paging.pagers else [paging]
    )
    for borrow, each in product(
        (False, True), pagings if paging.pagers or len(_distinct_requests(listing)) == 1 else ()
    ):
        call, requests, unexplained = _call(opening, listing, each, borrow)
        if not call.is_outline and (unexplained or not borrow):
            yield Option(
                [base.but(request=call.but(expect=expect), requests=requests, paging=each.pagers, **signals)],
                unexplained,
            )
    yield Option([base.but(render=True, request=_outline(listing, url), **signals)])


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
