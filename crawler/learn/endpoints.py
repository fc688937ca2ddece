"""Sorts what the sample pages fetched into endpoints, and explains each one from those before it."""

import re
from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass, field
from statistics import fmean
from urllib.parse import unquote, urlsplit

from crawler.adapters.calls import build_requests, is_answer, places
from crawler.adapters.expressions import as_text, literal
from crawler.adapters.functions import containers
from crawler.adapters.recipe import GIVEN_NAMES, Call
from crawler.learn import hints
from crawler.learn.paging import learn_paging
from crawler.learn.paths import spell
from crawler.learn.requests import BORROWED
from crawler.learn.sources import Explanation, anchor_columns, condition, explain_anchored, explain_single
from crawler.learn.study import Study
from crawler.model import Exchange, Json, Request

_VERSION = re.compile(r"v\d+(\.\d+)*")
_SLIGHT = 100  # an answer this short says that there is nothing
_ALL_IS_WELL = {"true", "ok", "success", "200", "1", "20000", *("0" * n for n in range(1, 7))}
_ANY_CALL = Call(url="")


@dataclass
class Endpoint:
    name: str
    call: Call
    exchanges: list[list[Exchange]]  # for each sample
    unexplained: list[str] = field(default_factory=list)

    @property
    def may_hold_content(self) -> bool:
        """Whether it is about the item but had gaps in every sample, so that it is worth asking for all the same."""
        made = [exchange for exchanges in self.exchanges for exchange in exchanges]
        is_read = made[0].request.method == "GET" or not hints.BOOKKEEPING(self.call.url + self.name)
        is_harmless = is_read and b"mutation" not in (made[0].request.body or b"") and not self.call.on_click
        is_noise = hints.ASIDE(self.call.url.partition("?")[0] + " " + self.name) or hints.BOOKKEEPING(self.name)
        has_gaps = all(_has_gaps(exchange) for exchange in made)
        # A request for each of several things, or one that only its headers tie to the item, is fetching ahead.
        is_about_item = not (self.call.shared or self.call.is_outline or max(map(len, self.exchanges)) > 1)
        is_about_item = is_about_item and bool(self.call.but(headers={}).names - {BORROWED})
        return is_harmless and is_about_item and has_gaps and not is_noise


def _has_gaps(exchange: Exchange) -> bool:
    values = [v for node in containers(exchange.data) for v in (node.values() if isinstance(node, dict) else node)]
    is_slight = isinstance(exchange.data, str) or len(as_text(exchange.data)) < _SLIGHT
    return is_slight or exchange.status == 404 or any(v is None or v in ([], {}) for v in values)


def signature(request: Request, own: Container[str] = ()) -> str:
    """What stays the same whenever one endpoint is called. `own` holds words that are values on this page."""
    url = urlsplit(request.url)
    words = []
    for place, value in places(request).items():
        text = unquote(as_text(value))
        is_value = bool(text) and (text in own or text.rsplit(".", 1)[0] in own)
        if place[0] == "path":
            is_id = is_value or re.search(r"\d|-.*-|[^\x00-\x7f]", _VERSION.sub("", text))
            words.append("/*" if is_id else f"/{text}")
        elif place[-1] == "query" and (operation := re.match(r"\s*\w*\s*\w*[^{]*\{\s*\w+", text)):
            words.append(" " + " ".join(re.findall(r"\w+", operation[0])))
        elif re.search("^(op|operation.*|action|method|cmd|fn|do|service|api|type|r|a|m|c)$", str(place[-1]), re.I):
            words += [f" {text}"] if place[0] != "header" and not is_value and re.fullmatch(r"[\D]{1,60}", text) else []
    return f"{request.method} {url.netloc}{''.join(words)}"


def name_for(key: str, taken: Container[str]) -> str:
    words = [word for word in re.findall(r"[A-Za-z]\w*", key.partition("/")[2]) if not _VERSION.fullmatch(word)]
    useful = [word for word in words if word.lower() not in ("json", "api", "php", "js", "query", "index", "get", "md")]
    name = (useful or ["data"])[-1]
    name = name[0].lower() + name[1:]
    candidates = [name, f"{name}_data", *(f"{name}{n}" for n in range(2, 999))]
    return next(c for c in candidates if c not in taken and c not in GIVEN_NAMES and c != BORROWED)


def _grouped(study: Study) -> dict[str, list[list[Exchange]]]:
    groups: defaultdict[str, list[list[Exchange]]] = defaultdict(lambda: [[] for _ in study.samples])
    order: defaultdict[str, list[float]] = defaultdict(list)
    for n, sample in enumerate(study.samples):
        own = set((study.scopes[n]["url"] or {}).values())
        made = [e for e in sample.capture.exchanges if not e.embedded and (e.status == 404 or is_answer(_ANY_CALL, e))]
        latest = {(e.request.url, e.request.body): e for e in made}
        for position, exchange in enumerate(latest.values()):
            key = signature(exchange.request, own)
            groups[key][n].append(exchange)
            order[key].append(position + 1000 * exchange.on_click)
        for exchanges in groups.values():
            # A page may fetch its neighbours ahead of time, through the same endpoint.
            mine = [e for e in exchanges[n] if any(as_text(value) in own for value in places(e.request).values())]
            exchanges[n] = mine or exchanges[n]
    return {key: groups[key] for key in sorted(groups, key=lambda key: fmean(order[key]))}


def _in_parts(study: Study, exchanges: list[list[Exchange]], borrow: bool) -> Explanation | None:
    """A long item may be fetched part by part, as a list is page by page."""
    longest = max(range(len(exchanges)), key=lambda n: len(exchanges[n]))
    paging = learn_paging(exchanges[longest], set(), study.samples[longest].capture.url, prefer_cursors=True)
    if not paging.pagers or "url" in paging.pagers:
        return None
    firsts = [(n, found[0].request) for n, found in enumerate(exchanges) if found]
    explanation = explain_single(study, firsts, borrow, False, paging.given)
    explanation.call = explanation.call.but(paging=paging.pagers)
    return explanation


def outcome_test(answers: list[Json]) -> str:
    """A test that tells these good answers from errors that come with status 200."""
    for key, value in answers[0].items() if isinstance(answers[0], dict) else ():
        is_constant = all(isinstance(each, dict) and each.get(key) == value for each in answers)
        if is_constant and hints.OUTCOME(key) and as_text(value).lower() in _ALL_IS_WELL:
            return f"{spell((key,))} == {literal(value)}"
    return ""


def _explain(study: Study, exchanges: list[list[Exchange]], borrow: bool) -> Explanation:
    made = [(n, exchange.request) for n, found in enumerate(exchanges) for exchange in found]
    is_once = all(len(found) <= 1 for found in exchanges)
    is_on_click = any(exchange.on_click for found in exchanges for exchange in found)
    single = explain_single(study, made if is_on_click else list(dict(made).items()), borrow, is_on_click)
    is_about_item = bool(single.call.names - {BORROWED}) and not any(map(hints.IDENTIFIER, single.unexplained))
    if is_once and all(exchanges) and is_about_item and not single.call.is_outline and not is_on_click:
        return single
    for column, _ in anchor_columns(study, made)[:5]:
        if column.is_many and (anchored := explain_anchored(study, made, column, borrow)):
            return anchored
        if is_once and not column.is_many and is_about_item and not is_on_click:
            break
    return (not is_once and not is_on_click and _in_parts(study, exchanges, borrow)) or single


def with_condition(study: Study, call: Call, present: set[int]) -> Call:
    """The call, kept from being made on pages like those that did not make it."""
    others = set(range(len(study.samples))) - present
    bare = call.but(headers={})
    unwanted = {n for n in others if build_requests(bare, study.scopes[n], study.samples[n].capture.url)}
    return call.but(when=condition(study, present, unwanted)) if unwanted else call


def find_endpoints(study: Study, borrow: bool) -> dict[str, Endpoint]:
    """Each endpoint's answers join the study under its name."""
    endpoints: dict[str, Endpoint] = {}
    for key, exchanges in _grouped(study).items():
        explanation = _explain(study, exchanges, borrow)
        made = [exchange for found in exchanges for exchange in found]
        call = explanation.call.but(
            on_click=all(exchange.on_click for exchange in made),
            expect=outcome_test([exchange.data for exchange in made if exchange.status != 404] or [None]),
            optional=any(exchange.status == 404 for exchange in made),
        )
        is_general = all(
            name in (BORROWED, "paging") or (name in endpoints and endpoints[name].call.shared) for name in call.names
        )
        if is_general and not explanation.unexplained and not call.on_click:
            call = call.but(shared=True)
            exchanges = [found or made[-1:] for found in exchanges]
        else:
            call = with_condition(study, call, {n for n, found in enumerate(exchanges) if found})
        name = name_for(key, endpoints)
        data = [[exchange.data for exchange in found if exchange.status != 404] for found in exchanges]
        study.add(name, [found if call.is_many else found[-1] if found else None for found in data])
        study.calls[name] = call
        endpoints[name] = Endpoint(name, call, exchanges, explanation.unexplained)
    return endpoints


def needed_calls(endpoints: dict[str, Endpoint], names: set[str], page_url: str) -> dict[str, Call]:
    """The named calls and all that they depend on, in order."""
    names = set(names)
    for name, endpoint in reversed(endpoints.items()):
        if name in names:
            names |= endpoint.call.names
    borrowed = {BORROWED: Call(url=page_url, shared=True, render=True)} if BORROWED in names else {}
    return borrowed | {name: endpoint.call for name, endpoint in endpoints.items() if name in names}
