"""Finds the values that are an item's body, as HTML, Markdown, plain text, blocks or a rich-text tree."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from crawler.adapters.calls import elements
from crawler.adapters.content import read_text
from crawler.adapters.expressions import as_list, evaluate, literal, with_element
from crawler.adapters.recipe import Part
from crawler.learn import hints
from crawler.learn.paths import Each, Path, array_levels, last_key, names_on, spell, split_each, untagged
from crawler.learn.study import Column, Study
from crawler.learn.view import Spot, fold, weight
from crawler.model import Json

SENTENCE = 40  # anything shorter, on its own, is more likely a label than text
SHORTCODE = re.compile(r"(\[\[?|\{\{|\{%)[ </]*([A-Za-z]*)[^\[\]{}\n]{0,200}?(\]\]?(?![(\[:\]])|\}\}|%\})")
_MARKUP = re.compile(r"</\w|<(img|br)\b|&#?\w+;")
MARKDOWN = re.compile(r"^#{1,6} |\]\(|!\[|\*\*\w|^[-*>] |^```|^\|.*\|$", re.MULTILINE)


@dataclass
class Placed:
    """A content part, and where in each sample it first shows."""

    part: Part
    positions: dict[int, float]


@dataclass
class _Piece:
    sample: int
    text: str
    spot: Spot | None
    in_article: bool


@dataclass
class _Candidate:
    path: Path
    each: Path
    kind: str
    expression: str
    pieces: list[_Piece]
    embeds: bool  # it holds pictures or links to files

    def share(self, pieces: Iterator[_Piece]) -> float:
        return sum(weight(piece.text) for piece in pieces) / (self.size or 1)

    @property
    def size(self) -> int:
        return sum(weight(piece.text) for piece in self.pieces)

    @property
    def shown(self) -> float:
        return self.share(p for p in self.pieces if p.spot and (p.spot.whole_block or p.spot.whole_element))

    @property
    def array(self) -> Path:
        levels = array_levels(self.path)
        return self.path[: levels[0]] if levels else self.path


def _values(study: Study, n: int, each: Path, expression: str) -> list[Json]:
    scope = study.scopes[n]
    scopes = [with_element(scope, "it", it) for it in elements(spell(each), scope)] if each else [scope]
    return [value for inner in scopes for value in as_list(evaluate(expression, inner)) if isinstance(value, str)]


def _without_shortcodes(study: Study, expression: str, values: list[list[str]]) -> str:
    """Marks such as `[gallery 3]`, which the page replaces with something else, are not text."""
    patterns = {
        re.escape(code[1]) + f"[ </]*{code[2]}.*?" + re.escape(code[3])
        for sample, texts in zip(study.samples, values, strict=True)
        for text in texts
        for code in SHORTCODE.finditer(text)
        if fold(code[0]) not in sample.view.text and not text[: code.start()].endswith(("!", "]"))
    }
    return f"replace({expression}, {literal('|'.join(sorted(patterns)))}, '')" if patterns else expression


def _read(study: Study, path: Path, each: Path, expression: str) -> _Candidate:
    numbers = range(len(study.samples))
    expression = _without_shortcodes(study, expression, [_values(study, n, each, expression) for n in numbers])
    values = [_values(study, n, each, expression) for n in numbers]
    joined = "\n".join(text for texts in values for text in texts)
    kinds = ["html"] * bool(_MARKUP.search(joined)) + ["markdown"] * bool(MARKDOWN.search(joined))
    candidates = []
    for kind in [*kinds, "text"]:
        pieces, embeds = [], False
        for n, sample in enumerate(study.samples):
            for content in (read_text(kind, value, sample.capture.url) for value in values[n]):
                embeds = embeds or bool(content.images or content.attachments)
                lines = [line for line in content.text.splitlines() if fold(line)]
                pieces += [_Piece(n, t, sample.view.find(t), fold(t) in sample.view.article_text) for t in lines]
        candidates.append(_Candidate(path, each, kind, expression, pieces, embeds))
    best = max(candidates, key=lambda candidate: round(candidate.shown, 3))
    if best.kind == "text" and best.pieces and all(p.spot and p.spot.zone.heading for p in best.pieces):
        best.kind = "heading"
    return best


def _is_on_a_page(study: Study, column: Column) -> bool:
    """A quick test, since most of a page's data is never shown."""
    for n, sample in enumerate(study.samples):
        for value in column.values(n):
            if isinstance(value, str) and ("<img" in value or "![" in value):
                return True
            runs = re.split(r"<[^>]*>|&#?\w+;|\]\([^)]*\)|[\n\[\]{}]", value[:3000]) if isinstance(value, str) else ()
            if any(len(folded := fold(run)) > 1 and folded in sample.view.text for run in runs):
                return True
    return False


def _is_spans(study: Study, column: Column) -> bool:
    """Whether its values are runs of text within paragraphs, and not paragraphs themselves."""
    levels = array_levels(column.path)
    if not levels or not isinstance(column.path[-1], str):
        return False
    leaves = [(study.samples[n].view, leaf) for n, found in enumerate(column.leaves) for leaf in found]
    prose = [
        (v.find(t), leaf)
        for v, leaf in leaves
        if isinstance(t := leaf.value, str) and not _MARKUP.search(t) and weight(t) > SENTENCE
    ]
    is_alone = len(levels) > 1 and len(prose) > 2 and all(leaf.indexes[-1] == 0 for _, leaf in leaves)
    return is_alone or any(
        spot and not spot.whole_block and not spot.zone.margin and not spot.zone.linked
        for spot, _ in prose
        if len(levels) > 1
    )


def _candidates(study: Study, taken: set[Path]) -> Iterator[_Candidate]:
    trees: list[tuple[Path, str]] = []
    for column in sorted(study.columns.values(), key=lambda column: len(column.path)):
        is_in_tree = any(column.path[: len(tree)] == tree and column.path[-1] == key for tree, key in trees)
        if column.path in taken or column.path[0] == "url" or is_in_tree or not _is_on_a_page(study, column):
            continue
        if _is_spans(study, column):
            level, key = array_levels(column.path)[-2] + 1, last_key(column.path)
            trees.append((column.path[:level], key))
            members = [c for c in study.columns.values() if c.path[:level] == trees[-1][0] and c.path[-1] == key]
            for each in dict.fromkeys(leaf.path[:level] for c in members for found in c.leaves for leaf in found):
                yield _read(study, (*each, key), each, f"spans(it, {literal(key)})")
        else:
            for tagged in column.by_tag():
                each, rest = split_each(tagged.path)
                readings = [_read(study, tagged.path, each, spell(rest))]
                if each and isinstance(rest[-1], Each) and readings[0].shown < 1:  # runs of text, as bare strings
                    readings.append(
                        _read(study, tagged.path, each, f"join('', {spell(rest[:-1])}[?type(@)=='string'])")
                    )
                yield max(readings, key=lambda candidate: candidate.shown)


def _is_label(candidate: _Candidate) -> bool:
    """A caption, a link's words or something in the margin."""
    zones = [(piece, piece.spot.zone) for piece in candidate.pieces if piece.spot]
    is_caption = hints.CAPTION(last_key(candidate.path)) or hints.ALT(last_key(candidate.path))
    is_by_picture = all(p.spot and p.spot.element.xpath("boolean(..//img)") for p in candidate.pieces)
    labels = (
        p
        for p, zone in zones
        if zone.caption or (zone.linked and not p.in_article) or (zone.margin and not p.in_article)
    )
    is_linked = all(zone.linked for _, zone in zones) and candidate.kind != "html"
    return (
        candidate.share(labels) > 0.5
        or is_linked
        or (
            is_caption
            and is_by_picture
            and bool(candidate.each)
            and candidate.kind == "text"
            and candidate.size < 150 * len(candidate.pieces)
        )
    )


def _is_body(study: Study, candidate: _Candidate, has_article: bool) -> bool:
    if candidate.share(piece for piece in candidate.pieces if study.shown_everywhere(piece.text)) > 0.5:
        return False
    longest = max(weight(piece.text) for piece in candidate.pieces)
    if candidate.share(piece for piece in candidate.pieces if piece.in_article) > 0.5:
        return longest >= SENTENCE or (not has_article and candidate.kind != "heading")
    # Generic extraction can miss a block, but it does not invent a name for it.
    return longest >= 3 * SENTENCE and (hints.BODY(last_key(candidate.path)) or not has_article or bool(candidate.each))


def find_text(study: Study, taken: set[Path]) -> list[Placed]:
    """`taken` holds the columns that are known to be something else, such as the title."""
    every = list(_candidates(study, taken))
    usable = [c for c in every if not hints.ASIDE(names_on(c.path))]
    shown = [c for c in usable if c.pieces and c.shown >= 0.7 and not _is_label(c)]
    has_article = any(weight(piece.text) >= SENTENCE and piece.in_article for c in shown for piece in c.pieces)
    bodies = [c for c in shown if _is_body(study, c, has_article)]
    # Short blocks, such as headings, count when they stand in the same array as the paragraphs.
    arrays = {c.array for c in bodies if c.each}
    bodies += [c for c in shown if c not in bodies and c.array in arrays and any(p.in_article for p in c.pieces)]
    bodies += [c for c in usable if not c.pieces and c.embeds and (c.array in arrays or hints.BODY(last_key(c.path)))]

    chosen, covered = [], set[tuple[int, int]]()
    for candidate in sorted(
        bodies, key=lambda c: (c.path[0] == "item", -round(c.size, -2), not c.embeds, c.kind == "text")
    ):
        spots = [(piece, (piece.sample, piece.spot.start)) for piece in candidate.pieces if piece.spot]
        # One sample that needs it is enough: it may be in another format than the rest.
        fresh = Counter[int]()
        for piece, place in spots:
            fresh[piece.sample] += weight(piece.text) * (-1 if place in covered else 1)
        if not spots or max(fresh.values()) > 0:
            chosen.append(candidate)
            covered |= {place for _, place in spots}
    return [_placed(candidate, every, chosen) for candidate in chosen]


def _placed(candidate: _Candidate, every: list[_Candidate], chosen: list[_Candidate]) -> Placed:
    """A filter on tags is written only where the same key means different things under different tags."""
    family = [other for other in every if untagged(other.path) == untagged(candidate.path)]
    is_uniform = all(
        other in chosen and (other.kind, other.expression) == (candidate.kind, candidate.expression) for other in family
    )
    each = spell(untagged(candidate.each) if is_uniform else candidate.each)
    positions = {piece.sample: float(piece.spot.start) for piece in reversed(candidate.pieces) if piece.spot}
    return Placed(Part.model_validate({"each": each, candidate.kind: candidate.expression}), positions)
