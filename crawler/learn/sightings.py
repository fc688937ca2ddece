"""Where a value in the data shows on the page as a picture, and how the page made a URL of it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from urllib.parse import quote, unquote

from crawler.adapters.expressions import PLACEHOLDER, as_text, literal
from crawler.learn.addresses import file_stem, is_address, is_id, stands_for
from crawler.learn.paths import Leaf, split_each
from crawler.learn.sources import known_values
from crawler.learn.study import Column, Study
from crawler.learn.templates import escape_fixed_text, explain, holds, rewrite_between
from crawler.learn.view import Picture
from crawler.urls import origin_of, resolve

_MOST_SIZES = 6  # more values than this for one picture are a folder name or a date, not its sizes


@dataclass
class Sighting:
    sample: int
    leaf: Leaf
    picture: Picture
    url: str
    sureness: int

    @property
    def key(self) -> tuple[int, int]:
        return self.sample, id(self.picture)

    @property
    def value(self) -> str:
        return as_text(self.leaf.value)


def _sizes(study: Study, n: int, picture: Picture) -> list[str]:
    enlarged = study.samples[n].capture.enlarged
    return [enlarged[url] for url in picture.urls if url in enlarged] + picture.urls


def _best(study: Study, n: int, leaf: Leaf) -> Sighting | None:
    view = study.samples[n].view
    found = (
        Sighting(n, leaf, picture, url, sureness)
        for picture in view.pictures
        for url in _sizes(study, n, picture)
        if (sureness := stands_for(as_text(leaf.value), url, view.base_url))
    )
    return max(found, key=lambda each: (each.sureness > 1, each.picture.in_article, each.sureness), default=None)


def _identifying(sightings: list[Sighting]) -> list[Sighting]:
    """A host, a folder or a width is in a picture's URL too. A value must be its name, or differ as pictures do."""
    partial = [each for each in sightings if each.sureness == 2 and file_stem(each.url) not in unquote(each.value)]
    values, pictures = {each.value for each in partial}, {each.key for each in partial}
    are_ids = len(values) == len(pictures) > 2 and all(is_id(file_stem(value)) for value in values)
    return sightings if are_ids else [each for each in sightings if each not in partial]


def find_sightings(study: Study) -> Iterator[tuple[Column, list[Sighting]]]:
    shown = [
        unquote(" ".join(url for picture in sample.view.pictures for url in _sizes(study, n, picture)))
        for n, sample in enumerate(study.samples)
    ]
    for column in study.columns.values():
        leaves = [(n, leaf) for n, found in enumerate(column.leaves) for leaf in found if leaf.path[0] != "url"]
        likely = [
            (n, leaf) for n, leaf in leaves if 4 <= len(v := as_text(leaf.value)) < 2000 and file_stem(v) in shown[n]
        ]
        sightings = [sighting for n, leaf in likely if (sighting := _best(study, n, leaf))]
        sightings = _identifying(sightings)
        if 0 < len({(each.sample, each.value) for each in sightings}) <= _MOST_SIZES * len({s.key for s in sightings}):
            yield column, sightings


def _template(study: Study, sightings: list[Sighting], value: str) -> str | None:
    """The expression for the URL that the page made of each. `value` is the expression for the value itself."""
    if all(resolve(study.samples[each.sample].view.base_url, each.value) == each.url for each in sightings):
        return value
    if all(is_address(each.value) and not holds(unquote(each.url), unquote(each.value)) for each in sightings):
        pairs = [(s.value, s.url if "://" in s.value else s.url.removeprefix(origin_of(s.url))) for s in sightings]
        rewrite = rewrite_between(pairs)
        return rewrite and f"replace({value}, {literal(rewrite[0])}, {literal(rewrite[1])})"
    cases = []
    for each in sightings:
        known = known_values(study, each.sample, each.leaf if split_each(each.leaf.path)[0] else None)
        url = unquote(each.url)
        inside = {expression: text for expression, found in known.items() if (text := str(found)) in url}
        cases.append((url, inside | {value: unquote(each.value)}))
    if not (template := explain(cases, value)):
        return None
    origin = origin_of(study.samples[sightings[0].sample].capture.url)
    template = re.sub(rf"^{re.escape(origin)}(?=/|\{{\{{)|^https?:(?=\{{\{{)", "", template)
    return escape_fixed_text(template, lambda text: quote(text, "/:?&=,@!*+;$~"))


def _is_one_of_a_kind(template: str, sightings: list[Sighting]) -> bool:
    """Whether a template made from one URL still holds something of that picture's own, such as a signature."""
    fixed = re.sub(r"^\w+://[^/]*", "", PLACEHOLDER.sub(" ", template)) if "{{" in template else ""
    has_own = any(is_id(token) and len(token) > 11 for token in re.findall(r"[^\W_]+", fixed))
    return has_own and len({each.url for each in sightings}) < 2


def ways_shown(study: Study, sightings: list[Sighting], value: str) -> list[tuple[str, list[Sighting]]]:
    """Each way in which the page turns the value into a URL, the commonest first. Lightboxes and `srcset` add ways."""
    groups: dict[str, list[Sighting]] = {}
    for sighting in sightings:
        base_url = study.samples[sighting.sample].view.base_url
        for url in _sizes(study, sighting.sample, sighting.picture):
            one = replace(sighting, url=url)
            if stands_for(one.value, url, base_url) and (way := _template(study, [one], value)):
                groups.setdefault(re.sub(r"\{\{.*?\}\}|\d{5,}|(?<=/)\d\d?(?=/)", "*", way), []).append(one)
    found = [(template, group) for group in groups.values() if (template := _template(study, group, value))]
    ways = [(template, group) for template, group in found if not _is_one_of_a_kind(template, group)]
    return sorted(ways, key=lambda way: (-len(way[1]), way[0] != value))
