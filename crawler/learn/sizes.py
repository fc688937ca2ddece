"""Chooses the largest of the sizes in which a site offers a picture, by measuring the files."""

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from urllib.parse import unquote

from crawler.adapters.expressions import PLACEHOLDER, literal
from crawler.learn import hints
from crawler.learn.paths import Leaf, Path, Segment, Through, array_levels, last_key, names_on, spell, split_each
from crawler.learn.sources import siblings
from crawler.learn.study import Study
from crawler.urls import resolve

if TYPE_CHECKING:
    from crawler.channels.image import ImageFacts

_MOST_SIBLINGS = 12


@dataclass
class Measures:
    """What the engine has measured. Asking about any other URL adds it to `wanted`, for the next round."""

    facts: "dict[str, ImageFacts | None]" = field(default_factory=dict)
    wanted: set[str] = field(default_factory=set)

    def pixels(self, url: str) -> int:
        if url not in self.facts:
            self.wanted.add(url)
        facts = self.facts.get(url)
        return (facts.width or 0) * (facts.height or 0) if facts else 0

    def are_one_picture(self, first: str, second: str) -> bool:
        from crawler.channels.image import same_picture

        a, b = self.facts.get(first), self.facts.get(second)
        return bool(a and b and same_picture(a, b))


@dataclass
class Larger:
    each: Path
    expression: str
    shown: str = ""


def is_address(value: str) -> bool:
    return bool(
        re.fullmatch(r"(https?:)?/[^<>\n]+|[^\s<>]*(/[^\s<>]+|\.(jpe?g|png|webp|avif|gif|svg)(\?\S*)?)", value, re.I)
    )


def file_stem(value: str) -> str:
    """The longest token of a URL's last segments: usually the picture's own name."""
    tokens = re.findall(r"[^\W_]+", " ".join(unquote(value).partition("?")[0].split("/")[-3:]))
    return max(
        reversed(tokens),
        key=lambda token: (bool(re.search(r"\d", token)) and len(token) > 5, len(token)),
        default=value,
    )


def _selector(leaf: Leaf, level: int, rivals: list[Leaf]) -> Segment:
    """How to pick this leaf's element out of an array of renditions."""
    holders = [rival.holder for rival in rivals if isinstance(rival.holder, dict)]
    own = leaf.holder if isinstance(leaf.holder, dict) and len(leaf.path) == level + 2 else {}
    numbers = [key for key, value in own.items() if re.fullmatch(r"\d+(w|px)?", str(value))]
    for key in sorted(numbers, key=lambda key: not key.lower().startswith("w")):
        widths = [int(found[0]) for holder in holders if (found := re.match(r"\d+", str(holder.get(key))))]
        if len(set(widths)) > 1 and str(own[key]).startswith(str(max(widths))) and not hints.IDENTIFIER(key):
            return Through(f"largest(@, {literal(key)})")
    for key, value in own.items():
        if re.fullmatch(r"[A-Za-z_-]+", str(value)) and sum(holder.get(key) == value for holder in holders) == 1:
            return Through(f"lookup(@, {literal(spell((key,)))}, {literal(value)})")
    index = leaf.indexes[len(array_levels(leaf.path[:level]))]
    return -1 if index and index == len(rivals) - 1 else index


def largest_sibling(
    study: Study, n: int, path: Path, leaf: Leaf, url: str, template: str, measures: Measures
) -> Larger | None:
    """Looks beside the value that gave `url` for a larger copy. `template` is how the page made that URL."""
    base_url, levels = study.samples[n].view.base_url, array_levels(path)

    def address(other: Leaf) -> str:
        value = str(other.value)
        if "{{" in template and not re.match(r"https?://|/", value) and len(PLACEHOLDER.findall(template)) == 1:
            is_alike = is_address(value) == is_address(str(leaf.value)) and abs(len(value) - len(str(leaf.value))) < 12
            return (
                (resolve(base_url, PLACEHOLDER.sub(lambda _: value, template)) or "")
                if is_alike and " " not in value and len(value) > 5
                else ""
            )
        return (resolve(base_url, value) or "") if is_address(value) and "{" not in value else ""

    # The array that was matched may be the sizes of one picture, and not several pictures.
    row = (
        [
            o
            for o in siblings(study, n, leaf, levels[-1])
            if o.path[-1] == leaf.path[-1] and len(o.path) == len(leaf.path)
        ]
        if levels
        else []
    )
    rival = next((other for other in row if other != leaf and address(other)), None)
    is_sizes = bool(
        rival
        and measures.pixels(url) + measures.pixels(address(rival))
        and measures.are_one_picture(url, address(rival))
        and measures.pixels(url) != measures.pixels(address(rival))
    )
    owner = path[: levels[-1]] if is_sizes else path
    each = split_each((*owner, "") if is_sizes else owner)[0]
    level = len(each) or max(len(owner) - 2, 1)
    nearby = [
        o
        for o in siblings(study, n, leaf, level)
        if address(o) and not hints.ASIDE(names_on(o.path)) and not hints.AUTHOR(names_on(o.path[level:]))
    ]
    if not each:
        nearby = [
            o
            for o in nearby
            if not o.indexes or (o.path[: len(owner) - 1] == leaf.path[: len(owner) - 1] and len(owner) > 3) or o in row
        ]
    if not is_sizes and len(array_levels(each)) < len(levels):
        nearby = [o for o in nearby if o.indexes == leaf.indexes]  # an array of addresses: only its twin arrays count
    nearby = sorted(nearby, key=lambda other: other.holder is not leaf.holder)[:_MOST_SIBLINGS]
    if {address(other) for other in nearby} <= {url}:
        return None
    sized = [(measures.pixels(address(other)), other) for other in nearby]
    least = measures.pixels(url)
    better = [
        (pixels, other)
        for pixels, other in sized
        if pixels
        and pixels >= least
        and (measures.are_one_picture(url, address(other)) or bool(each and other.holder is leaf.holder))
    ]
    better.sort(
        key=lambda pair: (-pair[0], not hints.ORIGINAL(names_on(pair[1].path[level:])), address(pair[1]) != url)
    )
    if not better or (address(better[0][1]) == url and not is_sizes):
        return None

    def relative(full: Path) -> str:
        return spell(("it", *full[len(each) :]) if each else full)

    def one(other: Leaf) -> str:
        extra = [at for at in array_levels(other.path) if at >= len(each)]
        if not extra or (not is_sizes and len(extra) == len(levels) - len(array_levels(each))):
            return relative(other.path)
        rivals = [o for o in nearby if len(o.path) == len(other.path) and last_key(o.path) == last_key(other.path)]
        at = extra[-1]
        container = Through("values(@)") if getattr(other.path[at], "keyed", False) else None
        return relative(
            (*other.path[:at], *filter(None, [container]), _selector(other, at, rivals), *other.path[at + 1 :])
        )

    def is_filled_in(other: Leaf) -> bool:
        return address(other) != resolve(base_url, str(other.value))

    best = better[0][1]
    # A picture that lacks its largest size takes the next.
    chain = " || ".join(dict.fromkeys(one(o) for _, o in better if is_filled_in(o) == is_filled_in(best)))
    expression = PLACEHOLDER.sub(lambda _: "{{" + chain + "}}", template) if is_filled_in(best) else chain
    every_size = relative(path)
    shown = PLACEHOLDER.sub(lambda _: "{{" + every_size + "}}", template) if is_filled_in(leaf) else every_size
    return Larger(each, expression, shown if is_sizes else "")
