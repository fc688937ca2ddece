"""Learns a page recipe from a few rendered items."""

from dataclasses import dataclass
from functools import cmp_to_key
from statistics import fmean

from crawler.adapters.content import array_of
from crawler.adapters.expressions import names_in
from crawler.adapters.pages import has_page, map_page, scope_of
from crawler.adapters.recipe import CORE_FIELDS, Fields, PageRecipe, Part, Proven, Render
from crawler.learn.addresses import file_stem, is_id
from crawler.learn.audit import smaller_than_shown, unaccounted
from crawler.learn.authors import find_authors
from crawler.learn.endpoints import Endpoint, find_endpoints, needed_calls
from crawler.learn.fields import Found, find_published, find_title
from crawler.learn.files import find_files
from crawler.learn.measures import Measures
from crawler.learn.pictures import find_pictures
from crawler.learn.shapes import digest, shapes_of
from crawler.learn.study import Sample, Study
from crawler.learn.templates import rewrite_between
from crawler.learn.text import Placed, find_text
from crawler.model import Record


@dataclass(frozen=True)
class Way:
    """One way to get an item. They are tried from the cheapest down, until one gives the browser's record."""

    render: Render = False
    borrow: bool = False  # take what cannot be explained from a live page, instead of dropping it
    press: bool = False  # press download buttons on every page


WAYS = (Way(), Way(borrow=True), Way("in_app"), Way(True), Way("thorough"), Way("thorough", press=True))
_NOTHING = [Placed(Part(text="null"), {})]  # no content at all would mean generic extraction


@dataclass
class Lesson:
    recipe: PageRecipe
    endpoints: dict[str, Endpoint]
    unmapped: list[str]  # what the page shows that its data does not explain

    @property
    def unexplained(self) -> list[str]:
        used = [endpoint for name, endpoint in self.endpoints.items() if name in self.recipe.requests]
        return list(dict.fromkeys(part for endpoint in used for part in endpoint.unexplained))


def record_of(recipe: PageRecipe, sample: Sample, zone: str | None, generic: Record | None = None) -> Record:
    """The record that a recipe makes of what the browser captured."""
    generic = (generic or sample.view.seen) if recipe.is_generic else None
    return map_page(recipe, sample.task, sample.capture, scope_of(recipe, sample.task, sample.capture), generic, zone)


def _picture_urls(record: Record) -> list[str]:
    return [image.source_url for image in record.images]


def _exactness(record: Record) -> int:
    if not record.published_precision:
        return 0
    is_to_the_minute = record.published_precision in ("minute", "second")
    return 1 + (record.published_precision != "month") + is_to_the_minute * (2 + (not record.zone_assumed))


def _in_page_order(placed: list[Placed]) -> list[Part]:
    groups: dict[str, list[Placed]] = {}
    for n, each in enumerate(placed):
        groups.setdefault(array_of(each.part) or str(n), []).append(each)

    def starts(group: list[Placed]) -> dict[int, float]:
        return {n: min(p.positions[n] for p in group if n in p.positions) for each in group for n in each.positions}

    def compare(first: list[Placed], second: list[Placed]) -> int:
        a, b = starts(first), starts(second)
        gaps = [a[n] - b[n] for n in a if n in b] or [fmean(a.values() or [0]) - fmean(b.values() or [0])]
        return sum((gap > 0) - (gap < 0) for gap in gaps)

    parts = [each.part for group in sorted(groups.values(), key=cmp_to_key(compare)) for each in group]
    return [part for n, part in enumerate(parts) if part not in parts[:n]]


class _Learner:
    def __init__(self, samples: list[Sample], match: str, way: Way, measures: Measures, zone: str | None) -> None:
        self.study, self.way, self.measures, self.zone = Study(samples, match), way, measures, zone
        self.endpoints = find_endpoints(self.study, way.borrow)
        self.study.join_side_tables()
        found = (find_title(self.study), find_authors(self.study), find_published(self.study, zone))
        self.fields: dict[str, Found] = dict(zip(CORE_FIELDS, found, strict=True))
        self.pictures = find_pictures(self.study, measures)

    def from_data(self) -> PageRecipe:
        """Everything comes from the page's data, and its markup is not needed."""
        taken = {column.path for found in self.fields.values() for column in found.columns}
        text = find_text(self.study, taken)
        fields = {name: self._mapped_field(name) for name in CORE_FIELDS}
        bodies = self.records(self._recipe(fields, text or _NOTHING))
        in_body = {file.source_url for record in bodies for file in record.attachments}
        pictures = [p for p in self.pictures if self._gain(bodies, self.records(self._recipe(fields, [*text, p]))) >= 0]
        return self._recipe(fields, (text + pictures + self._files(in_body)) or _NOTHING)

    def _mapped_field(self, name: str) -> str | None:
        """None leaves it to the markup, which shows it better than the data tells it."""
        seen = [sample.view.seen for sample in self.study.samples if has_page(sample.task)]
        if name == "published" and self._compare_times() < 0:
            return None
        key = "published_at" if name == "published" else name
        is_shown = any(getattr(record, key) for record in seen)
        expression = self.fields[name].expression
        records = self.records(self._recipe({each: expression * (each == name) for each in CORE_FIELDS}, _NOTHING))
        return expression if any(getattr(record, key) for record in records) else None if is_shown else ""

    def _compare_times(self) -> int:
        """Above 0 if the data tells the time more exactly than the markup does, and below 0 if less."""
        mapped = self.records(self._recipe({"published": self.fields["published"].expression}, []))
        pairs = zip(mapped, self.study.samples, strict=True)
        return sum(
            _exactness(record) - _exactness(sample.view.seen) for record, sample in pairs if has_page(sample.task)
        )

    def from_markup(self) -> PageRecipe:
        """Generic extraction reads the markup, and the data adds only what that lacks."""
        samples = self.study.samples
        seen = [sample.view.seen for sample in samples]
        # Over HTTP the data must also make up for whatever the scripts would have put in the page.
        read = [sample.view.seen if self.way.render else sample.served or sample.view.seen for sample in samples]
        is_lacking = {
            "title": len({record.title for record in read} - {None}) < min(2, len(seen)),
            "authors": sum(bool(r.authors) for r in read) < max(1, sum(bool(r.authors) for r in seen)),
            "published": self._compare_times() > 0 or not all(record.published_at for record in read),
        }
        fields = {name: self.fields[name].expression or None for name in CORE_FIELDS if is_lacking[name]}
        starts = {n: spot.start for n, s in enumerate(samples) if (spot := s.view.find(s.view.seen.text[:60]))}
        article = Placed(Part(builtin="article"), {n: float(start) for n, start in starts.items()})
        placed = [article, *self._files({file.source_url for record in read for file in record.attachments})]

        def gain(part: Placed) -> int:
            recipe = self._recipe(fields, [*placed, part])
            return self._gain(read, [record_of(recipe, s, self.zone, r) for s, r in zip(samples, read, strict=True)])

        return self._recipe(fields, placed + [part for part in self.pictures if gain(part) > 0])

    def _gain(self, without: list[Record], with_part: list[Record]) -> int:
        """Above 0 if a part brings more pictures or larger ones, and below 0 if it swaps one for no better."""
        for before, after in zip(map(_picture_urls, without), map(_picture_urls, with_part), strict=True):
            old, new = [url for url in before if url not in after], [url for url in after if url not in before]
            if old and new:
                return 1 if self.measures.pixels(new[0]) > self.measures.pixels(old[0]) else -1
            if {file_stem(url) for url in new} - {stem for url in before if is_id(stem := file_stem(url))}:
                return 1
        return 0

    def _files(self, in_body: set[str]) -> list[Placed]:
        title = next((column.path for column in self.fields["title"].columns), ())
        placed = find_files(self.study, in_body, title, pressed=not self.way.press, borrow=self.way.borrow)
        return [*placed, Placed(Part(builtin="downloads"), {0: 2e9})] if self.way.press else placed

    def _originals(self) -> dict[str, str]:
        pairs = [pair for sample in self.study.samples for pair in sample.capture.enlarged.items()]
        rewrite = rewrite_between(pairs) if pairs else None
        is_larger = rewrite and self.measures.pixels(pairs[0][1]) > self.measures.pixels(pairs[0][0])
        return dict([rewrite]) if rewrite and is_larger else {}

    def _recipe(self, fields: dict[str, str | None], placed: list[Placed]) -> PageRecipe:
        content = _in_page_order(placed)
        expressions = [expression for part in content for expression in part.expressions()] + list(fields.values())
        names = {name for expression in expressions for name in names_in(expression or "")}
        names |= {name for name, endpoint in self.endpoints.items() if endpoint.may_hold_content}
        return PageRecipe(
            match=self.study.match,
            render=self.way.render,
            requests=needed_calls(self.endpoints, names, self.study.samples[0].capture.url),
            fields=Fields.model_validate(fields),
            content=content,
            originals=self._originals(),
            documents=sorted({route for sample in self.study.samples for route in sample.document_routes}),
        )

    def records(self, recipe: PageRecipe) -> list[Record]:
        return [record_of(recipe, sample, self.zone) for sample in self.study.samples]

    def problems(self, recipe: PageRecipe) -> list[str]:
        study, measures, records = self.study, self.measures, self.records(recipe)
        missed = [problem for n, record in enumerate(records) for problem in unaccounted(study, n, record, measures)]
        return missed + smaller_than_shown(study, records, measures)

    def with_proof(self, recipe: PageRecipe) -> PageRecipe:
        ties = {name: found.ties for name, found in self.fields.items() if found.ties and getattr(recipe.fields, name)}
        recipe = recipe.but(proven=Proven(tags=self.study.tags, ties=ties))
        records, shapes = self.records(recipe), set[str]()
        for sample, record in zip(self.study.samples, records, strict=True):
            shapes |= shapes_of(recipe, scope_of(recipe, sample.task, sample.capture), sample.capture, record)
        shortest = min((len(record.text) for record in records if record.text), default=0)
        return recipe.but(
            proven=Proven(shapes=sorted(map(digest, shapes)), tags=self.study.tags, ties=ties, shortest=shortest)
        )


def learn_page(samples: list[Sample], match: str, way: Way, measures: Measures, zone: str | None) -> Lesson:
    """If `measures.wanted` is not empty afterwards, measure those pictures and learn again."""
    learner = _Learner(samples, match, way, measures, zone)
    is_row = not has_page(samples[0].task)
    recipe, unmapped = None, []
    if is_row or not all(sample.served for sample in samples):
        recipe = learner.from_data()
        unmapped = learner.problems(recipe)
    if recipe is None or (set(unmapped) - {"a download"} and (way.press or not is_row)):
        recipe = learner.from_markup()
        unmapped += [problem for problem in learner.problems(recipe) if problem == "a download"]
    return Lesson(learner.with_proof(recipe), learner.endpoints, list(dict.fromkeys(unmapped)))


def markup_lesson(match: str, way: Way) -> Lesson:
    """What is left when nothing could be learned. Only pressing every button is then sure to miss no file."""
    content = [Part(builtin="article"), Part(builtin="downloads")]
    return Lesson(PageRecipe(match=match, render=way.render, content=content), {}, [] if way.press else ["a download"])
