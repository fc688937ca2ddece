"""Works out how one page of a list leads to the next, by comparing the requests for a few of them."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from crawler.adapters.calls import Place, places
from crawler.adapters.expressions import PLACEHOLDER, as_text, search
from crawler.adapters.lists import header_links
from crawler.adapters.recipe import Pager
from crawler.learn import hints
from crawler.learn.paths import Each, Flattener, last_key, spell
from crawler.learn.templates import Known, explain
from crawler.model import Exchange, Json
from crawler.urls import origin_of, resolve

_LARGEST_STEP = 1000


@dataclass
class Paging:
    pagers: dict[str, Pager] = field(default_factory=dict)
    given: dict[Place, str] = field(default_factory=dict)  # the template for each place that a pager fills

    def add(self, place: Place, pager: Pager, template: str = "@") -> None:
        name = re.sub(r"\W|^(?=\d)", "_", str(place[-1]), flags=re.ASCII) if place[0] != "path" else "page"
        name += "2" * (name in self.pagers)
        self.pagers[name], self.given[place] = pager, template.replace("@", f"{{{{paging.{name}}}}}")

    def from_the_start(self) -> "Paging":
        """The same, but guessing at the request for the first page."""
        earlier = {
            name: pager.but(start=max(pager.start - pager.step, 0) if pager.step else None)
            for name, pager in self.pagers.items()
        }
        return Paging(earlier, self.given)


def _offered(exchange: Exchange) -> Known:
    """What an answer offers for making the next request: its plain values, and those of each array's last element."""
    leaves = Flattener([]).leaves(exchange.data, ("response",))
    leaves += Flattener([]).leaves(header_links(exchange.headers), ("links",))
    leaves.sort(key=lambda leaf: (bool(leaf.indexes), not hints.MORE(last_key(leaf.path))))
    paths = ((tuple(-1 if isinstance(s, Each) else s for s in leaf.path), leaf.value) for leaf in leaves)
    offered = {spell(path): as_text(value) for path, value in paths if not isinstance(value, bool)}
    arrays = dict.fromkeys(expression.removesuffix("[-1]") for expression in offered if expression.endswith("[-1]"))
    return offered | {array: as_text(search(array, {"response": exchange.data})) for array in arrays}


def _counter(values: list[Json], sizes: set[int]) -> tuple[Pager, str] | None:
    """A number that grows by one, or by the size of a page, alone or inside a text."""
    later = [as_text(value) for value in values[1:]]
    runs = [re.split(r"(\d+)", text) for text in later]
    first = re.split(r"(\d+)", as_text(values[0]))
    rows = [first, *runs] if len(first) == len(runs[0]) else runs
    changing = [n for n, pieces in enumerate(zip(*rows, strict=False)) if len(set(pieces)) > 1]
    at = changing[0] if len(changing) == 1 else 1 if len(rows) == 1 and len(rows[0]) == 3 else 0
    if at % 2 == 0 or len({len(row) for row in rows}) > 1 or len(rows[0][at]) > 7:
        return None
    numbers = [int(row[at]) for row in rows]
    # A first request that leaves the number out asks for page 1, or for offset 0.
    steps = {b - a for a, b in pairwise(numbers)} or {1 if numbers[0] <= 2 else numbers[0]}
    step = steps.pop()
    if steps or not 0 < step <= _LARGEST_STEP or (step > 1 and step not in sizes and numbers[0] % step > 1):
        return None
    start = numbers[0] - step * (len(values) - len(rows))
    return (Pager(start=start, step=step), "".join([*rows[0][:at], "@", *rows[0][at + 1 :]])) if start >= 0 else None


def _carried(values: list[Json], offers: list[Known]) -> str | None:
    """The expression that finds, in each answer, the value of the request after it."""
    template = explain([(as_text(value), known) for value, known in zip(values[1:], offers, strict=False)])
    if not template or "{{" not in template:
        same = [
            e
            for e in offers[0]
            if all(known.get(e) == as_text(v) for v, known in zip(values[1:], offers, strict=False))
        ]
        return same[0] if same else None
    whole = PLACEHOLDER.fullmatch(template)
    expression = whole[1] if whole and "{{" not in whole[1] else template
    return f"to_number({expression})" if whole and isinstance(values[-1], int | float) else expression


def learn_paging(exchanges: list[Exchange], sizes: set[int], page_url: str, *, prefer_cursors: bool = False) -> Paging:
    """`sizes` holds how many items each answer had."""
    paging = Paging()
    if len(exchanges) < 2:
        return paging
    offers, urls = [_offered(exchange) for exchange in exchanges], [exchange.request.url for exchange in exchanges]
    for expression in offers[0]:
        links = [known.get(expression, "") for known in offers[:-1]]
        if all(
            re.search("[/?]", link) and resolve(page_url, link) == url
            for link, url in zip(links, urls[1:], strict=True)
        ):
            paging.add(("url",), Pager(start=urls[0].removeprefix(origin_of(page_url)), next=expression))
            return paging
    sent = [places(exchange.request) for exchange in exchanges]
    for place in sent[-1]:
        values = [found.get(place) for found in sent]
        if len({as_text(value) for value in values}) < len(values) or None in values[1:]:
            continue
        source = None if hints.SECRET(str(place[-1]).lower().replace("token", "")) else _carried(values, offers)
        source = source if not prefer_cursors or hints.MORE(source or "") else None
        # A cursor may look like a count, but only a bare number is safe to count on.
        is_countable = (str(values[-1]).isdigit() and not prefer_cursors) or not (
            source or isinstance(values[-1], list)
        )
        if is_countable and (counter := _counter(values, sizes)):
            paging.add(place, *counter)
            if place[0] == "json" and isinstance(values[-1], str) and counter[1] == "@":
                paging.given[place] = re.sub(r"paging\.\w+", r"to_string(\g<0>)", paging.given[place])
        elif source:
            paging.add(place, Pager(start=values[0], next=source))
    return paging
