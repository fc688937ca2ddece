"""Finds which of a study's values a request was built from, whether it is made once or for each element."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from crawler.adapters.calls import Place, places
from crawler.adapters.expressions import as_text, first, literal, search
from crawler.adapters.functions import TOKEN
from crawler.adapters.recipe import Call
from crawler.learn import hints
from crawler.learn.paths import Leaf, Path, array_levels, last_key, spell, split_each, tagged_as, untagged
from crawler.learn.requests import Explainer, Sent
from crawler.learn.study import Column, Study
from crawler.learn.templates import holds, is_distinctive
from crawler.model import Json, Request

Made = tuple[int, Request]  # the sample's number, and a request that it made

_LONGEST_VALUE = 2000
_TRUST = {"it": 0, "url": 1, "state": 3, "item": 4}  # any earlier answer comes in between


@dataclass
class Explanation:
    call: Call
    unexplained: list[str]
    anchors: list[tuple[int, Leaf]]


def _is_value(value: Json) -> bool:
    return not isinstance(value, bool) and len(as_text(value)) < _LONGEST_VALUE


def siblings(study: Study, n: int, leaf: Leaf, level: int) -> Iterator[Leaf]:
    """The leaves that share this one's path and elements as far as `level`."""
    prefix = untagged(leaf.path[:level])
    depth = len(array_levels(prefix))
    for column in study.columns.values():
        if column.path[:level] == prefix:
            yield from (other for other in column.leaves[n] if other.indexes[:depth] == leaf.indexes[:depth])


def element_path(leaf: Leaf) -> Path:
    """The path to the array that a leaf is one element of, or part of one."""
    return split_each(leaf.path)[0] or leaf.path[: max(array_levels(leaf.path), default=-1) + 1]


def known_values(
    study: Study, n: int, anchor: Leaf | None = None, lacking: frozenset[int] = frozenset()
) -> dict[str, Json]:
    """What sample `n` knows, by expression. Values that the `lacking` samples do not have come first."""
    known: dict[str, Json] = {}
    if anchor and (level := len(element_path(anchor))):
        for leaf in siblings(study, n, anchor, level):
            if _is_value(leaf.value) and len(leaf.indexes) == len(array_levels(anchor.path[:level])):
                known[spell(("it", *leaf.path[level:]))] = leaf.value
    if (n, lacking) not in study.known:
        study.known[n, lacking] = _single_values(study, n, lacking)
    return known | study.known[n, lacking]


def _single_values(study: Study, n: int, lacking: frozenset[int]) -> dict[str, Json]:
    known: dict[str, Json] = {}

    def trust(column: Column) -> tuple[bool, int, bool, int]:
        is_telling = bool(lacking) and not any(column.leaves[other] for other in lacking)
        is_id = hints.IDENTIFIER(last_key(column.path))
        return not is_telling, _TRUST.get(str(column.path[0]), 2), not is_id, len(column.path)

    for column in sorted((column for column in study.columns.values() if column.leaves[n]), key=trust):
        values = column.values(n)
        if not all(map(_is_value, values)):
            continue
        if not column.is_many:
            known[column.expression] = values[0]
        elif len(values) > 1 and len(column.path) < 6 and all(len(str(value)) < 50 for value in values):
            known[f"join(',', map(&to_string(@), {column.expression} || `[]`))"] = ",".join(map(str, values))
        if column.path[0] == "url":
            parts = (f"digits({column.expression})", *(f"piece({column.expression}, `{i}`)" for i in (-1, 0)))
            known |= {
                part: value for part in parts if (value := search(part, study.scopes[n])) not in (None, values[0])
            }
    return known


def as_sent(study: Study, n: int, request: Request, known: dict[str, Json]) -> Sent:
    capture = study.samples[n].capture
    typed = {expression: value for expression, value in known.items() if not isinstance(value, str)}
    texts = {expression: as_text(value) for expression, value in known.items()}
    return Sent(request, capture.url, capture.captured_at.timestamp(), texts, typed)


def marker_source(study: Study, numbers: list[int], texts: list[str]) -> str | None:
    """An expression for values that stand inside a longer text, such as a token in the document's markup."""
    wanted = [text.rpartition(" ")[2] for text in texts]
    if not is_distinctive(wanted[0]) or not TOKEN.fullmatch(wanted[0]):
        return None
    long = [c for c in study.columns.values() if not c.is_many and any(len(str(v)) > 60 for v in c.values(numbers[0]))]
    for holder in [*(column.expression for column in long), "document"]:
        before, is_there, _ = str(search(holder, study.scopes[numbers[0]])).partition(wanted[0])
        # An attribute's name is marker enough, unless it is one that every tag has.
        for pattern in (r"(?<![\w-])(?!content|value|id=)[\w-]+\W{1,4}$", r"""[\w-]+["']?\s+[\w-]+\W{1,4}$"""):
            if is_there and (marker := re.search(pattern, before[-60:])):
                expression = f"after({holder}, {literal(marker[0])})"
                if all(
                    each in (search(expression, study.scopes[n]) or []) for n, each in zip(numbers, wanted, strict=True)
                ):
                    return expression
    return None


def explain_single(
    study: Study, made: list[Made], borrow: bool, on_click: bool, given: dict[Place, str] | None = None
) -> Explanation:
    numbers = [n for n, _ in made]
    lacking = frozenset(range(len(study.samples))) - set(numbers)
    each = ""

    def last_resort(texts: list[str]) -> str | None:
        nonlocal each
        if not (source := marker_source(study, numbers, texts)):
            return None
        is_widget = not each and len(set(texts)) == len(texts) and (on_click or not source.startswith("after(document"))
        each = source if is_widget else each
        return texts[0][: texts[0].rfind(" ") + 1] + ("{{it}}" if is_widget else f"{{{{{source}[0]}}}}")

    sent = [as_sent(study, n, request, known_values(study, n, lacking=lacking)) for n, request in made]
    explainer = Explainer(sent, len(set(numbers)) == 1, borrow, given=given or {}, last_resort=last_resort)
    return Explanation(explainer.call().but(each=each), explainer.unexplained, [])


def anchor_in(column: Column, n: int, request: Request) -> Leaf | None:
    """The column's value that this request carries."""
    texts = [
        unquote(request.url),
        *(as_text(value) for place, value in places(request).items() if place[0] != "header"),
    ]
    leaves = [leaf for leaf in column.leaves[n] if _is_value(leaf.value)]
    fitting = [leaf for leaf in leaves if any(holds(text, unquote(str(leaf.value))) for text in texts)]
    return max(fitting, key=lambda leaf: len(str(leaf.value)), default=None)


def explain_anchored(study: Study, made: list[Made], column: Column, borrow: bool) -> Explanation | None:
    """The request as made for each of the column's values."""
    found = [(n, request, leaf) for n, request in made if (leaf := anchor_in(column, n, request))]
    if len({(n, leaf.value) for n, _, leaf in found}) < len(made):
        return None
    array = element_path(found[0][2])
    anchor = spell(("it", *column.path[len(array) :])) if array else column.expression
    sent = [as_sent(study, n, request, known_values(study, n, leaf)) for n, request, leaf in found]
    explainer = Explainer(sent, len({n for n, _ in made}) == 1, borrow, anchor)
    call = explainer.call()
    if ("it" if array else column.path[0]) not in call.names:
        return None
    used = {leaf.path for _, _, leaf in found}
    is_selective = any(tagged.path not in used for tagged in column.by_tag())
    path = tagged_as(sorted(used, key=repr)) if is_selective else column.path
    return Explanation(
        call.but(each=spell(path[: len(array)])), explainer.unexplained, [(n, leaf) for n, _, leaf in found]
    )


def anchor_columns(study: Study, made: list[Made]) -> list[tuple[Column, list[Made]]]:
    """The columns whose values these requests carry, with the requests that do; the likeliest first."""
    texts = [(n, unquote(request.url + as_text((request.body or b"").decode(errors="replace")))) for n, request in made]
    ranked = []
    for column in study.columns.values():
        if not any(unquote(str(value)) in text for n, text in texts for value in column.values(n)):
            continue
        hits = [(each, leaf) for each in made if (leaf := anchor_in(column, *each))]
        if hits and (is_distinctive(str(hits[0][1].value)) or hints.IDENTIFIER(last_key(column.path))):
            distinct = len({leaf.value for _, leaf in hits})
            spare = sum(map(len, column.leaves)) - len(hits)
            ranked.append(((-distinct, -len(str(hits[0][1].value)), spare), column, [each for each, _ in hits]))
    return [(column, hits) for _, column, hits in sorted(ranked, key=lambda entry: entry[0])]


def _markup_tests(study: Study, present: set[int], absent: set[int]) -> list[str]:
    """A widget's own box is in the document only when there is something to put in it."""
    marks = [set(re.findall(r'''(?:class|id)="[A-Za-z_ -]+"''', scope["document"])) for scope in study.scopes]
    telling = set.intersection(*(marks[n] for n in present)).difference(*(marks[n] for n in absent))
    document = study.scopes[min(present)]["document"]
    boxes = [mark for mark in sorted(telling) if re.search(re.escape(mark) + r"[^<>]*>\s*</", document)]
    return [f"contains(document, {literal(mark)})" for mark in boxes]


def condition(study: Study, present: set[int], absent: set[int]) -> str:
    """A test that holds on the pages that made a request, and on none that did not."""
    tests = []
    for column in study.columns.values():
        values = [first(column.values(n)) for n in present]
        if column.path[0] == "url" or not all(values) or hints.ASIDE(column.names):
            continue
        others = [value for n in absent for value in column.values(n)]
        if not any(others):
            is_count = type(values[0]) in (int, float)
            tests.append(f"{column.expression} > `0`" if is_count and not column.is_many else column.expression)
        elif last_key(column.path) in study.tags and not column.is_many and not set(values) & set(others):
            tests += [f"{column.expression} == {literal(value)}" for value in dict.fromkeys(values)]
    tests = tests or _markup_tests(study, present, absent)
    return " || ".join(sorted(tests, key=lambda test: ("[" in test, len(test)))[:2])
