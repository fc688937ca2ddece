"""Finds the values that are an item's pictures: those shown, and the slides that were not."""

import re
from collections import Counter
from dataclasses import dataclass
from urllib.parse import urlsplit

from crawler.adapters.calls import elements
from crawler.adapters.content import urls
from crawler.adapters.expressions import as_text, literal, with_element
from crawler.adapters.recipe import Part
from crawler.extract.pictures import stated_size
from crawler.learn import hints
from crawler.learn.addresses import PICTURE_FILE, file_stem, is_address, is_id
from crawler.learn.measures import Measures
from crawler.learn.paths import Each, Path, last_key, spell, split_each, tagged_as
from crawler.learn.sightings import Sighting, find_sightings, ways_shown
from crawler.learn.sizes import Sizes
from crawler.learn.sources import siblings
from crawler.learn.study import Column, Study
from crawler.learn.text import Placed
from crawler.learn.view import weight

_HEADLINE = 15
_PORTRAIT = 100  # pixels of width
_DESCRIPTIVE_NAME = re.compile(r"/((?:[^\W\d_]{2,}[-_]){2,}\w+\.\w{3,4})$")  # as opposed to `original.jpg`
_FEWEST_RENDITIONS = 3


@dataclass
class _Source:
    column: Column
    path: Path  # the column's, narrowed to the tags under which it holds content
    sightings: list[Sighting]

    @property
    def promise(self) -> tuple[int, ...]:
        """An array comes before a single value, such as a cover, that repeats one of its pictures.

        References into a side table come before the table, which has another order and other articles' pictures.
        """
        positions = [(each.sample, each.picture.position) for each in self.sightings]
        return (
            self.column.is_many,
            len({each.key for each in self.sightings}),
            positions == sorted(positions),
            self.path[0] != "item",
            "lookup(" in self.column.expression,
            min(each.sureness for each in self.sightings),
            -len(self.path),
        )


def _is_card(study: Study, sighting: Sighting) -> bool:
    """Whether the picture stands for another article: it is a link, and so is a headline beside it in the data."""
    level, view = len(split_each(sighting.leaf.path)[0]), study.samples[sighting.sample].view
    if not level or not sighting.picture.zone.linked or sighting.picture.in_article:
        return False
    values = (leaf.value for leaf in siblings(study, sighting.sample, sighting.leaf, level))
    spots = (view.find(value) for value in values if isinstance(value, str) and weight(value) > _HEADLINE)
    return any(spot and spot.zone.linked for spot in spots)


def _looks_like_content(sighting: Sighting) -> bool:
    return sighting.picture.in_article or not (sighting.picture.zone.margin or sighting.picture.zone.linked)


def _is_amid_the_text(study: Study, sighting: Sighting) -> bool:
    """Between the headline and the end of the body, or right after it."""
    view = study.samples[sighting.sample].view
    lines = view.seen.text.splitlines()
    start, end = view.find(view.seen.title or ""), view.find(lines[-1]) if lines else None
    last = end.start + len(lines[-1]) + _HEADLINE if end else len(view.text)
    return (start.start if start else 0) - 1 <= sighting.picture.position <= last


def _is_content(study: Study, column: Column, sightings: list[Sighting]) -> bool:
    if hints.ASIDE(column.names) or hints.AUTHOR(column.names) or hints.METADATA(column.names) or column.is_repeated:
        return False
    if any(_is_card(study, sighting) for sighting in sightings):
        return False
    if 2 * sum(sighting.picture.in_article for sighting in sightings) >= len(sightings):
        return True
    # Generic extraction can miss a carousel. One that is in the page's main part, and leads nowhere, still counts.
    is_small = any(0 < (stated_size(each.picture.element, "width") or 0) < _PORTRAIT for each in sightings)
    is_array = any(isinstance(segment, Each) and not segment.keyed for segment in column.path)
    # One page cannot show what every page repeats, so there it takes slides that are out of sight.
    is_told_apart = len(study.samples) > 1 or len(column.leaves[0]) > len({each.leaf.indexes for each in sightings})
    return (
        is_array
        and is_told_apart
        and not is_small
        and all(_looks_like_content(each) and _is_amid_the_text(study, each) for each in sightings)
    )


def _look(value: str) -> tuple[bool, bool, bool]:
    return is_address(value), " " in value, bool(PICTURE_FILE.search(value))


def _source(study: Study, column: Column, sightings: list[Sighting]) -> _Source | None:
    by_tag = [(tagged, [each for each in sightings if each.leaf.path == tagged.path]) for tagged in column.by_tag()]
    accepted = [tagged for tagged, own in by_tag if own and _is_content(study, tagged, own)]
    kept = [s for s in sightings if _looks_like_content(s) and any(s.leaf.path == each.path for each in accepted)]
    shown_in, given_in = {each.sample for each in kept}, sum(map(bool, column.leaves))
    if not kept or (not column.is_many and len(shown_in) < given_in):  # a cover that the page does not always show
        return None
    # A carousel shows its first slide only, and the others may well be tagged differently.
    is_carousel = len(kept) < sum(len(leaves) for tagged in accepted for leaves in tagged.leaves)
    if is_carousel or len(kept) <= len(study.samples):
        looks = {_look(each.value) for each in kept}
        for tagged in (tagged for tagged, own in by_tag if not own and not hints.ASIDE(tagged.names)):
            if {_look(as_text(leaf.value)) for leaves in tagged.leaves for leaf in leaves} <= looks:
                accepted += [] if tagged.is_repeated else [tagged]
    return _Source(column, column.path if len(accepted) == len(by_tag) else tagged_as(t.path for t in accepted), kept)


def _labels(study: Study, sightings: list[Sighting], level: int) -> dict[str, str]:
    """The expressions for alt text, caption and credit. `level` is where the path reaches the picture's element."""
    votes = {label: Counter[str]() for label in ("alt", "caption", "credit")}
    for sighting in sightings:
        view, own = study.samples[sighting.sample].view, sighting.leaf
        depth = level or len(own.path) - 1
        for leaf in siblings(study, sighting.sample, own, depth) if level or depth > 2 else ():
            is_near = len(leaf.indexes) <= len(own.indexes) if level else leaf.holder is own.holder
            if not isinstance(leaf.value, str) or is_address(leaf.value) or not is_near:
                continue
            expression, key = spell(("it", *leaf.path[level:]) if level else leaf.path), last_key(leaf.path)
            is_caption = 2 * bool((spot := view.find(leaf.value)) and spot.zone.caption) + hints.CAPTION(key)
            is_credit = hints.CREDIT(key) and not hints.IDENTIFIER(key)
            votes["alt"][expression] += 2 * (leaf.value == sighting.picture.element.get("alt")) + hints.ALT(key)
            votes["credit" if is_credit else "caption"][expression] += is_credit or is_caption
    return {label: (+counts).most_common(1)[0][0] for label, counts in votes.items() if +counts}


def _lightbox_part(study: Study, source: _Source) -> Part | None:
    """For originals that are asked for one by one, by an id that each thumbnail carries in an attribute."""
    call = study.calls.get(str(source.path[0]))
    marked = re.fullmatch(r"""after\((.+), '(?:.*\s)?([\w-]+)="'\)""", call.each) if call else None
    if not marked or not all(marked[2] in each.picture.element.attrib for each in source.sightings):
        return None
    return Part(image=spell(source.path), shown=f"css({marked[1]}, {literal(f'img[{marked[2]}]::attr(src)')})")


def _part(study: Study, source: _Source, measures: Measures) -> Part | None:
    ways = ways_shown(study, source.sightings, spell(split_each(source.path)[1]))
    ways = [way for way in ways if not _DESCRIPTIVE_NAME.search(way[0])]  # that would be one picture's own name
    if not ways:
        return None
    template, (example, *_) = max(ways, key=lambda way: measures.pixels(way[1][0].url) if len(ways) > 1 else 0)
    sizes = Sizes(study, example.sample, source.path, example.leaf, example.url, template, measures)
    image, commonest = sizes.largest(), [way for way, seen in ways if len(seen) == len(ways[0][1])]
    shown = [sizes.every_size()] if sizes.is_renditions else commonest
    values = {"each": spell(sizes.each), "image": image, "shown": next((way for way in shown if way != image), "")}
    return Part.model_validate(values | _labels(study, source.sightings, len(sizes.each)))


def _repeats(source: _Source, others: list[_Source], measures: Measures) -> bool:
    """Whether a single picture, such as a cover or a tile, is only another size of one that is mapped already."""
    own = source.sightings[0]
    firsts = (next((each for each in other.sightings if each.sample == own.sample), None) for other in others)
    return not source.column.is_many and any(first and measures.are_one_picture(own.url, first.url) for first in firsts)


def _adds_only_slides(study: Study, source: _Source, part: Part, measures: Measures) -> bool:
    """Whether the pictures that the page never showed are further slides: a carousel starts with its first."""
    for n in {each.sample for each in source.sightings}:
        own = [each for each in source.sightings if each.sample == n]
        scope, base_url = study.scopes[n], study.samples[n].view.base_url
        scopes = [with_element(scope, "it", it) for it in elements(part.each, scope)] if part.each else [scope]
        given = list(dict.fromkeys(url for inner in scopes for url in urls(part.image, inner, base_url)))
        if len(given) <= len({each.key for each in own}):
            continue
        is_first_shown = any(each.leaf.indexes[-1:] == (0,) for each in own) or len(own) > 1
        if len(study.samples) == 1:  # no other page says what is the site's own, so each array must show its first
            firsts = (leaf for leaf in source.column.leaves[n] if leaf.indexes[-1:] == (0,))
            seen = {each.leaf.indexes[:-1] for each in own}
            is_first_shown &= all(leaf.indexes[:-1] in seen for leaf in firsts if leaf.path == own[0].leaf.path)
        are_distinct = len({file_stem(url) for url in given}) > 1 or not is_id(file_stem(given[0]))
        names = Counter(name for url in given for name in _DESCRIPTIVE_NAME.findall(url))
        are_distinct = are_distinct and max(names.values(), default=0) < _FEWEST_RENDITIONS
        are_alike = len({urlsplit(url).netloc for url in given}) == 1
        if not (is_first_shown and are_distinct and are_alike) or measures.is_no_picture(given[-1]):
            return False
    return True


def _is_needed(source: _Source, used: list[_Source]) -> bool:
    """Whether some sample needs it: for pictures that nothing else gives, or because it is that sample's format."""
    for n in {each.sample for each in source.sightings}:
        keys = {each.key for each in source.sightings if each.sample == n}
        rivals = [other for other in used if any(each.key in keys for each in other.sightings)]
        covered = {each.key for other in rivals for each in other.sightings}
        if len(keys - covered) * 2 > len(keys):
            return True
        leaves = source.column.leaves
        is_other_format = all(
            any(theirs and not ours for ours, theirs in zip(leaves, r.column.leaves, strict=True)) for r in rivals
        )
        if is_other_format and all(len(leaves[n]) > len(rival.column.leaves[n]) for rival in rivals):
            return True
    return False


def find_pictures(study: Study, measures: Measures) -> list[Placed]:
    sources = [source for column, seen in find_sightings(study) if (source := _source(study, column, seen))]
    placed, used = [], list[_Source]()
    for source in sorted(sources, key=lambda source: source.promise, reverse=True):
        if not _is_needed(source, used) or _repeats(source, used, measures):
            continue
        part = _lightbox_part(study, source) or _part(study, source, measures)
        if part and _adds_only_slides(study, source, part, measures):
            used.append(source)
            in_reverse = sorted(source.sightings, key=lambda each: -each.picture.position)
            placed.append(Placed(part, {each.sample: each.picture.position for each in in_reverse}))
    return placed
