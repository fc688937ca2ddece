"""Request templates: filling them in, and recognising their answers among what a page fetched."""

import re
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

import orjson

from crawler.adapters.expressions import PLACEHOLDER, Scope, as_text, fill, first, search, with_element
from crawler.adapters.recipe import Call
from crawler.credentials import HIDDEN
from crawler.model import Exchange, Json, Request
from crawler.urls import origin_of, resolve

Place = tuple[str | int, ...]  # where a value sits in a request, such as ("query", "page")


class _NothingToAsk(Exception):
    """A placeholder is empty, so the page would not have made this request."""


def escape_for_url(before: str, value: str) -> str:
    if not before:
        return value
    return quote(value, safe="") if "?" in before else quote(value, safe="/%:@,=+;$!*'()&~?")


def _text(template: str, scope: Scope) -> str:
    filled = fill(template, scope)
    if not filled and "paging." not in template:
        raise _NothingToAsk
    return filled[0] if filled else ""


def _json(template: Json, scope: Scope) -> Json:
    if isinstance(template, dict):
        return {key: _json(value, scope) for key, value in template.items()}
    if isinstance(template, list):
        return [_json(value, scope) for value in template]
    if not isinstance(template, str):
        return template
    whole = PLACEHOLDER.match(template)
    if not whole or whole.end() < len(template):
        return _text(template, scope)
    value = search(whole[1], scope)
    if value is None and not re.search(r"paging\.|^null$", whole[1]):
        raise _NothingToAsk
    return value


def _url(template: str, scope: Scope, base: str) -> str:
    # A cursor has no value on the first page, and its parameter is then left out.
    for found in re.finditer(r"(?<=[?&])[^&=?]+=\{\{(paging\.\w+)\}\}&?", template):
        if (value := search(found[1], scope)) in (None, ""):
            without = "" if value is None else found[0].replace("{{" + found[1] + "}}", "")
            template = template.replace(found[0], without).rstrip("?&")
    url = resolve(base, filled[0]) if (filled := fill(template, scope, escape_for_url)) else None
    if url is None:
        raise _NothingToAsk
    return url


def _method(call: Call) -> str:
    return call.method.upper() or ("GET" if (call.json_body, call.form, call.body) == (None, None, None) else "POST")


def _request(call: Call, scope: Scope, page_url: str) -> Request:
    url, method = _url(call.url, scope, page_url), _method(call)
    headers, body = {"referer": page_url.partition("#")[0]}, None
    if call.json_body is not None:
        headers["content-type"], body = "application/json", orjson.dumps(_json(call.json_body, scope))
    elif call.form is not None:
        headers["content-type"] = "application/x-www-form-urlencoded"
        body = urlencode({key: _text(value, scope) for key, value in call.form.items()}).encode()
    elif call.body is not None:
        body = _text(call.body, scope).encode()
    if method != "GET":
        headers["origin"] = origin_of(page_url)
    headers |= {name.lower(): text for name, value in call.headers.items() if (text := first(fill(value, scope)))}
    return Request(url, method, headers, body)


def build_requests(call: Call, scope: Scope, page_url: str) -> list[Request]:
    """The requests that a call stands for on this page: none, one, or one for `each` element."""
    if call.when and not search(call.when, scope):
        return []
    scopes = [with_element(scope, "it", it) for it in elements(call.each, scope)] if call.each else [scope]
    requests = []
    for inner in scopes:
        try:
            requests.append(_request(call, inner, page_url))
        except _NothingToAsk:
            continue
    return requests


def elements(expression: str, scope: Scope) -> list[Json]:
    found = search(expression, scope)
    return [element for element in (found if isinstance(found, list) else [found]) if element is not None]


def _json_places(node: Json, place: Place) -> dict[Place, Json]:
    if isinstance(node, dict) and node:
        return {p: v for key, value in node.items() for p, v in _json_places(value, (*place, key)).items()}
    if isinstance(node, list) and any(isinstance(member, dict) for member in node):
        return {p: v for n, value in enumerate(node) for p, v in _json_places(value, (*place, n)).items()}
    return {place: node}


def places(request: Request) -> dict[Place, Json]:
    """A request taken apart into its path segments, parameters, body values and headers."""
    url = urlsplit(request.url)
    found: dict[Place, Json] = {("path", n): segment for n, segment in enumerate(url.path.split("/")[1:])}
    for key, value in parse_qsl(url.query, keep_blank_values=True):
        repeats = sum(place[:2] == ("query", key) for place in found)
        found[("query", key, repeats) if repeats else ("query", key)] = value
    body = (request.body or b"").decode(errors="replace")
    try:
        found |= _json_places(orjson.loads(body), ("json",))
    except orjson.JSONDecodeError:
        if re.fullmatch(r"[\w.%\[\]-]+=\S*", body):
            found |= {("form", key): value for key, value in parse_qsl(body, keep_blank_values=True)}
        elif body:
            found["body",] = body
    return found | {("header", name): value for name, value in request.headers.items()}


def _outline(call: Call, page_url: str) -> tuple[re.Pattern[str], dict[Place, str]]:
    """What is fixed in a call: a pattern for its path, and its constant parameters."""
    path, _, query = PLACEHOLDER.sub("{{}}", call.url).partition("?")
    path = path.replace("{{}}", "*")
    absolute = path if path.startswith("*") else resolve(page_url, path) or path
    pattern = re.escape(absolute).replace(r"\*", ".*" if path.startswith("*") else "[^/]*")
    given: dict[Place, Json] = {("query", key): value for key, value in parse_qsl(query)}
    given |= {("form", key): value for key, value in (call.form or {}).items()}
    given |= _json_places(call.json_body, ("json",)) if call.json_body else {}
    fixed = {place: as_text(value) for place, value in given.items()}
    return re.compile(pattern), {place: text for place, text in fixed.items() if text != "*" and "{{" not in text}


def answers(call: Call, scope: Scope, page_url: str, exchanges: list[Exchange]) -> list[Exchange]:
    """The captured exchanges that fit a call. Signatures and cache busters are no obstacle, and a retry counts once."""
    pattern, fixed = _outline(call, page_url)
    wanted = [] if call.is_outline or call.paging else build_requests(call, scope, page_url)
    paths = {_path(request) for request in wanted}
    fitting = []
    for exchange in exchanges:
        request = exchange.request
        is_there = _path(request) in paths if wanted else pattern.fullmatch(request.url.partition("?")[0])
        if is_there and not exchange.embedded and request.method == _method(call) and is_answer(call, exchange):
            sent = places(request)
            if all(as_text(sent.get(place)) in (text, HIDDEN) for place, text in fixed.items()):
                fitting.append((sent, exchange))
    if call.paging:
        return list({as_text(exchange.data): exchange for _, exchange in fitting}.values())
    if not wanted or len(fitting) < 2:
        return [exchange for _, exchange in fitting]

    def closest(expected: dict[Place, Json]) -> Exchange:
        return max(reversed(fitting), key=lambda fit: sum(fit[0].get(p) == v for p, v in expected.items()))[1]

    return list({id(exchange): exchange for exchange in map(closest, map(places, wanted))}.values())


def _path(request: Request) -> str:
    return unquote(request.url.partition("?")[0])


def is_answer(call: Call, exchange: Exchange) -> bool:
    """False for a failure, including one that came with status 200."""
    data = exchange.data
    if not 200 <= exchange.status < 400:
        return False
    if call.expect:
        found = search(call.expect, data)
        return found is not None and found is not False
    if isinstance(data, dict) and (data.get("errors") or data.get("error")):
        return any(isinstance(value, dict | list) and value for key, value in data.items() if "error" not in key)
    return True
