"""Finds the values that are an item's authors."""

import re

from crawler.adapters.pages import names_of
from crawler.extract.page import squeeze
from crawler.extract.times import find_times
from crawler.learn import hints
from crawler.learn.fields import Found, best_columns
from crawler.learn.paths import Each, last_key
from crawler.learn.study import Column, Sample, Study
from crawler.learn.view import Spot, fold
from crawler.model import Json

_MOST_AUTHORS = 30
_BYLINE = 120
_SIGNED = re.compile(
    r"(?:^|\W)(?:(?<!photo )(?<!edited )by|von|par|por|authors?|作者|记者|撰文|文)\W{0,3}$", re.IGNORECASE
)
_PERSON = re.compile(r"[A-ZÀ-Þ][\w'’.-]*(?: \w[\w'’.-]*){1,3}|[\u4e00-\u9fff]{2,4}")
_NOT_A_PERSON = hints.Hint(
    "categor|tag|section|channel|topic|column|source|company|org|depart|site|place|loc|indu|type"
)
_NOT_A_NAME = re.compile("title|role|job|desc|bio|org|slug|type|email", re.IGNORECASE)


def _line_of(spot: Spot) -> str:
    """The text of the smallest element that holds more than the name."""
    holders = (squeeze(element.text_content()) for element in (spot.element, *spot.element.iterancestors()))
    return next(
        (line for line in holders if not spot.whole_element or line != squeeze(spot.element.text_content())), ""
    )


def _is_signed(name: str, spot: Spot) -> bool:
    return not spot.zone.margin and bool(_SIGNED.search(_line_of(spot).partition(name)[0][-20:]))


def _is_by_a_date(spot: Spot) -> bool:
    line = _line_of(spot)
    return not (spot.zone.margin or spot.zone.heading) and len(line) < _BYLINE and bool(find_times(line))


def _score(sample: Sample, column: Column, values: list[Json]) -> float:
    are_names = all(isinstance(value, str) and len(value) < 200 and not re.search("[/_]", value) for value in values)
    names = names_of(values) if are_names and len(values) <= _MOST_AUTHORS else []
    spots = [spot for name in names if (spot := sample.view.find(name))]
    if not spots:
        return 0
    if len(spots) < len(names):
        return -1
    key, byline = last_key(column.path), [fold(name) for name in sample.view.seen.authors]
    folded = [fold(name) for name in names]
    is_hinted = hints.AUTHOR(column.names) and not _NOT_A_NAME.search(key)
    is_in_byline = all(name in "".join(byline) for name in folded)
    coverage = min(1, len("".join(folded)) / len("".join(byline))) if is_in_byline else 0
    # A slug has the same letters as the name, but it is not what the page shows.
    is_as_shown = all(name in squeeze(spot.element.text_content()) for name, spot in zip(names, spots, strict=True))
    is_name = "name" in key.lower() or hints.AUTHOR(key)
    is_signed = all(_is_signed(name, spot) for name, spot in zip(names, spots, strict=True))
    is_likely = not byline and is_name and not _NOT_A_PERSON(column.names) and all(map(_PERSON.fullmatch, names))
    is_likely = is_likely and all(spot.whole_element and _is_by_a_date(spot) for spot in spots)
    return (2 * (folded == byline) + 2 * coverage + 3 * is_hinted + 3 * is_signed + is_likely) * (
        1 + is_as_shown / 10 + is_name / 20
    )


def _first_elements(study: Study) -> list[Column]:
    """An array may hold a name and then a job title, and not two names."""
    arrays = [c for c in study.columns.values() if c.path[-1] == Each() and Each() not in c.path[:-1]]
    return [Column((*column.path[:-1], 0), [leaves[:1] for leaves in column.leaves]) for column in arrays]


def _whole_names(study: Study, column: Column) -> Found | None:
    """A first and a last name, where the page shows them together."""
    beside = [c for c in study.columns.values() if c.path[:-1] == column.path[:-1] and c is not column]
    for other in (other for other in beside if "name" in last_key(other.path).lower()):
        for first, last in ((column, other), (other, column)):
            shown = [
                " " not in str(given) and sample.view.find(f"{given} {family}")
                for n, sample in enumerate(study.samples)
                for given, family in zip(first.values(n), last.values(n), strict=False)
            ]
            if shown and all(shown):
                return Found(f"{{{{{first.expression}}}}} {{{{{last.expression}}}}}", [], [first, last])
    return None


def _with_coauthors(study: Study, found: Found) -> Found:
    """Adds the fields that hold the byline's other names."""
    expressions, columns = [found.expression], list(found.columns)

    def missing(n: int) -> set[str]:
        named = {fold(name) for column in columns for name in names_of(column.values(n))}
        return {fold(name) for name in study.samples[n].view.seen.authors} - named

    numbers = range(len(study.samples))
    gaps = [missing(n) for n in numbers]
    for column in study.columns.values() if any(gaps) else ():
        are_short = all(isinstance(v, str) and len(v) < 200 for n in numbers for v in column.values(n))
        names = [{fold(name) for name in names_of(column.values(n))} if are_short else set() for n in numbers]
        if any(names) and all(each <= gap for each, gap in zip(names, gaps, strict=True)):
            expressions.append(column.expression)
            columns.append(column)
            gaps = [missing(n) for n in numbers]
    return Found(f"[{', '.join(expressions)}]", [], columns) if len(expressions) > 1 else found


def find_authors(study: Study) -> Found:
    columns = [*study.columns.values(), *_first_elements(study)]
    found = best_columns(study, columns, _score, lambda column: (not hints.AUTHOR(column.names), column.path[-1] == 0))
    if not found.columns:
        return found
    return (len(found.columns) == 1 and _whole_names(study, found.columns[0])) or _with_coauthors(study, found)
