"""Chooses the largest of the sizes in which a site offers a picture, by measuring the files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from crawler.adapters.content import urls
from crawler.adapters.expressions import PLACEHOLDER, literal, with_element
from crawler.learn import hints
from crawler.learn.addresses import is_address
from crawler.learn.measures import Measures
from crawler.learn.paths import Each, Leaf, Path, Segment, Through, array_levels, last_key, names_on, spell, split_each
from crawler.learn.sources import siblings
from crawler.learn.study import Study
from crawler.urls import resolve

_MOST_SIBLINGS = 12


@dataclass
class Sizes:
    """The values round one picture. The page made `url` of `leaf` by `template`; `path` leads to all its like."""

    study: Study
    sample: int
    path: Path
    leaf: Leaf
    url: str
    template: str
    measures: Measures

    @cached_property
    def is_renditions(self) -> bool:
        """Whether the innermost array holds the sizes of one picture, and not several pictures."""
        levels = array_levels(self.path)
        row = siblings(self.study, self.sample, self.leaf, levels[-1]) if levels else ()
        rivals = (self._address(other) for other in row if _are_alike(other, self.leaf) and other != self.leaf)
        rival, measures = next(filter(None, rivals), None), self.measures
        return bool(rival and measures.are_one_picture(self.url, rival)) and (
            measures.pixels(self.url) != measures.pixels(rival or "")
        )

    @cached_property
    def each(self) -> Path:
        """The path to the elements that are one picture each, if they are objects."""
        return split_each((*self.path[: array_levels(self.path)[-1]], "") if self.is_renditions else self.path)[0]

    def every_size(self) -> str:
        return self._as_url(self._relative(self.path), self.leaf)

    def largest(self) -> str:
        """The expression for the largest copy. A picture that lacks it takes the next."""
        nearby, measures = self._nearby(), self.measures
        if {self._address(other) for other in nearby} <= {self.url} and not self.is_renditions:
            return self._with_largest_label()

        def rank(other: Leaf) -> tuple[int, bool, bool]:
            url = self._address(other)
            return measures.pixels(url), hints.ORIGINAL(last_key(other.path)), url == self.url

        copies = sorted(filter(self._is_copy, nearby), key=rank, reverse=True)
        if not copies or (self._address(copies[0]) == self.url and not self.is_renditions):
            return self._with_largest_label()
        best = copies[0]
        firsts = [c for n, c in enumerate(copies) if not any(_are_alike(c, earlier) for earlier in copies[:n])]
        chain = [self._one(copy, nearby) for copy in firsts if self._is_filled_in(copy) == self._is_filled_in(best)]
        return self._as_url(" || ".join(chain), best)

    @property
    def _base_url(self) -> str:
        return self.study.samples[self.sample].view.base_url

    def _address(self, other: Leaf) -> str:
        """The URL that a value gives: by itself, or through the page's template if it is like the page's value."""
        value, own = str(other.value), str(self.leaf.value)
        if len(PLACEHOLDER.findall(self.template)) == 1 and not re.match(r"https?://|/", value):
            is_alike = is_address(value) == is_address(own) and abs(len(value) - len(own)) < 12 and " " not in value
            value = PLACEHOLDER.sub(lambda _: value, self.template) if is_alike and len(value) > 5 else ""
        return (resolve(self._base_url, value) or "") if is_address(value) and "{" not in value else ""

    def _is_filled_in(self, other: Leaf) -> bool:
        return self._address(other) != resolve(self._base_url, str(other.value))

    def _as_url(self, expression: str, like: Leaf) -> str:
        is_filled_in = self._is_filled_in(like) and "{{" in self.template
        return PLACEHOLDER.sub(lambda _: "{{" + expression + "}}", self.template) if is_filled_in else expression

    def _nearby(self) -> list[Leaf]:
        """The addresses in the picture's own element or, if it has none, in the objects round it."""
        level = len(self.each) or max(len(self.path) - 2 - self.is_renditions * 2, 1)
        depth = len(array_levels(self.each))
        is_bare_array = len(self.leaf.indexes) > depth and not self.is_renditions
        nearby = []
        for other in siblings(self.study, self.sample, self.leaf, level):
            names = names_on(other.path[level:])
            is_apart = other.indexes != self.leaf.indexes if is_bare_array else len(other.indexes) > depth + 1
            is_apart |= not self.each and bool(other.indexes) and level == 1 and not _are_alike(other, self.leaf)
            if self._address(other) and not (is_apart or hints.ASIDE(names) or hints.AUTHOR(names)):
                nearby.append(other)
        return sorted(nearby, key=lambda other: other.holder is not self.leaf.holder)[:_MOST_SIBLINGS]

    def _is_copy(self, other: Leaf) -> bool:
        """A cropped thumbnail does not look like its original, but stands right beside it."""
        url, measures = self._address(other), self.measures
        is_beside = bool(self.each) and other.holder is self.leaf.holder
        is_same = measures.are_one_picture(self.url, url) or is_beside
        return is_same and measures.pixels(url) >= max(measures.pixels(self.url), 1)

    def _relative(self, path: Path) -> str:
        return spell(("it", *path[len(self.each) :]) if self.each else path)

    def _one(self, copy: Leaf, nearby: list[Leaf]) -> str:
        if not self.is_renditions and len(copy.indexes) <= len(self.leaf.indexes):
            return self._relative(copy.path)
        levels = [level for level in array_levels(copy.path) if level >= len(self.each)]
        if not levels:
            return self._relative(copy.path)
        selector = _selector(copy, levels[-1], [other for other in nearby if _are_alike(other, copy)])
        return self._relative((*copy.path[: levels[-1]], selector, *copy.path[levels[-1] + 1 :]))

    def _with_largest_label(self) -> str:
        """The template, with its size swapped for a larger one that the data names."""
        scope = with_element(self.study.scopes[self.sample], "it", self.leaf.holder)
        best, most = self.template, 0
        for template in list(dict.fromkeys(self._relabelled()))[:_MOST_SIBLINGS]:
            for url in urls(template, scope, self._base_url)[:1]:
                pixels = self.measures.pixels(url)
                if self.measures.are_one_picture(self.url, url) and pixels > max(most, self.measures.pixels(self.url)):
                    best, most = template, pixels
        return best

    def _relabelled(self) -> Iterator[str]:
        fixed = (
            PLACEHOLDER.sub(" ", self.template)
            if "{{" in self.template and len(self.path) == len(self.each) + 1
            else ""
        )
        for token in dict.fromkeys(re.findall(r"[A-Za-z]+|\d{3,4}", re.sub(r"^\w+://[^/]*", "", fixed))):
            place = re.compile(rf"(?<![A-Za-z0-9]){token}(?![A-Za-z0-9])(?![^{{]*\}}\}})")
            for column in self.study.columns.values():
                labels = list(dict.fromkeys(map(str, column.values(self.sample))))
                if column.is_many and token in labels and all(len(label) < 20 for label in labels):
                    yield from (place.sub(label, self.template) for label in labels if label.isalnum())
            for key, value in (
                self.leaf.holder.items() if token.isdigit() and isinstance(self.leaf.holder, dict) else ()
            ):
                if re.fullmatch("w|.*width", key.lower()) and str(value).isdigit() and int(value) > int(token):
                    yield place.sub("{{" + spell(("it", key)) + "}}", self.template)


def _are_alike(first: Leaf, second: Leaf) -> bool:
    """Whether two leaves differ only in which element they are in."""
    keys = [[segment for segment in leaf.path if not isinstance(segment, Each)] for leaf in (first, second)]
    return keys[0] == keys[1] and len(first.path) == len(second.path)


def _selector(leaf: Leaf, level: int, rivals: list[Leaf]) -> Segment:
    """How to pick this leaf's element out of its renditions: by width, by name, or by position."""
    if leaf.path[level] == Each(keyed=True):
        return Through("largest(@, '')")
    holders = [rival.holder for rival in rivals if isinstance(rival.holder, dict)]
    own = leaf.holder if isinstance(leaf.holder, dict) and len(leaf.path) == level + 2 else {}
    numbers = [key for key, value in own.items() if re.fullmatch(r"\d+(w|px|x\d+)?", str(value))]
    for key in sorted(numbers, key=lambda key: not key.lower().startswith("w")):
        widths = [int(found[0]) for holder in holders if (found := re.match(r"\d+", str(holder.get(key))))]
        if len(set(widths)) > 1 and str(own[key]).startswith(str(max(widths))) and not hints.IDENTIFIER(key):
            return Through(f"largest(@, {literal(key)})")
    for key, value in own.items():
        if re.fullmatch(r"[A-Za-z_-]+", str(value)) and sum(holder.get(key) == value for holder in holders) == 1:
            return Through(f"lookup(@, {literal(spell((key,)))}, {literal(value)})")
    index = leaf.indexes[len(array_levels(leaf.path[:level]))]
    return -1 if index and index == len(rivals) - 1 else index
