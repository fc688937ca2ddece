"""Finds the values that are an item's title and time, by what the pages show."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from crawler.adapters.content import plain
from crawler.adapters.pages import moment_of
from crawler.extract.times import find_times, parse_exact
from crawler.learn import hints
from crawler.learn.paths import Through, last_key
from crawler.learn.study import Column, Sample, Study
from crawler.learn.view import fold, weight
from crawler.model import Json, Moment

_HOUR = 3600
_SLACK = {"second": 90, "minute": 90, "hour": _HOUR, "day": 24 * _HOUR, "month": 768 * _HOUR, "year": 8784 * _HOUR}
_WIDEST_ZONE = 14 * _HOUR

Score = Callable[[Sample, Column, list[Json]], float]  # 0 when the values are not the field; below 0 rules them out


@dataclass
class Found:
    expression: str = ""
    ties: list[str] = field(default_factory=list)  # as good on these samples; a later page may tell them apart
    columns: list[Column] = field(default_factory=list)


def _distance(column: Column) -> tuple[bool, bool, int]:
    """The list's own copy of a value comes last, because a page may also be found through a sitemap."""
    return column.path[0] == "item", any(isinstance(segment, Through) for segment in column.path), len(column.path)


def best_columns(
    study: Study, columns: Iterable[Column], score: Score, preference: Callable[[Column], object]
) -> Found:
    """The best-scoring column, then others for the samples that it leaves without a value."""
    scores = {}
    by_path = {column.path: column for column in columns}
    for column in by_path.values():
        if column.path[0] != "url" and not hints.ASIDE(column.names):
            found = [score(s, column, column.values(n)) if column.leaves[n] else 0 for n, s in enumerate(study.samples)]
            if max(found) > 0 and min(found) >= 0:
                scores[column.path] = found
    result, open_samples = Found(), set(range(len(study.samples)))
    while totals := {path: total for path, found in scores.items() if (total := sum(found[n] for n in open_samples))}:
        top = [by_path[path] for path, total in totals.items() if total == max(totals.values())]
        chosen, *tied = sorted(top, key=lambda column: (preference(column), _distance(column)))
        result.columns.append(chosen)
        result.ties += [column.expression for column in tied[:3] if column.path[0] == chosen.path[0]]
        open_samples -= {n for n in open_samples if chosen.leaves[n]}
    result.expression = " || ".join(
        f"({c.expression})" if "|" in c.expression else c.expression for c in result.columns
    )
    return result


def find_title(study: Study) -> Found:
    titles = [fold(sample.view.seen.title or "") for sample in study.samples]

    def score(sample: Sample, column: Column, values: list[Json]) -> float:
        if not isinstance(values[0], str) or len(values[0]) > 600 or len(values) > 1:
            return 0
        text = plain(values[0])
        spot, folded = sample.view.find(text), fold(text)
        if not spot or not folded:
            return -1 if column.is_many else 0
        is_seen = folded == fold(sample.view.seen.title or "") and titles.count(folded) <= max(1, len(titles) // 2)
        is_listed = folded == fold(sample.task.data.get("title", ""))
        is_own_heading = spot.zone.heading and spot.whole_element and not spot.zone.margin and not column.is_repeated
        return (
            4 * is_seen
            + 3 * is_listed
            + is_own_heading * (1 + hints.TITLE(last_key(column.path))) * (weight(text) > 10)
        )

    return best_columns(study, study.columns.values(), score, lambda column: not hints.TITLE(last_key(column.path)))


def agree(shown: Moment, stated: Moment) -> bool:
    """Whether a time on the page could be a rendering of one in the data."""
    gap = abs((shown.utc - stated.utc).total_seconds())
    slack = max(_SLACK[shown.precision], _SLACK[stated.precision])
    if not parse_exact(shown.raw) and not re.search(r"\d:\d\d|\d{4}", shown.raw):
        return gap <= 2 * slack + 300  # "5 days ago" is rounded, one way or the other
    if not (shown.zone_assumed or stated.zone_assumed or slack > _HOUR):
        return gap <= slack
    return gap <= _WIDEST_ZONE + slack and (slack > 90 or min(gap % 900, -gap % 900) <= slack)


def find_published(study: Study, zone: str | None) -> Found:
    shown = {id(sample): _times_shown(sample, zone) for sample in study.samples}

    def moment(sample: Sample, value: Json) -> Moment | None:
        is_written_out = (
            isinstance(value, str) and len(value) < 40 and re.search(r"\d", value) and sample.view.find(value)
        )
        if isinstance(value, bool) or not (parse_exact(value) or (is_written_out and not value.isdigit())):
            return None
        return moment_of(value, sample.capture, zone, sample.view.seen.language)

    def score(sample: Sample, column: Column, values: list[Json]) -> float:
        stated = moment(sample, values[0]) if len(values) == 1 else None
        key = last_key(column.path)
        if not stated or hints.NOT_A_DATE(key):
            return 0
        main, *others = shown[id(sample)]
        is_exact = bool(parse_exact(values[0]))
        quality = is_exact + (stated.precision in ("minute", "second")) + (not stated.zone_assumed) / 2
        if hints.CHANGED(key) and not hints.PUBLISHED(key):
            quality -= 4.5
        if main and agree(main, stated):
            return 8 + quality
        if any(other and agree(other, stated) for other in others):
            return 6 + quality
        is_vague = all(not re.search(r"\d{4}|\d:\d\d", time.raw) for time in (main, *others) if time)
        return quality if is_exact and hints.PUBLISHED(key) and is_vague else 0

    def preference(column: Column) -> tuple[bool, float]:
        times = [moment(s, v) for n, s in enumerate(study.samples) for v in column.values(n)]
        return not hints.PUBLISHED(last_key(column.path)), sum(time.utc.timestamp() for time in times if time)

    return best_columns(study, study.columns.values(), score, preference)


def _times_shown(sample: Sample, zone: str | None) -> list[Moment | None]:
    """The time that generic extraction chose, then any others that stand in short lines."""
    seen, capture = sample.view.seen, sample.capture
    main = None
    if seen.published_at:
        main = Moment(seen.published_at, seen.published_raw or "", seen.published_precision or "day", seen.zone_assumed)
    elements = [
        element for root in sample.view.roots for element in root.iter() if element.tag not in ("script", "style")
    ]
    lines = [
        text
        for e in elements
        for text in (e.text, e.tail, e.get("datetime"), e.get("title"))
        if text and len(text) < 120
    ]
    numbered = [line for line in lines if re.search(r"\d", line)][:100]
    times = [
        t for line in numbered for t in find_times(line, now=capture.captured_at, zone=zone, language=seen.language)
    ]
    return [main, *times]
