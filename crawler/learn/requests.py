"""Explains a request that pages made: where each part of it comes from, so that we can make it ourselves."""

import re
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from urllib.parse import quote, unquote, urlsplit

from crawler.adapters.calls import Place, places
from crawler.adapters.expressions import PLACEHOLDER, as_text
from crawler.adapters.recipe import Call
from crawler.learn import hints
from crawler.learn.paths import spell
from crawler.learn.templates import Known, escape_fixed_text, explain
from crawler.model import Json, Request
from crawler.urls import origin_of, resolve

BORROWED = "browser"  # the name of the call that reads keys and tokens off a live page
_SENT_ANYWAY = re.compile(
    r"referer|origin|cookie|user-agent|host|content-length|accept-(encoding|language)|sec-.*|if-.*|upgrade-.*|:.*"
)
_DEFAULT_HEADERS = re.compile(r"\*/\*|application/(json|x-www-form-urlencoded)(; ?charset=utf-8)?", re.IGNORECASE)
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
DAY_FORMATS = ("%Y-%m-%d", "%Y%m%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y")
_ABSENT = object()


@dataclass
class Sent:
    """One time that the request was made, and what was known by then."""

    request: Request
    page_url: str
    time: float
    known: Known
    typed: dict[str, Json] = field(default_factory=dict)  # the known values that are not strings


@dataclass
class Explainer:
    """`last_resort` looks further for a text's source. `given` settles places, such as a page number, beforehand."""

    sent: list[Sent]
    is_one_item: bool
    borrow: bool = False
    anchor: str | None = None
    given: dict[Place, str] = field(default_factory=dict)
    last_resort: Callable[[list[str]], str | None] = lambda _: None
    unexplained: list[str] = field(default_factory=list)

    def call(self) -> Call:
        taken_apart = [places(sent.request) for sent in self.sent]
        whole_url = self.given.get(("url",)) or self._whole_url()
        templates: dict[Place, Json] = {}
        every_place = [place for found in reversed(taken_apart) for place in found]
        for place in dict.fromkeys(every_place + [place for place in self.given if place != ("url",)]):
            values = [found.get(place, _ABSENT) for found in taken_apart]
            is_skipped = place[0] == "path" or (place[0] == "query" and whole_url) or _is_implied(place, values[-1])
            if not is_skipped and (template := self._template(place, values)) is not _ABSENT:
                templates[place] = template
        query = "&".join(
            f"{quote(str(p[1]), '[]$')}={_quoted(t, ',')}" for p, t in templates.items() if p[0] == "query"
        )
        request = self.sent[-1].request
        has_body = any(place[0] in ("json", "form", "body") for place in templates)
        return Call(
            url=whole_url or self._path() + (f"?{query}" if query else ""),
            method="" if request.method == ("POST" if has_body else "GET") else request.method,
            headers={str(p[1]): t for p, t in templates.items() if p[0] == "header"},
            json=_nested({p[1:]: t for p, t in templates.items() if p[0] == "json"}),
            form={str(p[1]): t for p, t in templates.items() if p[0] == "form"} or None,
            body=templates.get(("body",)),
        )

    def _whole_url(self) -> str | None:
        for expression in self.sent[0].known:
            links = [(sent, sent.known.get(expression, "")) for sent in self.sent]
            if all(re.search("[/?]", link) and resolve(s.page_url, link) == s.request.url for s, link in links):
                return "{{" + expression + "}}"
        return None

    def _path(self) -> str:
        sent = self.sent[-1]
        origin = origin_of(sent.request.url)
        paths = [unquote(urlsplit(each.request.url).path) for each in self.sent]
        settled = {int(place[1]) + 1: template for place, template in self.given.items() if place[0] == "path"}
        paths = ["/".join(settled.get(n, part) for n, part in enumerate(path.split("/"))) for path in paths]
        template = self._explained(paths, self.sent) or self._path_by_segments(paths)
        start = "" if origin == origin_of(sent.page_url) and template.startswith("/") else origin
        return start + _quoted(template, "/:@,=+;$!*'()~")

    def _path_by_segments(self, paths: list[str]) -> str:
        segments = []
        for texts in zip(*(path.split("/") for path in paths), strict=False):
            template = self._explained(list(texts), self.sent) or self.last_resort(list(texts))
            if template is None and any(texts):
                self.unexplained.append("its path")
            segments.append(template or "*" * any(texts))
        return "/".join(segments)

    def _explained(self, texts: list[str], sent: list[Sent], even_if_constant: bool = False) -> str | None:
        if len(set(texts)) == 1 and not (self.is_one_item or even_if_constant):
            return texts[0]
        return explain([(text, each.known) for text, each in zip(texts, sent, strict=True)], self.anchor)

    def _template(self, place: Place, values: list[Json]) -> Json:
        if place in self.given:
            return self.given[place]
        sent = [each for each, value in zip(self.sent, values, strict=True) if value is not _ABSENT]
        values = [value for value in values if value is not _ABSENT]
        texts, name = [as_text(value) for value in values], str(place[-1])
        is_secret = _is_secret(place, texts[0])
        template = self._explained(texts, sent, is_secret)
        if template and "{{" in template:
            return _typed(place, template, values[0], sent[0])
        if clock := _clock(texts, sent):
            return _typed(place, clock, values[0], sent[0])
        if (
            template is None or is_secret or (self.is_one_item and hints.IDENTIFIER(name) + texts[0].isdigit())
        ) and len(sent) == len(self.sent):
            found = self.last_resort(texts) if len(texts[0]) >= 4 else None
            if found:
                return _typed(place, found, values[0], sent[0])
        if template is not None and not is_secret:
            return "{{null}}" if values[0] is None else values[0]
        if all(map(_UUID.fullmatch, texts)) and not is_secret:
            return "{{uuid()}}"
        self.unexplained.append(name)
        return "{{" + spell((BORROWED, name)) + "}}" if is_secret or self.borrow else _ABSENT


def _is_implied(place: Place, value: Json) -> bool:
    if place[0] != "header":
        return False
    is_default = place[1] == "content-type" or value == "*/*"
    return bool(_SENT_ANYWAY.fullmatch(str(place[1])) or (is_default and _DEFAULT_HEADERS.fullmatch(str(value))))


def _is_secret(place: Place, text: str) -> bool:
    name = str(place[-1])
    looks_random = bool(re.fullmatch(r"(?=.*\d)(?=.*[A-Za-z])[\w.=+/-]{16,}", text))
    return len(text) >= 6 and (hints.SECRET(name) or (looks_random and (place[0] == "header" or "key" in name.lower())))


def _clock(texts: list[str], sent: list[Sent]) -> str | None:
    for template, scale in (("{{now()}}", 1), ("{{now_ms()}}", 1000)):
        if all(t.isdigit() and abs(int(t) / scale - s.time) < 300 for t, s in zip(texts, sent, strict=True)):
            return template
    # A filter that ends today must still end today when the recipe is run next week.
    days = (form for form in DAY_FORMATS if all(time.strftime(form) in text for text in texts))
    return next((texts[0].replace(time.strftime(form), f"{{{{today('{form}')}}}}") for form in days), None)


def _typed(place: Place, template: str, wanted: Json, sent: Sent) -> str:
    """In a JSON body, 7 and "7" are different things."""
    whole = PLACEHOLDER.fullmatch(template)
    if place[0] != "json" or not whole or "{{" in whole[1]:
        return template
    is_text = whole[1] not in sent.typed and not whole[1].startswith("now")
    if is_text == isinstance(wanted, str):
        return template
    return "{{" + (f"to_number({whole[1]})" if is_text else f"{whole[1]} && to_string({whole[1]})") + "}}"


def _quoted(template: str, safe: str) -> str:
    return escape_fixed_text(template, lambda text: quote(text, safe))


def _nested(flat: dict[Place, Json]) -> Json:
    if not flat or () in flat:
        return flat.get(())
    keys = dict.fromkeys(place[0] for place in flat)
    members = {key: _nested({p[1:]: value for p, value in flat.items() if p[0] == key}) for key in keys}
    return list(members.values()) if all(isinstance(key, int) for key in keys) else members
