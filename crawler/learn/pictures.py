"""Finds the values that are an item's pictures: those shown, the slides that were not, and the largest size of each."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import quote, unquote

from crawler.adapters.expressions import as_text, literal
from crawler.adapters.recipe import Part
from crawler.learn import hints
from crawler.learn.paths import Leaf, Path, last_key, names_on, spell, split_each, tagged_as
from crawler.learn.sizes import Measures, file_stem, is_address, largest_sibling
from crawler.learn.sources import known_values, siblings
from crawler.learn.study import Column, Study
from crawler.learn.templates import escape_fixed_text, explain, holds, is_distinctive, rewrite_between
from crawler.learn.text import Placed
from crawler.learn.view import Picture, fold, weight
from crawler.urls import origin_of, resolve


@dataclass
class Hit:
    """A value, and the picture on the page that it stands for."""

    sample: int
    leaf: Leaf
    picture: Picture
    url: str

    @property
    def key(self) -> tuple[int, int]:
        return self.sample, id(self.picture)


def _fits(value: str, url: str, base_url: str) -> int:
    """How surely the value stands for the URL; 0 if it does not."""
    if is_address(value) and resolve(base_url, value) == url:
        return 3
    if is_distinctive(value) and holds(unquote(url), unquote(value)):
        return 2
    return int(is_address(value) and is_distinctive(file_stem(value)) and file_stem(value) == file_stem(url))


def sizes_of(study: Study, n: int, picture: Picture) -> list[str]:
    enlarged = study.samples[n].capture.enlarged
    return [enlarged[url] for url in picture.urls if url in enlarged] + picture.urls


def _hits(study: Study, column: Column, addresses: list[str]) -> list[Hit]:
    hits = []
    for n, sample in enumerate(study.samples):
        for leaf in column.leaves[n]:
            value = as_text(leaf.value)
            if not 4 <= len(value) < 2000 or file_stem(value) not in addresses[n]:
                continue
            fits = [
                ((fit, picture.in_article, -rank), Hit(n, leaf, picture, url))
                for picture in sample.view.pictures
                for rank, url in enumerate(sizes_of(study, n, picture))
                if (fit := _fits(value, url, sample.view.base_url))
            ]
            hits += [max(fits, key=lambda pair: pair[0])[1]] if fits else []
    return hits


def _is_card(study: Study, hit: Hit) -> bool:
    """Whether the picture's element stands for another article: it has a headline that the page makes a link of."""
    level = len(split_each(hit.leaf.path)[0])
    view = study.samples[hit.sample].view
    texts = (
        [leaf.value for leaf in siblings(study, hit.sample, hit.leaf, level) if isinstance(leaf.value, str)]
        if level
        else []
    )
    spots = [view.find(text) for text in texts if weight(text) > 15 and not is_address(text)]
    is_own_title = any(fold(text) == fold(view.seen.title or "?") for text in texts) and any(
        map(hints.IDENTIFIER, hit.leaf.holder or ()) if isinstance(hit.leaf.holder, dict) else ()
    )
    return (hit.picture.zone.linked and any(spot and spot.zone.linked and not spot.zone.caption for spot in spots)) or (
        is_own_title and "slug" in hit.leaf.holder
    )


def _is_content(study: Study, column: Column, hits: list[Hit]) -> bool:
    names = names_on(column.path)
    if hints.ASIDE(names) or hints.AUTHOR(names) or column.is_repeated or any(_is_card(study, hit) for hit in hits):
        return False
    if 2 * sum(hit.picture.in_article for hit in hits) >= len(hits):
        return True
    # Generic extraction can miss a carousel. One that is in the page's main part, and leads nowhere, still counts.
    return column.is_many and not any(hit.picture.zone.margin or hit.picture.zone.linked for hit in hits)


def _chosen_tags(study: Study, column: Column, hits: list[Hit]) -> tuple[Path, list[Hit]] | None:
    """The column, narrowed to the tags under which its values are content pictures."""
    accepted, unseen, rejected = list[Column](), list[Column](), list[Column]()
    for tagged in column.by_tag():
        own = [hit for hit in hits if hit.leaf.path == tagged.path]
        if own:
            (accepted if _is_content(study, tagged, own) else rejected).append(tagged)
        else:
            unseen.append(tagged)
    if not accepted:
        return None
    kept = [hit for hit in hits if any(hit.leaf.path == tagged.path for tagged in accepted)]
    is_carousel = len(kept) < sum(len(leaves) for tagged in accepted for leaves in tagged.leaves) or len(kept) <= len(
        study.samples
    )
    for tagged in unseen:
        looks = {_look(as_text(leaf.value)) for leaves in tagged.leaves for leaf in leaves}
        is_alike = looks <= {_look(as_text(hit.leaf.value)) for hit in kept} and not hints.ASIDE(names_on(tagged.path))
        (accepted if is_carousel and is_alike and not tagged.is_repeated else rejected).append(tagged)
    return (tagged_as(tagged.path for tagged in accepted) if rejected else column.path), kept


def _look(value: str) -> tuple[bool, bool, bool]:
    return is_address(value), " " in value, bool(re.search(r"\.(jpe?g|png|webp|avif|gif)\b", value, re.IGNORECASE))


def _template(study: Study, hits: list[Hit], value: str) -> str | None:
    """The expression for the URL that the page made of each hit. `value` spells the hit's own value."""
    raw = [(as_text(hit.leaf.value), hit, study.samples[hit.sample].view.base_url) for hit in hits]
    if all(resolve(base_url, text) == hit.url for text, hit, base_url in raw):
        return value
    if all(is_address(text) and not holds(unquote(hit.url), unquote(text)) for text, hit, _ in raw):
        rewrite = rewrite_between(
            [(text, hit.url if "://" in text else hit.url.removeprefix(origin_of(hit.url))) for text, hit, _ in raw]
        )
        return rewrite and f"replace({value}, {literal(rewrite[0])}, {literal(rewrite[1])})"
    cases = []
    for text, hit, _ in raw:
        anchor = hit.leaf if split_each(hit.leaf.path)[0] else None
        known = {expression: as_text(v) for expression, v in known_values(study, hit.sample, anchor).items()}
        cases.append((unquote(hit.url), known | {value: unquote(text)}))
    template = explain(cases, value)
    own_origin = origin_of(study.samples[hits[0].sample].capture.url) + "/"
    if template and template.startswith(own_origin):
        template = template[len(own_origin) - 1 :]
    return template and escape_fixed_text(template, lambda text: quote(text, "/:?&=,@!*+;$~"))


def _as_shown(study: Study, hits: list[Hit], value: str) -> Iterator[tuple[str, Hit]]:
    """Each way in which the page turns the value into a URL, with an example. Lightboxes and `srcset` add ways."""
    ways: dict[str, list[Hit]] = {}
    for hit in hits:
        text, base_url = as_text(hit.leaf.value), study.samples[hit.sample].view.base_url
        for url in sizes_of(study, hit.sample, hit.picture):
            if _fits(text, url, base_url) and (
                way := _template(study, [one := Hit(hit.sample, hit.leaf, hit.picture, url)], value)
            ):
                ways.setdefault(re.sub(r"\{\{.*?\}\}|\d{4,}", "*", way), []).append(one)
    for same in ways.values():
        if template := _template(study, same, value):
            yield template, same[0]


def _labels(study: Study, hits: list[Hit], level: int) -> dict[str, str]:
    votes: dict[str, Counter[str]] = {"alt": Counter(), "caption": Counter(), "credit": Counter()}
    for hit in hits:
        view, depth = study.samples[hit.sample].view, level or len(hit.leaf.path) - 1
        for leaf in siblings(study, hit.sample, hit.leaf, depth) if level or depth > 2 else ():
            if (
                not isinstance(leaf.value, str)
                or is_address(leaf.value)
                or len(leaf.path) > depth + 2
                or not (level or leaf.holder is hit.leaf.holder)
            ):
                continue
            expression, key = spell(("it", *leaf.path[level:]) if level else leaf.path), last_key(leaf.path)
            spot = view.find(leaf.value)
            votes["alt"][expression] += 2 * (leaf.value == hit.picture.element.get("alt")) + hints.ALT(key)
            votes["credit"][expression] += hints.CREDIT(key) and not hints.IDENTIFIER(key)
            votes["caption"][expression] += (
                2 * bool(spot and spot.zone.caption) + (bool(level) and hints.CAPTION(key))
            ) * (not hints.CREDIT(key))
    return {label: (+counts).most_common(1)[0][0] for label, counts in votes.items() if +counts}


def _part(study: Study, path: Path, hits: list[Hit], measures: Measures) -> Part | None:
    ways = list(_as_shown(study, hits, spell(split_each(path)[1])))
    if not ways:
        return None
    hit = ways[0][1]
    shown_largest, example = max(ways, key=lambda way: measures.pixels(way[1].url) if len(ways) > 1 else 0)
    each, image, shown = spell(split_each(path)[0]), shown_largest, ways[-1][0]
    if larger := largest_sibling(study, hit.sample, path, hit.leaf, example.url, shown_largest, measures):
        each, image, shown = spell(larger.each), larger.expression, larger.shown or shown
    level = len(larger.each if larger else split_each(path)[0])
    return Part(each=each, image=image, shown=shown, **_labels(study, hits, level))  # type: ignore[arg-type]


def find_pictures(study: Study, measures: Measures) -> list[Placed]:
    addresses = [
        unquote(" ".join(u for p in s.view.pictures for u in sizes_of(study, n, p)))
        for n, s in enumerate(study.samples)
    ]
    found = []
    for column in study.columns.values():
        hits = _hits(study, column, addresses) if column.path[0] != "url" else []
        is_one_each = len({(hit.sample, hit.leaf.value) for hit in hits}) <= 4 * len({hit.key for hit in hits})
        if hits and is_one_each and (narrowed := _chosen_tags(study, column, hits)):
            found.append((column, *narrowed))

    def promise(entry: tuple[Column, Path, list[Hit]]) -> tuple[int, ...]:
        """An array comes before a single value, such as a cover, that repeats one of its pictures."""
        column, _, hits = entry
        positions = [(hit.sample, hit.picture.position) for hit in hits]
        sureness = min(_fits(as_text(h.leaf.value), h.url, study.samples[h.sample].view.base_url) for h in hits)
        shown = len({hit.key for hit in hits if not hit.picture.zone.margin})
        is_listed, is_joined = column.path[0] == "item", "lookup(" in column.expression
        return not column.is_many, -shown, positions != sorted(positions), is_listed, not is_joined, -sureness

    placed, covered = [], set[tuple[int, int]]()
    for _, path, hits in sorted(found, key=promise):
        keys = {hit.key for hit in hits}
        if len(keys - covered) * 2 > len(keys) and (part := _part(study, path, hits, measures)):
            covered |= keys
            positions = {hit.sample: hit.picture.position for hit in sorted(hits, key=lambda h: -h.picture.position)}
            placed.append(Placed(part, positions))
    return placed
