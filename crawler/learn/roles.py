"""Says what each endpoint that the pages called is for, and what of an item's data its recipe leaves unused."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from crawler.adapters.calls import answers
from crawler.adapters.expressions import as_text, names_in
from crawler.adapters.pages import scope_of
from crawler.adapters.recipe import Call, ListRecipe, PageRecipe, Section
from crawler.learn.endpoints import signature
from crawler.learn.paths import Flattener, last_key, spell, untagged
from crawler.learn.study import Sample

NOISE = "noise"
_ORDER = ("list", "article", "images", "PDF", "token", "watched", NOISE)


@dataclass(frozen=True)
class EndpointRow:
    endpoint: str
    role: str
    calls: int


def _roles(section: Section) -> Iterator[tuple[Call, str]]:
    used: dict[str, str] = {}
    if isinstance(section, PageRecipe):
        for part in section.content:
            role = "images" if part.image else "PDF" if part.file else "article"
            used |= {name: role for e in part.expressions() for name in names_in(e) if used.get(name) != "article"}
        used |= {name: "article" for e in section.fields.expressions().values() for name in names_in(e)}
    elif isinstance(section, ListRecipe) and section.request:
        yield section.request, "list"
    for name, call in section.requests.items():
        yield call, "token" if call.shared and name not in used else used.get(name, "watched")


def endpoint_rows(sections: list[Section], samples: Iterable[Sample]) -> list[EndpointRow]:
    calls = [pair for section in sections for pair in _roles(section)]
    counts, roles = Counter[str](), dict[str, str]()
    has_state = any("state" in section.names for section in sections)
    for sample in samples:
        capture, own = sample.capture, set(re.split(r"[/?=&#]", sample.capture.url)[-1:])
        for exchange in capture.exchanges:
            name = f"in the page: {exchange.name}" if exchange.embedded else signature(exchange.request, own)
            counts[name] += 1
            fitting = (role for call, role in calls if answers(call, {}, capture.url, [exchange]))
            is_used = exchange.embedded and has_state and any(str(exchange.name) in str(s.written()) for s in sections)
            roles[name] = roles.get(name, "").replace(NOISE, "") or ("article" if is_used else next(fitting, NOISE))
        for download in capture.downloads:
            counts[name := signature(download.request)] += 1
            roles[name] = "PDF"
    rows = [EndpointRow(name, roles[name], count) for name, count in counts.items()]
    return sorted(rows, key=lambda row: _ORDER.index(row.role))


def unused_values(recipe: PageRecipe, sample: Sample) -> dict[str, str]:
    """Each path in the item's data that no expression reads, with an example of its value."""
    scope = scope_of(recipe, sample.task, sample.capture)
    written = " ".join(expression for _, expression in recipe.expressions())
    names = [name for name in sorted(recipe.names) if name not in ("url", "it", "document", "null")]
    unused: dict[str, str] = {}
    for name in (name for name in names if name not in recipe.requests or not recipe.requests[name].shared):
        for leaf in Flattener([]).leaves(scope.get(name), (name,)):
            keys = [key for key in leaf.path if isinstance(key, str)]
            if not all(re.search(rf"\b{re.escape(key)}\b", written) for key in (*keys[-2:], last_key(leaf.path))):
                unused.setdefault(spell(untagged(leaf.path)), as_text(leaf.value))
    return unused
